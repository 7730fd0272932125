"""The hook that maps one OpenClaw message to a .curt message."""

from typing import Any

from curtmap.context import Context
from curtmap.formats.openclaw.blocks import (
    WithContent,
    blocks_of,
    displayed_text,
    files_sent_without_a_block,
    text_of,
)
from curtmap.importing.building import (
    Imported,
    count_if_ill_typed,
    count_unmapped,
    item_of,
    paragraphs,
    set_aside_content,
    with_fields,
)
from curtmap.importing.content import image_uri
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Message, ToolCall
from curtmap_models.openclaw import (
    AssistantMessage,
    BashExecution,
    ImageBlock,
    MessageFields,
    TextBlock,
    ThinkingBlock,
    ToolCallBlock,
    ToolResultBlock,
    ToolResultMessage,
    UserMessage,
)

Shown = WithContent | BashExecution

_TOKEN_COUNTS = ("input", "output", "cacheRead", "cacheWrite", "reasoningTokens", "totalTokens")


def message_for(imported: Imported[Shown], _: type[Message]) -> Message:
    source = imported.source
    count_unmapped(source, imported)
    message = Message(id=imported.id, role="system", content="", timestamp=imported.timestamp)
    if isinstance(source, BashExecution):
        count_if_ill_typed(source, "output", imported.context)
        _fill_bash(message, source)
    else:
        _fill_content(message, source, imported)
    if isinstance(source, AssistantMessage):
        _fill_assistant(message, source)
        _fill_displayed(message, source, imported.context)
    elif isinstance(source, ToolResultMessage):
        _fill_tool_result(message, source)
    elif isinstance(source, UserMessage):
        _fill_user(message, source, imported)
    if source.display is False:
        with_fields(message, MessageFields(hidden=True))
    return message


def _fill_content(message: Message, source: WithContent, imported: Imported[Any]) -> None:
    context = imported.context
    count_if_ill_typed(source, "content", context)
    images, thoughts, calls = [], [], []
    for block in blocks_of(source):
        if isinstance(block, TextBlock):
            pass
        elif isinstance(block, ToolCallBlock):
            arguments = block.input if block.arguments is None else block.arguments
            calls.append(ToolCall(id=block.id, name=block.name, arguments=arguments))
        elif isinstance(block, ThinkingBlock) and block.redacted:
            context.set_aside("hidden", block, "thinking")
        elif isinstance(block, ThinkingBlock):
            thoughts.append(block.thinking)
        elif isinstance(block, ImageBlock) and block.data:
            images.append(image_uri(block.mime_type, block.data))
        elif isinstance(block, ImageBlock) and block.url:
            context.note("redactedFields", name="url")  # It holds the session key.
        elif isinstance(block, ToolResultBlock):
            _count_unread_output(block, context)
        else:
            set_aside_content(item_of(block), block.type, context)
            continue
        count_unmapped(block, imported)
    message.content = paragraphs([text_of(source), *images])
    message.thinking, message.tool_calls = paragraphs(thoughts) or None, calls or None


def _count_unread_output(block: ToolResultBlock, context: Context) -> None:
    """Count output of the wrong type, or under a name that we do not know."""
    count_if_ill_typed(block, "text", context)
    count_if_ill_typed(block, "content", context)
    has_no_output = block.key_order and {"text", "content"}.isdisjoint(block.key_order)
    if has_no_output and any(block.extras.values()):
        set_aside_content(block, block.type, context)


def _fill_tool_result(message: Message, source: ToolResultMessage) -> None:
    message.role, message.is_error = "tool", source.is_error
    message.tool_call_id, message.tool_name = source.tool_call_id, source.tool_name
    for block in source.content if isinstance(source.content, list) else ():
        if isinstance(block, ToolResultBlock):
            message.tool_call_id = message.tool_call_id or block.tool_call_id
            message.tool_name = message.tool_name or block.name
            message.is_error = block.is_error or message.is_error


def _fill_displayed(message: Message, source: AssistantMessage, context: Context) -> None:
    count_if_ill_typed(source, "openclawDisplayContent", context)
    context.note("mediaMissing", files_sent_without_a_block(source), about="sent")
    if not (text := displayed_text(source)):
        return
    if text_of(source).strip():
        with_fields(message, MessageFields(displayed_text=text))
    else:
        message.content = paragraphs([text, message.content])


def _fill_assistant(message: Message, source: AssistantMessage) -> None:
    message.role, message.model, message.provider = "assistant", source.model, source.provider
    message.stop_reason, message.error_message = source.stop_reason, source.error_message
    if usage := source.usage:
        message.usage = counts = unstructure(usage)
        names = [name for name in _TOKEN_COUNTS if name in counts and name not in usage.extras]
        message.tokens = {name: counts[name] for name in names} or None
        message.cost = usage.cost.total if usage.cost else None


def _fill_user(message: Message, source: UserMessage, imported: Imported[Any]) -> None:
    # No person typed a hidden prompt: the gateway wrote it, for instance to resume a run.
    message.role = "system" if source.display is False else "user"
    # These members are used to find images, but their own values are withheld.
    for wire in ("__openclaw", "MediaPath", "MediaPaths"):
        if wire in source.key_order:
            imported.context.note("redactedFields", name=wire)
    if imported.keep_private and source.openclaw:
        with_fields(message, MessageFields(sender_name=source.openclaw.sender_name))


def _fill_bash(message: Message, source: BashExecution) -> None:
    """Write a command that the user ran, and its output, as a terminal would show them."""
    message.role, message.tool_name = "tool", "bash"
    message.content = paragraphs([source.command and f"$ {source.command}", source.output])
    message.is_error = bool(source.exit_code or source.cancelled)
