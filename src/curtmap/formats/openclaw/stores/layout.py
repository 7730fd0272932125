"""Tell a state, agent or sessions folder, find its stores, and account for all else in it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from attrs import Factory, define

from curtmap.errors import InputError
from curtmap.formats.openclaw.stores import recognition
from curtmap.formats.openclaw.stores.database import is_agent_database
from curtmap.formats.openclaw.stores.recognition import INDEX_NAME
from curtmap.inputs.detect import must_not_open
from curtmap.inputs.files import File, Folder, below
from curtmap.inputs.store_layout import ANY_FILE, ANY_FOLDER, Action, Row, StoreLayout
from curtmap.outcomes import Failure

_DATABASE_NAME = "openclaw-agent.sqlite"
_IMPORT_ARCHIVE = "session-sqlite-import-archive"
_SETTINGS_NAMES = ("openclaw.json", "clawdbot.json", "moltbot.json")
_STATE_FOLDERS = ("agents", "sessions", "credentials", "identity")
# `session.store` can name any path, so a state folder is searched, apart from the folders that
# hold credentials, copies, or a great many other files.
_NOT_SEARCHED = re.compile(
    r"\..*|workspace.*|backups?|browser|cache|credentials|devices|extensions|identity|logs|media"
    r"|memory|node_modules|npm|plugins|sandboxes|secrets|skills|state|tmp|tools|worktrees"
)
_DEEPEST_SEARCH = 3


class Agent(NamedTuple):
    """The places that one agent's sessions are read from. Agents can share a moved store."""

    home: Folder | None
    """The agent's own folder."""
    databases: Sequence[File] = ()
    sessions: Folder | None = None
    files: Sequence[File] = ()
    """The transcripts in `sessions`, and their copies."""
    put_aside: Sequence[File] = ()
    """The files that the move to SQLite put aside."""
    state: Folder | None = None
    """The state folder, if the agent's place does not imply it."""

    @property
    def cold(self) -> Folder | None:
        beside = [database.folder for database in self.databases]
        places = (self.sessions, *beside, below(self.home, "sessions"))
        return next(filter(None, (below(place, "cold") for place in places)), None)

    @property
    def media(self) -> Folder | None:
        above = self.home.parent if self.home else None
        state = above.parent if above and above.name == "agents" else self.home
        return below(self.state or state, "media")


class _Listing(NamedTuple):
    databases: list[File]
    """The usual one comes first."""
    files: list[File]
    folders: list[Folder]

    def folder(self, name: str) -> Folder | None:
        return next((folder for folder in self.folders if folder.name == name), None)


def _is_loose_transcript(file: File) -> bool:
    return (
        ".jsonl" in file.name
        and not must_not_open(file.name)
        and recognition.is_readable_transcript(file)
    )


# Survey deals with what these pass on. In any of them, a database of OpenClaw's is read too.
_SEARCHED = (
    Row("(agents|sessions)/", "pass on"),
    Row(ANY_FOLDER, "pass on", when=lambda folder: not _NOT_SEARCHED.fullmatch(folder.name)),
    Row(ANY_FILE, "pass on", when=_is_loose_transcript),
)
_HOME = (Row(f"(agent|sessions|{_IMPORT_ARCHIVE})/", "pass on"),)
_SESSIONS = (
    Row(f"{INDEX_NAME}/?", "sidecar"),
    Row("cold/", "sidecar"),
    Row(r"(?!\.|.*\.trajectory\.).*\.jsonl(\.zst|\.(reset|deleted)\..*)?", "pass on"),
    Row(ANY_FOLDER, "never open"),
)
_AGENTS = StoreLayout(Row(ANY_FOLDER, "pass on"))
_PUT_ASIDE = StoreLayout(Row(ANY_FILE, "pass on"))


@cache
def _with_databases(
    rows: tuple[Row, ...], limit: int, otherwise: Action = "never open"
) -> StoreLayout:
    def is_ours(file: File | None) -> bool:
        return bool(file and not must_not_open(file.name) and is_agent_database(file, limit))

    def has_our_database(log: File) -> bool:
        with suppress(InputError):  # The database itself fails.
            return bool(log.folder and is_ours(log.folder.file(log.name.rpartition("-")[0])))
        return False

    return StoreLayout(
        Row(r".*\.(sqlite3?|db)", "read", when=is_ours),
        Row(r".*\.(sqlite3?|db)-(wal|shm)", "sidecar", when=has_our_database),
        *rows,
        otherwise=otherwise,
    )


