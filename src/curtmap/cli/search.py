"""The `search` command."""

import os
import sys
from collections.abc import Iterator
from typing import Any

from curtmap.analysis.search import Hit, Query
from curtmap.batch.run import Inputs
from curtmap.batch.searching import searched
from curtmap.cli.console import Console, printable, printable_json, short_title, warn, write_stdout
from curtmap.options import Options
from curtmap.wire.times import format_minute
from curtmap.wire.writing import dumps

_BOLD, _HIT, _PLAIN = "\x1b[1m", "\x1b[1;31m", "\x1b[0m"


def search(
    text: str,
    inputs: Inputs,
    regex: bool,
    words: bool,
    limit: int | None,
    as_json: bool,
    quiet: bool,
    verbose: bool,
    **settings: Any,
) -> int:
    query = Query(text, regex, words, limit)
    query.check()
    console = Console(quiet=quiet, verbose=verbose)
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    count, hint = 0, ""
    for group in console.values(searched(query, inputs, Options(**settings), None)):
        if group == []:
            hint = "; --words finds these words apart"
        if not group:
            continue
        count += 1
        if as_json:
            rows = ",\n  ".join(printable_json(dumps(hit.to_json())) for hit in group)
            write_stdout(f"{'[' if count == 1 else ','}\n  {rows}".encode())
        else:
            write_stdout(("\n" * (count > 1) + "".join(_lines(group, has_colour))).encode())
    if as_json:
        write_stdout(b"\n]\n" if count else b"[]\n")
    console.show_notices()
    if any(str(given).isalnum() and not os.path.exists(str(given)) for given in inputs):
        warn("curtmap: to search for several words, put them in quotes")
    elif not (count or quiet or as_json):
        warn(f"nothing found{hint}")
    return 1 if console.report.failed else 0


def _lines(hits: list[Hit], has_colour: bool) -> Iterator[str]:
    bold, plain = (_BOLD, _PLAIN) if has_colour else ("", "")
    first = hits[0]
    date, title = format_minute(first.timestamp)[:10], printable(short_title(first.title))
    yield f"{printable(first.id)}  {date}  {bold}{title}{plain}\n"
    for hit in hits:
        snippet = _highlighted(hit) if has_colour else printable(hit.snippet)
        yield f"  {hit.role or 'title'}: {snippet}\n"


def _highlighted(hit: Hit) -> str:
    (start, end), snippet = hit.span, hit.snippet
    before, match, after = map(printable, (snippet[:start], snippet[start:end], snippet[end:]))
    return f"{before}{_HIT}{match}{_PLAIN}{after}"
