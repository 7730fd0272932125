"""Walk the inputs, and ask the readers whose each file and folder is."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, cast

from attrs import evolve

from curtmap import formats
from curtmap.errors import InputError, LimitError
from curtmap.formats.spoke import Failure, PassedOver, Reader, Unit
from curtmap.inputs import values
from curtmap.inputs.files import (
    DiskFolder,
    File,
    Folder,
    on_disk,
    open_binary,
    reading_errors,
    unreadable,
)
from curtmap.inputs.probe import Probe
from curtmap.limits import out_of_memory
from curtmap.options import Options

STDIN = "-"
_MOST_WRAPPINGS = 4
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP_MAGIC = b"\x1f\x8b"


class Finder:
    """Yields units lazily and in a fixed order. A failure to walk something is a unit too."""

    def __init__(self, options: Options, is_output: Callable[[Path], bool] | None = None) -> None:
        self._options = options
        self._is_output = is_output
        self._walked: set[str] = set()

    def units(self, inputs: Iterable[str | os.PathLike[str]]) -> Iterator[Unit]:
        for given in [os.fspath(path) for path in inputs]:
            label = "stdin" if given == STDIN else given
            yield from _guarded(label, self._named(given, label))

    def file_units(self, file: File) -> Iterator[Unit]:
        """The units of a file that the user named."""
        return self._file(file, True, self._options.from_format, 0)

    def _named(self, given: str, label: str) -> Iterator[Unit]:
        only, path = self._options.from_format, Path(given)
        if given == STDIN:
            yield from self._stream(label, lambda: nullcontext(sys.stdin.buffer))
            return
        with reading_errors():
            status = os.stat(given)
        if stat.S_ISDIR(status.st_mode):
            yield from self._folder(DiskFolder(path), only, 0)
        elif stat.S_ISREG(status.st_mode):
            yield from self.file_units(DiskFolder(path.parent).holding(path.name, status))
        else:
            yield from self._stream(label, partial(open_binary, path))

    def _stream(
        self, label: str, opener: Callable[[], AbstractContextManager[IO[bytes]]]
    ) -> Iterator[Unit]:
        """A pipe can be read only once, and telling its format takes several looks."""
        pipe = File(label=label, name="", size=0, opener=opener, portable=False)
        with on_disk(pipe, limit=self._options.max_size) as copy:
            yield from self.file_units(copy)

    def _met(self, entry: File | Folder, only: str | None, wrappings: int) -> Iterator[Unit]:
        if entry.path and self._is_output and self._is_output(entry.path):
            return iter(())
        if any(reader.shuns(entry.name) for reader in formats.readers()):
            return iter([Unit.settled(PassedOver(entry.label))])
        if isinstance(entry, Folder):
            return _guarded(entry.label, self._folder(entry, only, wrappings))
        return _guarded(entry.label, self._file(entry, False, only, wrappings))

    def _folder(self, folder: Folder, only: str | None, wrappings: int) -> Iterator[Unit]:
        if folder.path:  # Links can lead in a circle.
            if (real := os.path.realpath(folder.path)) in self._walked:
                return
            self._walked.add(real)
        if owner := _owner(folder):
            if only in (None, owner.name):
                walk = partial(self._met, only=only, wrappings=wrappings)
                yield from owner.folder_units(folder, self._options, walk)
            else:
                yield Unit.settled(PassedOver(folder.label))
            return
        for name in folder.names():
            entries = folder.entries(name)
            if not entries and folder.path and not name.startswith("."):
                yield Unit.settled(
                    _out_of_reach(folder.path / name, os.path.join(folder.label, name))
                )
            for entry in entries:
                # Zipping a hidden folder, such as a state folder, leaves its name at the top.
                is_zipped_store = not folder.path and isinstance(entry, Folder) and _owner(entry)
                if name != "__MACOSX" and (not name.startswith(".") or is_zipped_store):
                    yield from self._met(entry, only, wrappings)

    def _file(self, file: File, named: bool, only: str | None, wrappings: int) -> Iterator[Unit]:
        probe = Probe(file, named=named, limit=self._options.max_size)
        if not probe.head.startswith((_GZIP_MAGIC, *_ZIP_MAGIC)):
            yield from self._content(probe, only)
        elif wrappings == _MOST_WRAPPINGS:
            raise LimitError(f"archives are nested past the limit of {_MOST_WRAPPINGS} levels")
        elif probe.head.startswith(_GZIP_MAGIC):
            name, opener = file.name.removesuffix(".gz"), partial(_gunzip, file)
            unzipped = evolve(file, name=name, opener=opener, path=None)
            yield from self._file(unzipped, named, only, wrappings + 1)
        else:
            from curtmap.inputs.zips import open_zip

            with open_zip(file, self._options.max_size) as root:
                yield from self._folder(root, only, wrappings + 1)

    def _content(self, probe: Probe, only: str | None) -> Iterator[Unit]:
        file, options = probe.file, self._options
        reader = self._claimant(probe, only)
        if reader and (units := reader.file_units(probe, options)) is not None:
            yield from units
        elif reader and reader.comes_in_bulk and (items := values.items_of(probe, reader, options)):
            yield from values.item_units(items, file, reader, options)
        elif probe.is_json or probe.named or probe.is_blank or values.expected_reader(probe, only):
            yield values.document_unit(probe, only, options)
        else:
            yield Unit.settled(PassedOver(file.label))

    def _claimant(self, probe: Probe, only: str | None) -> Reader | None:
        """The reader of a file that is not simply one JSON document, which is told later."""
        if probe.named and self._options.from_format:
            return formats.reader(self._options.from_format)
        first_values = probe.items or probe.lines
        if probe.text.lstrip().startswith("{") and not first_values:
            return None
        for reader in formats.readers(only):
            if reader.claims_file(probe) or any(map(reader.claims_value, first_values)):
                return reader
        return None


def _owner(folder: Folder) -> Reader | None:
    return next((reader for reader in formats.readers() if reader.claims_folder(folder)), None)


def _out_of_reach(path: Path, label: str) -> Failure | PassedOver:
    """What is listed in a folder, but is no file that can be read: a device, or a dead link."""
    try:
        path.stat()
    except OSError as error:
        is_ours = any(reader.has_its_suffix(path.name) for reader in formats.readers())
        if is_ours or isinstance(error, PermissionError):
            return Failure(label, unreadable(error))
    return PassedOver(label)


def _guarded(source: str, units: Iterator[Unit]) -> Iterator[Unit]:
    try:
        yield from units
    except InputError as error:
        yield Unit.settled(Failure(source, error))
    except MemoryError:
        yield Unit.settled(Failure(source, out_of_memory()))


@contextmanager
def _gunzip(file: File) -> Iterator[IO[bytes]]:
    import gzip

    with file.opener() as stream, gzip.GzipFile(fileobj=stream, mode="rb") as unzipped:
        yield cast("IO[bytes]", unzipped)
