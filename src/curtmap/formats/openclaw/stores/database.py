"""Read-only access to the session tables of an agent's database, and checksums of their rows."""

import os
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from curtmap.errors import InputError
from curtmap.inputs import sqlite
from curtmap.inputs.files import File, Folder, Stamp

# The same file holds credentials and system prompts. SQLite is told to refuse all other tables.
EVENTS, WINDOWS, NODES = "transcript_events", "session_windows", "session_nodes"
DELETED, COLD = "session_transcript_archives", "session_transcript_cold_archives"
TABLES = frozenset({EVENTS, WINDOWS, NODES, DELETED, COLD})
_OWN_NAME = re.compile(r"openclaw-agent(\.[\w-]+)?\.sqlite")

Checksum = tuple[int, int]
"""A length and a CRC."""
Archives = dict[str, list[tuple[str | None, Checksum]]]
"""By session id, the name and checksum of each archive."""

_SESSIONS_AT_A_TIME = 250
_MOST_THREADS = 4


class Database(NamedTuple):
    path: Path
    columns: dict[str, frozenset[str]]
    """What each of our tables has. That differs between versions."""
    cold_folder: Folder | None
    stamp: Stamp | None
    """A stamp of all its sessions, those in cold storage too. `path` may be that of a copy."""

    def cold_file(self, name: str | None) -> File | None:
        return self.cold_folder.file_named_by_input(name or "") if self.cold_folder else None

    def select(
        self, connection: sqlite3.Connection, table: str, names: str, rest: str = "", *values: Any
    ) -> Iterator[tuple[Any, ...]]:
        """Select columns. A missing table has no rows, a missing column is null, JSON is bytes."""
        if table not in self.columns:
            return iter(())
        terms = (_typed(name) if name in self.columns[table] else "NULL" for name in names.split())
        return connection.execute(f"SELECT {', '.join(terms)} FROM {table} {rest}", values)


def _typed(column: str) -> str:
    kind = "BLOB" if column.endswith(("_json", "_blob", "_zstd")) else "TEXT"
    return f"CAST({column} AS {kind})"


def transaction(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    return sqlite.transaction(path, TABLES)


def is_agent_database(file: File, limit: int) -> bool:
    """Whether its name or its tables are OpenClaw's. A moved store can have any name.

    Raises InputError if only the tables could tell, and they cannot be listed.
    """
    if _OWN_NAME.fullmatch(file.name):
        return True
    if file.head(len(sqlite.MAGIC)) != sqlite.MAGIC:
        return False
    return len(TABLES & sqlite.table_names(file, limit)) > 1


class Checksums:
    """The checksums of each session's rows, which have no time of change.

    Each kind is computed for all sessions when the first is asked for.
    """

    def __init__(self, database: Database, ids: Sequence[str]) -> None:
        self._database, self._ids = database, ids

    def __reduce__(self) -> tuple[type["Checksums"], tuple[Database, Sequence[str]]]:
        """Pickle without the checksums, since a worker only loads."""
        return Checksums, (self._database, ())

    @cached_property
    def events(self) -> dict[str, Checksum]:
        """The sum of each session's rows. One whose rows cannot be read is left out."""
        from concurrent.futures import ThreadPoolExecutor

        starts = range(0, len(self._ids), _SESSIONS_AT_A_TIME)
        batches = [self._ids[start : start + _SESSIONS_AT_A_TIME] for start in starts]
        # This is most of a run that finds nothing new, and SQLite and zlib both release the GIL.
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
            found = pool.map(partial(_of_some_events, self._database), batches)
            return {id_: sum_ for batch in found for id_, sum_ in batch.items()}

    @cached_property
    def cold(self) -> Archives | None:
        return _of_archives(self._database, COLD)

    @cached_property
    def deleted(self) -> Archives | None:
        return _of_archives(self._database, DELETED)


def _checksum(data: bytes | None) -> Checksum:
    return len(data or b""), zlib.crc32(data or b"")


def _of_some_events(database: Database, ids: Sequence[str]) -> dict[str, Checksum]:
    """Sum rows that SQLite has joined, since fetching them singly takes half as long again."""
    found = dict.fromkeys(ids, _checksum(None))
    if EVENTS not in database.columns:
        return found
    text, packed = (
        name if name in database.columns[EVENTS] else "NULL"
        for name in ("event_json", "event_zstd")
    )
    try:
        with transaction(database.path) as connection:
            # Older versions of SQLite end a joined text at its first zero byte.
            (joined,) = connection.execute("SELECT CAST(group_concat(x'0001') AS BLOB)").fetchone()
            packed = packed if joined == b"\0\1" else f"hex({packed})"
            query = f"""
                SELECT CAST(session_id AS TEXT), CAST(group_concat(seq) AS BLOB),
                    CAST(group_concat(coalesce(nullif({text}, ''), {packed}, '')) AS BLOB)
                FROM {EVENTS} WHERE session_id IN ({", ".join("?" * len(ids))}) GROUP BY session_id
            """
            for id_, order, rows in connection.execute(query, ids):
                rows = rows or b""
                found[id_] = len(rows), zlib.crc32(rows, zlib.crc32(order or b""))
    except (InputError, MemoryError):  # Loading reports it.
        return {}
    return found


def _of_archives(database: Database, table: str) -> Archives | None:
    """Sum each archive in a table. Return None if the table cannot be read."""
    found: Archives = {}
    try:
        with transaction(database.path) as connection:
            names = "session_id archive_name archive_blob"
            for id_, name, blob in database.select(connection, table, names):
                found.setdefault(id_, []).append((name, _checksum(blob)))
    except (InputError, MemoryError):
        return None
    return found
