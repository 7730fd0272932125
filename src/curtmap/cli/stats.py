"""The `stats` command."""

import sys
from functools import partial
from typing import Any

from curtmap.analysis.stats import Stats, StatsRow, summed
from curtmap.analysis.usage import By, usage_of
from curtmap.batch.run import Inputs, examine_all
from curtmap.cli.console import Console, say, say_json, say_table, short_title
from curtmap.options import Options

_BAR_WIDTH = 12


def stats(
    inputs: Inputs,
    by: By,
    estimate: bool,
    as_json: bool,
    quiet: bool,
    verbose: bool,
    **settings: Any,
) -> int:
    if estimate:
        from curtmap.analysis.prices import check_installed

        check_installed()
    console = Console(quiet=quiet, verbose=verbose)
    examine = partial(usage_of, by=by, estimate=estimate)
    result = summed(console.values(examine_all(inputs, examine, Options(**settings))), by, estimate)
    if as_json:
        say_json(result.to_json())
    else:
        _print(result, estimate)
    console.show_notices()
    return 1 if console.report.failed else 0


def _print(result: Stats, estimate: bool) -> None:
    by, total = result.by, result.total
    headings = [by.upper(), "TITLE" if by == "conversation" else "CONVERSATIONS"]
    headings += [
        "CALLS" if by == "tool" else "MESSAGES",
        "INPUT",
        "CACHED",
        "OUTPUT",
        "TOKENS",
        "COST",
    ]
    table = [[*headings, "ESTIMATE" * estimate, ""]]
    most = max(map(partial(_size, total=total), result.rows), default=0)
    for row in result.rows:
        length = round(_BAR_WIDTH * _size(row, total) / most) if most and sys.stdout.isatty() else 0
        table.append([row.key or "(none)", *_cells(row, by), "█" * length])
    table.append(["total", *_cells(total, by), ""])
    say_table(table, range(2 if by == "conversation" else 1, len(headings) + 1))
    if count := total.replies_without_cost:
        advice = "" if estimate else "; --estimate adds list prices"
        say(f"{count:,} {'reply has' if count == 1 else 'replies have'} no recorded cost{advice}")


def _size(row: StatsRow, total: StatsRow) -> float:
    return row.tokens if total.tokens else row.messages


def _cells(row: StatsRow, by: By) -> list[str]:
    cached = row.cache_read_tokens + row.cache_write_tokens
    counts = [row.calls if by == "tool" else row.messages, row.input_tokens, cached]
    counts += [row.output_tokens, row.tokens]
    return [
        f"{row.conversations:,}" if row.title is None else short_title(row.title),
        *(f"{count:,.0f}" for count in counts),
        *("" if cost is None else f"{cost:.4f}" for cost in (row.cost, row.estimated_cost)),
    ]
