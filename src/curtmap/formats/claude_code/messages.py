"""The hook that maps a prompt, a whole reply or a tool's result to a .curt message."""

from collections.abc import Sequence
from typing import Any

from curtmap.formats.claude_code.prompts import as_blocks, displayed, plain_text, sender_of
from curtmap.importing.building import (
    Imported,
    count_unmapped,
    keep_unknown,
    paragraphs,
    with_fields,
)
from curtmap.importing.content import image_uri
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap_models.claude_code import (
    AssistantLine,
    Block,
    ImageBlock,
    MessageFields,
    TextBlock,
    ThinkingBlock,
    ToolResult,
    ToolUse,
    Usage,
    UserLine,
)
from curtmap_models.curt import Message, ToolCall

Source = UserLine | AssistantLine | ToolResult

# The steps of a reply whose tokens its own counts leave out.
_COUNTED_APART = ("advisor_message", "compaction")
_TOKEN_ATTRIBUTES = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cacheRead": "cache_read_input_tokens",
    "cacheWrite": "cache_creation_input_tokens",
}


def message_for(imported: Imported[Source], _: type[Message]) -> Message:
    source = imported.source
    message = Message(id=imported.id, role="tool", content="", timestamp=imported.timestamp)
    content = source.content if isinstance(source, ToolResult) else source.message.content
    blocks = as_blocks(content)
    images = _fill_from_blocks(message, blocks, imported)
    if isinstance(source, ToolResult):
        message.tool_call_id, message.is_error = source.tool_use_id or "", source.is_error
        text = "\n".join(block.text for block in blocks if isinstance(block, TextBlock))
    elif isinstance(source, UserLine):
        shown = displayed(plain_text(source.message.content), sender_of(source))
        message.role, text = shown.role, shown.text
        imported.context.note("redactedFields", shown.withheld, "wrapper")
        imported.context.note("mediaMissing", shown.missing_files, "channel", about=imported.id)
    else:
        text = plain_text(source.message.content)
        _fill_reply(message, source)
    message.content = paragraphs([text, *images])
    return message


def _fill_from_blocks(
    message: Message, blocks: Sequence[Block], imported: Imported[Any]
) -> list[str]:
    """Add reasoning, tool calls and unknown blocks to the message. Return the images' URIs."""
    images, thoughts, calls = [], [], []
    unknown: list[Json] = []
    for block in blocks:
        if isinstance(block, ImageBlock):
            images.append(image_uri(block.source.media_type, block.source.data))
        elif isinstance(block, ThinkingBlock):
            thoughts.append(block.thinking)
        elif isinstance(block, ToolUse):
            calls.append(ToolCall(id=block.id, name=block.name, arguments=block.input))
        elif not isinstance(block, TextBlock):
            keep_unknown(block.type, unstructure(block), unknown, imported.context)
            continue
        count_unmapped(block, imported)
    message.thinking, message.tool_calls = paragraphs(thoughts) or None, calls or None
    if unknown:
        with_fields(message, MessageFields(non_text_content=unknown))
    return images


def _fill_reply(message: Message, line: AssistantLine) -> None:
    reply = line.message
    if line.is_api_error_message:
        message.role, message.is_error = "system", True
        return
    message.role, message.stop_reason, message.cost = "assistant", reply.stop_reason, line.cost_usd
    message.model = None if reply.model == "<synthetic>" else reply.model
    if usage := reply.usage:
        message.usage, message.tokens = unstructure(usage), _tokens(usage) or None


def _tokens(usage: Usage) -> dict[str, float]:
    parts = [usage, *(step for step in usage.iterations or () if step.type in _COUNTED_APART)]
    tokens = {}
    for name, attribute in _TOKEN_ATTRIBUTES.items():
        if counts := [count for part in parts if (count := getattr(part, attribute)) is not None]:
            tokens[name] = sum(counts)
    return tokens
