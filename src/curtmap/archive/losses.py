"""Tell a new loss from one that an earlier run has reported.

A loss is known by its conversation and its digest, so it stays old when its source is renamed or
exported again. Losses that have the same digest are told apart by their number.

An attached file that has left the source is no loss while the archive has it. A cache from before
version 0.3 records no losses, so they are reported once more.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from attrs import evolve

from curtmap.notices import Notice, loss_digests

LossRecord = dict[str, dict[str, dict[str, int]]]
"""By source and then by conversation, the count of each digest.

A source stands in for the conversation, if a loss belongs to none.
"""

_MISSING = "mediaMissing"
# Counted among the digests: how many of the missing files the archive has.
_KEPT = "kept"


class ReportedLosses:
    """The losses that earlier runs reported, and those that this run meets."""

    def __init__(self, earlier: LossRecord) -> None:
        self.earlier = earlier
        self._met: dict[tuple[str, str], Counter[str]] = {}
        self._by_conversation: dict[str, list[dict[str, int]]] = defaultdict(list)
        for conversations in earlier.values():
            for conversation, digests in conversations.items():
                self._by_conversation[conversation].append(digests)

    def read_anew(self, source: str, conversation: str) -> None:
        """Have the losses that this run meets replace the recorded ones, even if it meets none."""
        if conversation in self.earlier.get(source, ()):
            self._met_in(source, conversation)

    def _met_in(self, source: str, conversation: str) -> Counter[str]:
        return self._met.setdefault((source, conversation), Counter())

    def news(
        self, source: str, conversation: str, notices: Iterable[Notice], kept_files: int
    ) -> tuple[Notice, ...]:
        """Return the notices, with the losses that were reported before turned into one note."""
        left: list[Notice] = []
        old: dict[str, int] = {}
        for notice in notices:
            if not notice.is_loss:
                left.append(notice)
                continue
            met = self._met_in(source, conversation)
            unused = self._reported(conversation) - met
            digests = _digests_of(notice)
            met.update(digests)
            lost, new = notice.count, (digests - unused).total()
            if notice.code == _MISSING and kept_files:
                # Which of the missing files the archive has is not known, only how many.
                met[_KEPT] += kept_files
                lost = max(lost - kept_files, 0)
                new = min(max(new - max(kept_files - unused[_KEPT], 0), 0), lost)
            left += [evolve(notice, count=new, digests=())] if new else []
            old |= {notice.code: lost - new} if lost > new else {}
        if old:
            left.append(Notice("earlierLosses", sum(old.values()), tuple(sorted(old))))
        return tuple(left)

    def record(self, *, are_shown: bool) -> LossRecord:
        """Return what has been reported, once this run has or has not shown its new losses."""
        record = {source: dict(conversations) for source, conversations in self.earlier.items()}
        for (source, conversation), met in self._met.items():
            if reported := met if are_shown else met & self._reported(conversation):
                record.setdefault(source, {})[conversation] = dict(reported)
            else:
                record.get(source, {}).pop(conversation, None)
        return {source: conversations for source, conversations in record.items() if conversations}

    def _reported(self, conversation: str) -> Counter[str]:
        reported: Counter[str] = Counter()
        for digests in self._by_conversation.get(conversation, ()):
            reported |= Counter(digests)
        return reported


def without_kept_files(notices: Iterable[Notice], kept_files: int) -> tuple[Notice, ...]:
    """Return the notices without the missing files that the archive has, which are no loss."""
    counted = (evolve(n, count=n.count - kept_files) if n.code == _MISSING else n for n in notices)
    return tuple(notice for notice in counted if notice.count > 0)


def _digests_of(notice: Notice) -> Counter[str]:
    """Count each digest. The code stands for the losses that have none."""
    digests = Counter(dict(loss_digests(notice)))
    return digests + Counter({notice.code: notice.count - digests.total()})
