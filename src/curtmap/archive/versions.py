"""Which files of an archive may hold a conversation.

A file is read only when its name shows that it may, and is then remembered by a few digests.
"""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice

from curtmap.errors import InputError
from curtmap.interfaces import Archived, Writer
from curtmap.outputs import names
from curtmap.outputs.storage import Storage
from curtmap.wire.values import Json

# Comparing with every version of an id would take quadratic time. If the right version is not
# among those tried, the conversation gets one more numbered file and nothing is lost.
_MOST_VERSIONS_TRIED = 12


class ArchiveIndex:
    def __init__(self, storage: Storage, writer: Writer, listed: Iterable[str]) -> None:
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
            identity, messages = archived.identity, _messages(archived.curt)
            keys += [identity, *((identity, _hash(last)) for last in messages[-1:])]
            self.versions_of.setdefault(identity, set()).add(archived.version)
            if len(self._just_read) < _MOST_VERSIONS_TRIED:
                self._just_read[name] = archived
        else:
            keys.append(("unreadable", names.family(name)))
        self._keys[name] = keys
        for key in keys:
            self._by_key[key][name] = None

    def _parsed(self, data: bytes) -> Archived | None:
        try:
            return self._writer.read_back(data)
        except InputError:
            return None  # A file that we cannot read is never replaced.

    def unreadable_like(self, name: str) -> list[str]:
        """The files of this name's family that could not be read, such as encrypted ones."""
        return list(reversed(self._by_key.get(("unreadable", names.family(name)), {})))

    def with_bytes(self, data: bytes) -> str | None:
        if not self._keys:
            return None
        return next(iter(self._by_key.get(hashlib.sha256(data).digest(), ())), None)

    def files_of(self, identity: str, fresh: Json) -> Iterator[tuple[str, Archived]]:
        """The files of a conversation, first those that end in a message of the fresh one."""
        every = self._by_key.get(identity, {})
        likely: Iterable[str] = ()
        if len(every) > _MOST_VERSIONS_TRIED:
            keys = ((identity, _hash(message)) for message in reversed(_messages(fresh)))
            likely = chain.from_iterable(self._by_key.get(key, ()) for key in keys)
        for name in dict.fromkeys(islice(chain(likely, reversed(every)), _MOST_VERSIONS_TRIED)):
            archived = self._just_read.get(name) or self._parsed(self._storage.read(name) or b"")
            if archived:
                yield name, archived


def _messages(curt: Json) -> list[Json]:
    return list(curt["conversation"]["messages"]) if curt else []


def _hash(message: Json) -> int:
    return hash((message["role"], message["content"]))
