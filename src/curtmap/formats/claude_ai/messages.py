"""The hook that maps a prompt, a part of a reply or a tool's result to a .curt message."""

import re

from curtmap.formats.claude_ai.inline_tags import split_tags
from curtmap.importing.building import (
    Imported,
    count_if_ill_typed,
    count_unmapped,
    keep_unknown,
    paragraphs,
    with_fields,
)
from curtmap.roles import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap_models.claude_ai import (
    Knowledge,
    MessageFields,
    TextBlock,
    ThinkingBlock,
    TokenBudget,
    ToolResult,
    ToolUse,
    Turn,
    Upload,
)
from curtmap_models.curt import Message, ToolCall

_ROLES: dict[str | None, Role] = {"human": "user", "user": "user", "assistant": "assistant"}
# Claude.ai turns a long paste into an attachment, with no name or with one that it makes up.
_PASTE_NAME = re.compile(r"(paste(d[ _-](text|content))?([ _-]?\d+)?(\.txt)?)?", re.IGNORECASE)


def message_for(imported: Imported[Turn | ToolResult], _: type[Message]) -> Message:
    source = imported.source
    message = Message(id=imported.id, role="tool", content="", timestamp=imported.timestamp)
    count_if_ill_typed(source, "content", imported.context)
    fields = _fill_from_blocks(message, imported)
    if isinstance(source, ToolResult):
        message.content = message.content or source.message or ""
        message.tool_call_id, message.tool_name = source.tool_use_id, source.name
        message.is_error = source.is_error
    else:
        message.role = _ROLES.get(source.sender, "system")
        flat = source.text or ""  # It may repeat the reasoning, or be a call's placeholder.
        repeats_reasoning = message.thinking and message.thinking.partition("\n")[0] in flat
        if not (message.content or message.tool_calls or repeats_reasoning):
            message.content = flat
        files = [*(source.attachments or ()), *(source.files or ())]
        if message.role == "assistant":
            message.content, thoughts = split_tags(message.content, imported.context)
            message.thinking = paragraphs([message.thinking, *thoughts]) or None
        pastes = [f.extracted_content for f in files if _PASTE_NAME.fullmatch(f.file_name or "")]
        message.content = paragraphs([message.content, *pastes])
        fields.attachments = [
            Upload(name=f.file_name, mime=f.file_type, bytes=f.file_size, text=f.extracted_content)
            for f in files
        ]
        for file in files:
            count_unmapped(file, imported)
        imported.context.note("mediaMissing", sum(not file.text for file in fields.attachments))
    with_fields(message, fields)
    return message


def _fill_from_blocks(message: Message, imported: Imported[Turn | ToolResult]) -> MessageFields:
    content = imported.source.content
    texts: list[str | None] = [content] if isinstance(content, str) else []
    thoughts: list[str | None] = []
    calls, citations = [], []
    unknown: list[Json] = []
    for block in content if isinstance(content, list) else ():
        if isinstance(block, TextBlock):
            texts.append(block.text)
            citations += block.citations or []
        elif isinstance(block, Knowledge):
            texts += [block.title, block.url, block.text]
        elif isinstance(block, ThinkingBlock):
            thoughts += (
                [block.thinking] if block.thinking else [s.summary for s in block.summaries or ()]
            )
            if block.thinking and block.summaries:
                imported.context.set_aside("hidden", block.summaries, count=0)
        elif isinstance(block, ToolUse):
            calls.append(ToolCall(id=block.id, name=block.name, arguments=block.input))
        elif isinstance(block, TokenBudget):
            imported.context.note("hiddenEntries", name=block.type)
        else:
            keep_unknown(block.type, unstructure(block), unknown, imported.context)
            continue
        count_unmapped(block, imported)
    message.content = paragraphs(texts)
    message.thinking, message.tool_calls = paragraphs(thoughts) or None, calls or None
    return MessageFields(citations=citations, non_text_content=unknown)
