"""Sums of messages, tokens and cost."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from itertools import product
from math import inf
from typing import Literal, NamedTuple, get_args

from attrs import define, evolve, field, frozen

from curtmap.analysis.usage import QUARTER_HOUR, ConversationUsage, Usage, to_usages, without_copies
from curtmap.conversation.files import UNKNOWN
from curtmap.errors import InputError, UsageError
from curtmap.options import Options, period_of, validate_options
from curtmap.wire.times import from_datetime, to_datetime
from curtmap.wire.values import Json

By = Literal["month", "week", "day", "model", "conversation", "tool", "project", "agent"]
Key = str | None

_PERIODS = ("month", "week", "day")


class Grouping(NamedTuple):
    """Which rows to make, and which messages go into them."""

    by: tuple[By, ...]
    zone: tzinfo = UTC
    start: float = -inf
    end: float = inf
    """The first and the last time that counts, in epoch milliseconds."""


@define(kw_only=True)
class StatsRow:
    """The sums for one period, model, conversation, tool, project or agent, or for everything."""

    key: str | None = None
    """None for the total, and for the messages that have no model or no date."""
    second_key: str | None = None
    """If the rows are by two things: the second."""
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
    """Periods in order. Other rows by their tokens, the most first."""
    total: StatsRow
    _is_estimated: bool = field(default=False, repr=False)
    second_by: By | None = None
    """What the rows of each key are divided by, if anything."""
    models_without_price: tuple[str, ...] = ()
    """With `estimate`: the models whose tokens are in no estimate."""

    def to_json(self) -> dict[str, Json]:
        """The JSON value that `stats --json` prints."""
        rows = [
            {"key": row.key}
            | ({"secondKey": row.second_key} if self.second_by else {})
            | self._row_json(row)
            for row in self.rows
        ]
        unpriced = (
            {"modelsWithoutPrice": list(self.models_without_price)} if self._is_estimated else {}
        )
        return {"rows": rows, "total": self._row_json(self.total)} | unpriced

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
        members |= {"calls": row.calls} if "tool" in (self.by, self.second_by) else {}
        members |= {"estimatedCost": row.estimated_cost} if self._is_estimated else {}
        rounded = {name: value and round(value, 10) for name, value in members.items()}
        return rounded if row.title is None else {"title": row.title, **rounded}


def grouping_for(
    by: By | Sequence[By], timezone: str | tzinfo | None, options: Options
) -> tuple[Grouping, Options]:
    """Move the options' dates to the grouping, where they select messages."""
    validate_options(options)
    zone = _zone_named(timezone)
    first, last = period_of(options.during) if options.during else (None, None)

    def times(*dates: datetime | None) -> list[float]:
        return [from_datetime(d if d.tzinfo else d.replace(tzinfo=zone)) for d in dates if d]

    start = max(times(options.since, first), default=-inf)
    end = min(times(options.until, last), default=inf)
    undated = evolve(options, since=None, until=None, during=None)
    return Grouping(_checked_by(by), zone, start, end), undated


def _checked_by(by: By | Sequence[By]) -> tuple[By, ...]:
    listed = (by,) if isinstance(by, str) else tuple(by)
    if not set(listed) <= set(get_args(By)):
        raise UsageError(f"by must be one of {', '.join(get_args(By))}")
    if len(listed) not in (1, 2) or len(set(listed)) < len(listed):
        raise UsageError("the rows can be by one thing, or by two different ones")
    return listed


def _zone_named(name: str | tzinfo | None) -> tzinfo:
    if not isinstance(name, str):
        return name or UTC
    from zoneinfo import ZoneInfo

    try:
        return UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        forms = "UTC, or a name such as Europe/Berlin or America/New_York"
        raise UsageError(f"no time zone is called {name!r}; give {forms}") from None


