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
from curtmap.options import Role
from curtmap.wire.hooks import unstructure
from curtmap_models import openclaw
from curtmap_models.curt import Message

Shown = WithContent | openclaw.BashExecution


def message_for(imported: Imported[Shown], _: type[Message]) -> Message:
    source = imported.source
    count_unmapped(source, imported)
    if isinstance(source, openclaw.AssistantMessage):
        message = _reply(source, imported)
    elif isinstance(source, openclaw.ToolResultMessage):
        message = _tool_result(source, imported)
    elif isinstance(source, openclaw.UserMessage):
        message = _prompt(source, imported)
    elif isinstance(source, openclaw.BashExecution):
        message = _bash_message(source, Content(imported))
    else:
        message = _content_of(source, imported).to_message("system")
    if source.display is False:
        add_fields(message, openclaw.MessageFields(hidden=True))
    return message


def _content_of(source: WithContent, imported: Imported[Any]) -> Content:
    context, content = imported.context, Content(imported)
    if source.extras:
        count_if_ill_typed(source, "content", context)
    content.texts.append(text_of(source))
    for block in blocks_of(source):
        if isinstance(block, openclaw.TextBlock):
            if block.key_order == ("type", "text"):  # Most blocks, and they leave nothing out.
                continue
        elif isinstance(block, openclaw.ToolCallBlock):
            arguments = block.input if block.arguments is None else block.arguments
            content.add_call(block.id, block.name, arguments)
        elif isinstance(block, openclaw.ThinkingBlock) and block.redacted:
            context.set_aside("hidden", block, "thinking")
        elif isinstance(block, openclaw.ThinkingBlock):
            content.thoughts.append(block.thinking)
        elif isinstance(block, openclaw.ImageBlock) and block.data:
            content.images.append(image_uri(block.mime_type, block.data))
        elif isinstance(block, openclaw.ImageBlock) and block.url:
            context.note("redactedFields", name="url")  # It holds the session key.
        elif isinstance(block, openclaw.ToolResultBlock):
            _count_unread_output(block, context)
        else:
            set_aside_content(item_of(block), block.type, context)
            continue
        count_unmapped(block, imported)
    return content


def _count_unread_output(block: openclaw.ToolResultBlock, context: Context) -> None:
    """Count output of the wrong type, or under a name that we do not know."""
    count_if_ill_typed(block, "text", context)
    count_if_ill_typed(block, "content", context)
    has_no_output = block.key_order and {"text", "content"}.isdisjoint(block.key_order)
    if has_no_output and any(block.extras.values()):
        set_aside_content(block, block.type, context)


def _tool_result(source: openclaw.ToolResultMessage, imported: Imported[Any]) -> Message:
    message = _content_of(source, imported).to_message("tool")
    message.is_error = source.is_error
    message.tool_call_id, message.tool_name = source.tool_call_id, source.tool_name
    for block in source.content if isinstance(source.content, list) else ():
        if isinstance(block, openclaw.ToolResultBlock):
            message.tool_call_id = message.tool_call_id or block.tool_call_id
            message.tool_name = message.tool_name or block.name
            message.is_error = block.is_error or message.is_error
    return message


def _reply(source: openclaw.AssistantMessage, imported: Imported[Any]) -> Message:
    message = _content_of(source, imported).to_message("assistant")
    message.model, message.provider = source.model, source.provider
    message.stop_reason, message.error_message = source.stop_reason, source.error_message
    if source.usage:
        message.usage = unstructure(source.usage)
        message.tokens, message.cost = tokens_and_cost(message.usage)
    if source.openclaw_display_content or source.openclaw_delivery or source.extras:
        _add_displayed(message, source, imported.context)
    return message


def _add_displayed(message: Message, source: openclaw.AssistantMessage, context: Context) -> None:
    count_if_ill_typed(source, "openclawDisplayContent", context)
    context.note("mediaMissing", files_sent_without_a_block(source), about="sent")
    if not (text := displayed_text(source)):
        return
    if text_of(source).strip():
        add_fields(message, openclaw.MessageFields(displayed_text=text))
    else:
        message.content = paragraphs([text, message.content])


def _prompt(source: openclaw.UserMessage, imported: Imported[Any]) -> Message:
    # No person typed a hidden prompt: the gateway wrote it, for instance to resume a run.
    role: Role = "system" if source.display is False else "user"
    message = _content_of(source, imported).to_message(role)
    # These members are used to find images, but their own values are withheld.
    for wire in ("__openclaw", "MediaPath", "MediaPaths"):
        if wire in source.key_order:
            imported.context.note("redactedFields", name=wire)
    note_party(imported.context, {"name": source.openclaw and source.openclaw.sender_name})
    if imported.keep_private and source.openclaw:
        add_fields(message, openclaw.MessageFields(sender_name=source.openclaw.sender_name))
    return message


def _bash_message(source: openclaw.BashExecution, content: Content) -> Message:
    """Write a command that the user ran, and its output, as a terminal would show them."""
    count_if_ill_typed(source, "output", content.context)
    content.texts += [source.command and f"$ {source.command}", source.output]
    message = content.to_message("tool")
    message.tool_name, message.is_error = "bash", bool(source.exit_code or source.cancelled)
    return message
