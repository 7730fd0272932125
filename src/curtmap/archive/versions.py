"""Which files of an archive may hold a conversation.

A file is read only when its name shows that it may, and is then remembered by a few digests.
"""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from curtmap.archive.merge.rules import details
from curtmap.errors import InputError
from curtmap.outputs import names
from curtmap.outputs.storage import Storage
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap.writing import Archived, ArchiveWriter

# Merging with every version of an id would take quadratic time, so only the closest are tried.
_MOST_VERSIONS_TRIED = 12


class Versions:
    """The files of an archive, by the conversation that each holds."""

    def __init__(self, storage: Storage, writer: ArchiveWriter, listed: Iterable[str]) -> None:
        self._storage, self._writer = storage, writer
        self._unread: dict[str | None, dict[str, None]] = defaultdict(dict)
        self._keys: dict[str, list[Hashable]] = {}
        self._by_key: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self.versions_of: dict[str, set[str]] = {}
        """For each identity that has been met, the versions that its files state."""
        self._just_read: dict[str, Archived] = {}
        for name in listed:
            self.add(name)

    def add(self, name: str) -> None:
        self._unread[names.family(name)][name] = None

    def remove(self, name: str) -> None:
        self._unread[names.family(name)].pop(name, None)
        for key in self._keys.pop(name, []):
            self._by_key[key].pop(name, None)

    def read_family(self, name: str) -> None:
        """Learn the files whose names are like this one, and those that were renamed by hand."""
        self._just_read = {}
        for family in {names.family(name), None} & self._unread.keys():
            unread, self._unread[family] = self._unread[family], {}
            for each in unread:
                self._learn(each)

    def _learn(self, name: str) -> None:
        data = self._storage.read(name) or b""
        keys: list[Hashable] = [hashlib.sha256(data).digest()]
        if archived := self._parsed(data):
            keys += [archived.identity, ("traits unknown", archived.identity)]
            self.versions_of.setdefault(archived.identity, set()).add(archived.version)
            if len(self._just_read) < _MOST_VERSIONS_TRIED:
                self._just_read[name] = archived
        else:
            keys.append(("unreadable", names.family(name)))
        self._file_under(name, keys)

    def _file_under(self, name: str, keys: Iterable[Hashable]) -> None:
        for key in keys:
            self._keys.setdefault(name, []).append(key)
            self._by_key[key][name] = None

    def _parsed(self, data: bytes) -> Archived | None:
        try:
            return self._writer.read_back(data)
        except InputError:
            return None  # A file that we cannot read is never replaced.

    def _read(self, name: str) -> Archived | None:
        return self._just_read.get(name) or self._parsed(self._storage.read(name) or b"")

    def unreadable_like(self, name: str) -> list[str]:
        """The files of this name's family that could not be read, such as encrypted ones."""
        return list(reversed(self._by_key.get(("unreadable", names.family(name)), {})))

    def with_bytes(self, data: bytes) -> str | None:
        if not self._keys:
            return None
        return next(iter(self._by_key.get(hashlib.sha256(data).digest(), ())), None)

    def files_of(self, identity: str, fresh: Json) -> Iterator[tuple[str, Archived]]:
        """Yield the files of a conversation, or of many versions those closest to `fresh`."""
        every = self._by_key.get(identity, {})
        closest = self._closest(identity, fresh) if len(every) > _MOST_VERSIONS_TRIED else ()
        tried: dict[str, None] = {}
        for name in chain(closest, reversed(every)):
            tried[name] = None
            if len(tried) == _MOST_VERSIONS_TRIED:
                break
        for name in tried:
            if archived := self._read(name):
                yield name, archived

    def _closest(self, identity: str, fresh: Json) -> Iterator[str]:
        """Yield the versions that share a trait with `fresh`, those with the rarest first."""
        for name in self._by_key.pop(("traits unknown", identity), {}):
            if archived := self._read(name):
                self._file_under(name, ((identity, trait) for trait in _traits(archived.curt)))
        holders = [self._by_key.get((identity, trait), {}) for trait in reversed(_traits(fresh))]
        holders.sort(key=len)
        return chain.from_iterable(holders)


def _traits(curt: Json) -> list[int]:
    """Hash what can tell one version from the others, from the first message to the last."""
    if not curt:
        return []
    conversation = curt["conversation"]
    fields = details(curt) | details(conversation)
    traits = [hash(dumps(member, sort_keys=True)) for member in fields.items()]
    so_far = whole_so_far = 0
    for message in conversation["messages"]:
        text = hash((message["role"], message["content"]))
        whole = hash(dumps(message, sort_keys=True))
        so_far, whole_so_far = hash((so_far, text)), hash((whole_so_far, whole))
        traits += [text, whole, so_far, whole_so_far]
    return traits
