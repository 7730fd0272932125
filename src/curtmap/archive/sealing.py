"""Signing and encrypting, which happen last, so that an archive can compare files by content."""

from curtmap.interfaces import Seal
from curtmap.outputs.storage import Storage, WrappedStorage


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
