"""The index of a folder or zip of pages, and the links between those."""

from itertools import count
from os.path import splitext

from curtmap.interfaces import Index
from curtmap.outputs.storage import Storage, WrappedStorage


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
