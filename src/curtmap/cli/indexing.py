"""The `index` command."""

from curtmap.archive.index import path_for
from curtmap.batch.indexing import update_index
from curtmap.cli.console import Console, say
from curtmap.outputs.names import from_disk


def index(folder: str, quiet: bool) -> int:
    console = Console(quiet=quiet, verbose=False)
    try:
        update_index(folder, console)
    finally:
        console.close_bar()
    say(from_disk(path_for(folder)))
    return 1 if console.report.failed else 0
