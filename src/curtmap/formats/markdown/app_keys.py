"""Fill the Curtis app's marker keys from members that other writers spell differently."""

import zlib

from curtmap.conversation import fields
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Message

# A key of the app, and the member that has the same value under another name.
RENAMED = {"tool_calls": "toolCalls", "tool_call_id": "toolCallId", "tool_error": "isError"}


def in_apps_spelling(message: Message) -> dict[str, Json]:
    """The message's tool calls, result details and token counts, by the app's keys."""
    calls = fields.tool_calls(message)
    keys = {
        "tokens": _tokens(message.tokens) or _tokens(message.usage),
        "tool_calls": [{k: v for k, v in c._asdict().items() if v is not None} for c in calls],
        "tool_call_id": fields.answered_call(message),
        "tool_error": fields.is_error(message),
    }
    return {key: value for key, value in keys.items() if value}


def _tokens(counts: Json) -> dict[str, Json] | None:
    """The app needs all three counts. None is made up, and its prompt includes what was cached."""
    if not isinstance(counts, dict):
        return None
    fresh, output, cached, stored = (
        fields.total([fields.first_number(counts, names)]) for names in fields.TOKEN_PARTS
    )
    total = fields.token_total(counts)
    if fresh is None or output is None or total is None:
        return None
    prompt = fields.total([fresh, cached, stored])
    tokens = {"promptTokens": prompt, "completionTokens": output, "totalTokens": total}
    return tokens | ({"cachedTokens": cached} if cached else {})


def checksum(value: Json) -> int:
    return zlib.crc32(dumps(value, sort_keys=True).encode("utf-8", "surrogatepass"))