def summed(
    conversations: Iterable[ConversationUsage], grouping: Grouping, estimate: bool = False
) -> Stats:
    by, rows, total = grouping.by, dict[tuple[Key, ...], StatsRow](), StatsRow()
    counted: set[tuple[object, ...]] = set()
    unpriced: set[str | None] = {None}
    is_all_time = grouping[2:] == Grouping(by)[2:]

    def needs_each(conversation: ConversationUsage) -> bool:
        first, last = conversation.span
        return "tool" in by or first < grouping.start <= last or first <= grouping.end < last

    for conversation, usages, is_met_again in without_copies(conversations, needs_each):
        usages = to_usages(conversation.sums) if usages is None else usages
        usages = [u for u in usages if grouping.start <= u.time <= grouping.end]
        # An empty conversation has a row too, unless that row would need a message's key.
        own = [_keys(each, conversation, None, UTC) for each in by] if is_all_time else [()]
        shares: list[tuple[tuple[Key, ...], Usage | None, int]]
        shares = [(keys, None, 0) for keys in product(*own)]
        for usage in usages:
            _add(total, usage)
            total.calls += len(usage.tools) if "tool" in by else 0
            unpriced.add(usage.unpriced_model)
            every = product(*[_keys(each, conversation, usage, grouping.zone) for each in by])
            calls_by_keys = Counter(every) if "tool" in by else dict.fromkeys(every, 1)
            shares += [(keys, usage, calls) for keys, calls in calls_by_keys.items()]
        for keys, used, calls in shares:
            title = conversation.title if "conversation" in by else None
            if not (row := rows.get(keys)):
                second = keys[1] if keys[1:] else None
                row = rows[keys] = StatsRow(key=keys[0], second_key=second, title=title)
            if used and "tool" in by:  # A reply's calls share its tokens.
                row.calls += calls
                _add(row, used, calls / len(used.tools))
            elif used:
                _add(row, used)
        for keys in {keys for keys, _, _ in shares} | ({()} if usages or is_all_time else set()):
            is_new = not is_met_again or (conversation.id, keys) not in counted
            rows.get(keys, total).conversations += is_new
            counted.add((conversation.id, keys))
    if not estimate:  # An index has estimates, asked for or not.
        unpriced.clear()
        for row in (total, *rows.values()):
            row.estimated_cost = None
    second_by, models = by[1] if by[1:] else None, tuple(sorted(filter(None, unpriced)))
    return Stats(by[0], _in_order(list(rows.values()), by), total, estimate, second_by, models)


def _keys(
    by: By, conversation: ConversationUsage, usage: Usage | None, zone: tzinfo
) -> tuple[Key, ...]:
    """Return the rows that a usage belongs to: one, or one for each tool that it calls."""
    if by == "conversation":
        return (conversation.id,)
    if by in ("project", "agent"):
        return (getattr(conversation, by) or UNKNOWN,)
    if not usage:
        return ()
    if by in ("model", "tool"):
        return usage.tools if by == "tool" else (usage.model,)
    return (_period(usage.time // QUARTER_HOUR, by, zone),)


@lru_cache(maxsize=64)
def _period(quarter_hour: float, by: By, zone: tzinfo) -> Key:
    try:
        day = to_datetime(quarter_hour * QUARTER_HOUR).astimezone(zone).date()
    except (InputError, OverflowError):
        return None
    year, week, _ = day.isocalendar()
    return (
        f"{year:04}-W{week:02}" if by == "week" else day.isoformat()[: 7 if by == "month" else 10]
    )


def _in_order(rows: list[StatsRow], by: tuple[By, ...]) -> list[StatsRow]:
    """Sort periods by their date, and all else by its tokens, the most first."""
    sizes: dict[Key, tuple[float, int]] = {}
    for row in rows:
        tokens, calls = sizes.get(row.key, (0, 0))
        sizes[row.key] = tokens - row.tokens, calls - row.calls

    def place(row: StatsRow) -> tuple[object, ...]:
        first = () if by[0] in _PERIODS else sizes[row.key]
        second = () if by[-1] in _PERIODS else (-row.tokens, -row.calls)
        return (
            first,
            row.key is None,
            row.key or "",
            second,
            not row.second_key,
            row.second_key or "",
        )

    return sorted(rows, key=place)


def _add(row: StatsRow, usage: Usage, share: float = 1) -> None:
    row.messages += usage.times * (usage.kind in ("turn", "copy"))
    if usage.tokens:
        given, read, written, output, total = usage.tokens
        row.input_tokens += given * share
        row.cache_read_tokens += read * share
        row.cache_write_tokens += written * share
        row.output_tokens += output * share
        row.tokens += total * share
        row.other_tokens += total * share if usage.kind == "other" else 0
    if usage.cost is None:
        row.replies_without_cost += usage.times * usage.is_reply
    else:
        row.cost = (row.cost or 0) + usage.cost * share
    if usage.estimated_cost is not None:
        row.estimated_cost = (row.estimated_cost or 0) + usage.estimated_cost * share
