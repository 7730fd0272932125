"""The `list` command."""

from collections.abc import Iterator
from typing import Any

from curtmap.analysis.stats import StatsRow, summed
from curtmap.analysis.summary import Summary, summarise
from curtmap.analysis.usage import ConversationUsage, usage_of
from curtmap.batch.run import Inputs, examine_all
from curtmap.cli.console import Console, say_json, say_table, short_title
from curtmap.options import Options
from curtmap.outcomes import Loaded

_HEADINGS = ("ID", "DATE", "TITLE", "MESSAGES", "MODEL", "TOKENS", "COST", "")
_RIGHT_ALIGNED = (3, 5, 6)
Row = tuple[Summary, str | None]


def list_conversations(
    inputs: Inputs, as_json: bool, quiet: bool, verbose: bool, **settings: Any
) -> int:
    console = Console(quiet=quiet, verbose=verbose)
    first_with: dict[str, str] = {}
    rows: list[Row] = []

    def usages() -> Iterator[ConversationUsage]:
        for summary, usage in console.values(examine_all(inputs, _examine, Options(**settings))):
            rows.append((summary, first_with.get(summary.fingerprint)))
            first_with.setdefault(summary.fingerprint, summary.id)
            yield usage

    total = summed(usages(), "conversation").total
    if as_json:
        say_json([_row_json(summary, twin) for summary, twin in rows])
    elif rows:
        say_table([_HEADINGS, *(_cells(*row) for row in rows), _total(rows, total)], _RIGHT_ALIGNED)
    console.show_notices()
    return 1 if console.report.failed else 0


def _examine(loaded: Loaded) -> tuple[Summary, ConversationUsage]:
    return summarise(loaded), usage_of(loaded)


def _row_json(summary: Summary, twin: str | None) -> dict[str, object]:
    members = summary._asdict()
    del members["fingerprint"]
    return members | {"duplicateOf": twin}


def _total(rows: list[Row], total: StatsRow) -> tuple[str, ...]:
    summaries = [summary for summary, _ in rows]
    counted = [summary.tokens for summary in summaries if summary.tokens is not None]
    sums = summaries[0]._replace(
        id="total",
        date="",
        title=f"{len(rows)} conversation{'s' * (len(rows) != 1)}",
        messages=sum(summary.messages for summary in summaries),
        model=None,
        tokens=total.tokens if counted else None,
        cost=total.cost,
    )
    has_copies = round(sum(counted)) != round(total.tokens)
    return (*_cells(sums, None)[:-1], "copied replies counted once" * has_copies)


def _cells(summary: Summary, twin: str | None) -> tuple[str, ...]:
    return (
        summary.id,
        summary.date,
        short_title(summary.title),
        str(summary.messages),
        summary.model or "",
        "" if summary.tokens is None else f"{summary.tokens:.0f}",
        "" if summary.cost is None else f"{summary.cost:.4f}",
        "" if twin is None else f"likely duplicate of {twin}",
    )
