"""One list of an agent's sessions, whether they are in files, in a database or in both."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.openclaw.entries import to_lines
from curtmap.formats.openclaw.stores import recognition, sqlite_store
from curtmap.formats.openclaw.stores.layout import Agent
from curtmap.formats.openclaw.stores.recognition import INDEX_NAME, kind_of
from curtmap.formats.openclaw.stores.session import (
    FileTranscript,
    Index,
    Session,
    Transcript,
    entry_ids,
    read_entries,
)
from curtmap.formats.openclaw.stores.sqlite_store import Contents
from curtmap.inputs.files import Stamp
from curtmap.inputs.probe import Probe
from curtmap.inputs.sqlite import database_on_disk
from curtmap.inputs.stamps import stamp_of
from curtmap.outcomes import Failure


def sessions_of(
    agent: Agent, limit: int, stack: ExitStack, context: Context
) -> tuple[list[Session], list[Failure]]:
    """List an agent's sessions, and the stores that failed. `stack` keeps copies of databases."""
    rows, failures = Contents({}, [], set()), []
    for database in agent.databases:
        try:
            copy = stack.enter_context(database_on_disk(database, limit))
            _add_rows(rows, sqlite_store.contents(copy, agent.cold, context))
        except InputError as error:
            failures.append(Failure(database.label, error))
    if cold := agent.cold:
        try:
            context.note("storeFilesUnread", len(set(cold.names()) - rows.cold_files))
        except InputError as error:
            failures.append(Failure(cold.label, error))
    index = Index(agent.sessions, limit, context)
    own = (file for file in agent.files if not recognition.is_left_out(file.name, context))
    files = [(file.name, index.session(file)) for file in own]
    if agent.sessions and not rows.live and not agent.sessions.file(INDEX_NAME):
        needs_index = any(kind_of(name) == "live" for name, _ in files)
        context.note("indexUnreadable", needs_index, INDEX_NAME)
    found = rows.live.keys() | {session.id for _, session in files}
    context.note("transcriptsMissing", len(index.ids - found))
    sessions, media = _merged(rows, files, limit, context), agent.media
    sessions += list(_put_aside(agent, index, sessions, limit, context))
    for session in sessions:
        session.media = media
    return sessions, failures


def _add_rows(rows: Contents, more: Contents) -> None:
    """Add a database's sessions. One that is there already is a copy, which may yet have more."""
    for id_, session in more.live.items():
        if (first := rows.live.setdefault(id_, session)) is not session:
            _mark_as_copy(session, first)
            rows.archives.append(("", session))
    rows.archives.extend(more.archives)
    rows.cold_files.update(more.cold_files)


def _mark_as_copy(session: Session, original: Session) -> None:
    session.successor = (original.transcript, "copiesSkipped")
    session.portable &= original.portable


def _merged(
    rows: Contents, files: list[tuple[str, Session]], limit: int, context: Context
) -> list[Session]:
    twins = {name for name, _ in rows.archives}
    context.note("copiesSkipped", sum(name in twins for name, _ in files))
    files = [(name, session) for name, session in files if name not in twins]
    live = [session for name, session in files if kind_of(name) == "live"]
    resets = [session for name, session in files if kind_of(name) == "reset"]
    for session in resets + (live if rows.live or resets else []):
        _learn_id(session, limit)
    for session in live:
        if twin := rows.live.get(session.id):
            twin.transcript = _Fuller(twin.transcript, session.transcript)
            twin.portable &= session.portable
            session.successor = (twin.transcript, "copiesSkipped")
    live_ids = rows.live.keys() | {session.id for session in live}
    for session in resets:
        session.is_archived = session.id in live_ids
    return [*rows.live.values(), *(session for _, session in rows.archives + files)]


def _put_aside(
    agent: Agent, index: Index, others: list[Session], limit: int, context: Context
) -> Iterator[Session]:
    """Yield the sessions that only the import archive has: never imported, or deleted since."""
    by_id = {session.id: session for session in reversed(others)}
    for file in agent.put_aside:
        was_imported = kind_of(file.name) == "copy"
        name = recognition.name_before_import(file.name) if was_imported else file.name
        if recognition.is_left_out(name, context):
            continue
        session = index.session(file)
        if session.id not in by_id:
            _learn_id(session, limit)
        original = by_id.get(session.id)
        if original and was_imported:
            context.note("copiesSkipped")
            continue
        if original and not original.is_archived:
            _mark_as_copy(session, original)
        session.is_archived |= was_imported
        yield session


class _Fuller(NamedTuple):
    """A session's rows, or its file if that has all their entries and more."""

    rows: Transcript
    file: Transcript

    def lines(self, limit: int, context: Context) -> Iterable[bytes]:
        try:
            goes_further = entry_ids(self.file, limit) > entry_ids(self.rows, limit)
        except InputError:
            goes_further = False
        return (self.file if goes_further else self.rows).lines(limit, context)

    def stamp(self) -> Stamp | None:
        return stamp_of(self.rows.stamp(), self.file.stamp())


def _learn_id(session: Session, limit: int) -> None:
    if session.id_is_a_guess:
        with suppress(InputError):  # The failure is reported when the session is converted.
            session.id = _id_in_header(session.transcript, limit) or session.id


def _id_in_header(transcript: Transcript, limit: int) -> str | None:
    """Read the header's id. Of a plain file only the start is read, since every run asks."""
    if isinstance(transcript, FileTranscript):
        first, newline, _ = Probe(transcript.file).head.partition(b"\n")
        if newline and first.startswith(b'{"type":"session"'):
            with suppress(InputError):
                return next((line.id for line in to_lines([first], Context())), None)
    return read_entries(transcript, limit, Context(), most_lines=1)[0].id
