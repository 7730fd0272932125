"""Read-only access to chosen tables of an SQLite database that its program may be writing to."""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path, PurePath
from urllib.parse import quote

from curtmap.errors import InputError
from curtmap.inputs.files import DiskFolder, File, Stamp, on_disk
from curtmap.inputs.stamps import stamp_of
from curtmap.wire.writing import digest

MAGIC = b"SQLite format 3\0"
_ALLOWED_ACTIONS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_TRANSACTION)
_BUSY_SECONDS = 10
_TABLE_NAMES = "SELECT name FROM sqlite_master WHERE type = 'table'"


def database_on_disk(file: File, limit: int) -> AbstractContextManager[File]:
    """The database as a file with a `path`. One in a zip is copied, with its write-ahead log."""
    return on_disk(*_with_log(file), limit=limit)


def database_stamp(file: File) -> Stamp | None:
    """A stamp that changes with any row. Make it before reading the rows that it stands for."""
    return stamp_of(*_with_log(file))


def _with_log(file: File) -> list[File]:
    """The database, and its write-ahead log unless that is empty, as a mere reader leaves it."""
    folder, name = file.folder, file.name
    if file.path and file.path.is_symlink():  # SQLite keeps the log beside the link's target.
        target = file.path.resolve()
        folder, name = DiskFolder(target.parent), target.name
    log = folder.file(f"{name}-wal") if folder else None
    return [file, log] if log and log.size else [file]


def table_names(file: File, limit: int) -> set[str]:
    """Return a database's table names. No row is read, and no side file is left."""
    with database_on_disk(file, limit) as copy, _database_errors():
        assert copy.path
        mode = "mode=ro" if _has_log(copy.path) else "immutable=1"
        with closing(_begin(copy.path, mode, ())) as connection:
            return {name for (name,) in connection.execute(_TABLE_NAMES)}


@contextmanager
def transaction(path: Path, tables: Collection[str]) -> Iterator[sqlite3.Connection]:
    """A connection on which SQLite refuses to write, and to read any table but `tables`.

    Keep it short: while a reader lasts, the database's program cannot fold its log back.
    Raises InputError for any error of SQLite's, also from within the block.
    """
    with _database_errors():
        try:
            connection = _begin(path, "mode=ro", tables)
        except sqlite3.OperationalError as error:
            if path.exists() and not os.access(path, os.R_OK):  # SQLite does not say why.
                raise InputError("cannot be read: Permission denied") from None
            # In a read-only folder SQLite cannot make its side files. Doing without them is
            # right only if there is no log, whose rows would be missed.
            if "locked" in str(error) or _has_log(path):
                raise
            connection = _begin(path, "immutable=1", tables)
        with closing(connection):
            yield connection


def columns_of(
    connection: sqlite3.Connection, tables: Collection[str]
) -> dict[str, frozenset[str]]:
    """The names of the columns of each of `tables` that the database has."""
    return {
        name: frozenset(
            c[0] for c in connection.execute(f'SELECT * FROM "{name}" LIMIT 0').description
        )
        for (name,) in connection.execute(_TABLE_NAMES).fetchall()
        if name in tables
    }


def uri_of(path: PurePath) -> str:
    """The URI of an absolute path.

    `Path.as_uri` makes the server of a Windows share the URI's host, which SQLite refuses. It
    takes the server as part of the path: `file:////server/share`.
    """
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"


def _has_log(path: Path) -> bool:
    log = f"{os.path.realpath(path)}-wal"
    return os.path.exists(log) and os.path.getsize(log) > 0


@contextmanager
def _database_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        # Some network file systems cannot lock, so that every database on them seems locked.
        is_denied = any(words in str(error) for words in ("readonly", "unable to open", "locked"))
        advice = "; copy it, with its -wal file, to a folder that you can write to" * is_denied
        raise InputError(f"the database cannot be read: {error}{advice}") from None


def _begin(path: Path, mode: str, tables: Collection[str]) -> sqlite3.Connection:
    uri = f"{uri_of(path.absolute())}?{mode}"
    connection = sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        connection.set_authorizer(partial(_authorize, {"sqlite_master", *tables}))
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.execute("BEGIN")
        connection.execute("SELECT 1 FROM sqlite_master").fetchone()
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _authorize(tables: set[str], action: int, table: str | None, *_: str | None) -> int:
    may_read = action == sqlite3.SQLITE_READ and table in tables
    return sqlite3.SQLITE_OK if may_read or action in _ALLOWED_ACTIONS else sqlite3.SQLITE_DENY


def session_stamp(whole: Stamp | None, id_: object, read: Callable[[], object]) -> Stamp | None:
    """Stamp one session: by its database, or if that has changed by the rows that `read` gives."""
    if not whole:
        return None
    key = f"{whole.key}#{id_}"
    return whole._replace(key=key, make_exact=partial(_stamp_of_rows, key, read))


def _stamp_of_rows(key: str, read: Callable[[], object]) -> Stamp | None:
    try:
        return Stamp(key, digest(ascii(read())))
    except InputError:
        return None
