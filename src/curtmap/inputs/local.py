"""Where this machine keeps conversations: the user's archive, and each agent's history."""

import os
from collections.abc import Callable, Iterator
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from curtmap.errors import CurtmapError

ARCHIVE_VARIABLE = "CURTMAP_ARCHIVE"
_DATA_HOME = ".local/share/"
Tell = Callable[[str], object]


class Agent(NamedTuple):
    title: str
    format: str
    variable: str
    """The environment variable that names its folder, in place of the defaults."""
    defaults: tuple[str, ...]
    """Patterns for its folders, within the home folder."""
    history: tuple[str, ...]
    """Patterns for its history, within its folder. Without one there is nothing to read."""
    needs_whole_folder: bool = False
    """Whether titles or attached files lie beside the history."""
    home_variable: str = ""
    """The environment variable that stands for the home folder."""
    app_data: str = ""
    """Its folder within `%LOCALAPPDATA%`, on Windows."""
    file_variable: str = ""
    """The environment variable that names one more file, by itself or within its folder."""


AGENTS = [
    Agent(
        "OpenClaw",
        "openclaw",
        "OPENCLAW_STATE_DIR",
        (".openclaw", ".openclaw-*", ".clawdbot", ".moltbot"),
        ("agents", "sessions"),
        needs_whole_folder=True,
        home_variable="OPENCLAW_HOME",
    ),
    Agent(
        "Claude Code",
        "claude-code",
        "CLAUDE_CONFIG_DIR",
        (".claude", ".config/claude"),
        ("projects",),
    ),
    Agent(
        "Codex CLI",
        "codex",
        "CODEX_HOME",
        (".codex",),
        ("sessions", "archived_sessions"),
        needs_whole_folder=True,
    ),
    Agent(
        "Gemini CLI",
        "gemini-cli",
        "",
        (".gemini", ".cache/.gemini"),
        ("tmp",),
        home_variable="GEMINI_CLI_HOME",
    ),
    Agent("Copilot CLI", "copilot-cli", "COPILOT_HOME", (".copilot",), ("session-state",)),
    Agent(
        "OpenCode",
        "opencode",
        "",
        (f"{_DATA_HOME}opencode",),
        ("opencode.db", "opencode-*.db"),
        file_variable="OPENCODE_DB",
    ),
    Agent(
        "Hermes",
        "hermes",
        "HERMES_HOME",
        (".hermes",),
        (
            "state.db",
            "sessions/session_*.json",
            "profiles/*/state.db",
            "profiles/*/sessions/session_*.json",
        ),
        app_data="hermes",
    ),
    Agent("Pi", "pi", "PI_CODING_AGENT_DIR", (".pi/agent",), ("sessions",)),
    Agent("Pi", "pi", "PI_CODING_AGENT_SESSION_DIR", (), ("*",), needs_whole_folder=True),
]


def default_archive() -> Path:
    """Return the path of the user's archive: `CURTMAP_ARCHIVE`, or else `~/curtmap-archive`.

    The archive need not exist. Raises nothing.
    """
    return Path(os.path.expanduser(os.environ.get(ARCHIVE_VARIABLE) or "~/curtmap-archive"))


def own_folder(agent: Agent) -> Path:
    """Return the folder in which an agent would start a session now. It need not exist."""
    return Path(os.path.expanduser(os.environ.get(agent.variable) or f"~/{agent.defaults[0]}"))


def archive_or_local(only: str | None, tell: Tell, warn: Tell) -> tuple[str, ...]:
    """Return the user's archive, or every agent's history if there is none, and tell which."""
    archive = default_archive()
    if os.path.lexists(archive) and not _is_unused(archive):
        tell(f"reading the archive {archive}")
        return (str(archive),)
    tell(f"no archive at {archive}, so reading --local; `curtmap archive` makes one")
    return with_local((), only, tell, warn)


def _is_unused(folder: Path) -> bool:
    """Whether a folder is as `mkdir` or `git init` left it."""
    try:
        return all(name.startswith(".git") for name in os.listdir(folder))
    except OSError:
        return False


def with_local(
    inputs: tuple[str, ...], only: str | None, tell: Tell, warn: Tell
) -> tuple[str, ...]:
    """Return the inputs and the history of every agent, or `only` that of one format.

    `tell` hears of each agent that was found, and `warn` of each variable that is wrong.
    """
    taken = {os.path.realpath(given) for given in inputs}
    for agent in (agent for agent in AGENTS if only in (None, agent.format)):
        for folder, path in _history_of(agent, warn):
            tell(f"found {agent.title}: {path}")
            # Naming `~/.claude` already brings in its `projects`.
            if taken.isdisjoint(map(os.path.realpath, (folder, path))):
                taken.add(os.path.realpath(path))
                inputs += (str(path),)
    if not inputs:
        titles = only or ", ".join(dict.fromkeys(agent.title for agent in AGENTS))
        raise CurtmapError(f"curtmap: --local found no history of any of these: {titles}")
    return inputs


def _history_of(agent: Agent, warn: Tell) -> Iterator[tuple[Path, Path]]:
    """Pairs of one of the agent's folders, and a path to read in it."""
    named = os.path.expanduser(os.environ.get(agent.file_variable, ""))
    if os.path.isabs(named) and os.path.lexists(named):
        yield Path(named), Path(named)
    history = (*agent.history, named) if named and not os.path.isabs(named) else agent.history
    # A dead link stays in, since it may lead to a disk that is not mounted tonight.
    for folder in filterfalse(os.path.isfile, _folders_of(agent, warn)):
        if not os.access(folder, os.R_OK | os.X_OK):
            # Reading it fails by name, where a search of it would find nothing.
            yield folder, folder
        elif found := dict.fromkeys(
            # Given the folder, Hermes's reader leaves out the sessions that its database has.
            path.parent if path.match("session_*.json") else path
            for pattern in history
            for path in _matches(folder, pattern)
        ):
            yield from ((folder, x) for x in ([folder] if agent.needs_whole_folder else found))


def _folders_of(agent: Agent, warn: Tell) -> list[Path]:
    variable = next(filter(os.environ.get, (agent.variable, agent.home_variable)), None)
    base = Path(os.path.expanduser(os.environ[variable])) if variable else Path.home()
    if variable and not os.path.isdir(base):
        warn(f"curtmap: {variable} names {os.environ[variable]}, which is not a folder")
        return []
    if variable == agent.variable:
        return [base]
    folders = [path for pattern in agent.defaults for path in _matches(base, pattern)]
    if data_home := os.environ.get("XDG_DATA_HOME"):
        moved = (p.removeprefix(_DATA_HOME) for p in agent.defaults if p.startswith(_DATA_HOME))
        found = [path for pattern in moved for path in _matches(Path(data_home), pattern)]
        folders = found or folders
    app_data = Path(os.environ.get("LOCALAPPDATA") or base / "AppData/Local")
    return folders + (_matches(app_data, agent.app_data) if agent.app_data else [])


def _matches(folder: Path, pattern: str) -> list[Path]:
    parent, is_each, within = pattern.partition("/*/")
    if is_each:  # A glob would pass over, in silence, a folder that cannot be read.
        try:
            children = sorted((folder / parent).iterdir())
        except PermissionError:
            return [folder / parent]
        except OSError:
            return []
        return [path for child in children for path in _matches(child, within)]
    if "*" in pattern:
        return sorted(folder.glob(pattern))
    try:
        (folder / pattern).lstat()
    except PermissionError:
        pass  # It may be there, so the run must report it.
    except OSError:
        return []
    return [folder / pattern]
