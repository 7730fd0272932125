"""Write a conversation as a new session, where an agent looks for it."""

import os
import re
import shlex
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from uuid import uuid4

from attrs import frozen

from curtmap.context import Context, take_notices
from curtmap.conversation.handover import Session, history_of
from curtmap.conversation.losses import without_set_aside, without_surrogates
from curtmap.converters import wire_converter
from curtmap.errors import InputError, UsageError
from curtmap.importing.builder import UNTITLED
from curtmap.inputs.disk import reachable
from curtmap.inputs.local import AGENTS, own_folder
from curtmap.notices import Notice
from curtmap.options import Options, StrPath, redacts
from curtmap.outcomes import Loaded
from curtmap.outputs.atomic import replacing, writing_errors
from curtmap.wire.hooks import unstructure
from curtmap.wire.writing import as_line, dumps

_MAX_CHARS = 400_000
_MODULES = {
    "claude-code": "curtmap.formats.claude_code.resuming",
    "codex": "curtmap.formats.codex.resuming",
}


@frozen(kw_only=True)
class Resumed:
    """The session that `resume` wrote."""

    id: str
    """Its fresh UUID."""
    path: Path
    """Its file."""
    command: str
    """The shell command that continues it. On Windows it is for PowerShell."""
    notices: tuple[Notice, ...]
    """What writing it left out or changed."""


def write_session(
    loaded: Loaded,
    versions: int,
    options: Options,
    target: str,
    cwd: StrPath | None,
    folder: StrPath | None,
    max_chars: int | None,
    dry_run: bool,
) -> Resumed:
    if target not in _MODULES:
        raise UsageError(f"a conversation can be resumed in {' or '.join(_MODULES)}")
    if max_chars is not None and max_chars < 1:
        raise UsageError("the most characters must be 1 or more")
    if not os.path.isdir(cwd := os.path.expanduser(cwd or ".")):
        raise UsageError(f"{cwd} is not a folder")
    context, module = Context(options), import_module(_MODULES[target])
    context.note("newerVersionTaken", versions - 1)
    curt = without_set_aside(loaded.curt, context)
    if not (history := history_of(curt, max_chars or _MAX_CHARS, context)):
        raise InputError("that conversation has no prompt or reply to resume")
    title = " ".join(curt.conversation.title.split()) or UNTITLED
    session = Session(str(uuid4()), title, os.path.realpath(cwd), datetime.now(UTC), history)
    converter = wire_converter(options)
    texts = (dumps(unstructure(line, converter)) for line in module.lines_of(session))
    data = b"".join(as_line(without_surrogates(text, context)) for text in texts)

    agent = next(agent for agent in AGENTS if agent.format == target)
    home = Path(os.path.expanduser(folder) if folder else own_folder(agent)).absolute()
    path = home / module.path_of(session)
    if not dry_run:
        with writing_errors(path.parent):
            reachable(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(reachable(path), only_new=True) as stream:
            stream.write(data)
    # The variable may have been set for this run alone.
    variables = {agent.variable: str(home)} if folder or os.environ.get(agent.variable) else {}
    command = _command(session.cwd, variables, " ".join((*module.COMMAND, session.id)))
    notices = take_notices(context)
    if redacts(options):
        from curtmap.sharing.shared_copy import without_names

        notices = without_names(notices)
    return Resumed(id=session.id, path=path, command=command, notices=notices)


def _command(cwd: str, variables: dict[str, str], program: str) -> str:
    if os.name == "nt":
        settings = "".join(f"$env:{k} = {_for_powershell(v)}; " for k, v in variables.items())
        return f"cd -LiteralPath {_for_powershell(cwd)} -ErrorAction Stop; {settings}{program}"
    settings = "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items())
    return f"cd {shlex.quote(cwd)} && {settings}{program}"


def _for_powershell(text: str) -> str:
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
