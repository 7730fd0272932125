"""The token counts of replies, and of the requests that gave no turn."""

from collections.abc import Iterator, Sequence

from curtmap.conversation.tokens import Tokens, count_of
from curtmap.formats.openclaw.entries import time_of
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap_models.curt import OtherUsage
from curtmap_models.openclaw import (
    AssistantMessage,
    BranchSummary,
    Compaction,
    Link,
    MessageEntry,
    ToolResultMessage,
    UnknownEntry,
)

_PARTS = ("input", "output", "cacheRead", "cacheWrite")
_COUNTS = (*_PARTS, "reasoningTokens", "totalTokens")


def tokens_and_cost(usage: Json) -> tuple[dict[str, float] | None, float | None]:
    counts = {name: count for name in _COUNTS if (count := count_of(usage.get(name))) is not None}
    cost = usage.get("cost")
    return counts or None, count_of(cost.get("total")) if isinstance(cost, dict) else None


def other_usage(entries: Sequence[Link], branch: list[Link], start: float) -> Iterator[OtherUsage]:
    """Yield the usage of summaries, of side calls, and of the replies that are off the branch."""
    live = set(map(id, branch))
    seen = {(entry.id, entry.timestamp) for entry in branch if _is_reply(entry)}
    model = None  # A summary names no model. It is written by that of the reply before it.
    for entry in entries:
        source = entry.message if isinstance(entry, MessageEntry) else entry
        usage: Json = None
        if isinstance(source, AssistantMessage):
            model = model if source.provider == "openclaw" else source.model
            usage, by, reason = id(entry) not in live and source.usage, source.model, "branch"
        elif isinstance(source, Compaction | BranchSummary):
            usage, by, reason = source.usage, model, "compaction"
        elif isinstance(source, ToolResultMessage):
            usage, by, reason = source.usage, None, "side"
        elif isinstance(source, UnknownEntry) and source.type == "usage":
            usage, by, reason = source.extras.get("usage"), source.extras.get("model"), "side"
        # A line can be in the file twice.
        if not usage or (entry.id and (entry.id, entry.timestamp) in seen):
            continue
        seen.add((entry.id, entry.timestamp))
        if isinstance(usage := unstructure(usage), dict):
            yield request_of(usage, entry.id, time_of(entry) or start, by, reason)


def request_of(usage: Json, id_: str | None, time: float, model: object, reason: str) -> OtherUsage:
    counts, cost = tokens_and_cost(usage)
    return OtherUsage(
        id=id_,
        timestamp=time,
        model=model if isinstance(model, str) else None,
        tokens=_without_plain_total(counts or {}),
        cost=cost,
        reason=reason,
    )


def _is_reply(entry: Link) -> bool:
    return isinstance(entry, MessageEntry) and isinstance(entry.message, AssistantMessage)


def _without_plain_total(counts: dict[str, float]) -> dict[str, float] | None:
    """Return the counts with their total only if that is not their sum."""
    tokens = Tokens.from_counts(*map(counts.get, _PARTS), input_includes_cache=False)
    is_sum = counts.get("totalTokens") in (None, tokens.total)
    return tokens.to_json() if is_sum else counts
