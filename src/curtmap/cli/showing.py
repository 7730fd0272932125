"""The `view` and `schema` commands."""

import tempfile
import webbrowser
from importlib.resources import files
from pathlib import Path
from typing import Any

from curtmap import registry
from curtmap.batch.choose_sink import path_sink
from curtmap.batch.run import Batch, Inputs, convert_all
from curtmap.cli.console import Console, say, write_stdout
from curtmap.errors import UsageError
from curtmap.options import Options
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.destination import InputPaths
from curtmap.outputs.names import from_disk

_SCHEMA_SUFFIX = ".schema.json"


def view(inputs: Inputs, quiet: bool, verbose: bool, **settings: Any) -> int:
    """Write pages to a temporary folder and open them. The folder stays, for the browser."""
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
    bundled = files("curtmap_models").joinpath("schemas").iterdir()
    by_name = {file.name.removesuffix(_SCHEMA_SUFFIX): file for file in bundled}
    if name not in by_name:
        raise UsageError(f"no schema is called {name!r}; choose from {', '.join(sorted(by_name))}")
    write_stdout(by_name[name].read_bytes())
    return 0
