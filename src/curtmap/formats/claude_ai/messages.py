"""The hook that maps a prompt, a part of a reply or a tool's result to a .curt message."""

import re
from collections.abc import Sequence

from curtmap.importing.content import Content, code_block, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped
from curtmap.options import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap_models import claude_ai as models
from curtmap_models.curt import Message

_ROLES: dict[str | None, Role] = {"human": "user", "user": "user", "assistant": "assistant"}
# Claude.ai turns a long paste into an attachment, with no name or with one that it makes up.
_PASTE_NAME = re.compile(r"(paste(d[ _-](text|content))?([ _-]?\d+)?(\.txt)?)?", re.IGNORECASE)
# Code is matched too, so that a tag which a reply only quotes is passed over.
_CODE_OR_TAG = re.compile(
    r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`"
    r'|<(?P<tag>antThinking|antArtifact)(?P<attributes>\s(?:[^"<>]|"[^"\n]*")*+)?>'
    r"(?P<body>.*?)(?:(?P<end></(?P=tag)>)|\Z)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_ATTRIBUTE = re.compile(r'\b(\w+)="([^"]*)"')
_LANGUAGES = {
    "text/html": "html",
    "image/svg+xml": "svg",
    "application/vnd.ant.mermaid": "mermaid",
    "application/vnd.ant.react": "jsx",
}


def message_for(imported: Imported[models.Turn | models.ToolResult], _: type[Message]) -> Message:
    source, content = imported.source, Content(imported)
    count_if_ill_typed(source, "content", imported.context)
    fields = models.MessageFields(citations=_add_blocks(source.content, content))
    if isinstance(source, models.ToolResult):
        message = content.to_message("tool", fields)
        message.content = message.content or source.message or ""
        message.tool_call_id, message.tool_name = source.tool_use_id, source.name
        message.is_error = source.is_error
        return message
    role = _ROLES.get(source.sender, "system")
    text, thinking = paragraphs(content.texts), paragraphs(content.thoughts)
    flat = source.text or ""  # It may repeat the reasoning, or be a call's placeholder.
    repeats_reasoning = thinking and thinking.partition("\n")[0] in flat
    if not (text or content.calls or repeats_reasoning):
        text = flat
    content.texts = [_without_tags(text, content) if role == "assistant" else text]
    fields.attachments = []
    for file in (*(source.attachments or ()), *(source.files or ())):
        name, extracted = file.file_name, file.extracted_content
        if _PASTE_NAME.fullmatch(name or ""):
            content.texts.append(extracted)
        upload = models.Upload(name=name, mime=file.file_type, bytes=file.file_size, text=extracted)
        fields.attachments.append(upload)
        count_unmapped(file, imported)
    imported.context.note("mediaMissing", sum(not file.text for file in fields.attachments))
    return content.to_message(role, fields)


def _add_blocks(
    blocks: str | Sequence[models.Block | models.Knowledge] | None, content: Content
) -> list[Json]:
    """Add the blocks to `content`, and return their citations."""
    if blocks is None or isinstance(blocks, str):
        content.texts.append(blocks)
        return []
    citations = []
    for block in blocks:
        if isinstance(block, models.TextBlock):
            content.texts.append(block.text)
            citations += block.citations or []
        elif isinstance(block, models.Knowledge):
            content.texts += [block.title, block.url, block.text]
        elif isinstance(block, models.ThinkingBlock):
            summaries = [summary.summary for summary in block.summaries or ()]
            content.thoughts += [block.thinking] if block.thinking else summaries
            if block.thinking and summaries:
                content.context.set_aside("hidden", block.summaries, count=0)
        elif isinstance(block, models.ToolUse):
            content.add_call(block.id, block.name, block.input)
        elif isinstance(block, models.TokenBudget):
            content.context.note("hiddenEntries", name=block.type)
        else:
            content.add_unknown(block.type, unstructure(block))
            continue
        count_unmapped(block, content.imported)
    return citations


def _without_tags(text: str, content: Content) -> str:
    """Read the tags in a reply from 2024: artifacts become Markdown, and reasoning is moved."""
    pieces, copied = [], 0
    for found in _CODE_OR_TAG.finditer(text) if "<ant" in text else ():
        start = found.start()
        # A reply can break off within a tag, but an open tag in mid-sentence is only a mention.
        if not found["tag"] or not (found["end"] or start == 0 or text[start - 1] == "\n"):
            continue
        pieces.append(text[copied:start])
        copied = found.end()
        if found["tag"].lower() == "antthinking":
            content.thoughts.append(found["body"].strip())
        else:
            attributes = dict(_ATTRIBUTE.findall(found["attributes"] or ""))
            content.context.note("droppedFields", "identifier" in attributes, "identifier")
            pieces.append(_artifact(attributes, found["body"].strip("\r\n")))
    if not copied:
        return text
    pieces.append(text[copied:])
    return paragraphs(piece.lstrip("\r\n").rstrip() for piece in pieces)


def _artifact(attributes: dict[str, str], body: str) -> str:
    title, type_ = attributes.get("title"), attributes.get("type", "")
    if type_ != "text/markdown":
        language = attributes.get("language") or _LANGUAGES.get(type_, "")
        body = code_block(body, language.replace("`", ""))
    return paragraphs([title and f"**{title}**", body])
