"""The commands that look after an archive: `archive`, `index` and `forget`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curtmap.archive.index import path_for
from curtmap.batch.choose_sink import archive_place
from curtmap.batch.indexing import keep_index, update_index
from curtmap.cli.console import Console, say, warn
from curtmap.cli.converting import convert
from curtmap.errors import UsageError
from curtmap.inputs.local import default_archive
from curtmap.outputs.names import from_disk

if TYPE_CHECKING:
    from curtmap.batch.forgetting import Plan

_MOST_NAMED = 5


def archive(output: str | None, **settings: Any) -> int:
    place = archive_place(output)
    code = convert("curt", output=place, stdout=False, keep_all=True, **settings)
    if not settings["dry_run"] and Path(place).exists():
        keep_index(place, settings["jobs"])
    return code


def index(folder: str, quiet: bool) -> int:
    console = Console(quiet=quiet, verbose=False)
    try:
        update_index(folder, console)
    finally:
        console.close_bar()
    say(from_disk(path_for(folder)))
    return 1 if console.report.failed else 0


def forget(ids: tuple[str, ...], output: str | None, yes: bool, undo: bool) -> int:
    from curtmap.batch import forgetting

    archive = Path(output) if output else default_archive()
    if undo:
        forgetting.undo(ids, archive)
        warn("no longer forgotten: the next run brings back what a source still has")
        return 0
    if not (yes or sys.stdin.isatty()):
        raise UsageError("forget asks before it deletes, so it needs a terminal or --yes")
    plan = forgetting.forget(ids, archive, lambda plan: yes or _is_confirmed(plan))
    if plan is None:
        warn("nothing was forgotten")
        return 1
    for path in plan.paths:
        say(from_disk(path))
    warn(f"forgotten: {', '.join(plan.ids)}" if plan.ids else "already forgotten")
    if others := plan.unread:
        named = ", ".join(others[:_MOST_NAMED]) + ", …" * (len(others) > _MOST_NAMED)
        warn(f"note: left as they are, since they could not be read as a conversation: {named}")
    warn("note: the source, any fork of the conversation and any backup still have the text")
    return 0


def _is_confirmed(plan: "Plan") -> bool:
    for path in plan.paths:
        warn(f"  {from_disk(path)}")
    warn("Delete these files, and keep their conversations out of the archive? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
