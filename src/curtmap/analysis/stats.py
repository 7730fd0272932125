"""Sums of messages, tokens and cost."""

from collections import Counter
from collections.abc import Iterable

from attrs import define, field, frozen

from curtmap.analysis.usage import By, ConversationUsage, Usage, without_copies
from curtmap.wire.values import Json


@define(kw_only=True)
class StatsRow:
    """The sums for one month, day, model, conversation or tool, or for everything."""

    key: str | None = None
    """None for the total, and for the messages that have no model or no date."""
    title: str | None = None
    """For a conversation's row."""
    conversations: int = 0
    messages: int = 0
    calls: int = 0
    """By tool: how often it was called."""
    input_tokens: float = 0
    """Without the cached ones."""
    cache_read_tokens: float = 0
    cache_write_tokens: float = 0
    output_tokens: float = 0
    tokens: float = 0
    """The sum of the requests' totals."""
    other_tokens: float = 0
    """The part of `tokens` that went into requests without a turn, such as compactions."""
    cost: float | None = None
    """What the sources recorded. None if they recorded nothing."""
    replies_without_cost: int = 0
    estimated_cost: float | None = None
    """With `estimate`: the list price in US dollars of the replies whose model is known."""


@frozen
class Stats:
    """The result of `stats`."""

    by: By
    rows: list[StatsRow]
    """Months and days in order. Other rows by their tokens, the most first."""
    total: StatsRow
    _is_estimated: bool = field(default=False, repr=False)

    def to_json(self) -> dict[str, Json]:
        """The JSON value that `stats --json` prints."""
        rows = [{"key": row.key} | self._row_json(row) for row in self.rows]
        return {"rows": rows, "total": self._row_json(self.total)}

    def _row_json(self, row: StatsRow) -> dict[str, Json]:
        members = {
            "conversations": row.conversations,
            "messages": row.messages,
            "tokens": row.tokens,
            "otherTokens": row.other_tokens,
            "inputTokens": row.input_tokens,
            "cacheReadTokens": row.cache_read_tokens,
            "cacheWriteTokens": row.cache_write_tokens,
            "outputTokens": row.output_tokens,
            "cost": row.cost,
            "repliesWithoutCost": row.replies_without_cost,
        }
        members |= {"calls": row.calls} if self.by == "tool" else {}
        members |= {"estimatedCost": row.estimated_cost} if self._is_estimated else {}
        rounded = {name: value and round(value, 10) for name, value in members.items()}
        return rounded if row.title is None else {"title": row.title, **rounded}


def summed(conversations: Iterable[ConversationUsage], by: By, estimate: bool = False) -> Stats:
    rows: dict[str | None, StatsRow] = {}
    total = StatsRow()
    for conversation in without_copies(conversations):
        is_new = not conversation.is_met_again
        total.conversations += is_new
        keys = {key for usage in conversation.usages for key in usage.keys}
        for key in keys | {conversation.id} if by == "conversation" else keys:
            title = conversation.title if by == "conversation" else None
            row = rows.setdefault(key, StatsRow(key=key, title=title))
            row.conversations += is_new or not row.conversations
        for usage in conversation.usages:
            _add(total, usage)
            if by != "tool":
                _add(rows[usage.keys[0]], usage)
                continue
            total.calls += len(usage.keys)
            for key, calls in Counter(usage.keys).items():  # Its calls share a reply's tokens.
                rows[key].calls += calls
                _add(rows[key], usage, calls / len(usage.keys))
    ordered = sorted(rows.values(), key=lambda row: (row.key is None, row.key))
    if by not in ("month", "day"):
        ordered.sort(key=lambda row: (-row.tokens, -row.calls))
    return Stats(by, ordered, total, estimate)


def _add(row: StatsRow, usage: Usage, share: float = 1) -> None:
    row.messages += usage.kind in ("turn", "copy")
    if usage.tokens:
        given, read, written, output, total = usage.tokens
        row.input_tokens += given * share
        row.cache_read_tokens += read * share
        row.cache_write_tokens += written * share
        row.output_tokens += output * share
        row.tokens += total * share
        row.other_tokens += total * share if usage.kind == "other" else 0
    if usage.cost is None:
        row.replies_without_cost += usage.is_reply
    else:
        row.cost = (row.cost or 0) + usage.cost * share
    if usage.estimated_cost is not None:
        row.estimated_cost = (row.estimated_cost or 0) + usage.estimated_cost * share
