"""The values in a row of the messages table, several of which are stored as JSON text."""

from attrs import evolve

from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.hermes import Row

_STRUCTURE_MARK = "\0json:"
_TEXT_TYPES = ("text", "input_text", "output_text")


def as_exported(row: Json) -> Json:
    """Decode the two columns that Hermes decodes when it exports a row."""
    if not isinstance(row, dict):
        return row
    content = row.get("content")
    if isinstance(content, str) and content.startswith(_STRUCTURE_MARK):
        content = decoded(content.removeprefix(_STRUCTURE_MARK))
    return row | {"content": content, "tool_calls": decoded(row.get("tool_calls") or None)}


def split_content(content: Json) -> tuple[str, list[Json]]:
    """The text of a row's content, and its other parts."""
    if isinstance(content, str):
        return content, []
    if isinstance(content, dict) and content.get("_multimodal") and content.get("content"):
        content = content["content"]  # A tool's screenshot, with its text.
    texts: list[str] = []
    others: list[Json] = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, dict):
            if part.get("type") in _TEXT_TYPES and isinstance(part.get("text"), str):
                texts.append(part["text"])
            else:
                others.append(part)
        elif isinstance(part, list):
            others.append(part)
        elif part is not None:
            texts.append(str(part))
    return "\n\n".join(filter(None, texts)), others


def text_of(row: Row) -> str:
    return split_content(row.content)[0]


def with_text(row: Row, text: str) -> Row:
    """A copy of the row with other text, and with its images and other parts."""
    others = split_content(row.content)[1]
    return evolve(row, content=[text, *others] if others else text)
