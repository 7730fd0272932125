"""Read-only access to an agent's database, and to its session tables alone."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from curtmap.errors import InputError
from curtmap.inputs.files import Folder

# The same file holds credentials and system prompts. SQLite is told to refuse all other tables.
EVENTS, WINDOWS, NODES = "transcript_events", "session_windows", "session_nodes"
DELETED, COLD = "session_transcript_archives", "session_transcript_cold_archives"
_ALLOWED_TABLES = frozenset({"sqlite_master", EVENTS, WINDOWS, NODES, DELETED, COLD})
_ALLOWED_ACTIONS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_TRANSACTION)
_BUSY_SECONDS = 10


class Database(NamedTuple):
    path: Path
    columns: dict[str, frozenset[str]]
    """What each of our tables has. That differs between versions."""
    cold_folder: Folder | None
    key: str | None
    """The key of its file's stamp, if it has one. `path` may be that of a copy."""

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


def columns_of(connection: sqlite3.Connection) -> dict[str, frozenset[str]]:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {
        name: frozenset(
            c[0] for c in connection.execute(f"SELECT * FROM {name} LIMIT 0").description
        )
        for (name,) in tables
        if name in _ALLOWED_TABLES
    }


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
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
