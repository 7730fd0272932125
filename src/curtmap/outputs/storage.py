"""What an archive asks of the place that holds its files, and a folder as such a place."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from curtmap.inputs.disk import extended, patiently, reachable, state_of
from curtmap.outputs.atomic import (
    prepare_folder,
    remove_file,
    replacing,
    sole_writer,
    writing_errors,
)
from curtmap.outputs.names import from_disk, to_disk

OnWritten = Callable[[Path], object]


class Storage(Protocol):
    path: Path

    def names(self) -> list[str]: ...
    def read(self, name: str) -> bytes | None:
        """Return a file's bytes, or None if it is no ordinary, readable file."""

    def write(self, name: str, data: bytes) -> None: ...
    def rename(self, old: str, new: str) -> None: ...
    def remove(self, name: str) -> None: ...
    def stamp(self, name: str) -> str | None:
        """Return a fingerprint of a file without reading it, or None if it is no ordinary file."""

    def path_of(self, name: str) -> Path:
        """The path to report for the file."""


class WrappedStorage:
    """The base of a storage that changes bytes on their way to and from another."""

    def __init__(self, storage: Storage) -> None:
        self._storage, self.path = storage, storage.path

    def names(self) -> list[str]:
        return self._storage.names()

    def rename(self, old: str, new: str) -> None:
        self._storage.rename(old, new)

    def remove(self, name: str) -> None:
        self._storage.remove(name)

    def stamp(self, name: str) -> str | None:
        return self._storage.stamp(name)

    def path_of(self, name: str) -> Path:
        return self._storage.path_of(name)


class FolderStorage:
    def __init__(self, path: Path, on_written: OnWritten) -> None:
        self.path, self._on_written = path, on_written

    def names(self) -> list[str]:
        with writing_errors(self.path):
            return sorted(map(from_disk, os.listdir(reachable(self.path))))

    def read(self, name: str) -> bytes | None:
        file = self._file(name)
        try:
            return patiently(file.read_bytes) if file.is_file() and not file.is_symlink() else None
        except OSError:
            return None

    def write(self, name: str, data: bytes) -> None:
        with replacing(self._file(name)) as stream:
            stream.write(data)
        self._on_written(self.path_of(name))

    def rename(self, old: str, new: str) -> None:
        with writing_errors(self.path_of(new)):
            patiently(os.rename, self._file(old), self._file(new))

    def remove(self, name: str) -> None:
        with writing_errors(self.path_of(name)):
            remove_file(self._file(name))

    def stamp(self, name: str) -> str | None:
        try:
            # Without Path objects, which would be a tenth of an unchanged night.
            status = os.lstat(file := extended(os.path.join(self.path, to_disk(name))))
        except OSError:
            return None
        return state_of(file, status) if stat.S_ISREG(status.st_mode) else None

    def _file(self, name: str) -> Path:
        return reachable(self.path_of(name))

    def path_of(self, name: str) -> Path:
        return self.path / to_disk(name)


@contextmanager
def folder_storage(path: Path, on_written: OnWritten) -> Iterator[Storage]:
    with writing_errors(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with sole_writer(path):
        prepare_folder(path)
        yield FolderStorage(path, on_written)
