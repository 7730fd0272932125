"""The hook that maps one node's message to a .curt message."""

import re

from curtmap.formats.chatgpt.marks import with_links, without_draft_wrappers
from curtmap.importing.content import Content, code_block, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped
from curtmap.options import ROLES
from curtmap.wire.hooks import structure, unstructure
from curtmap_models.chatgpt import Content as Body
from curtmap_models.chatgpt import MessageFields, Metadata, Part, Turn, Upload
from curtmap_models.curt import Message

_KNOWN_CONTENT = frozenset(
    {None, "text", "multimodal_text", "code", "execution_output", "thoughts", "reasoning_recap"}
    | {"tether_quote", "sonic_webpage", "tether_browsing_display", "system_error"}
)
_LANGUAGE = re.compile(r"(?!unknown\Z)[\w+#-]+")
_REASONING_TOOL = "a8km123"


def role_of(turn: Turn) -> str | None:
    return turn.author.role if turn.author else None


def is_hidden(turn: Turn) -> bool:
    """Whether a turn is marked as hidden. A tool's result is read all the same."""
    is_marked = turn.metadata and turn.metadata.is_visually_hidden_from_conversation
    return bool(is_marked) and role_of(turn) != "tool"


def _is_older_reasoning(turn: Turn) -> bool:
    """Whether a turn is an o1 model's reasoning, stored as the result of a tool."""
    if not turn.author or turn.author.role != "tool":
        return False
    label = turn.metadata.initial_text if turn.metadata else None
    return turn.author.name == _REASONING_TOOL or label in ("Thinking", "Reasoning")


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    turn, content = imported.source, Content(imported)
    body, metadata = turn.content or Body(), turn.metadata or Metadata()
    is_reasoning = _is_older_reasoning(turn)
    role = "assistant" if is_reasoning else ROLES.get(role_of(turn), "system")
    text = _read_body(body, content) or metadata.finished_text or ""
    for step in body.thoughts or ():
        content.thoughts += [step.summary, step.content]
    if body.content_type in _KNOWN_CONTENT:
        content.thoughts.append(body.content)  # A recap of the reasoning.
    if is_reasoning:
        pieces = [paragraphs(content.thoughts), text, metadata.finished_text]
        content.thoughts = list(dict.fromkeys(pieces))
    elif role == "assistant" and turn.recipient not in (None, "", "all"):
        content.add_call(imported.id, turn.recipient, text)
    elif body.content_type == "code" and text:
        label = _LANGUAGE.fullmatch(body.language or "")
        content.texts.append(code_block(text, label[0] if label else ""))
    elif role == "user":
        content.texts.append(text)
    else:
        text = with_links(text, metadata, imported.context)
        content.texts.append(without_draft_wrappers(text) if role == "assistant" else text)
    uploads = [
        Upload(name=file.name, mime=file.mime_type, bytes=file.size)
        for file in metadata.attachments or ()
    ]
    message = content.to_message(role, MessageFields(attachments=uploads) if uploads else None)
    message.model = metadata.model_slug if role == "assistant" else None
    message.tool_name = turn.author.name if turn.author and role == "tool" else None
    for part in (turn, body, metadata):
        count_unmapped(part, imported)
    return message


def _read_body(body: Body, content: Content) -> str:
    """Return the text of a message's `content`, and keep its unknown parts."""
    count_if_ill_typed(content.imported.source, "content", content.context)
    count_if_ill_typed(body, "parts", content.context)
    lines = []
    for value in body.parts or ():
        part = structure(value, Part) if isinstance(value, dict) else Part()
        if isinstance(value, str) or part.text is not None:
            lines.append(value if isinstance(value, str) else part.text)
        elif value is not None and "asset_pointer" not in (part.content_type or ""):
            content.add_unknown(part.content_type, value)
    if body.content_type not in _KNOWN_CONTENT and (body.extras or body.content):
        content.unknown.clear()  # The whole holds the parts too.
        content.add_unknown(body.content_type, unstructure(body))
    text = "\n".join(filter(None, lines))
    return paragraphs([body.title, body.url, text, body.text, body.summary, body.result])


def asset_ids(turn: Turn) -> list[str]:
    """Return the ids of the files that a message shows or came with."""
    values = turn.content.parts if turn.content else None
    parts = [structure(value, Part) for value in values or () if isinstance(value, dict)]
    ids = [
        (part.asset_pointer or "").rpartition("://")[2]
        for part in parts
        if "asset_pointer" in (part.content_type or "")
    ]
    ids += [file.id or "" for file in (turn.metadata and turn.metadata.attachments) or ()]
    return list(dict.fromkeys(ids))
