"""The step that leaves out tools, reasoning or images."""

import re

from curtmap.context import Context
from curtmap.conversation.fields import IMAGE_URI
from curtmap.wire.values import Json

# For each choice: the names of a message's members that hold it, and the types of such blocks.
_MEMBERS = {
    "tools": re.compile("tool(?:[_A-Z]|s$)|function_?[cC]all"),
    "reasoning": re.compile("thinking|reasoning|thought"),
    "images": re.compile("images?$"),
}
_BLOCK_TYPES = {
    "tools": re.compile("tool|execution"),
    "reasoning": re.compile("thinking|reasoning|thought"),
    "images": re.compile("image"),
}
_TYPE_KEYS = ("type", "content_type", "mimeType", "mime_type", "mediaType", "media_type")
_BLOCK_LISTS = ("nonTextContent", "attachments", "files")
_TEXTS = ("content", "displayedText")
_IMAGE = re.compile(rf"!\[[^\[\]\n]{{0,200}}\]\({IMAGE_URI.pattern}\)|(?:\n\n)?{IMAGE_URI.pattern}")
# A reply that was interrupted has no closing tag.
_INLINE_REASONING = re.compile(r"\A(?:\s*<(think(?:ing)?)>.*?(?:</\1>|\Z))+\s*", re.DOTALL)
_NO_CONTENT = frozenset(
    {"id", "role", "timestamp", "model", "provider", "stopReason", "usage", "tokens", "cost"}
)


def omit(envelope: Json, context: Context) -> Json:
    conversation = envelope["conversation"]
    for what in dict.fromkeys(context.options.omit):
        kept = []
        for message in conversation["messages"]:
            rest = _without(message, what)
            context.note("omitted", rest != message, what)
            if rest and (rest == message or _says_something(rest)):
                kept.append(rest)
        conversation["messages"] = kept
    return _without_images(envelope) if "images" in context.options.omit else envelope


def _without(message: Json, what: str) -> Json:
    """Return the message without its tools, reasoning or images, or None if it is only that."""
    is_result = message["role"] == "tool"
    if what == "tools" and is_result:
        return None
    is_image = what == "images" and message.get("kind") == "image"
    if is_image and not is_result:  # A result must stay, or its call would have no answer.
        return None
    rest = {key: member for key, member in message.items() if not _MEMBERS[what].match(key)}
    if is_image:
        rest["content"] = ""
    rest |= {key: _without_blocks(rest[key], what) for key in _BLOCK_LISTS if key in rest}
    if what == "reasoning" and message["role"] == "assistant":
        rest |= {key: _without_inline_reasoning(rest[key]) for key in _TEXTS if key in rest}
    return _without_images(rest) if what == "images" else rest


def _without_blocks(value: Json, what: str) -> Json:
    if isinstance(value, dict):
        return {key: _without_blocks(member, what) for key, member in value.items()}
    if isinstance(value, list):
        return [_without_blocks(item, what) for item in value if not _is_block_of(item, what)]
    return value


def _is_block_of(block: Json, what: str) -> bool:
    types = (block.get(key) for key in _TYPE_KEYS) if isinstance(block, dict) else ()
    return any(_BLOCK_TYPES[what].search(str(type_)) for type_ in types)


def _without_inline_reasoning(text: Json) -> Json:
    return _INLINE_REASONING.sub("", text) if isinstance(text, str) else text


def _says_something(message: Json) -> bool:
    contents = (member for key, member in message.items() if key not in _NO_CONTENT)
    return message["role"] == "tool" or any(contents)


def _without_images(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _without_images(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_without_images, value))
    has_image = isinstance(value, str) and "data:image/" in value
    return _IMAGE.sub("", value).lstrip("\n") if has_image else value
