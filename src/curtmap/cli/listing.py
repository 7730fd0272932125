"""The `list` command."""

from collections.abc import Iterator
from shutil import get_terminal_size
from typing import Any

from curtmap import selection
from curtmap.analysis.summary import Summary, summarise
from curtmap.analysis.usage import ConversationUsage, total_of, usage_of
from curtmap.batch.index_parts import SUMMARY_AND_USAGE
from curtmap.batch.run import Inputs, examine_all
from curtmap.cli.console import (
    Console,
    column_widths,
    say,
    say_json,
    say_table,
    short_title,
    shortened,
    warn,
)
from curtmap.options import Options
from curtmap.outcomes import Loaded

_RIGHT_ALIGNED = ("MESSAGES", "TOKENS", "COST")
_DROPPED_FIRST = ("MODEL", "MESSAGES", "TOKENS", "COST", "AGENT", "PROJECT", "DATE")
_NARROWEST = 20
# The text under each heading. The last column has remarks, and no heading.
Cells = dict[str, str]
Row = tuple[Summary, str | None]


def list_conversations(
    inputs: Inputs, as_json: bool, quiet: bool, verbose: bool, **settings: Any
) -> int:
    console = Console(quiet=quiet, verbose=verbose)
    first_with: dict[str, str] = {}
    rows: list[Row] = []
    ids: set[str] = set()

    def outcomes() -> Iterator[object]:
        for outcome in examine_all(inputs, _examine, Options(**settings), None, SUMMARY_AND_USAGE):
            ids.update(getattr(outcome, "aliases", ())[:1])  # Also those that are not selected.
            yield outcome

    def usages() -> Iterator[ConversationUsage]:
        for summary, usage in console.values(outcomes()):
            rows.append((summary, first_with.get(summary.fingerprint)))
            first_with.setdefault(summary.fingerprint, summary.id)
            yield usage

    tokens, cost = total_of(usages())
    if as_json:
        say_json([_row_json(summary, twin) for summary, twin in rows])
    elif rows:
        _say_fitted([*(_cells(*row) for row in rows), _total(rows, tokens, cost)], ids)
    elif ids and settings["project"] and not quiet:
        warn("nothing is selected; `curtmap stats --by project` lists the projects")
    console.show_notices()
    return 1 if console.report.failed else 0


def _examine(loaded: Loaded) -> tuple[Summary, ConversationUsage]:
    return summarise(loaded), usage_of(loaded)


def _row_json(summary: Summary, twin: str | None) -> dict[str, object]:
    members = summary._asdict()
    del members["fingerprint"]
    members["sourceFormat"] = members.pop("source_format")
    return members | {"duplicateOf": twin}


def _total(rows: list[Row], tokens: float, cost: float | None) -> Cells:
    summaries = [summary for summary, _ in rows]
    counted = [summary.tokens for summary in summaries if summary.tokens is not None]
    sums = summaries[0]._replace(
        id="total",
        date="",
        title=f"{len(rows)} conversation{'s' * (len(rows) != 1)}",
        messages=sum(summary.messages for summary in summaries),
        model=None,
        source_format=None,
        project=None,
        tokens=tokens if counted else None,
        cost=cost,
    )
    has_copies = round(sum(counted)) != round(tokens)
    return _cells(sums, None) | {"": "copied replies counted once" * has_copies}


def _cells(summary: Summary, twin: str | None) -> Cells:
    return {
        "ID": summary.id,
        "DATE": summary.date,
        "AGENT": summary.source_format or "",
        "PROJECT": summary.project or "",
        "TITLE": short_title(summary.title),
        "MESSAGES": str(summary.messages),
        "MODEL": summary.model or "",
        "TOKENS": "" if summary.tokens is None else f"{summary.tokens:.0f}",
        "COST": "" if summary.cost is None else f"{summary.cost:.4f}",
        "": "" if twin is None else f"likely duplicate of {twin}",
    }


def _say_fitted(rows: list[Cells], ids: set[str]) -> None:
    """Print the table. If the terminal is too narrow, shorten ids and titles, and drop columns."""
    room, headings, remark = get_terminal_size((0, 0)).columns, list(rows[0]), ""

    def table() -> list[list[str]]:
        return [headings, *([row[heading] for heading in headings] for row in rows)]

    if room and sum(width + 2 for width in column_widths(table()) if width) - 2 > room:
        short, remark = selection.short_ids(ids), rows[-1][""]
        for row in rows[:-1]:
            row["ID"] = short.get(row["ID"], row["ID"])
            row["TITLE"] = "(duplicate) " * bool(row[""]) + row["TITLE"]
            row["PROJECT"] = shortened(row["PROJECT"], _NARROWEST)
        headings = [heading for heading in headings[:-1] if any(row[heading] for row in rows)]
        widths = dict(zip(headings, column_widths(table()), strict=True))
        wanted = min(widths.pop("TITLE"), _NARROWEST)
        for heading in (*_DROPPED_FIRST, None):
            left = room - sum(widths.values()) - 2 * len(widths)
            if left >= wanted or heading is None:
                break
            widths.pop(heading, None)
        headings = [heading for heading in headings if heading in (*widths, "TITLE")]
        for row in rows:
            row["TITLE"] = shortened(row["TITLE"], max(left, len("TITLE")))
    say_table(table(), [n for n, heading in enumerate(headings) if heading in _RIGHT_ALIGNED])
    if remark:
        say(remark)
