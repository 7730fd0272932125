"""Signing and encrypting, which happen last, so that an archive can compare files by content."""

from pathlib import Path

from curtmap.interfaces import Seal
from curtmap.outputs.storage import Storage


class SealedStorage:
    """Seals what is written, and opens what was sealed with the same key."""

    def __init__(self, storage: Storage, seal: Seal) -> None:
        self._storage, self._seal, self.path = storage, seal, storage.path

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

    def names(self) -> list[str]:
        return self._storage.names()

    def rename(self, old: str, new: str) -> None:
        self._storage.rename(old, new)

    def stamp(self, name: str) -> str | None:
        return self._storage.stamp(name)

    def path_of(self, name: str) -> Path:
        return self._storage.path_of(name)
