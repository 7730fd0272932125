"""The `forget` command."""

import sys
from pathlib import Path

from curtmap.batch import forgetting
from curtmap.cli.console import say, warn
from curtmap.errors import UsageError
from curtmap.inputs.local import default_archive
from curtmap.outputs.names import from_disk

_MOST_NAMED = 5


def forget(ids: tuple[str, ...], output: str | None, yes: bool, undo: bool) -> int:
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


def _is_confirmed(plan: forgetting.Plan) -> bool:
    for path in plan.paths:
        warn(f"  {from_disk(path)}")
    warn("Delete these files, and keep their conversations out of the archive? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
