"""Sessions that are rows of an agent's database, which a gateway may be writing to."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError, LimitError
from curtmap.formats.openclaw.stores.session import Session, decompress, index_record, stored_lines
from curtmap.inputs.files import File, Folder
from curtmap.limits import too_large
from curtmap.wire.reading import loads
from curtmap_models.openclaw import IndexEntry

# The same file holds credentials and system prompts. SQLite is told to refuse all other tables.
_EVENTS, _WINDOWS, _NODES = "transcript_events", "session_windows", "session_nodes"
_DELETED, _COLD = "session_transcript_archives", "session_transcript_cold_archives"
_ALLOWED_TABLES = frozenset({"sqlite_master", _EVENTS, _WINDOWS, _NODES, _DELETED, _COLD})
_ALLOWED_ACTIONS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_TRANSACTION)
_BUSY_SECONDS = 10
_TYPICAL_ROW_SIZE = 1024


class Database(NamedTuple):
    path: Path
    columns: dict[str, frozenset[str]]
    """What each of our tables has. That differs between versions."""
    cold_folder: Folder | None

    def select(
        self, connection: sqlite3.Connection, table: str, names: str, rest: str = "", *values: Any
    ) -> Iterator[tuple[Any, ...]]:
        """A missing table has no rows, and a missing column is null. JSON comes as bytes."""
        if table not in self.columns:
            return iter(())
        terms = (_typed(name) if name in self.columns[table] else "NULL" for name in names.split())
        return connection.execute(f"SELECT {', '.join(terms)} FROM {table} {rest}", values)


def _typed(column: str) -> str:
    kind = "BLOB" if column.endswith(("_json", "_blob", "_zstd")) else "TEXT"
    return f"CAST({column} AS {kind})"


class RowsTranscript(NamedTuple):
    database: Database
    session_id: str

    def lines(self, limit: int, context: Context) -> list[bytes]:
        """One transaction, so a session that goes cold meanwhile is found in one place."""
        database, where = self.database, "WHERE session_id = ?"
        rows, size = [], 0
        with _transaction(database.path) as connection:
            for text, packed in database.select(
                connection,
                _EVENTS,
                "event_json event_zstd",
                f"{where} ORDER BY seq",
                self.session_id,
            ):
                rows.append(_row_text(text, packed, limit, context))
                size += len(rows[-1])
                if size > limit:
                    raise too_large(limit)
            names = "archive_name archive_blob"
            cold = next(database.select(connection, _COLD, names, where, self.session_id), None)
        return rows if rows or not cold else self._cold_lines(*cold, limit=limit, context=context)

    def _cold_lines(
        self, name: str | None, blob: bytes | None, *, limit: int, context: Context
    ) -> list[bytes]:
        folder = self.database.cold_folder
        file = folder.file_named_by_input(name or "") if folder else None
        if not blob and not file:
            raise InputError("the session is in cold storage, but not in sessions/cold")
        return stored_lines(file.read(limit) if file and not blob else blob or b"", limit, context)


def _row_text(text: bytes | None, packed: bytes | None, limit: int, context: Context) -> bytes:
    try:
        found = text or decompress(packed or b"", limit)
    except LimitError:
        raise
    except InputError:
        found = b""
    context.note("malformedLines", not found)
    return found


class DeletedTranscript(NamedTuple):
    database: Database
    session_id: str
    name: str | None

    def lines(self, limit: int, context: Context) -> list[bytes]:
        where = "WHERE session_id = ?"
        with _transaction(self.database.path) as connection:
            names = "archive_name archive_blob"
            rows = self.database.select(connection, _DELETED, names, where, self.session_id)
            blobs = [blob for name, blob in rows if name == self.name and blob]
        return stored_lines(blobs[0] if blobs else b"", limit, context)


class Contents(NamedTuple):
    live: dict[str, Session]
    """By id."""
    archives: list[tuple[str, Session]]
    """Each with the name of the file that is its twin."""


def contents(file: File, cold_folder: Folder | None, context: Context) -> Contents:
    """What a database on disk holds. One from before sessions moved there holds nothing."""
    assert file.path
    with _transaction(file.path) as connection:
        database = Database(file.path, _columns(connection), cold_folder)
        cold = database.select(connection, _COLD, "session_id")
        sizes = {id_: 100 * _TYPICAL_ROW_SIZE for (id_,) in cold}
        if _EVENTS in database.columns:
            counts = f"SELECT CAST(session_id AS TEXT), count(*) FROM {_EVENTS} GROUP BY session_id"
            sizes |= {id_: n * _TYPICAL_ROW_SIZE for id_, n in connection.execute(counts)}
        live = {
            id_: _session(file, id_, RowsTranscript(database, id_), sizes[id_])
            for id_ in sorted(filter(None, sizes))
        }
        _add_records(database, connection, live, context)
        archives = []
        for id_, name, reason in database.select(
            connection, _DELETED, "session_id archive_name reason", "ORDER BY 1, 2"
        ):
            transcript = DeletedTranscript(database, id_, name)
            session = _session(file, id_ or "", transcript, _TYPICAL_ROW_SIZE)
            session.is_archived = reason != "reset" or id_ in live
            archives.append((name or "", session))
    return Contents(live, archives)


def _session(
    file: File, id_: str, transcript: RowsTranscript | DeletedTranscript, size: int
) -> Session:
    source = f"{file.label}#{id_}"
    return Session(source=source, id=id_, transcript=transcript, size=size, portable=file.portable)


def _add_records(
    database: Database, connection: sqlite3.Connection, live: dict[str, Session], context: Context
) -> None:
    names = "session_key current_session_id entry_json label display_name"
    for key, id_, text, label, display_name in database.select(connection, _NODES, names):
        if session := live.get(id_):
            try:
                value = loads(text or b"{}")
            except InputError:
                value = None
            session.key, session.record = key, index_record(value, context) or IndexEntry()
            session.record.label = session.record.label or label
            session.record.display_name = session.record.display_name or display_name
        elif _EVENTS in database.columns:
            context.note("transcriptsMissing")
        else:
            raise InputError(f"the database lists sessions, but has no table {_EVENTS}")
    context.note("indexUnreadable", bool(live) and _NODES not in database.columns)
    for id_, earlier in database.select(connection, _WINDOWS, "session_id previous_session_id"):
        if id_ in live and earlier in live and earlier != id_ and not live[earlier].key:
            live[earlier].successor = (live[id_].transcript, "archivedSessions")


def _columns(connection: sqlite3.Connection) -> dict[str, frozenset[str]]:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {
        name: frozenset(
            c[0] for c in connection.execute(f"SELECT * FROM {name} LIMIT 0").description
        )
        for (name,) in tables
        if name in _ALLOWED_TABLES
    }


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Keep it short: while a reader lasts, the gateway cannot fold its log back."""
    try:
        try:
            connection = _begin(path, "mode=ro")
        except sqlite3.OperationalError as error:
            # In a read-only folder SQLite cannot make its side files. Doing without them is
            # right only if there is no log, whose rows would be missed.
            log = Path(f"{os.path.realpath(path)}-wal")
            if "locked" in str(error) or (log.exists() and log.stat().st_size):
                raise
            connection = _begin(path, "immutable=1")
        with closing(connection):
            yield connection
    except sqlite3.Error as error:
        is_denied = "readonly" in str(error) or "unable to open" in str(error)
        advice = "; copy it, with its -wal file, to a folder that you can write to" * is_denied
        raise InputError(f"the database cannot be read: {error}{advice}") from None


def _begin(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{mode}"
    connection = sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        connection.set_authorizer(_authorize)
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.execute("BEGIN")
        connection.execute("SELECT 1 FROM sqlite_master").fetchone()
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _authorize(action: int, table: str | None, *_: str | None) -> int:
    is_our_table = action == sqlite3.SQLITE_READ and table in _ALLOWED_TABLES
    return sqlite3.SQLITE_OK if is_our_table or action in _ALLOWED_ACTIONS else sqlite3.SQLITE_DENY
