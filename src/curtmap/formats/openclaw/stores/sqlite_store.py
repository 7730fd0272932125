"""Sessions that are rows of an agent's database, which a gateway may be writing to."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError, LimitError, too_large
from curtmap.formats.openclaw.stores.database import (
    COLD,
    DELETED,
    EVENTS,
    NODES,
    TABLES,
    WINDOWS,
    Checksums,
    Database,
    transaction,
)
from curtmap.formats.openclaw.stores.session import Session, Transcript, index_record, stored_lines
from curtmap.inputs.files import File, Folder, Stamp, base_name, decompress_zstd
from curtmap.inputs.sqlite import columns_of, database_stamp
from curtmap.inputs.stamps import stamp_of
from curtmap.wire.reading import loads
from curtmap_models.openclaw import IndexEntry

_TYPICAL_ROW_SIZE = 1024
_ARCHIVE, _OF_SESSION = "archive_name archive_blob", "WHERE session_id = ?"


class RowsTranscript(NamedTuple):
    database: Database
    checksums: Checksums
    session_id: str

    def stamp(self) -> Stamp | None:
        return _part_stamp(self.database, self.session_id, self._exact_stamp)

    def _exact_stamp(self) -> Stamp | None:
        rows, cold = self.checksums.events.get(self.session_id), self.checksums.cold
        if rows is None or cold is None:
            return None
        archives = cold.get(self.session_id, [])
        files = filter(None, (self.database.cold_file(name) for name, _ in archives))
        own = Stamp(self.session_id, repr((rows, archives)))
        return stamp_of(own, *files) if archives else own

    def lines(self, limit: int, context: Context) -> list[bytes]:
        """Read in one transaction, so a session that goes cold meanwhile is found in one place."""
        database, id_ = self.database, self.session_id
        rows, size = [], 0
        with transaction(database.path) as connection:
            names, order = "event_json event_zstd", f"{_OF_SESSION} ORDER BY seq"
            for text, packed in database.select(connection, EVENTS, names, order, id_):
                rows.append(_row_text(text, packed, limit, context))
                size += len(rows[-1])
                if size > limit:
                    raise too_large(limit)
            cold = next(database.select(connection, COLD, _ARCHIVE, _OF_SESSION, id_), None)
        if rows or not cold:
            return [*rows, b""]
        name, blob = cold
        if blob:
            return stored_lines(blob, limit, context)
        if file := database.cold_file(name):
            return stored_lines(file.read(limit), limit, context)
        raise InputError("the session is in cold storage, but not in sessions/cold")


def _part_stamp(
    database: Database, name: str, make_exact: Callable[[], Stamp | None]
) -> Stamp | None:
    """Stamp a session by its whole database, so that rows are summed only if that has changed."""
    whole = database.stamp
    return whole and Stamp(f"{whole.key}#{name}", whole.state, whole.changed_at, "", make_exact)


def _row_text(text: bytes | None, packed: bytes | None, limit: int, context: Context) -> bytes:
    try:
        found = text or decompress_zstd(packed or b"", limit)
    except LimitError:
        raise
    except InputError:
        found = b""
    if not found:
        context.note("malformedLines", about=(packed or b"").hex())
    return found


class DeletedTranscript(NamedTuple):
    database: Database
    checksums: Checksums
    session_id: str
    name: str | None

    def stamp(self) -> Stamp | None:
        return _part_stamp(self.database, f"{self.session_id}#{self.name}", self._exact_stamp)

    def _exact_stamp(self) -> Stamp | None:
        if (deleted := self.checksums.deleted) is None:
            return None
        sums = [sum_ for name, sum_ in deleted.get(self.session_id, []) if name == self.name]
        return Stamp(self.session_id, repr(sums))

    def lines(self, limit: int, context: Context) -> list[bytes]:
        with transaction(self.database.path) as connection:
            rows = self.database.select(connection, DELETED, _ARCHIVE, _OF_SESSION, self.session_id)
            blobs = [blob for name, blob in rows if name == self.name and blob]
        if not blobs:  # Its file, if it has one, has been skipped as a copy.
            raise InputError("the archived session's row has no data; name its file as INPUT")
        return stored_lines(blobs[0], limit, context)


class Contents(NamedTuple):
    live: dict[str, Session]
    """By id."""
    archives: list[tuple[str, Session]]
    """Each with the name of the file that is its twin."""
    cold_files: set[str]
    """The names of the files in cold storage that it refers to."""


def contents(file: File, cold_folder: Folder | None, context: Context) -> Contents:
    """List the sessions of a database on disk. One from before they moved there has none."""
    assert file.path
    stamp = database_stamp(file)
    with transaction(file.path) as connection:
        database = Database(file.path, columns_of(connection, TABLES), cold_folder, stamp)
        cold = dict(database.select(connection, COLD, "session_id archive_name"))
        cold_files = filter(None, map(database.cold_file, cold.values()))
        database = database._replace(stamp=stamp_of(stamp, *cold_files))
        sizes = dict.fromkeys(cold, 100 * _TYPICAL_ROW_SIZE)
        if EVENTS in database.columns:
            counts = f"SELECT CAST(session_id AS TEXT), count(*) FROM {EVENTS} GROUP BY session_id"
            sizes |= {id_: n * _TYPICAL_ROW_SIZE for id_, n in connection.execute(counts)}
        ids = sorted(filter(None, sizes))
        checksums = Checksums(database, ids)
        live = {
            id_: _session(file, id_, RowsTranscript(database, checksums, id_), sizes[id_])
            for id_ in ids
        }
        _add_records(database, connection, live, context)
        archives = []
        for id_, name, reason in database.select(
            connection, DELETED, "session_id archive_name reason", "ORDER BY 1, 2"
        ):
            transcript = DeletedTranscript(database, checksums, id_, name)
            session = _session(file, id_ or "", transcript, _TYPICAL_ROW_SIZE)
            session.is_archived = reason != "reset" or id_ in live
            archives.append((name or "", session))
    return Contents(live, archives, {base_name(name or "") for name in cold.values()})


def _session(file: File, id_: str, transcript: Transcript, size: int) -> Session:
    source = f"{file.label}#{id_}"
    return Session(source=source, id=id_, transcript=transcript, size=size, portable=file.portable)


def _add_records(
    database: Database, connection: sqlite3.Connection, live: dict[str, Session], context: Context
) -> None:
    names = "session_key current_session_id entry_json label display_name"
    for key, id_, text, label, display_name in database.select(connection, NODES, names):
        if session := live.get(id_):
            try:
                value = loads(text or b"{}")
            except InputError:
                value = None
            session.key, session.record = key, index_record(value, context) or IndexEntry()
            session.stored_record = (text, label, display_name)
            session.record.label = session.record.label or label
            session.record.display_name = session.record.display_name or display_name
        elif EVENTS in database.columns:
            context.note("transcriptsMissing")
        else:
            raise InputError(f"the database lists sessions, but has no table {EVENTS}")
    context.note("indexUnreadable", bool(live) and NODES not in database.columns)
    for id_, earlier in database.select(connection, WINDOWS, "session_id previous_session_id"):
        if id_ in live and earlier in live and earlier != id_ and not live[earlier].key:
            live[earlier].successor = (live[id_].transcript, "archivedSessions")
