"""The index of a folder: one SQLite file with each conversation's words, and what else is asked.

The file never changes. An update writes a copy and renames it, so a reader needs no lock, and no
journal is left. A row is filed under its source's stamp, and so is never found once that changes.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import zstandard

from curtmap.archive import index_words
from curtmap.archive.cache import default_folder, digest
from curtmap.archive.settings import settings_of
from curtmap.errors import OutputError
from curtmap.inputs.disk import patiently, state_of
from curtmap.options import Options, StrPath
from curtmap.outputs.atomic import remove_file, writing_errors

if TYPE_CHECKING:
    from sqlite3 import Connection

# Each part of a row has a table, so that a command reads only those that it needs, and a level of
# compression. Below zero, Zstandard saves less but unpacks several times as fast.
_PART_LEVELS = {"facts": 1, "summary": -1, "usage": -1, "said": 1}
# `words` cannot delete before SQLite 3.43, so no number is used twice. `vocabulary` is there to
# find the words that contain a text.
_TABLES = """
    pragma page_size = 16384;
    create table version (code, state);
    create table conversations (number integer primary key autoincrement, stamp, head, is_alone);
    create virtual table words using fts5 (
        text, content='', detail=none, columnsize=0, tokenize=ascii
    );
    insert into words (words, rank) values ('hashsize', 8000000);
    create table vocabulary (listed);
""" + "".join(f"create table {name} (number integer primary key, data);" for name in _PART_LEVELS)

# Given each row's part `usage`, returns the positions of those that share a message with another.
Sharing = Callable[[Iterable[bytes]], Container[int]]


class Row(NamedTuple):
    """What was read of one conversation."""

    head: Any
    parts: dict[str, bytes]
    may_match: bool
    """False if it surely lacks a word of the text that was asked for."""
    is_alone: bool
    """Whether it shares no message with another row of its index."""
    index_file: Path
    decompress: Callable[[bytes], bytes]

    def part(self, name: str) -> bytes:
        return self.decompress(self.parts[name])


def path_for(folder: StrPath) -> Path:
    return default_folder() / f"{digest(os.path.realpath(folder))}.index"


def read(
    folder: StrPath, parts: Sequence[str], text: str, parts_if_matching: Sequence[str]
) -> dict[str, list[Row]]:
    """Return the rows by their stamps. Those that may have the text's words get more parts."""
    rows: dict[str, list[Row]] = {}
    with suppress(Exception), _opened(path := path_for(folder)) as database:  # It only saves time.
        database.execute("pragma cache_size = 16")  # Each page is read once.
        with_all = index_words.rows_that_may_have(text, database)
        by_number, decompress = {}, zstandard.ZstdDecompressor().decompress
        listed = database.execute("select * from conversations order by 1").fetchall()
        heads = json.loads(f"[{','.join(head for _, _, head, _ in listed)}]")
        for (number, stamp, _, is_alone), head in zip(listed, heads, strict=True):
            may_match = with_all is None or number in with_all
            by_number[number] = row = Row(head, {}, may_match, is_alone, path, decompress)
            rows.setdefault(stamp, []).append(row)
        matching = [number for number, row in by_number.items() if row.may_match]
        for names, numbers in ((parts, list(by_number)), (parts_if_matching, matching)):
            for name in names:
                query = f"select * from {name} where number in (select value from json_each(?))"
                for number, data in database.execute(query, [json.dumps(numbers)]):
                    by_number[number].parts[name] = data
        return rows
    return {}


def is_newer_than_files(folder: StrPath) -> bool:
    """Whether the index is sound, and no file was added, replaced or removed since its update."""
    with suppress(Exception), _opened(path := path_for(folder)):
        return path.stat().st_ctime_ns > os.stat(folder).st_mtime_ns
    return False


def remove(folder: StrPath) -> bool:
    """Delete a folder's index with its drafts, and return whether it had one."""
    try:
        path = path_for(folder)
    except (RuntimeError, KeyError):  # The user has no home folder.
        return False
    files = sorted(path.parent.glob(f"{path.name}*"), reverse=True)
    with writing_errors(path):
        for file in [*files, path] if files else ():  # A draft may just have been renamed.
            remove_file(file)
    return bool(files)


def _version() -> str:
    prices = find_spec("genai_prices")
    file = prices and prices.origin
    return digest(_TABLES, settings_of(Options()), file and state_of(file, os.stat(file)))


def _connect(path: Path, mode: str) -> "Connection":
    import sqlite3

    from curtmap.inputs.sqlite import uri_of

    return sqlite3.connect(f"{uri_of(path.absolute())}?{mode}", uri=True)


@contextmanager
def _opened(path: Path) -> Iterator["Connection"]:
    changed_at = path.stat().st_mtime
    with closing(_connect(path, "immutable=1")) as database:
        # SQLite has no checksums. The file states its own time of change, which any write moves.
        (sealed_at,) = database.execute("pragma user_version").fetchone()
        (version,) = database.execute("select code from version").fetchone()
        if (sealed_at * 2, version) != (changed_at, _version()):
            raise ValueError("the index is damaged, or was made by other code")
        yield database


