"""The hook that maps a message of a list, or one of Anthropic's results, to a .curt message."""

import re

from curtmap.context import Context
from curtmap.formats.messages.blocks import Content, content_of
from curtmap.formats.messages.calls import calls_in_text, tool_calls_of
from curtmap.formats.messages.shapes import SPEAKERS
from curtmap.formats.messages.unknown import count_left_out_of
from curtmap.importing.building import (
    Imported,
    is_empty,
    item_of,
    paragraphs,
    set_aside_content,
    with_fields,
)
from curtmap.wire.writing import dumps
from curtmap_models.curt import Message
from curtmap_models.messages import Function, MessageFields, ToolResult, Turn, UnknownBlock

_OPENING_THOUGHT = re.compile(r"\s*<think>(.*?)</think>\s*", re.DOTALL)


def message_for(imported: Imported[Turn | ToolResult], _: type[Message]) -> Message:
    source, context = imported.source, imported.context
    message = Message(id=imported.id, role="tool", content="", timestamp=imported.timestamp)
    fields = MessageFields()
    if isinstance(source, ToolResult):
        message.tool_call_id, message.is_error = source.tool_use_id, source.is_error
        content = _result_content(source, context)
    else:
        content = _fill_from_turn(message, source, context)
        fields.weight = source.weight
        if source.name and message.role != "tool":
            context.note("redactedFields", not imported.keep_private, "name")
            fields.name = source.name if imported.keep_private else None
    message.content = paragraphs(content.texts)
    message.thinking = paragraphs(content.thoughts) or None
    message.tool_calls = content.calls or None
    count_left_out_of(source, context, is_empty=is_empty(message) and not content.unknown)
    fields.citations, fields.non_text_content = content.citations, content.unknown
    with_fields(message, fields)
    return message


def _fill_from_turn(message: Message, turn: Turn, context: Context) -> Content:
    """Set the message's role and details, and return its content."""
    speaker = (turn.role or turn.from_ or "").lower()
    if speaker not in SPEAKERS:
        set_aside_content(turn, "role", context)
    message.role = SPEAKERS.get(speaker, "system")
    message.model, message.usage = turn.model, turn.usage
    if message.role == "tool":
        message.tool_call_id, message.tool_name = turn.tool_call_id, turn.tool_name or turn.name
        content = _result_content(turn, context)
    else:
        content = content_of(turn.content, context)
    text = turn.value or ""
    if message.role == "assistant" and (thought := _OPENING_THOUGHT.match(text)):
        content.thoughts.append(thought[1].strip())
        text = text[thought.end() :]
    content.texts.append(text)
    # Some servers give the same reasoning under two names.
    content.thoughts[:0] = dict.fromkeys([turn.reasoning_content, turn.reasoning, turn.thinking])
    calls: list[Function] = [*(turn.tool_calls or ()), *filter(None, [turn.function_call])]
    if speaker == "function_call" and (text := paragraphs(content.texts)):
        calls += calls_in_text(text)
        content.texts = []
    content.texts.append(turn.refusal)
    content.calls += tool_calls_of(calls, context)
    return content


def _result_content(result: Turn | ToolResult, context: Context) -> Content:
    """Hugging Face's lists may give a result as any JSON value. That becomes JSON text."""
    blocks = result.content
    if isinstance(blocks, list) and blocks:
        if all(isinstance(block, UnknownBlock) and not block.type for block in blocks):
            return Content([dumps(list(map(item_of, blocks)))])
    elif (value := result.extras.get("content")) is not None:
        result.extras = {name: v for name, v in result.extras.items() if name != "content"}
        return Content([dumps(value)])
    return content_of(blocks, context)
