"""The step that leaves out tools, reasoning or images."""

import re

from curtmap.context import Context
from curtmap.conversation.combining import OTHER_TEXTS
from curtmap.conversation.spellings import IMAGE_URI
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope

# For each choice: the members of a message that hold it, and the types of such blocks.
_MEMBERS = {
    "tools": ("toolCalls", "tool_calls", "function_call", "toolCallId", "tool_call_id"),
    "reasoning": ("thinking", "reasoning", "reasoning_content", "reasoningDetails"),
    "images": ("images",),
}
_BLOCK_TYPES = {
    "tools": "tool|execution",
    "reasoning": "thinking|reasoning|thought",
    "images": "image",
}
_IMAGE = re.compile(rf"!\[[^\[\]\n]{{0,200}}\]\({IMAGE_URI.pattern}\)|(?:\n\n)?{IMAGE_URI.pattern}")
_INLINE_REASONING = re.compile(r"\A\s*<(think(?:ing)?)>.*?</\1>\s*", re.DOTALL)
_NO_CONTENT = frozenset({"id", "role", "timestamp", "model", "provider", "stopReason", "usage"})


def omit(curt: Envelope, context: Context) -> Envelope:
    value = unstructure(curt)
    conversation = value["conversation"]
    for what in dict.fromkeys(context.options.omit):
        kept = []
        for message in conversation["messages"]:
            rest = _without(message, what)
            context.note("omitted", rest != message, what)
            if rest and (rest == message or _says_something(rest)):
                kept.append(rest)
        conversation["messages"] = kept
    if "images" in context.options.omit:
        value = _without_images(value)
    return structure(value, Envelope)


def _without(message: Json, what: str) -> Json:
    if (what, message["role"]) == ("tools", "tool") or (what, message.get("kind")) == (
        "images",
        "image",
    ):
        # A result must stay, or its call would have no answer.
        return message | {"content": ""} if message["role"] == "tool" and what != "tools" else None
    rest = {k: v for k, v in message.items() if k not in (*_MEMBERS[what], OTHER_TEXTS)}
    if isinstance(blocks := rest.get("nonTextContent"), list):
        rest["nonTextContent"] = [block for block in blocks if not _is_block_of(block, what)]
    if what == "reasoning" and message["role"] == "assistant":
        rest["content"] = _INLINE_REASONING.sub("", rest["content"])
    return _without_images(rest) if what == "images" else rest


def _is_block_of(block: Json, what: str) -> bool:
    kind = block.get("type") or block.get("content_type") if isinstance(block, dict) else ""
    return bool(re.search(_BLOCK_TYPES[what], str(kind)))


def _says_something(message: Json) -> bool:
    others = (v for k, v in message.items() if k not in _NO_CONTENT and k not in ("tokens", "cost"))
    return message["role"] == "tool" or any(others)


def _without_images(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _without_images(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_without_images, value))
    has_image = isinstance(value, str) and "data:image/" in value
    return _IMAGE.sub("", value).lstrip("\n") if has_image else value
