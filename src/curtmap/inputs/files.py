"""Files and folders to read, whether they are on disk, in a zip or in memory."""

import io
import os
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from attrs import evolve, frozen

from curtmap.errors import MIB, InputError, too_large
from curtmap.inputs.disk import extended, patiently, state_of

# A file that holds many conversations may pass the size limit, but a copy of it must end somewhere.
_CONVERSATIONS_IN_A_COPY = 32
GZIP_MAGIC, ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
# Zstandard can expand its input some 30,000 times, and the size is checked between pieces.
_ZSTD_PIECE = 2048


class Stamp(NamedTuple):
    """A fingerprint of the files that a source reads. If it is unchanged, the source is skipped."""

    key: str
    """Names the source, in the same way from any working folder."""
    state: str
    changed_at: float = 0
    """The latest time of change that `state` relies on, in epoch seconds."""
    shared_files: str = ""
    """The state of each file in a folder that many sources attach files from."""
    make_exact: "Callable[[], Stamp | None] | None" = None
    """Makes a slower stamp of this source alone, if `state` also changes with other sources."""


@frozen(kw_only=True)
class File:
    """Something that can be opened for reading, any number of times."""

    label: str
    """How messages name it."""
    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]] | None = None
    """What opens it, if it has no `place`."""
    folder: "Folder | None" = None
    place: str | None = None
    """Its path on disk, if its bytes are there as they are."""
    portable: bool = True
    """Whether another process can open it too."""
    is_link: bool = False
    stamp: Stamp | None = None
    """A fingerprint of its bytes. A pipe has none."""

    @property
    def path(self) -> Path | None:
        """Its `place`. Making a `Path` for every file would be half of the cost of a walk."""
        return Path(self.place) if self.place else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        opener = self.opener or partial(open_binary, Path(self.place or ""))
        with reading_errors(), opener() as stream:
            yield stream

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise too_large(limit)
        with self.open() as stream:
            return stream.read() if self.place else read_limited(stream, limit)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


class Folder:
    """A folder on disk or in a zip. A name given to it is one step, and never leads out of it."""

    label: str
    name: str
    path: Path | None = None
    walked_from: "Folder | None" = None
    """Its parent, if the walk reads that folder's files too."""

    @property
    def parent(self) -> "Folder | None":
        raise NotImplementedError

    def names(self) -> list[str]:
        """Return the names of its entries, sorted."""
        raise NotImplementedError

    def names_if_readable(self) -> list[str]:
        """Return the names, or none. Only for recognising a folder, since it hides the failure."""
        with suppress(InputError):
            return self.names()
        return []

    def entries(self, name: str) -> "list[File | Folder]":
        """Return the entries of that name. A zip can hold a name twice."""
        raise NotImplementedError

    def file(self, name: str) -> File | None:
        for entry in self.entries(name):
            if isinstance(entry, File):
                return entry
        return None

    def folder(self, name: str) -> "Folder | None":
        for entry in self.entries(name):
            if isinstance(entry, Folder):
                return entry
        return None

    def subfolders(self) -> "Iterator[Folder]":
        return filter(None, map(self.folder, self.names_if_readable()))

    def file_named_by_input(self, reference: str) -> File | None:
        """Return the file here with the base name of an untrusted path. Links are not followed."""
        file = self.file(base_name(reference))
        return file if file and not file.is_link else None


class DiskFolder(Folder):
    """A folder on disk. Its label has the user's spelling, and its path is absolute."""

    path: Path

    def __init__(self, given: str | Path, place: str = "") -> None:
        self.label = os.fspath(given)
        self.path = Path(place) if place else Path(given).absolute()
        normal = os.path.normpath(self.path)
        self.name = os.path.basename(normal)
        self._label_prefix = "" if self.label == os.curdir else os.path.join(self.label, "")
        self._place_prefix = os.path.join(self.path, "")
        self._key_prefix = os.path.join(normal, "")

    def __reduce__(self) -> tuple[object, ...]:
        arguments = self.label, self._place_prefix, self._identity
        return _received_folder, arguments, {"walked_from": self.walked_from}

    @cached_property
    def _identity(self) -> bytes:
        return os.urandom(16)

    @cached_property
    def parent(self) -> Folder:
        label = os.path.normpath(self._label_prefix + os.pardir)
        return DiskFolder(label, os.path.normpath(self._place_prefix + os.pardir))

    def names(self) -> list[str]:
        with reading_errors():
            # Some can be listed, but not entered.
            os.lstat(extended(self._place_prefix + os.curdir))
            return sorted(os.listdir(extended(str(self.path))))

    def entries(self, name: str) -> list[File | Folder]:
        if name in ("", os.curdir, os.pardir) or name != os.path.basename(name):
            return []
        path = extended(self._place_prefix + name)
        try:
            status = os.lstat(path)
            is_link = stat.S_ISLNK(status.st_mode)
            status = os.stat(path) if is_link else status
        except (OSError, ValueError):
            return []
        if stat.S_ISDIR(status.st_mode):
            return [DiskFolder(self.label_of(name), self._place_prefix + name)]
        if stat.S_ISREG(status.st_mode):
            return [self.file_with_status(name, status, is_link)]
        return []

    def stamp_of_file(self, name: str) -> Stamp | None:
        """Return the stamp of a listed file, at half the cost of making the `File`."""
        try:
            status = os.stat(extended(self._place_prefix + name))
        except OSError:
            return None
        return self._stamp(name, status) if stat.S_ISREG(status.st_mode) else None

    def _stamp(self, name: str, status: os.stat_result) -> Stamp:
        state = state_of(self._place_prefix + name, status)
        return Stamp(self._key_prefix + name, state, status.st_mtime)

    def label_of(self, name: str) -> str:
        return self._label_prefix + name

    def file_with_status(self, name: str, status: os.stat_result, is_link: bool = False) -> File:
        return File(
            label=self.label_of(name),
            name=name,
            size=status.st_size,
            folder=self,
            place=self._place_prefix + name,
            is_link=is_link,
            stamp=self._stamp(name, status),
        )


