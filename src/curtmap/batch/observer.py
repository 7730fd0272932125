"""Turn the outcomes of a run into its report."""

from curtmap.batch.report import Item, Report
from curtmap.outcomes import BatchNotices, Failure, PassedOver, Skipped


class Observer:
    """Hears how a run goes. This one only keeps the report."""

    wants_total = False

    def __init__(self, *, keeps_items: bool = True) -> None:
        self.report = Report()
        self.keeps_items = keeps_items

    def expect(self, sources: int | None) -> None:
        """How many sources there are, if that is known."""

    def advance(self, sources: int) -> None:
        """That many more sources are done."""

    def failure(self, message: str) -> None:
        """A failure in words, which may quote the input."""

    def note(self, outcome: Failure | PassedOver | Skipped | BatchNotices) -> None:
        if isinstance(outcome, Failure):
            error = outcome.error
            error.source = outcome.source
            self.failure(str(error))
            cause = ": ".join(filter(None, (error.path, error.reason)))
            self.add(Item(source=outcome.source, status="failed", error=cause))
        elif isinstance(outcome, PassedOver):
            self.report.skipped += 1
            self.report._counter.extend(outcome.notices)
            self.report.passed_over += [outcome.source] if self.keeps_items else []
        elif isinstance(outcome, Skipped):
            id_ = outcome.aliases[0] if outcome.aliases else None
            self.add(Item(source=outcome.source, status="skipped", id=id_, notices=outcome.notices))
        else:
            self.report._counter.extend(outcome.notices)

    def add(self, item: Item) -> None:
        setattr(self.report, item.status, getattr(self.report, item.status) + 1)
        self.report._counter.extend(item.notices)
        if self.keeps_items:
            self.report.items.append(item)
