"""Decide which file of a folder or zip a conversation becomes. The archive may be the only copy.

- A file that is equal, its generator aside, is left untouched.
- A conversation replaces the file of the same id whose turns are a prefix of its own.
- Anything else gets a free name.
- A file that this run has written or matched is never replaced by it. So two inputs never share
  a file, and a second run finds each of them unchanged.

Files are read only when their name shows that they may be the same conversation, and then once.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import NamedTuple

from curtmap.errors import InputError
from curtmap.interfaces import Snapshot, Writer
from curtmap.notices import Notice, NoticeCounter
from curtmap.outputs import names
from curtmap.outputs.storage import Storage

_MOST_TWINS = 20


class Placed(NamedTuple):
    name: str
    is_new: bool
    notices: tuple[Notice, ...] = ()


class _Known(NamedTuple):
    """A file that a grown conversation may replace."""

    name: str
    snapshot: Snapshot
    """Without its turns, which would fill the memory."""


class Archive:
    def __init__(self, storage: Storage, writer: Writer, is_input: Callable[[str], bool]) -> None:
        self._storage, self._writer, self._is_input = storage, writer, is_input
        self._extension = writer.extensions[0]
        self._taken: set[str] = set()
        self._next_number: dict[str, int] = {}
        self._unread: dict[str | None, dict[str, None]] = defaultdict(dict)
        self._claimed: set[str] = set()
        self._by_content: dict[Hashable, str] = {}
        # By id, then number of turns, then digest of those turns.
        self._replaceable: dict[str, dict[int, dict[bytes, list[_Known]]]] = {}
        for name in storage.names():
            self._taken.add(names.folded(name))
            if (
                name.endswith(self._extension)
                and name != (writer.index and writer.index.name)
                and name[0] != "."
            ):
                self._unread[names.family(name)][name] = None

    def place(self, name_parts: tuple[str, str, str], data: bytes) -> Placed:
        stem = names.safe_stem(name_parts)
        wanted = stem + self._extension
        family = names.family(wanted)
        if wanted in self._unread.get(family, ()) and self._storage.read(wanted) == data:
            self._claimed.add(wanted)
            return Placed(wanted, is_new=False)
        # Files that were renamed by hand have no family, and could be any conversation.
        self._read_family(None)
        self._read_family(family)
        name, counter = None, NoticeCounter()
        if family in self._unread or None in self._unread:
            snapshot = self._writer.snapshot_of(data)
            if name := self._by_content.get(snapshot.content):
                self._claimed.add(name)
                return Placed(name, is_new=False)
            name = self._replace_earlier(snapshot, name_parts, counter)
        counter.add("nameTaken", name is None and names.folded(wanted) in self._taken)
        name = name or self._free_name(stem)
        self._storage.write(name, data)
        self._taken.add(names.folded(name))
        self._claimed.add(name)
        self._unread[family][name] = None
        return Placed(name, is_new=True, notices=counter.notices())

    def _read_family(self, family: str | None) -> None:
        unread = self._unread.get(family, {})
        for name in unread:
            try:
                snapshot = self._writer.snapshot_of(self._storage.read(name) or b"")
            except InputError:
                continue  # Whatever it is, it keeps its name.
            self._by_content.setdefault(snapshot.content, name)
            if snapshot.is_replaceable and name not in self._claimed and not self._is_input(name):
                known = _Known(name, snapshot._replace(turns=[]))
                *_, turns = _prefix_digests(snapshot)
                by_length = self._replaceable.setdefault(snapshot.id, {})
                by_length.setdefault(len(snapshot.turns), {}).setdefault(turns, []).append(known)
        unread.clear()

    def _replace_earlier(
        self, snapshot: Snapshot, name_parts: tuple[str, str, str], counter: NoticeCounter
    ) -> str | None:
        """The name to write under, if the archive has an earlier state of this conversation."""
        earlier = self._take_longest_prefix(snapshot)
        if earlier is None:
            return None
        if self._by_content.get(earlier.snapshot.content) == earlier.name:
            del self._by_content[earlier.snapshot.content]
        for field in earlier.snapshot.fields:
            counter.add("fieldsReplaced", field not in snapshot.fields, field)
        stem = names.safe_stem(name_parts)
        old_stem = names.safe_stem((*earlier.snapshot.name_parts[:2], name_parts[2]))
        if names.has_stem(earlier.name, stem) or not names.has_stem(earlier.name, old_stem):
            return earlier.name
        # Renaming comes first: a run that is killed here has lost and doubled nothing.
        name = self._free_name(stem)
        self._storage.rename(earlier.name, name)
        self._taken.discard(names.folded(earlier.name))
        self._next_number.pop(names.folded(old_stem), None)
        return name

    def _take_longest_prefix(self, snapshot: Snapshot) -> _Known | None:
        by_length = self._replaceable.get(snapshot.id)
        if not by_length:
            return None
        for length, turns in reversed(list(enumerate(_prefix_digests(snapshot)))):
            twins = by_length.get(length, {}).get(turns, [])
            while twins:
                known = max(twins[:_MOST_TWINS], key=lambda twin: _likeness(twin, snapshot))
                twins.remove(known)
                if known.name not in self._claimed:
                    return known
        return None

    def _free_name(self, stem: str) -> str:
        key = names.folded(stem)
        numbered = (
            (n, f"{stem}-{n}" if n > 1 else stem) for n in count(self._next_number.get(key, 1))
        )
        number, free = next(
            (n, s) for n, s in numbered if names.folded(s + self._extension) not in self._taken
        )
        if number > 1:
            self._next_number[key] = number
        return free + self._extension


def _likeness(known: _Known, snapshot: Snapshot) -> tuple[int, int]:
    """Of files with the same turns, prefer the same fields, and then the plainer name."""
    return len(known.snapshot.fields.items() & snapshot.fields.items()), -len(known.name)


def _prefix_digests(snapshot: Snapshot) -> Iterator[bytes]:
    """A digest of the first 0, 1, 2, ... turns."""
    running = hashlib.sha256()
    yield running.digest()
    for role, text in snapshot.turns:
        running.update(f"{role} {len(text)} {text}".encode("utf-8", "surrogatepass"))
        yield running.digest()
