"""Where a run's results go, chosen by what `-o` names."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from curtmap.errors import InputError, UsageError
from curtmap.interfaces import Bundle, Writer
from curtmap.notices import Notice
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.destination import (
    Destination,
    InputPaths,
    on_success,
    real,
    write_beside_others,
)
from curtmap.outputs.names import family

if TYPE_CHECKING:
    from curtmap.outputs.archive import Archive
    from curtmap.outputs.storage import Storage


class Stored(NamedTuple):
    """What became of one conversation's bytes."""

    output: Path | None
    is_new: bool = True
    notices: tuple[Notice, ...] = ()


class Sink(ExitStack):
    """Takes the written conversations in order. Leaving its block without error commits them."""

    holds_one = False
    survives_errors = False
    """Whether an error in `put` concerns that conversation alone, so that the run can go on."""

    def put(self, name_parts: tuple[str, str, str], data: bytes) -> Stored:
        raise NotImplementedError

    def is_output(self, path: Path) -> bool:
        """Whether a path that is met in an input folder is this run's own output."""
        return False


class StreamSink(Sink):
    def __init__(self, stream: IO[bytes], label: str, *, holds_one: bool) -> None:
        super().__init__()
        self._stream, self._label, self.holds_one = stream, label, holds_one

    def put(self, name_parts: tuple[str, str, str], data: bytes) -> Stored:
        with writing_errors(self._label):
            self._stream.write(data)
            self._stream.write(b"" if data.endswith(b"\n") else b"\n")
            self._stream.flush()
        return Stored(None)


class BundleSink(Sink):
    """Joins conversations into one file. The stream is opened for the first of them."""

    def __init__(
        self, bundle: Bundle, output: Path | None, opener: Callable[[Sink], IO[bytes]]
    ) -> None:
        super().__init__()
        self._bundle, self._output, self._opener = bundle, output, opener
        self._stream: IO[bytes] | None = None

    def put(self, name_parts: tuple[str, str, str], data: bytes) -> Stored:
        joint = self._bundle.separator if self._stream else self._bundle.opening
        if self._stream is None:
            self._stream = self._opener(self)
            on_success(self, self._finish)
        self._stream.write(joint + data)
        return Stored(self._output)

    def _finish(self) -> None:
        if self._stream:
            final_newline = b"\n" if self._bundle.closing and not self._output else b""
            self._stream.write(self._bundle.closing + final_newline)
            self._stream.flush()

    def is_output(self, path: Path) -> bool:
        return self._output is not None and real(path) == real(self._output)


class FileSink(Sink):
    holds_one = True

    def __init__(self, destination: Destination) -> None:
        super().__init__()
        self._destination = destination

    def put(self, name_parts: tuple[str, str, str], data: bytes) -> Stored:
        path = self._destination.path
        if self._already_holds(data):
            return Stored(path, is_new=False)
        with ExitStack() as stack:
            self._destination.open_file(stack).write(data)
        return Stored(path)

    def _already_holds(self, data: bytes) -> bool:
        snapshot_of = self._destination.writer.snapshot_of
        try:
            held = self._destination.path.read_bytes()
            return held == data or snapshot_of(held).content == snapshot_of(data).content
        except (OSError, InputError):
            return False

    def is_output(self, path: Path) -> bool:
        return real(path) == real(self._destination.path)


class ArchiveSink(Sink):
    """A folder or zip with a file for each conversation. It is not made until one arrives."""

    def __init__(self, destination: Destination) -> None:
        super().__init__()
        self._destination, self._real = destination, real(destination.path)
        self._archive: Archive | None = None

    def put(self, name_parts: tuple[str, str, str], data: bytes) -> Stored:
        placed = (self._archive or self._open()).place(name_parts, data)
        return Stored(self._destination.path / placed.name, placed.is_new, placed.notices)

    def _open(self) -> "Archive":
        from curtmap.outputs.archive import Archive

        storage = self._destination.open_storage(self)
        self._archive = Archive(storage, self._destination.writer, self._is_input)
        self.survives_errors = not self._destination.is_zip
        on_success(self, lambda: self._write_index(storage))
        return self._archive

    def _is_input(self, name: str) -> bool:
        path, input_paths = self._destination.path / name, self._destination.input_paths
        return input_paths.names(path) or (
            input_paths.names(path.parent) and not self.is_output(path)
        )

    def is_output(self, path: Path) -> bool:
        if not self._destination.input_paths.names(self._real):
            return path.name == self._real.name and real(path) == self._real
        # The folder is an input too, so only names tell our files from the user's.
        has_extension = path.suffix == self._destination.writer.extensions[0]
        return has_extension and family(path.name) is not None and real(path.parent) == self._real

    def _write_index(self, storage: "Storage") -> None:
        writer = self._destination.writer
        if not (index := writer.index):
            return
        pages = [name for name in storage.names() if name.endswith(writer.extensions[0])]
        if len(pages) > 1:
            data = index.write((name, storage.read(name) or b"") for name in pages)
            write_beside_others(storage, index.name, data, index.is_ours)


def stream_sink(stream: IO[bytes], writer: Writer, *, several: bool, label: str = "stdout") -> Sink:
    if writer.bundle:
        sink = BundleSink(writer.bundle, None, lambda _: stream)
        sink.enter_context(writing_errors(label))
        return sink
    return StreamSink(stream, label, holds_one=not several)


def path_sink(
    output: str | os.PathLike[str],
    writer: Writer,
    input_paths: InputPaths,
    on_written: Callable[[Path], object],
) -> Sink:
    path = Path(output)
    destination = Destination(path, writer, input_paths, on_written)
    with writing_errors(path):
        is_folder = path.is_dir() or os.fspath(output).endswith(("/", os.sep))
    is_file = path.suffix.lower() in writer.extensions and not is_folder
    if (is_file or destination.is_zip) and input_paths.names(path):
        raise UsageError(f"{path} is an input, and an input is never overwritten")
    if not (is_file or is_folder or destination.is_zip) and path.exists():
        kinds = ", ".join((*writer.extensions, ".zip"))
        raise UsageError(f"{path} is a file, but -o takes a folder or a name ending in {kinds}")
    if not (bundle := writer.bundle):
        return FileSink(destination) if is_file else ArchiveSink(destination)
    if destination.is_zip:
        return BundleSink(bundle, path, lambda s: destination.open_zip_entry(s, bundle.file_name))
    file = destination if is_file else destination._replace(path=path / bundle.file_name)
    return BundleSink(bundle, file.path, file.open_file)
