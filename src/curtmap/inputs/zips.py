"""A zip as a tree of folders. Nothing is extracted, so an entry's name can do no harm."""

import lzma
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

from curtmap.errors import InputError, too_large
from curtmap.inputs.files import File, Folder, Stamp, on_disk

UTF8_FLAG = 0x800
_DEEPEST_FOLDER = 100
_ENCRYPTED = 1
_LONGEST_END_RECORD = 22 + 0xFFFF


def true_name(entry: zipfile.ZipInfo) -> str:
    """Many programs write names in UTF-8 without the flag, which zipfile then reads as cp437."""
    if not entry.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


class ZipFolder(Folder):
    def __init__(self, label: str, name: str, parent: "ZipFolder | None") -> None:
        self.label, self.name, self._parent = label, name, parent
        self._files: dict[str, list[File]] = {}
        self._folders: dict[str, ZipFolder] = {}

    @property
    def parent(self) -> Folder | None:
        return self._parent

    def names(self) -> list[str]:
        return sorted(self._files.keys() | self._folders.keys())

    def entries(self, name: str) -> list[File | Folder]:
        folders = [self._folders[name]] if name in self._folders else []
        return [*self._files.get(name, []), *folders]

    def _add(
        self, zip_: zipfile.ZipFile, entry: zipfile.ZipInfo, limit: int, outer: Stamp | None
    ) -> None:
        steps = [
            s for s in true_name(entry).replace("\\", "/").split("/") if s not in ("", ".", "..")
        ]
        *above, name = steps or ["(no name)"]
        folder = self
        for step in above[-_DEEPEST_FOLDER:]:
            if step not in folder._folders:
                folder._folders[step] = ZipFolder(f"{folder.label}/{step}", step, folder)
            folder = folder._folders[step]
        namesakes = folder._files.setdefault(name, [])
        stamp = None
        if outer:
            key = f"{outer.key}!{entry.filename}!{len(namesakes)}"
            stamp = Stamp(key, f"{entry.file_size} {entry.CRC} {entry.flag_bits & _ENCRYPTED}")
        file = File(
            label=f"{self.label}/{true_name(entry)}",
            name=name,
            size=entry.file_size,
            opener=partial(_open_entry, zip_, entry, limit),
            folder=folder,
            portable=False,
            stamp=stamp,
        )
        namesakes.append(file)


@contextmanager
def open_zip(file: File, limit: int) -> Iterator[Folder]:
    with on_disk(file, limit=limit) as seekable, seekable.open() as stream:
        try:
            zip_ = zipfile.ZipFile(stream)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise InputError("a damaged or incomplete zip") from None
        with zip_:
            if _follows_another_zip(zip_, stream):
                raise InputError("several zips joined in one file; name each one as INPUT")
            root = ZipFolder(file.label, file.name, None)
            for entry in zip_.infolist():
                if not entry.filename.endswith(("/", "\\")):
                    root._add(zip_, entry, limit, file.stamp)
            yield root


def _follows_another_zip(zip_: zipfile.ZipFile, stream: IO[bytes]) -> bool:
    """Look for the end of an earlier zip, since zipfile sees only the last one of a file."""
    start = max(min((entry.header_offset for entry in zip_.infolist()), default=zip_.start_dir), 0)
    size = min(start, _LONGEST_END_RECORD)
    stream.seek(start - size)
    return b"PK\x05\x06" in stream.read(size)


@contextmanager
def _open_entry(zip_: zipfile.ZipFile, entry: zipfile.ZipInfo, limit: int) -> Iterator[IO[bytes]]:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("the zip entry is encrypted; unzip it with its password first")
    # zipfile unpacks these two methods without bound, however little is asked for.
    if entry.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) and entry.file_size > limit:
        raise too_large(limit)
    try:
        stream = zip_.open(entry)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"a damaged or unsupported zip entry: {error}") from None
    try:
        with stream:
            yield stream
    except (zipfile.BadZipFile, lzma.LZMAError):
        raise InputError("a damaged zip entry: its data fails the checksum") from None
