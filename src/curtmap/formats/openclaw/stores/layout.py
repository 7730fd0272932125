"""Tell a state, agent or sessions folder, and say where its stores are."""

from itertools import islice
from typing import NamedTuple

from curtmap.errors import InputError
from curtmap.formats.openclaw.stores.file_store import INDEX_NAME, Kind, kind_of
from curtmap.formats.openclaw.stores.session import ZSTD_MAGIC
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.wire.values import Json

DATABASE_NAME = "openclaw-agent.sqlite"
SETTINGS_NAMES = ("openclaw.json", "clawdbot.json", "moltbot.json")
_MOST_FILES_TRIED = 20


class Agent(NamedTuple):
    """The places that one agent's sessions are read from."""

    sessions: Folder | None
    database: File | None
    home: Folder | None
    """The agent's own folder."""

    @property
    def cold(self) -> Folder | None:
        return _below(self.sessions, "cold") or _below(self.home, "sessions", "cold")

    @property
    def media(self) -> Folder | None:
        above = self.home.parent if self.home else None
        state = above.parent if above and above.name == "agents" else self.home
        return _below(state, "media", "inbound")

    @property
    def imported_copies(self) -> int:
        """How many originals a migration to the database put aside. Their names hold keys."""
        folder = _below(self.home, "session-sqlite-import-archive")
        return sum(kind_of(name) is Kind.COPY for name in folder.names()) if folder else 0


def agents_in(folder: Folder) -> list[Agent] | None:
    """The agents of a store, or None if the folder is no store."""
    several = _below(folder, "agents")
    homes = map(several.folder, several.names()) if several else ()
    agents = [agent_at(home) for home in homes if home]
    has_settings = any(map(folder.file, SETTINGS_NAMES))
    own = agent_at(folder)
    if any(map(_has_store, agents)) or (has_settings and (several or own.sessions)):
        return [*agents, own] if _has_store(own) else agents
    is_agents = _below(folder, "agent") or (folder.parent and folder.parent.name == "agents")
    if is_agents and _has_store(own):
        return [own]
    database = folder.file(DATABASE_NAME)
    if database and (folder.name == "agent" or _holds_sessions(folder)):
        return [Agent(folder, database, folder.parent)]
    beside = agent_at(folder.parent).database if folder.name == "sessions" else None
    if beside or _holds_sessions(folder):
        return [Agent(folder, beside, folder.parent)]
    return None


def agent_at(home: Folder | None) -> Agent:
    inner = _below(home, "agent")
    return Agent(_below(home, "sessions"), inner.file(DATABASE_NAME) if inner else None, home)


def _has_store(agent: Agent) -> bool:
    return bool(agent.database or (agent.sessions and _holds_sessions(agent.sessions)))


def _holds_sessions(folder: Folder) -> bool:
    """Other programs have a `sessions` folder or a `sessions.json` too, so content decides."""
    index = folder.file(INDEX_NAME)
    if not index and folder.name != "sessions":
        return False
    kinds = (Kind.LIVE, Kind.RESET, Kind.DELETED)
    files = filter(None, (folder.file(name) for name in folder.names() if kind_of(name) in kinds))
    if any(map(_is_readable_transcript, islice(files, _MOST_FILES_TRIED))):
        return True
    return bool(index and folder.name == "sessions" and '"sessionId"' in Probe(index).text)


def _is_readable_transcript(file: File) -> bool:
    try:
        return is_transcript(Probe(file))
    except InputError:
        return False


def is_transcript(probe: Probe) -> bool:
    if probe.head.startswith(ZSTD_MAGIC):
        return ".jsonl" in probe.file.name
    return _opens_transcript(probe.text) or any(map(_is_entry, probe.lines))


def _opens_transcript(text: str) -> bool:
    """A short cut for the usual case, which spares parsing the first lines."""
    return text.startswith('{"type":"session","version":')


def _is_entry(line: Json) -> bool:
    if line.get("type") == "session":
        return "id" in line and not line.keys().isdisjoint(("cwd", "version", "timestamp"))
    message = line.get("message")
    return line.get("type") == "message" and isinstance(message, dict) and "role" in message


def _below(folder: Folder | None, *names: str) -> Folder | None:
    for name in names:
        folder = folder.folder(name) if folder else None
    return folder
