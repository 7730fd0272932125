"""Tell a state, agent or sessions folder, find its stores, and account for all else in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, define

from curtmap.errors import InputError
from curtmap.formats.openclaw.stores import recognition
from curtmap.formats.openclaw.stores.database import is_agent_database
from curtmap.formats.openclaw.stores.folders import below, out_of_reach
from curtmap.formats.openclaw.stores.names import INDEX_NAME, SESSION_KINDS, kind_of
from curtmap.inputs.detect import must_not_open
from curtmap.inputs.files import File, Folder
from curtmap.outcomes import Failure

_DATABASE_NAME = "openclaw-agent.sqlite"
_IMPORT_ARCHIVE = "session-sqlite-import-archive"
_SETTINGS_NAMES = ("openclaw.json", "clawdbot.json", "moltbot.json")
_STATE_FOLDERS = ("agents", "sessions", "credentials", "identity")
_DATABASE_SUFFIXES = (".sqlite", ".sqlite3", ".db")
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
        if agents := state.folder("agents"):
            for name in self._names(agents):
                if home := agents.folder(name):
                    self.add_agent(home)
                else:
                    self._leave(agents, name, is_needed=True)

    def add_agent(self, home: Folder) -> None:
        inner, sessions, put_aside = map(home.folder, ("agent", "sessions", _IMPORT_ARCHIVE))
        names = self._names(home)
        databases = self._databases(home, names)
        for name in _others(names, databases):
            is_needed = name in ("agent", "sessions", _IMPORT_ARCHIVE)
            if not (is_needed and home.folder(name)):
                self._leave(home, name, is_needed=is_needed)
        if inner:
            names = self._names(inner)
            databases = self._databases(inner, names) + databases
            self.unread += len(_others(names, databases))
        agent = Agent(home, databases, put_aside=self._files(put_aside))
        self.agents.append(self._with_sessions(agent, sessions) if sessions else agent)

    def add_sessions(self, folder: Folder) -> None:
        """Add a folder of transcripts or databases, with the agent's database if it is its own."""
        inner = below(folder.parent, "agent") if folder.name == "sessions" else None
        databases = self._databases(inner, self._names(inner)) if inner else []
        self.agents.append(self._with_sessions(Agent(folder.parent, databases), folder))

    def _with_sessions(self, agent: Agent, folder: Folder) -> Agent:
        names = self._names(folder)
        databases = self._databases(folder, names)
        files = []
        for name in _others(names, databases):
            if name == INDEX_NAME or (name == "cold" and folder.folder(name)):
                continue
            file = folder.file(name)
            if not file:
                self._leave(folder, name, is_needed=kind_of(name) in SESSION_KINDS)
            elif recognition.is_foreign(file):
                self.loose_files.append(file)
            else:
                files.append(file)
        databases = [*agent.databases, *databases]
        return agent._replace(sessions=folder, databases=databases, files=files)

    def _search(self, folder: Folder, state: Folder, depth: int) -> None:
        """Look for stores that `session.store` has moved within the state folder."""
        is_needed = depth == 0 or folder.name == "sessions"
        names = self._names(folder) if is_needed else _names_if_readable(folder)
        if depth and recognition.holds_sessions(folder, names):
            self.agents.append(self._with_sessions(Agent(None, state=state), folder))
            return
        before, unread = self._found(), self.unread
        if databases := self._databases(folder, names):
            self.agents.append(Agent(None, databases, state=state))
        for name in _others(names, databases):
            file, inner = folder.file(name), folder.folder(name)
            if inner and ((name, depth) == ("agents", 0) or (name == "cold" and databases)):
                continue
            if inner and depth < _DEEPEST_SEARCH and not _NOT_SEARCHED.fullmatch(name):
                self._search(inner, state, depth + 1)
            elif file and ".jsonl" in name and _is_loose_transcript(file):
                self.loose_files.append(file)
            else:
                self._leave(folder, name, is_needed=name in ("agents", "sessions"))
        if depth and self._found() == before:
            self.unread = unread + 1

    def _found(self) -> int:
        return len(self.agents) + len(self.loose_files)

    def _databases(self, folder: Folder, names: list[str]) -> list[File]:
        """OpenClaw's databases, the usual one first. That is tried even without a listing."""
        found = []
        candidates = (name for name in names if name.endswith(_DATABASE_SUFFIXES))
        for name in dict.fromkeys([_DATABASE_NAME, *candidates]):
            if must_not_open(name):
                continue
            if file := folder.file(name):
                try:
                    found += [file] if is_agent_database(file, self.limit) else []
                except InputError as error:
                    self.failures.append(Failure(file.label, error))
            elif name in names and (failure := out_of_reach(folder, name)):
                self.failures.append(failure)
        return found

    def _files(self, folder: Folder | None) -> list[File]:
        files = []
        for name in self._names(folder) if folder else ():
            assert folder
            if file := folder.file(name):
                files.append(file)
            else:
                self._leave(folder, name, is_needed=True)
        return files

    def _names(self, folder: Folder) -> list[str]:
        try:
            return folder.names()
        except InputError as error:
            if all(failure.source != folder.label for failure in self.failures):
                self.failures.append(Failure(folder.label, error))
            return []

    def _leave(self, folder: Folder, name: str, *, is_needed: bool) -> None:
        """Count what is not read. If it would have been read but for an error, it is a failure."""
        if is_needed and (failure := out_of_reach(folder, name)):
            self.failures.append(failure)
        else:
            self.unread += 1


def survey_of(folder: Folder, limit: int) -> Survey | None:
    """What a store holds, or None if the folder is no store."""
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
    homes = map(agents.folder, _names_if_readable(agents)) if agents else ()
    return any(map(_has_store, filter(None, homes)))


def _has_store(home: Folder) -> bool:
    inner, sessions = home.folder("agent"), home.folder("sessions")
    return bool(
        home.folder(_IMPORT_ARCHIVE)
        or (inner and _has_own_database(inner))
        or (sessions and _is_sessions(sessions))
    )


def _is_sessions(folder: Folder) -> bool:
    """A database that strayed into some other folder does not make that a store."""
    if folder.name in ("agent", "sessions") and _has_own_database(folder):
        return True
    inner = below(folder.parent, "agent") if folder.name == "sessions" else None
    if inner and _has_own_database(inner):
        return True
    return recognition.holds_sessions(folder, _names_if_readable(folder))


def _has_own_database(folder: Folder) -> bool:
    return bool(folder.file(_DATABASE_NAME)) or any(
        name.startswith("openclaw-agent.") and name.endswith(".sqlite")
        for name in _names_if_readable(folder)
    )


def _is_loose_transcript(file: File) -> bool:
    return not must_not_open(file.name) and recognition.is_readable_transcript(file)


def _names_if_readable(folder: Folder) -> list[str]:
    try:
        return folder.names()
    except InputError:
        return []


def _others(names: list[str], databases: Sequence[File]) -> list[str]:
    """The names that belong to none of the databases."""
    taken = {file.name + suffix for file in databases for suffix in ("", "-wal", "-shm")}
    return [name for name in names if name not in taken]
