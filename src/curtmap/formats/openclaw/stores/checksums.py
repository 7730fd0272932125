"""Checksums of each session's rows. A row has no time of change, so all its bytes are summed."""

import os
import zlib
from collections.abc import Sequence
from functools import cached_property, partial

from curtmap.errors import InputError
from curtmap.formats.openclaw.stores.database import COLD, DELETED, EVENTS, Database, transaction

Checksum = tuple[int, int]
"""A length and a CRC."""
Archives = dict[str, list[tuple[str | None, Checksum]]]
"""By session id, the name and checksum of each archive."""

_SESSIONS_AT_A_TIME = 250
_MOST_THREADS = 4


class Checksums:
    """Those of one database, each kind computed for all sessions when the first is asked for."""

    def __init__(self, database: Database, ids: Sequence[str]) -> None:
        self._database, self._ids = database, ids

    def __reduce__(self) -> tuple[type["Checksums"], tuple[Database, Sequence[str]]]:
        """A worker only loads, so it is sent none of them."""
        return Checksums, (self._database, ())

    @cached_property
    def events(self) -> dict[str, Checksum]:
        return _of_events(self._database, self._ids)

    @cached_property
    def cold(self) -> Archives | None:
        return _of_archives(self._database, COLD)

    @cached_property
    def deleted(self) -> Archives | None:
        return _of_archives(self._database, DELETED)


def _checksum(data: bytes | None) -> Checksum:
    return len(data or b""), zlib.crc32(data or b"")


def _of_events(database: Database, ids: Sequence[str]) -> dict[str, Checksum]:
    """A session whose rows cannot be summed is left out."""
    from concurrent.futures import ThreadPoolExecutor

    batches = [ids[n : n + _SESSIONS_AT_A_TIME] for n in range(0, len(ids), _SESSIONS_AT_A_TIME)]
    # This is most of a run that finds nothing new, and SQLite and zlib both release the GIL.
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        found = pool.map(partial(_of_some_events, database), batches)
        return {id_: sum_ for batch in found for id_, sum_ in batch.items()}


def _of_some_events(database: Database, ids: Sequence[str]) -> dict[str, Checksum]:
    """SQLite joins each session's rows, since fetching them one by one takes half as long again."""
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
    """None if the table cannot be read."""
    found: Archives = {}
    try:
        with transaction(database.path) as connection:
            names = "session_id archive_name archive_blob"
            for id_, name, blob in database.select(connection, table, names):
                found.setdefault(id_, []).append((name, _checksum(blob)))
    except (InputError, MemoryError):
        return None
    return found
