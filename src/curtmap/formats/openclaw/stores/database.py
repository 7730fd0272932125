"""Read-only access to an agent's database, and to its session tables alone."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from curtmap.inputs import sqlite
from curtmap.inputs.files import File, Folder
from curtmap.interfaces import Stamp

# The same file holds credentials and system prompts. SQLite is told to refuse all other tables.
EVENTS, WINDOWS, NODES = "transcript_events", "session_windows", "session_nodes"
DELETED, COLD = "session_transcript_archives", "session_transcript_cold_archives"
TABLES = frozenset({EVENTS, WINDOWS, NODES, DELETED, COLD})
_OWN_NAME = re.compile(r"openclaw-agent(\.[\w-]+)?\.sqlite")


class Database(NamedTuple):
    path: Path
    columns: dict[str, frozenset[str]]
    """What each of our tables has. That differs between versions."""
    cold_folder: Folder | None
    stamp: Stamp | None
    """Stands for all its sessions, those in cold storage too. `path` may be that of a copy."""

    def cold_file(self, name: str | None) -> File | None:
        return self.cold_folder.file_named_by_input(name or "") if self.cold_folder else None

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


def transaction(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    return sqlite.transaction(path, TABLES)


def is_agent_database(file: File, limit: int) -> bool:
    """Whether its name or its tables are OpenClaw's. A moved store can have any name.

    Raises InputError if only the tables could tell, and they cannot be listed.
    """
    if _OWN_NAME.fullmatch(file.name):
        return True
    if not file.head(len(sqlite.MAGIC)).startswith(sqlite.MAGIC):
        return False
    return len(TABLES & sqlite.table_names(file, limit)) > 1