@define
class Survey:
    """Everything in a store's folder ends up in one of the members after `limit`."""

    limit: int
    agents: list[Agent] = Factory(list)
    loose_files: list[File] = Factory(list)
    """Files to be read one by one, by whichever reader knows them."""
    failures: list[Failure] = Factory(list)
    unread: int = 0
    """A folder in which nothing is read counts as one."""

    def add_state(self, state: Folder) -> None:
        self._search(state, state, 0)
        for home in self._list(state.folder("agents"), _AGENTS).folders:
            self.add_agent(home)

    def add_agent(self, home: Folder) -> None:
        listing = self._list(home, _with_databases(_HOME, self.limit))
        inner = self._list(listing.folder("agent"), _with_databases((), self.limit))
        put_aside = self._list(listing.folder(_IMPORT_ARCHIVE), _PUT_ASIDE).files
        agent = Agent(home, inner.databases + listing.databases, put_aside=put_aside)
        self._add(agent, listing.folder("sessions"))

    def add_sessions(self, folder: Folder) -> None:
        """Add a folder of transcripts or databases, with the agent's database if it is its own."""
        inner = below(folder.parent, "agent") if folder.name == "sessions" else None
        databases = self._list(inner, _with_databases((), self.limit)).databases
        self.unread = 0  # The rest of that folder is not part of the input.
        self._add(Agent(folder.parent, databases), folder)

    def _add(self, agent: Agent, sessions: Folder | None) -> None:
        listing = self._list(sessions, _with_databases(_SESSIONS, self.limit, "pass on"))
        files: list[File] = []
        for file in listing.files:
            (self.loose_files if recognition.is_foreign(file) else files).append(file)
        databases = [*agent.databases, *listing.databases]
        self.agents.append(agent._replace(sessions=sessions, databases=databases, files=files))

    def _search(self, folder: Folder, state: Folder, depth: int) -> None:
        """Look for stores that `session.store` has moved within the state folder."""
        names = folder.names_if_readable()
        if depth and recognition.holds_sessions(folder, names):
            self._add(Agent(None, state=state), folder)
            return
        before, unread = self._found(), self.unread
        # Any program may have a closed folder here. Nothing says that it has sessions.
        is_listed = names or not depth or folder.name == "sessions"
        listing = self._list(folder if is_listed else None, _with_databases(_SEARCHED, self.limit))
        if listing.databases:
            self.agents.append(Agent(None, listing.databases, state=state))
        self.loose_files += listing.files
        for inner in listing.folders:
            if (inner.name, depth) == ("agents", 0) or (inner.name == "cold" and listing.databases):
                continue
            if depth < _DEEPEST_SEARCH:
                self._search(inner, state, depth + 1)
            else:
                self.unread += 1
        if depth and self._found() == before:
            self.unread = unread + 1

    def _found(self) -> int:
        return len(self.agents) + len(self.loose_files)

    def _list(self, folder: Folder | None, layout: StoreLayout) -> _Listing:
        listing = _Listing([], [], [])
        for listed in layout.classify_entries(folder) if folder else ():
            if isinstance(listed, Failure):
                self.failures.append(listed)
            elif listed.action == "never open":
                self.unread += 1
            elif listed.action != "sidecar" and isinstance(listed.entry, Folder):
                listing.folders.append(listed.entry)
            elif listed.action != "sidecar" and isinstance(listed.entry, File):
                files = listing.databases if listed.action == "read" else listing.files
                files.append(listed.entry)
        listing.databases.sort(key=lambda file: file.name != _DATABASE_NAME)
        return listing


def survey_of(folder: Folder, limit: int) -> Survey | None:
    """Return what a store holds, or None if the folder is no store."""
    survey = Survey(limit)
    is_agents = folder.folder("agent") or (folder.parent and folder.parent.name == "agents")
    if _is_state(folder):
        survey.add_state(folder)
    elif is_agents and _has_store(folder):
        survey.add_agent(folder)
    elif _is_sessions(folder):
        survey.add_sessions(folder)
    else:
        return None
    return survey


def _is_state(folder: Folder) -> bool:
    if any(map(folder.file, _SETTINGS_NAMES)):
        is_named_so = folder.name.startswith((".openclaw", ".clawdbot", ".moltbot"))
        if is_named_so or any(map(folder.folder, _STATE_FOLDERS)):
            return True
    agents = folder.folder("agents")
    return bool(agents and any(map(_has_store, agents.subfolders())))


def _has_store(home: Folder) -> bool:
    if home.folder(_IMPORT_ARCHIVE) or _has_own_database(home.folder("agent")):
        return True
    sessions = home.folder("sessions")
    return bool(sessions and _is_sessions(sessions))


def _is_sessions(folder: Folder) -> bool:
    """Whether a folder is one of sessions. A stray database is not enough."""
    if folder.name in ("agent", "sessions") and _has_own_database(folder):
        return True
    if folder.name == "sessions" and _has_own_database(below(folder.parent, "agent")):
        return True
    return recognition.holds_sessions(folder, folder.names_if_readable())


def _has_own_database(folder: Folder | None) -> bool:
    names = folder.names_if_readable() if folder else []
    return bool(folder and folder.file(_DATABASE_NAME)) or any(
        name.startswith("openclaw-agent.") and name.endswith(".sqlite") for name in names
    )
