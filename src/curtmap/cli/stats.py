"""The `stats` command."""

import sys
from functools import partial
from typing import Any

from curtmap.analysis.stats import By, Stats, StatsRow, grouping_for, summed
from curtmap.analysis.usage import usage_of
from curtmap.batch.index_parts import USAGE
from curtmap.batch.run import Inputs, examine_all
from curtmap.cli.console import Console, say, say_json, say_table, short_title
from curtmap.options import Options

_BAR_WIDTH = 12


def stats(
    inputs: Inputs,
    by: tuple[By, ...],
    timezone: str | None,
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
    grouping, options = grouping_for(by, timezone, Options(**settings))
    look = partial(usage_of, estimate=estimate)
    usages = console.values(examine_all(inputs, look, options, None, USAGE))
    result = summed(usages, grouping, estimate)
    if as_json:
        say_json(result.to_json())
    else:
        _print(result, estimate)
    console.show_notices()
    return 1 if console.report.failed else 0


def _print(result: Stats, estimate: bool) -> None:
    by, total = [each for each in (result.by, result.second_by) if each], result.total
    has_titles, has_calls = "conversation" in by, "tool" in by
    headings = [*map(str.upper, by), "TITLE" if has_titles else "CONVERSATIONS"]
    headings += [
        "CALLS" if has_calls else "MESSAGES",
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
        keys = [key or "(none)" for key in (row.key, row.second_key)[: len(by)]]
        table.append([*keys, *_cells(row, has_calls), "█" * length])
    table.append([*["total", ""][: len(by)], *_cells(total, has_calls), ""])
    say_table(table, range(len(by) + has_titles, len(headings) + 1))
    if total.other_tokens:
        say(f"{total.other_tokens:,.0f} tokens went into requests that gave no turn")
    if result.models_without_price:
        say(f"no price is known for {', '.join(result.models_without_price)}")
    if count := total.replies_without_cost:
        advice = "" if estimate else "; --estimate adds list prices"
        say(f"{count:,} {'reply has' if count == 1 else 'replies have'} no recorded cost{advice}")


def _size(row: StatsRow, total: StatsRow) -> float:
    return row.tokens if total.tokens else row.messages


def _cells(row: StatsRow, has_calls: bool) -> list[str]:
    cached = row.cache_read_tokens + row.cache_write_tokens
    counts = [row.calls if has_calls else row.messages, row.input_tokens, cached]
    counts += [row.output_tokens, row.tokens]
    return [
        f"{row.conversations:,}" if row.title is None else short_title(row.title),
        *(f"{count:,.0f}" for count in counts),
        # Rounding twice keeps the order in which floats were added from deciding the last digit.
        *("" if c is None else f"{round(c, 10):.4f}" for c in (row.cost, row.estimated_cost)),
    ]
