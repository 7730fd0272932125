"""The columns of a table, and a conversation's rows."""

from typing import Literal

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.losses import count_dropped, without_surrogates
from curtmap.conversation.tokens import Tokens, tokens_of
from curtmap.wire.times import date_milliseconds
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Conversation, Envelope, Message

Type = Literal["text", "time", "integer", "number", "boolean"]
COLUMNS: dict[str, Type] = {
    "conversation_id": "text",
    "conversation_title": "text",
    "conversation_created_at": "time",
    "position": "integer",
    "message_id": "text",
    "role": "text",
    "timestamp": "time",
    "model": "text",
    "provider": "text",
    "content": "text",
    "thinking": "text",
    "tool_calls": "text",
    "tool_call_id": "text",
    "tool_name": "text",
    "is_error": "boolean",
    "input_tokens": "integer",
    "cache_read_tokens": "integer",
    "cache_write_tokens": "integer",
    "output_tokens": "integer",
    "total_tokens": "integer",
    "cost": "number",
}
_MEMBERS_KEPT = (
    *("model", "provider", "thinking", "toolCalls", "toolCallId", "toolName", "isError"),
    *("tokens", "usage", "cost", "tool_calls", "tool_call_id", "tool_name", "tool_error"),
)


def rows_of(curt: Envelope, context: Context) -> list[list[Json]]:
    """Times are in epoch milliseconds."""
    conversation = curt.conversation
    count_dropped(curt, conversation.messages, _MEMBERS_KEPT, context)
    rows = (_row(conversation, *numbered) for numbered in enumerate(conversation.messages))
    return [
        [without_surrogates(cell, context) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    ]


def _row(conversation: Conversation, position: int, message: Message) -> list[Json]:
    tokens = tokens_of(message) or Tokens()
    counts = tokens.input, tokens.cache_read, tokens.cache_write, tokens.output, tokens.total
    calls = [call._asdict() for call in fields.tool_calls(message)]
    cost = fields.total([message.cost])
    return [
        conversation.id,
        conversation.title,
        date_milliseconds(conversation.created_at),
        position,
        message.id,
        message.role,
        date_milliseconds(message.timestamp),
        message.model,
        message.provider,
        message.content,
        message.thinking,
        dumps(calls) if calls else None,
        fields.answered_call(message),
        fields.tool_name(message),
        fields.is_error(message),
        *(None if count is None else round(count) for count in counts),
        None if cost is None else float(cost),
    ]
