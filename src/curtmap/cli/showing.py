"""The `show`, `resume`, `view` and `schema` commands."""

import os
import sys
from pathlib import Path
from shutil import get_terminal_size
from typing import Any

import click

from curtmap import registry
from curtmap.analysis.transcript import CALL, HEADING, QUOTE, View, render
from curtmap.batch.finding import fitting, newest
from curtmap.batch.run import Inputs
from curtmap.cli.console import Console, printable, say, warn, write_stdout
from curtmap.errors import UsageError
from curtmap.inputs import disk
from curtmap.options import Options
from curtmap.outcomes import BatchNotices
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.names import from_disk

_SCHEMA_SUFFIX = ".schema.json"


def show(id: str, inputs: Inputs, quiet: bool, verbose: bool, **settings: Any) -> int:
    names = ("results", "reasoning", "around", "max_chars", "offset")
    view = View(has_flags=True, **{name: settings.pop(name) for name in names})
    console = Console(quiet=quiet, verbose=verbose)
    found = newest(id, console.values(fitting(id, inputs, Options(**settings), None)))
    if found:
        text = render(found[0], view, found[1])
        _page(text) if sys.stdout.isatty() else write_stdout(text.encode())
    elif not console.report.failed:
        warn("curtmap: that conversation is empty, or the flags leave it out")
    console.show_notices()
    return 1 if console.report.failed or not found else 0


def resume(id: str, inputs: Inputs, quiet: bool, verbose: bool, **settings: Any) -> int:
    from curtmap.batch.resuming import write_session

    names = ("target", "cwd", "folder", "max_chars", "dry_run")
    asked = {name: settings.pop(name) for name in names}
    console, options = Console(quiet=quiet, verbose=verbose), Options(**settings)
    if found := newest(id, console.values(fitting(id, inputs, options, None))):
        session = write_session(*found, options, **asked)
        console.note(BatchNotices(found[0].source, session.notices))
        if not quiet:
            warn(f"{'would write' if asked['dry_run'] else 'wrote'} {from_disk(session.path)}")
        if sys.stdout.isatty():
            say(session.command)
        else:  # A shell needs the path's own bytes.
            write_stdout(os.fsencode(f"{session.command}\n"))
    elif not console.report.failed:
        warn("curtmap: that conversation is empty, or the flags leave it out")
    console.show_notices()
    return 1 if console.report.failed or not found else 0


def _page(text: str) -> None:
    """Show a text on the terminal, in a pager if it is longer than the screen."""
    lines = [printable(line.expandtabs()) for line in text.splitlines()]
    columns, rows = get_terminal_size()
    is_long = sum(len(line) // columns + 1 for line in lines) >= rows
    if not os.environ.get("NO_COLOR"):
        lines = [click.style(lines[0], bold=True), *map(_styled, lines[1:])]
    # The pager that Windows has, `more`, garbles UTF-8.
    if is_long and (os.environ.get("PAGER") or not disk.ON_WINDOWS):
        click.echo_via_pager("\n".join(lines))
    else:
        write_stdout("".join(f"{line}\n" for line in lines).encode())


def _styled(line: str) -> str:
    if line.startswith(HEADING):
        return click.style(line, bold=True)
    if line.startswith(CALL):
        return click.style(line, fg="cyan")
    return click.style(line, dim=True) if line.startswith(QUOTE) else line


def view(inputs: Inputs, quiet: bool, verbose: bool, **settings: Any) -> int:
    """Write pages to a temporary folder and open them. The folder stays, for the browser."""
    import tempfile
    import webbrowser

    from curtmap.batch.choose_sink import path_sink
    from curtmap.batch.conversion import Batch, convert_all
    from curtmap.outputs.destination import InputPaths

    with writing_errors("the temporary folder"):
        folder = Path(tempfile.mkdtemp(prefix="curtmap-view-"))
    console = Console(quiet=quiet, verbose=verbose)
    written: list[Path] = []
    options = Options(**settings)
    sink = path_sink(folder, registry.writer("html"), options, InputPaths(inputs), written.append)
    try:
        convert_all(inputs, Batch("html", sink, options, console, jobs=None))
    finally:
        console.close_bar()
        if not any(folder.iterdir()):
            folder.rmdir()
    console.show_notices()
    if written:  # The index, if there is one, is written last.
        say(from_disk(written[-1]))
        webbrowser.open(written[-1].as_uri())
    return 1 if console.report.failed else 0


def schema(name: str) -> int:
    from importlib.resources import files

    bundled = files("curtmap_models").joinpath("schemas").iterdir()
    by_name = {file.name.removesuffix(_SCHEMA_SUFFIX): file for file in bundled}
    if name not in by_name:
        raise UsageError(f"no schema is called {name!r}; choose from {', '.join(sorted(by_name))}")
    write_stdout(by_name[name].read_bytes())
    return 0
