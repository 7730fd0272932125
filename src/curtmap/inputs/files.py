"""Files and folders to read, whether they are on disk, in a zip or in memory."""

import io
import os
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from attrs import evolve, frozen

from curtmap.errors import InputError
from curtmap.interfaces import Stamp
from curtmap.limits import MIB, too_large

# A file that holds many conversations may pass the size limit, but a copy of it must end somewhere.
_CONVERSATIONS_IN_A_COPY = 32


@frozen(kw_only=True)
class File:
    """Something that can be opened for reading, any number of times."""

    label: str
    """How messages name it."""
    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    folder: "Folder | None" = None
    path: Path | None = None
    """Its place on disk, if its bytes are there as they are."""
    portable: bool = True
    """Whether another process can open it too."""
    is_link: bool = False
    stamp: Stamp | None = None
    """Stands for its bytes. A pipe has none."""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with reading_errors(), self.opener() as stream:
            yield stream

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise too_large(limit)
        with self.open() as stream:
            return stream.read() if self.path else read_limited(stream, limit)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


class Folder:
    """A folder on disk or in a zip. A name given to it is one step, and never leads out of it."""

    label: str
    name: str
    path: Path | None = None

    @property
    def parent(self) -> "Folder | None":
        raise NotImplementedError

    def names(self) -> list[str]:
        """The names of what it holds, sorted."""
        raise NotImplementedError

    def entries(self, name: str) -> "list[File | Folder]":
        """What has that name. A zip can hold a name twice."""
        raise NotImplementedError

    def file(self, name: str) -> File | None:
        return next((entry for entry in self.entries(name) if isinstance(entry, File)), None)

    def folder(self, name: str) -> "Folder | None":
        return next((entry for entry in self.entries(name) if isinstance(entry, Folder)), None)

    def file_named_by_input(self, reference: str) -> File | None:
        """The file here that has the base name of an untrusted path. Links are not followed."""
        file = self.file(base_name(reference))
        return file if file and not file.is_link else None


class DiskFolder(Folder):
    """Labels keep the user's spelling. Paths are absolute, as a worker may stand elsewhere."""

    path: Path

    def __init__(self, given: Path) -> None:
        self._given, self.path, self.label = given, given.absolute(), str(given)
        normal = os.path.normpath(self.path)
        self.name = os.path.basename(normal)
        # Joining with pathlib would be most of what it costs to walk past a file.
        self._label_prefix = str(given / "x").removesuffix("x")
        self._key_prefix = os.path.join(normal, "")

    @property
    def parent(self) -> Folder:
        return DiskFolder(Path(os.path.normpath(self._given / os.pardir)))

    def names(self) -> list[str]:
        with reading_errors():
            os.lstat(os.path.join(self.path, os.curdir))  # Some can be listed, but not entered.
            return sorted(os.listdir(self.path))

    def entries(self, name: str) -> list[File | Folder]:
        if name in ("", os.curdir, os.pardir) or name != os.path.basename(name):
            return []
        path = os.path.join(self.path, name)
        try:
            status = os.lstat(path)
            is_link = stat.S_ISLNK(status.st_mode)
            status = os.stat(path) if is_link else status
        except (OSError, ValueError):
            return []
        if stat.S_ISDIR(status.st_mode):
            return [DiskFolder(self._given / name)]
        return (
            [self.file_with_status(name, status, is_link)] if stat.S_ISREG(status.st_mode) else []
        )

    def file_with_status(self, name: str, status: os.stat_result, is_link: bool = False) -> File:
        path = self.path / name
        state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        return File(
            label=self._label_prefix + name,
            name=name,
            size=status.st_size,
            opener=partial(open_binary, path),
            folder=self,
            path=path,
            is_link=is_link,
            stamp=Stamp(self._key_prefix + name, state, status.st_mtime),
        )


@contextmanager
def on_disk(*files: File, limit: int) -> Iterator[File]:
    """The first file as a real one, for code that must seek in it, with the others beside it."""
    if files[0].path:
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
                copy_limited(stream, copy, limit * _CONVERSATIONS_IN_A_COPY)
        opener, size = partial(open_binary, paths[0]), paths[0].stat().st_size
        yield evolve(files[0], path=paths[0], opener=opener, size=size, portable=False)


def open_binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def base_name(path: str) -> str:
    """The last step of a path from any operating system."""
    return path.replace("\\", "/").rpartition("/")[2]


def read_limited(stream: IO[bytes], limit: int) -> bytes:
    """Read a stream of unknown length, and give up as soon as it passes the limit."""
    collected = io.BytesIO()
    copy_limited(stream, collected, limit)
    return collected.getvalue()


def copy_limited(stream: IO[bytes], target: IO[bytes], limit: int) -> None:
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
        raise InputError(f"damaged compressed data: {error}") from None


def gunzipped(file: File) -> File:
    name, opener = file.name.removesuffix(".gz"), partial(_gunzip, file)
    return evolve(file, name=name, opener=opener, path=None)


@contextmanager
def _gunzip(file: File) -> Iterator[IO[bytes]]:
    import gzip

    with file.opener() as stream, gzip.GzipFile(fileobj=stream, mode="rb") as unzipped:
        yield cast("IO[bytes]", unzipped)
