"""The hook that maps one OpenClaw message to a .curt message."""

from typing import Any

from curtmap.context import Context, note_party
from curtmap.formats.openclaw.blocks import (
    WithContent,
    blocks_of,
    displayed_text,
    files_sent_without_a_block,
    text_of,
)
from curtmap.formats.openclaw.usage import tokens_and_cost
from curtmap.importing.content import Content, add_fields, image_uri, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import (
    count_if_ill_typed,
    count_unmapped,
    item_of,
    set_aside_content,
)
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Message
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


def message_for(imported: Imported[Shown], _: type[Message]) -> Message:
    source = imported.source
    count_unmapped(source, imported)
    if isinstance(source, BashExecution):
        message = _bash_message(source, Content(imported))
    else:
        message = _content_of(source, imported).to_message("system")
    if isinstance(source, AssistantMessage):
        _fill_assistant(message, source)
        _fill_displayed(message, source, imported.context)
    elif isinstance(source, ToolResultMessage):
        _fill_tool_result(message, source)
    elif isinstance(source, UserMessage):
        _fill_user(message, source, imported)
    if source.display is False:
        add_fields(message, MessageFields(hidden=True))
    return message


def _content_of(source: WithContent, imported: Imported[Any]) -> Content:
    context, content = imported.context, Content(imported)
    count_if_ill_typed(source, "content", context)
    content.texts.append(text_of(source))
    for block in blocks_of(source):
        if isinstance(block, TextBlock):
            pass
        elif isinstance(block, ToolCallBlock):
            arguments = block.input if block.arguments is None else block.arguments
            content.add_call(block.id, block.name, arguments)
        elif isinstance(block, ThinkingBlock) and block.redacted:
            context.set_aside("hidden", block, "thinking")
        elif isinstance(block, ThinkingBlock):
            content.thoughts.append(block.thinking)
        elif isinstance(block, ImageBlock) and block.data:
            content.images.append(image_uri(block.mime_type, block.data))
        elif isinstance(block, ImageBlock) and block.url:
            context.note("redactedFields", name="url")  # It holds the session key.
        elif isinstance(block, ToolResultBlock):
            _count_unread_output(block, context)
        else:
            set_aside_content(item_of(block), block.type, context)
            continue
        count_unmapped(block, imported)
    return content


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
        add_fields(message, MessageFields(displayed_text=text))
    else:
        message.content = paragraphs([text, message.content])


def _fill_assistant(message: Message, source: AssistantMessage) -> None:
    message.role, message.model, message.provider = "assistant", source.model, source.provider
    message.stop_reason, message.error_message = source.stop_reason, source.error_message
    if usage := source.usage:
        message.usage = unstructure(usage)
        message.tokens, message.cost = tokens_and_cost(message.usage)


def _fill_user(message: Message, source: UserMessage, imported: Imported[Any]) -> None:
    # No person typed a hidden prompt: the gateway wrote it, for instance to resume a run.
    message.role = "system" if source.display is False else "user"
    # These members are used to find images, but their own values are withheld.
    for wire in ("__openclaw", "MediaPath", "MediaPaths"):
        if wire in source.key_order:
            imported.context.note("redactedFields", name=wire)
    note_party(imported.context, {"name": source.openclaw and source.openclaw.sender_name})
    if imported.keep_private and source.openclaw:
        add_fields(message, MessageFields(sender_name=source.openclaw.sender_name))


def _bash_message(source: BashExecution, content: Content) -> Message:
    """Write a command that the user ran, and its output, as a terminal would show them."""
    count_if_ill_typed(source, "output", content.context)
    content.texts += [source.command and f"$ {source.command}", source.output]
    message = content.to_message("tool")
    message.tool_name, message.is_error = "bash", bool(source.exit_code or source.cancelled)
    return message
