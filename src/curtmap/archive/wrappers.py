"""Storages that add a signature or links on writing, and hide them on reading.

An archive can then compare its files with fresh ones by their content.
"""

import re
from itertools import count
from os.path import splitext

from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.notices import Notice
from curtmap.outputs.storage import Storage, WrappedStorage
from curtmap.writing import Index, Seal


class LinkedStorage(WrappedStorage):
    """Hides the links in the pages, so that an archive can compare them with fresh ones."""

    def __init__(self, storage: Storage, index: Index) -> None:
        super().__init__(storage)
        self._index = index

    def read(self, name: str) -> bytes | None:
        held = self._storage.read(name)
        return held and self._index.with_links(held, None)

    def write(self, name: str, data: bytes) -> None:
        # Most pages need just this link, and so are written only once. A shared page must wait
        # for its own, since this index may list plain pages.
        index_name = None if self._index.is_shared(data) else self._index.name
        self._storage.write(name, self._index.with_links(data, index_name))


def write_index(storage: Storage, index: Index, extension: str) -> tuple[Notice, ...]:
    """Link and list the pages, the shared ones apart from the plain. Return a notice if both exist.

    A lone page gets no index. Somebody else's file keeps its name.
    """

    def read(name: str) -> bytes:
        return storage.read(name) or b""

    taken, stem = set(storage.names()), splitext(index.name)[0]
    pattern = re.compile(rf"{stem}({SHARED_SUFFIX})?(-\d+)?{re.escape(extension)}")
    ours = {name for name in taken if pattern.fullmatch(name) and index.is_ours(read(name))}
    kinds = {n: index.is_shared(read(n)) for n in sorted(taken - ours) if n.endswith(extension)}
    plain, shared = ([n for n in kinds if kinds[n] is kind] for kind in (False, True))
    groups = {stem: plain or shared} | ({stem + SHARED_SUFFIX: shared} if plain and shared else {})
    is_needed = len(kinds) > 1 or bool(ours)
    for start, pages in groups.items():
        numbered = (f"{start}-{n}{extension}" if n > 1 else start + extension for n in count(1))
        name = next(each for each in numbered if each not in taken or each in ours)
        for page, data in index.linked(pages, read, name if is_needed else None):
            storage.write(page, data)
        if is_needed and (data := index.write(pages, read)) != (name in ours and read(name)):
            storage.write(name, data)
        ours.discard(name)
    for name in sorted(ours):  # No longer kept up, it would hold the text of forgotten pages.
        storage.remove(name)
    return (Notice("plainPagesBeside", len(plain)),) if plain and shared else ()


class SealedStorage(WrappedStorage):
    """Seals what is written, and opens what was sealed with the same key."""

    def __init__(self, storage: Storage, seal: Seal) -> None:
        super().__init__(storage)
        self._seal = seal

    def read(self, name: str) -> bytes | None:
        held = self._storage.read(name)
        return held and (self._seal.opened(held) or held)

    def write(self, name: str, data: bytes) -> None:
        self._storage.write(name, self._seal.applied(data))

    def holds(self, name: str, data: bytes) -> bool:
        """Whether a file is these bytes, sealed as asked. It need not be one that can be opened."""
        return self._seal.holds(self._storage.read(name) or b"", data)

    def seal_if_needed(self, name: str) -> bool:
        """Seal a file of an earlier run that had other flags. Somebody else's seal stays."""
        held = self._storage.read(name) or b""
        content = None if self._seal.is_as_asked(held) else self._seal.opened(held)
        if content:
            self.write(name, content)
        return bool(content)
