"""The storage of a dry run, which looks as if it were written to and changes nothing."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.storage import FolderStorage, OnWritten, Storage
from curtmap.outputs.zip_storage import ZipStorage, open_old_zip, zip_errors


class _DryStorage:
    def __init__(self, real: Storage, scratch: IO[bytes], on_written: OnWritten) -> None:
        self._real, self._on_written, self.path = real, on_written, real.path
        # For each name: the real file that has its bytes, or None if the scratch file has them.
        self._files: dict[str, str | None] = (
            {n: n for n in real.names()} if real.path.exists() else {}
        )
        self._written = ZipStorage(real.path, None, scratch)

    def names(self) -> list[str]:
        return sorted(self._files)

    def read(self, name: str) -> bytes | None:
        real = self._files[name]
        return self._written.read(name) if real is None else self._real.read(real)

    def write(self, name: str, data: bytes) -> None:
        self._written.write(name, data)
        self._files[name] = None
        self._on_written(self.path_of(name))

    def rename(self, old: str, new: str) -> None:
        self._files[new] = self._files.pop(old)
        if self._files[new] is None:
            self._written.rename(old, new)

    def remove(self, name: str) -> None:
        self._files.pop(name, None)

    def stamp(self, name: str) -> str | None:
        return self._real.stamp(name) if self._files.get(name) == name else None

    def path_of(self, name: str) -> Path:
        return self._real.path_of(name)


@contextmanager
def dry_storage(path: Path, on_written: OnWritten, *, is_zip: bool) -> Iterator[Storage]:
    with writing_errors(path), ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryFile())
        real: Storage = FolderStorage(path, on_written)
        if is_zip:
            with zip_errors(path):
                real = ZipStorage(path, open_old_zip(path, stack), scratch)
        yield _DryStorage(real, scratch, on_written)