class Update:
    """Makes the next state of an index. Use it through `updating`."""

    def __init__(self, path: Path) -> None:
        self._path, self._draft = path, Path(f"{path}-{os.urandom(8).hex()}")
        self._database: Connection | None = None
        self._compressors = {
            name: zstandard.ZstdCompressor(level, write_checksum=True)
            for name, level in _PART_LEVELS.items()
        }
        self._unseen: set[str] = set()
        self._kept: set[str] = set()
        self._earlier = b""
        with suppress(Exception), _opened(path) as database:
            (self._earlier,) = database.execute("select state from version").fetchone()
            stamps = [stamp for (stamp,) in database.execute("select stamp from conversations")]
            (added,) = database.execute("select seq from sqlite_sequence").fetchone()
            # Start afresh once a third of the words belong to rows that are gone.
            self._unseen = set(stamps) if added * 2 <= len(stamps) * 3 else set()
        self._has_earlier, self._has_draft = bool(self._unseen), False

    @property
    def has_given_way(self) -> bool:
        """Whether another update, or `remove`, has taken this one's place."""
        return self._has_draft and not self._draft.exists()

    def keep(self, stamp: str) -> bool:
        """Keep the rows of a stamp, and return whether there are any."""
        if stamp in self._unseen:
            self._unseen.remove(stamp)
            self._kept.add(stamp)
        return stamp in self._kept

    def add(self, stamp: str, head: object, parts: dict[str, bytes], words: str) -> None:
        execute = self._writable().execute
        row = [stamp, json.dumps(head)]
        number = execute("insert into conversations values (null, ?, ?, 0)", row).lastrowid
        for name, data in parts.items():
            packed = self._compressors[name].compress(data)
            execute(f"insert into {name} values (?, ?)", [number, packed])
        execute("insert into words (rowid, text) values (?, ?)", [number, words])

    def drop(self, stamp: str) -> None:
        """Remove the rows of a stamp at the end."""
        self._unseen.add(stamp)

    def _writable(self) -> "Connection":
        if not self._database:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            for draft in self._path.parent.glob(f"{self._path.name}-*"):
                # Its run was killed, or now gives way. On Windows a live one keeps it, and goes on.
                with suppress(FileNotFoundError, PermissionError):
                    draft.unlink()
            self._draft.touch(0o600, exist_ok=False)
            self._has_draft = True
            self._database = _connect(self._draft, "mode=rw")
            if self._has_earlier:
                with self._path.open("rb") as earlier, self._draft.open("r+b") as copy:
                    shutil.copyfileobj(earlier, copy)
            self._database.executescript("pragma journal_mode = off; pragma temp_store = memory")
            if not self._has_earlier:
                self._database.executescript(_TABLES)
                self._database.execute("insert into version values (?, null)", [_version()])
            elif self._database.execute("select state from version").fetchone() != (self._earlier,):
                self.close()
                raise OSError("another update came first")
        return self._database

    def finish(self, sharing: Sharing) -> None:
        if self._has_earlier and not (self._database or self._unseen):
            return
        database, sealed_at = self._writable(), int(time.time()) // 2 - 1  # FAT has even seconds.
        index_words.renew_vocabulary(database)
        gone = "delete from conversations where stamp in (select value from json_each(?))"
        database.execute(gone, [json.dumps(list(self._unseen))])
        kept = "select number from conversations"
        for name in _PART_LEVELS:
            database.execute(f"delete from {name} where number not in ({kept})")
        numbers = [n for (n,) in database.execute(f"{kept} order by 1")]
        usages = database.execute("select data from usage order by number")
        shared = sharing(zstandard.decompress(data) for (data,) in usages)
        marks = ((position not in shared, number) for position, number in enumerate(numbers))
        database.executemany("update conversations set is_alone = ? where number = ?", marks)
        database.execute("update version set state = randomblob(8)")
        database.execute(f"pragma user_version = {sealed_at}")
        database.commit()
        database.close()
        os.utime(self._draft, (sealed_at * 2, sealed_at * 2))
        patiently(self._draft.replace, self._path)

    def close(self) -> None:
        if self._database:
            self._database.close()
        with suppress(OSError):
            self._draft.unlink()


@contextmanager
def updating(folder: StrPath, sharing: Sharing) -> Iterator[Update]:
    """Update a folder's index, which then has only the rows that were kept or added."""
    try:
        import sqlite3

        path = path_for(folder)
    except (ImportError, RuntimeError, KeyError) as error:
        raise OutputError(f"no index can be made: {error}") from None
    with closing(Update(path)) as update:
        try:
            yield update
            update.finish(sharing)
        except (OSError, sqlite3.Error, zstandard.ZstdError) as error:
            if not update.has_given_way:
                with suppress(OSError):  # The old file may be at fault, so start afresh next time.
                    remove_file(path)
                raise OutputError(f"{path}: cannot be written: {error}") from None
