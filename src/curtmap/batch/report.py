"""What a batch did, and the observer that records it as the batch goes."""

from pathlib import Path
from typing import Literal

from attrs import define, field, frozen

from curtmap.notices import Notice, NoticeCounter
from curtmap.outcomes import BatchNotices, Failure, PassedOver, Skipped
from curtmap.outputs.names import from_disk
from curtmap.removed import Removed
from curtmap.wire.values import Json

Status = Literal["converted", "unchanged", "skipped", "failed"]


@frozen(kw_only=True)
class Item:
    """What became of one conversation, or of one input that failed."""

    source: str
    """The file, with the line, index or session within it if it holds several."""
    status: Status
    id: str | None = None
    """The conversation's id."""
    output: Path | None = None
    """The file that holds it. For a zip, the zip's path followed by the entry's name."""
    error: str | None = None
    """For a failure, the place and the cause. It quotes none of the input."""
    notices: tuple[Notice, ...] = ()
    change: Literal["new", "grew"] | None = None
    """For a converted one: whether its file in an archive is new, or was there and has gained."""


@define(kw_only=True)
class Report:
    """The result of `convert`: codes, counts and places, never content."""

    converted: int = 0
    unchanged: int = 0
    skipped: int = 0
    """Conversations left out on purpose, and files of no known format."""
    failed: int = 0
    items: list[Item] = field(factory=list)
    passed_over: list[str] = field(factory=list)
    """The files of no known format."""
    _counter: NoticeCounter = field(factory=NoticeCounter, repr=False, eq=False)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """The notices of the whole batch, one for each code."""
        return self._counter.notices()

    @property
    def counts(self) -> dict[str, int]:
        """The count of each notice code."""
        return _counts(self.notices)

    def to_json(self) -> dict[str, Json]:
        """The JSON value that `--report` writes."""
        return {
            "converted": self.converted,
            "unchanged": self.unchanged,
            "skipped": self.skipped,
            "failed": self.failed,
            "counts": self.counts,
            "items": [_item_json(item) for item in self.items],
            "passedOver": self.passed_over,
        }


def _item_json(item: Item) -> dict[str, Json]:
    return {
        "source": item.source,
        "status": item.status,
        "id": item.id,
        "output": None if item.output is None else from_disk(item.output),
        "error": item.error,
        "counts": _counts(item.notices),
        "change": item.change,
    }


def _counts(notices: tuple[Notice, ...]) -> dict[str, int]:
    return {notice.code: notice.count for notice in notices}


class Observer:
    """Is told how a run goes, and keeps the report. The command's console also prints."""

    wants_total = False

    def __init__(self, *, keeps_items: bool = True) -> None:
        self._counter = NoticeCounter()
        self.report = Report(counter=self._counter)
        self.keeps_items = keeps_items

    def expect(self, sources: int | None) -> None:
        """Take the number of sources, or None if it is not known."""

    def advance(self, sources: int) -> None:
        """Take the number of sources that have been finished since the last call."""

    def failure(self, message: str) -> None:
        """Take a failure's message, which may quote the input."""

    def explain(self, source: str, removed: Removed) -> None:
        """Take what was redacted from a conversation, which the report must never hold."""

    def note(self, outcome: Failure | PassedOver | Skipped | BatchNotices) -> None:
        if isinstance(outcome, Failure):
            error = outcome.error
            error.source = outcome.source
            self.failure(str(error))
            cause = ": ".join(filter(None, (error.path, error.reason)))
            self.add(Item(source=outcome.source, status="failed", error=cause))
        elif isinstance(outcome, PassedOver):
            self.report.skipped += 1
            self._counter.extend(outcome.notices)
            self.report.passed_over += [outcome.source] if self.keeps_items else []
        elif isinstance(outcome, Skipped):
            id_ = outcome.aliases[0] if outcome.aliases else None
            self.add(Item(source=outcome.source, status="skipped", id=id_, notices=outcome.notices))
        else:
            self._counter.extend(outcome.notices)

    def add(self, item: Item) -> None:
        setattr(self.report, item.status, getattr(self.report, item.status) + 1)
        self._counter.extend(item.notices)
        if self.keeps_items:
            self.report.items.append(item)
