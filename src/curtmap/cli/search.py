"""The `search` command."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from curtmap.analysis.search import Hit, hits_in, newest_first
from curtmap.batch.run import Inputs, examine_all
from curtmap.cli.console import Console, printable, printable_json, short_title, warn, write_stdout
from curtmap.conversation.text_search import finder_for
from curtmap.options import Options
from curtmap.wire.times import format_minute
from curtmap.wire.writing import dumps

_BOLD, _HIT, _PLAIN = "\x1b[1m", "\x1b[1;31m", "\x1b[0m"


def search(
    text: str,
    inputs: Inputs,
    regex: bool,
    as_json: bool,
    quiet: bool,
    verbose: bool,
    **settings: Any,
) -> int:
    finder_for(text, regex)  # A wrong pattern is refused before any worker starts.
    console = Console(quiet=quiet, verbose=verbose)
    examine = partial(hits_in, text=text, regex=regex)
    hits = newest_first(console.values(examine_all(inputs, examine, Options(**settings))))
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    count = 0
    for count, (_, group) in enumerate(groupby(hits, lambda hit: (hit.id, hit.source)), 1):
        if as_json:
            rows = ",\n  ".join(printable_json(dumps(hit.to_json())) for hit in group)
            write_stdout(f"{'[' if count == 1 else ','}\n  {rows}".encode())
        else:
            write_stdout(("\n" * (count > 1) + "".join(_lines(list(group), has_colour))).encode())
    if as_json:
        write_stdout(b"\n]\n" if count else b"[]\n")
    console.show_notices()
    if not (count or quiet or as_json):
        warn("nothing found")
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
