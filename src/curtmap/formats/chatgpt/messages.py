"""The hook that maps one node's message to a .curt message."""

import re
from typing import Any

from curtmap.formats.chatgpt.citations import with_links
from curtmap.formats.chatgpt.drafts import without_draft_wrappers
from curtmap.importing.building import (
    Imported,
    count_if_ill_typed,
    count_unmapped,
    keep_unknown,
    paragraphs,
    with_fields,
)
from curtmap.roles import ROLES
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.chatgpt import Content, MessageFields, Metadata, Part, Turn, Upload
from curtmap_models.curt import Message, ToolCall

_KNOWN_CONTENT = frozenset(
    {None, "text", "multimodal_text", "code", "execution_output", "thoughts", "reasoning_recap"}
    | {"tether_quote", "sonic_webpage", "tether_browsing_display", "system_error"}
)
_DEEPEST_ARGUMENTS = 200
_REASONING_TOOL = "a8km123"


def role_of(turn: Turn) -> str | None:
    return turn.author.role if turn.author else None


def _is_older_reasoning(turn: Turn) -> bool:
    """The o1 models stored their reasoning as the result of a tool that nothing calls."""
    if not turn.author or turn.author.role != "tool":
        return False
    label = turn.metadata.initial_text if turn.metadata else None
    return turn.author.name == _REASONING_TOOL or label in ("Thinking", "Reasoning")


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    turn = imported.source
    content, metadata = turn.content or Content(), turn.metadata or Metadata()
    is_reasoning = _is_older_reasoning(turn)
    role = "assistant" if is_reasoning else ROLES.get(role_of(turn), "system")
    message = Message(id=imported.id, role=role, content="", timestamp=imported.timestamp)
    fields = MessageFields(non_text_content=[])
    text = _text(content, metadata, fields, imported)
    steps = [paragraphs([step.summary, step.content]) for step in content.thoughts or ()]
    recap = content.content if content.content_type in _KNOWN_CONTENT else None
    message.thinking = paragraphs([*steps, recap]) or None
    if is_reasoning:
        pieces = dict.fromkeys([message.thinking, text, metadata.finished_text])
        message.thinking = paragraphs(pieces) or None
    elif role == "assistant" and turn.recipient not in (None, "", "all"):
        message.tool_calls = [
            ToolCall(id=imported.id, name=turn.recipient, arguments=_parsed(text))
        ]
    elif content.content_type == "code" and text:
        message.content = _fenced(text, content.language)
    elif role == "user":
        message.content = text
    else:
        text = with_links(text, metadata, imported.context)
        message.content = without_draft_wrappers(text) if role == "assistant" else text
    message.model = metadata.model_slug if role == "assistant" else None
    message.tool_name = turn.author.name if turn.author and role == "tool" else None
    fields.attachments = [
        Upload(name=file.name, mime=file.mime_type, bytes=file.size)
        for file in metadata.attachments or ()
    ]
    with_fields(message, fields)
    for part in (turn, content, metadata):
        count_unmapped(part, imported)
    return message


def _text(
    content: Content, metadata: Metadata, fields: MessageFields, imported: Imported[Any]
) -> str:
    count_if_ill_typed(imported.source, "content", imported.context)
    count_if_ill_typed(content, "parts", imported.context)
    unknown: list[Json] = []
    lines = []
    for value in content.parts or ():
        part = structure(value, Part) if isinstance(value, dict) else Part()
        if isinstance(value, str) or part.text is not None:
            lines.append(value if isinstance(value, str) else part.text)
        elif value is not None and "asset_pointer" not in (part.content_type or ""):
            keep_unknown(part.content_type, value, unknown, imported.context)
    if content.content_type not in _KNOWN_CONTENT and (content.extras or content.content):
        unknown = []
        keep_unknown(content.content_type, unstructure(content), unknown, imported.context)
    fields.non_text_content = unknown
    pieces = [content.title, content.url, "\n".join(filter(None, lines)), content.text]
    return paragraphs([*pieces, content.summary, content.result]) or metadata.finished_text or ""


def _parsed(arguments: str) -> Json:
    is_object = arguments.lstrip().startswith("{")
    return decoded(arguments, _DEEPEST_ARGUMENTS) if is_object else arguments


def _fenced(code: str, language: str | None) -> str:
    fence = "`" * max(3, max(map(len, re.findall("`+", code)), default=0) + 1)
    label = language if language != "unknown" and re.fullmatch(r"[\w+#-]+", language or "") else ""
    return f"{fence}{label}\n{code}\n{fence}"


def asset_ids(turn: Turn) -> list[str]:
    """The ids of the files that a message shows or came with."""
    values = turn.content.parts if turn.content else None
    parts = [structure(value, Part) for value in values or () if isinstance(value, dict)]
    ids = [
        (part.asset_pointer or "").rpartition("://")[2]
        for part in parts
        if "asset_pointer" in (part.content_type or "")
    ]
    ids += [file.id or "" for file in (turn.metadata and turn.metadata.attachments) or ()]
    return list(dict.fromkeys(ids))
