"""Read a row of the messages table, and map it to a .curt message."""

from attrs import evolve

from curtmap.importing.content import Content, image_uri, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped, set_aside_content
from curtmap.inputs.json_reader import string_at
from curtmap.options import ROLES
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.curt import Message
from curtmap_models.hermes import Call, Row

_STRUCTURE_MARK = "\0json:"


def message_for(imported: Imported[Row], _: type[Message]) -> Message:
    row, context, content = imported.source, imported.context, Content(imported)
    text, parts = split_content(row.content)
    content.texts, content.thoughts = [text], [_thinking(row)]
    for call in row.tool_calls or ():
        _add_call(call, content)
    for part in parts:
        if image := _image(part):
            content.images.append(image)
        else:
            content.add_unknown(string_at(part, "type"), part)
    message = content.to_message(ROLES.get(row.role, "system"))
    message.tool_call_id, message.tool_name = row.tool_call_id, row.tool_name
    message.stop_reason = row.finish_reason
    message.is_error = (row.role == "tool" and _reports_failure(text)) or None
    if row.role not in ROLES:
        set_aside_content(row, "role", context)
    for wire in ("tool_calls", "reasoning", "reasoning_content"):
        count_if_ill_typed(row, wire, context)
    count_unmapped(row, imported)
    return message


def _image(part: Json) -> str | None:
    """Return the data URI of an inline image, in OpenAI's or Anthropic's shape."""
    if string_at(part, "type") not in ("image", "image_url", "input_image"):
        return None
    if data := string_at(part.get("source"), "data"):
        return image_uri(string_at(part["source"], "media_type"), data)
    url = string_at(part, "image_url") or string_at(part.get("image_url"), "url")
    return url if url and url.startswith("data:image/") else None


def _thinking(row: Row) -> str:
    """Join the reasoning columns, leaving out one that only repeats the other."""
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


def _add_call(call: Call, content: Content) -> None:
    count_unmapped(call, content.imported)
    count_if_ill_typed(call, "function", content.context)
    if call.function:
        count_unmapped(call.function, content.imported)
    function = call.function or call
    content.add_call(call.id or call.call_id, function.name, function.arguments)


def _reports_failure(output: str) -> bool:
    """Whether a tool's JSON output reports an error. Hermes has no column for that."""
    result = decoded(output) if output.startswith("{") else None
    if not isinstance(result, dict):
        return False
    return bool(result.get("error") or result.get("exit_code")) or result.get("success") is False


def as_exported(row: Json) -> Json:
    """Decode the two columns that Hermes decodes when it exports a row."""
    if not isinstance(row, dict):
        return row
    if row.get("role") == "tool" and "name" in row:  # So it is in a JSON session.
        row = {"tool_name": row["name"]} | {k: v for k, v in row.items() if k != "name"}
    content = row.get("content")
    if isinstance(content, str) and content.startswith(_STRUCTURE_MARK):
        content = decoded(content.removeprefix(_STRUCTURE_MARK))
    return row | {"content": content, "tool_calls": decoded(row.get("tool_calls") or None)}


def split_content(content: Json) -> tuple[str, list[Json]]:
    """Return the text of a row's content, and its other parts."""
    if isinstance(content, str):
        return content, []
    if isinstance(content, dict) and content.get("_multimodal") and content.get("content"):
        content = content["content"]  # A tool's screenshot, with its text.
    texts: list[str] = []
    others: list[Json] = []
    for part in content if isinstance(content, list) else [content]:
        match part:
            case {"type": "text" | "input_text" | "output_text", "text": str(text)}:
                texts.append(text)
            case dict() | list():
                others.append(part)
            case str() | int() | float():
                texts.append(str(part))
    return paragraphs(texts), others


def text_of(row: Row) -> str:
    return split_content(row.content)[0]


def with_text(row: Row, text: str) -> Row:
    """Copy a row with new text, keeping its images and other parts."""
    others = split_content(row.content)[1]
    return evolve(row, content=[text, *others] if others else text)
