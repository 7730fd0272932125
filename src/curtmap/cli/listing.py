"""The `list` command."""

from typing import Any

from curtmap.batch.run import Inputs, read_all
from curtmap.batch.summary import Summary, summarise
from curtmap.cli.console import Console, printable, say, say_json
from curtmap.conversation.spellings import total
from curtmap.options import Options
from curtmap.outcomes import Loaded

_HEADINGS = ("ID", "DATE", "TITLE", "MESSAGES", "MODEL", "TOKENS", "COST", "")
_RIGHT_ALIGNED = (3, 5, 6)
_LONGEST_TITLE = 50


def list_conversations(inputs: Inputs, as_json: bool, quiet: bool, **settings: Any) -> int:
    console = Console(quiet=quiet)
    first_with: dict[str, str] = {}
    rows: list[tuple[Summary, str | None]] = []
    for outcome in read_all(inputs, Options(**settings)):
        if isinstance(outcome, Loaded):
            console.note_losses(outcome)
            summary = summarise(outcome)
            rows.append((summary, first_with.get(summary.fingerprint)))
            first_with.setdefault(summary.fingerprint, summary.id)
        else:
            console.note(outcome)
    if as_json:
        say_json([_row_json(summary, twin) for summary, twin in rows])
    elif rows:
        _print_table(rows)
    console.show_notices()
    return 1 if console.report.failed else 0


def _row_json(summary: Summary, twin: str | None) -> dict[str, object]:
    members = summary._asdict()
    del members["fingerprint"]
    return members | {"duplicateOf": twin}


def _print_table(rows: list[tuple[Summary, str | None]]) -> None:
    summaries = [summary for summary, _ in rows]
    sums = summaries[0]._replace(
        id="total",
        date="",
        title=f"{len(rows)} conversation{'s' * (len(rows) != 1)}",
        messages=sum(summary.messages for summary in summaries),
        model=None,
        tokens=total(summary.tokens for summary in summaries),
        cost=total(summary.cost for summary in summaries),
    )
    table = [_HEADINGS, *(_cells(*row) for row in [*rows, (sums, None)])]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for cells in table:
        padded = (_padded(cell, widths[i], i in _RIGHT_ALIGNED) for i, cell in enumerate(cells))
        say("  ".join(padded).rstrip())


def _cells(summary: Summary, twin: str | None) -> tuple[str, ...]:
    title = " ".join(summary.title.split())
    cells = (
        summary.id,
        summary.date,
        title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…",
        str(summary.messages),
        summary.model or "",
        "" if summary.tokens is None else f"{summary.tokens:.0f}",
        "" if summary.cost is None else f"{summary.cost:.4f}",
        "" if twin is None else f"likely duplicate of {twin}",
    )
    return tuple(map(printable, cells))


def _padded(cell: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - _width(cell))
    return padding + cell if to_the_right else cell + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)
