"""Where each agent keeps its history on this machine, for `--local`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curtmap.cli.console import warn
from curtmap.errors import CurtmapError


class Agent(NamedTuple):
    title: str
    variable: str
    """The environment variable that names its folder, in place of the defaults."""
    defaults: tuple[str, ...]
    """Patterns for its folders, within the home folder."""
    history: tuple[str, ...]
    """Patterns for its history, within its folder. Without one there is nothing to read."""
    needs_whole_folder: bool = False
    """Whether titles or attached files lie beside the history."""


AGENTS = [
    Agent(
        "OpenClaw",
        "OPENCLAW_STATE_DIR",
        (".openclaw", ".openclaw-*", ".clawdbot", ".moltbot"),
        ("agents", "sessions"),
        needs_whole_folder=True,
    ),
    Agent("Claude Code", "CLAUDE_CONFIG_DIR", (".claude", ".config/claude"), ("projects",)),
    Agent(
        "Codex CLI",
        "CODEX_HOME",
        (".codex",),
        ("sessions", "archived_sessions"),
        needs_whole_folder=True,
    ),
    # Its variable stands for the home folder, and not for `.gemini`.
    Agent("Gemini CLI", "GEMINI_CLI_HOME", (".",), (".gemini/tmp",)),
    Agent("Hermes", "HERMES_HOME", (".hermes",), ("state.db", "profiles/*/state.db")),
]


def with_local(inputs: tuple[str, ...], *, quiet: bool) -> tuple[str, ...]:
    """The inputs, and then every agent's history. It says which it found."""
    taken = {os.path.realpath(given) for given in inputs}
    for agent in AGENTS:
        for path in _history_of(agent):
            if not quiet:
                warn(f"found {agent.title}: {path}")
            if (real := os.path.realpath(path)) not in taken:
                taken.add(real)
                inputs += (str(path),)
    if not inputs:
        titles = ", ".join(agent.title for agent in AGENTS)
        raise CurtmapError(f"curtmap: --local found no history of any of these: {titles}")
    return inputs


def _history_of(agent: Agent) -> Iterator[Path]:
    if named := os.environ.get(agent.variable):
        folders = [Path(os.path.expanduser(named))]
        if not os.path.isdir(folders[0]):
            warn(f"curtmap: {agent.variable} names {named}, which is not a folder")
            return
    else:
        folders = [path for pattern in agent.defaults for path in _matches(Path.home(), pattern)]
    for folder in filter(os.path.isdir, folders):
        if not os.access(folder, os.R_OK | os.X_OK):
            yield folder  # Reading it fails by name, where a search of it would find nothing.
        elif found := [path for pattern in agent.history for path in _matches(folder, pattern)]:
            yield from [folder] if agent.needs_whole_folder else found


def _matches(folder: Path, pattern: str) -> list[Path]:
    if "*" in pattern:
        return sorted(folder.glob(pattern))
    try:
        (folder / pattern).lstat()
    except PermissionError:
        pass  # It may be there, so the run must report it.
    except OSError:
        return []
    return [folder / pattern]
