"""Storages that add a signature or links on writing, and hide them on reading.

An archive can then compare its files with fresh ones by their content.
"""

from itertools import count
from os.path import splitext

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
        # Most pages need just this link, and so are written only once.
        self._storage.write(name, self._index.with_links(data, self._index.name))


def write_index(storage: Storage, index: Index, extension: str) -> None:
    """A lone page gets no index. Somebody else's file keeps its name."""

    def read(name: str) -> bytes:
        return storage.read(name) or b""

    taken, stem = set(storage.names()), splitext(index.name)[0]
    numbered = (f"{stem}-{n}{extension}" if n > 1 else index.name for n in count(1))
    name = next(each for each in numbered if each not in taken or index.is_ours(read(each)))
    pages = sorted(each for each in taken if each.endswith(extension) and each != name)
    is_needed = len(pages) > 1 or name in taken
    for page, data in index.linked(pages, read, name if is_needed else None):
        if data != read(page):
            storage.write(page, data)
    if is_needed and (data := index.write(pages, read)) != (read(name) if name in taken else None):
        storage.write(name, data)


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
