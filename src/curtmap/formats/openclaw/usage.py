"""The token counts of replies, and of the requests that gave no turn."""

from collections.abc import Iterator, Sequence

from curtmap.conversation.tokens import Tokens, count_of
from curtmap.formats.openclaw.entries import message_of, time_of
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
    counts: dict[str, float] = {}
    for name in _COUNTS:
        count = usage.get(name)
        if type(count) is int or (count is not None and (count := count_of(count)) is not None):
            counts[name] = count
    cost = usage.get("cost")
    return counts or None, count_of(cost.get("total")) if isinstance(cost, dict) else None


def other_usage(entries: Sequence[Link], branch: list[Link], start: float) -> Iterator[OtherUsage]:
    """Yield the usage of summaries, of side calls, and of the replies that are off the branch."""
    live = set(map(id, branch))
    seen: set[object] = set()
    model = None  # A summary names no model. It is written by that of the reply before it.
    for entry in entries:
        source = entry.message if isinstance(entry, MessageEntry) else entry
        usage: Json = None
        if isinstance(source, AssistantMessage):
            model = model if source.provider == "openclaw" else source.model
            usage, by, reason = id(entry) not in live and source.usage, source.model, "branch"
        elif isinstance(source, ToolResultMessage):
            usage, by, reason = source.usage, None, "side"
        elif isinstance(source, (Compaction, BranchSummary)):
            usage, by, reason = source.usage, model, "compaction"
        elif isinstance(source, UnknownEntry) and source.type == "usage":
            usage, by, reason = source.extras.get("usage"), source.extras.get("model"), "side"
        if not usage:
            continue
        replies = (each for each in branch if isinstance(message_of(each), AssistantMessage))
        seen = seen or {(each.id, each.timestamp) for each in replies}
        if entry.id and (entry.id, entry.timestamp) in seen:  # A line can be in the file twice.
            continue
        seen.add((entry.id, entry.timestamp))
        if isinstance(usage := unstructure(usage), dict):
            yield request_of(usage, entry.id, time_of(entry) or start, by, reason)


def request_of(usage: Json, id_: str | None, time: float, model: object, reason: str) -> OtherUsage:
    """Describe a request that gave no turn. Its total is kept only if that is not the sum."""
    counts, cost = tokens_and_cost(usage)
    tokens = Tokens.from_counts(*map((counts or {}).get, _PARTS), input_includes_cache=False)
    is_sum = not counts or counts.get("totalTokens") in (None, tokens.total)
    return OtherUsage(
        id=id_,
        timestamp=time,
        model=model if isinstance(model, str) else None,
        tokens=tokens.to_json() if is_sum else counts,
        cost=cost,
        reason=reason,
    )
