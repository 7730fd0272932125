"""The hook that maps one OpenClaw message to a .curt message."""

from typing import Any

from curtmap.conversation.building import (
    Imported,
    count_if_ill_typed,
    count_unmapped,
    paragraphs,
    with_fields,
)
from curtmap.conversation.images import image_uri
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Message, ToolCall
from curtmap_models.openclaw import (
    AssistantMessage,
    BashExecution,
    CustomMessage,
    CustomMessageEntry,
    ImageBlock,
    MessageFields,
    TextBlock,
    ThinkingBlock,
    ToolCallBlock,
    ToolResultMessage,
    UserMessage,
)

WithContent = (
    UserMessage | AssistantMessage | ToolResultMessage | CustomMessage | CustomMessageEntry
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
        return message
    _fill_content(message, source, imported)
    if isinstance(source, AssistantMessage):
        _fill_assistant(message, source)
    elif isinstance(source, ToolResultMessage):
        message.role, message.is_error = "tool", source.is_error
        message.tool_call_id, message.tool_name = source.tool_call_id, source.tool_name
    elif isinstance(source, UserMessage):
        _fill_user(message, source, imported)
    return message


def _fill_content(message: Message, source: WithContent, imported: Imported[Any]) -> None:
    if not isinstance(source.content, list):
        count_if_ill_typed(source, "content", imported.context)
        message.content = source.content or ""
        return
    images, thoughts, calls = [], [], []
    for block in source.content:
        if isinstance(block, ToolCallBlock):
            calls.append(ToolCall(id=block.id, name=block.name, arguments=block.arguments))
        elif isinstance(block, ThinkingBlock) and block.redacted:
            imported.context.note("hiddenEntries", name="thinking")
        elif isinstance(block, ThinkingBlock):
            thoughts.append(block.thinking)
        elif isinstance(block, ImageBlock):
            images.append(image_uri(block.mime_type, block.data))
        elif not isinstance(block, TextBlock):
            imported.context.note("unknownContent", name=block.type)
            continue
        count_unmapped(block, imported)
    message.content = paragraphs([text_of(source), *images])
    message.thinking, message.tool_calls = paragraphs(thoughts) or None, calls or None


def text_of(source: WithContent) -> str:
    if not isinstance(source.content, list):
        return source.content or ""
    return "\n\n".join([block.text for block in source.content if isinstance(block, TextBlock)])


def _fill_assistant(message: Message, source: AssistantMessage) -> None:
    message.role, message.model, message.provider = "assistant", source.model, source.provider
    message.stop_reason, message.error_message = source.stop_reason, source.error_message
    if usage := source.usage:
        message.usage = counts = unstructure(usage)
        names = [name for name in _TOKEN_COUNTS if name in counts and name not in usage.extras]
        message.tokens = {name: counts[name] for name in names} or None
        message.cost = usage.cost.total if usage.cost else None


def _fill_user(message: Message, source: UserMessage, imported: Imported[Any]) -> None:
    message.role = "user"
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


def attached_paths(source: UserMessage) -> list[str]:
    """The paths of the attached files that are not inline already."""
    media = source.openclaw.media if source.openclaw else None
    paths = [item.path or item.url or "" for item in media or ()] or source.media_paths
    paths = paths or ([source.media_path] if source.media_path else [])
    blocks = source.content if isinstance(source.content, list) else []
    return paths[sum(isinstance(block, ImageBlock) for block in blocks) :]
