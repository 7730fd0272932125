"""One view of the optional members that the writers of .curt spell in different ways."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from curtmap.wire.hooks import unstructure
from curtmap.wire.values import NUMBER_TYPES, Json
from curtmap_models.curt import Conversation, Message

IMAGE_URI = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/]+=*")

_TOTAL = ("totalTokens", "total_tokens", "total")
# What makes up a total that is not given. The cached and reasoning counts of other writers are
# already within their input and output, so they are not here.
TOKEN_PARTS = (
    ("input", "promptTokens", "inputTokens", "input_tokens", "prompt_tokens"),
    ("output", "completionTokens", "outputTokens", "output_tokens", "completion_tokens"),
    ("cacheRead", "cache_read_input_tokens"),
    ("cacheWrite", "cache_creation_input_tokens"),
)
_LARGEST_AMOUNT = 2**53
_MORE_CONTENT = frozenset(
    {"thinking", "toolCalls", "tool_calls", "images", "nonTextContent", "files", "attachments"}
)


class Call(NamedTuple):
    id: str | None
    name: str | None
    arguments: Json


def has_more_content(members: Iterable[str]) -> bool:
    """Whether any of a message's members holds reasoning, tool arguments or files."""
    return not _MORE_CONTENT.isdisjoint(members)


def tool_calls(message: Message) -> list[Call]:
    calls = unstructure(message.tool_calls) or message.extras.get("tool_calls")
    found = []
    for call in calls if isinstance(calls, list) else []:
        if isinstance(call, dict):
            inner = call["function"] if isinstance(call.get("function"), dict) else call
            arguments = inner.get("arguments", inner.get("args"))
            found.append(Call(_string(call.get("id")), _string(inner.get("name")), arguments))
    return found


def answered_call(message: Message) -> str | None:
    return message.tool_call_id or _string(message.extras.get("tool_call_id"))


def tool_name(message: Message) -> str | None:
    return message.tool_name or _string(message.extras.get("tool_name"))


def is_error(message: Message) -> bool:
    return bool(message.is_error) or message.extras.get("tool_error") is True


def message_tokens(message: Message) -> float | None:
    by_tokens = token_total(message.tokens)
    return token_total(message.usage) if by_tokens is None else by_tokens


def total_tokens(conversation: Conversation) -> float | None:
    """The sum over the messages, or else the count that some writers put on the conversation."""
    summed = total(map(message_tokens, conversation.messages))
    return token_total(conversation.extras.get("tokens")) if summed is None else summed


def total_cost(conversation: Conversation) -> float | None:
    return total(message.cost for message in conversation.messages)


def main_model(conversation: Conversation) -> str | None:
    models = (m.model for m in reversed(conversation.messages) if m.provider != "openclaw")
    return conversation.model or next(filter(None, models), None)


def total(values: Iterable[Json]) -> float | None:
    """The sum of the values that are amounts, or None if none is."""
    amounts = [v for v in values if type(v) in NUMBER_TYPES and abs(v) <= _LARGEST_AMOUNT]
    return round(sum(amounts), 10) if amounts else None


def amount(value: Json) -> float | None:
    """The value, if it is a number that can be summed."""
    is_amount = type(value) in NUMBER_TYPES and abs(value) <= _LARGEST_AMOUNT
    return round(value, 10) if is_amount else None


def token_total(counts: Json) -> float | None:
    """The total that a `tokens` or `usage` object states, or else the sum of its parts."""
    if not isinstance(counts, dict):
        return None
    if (given := first_number(counts, _TOTAL)) is not None:
        return amount(given)
    return total(first_number(counts, names) for names in TOKEN_PARTS)


def first_number(counts: Json, names: tuple[str, ...]) -> Json:
    for name in names:
        if name in counts and type(counts[name]) in NUMBER_TYPES:
            return counts[name]
    return None


def _string(value: Json) -> str | None:
    return value if isinstance(value, str) else None