@lru_cache(maxsize=16)
def _received_folder(label: str, place: str, _identity: bytes) -> DiskFolder:
    """Unpickle a folder, which a worker is sent again with each of its files.

    It must be the same object each time, or `once_per_folder` would work once for each file.
    """
    return DiskFolder(label, place)


def below(folder: Folder | None, *names: str) -> Folder | None:
    """Return the folder that the names lead down to, if each of them is there."""
    for name in names:
        folder = folder.folder(name) if folder else None
    return folder


@contextmanager
def on_disk(*files: File, limit: int) -> Iterator[File]:
    """Give the first file a place on disk, with the others beside it, for code that must seek."""
    if files[0].place:
        yield files[0]
        return
    import tempfile

    with reading_errors():
        scratch = tempfile.TemporaryDirectory(prefix="curtmap-")
    with scratch:
        # A companion's name extends the first file's, as that of a database's log does.
        paths = [Path(scratch.name, "file" + file.name[len(files[0].name) :]) for file in files]
        for file, path in zip(files, paths, strict=True):
            with file.open() as stream, path.open("wb") as copy:
                _copy_limited(stream, copy, limit * _CONVERSATIONS_IN_A_COPY)
        size = paths[0].stat().st_size
        yield evolve(files[0], place=str(paths[0]), opener=None, size=size, portable=False)


def open_binary(path: Path) -> IO[bytes]:
    return patiently(open, extended(str(path)), "rb")


def base_name(path: str) -> str:
    """The last step of a path from any operating system."""
    return path.replace("\\", "/").rpartition("/")[2]


def read_limited(stream: IO[bytes], limit: int) -> bytes:
    """Read a stream of unknown length, and give up as soon as it passes the limit."""
    collected = io.BytesIO()
    _copy_limited(stream, collected, limit)
    return collected.getvalue()


def _copy_limited(stream: IO[bytes], target: IO[bytes], limit: int) -> None:
    copied = 0
    while chunk := stream.read(MIB):
        copied += len(chunk)
        if copied > limit:
            raise too_large(limit)
        target.write(chunk)


def unreadable(error: OSError) -> InputError:
    return InputError(f"cannot be read: {error.strerror or error}")


@contextmanager
def reading_errors() -> Iterator[None]:
    """Turn the failures of a disk or a decompressor into refusals of the input."""
    try:
        yield
    except OSError as error:
        raise unreadable(error) from None
    except (EOFError, zlib.error) as error:
        raise damaged(error) from None


def damaged(cause: object) -> InputError:
    return InputError(f"damaged compressed data: {cause}")


def gunzipped(file: File) -> File:
    name, opener = file.name.removesuffix(".gz"), partial(_gunzip, file)
    return evolve(file, name=name, opener=opener, place=None)


@contextmanager
def _gunzip(file: File) -> Iterator[IO[bytes]]:
    import gzip

    with file.open() as stream, gzip.GzipFile(fileobj=stream, mode="rb") as unzipped:
        yield cast("IO[bytes]", unzipped)


def unzstd_for_peeking(file: File) -> File:
    """Return the file without any Zstandard, for a look at its start. A lost end goes unseen."""
    if file.head(len(ZSTD_MAGIC)) != ZSTD_MAGIC:
        return file
    return evolve(file, opener=partial(_open_zstd, file), place=None)


@contextmanager
def _open_zstd(file: File) -> Iterator[IO[bytes]]:
    import zstandard

    try:
        with file.open() as stream:
            reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            yield io.BufferedReader(cast("io.RawIOBase", reader))
    except zstandard.ZstdError as error:
        raise damaged(error) from None


def decompress_zstd(data: bytes, limit: int) -> bytes:
    """Decompress by frames, since the library's stream reader accepts one that is cut short."""
    import zstandard

    pieces: list[bytes] = []
    size, frame, rest = 0, None, memoryview(data)
    try:
        while rest:
            frame = frame or zstandard.ZstdDecompressor().decompressobj()
            piece = rest[:_ZSTD_PIECE]
            pieces.append(frame.decompress(piece))
            size += len(pieces[-1])
            if size > limit:
                raise too_large(limit)
            rest = rest[len(piece) - len(frame.unused_data) :]
            frame = None if frame.eof else frame
    except zstandard.ZstdError as error:
        raise damaged(error) from None
    if frame:
        raise damaged("it is cut short")
    return b"".join(pieces)
