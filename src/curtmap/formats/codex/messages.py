"""The hook that maps a prompt, a whole reply or a tool's result to a .curt message."""

import re

from curtmap.context import Context
from curtmap.formats.codex.items import CALLS, as_parts
from curtmap.formats.codex.turns import Turn
from curtmap.importing.builder import Importer
from curtmap.importing.building import Imported, keep_unknown, paragraphs, with_fields
from curtmap.importing.content import image_uri
from curtmap.wire.hooks import unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import MAX_INNER_DEPTH, Json
from curtmap.wire.writing import dumps
from curtmap_models.codex import CopiedFrom, Item, MessageFields, Part
from curtmap_models.curt import Message, ToolCall

_TEXT_PARTS = ("input_text", "output_text", "summary_text", "reasoning_text", "text")
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
_TOKEN_KEYS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cacheRead": "cached_input_tokens",
    "cacheWrite": "cache_write_input_tokens",
}


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    turn, context = imported.source, imported.context
    message = Message(id=imported.id, role=turn.role, content="", timestamp=imported.timestamp)
    unknown: list[Json] = []
    message.content = _content(turn.parts, unknown, context)
    if turn.role == "assistant":
        _fill_reply(message, turn, unknown, context)
    elif turn.role == "tool":
        _fill_result(message, turn, unknown, context)
    elif turn.is_error:
        message.is_error, message.error_message = True, message.content
    with_fields(message, MessageFields(non_text_content=unknown))
    return message


def mark_as_copy(message: Message, conversation_id: str) -> None:
    original = CopiedFrom(conversation_id=conversation_id, message_id=message.id)
    with_fields(message, MessageFields(copied_from=original))


def _content(parts: list[Part], unknown: list[Json], context: Context, joint: str = "\n\n") -> str:
    """The text of the parts, and then their images."""
    texts, images = [], []
    for part in parts:
        if part.type in _TEXT_PARTS and part.text is not None:
            texts.append(part.text)
        elif part.type == "input_image" and part.image_url:
            images.append(part.image_url)
        elif part.type == "encrypted_content":
            context.note("droppedFields", name=part.type)
        else:
            keep_unknown(part.type, unstructure(part), unknown, context)
    return paragraphs([joint.join(filter(None, texts)), *images])


def _fill_reply(message: Message, turn: Turn, unknown: list[Json], context: Context) -> None:
    thoughts, images = [], []
    calls: list[ToolCall] = []
    for item in turn.items:
        if item.type == "reasoning":
            thoughts.append(
                _content(as_parts(item.summary) + as_parts(item.content), unknown, context)
            )
            continue
        calls.append(_call(item, f"{message.id}-call-{len(calls) + 1}"))
        if item.result:
            images.append(image_uri(None, item.result))
    message.content = paragraphs([message.content, *images])
    message.thinking, message.tool_calls = paragraphs(thoughts) or None, calls or None
    message.model = turn.model
    if turn.usage:
        message.usage, message.tokens = turn.usage, _tokens(turn.usage) or None


def _call(item: Item, fallback_id: str) -> ToolCall:
    arguments = _parsed(item.arguments) if isinstance(item.arguments, str) else item.arguments
    prompt = {"prompt": item.revised_prompt} if item.revised_prompt else {}
    given = next(x for x in (arguments, item.input, item.action, prompt) if x is not None)
    name = item.name or CALLS[item.type or ""]
    call = ToolCall(id=item.call_id or item.id or fallback_id, name=name, arguments=given)
    if item.namespace:
        call.extras["namespace"] = item.namespace
    return call


def _parsed(text: str) -> Json:
    """The object in a string of JSON. Any other string stays as it is."""
    value = decoded(text, MAX_INNER_DEPTH)
    return value if isinstance(value, dict) else text


def _fill_result(message: Message, turn: Turn, unknown: list[Json], context: Context) -> None:
    (item,) = turn.items
    output = item.output
    if isinstance(output, dict):
        message.content = dumps(output)
    elif output is None and item.tools is not None:
        message.content = dumps(item.tools)
    else:
        message.content = _content(as_parts(output), unknown, context, "\n")
    message.tool_call_id, message.tool_name = item.call_id or "", turn.tool_name
    message.is_error = _has_failed(message.content) or None


def _has_failed(output: str) -> bool:
    """A result has no error flag, but that of a command states its exit code before its output."""
    if output.startswith("{") and '"exit_code"' in output:
        metadata = value.get("metadata") if isinstance(value := _parsed(output), dict) else None
        return isinstance(metadata, dict) and bool(metadata.get("exit_code"))
    code = _EXIT_CODE.search(output[:1000].partition("Output:")[0])
    return bool(code and code[1] != "0")


def _tokens(usage: dict[str, Json]) -> dict[str, float]:
    """Codex counts cached tokens within the input, and .curt counts them apart."""
    stated = {name: usage.get(key) for name, key in _TOKEN_KEYS.items()}
    tokens: dict[str, float] = {name: n for name, n in stated.items() if isinstance(n, int)}
    if "input" in tokens:
        cached = tokens.get("cacheRead", 0) + tokens.get("cacheWrite", 0)
        tokens["input"] = max(tokens["input"] - cached, 0)
    return tokens


class CodexImporter(Importer):
    message_hook = message_for
