"""One list of an agent's sessions, whether they are in files, in a database or in both."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.openclaw.document import to_lines
from curtmap.formats.openclaw.stores import file_store, sqlite_store
from curtmap.formats.openclaw.stores.file_store import INDEX_NAME, FileTranscript, Kind, kind_of
from curtmap.formats.openclaw.stores.layout import Agent
from curtmap.formats.openclaw.stores.session import Session, Transcript, entry_ids, read_entries
from curtmap.inputs.files import on_disk
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import stamp_of
from curtmap.interfaces import Stamp
from curtmap.outcomes import Failure


def sessions_of(
    agent: Agent, limit: int, stack: ExitStack, context: Context
) -> tuple[list[Session], list[Failure]]:
    """A store that fails costs only itself. `stack` keeps any copy of the database alive."""
    rows, files, failures = sqlite_store.Contents({}, []), [], []
    if database := agent.database:
        try:
            log = database.folder.file(f"{database.name}-wal") if database.folder else None
            copy = stack.enter_context(on_disk(*filter(None, (database, log)), limit=limit))
            rows = sqlite_store.contents(copy, agent.cold, context)
        except InputError as error:
            failures.append(Failure(database.label, error))
    if folder := agent.sessions:
        try:
            index = file_store.Index(folder, limit, context)
            files = list(file_store.sessions(folder, index, context))
            found = rows.live.keys() | {session.id for _, session in files}
            context.note("transcriptsMissing", len(index.ids - found))
            context.note("copiesSkipped", agent.imported_copies)
        except InputError as error:
            failures.append(Failure(folder.label, error))
        if not rows.live and not folder.file(INDEX_NAME):
            needs_index = any(kind_of(name) is Kind.LIVE for name, _ in files)
            context.note("indexUnreadable", needs_index, INDEX_NAME)
    sessions, media = _merged(rows, files, limit), agent.media
    for session in sessions:
        session.media = media
    return sessions, failures


def _merged(
    rows: sqlite_store.Contents, files: list[tuple[str, Session]], limit: int
) -> list[Session]:
    twins = {name for name, _ in rows.archives}
    files = [(name, session) for name, session in files if name not in twins]
    live = [session for name, session in files if kind_of(name) is Kind.LIVE]
    resets = [session for name, session in files if kind_of(name) is Kind.RESET]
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
    """Even a run that finds nothing new asks this, so a plain file is read only at its start."""
    if isinstance(transcript, FileTranscript):
        first, newline, _ = Probe(transcript.file).head.partition(b"\n")
        if newline and first.startswith(b'{"type":"session"'):
            with suppress(InputError):
                return next((line.id for line in to_lines([first], Context())), None)
    return read_entries(transcript, limit, Context(), most_lines=1)[0].id
