"""Give each response's tokens to its first message, and keep those of responses without one."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from curtmap.conversation.tokens import Tokens, count_of
from curtmap.formats.codex.items import Turn
from curtmap.wire.values import Json
from curtmap_models.codex import TokenCounts

Reason = Literal["compaction", "branch", "side"]
_COUNTS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")


class Unshown(NamedTuple):
    """A response that gives no message, as the turn that it would have been."""

    reply: Turn
    reason: Reason


def tokens_in(usage: dict[str, Json] | None) -> Tokens:
    counts = (count_of((usage or {}).get(name)) for name in _COUNTS)
    return Tokens.from_counts(*counts, input_includes_cache=True)


class Usage:
    """Follows the responses of one thread. `stand_in` is the turn for a count with no reply."""

    def __init__(self) -> None:
        self.unshown: list[Unshown] = []
        self._first_reply: Turn | None = None
        self._waiting: Turn | None = None
        self._total: Tokens | None = None
        self._last: Tokens | None = None
        self._recorded: set[str | None] = set()

    def add_reply(self, reply: Turn) -> None:
        self._first_reply, self._last = self._first_reply or reply, None
        if self._waiting and not self._recorded:  # Early versions count before the items.
            reply.usage, self._waiting = self._waiting.usage, None

    def start_request(self) -> None:
        self._first_reply = None

    def leave_out(self, replies: Iterable[Turn], reason: Reason) -> None:
        self.unshown += (Unshown(reply, reason) for reply in replies)

    def end_request(self, reason: Reason = "side") -> None:
        """Take a count that still waits for its reply as that of a response without one."""
        self.leave_out(filter(None, [self._waiting]), reason)
        self._first_reply = self._waiting = None

    def end_turn(self) -> None:
        if self._waiting:
            self.end_request()

    def finish(self) -> None:
        """End the thread. A count without a record may be that of a reply yet to be written."""
        if self._recorded:
            self.end_request()

    def add_record(self, response_id: str | None, stand_in: Turn, *, is_compaction: bool) -> None:
        if response_id and response_id in self._recorded:
            return
        # Counts are ignored from the first record on, but its own count may have come before it.
        is_counted = not self._recorded and tokens_in(stand_in.usage) == self._last
        self._recorded.add(response_id)
        if is_compaction and not is_counted:
            self.leave_out([stand_in], "compaction")
        elif not is_counted:
            self._give(stand_in)

    def add_count(self, counts: TokenCounts, stand_in: Turn) -> None:
        last, previous = tokens_in(counts.last_token_usage), self._total
        total = tokens_in(counts.total_token_usage) if counts.total_token_usage else None
        self._total = total
        # Without tokens, it is an estimate of the context's size.
        if self._recorded or not last.total or (total and total == previous):
            return
        has_reply = self._first_reply and not self._first_reply.usage
        if has_reply or previous or total in (None, last):  # Or else another file has the count.
            self._last = last
            self._give(stand_in)

    def _give(self, stand_in: Turn) -> None:
        if self._first_reply and not self._first_reply.usage:
            self._first_reply.usage, self._first_reply = stand_in.usage, None
        else:
            self.end_request()
            self._waiting = stand_in
