"""A zip as the place that holds an archive's files."""

import lzma
import os
import shutil
import struct
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from curtmap.errors import OutputError
from curtmap.inputs.disk import patiently
from curtmap.inputs.zips import UTF8_FLAG, true_name
from curtmap.outputs.atomic import (
    prepare_folder,
    replacing,
    sole_writer,
    writing_errors,
)
from curtmap.outputs.names import to_disk
from curtmap.outputs.storage import OnWritten, Storage

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)
_ZIP64_FIELD = 1


class _NewEntry(NamedTuple):
    """Where an entry's bytes are in the scratch file."""

    offset: int
    file_size: int
    CRC: int


class _SameName(zipfile.ZipInfo):
    """An entry that is written with the very name bytes, and UTF-8 flag, of an old one."""

    def __init__(self, old: zipfile.ZipInfo) -> None:
        super().__init__(old.filename)
        self._flag = old.flag_bits & UTF8_FLAG
        self._name = old.orig_filename.encode("utf-8" if self._flag else "cp437")

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        # zipfile has no public way to write a name in anything but ASCII or flagged UTF-8.
        return self._name, self.flag_bits | self._flag


def _copy_entry(
    old: zipfile.ZipFile, entry: zipfile.ZipInfo, new: zipfile.ZipFile, name: str
) -> None:
    info = _SameName(entry) if name == true_name(entry) else zipfile.ZipInfo(name)
    info.date_time, info.comment = entry.date_time, entry.comment
    info.compress_type, info.file_size = entry.compress_type, entry.file_size
    info.create_system, info.internal_attr = entry.create_system, entry.internal_attr
    info.extra = _without_zip64(entry.extra)
    with old.open(entry) as source, new.open(info, "w") as target:
        shutil.copyfileobj(source, target)
    info.external_attr = entry.external_attr  # Last, because `open` replaces a zero.


def _without_zip64(extra: bytes) -> bytes:
    """An entry's extra fields, less the one that holds its sizes and place in the old zip."""
    kept = b""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind != _ZIP64_FIELD:
            kept += extra[: 4 + size]
        extra = extra[4 + size :]
    return kept


class ZipStorage:
    """Collects changes in a scratch file. `save` puts them and the old entries in a new zip."""

    def __init__(self, path: Path, old: zipfile.ZipFile | None, scratch: IO[bytes]) -> None:
        self.path, self._old, self._scratch = path, old, scratch
        self._entries: dict[str, zipfile.ZipInfo | _NewEntry] = {}
        # A zip can hold a name twice. The earlier entries are out of reach here, but are kept.
        self._shadowed: list[zipfile.ZipInfo] = []
        for entry in old.infolist() if old else []:
            name = true_name(entry)
            if isinstance(earlier := self._entries.get(name), zipfile.ZipInfo):
                self._shadowed.append(earlier)
            self._entries[name] = entry
        self.changed = False

    def names(self) -> list[str]:
        return sorted(self._entries)

    def read(self, name: str) -> bytes | None:
        entry = self._entries[name]
        if isinstance(entry, _NewEntry):
            self._scratch.seek(entry.offset)
            return self._scratch.read(entry.file_size)
        try:
            return self._old.read(entry) if self._old else None
        except (*_ZIP_ERRORS, OSError):
            return None

    def write(self, name: str, data: bytes) -> None:
        with writing_errors(self.path):
            offset = self._scratch.seek(0, os.SEEK_END)
            self._scratch.write(data)
            self._scratch.flush()
        self._entries[name] = _NewEntry(offset, len(data), zlib.crc32(data))
        self.changed = True

    def rename(self, old: str, new: str) -> None:
        self._entries[new] = self._entries.pop(old)

    def remove(self, name: str) -> None:
        self._entries.pop(name, None)
        self._shadowed = [entry for entry in self._shadowed if true_name(entry) != name]
        self.changed = True

    def stamp(self, name: str) -> str | None:
        entry = self._entries.get(name)
        return None if entry is None else f"{entry.CRC:08x} {entry.file_size}"

    def path_of(self, name: str) -> Path:
        return self.path / to_disk(name)

    def save(self, stream: IO[bytes]) -> None:
        with zipfile.ZipFile(stream, "w") as new, warnings.catch_warnings(action="ignore"):
            new.comment = self._old.comment if self._old else b""
            shadowed = ((true_name(entry), entry) for entry in self._shadowed)
            for name, entry in [*shadowed, *self._entries.items()]:
                if isinstance(entry, _NewEntry):
                    # The default date is fixed, so the zip does not depend on the clock.
                    info = zipfile.ZipInfo(name)
                    info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o100600 << 16
                    new.writestr(info, self.read(name) or b"")
                elif self._old:
                    _copy_entry(self._old, entry, new, name)


@contextmanager
def zip_storage(path: Path, on_written: OnWritten) -> Iterator[Storage]:
    prepare_folder(path.parent)
    with sole_writer(path.parent), writing_errors(path), ExitStack() as stack:
        with zip_errors(path):
            old = open_old_zip(path, stack)
            storage = ZipStorage(path, old, stack.enter_context(tempfile.TemporaryFile()))
        yield storage
        if storage.changed:
            with zip_errors(path), replacing(path.resolve()) as stream:
                storage.save(stream)
                stack.close()  # Windows cannot replace a file that is open.
            on_written(path)


def open_old_zip(path: Path, stack: ExitStack) -> zipfile.ZipFile | None:
    has_content = path.exists() and path.stat().st_size > 0
    return stack.enter_context(patiently(zipfile.ZipFile, path)) if has_content else None


@contextmanager
def zip_errors(path: Path) -> Iterator[None]:
    try:
        with writing_errors(path):
            yield
    except _ZIP_ERRORS:
        raise OutputError(f"{path}: not a sound zip, so it is left as it is") from None
