"""The hook that maps a row to a .curt message."""

from curtmap.context import Context
from curtmap.formats.hermes.rows import split_content
from curtmap.importing import building
from curtmap.importing.building import Imported, count_unmapped, paragraphs
from curtmap.importing.content import image_uri
from curtmap.inputs.json_reader import string_at
from curtmap.roles import ROLES
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.curt import Message, ToolCall
from curtmap_models.hermes import Call, MessageFields, Row


def message_for(imported: Imported[Row], _: type[Message]) -> Message:
    row, context = imported.source, imported.context
    text, parts = split_content(row.content)
    message = Message(
        id=imported.id,
        role=ROLES.get(row.role, "system"),
        content=text,
        timestamp=imported.timestamp,
        thinking=_thinking(row) or None,
        tool_calls=[_tool_call(call, imported) for call in row.tool_calls or ()] or None,
        tool_call_id=row.tool_call_id,
        tool_name=row.tool_name,
        stop_reason=row.finish_reason,
    )
    if row.role == "tool" and _reports_failure(text):
        message.is_error = True
    _add_parts(message, parts, context)
    if row.role not in ROLES:
        context.set_aside("unknown", row, "role", code="unknownContent")
    for wire in ("tool_calls", "reasoning", "reasoning_content"):
        building.count_if_ill_typed(row, wire, context)
    count_unmapped(row, imported)
    return message


def _add_parts(message: Message, parts: list[Json], context: Context) -> None:
    images: list[str] = []
    unknown: list[Json] = []
    for part in parts:
        if image := _image(part):
            images.append(image)
        else:
            building.keep_unknown(string_at(part, "type"), part, unknown, context)
    message.content = paragraphs([message.content, *images])
    if unknown:
        building.with_fields(message, MessageFields(non_text_content=unknown))


def _image(part: Json) -> str | None:
    """The data URI of an image that the part itself holds, in OpenAI's or Anthropic's shape."""
    if string_at(part, "type") not in ("image", "image_url", "input_image"):
        return None
    if data := string_at(part.get("source"), "data"):
        return image_uri(string_at(part["source"], "media_type"), data)
    url = string_at(part, "image_url") or string_at(part.get("image_url"), "url")
    return url if url and url.startswith("data:image/") else None


def _thinking(row: Row) -> str:
    """The columns usually repeat one another. A text that adds something is kept too."""
    first, second = row.reasoning or "", row.reasoning_content or ""
    if not (first.strip() or second.strip()):
        return _block_texts(row.reasoning_details) or _block_texts(row.codex_reasoning_items)
    if second.strip() in first:
        return first
    return second if first.strip() in second else paragraphs([first, second])


def _block_texts(column: Json) -> str:
    blocks, texts = decoded(column), []
    for block in blocks if isinstance(blocks, list) else [blocks]:
        summary = block.get("summary") if isinstance(block, dict) else None
        parts = summary if isinstance(summary, list) else [block]
        texts += [string_at(part, "text", "thinking", "summary") for part in parts]
    return paragraphs(texts)


def _tool_call(call: Call, imported: Imported[Row]) -> ToolCall:
    count_unmapped(call, imported)
    building.count_if_ill_typed(call, "function", imported.context)
    if call.function:
        count_unmapped(call.function, imported)
    function = call.function or call
    arguments = decoded(function.arguments)
    return ToolCall(
        id=call.id or call.call_id,
        name=function.name,
        arguments=arguments if isinstance(arguments, dict) else function.arguments,
    )


def _reports_failure(output: str) -> bool:
    """Hermes has no column for it, but its tools answer with a JSON object that tells."""
    result = decoded(output) if output.startswith("{") else None
    if not isinstance(result, dict):
        return False
    return bool(result.get("error") or result.get("exit_code")) or result.get("success") is False
