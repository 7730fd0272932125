"""Files that lie beside a conversation's own, such as images. Conversations may share one."""

from curtmap.outputs.storage import Storage, WrappedStorage
from curtmap.writing import Beside


class BesideStorage(WrappedStorage):
    """Stores such files apart, and reads a conversation with them inline, as it was written."""

    def __init__(self, storage: Storage, beside: Beside, extension: str) -> None:
        super().__init__(storage)
        self._beside, self._extension = beside, extension
        self._held = set(filter(beside.names.fullmatch, storage.names()))

    def read(self, name: str) -> bytes | None:
        data = self._storage.read(name)
        return data and self._beside.attached(data, self._read_held)

    def write(self, name: str, data: bytes) -> None:
        data, files = self._beside.detached(data)
        for each, content in files.items():  # First, so that a killed run leaves no dead path.
            if self._read_held(each) != content:
                self._storage.write(each, content)
                self._held.add(each)
        self._storage.write(name, data)

    def remove(self, name: str) -> None:
        self._storage.remove(name)
        self.remove_unused()

    def remove_unused(self) -> None:
        """Delete the files that no conversation names."""
        unused = set(self._held)
        for name in self._storage.names():
            if unused and name.endswith(self._extension):
                text = (self._storage.read(name) or b"").decode(errors="replace")
                unused -= {found[0] for found in self._beside.names.finditer(text)}
        for name in unused:
            self._storage.remove(name)
        self._held -= unused

    def _read_held(self, name: str) -> bytes | None:
        return self._storage.read(name) if name in self._held else None
