"""Where a run's results go, chosen by what `-o` names."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache, cached_property, partial
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING

from curtmap.errors import OutputError, UsageError
from curtmap.interfaces import Bundle, Packer, Seal, Writer
from curtmap.options import Options
from curtmap.outcomes import Serialized, Stored
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.destination import (
    Destination,
    InputPaths,
    close_quietly,
    on_success,
    open_device,
    real,
)
from curtmap.outputs.names import family, from_disk

if TYPE_CHECKING:
    from curtmap.outputs.archive import Archive
    from curtmap.outputs.storage import Storage

_GENERATOR = re.compile(rb'generator\\?": ?\\?"[^"\\]*')


class Sink(ExitStack):
    """Takes the written conversations in order. Leaving its block without error commits them."""

    holds_one = False
    survives_errors = False
    """Whether an error in `put` concerns that conversation alone, so that the run can go on."""

    def put(self, conversation: Serialized) -> Stored:
        raise NotImplementedError

    def is_output(self, path: Path) -> bool:
        """Whether a path that is met in an input folder is this run's own output."""
        return False

    def existing_archive(self) -> "Archive | None":
        """Open the archive, if the output is one and is there already."""
        return None


class StreamSink(Sink):
    def __init__(
        self, stream: IO[bytes], label: str, seal: Seal | None, *, holds_one: bool
    ) -> None:
        super().__init__()
        self._seal = seal
        self._stream, self._label, self.holds_one = stream, label, holds_one

    def put(self, conversation: Serialized) -> Stored:
        data = self._seal.applied(conversation.data) if self._seal else conversation.data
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
        self._packer: Packer | None = None

    def put(self, conversation: Serialized) -> Stored:
        joint = self._bundle.separator if self._stream else self._bundle.opening
        if self._stream is None:
            self._stream = self._opener(self)
            on_success(self, self._finish)
            if self._bundle.packer:
                self._packer = self.enter_context(closing(self._bundle.packer(self._stream)))
        (self._packer or self._stream).write(joint + conversation.data)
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

    def __init__(self, destination: Destination, seal: Seal | None) -> None:
        super().__init__()
        self._destination, self._seal = destination, seal

    def put(self, conversation: Serialized) -> Stored:
        path = self._destination.path
        if self._already_holds(conversation.data):
            return Stored(path, None)
        with ExitStack() as stack:
            data = self._seal.applied(conversation.data) if self._seal else conversation.data
            self._destination.open_file(stack).write(data)
        return Stored(path)

    def _already_holds(self, data: bytes) -> bool:
        """Another version of curtmap as the generator is no reason to write again."""
        try:
            held = self._destination.path.read_bytes()
        except OSError:
            return False
        if self._seal:
            return self._seal.holds(held, data)
        return held == data or _GENERATOR.sub(b"", held, 1) == _GENERATOR.sub(b"", data, 1)

    def is_output(self, path: Path) -> bool:
        return real(path) == real(self._destination.path)


class ArchiveSink(Sink):
    """A folder or zip with a file for each conversation. It is not made until one arrives."""

    def __init__(self, destination: Destination, options: Options) -> None:
        super().__init__()
        self.destination, self._options, self._real = destination, options, real(destination.path)

    def put(self, conversation: Serialized) -> Stored:
        return self.archive.store(conversation)

    def existing_archive(self) -> "Archive | None":
        return self.archive if self._real.exists() else None

    @cached_property
    def archive(self) -> "Archive":
        from curtmap.outputs.archive import Archive

        storage = self.destination.open_storage(self)
        self.survives_errors = not self.destination.is_zip
        writer = self.destination.writer
        if writer.index:
            from curtmap.outputs.indexing import LinkedStorage, write_index

            on_success(self, partial(write_index, storage, writer.index, writer.extensions[0]))
            storage = LinkedStorage(storage, writer.index)
        is_input = partial(self._is_input, storage)
        return Archive(storage, self.destination.writer, self._options, is_input)

    def _is_input(self, storage: "Storage", name: str) -> bool:
        path, input_paths = storage.path_of(name), self.destination.input_paths
        return input_paths.names(path) or (
            input_paths.names(path.parent) and not self.is_output(path)
        )

    def is_output(self, path: Path) -> bool:
        if not self.destination.input_paths.names(self._real):
            return path.name == self._real.name and real(path) == self._real
        # The folder is an input too, so only names tell our files from the user's.
        has_extension = path.suffix == self.destination.writer.extensions[0]
        return (
            has_extension
            and family(from_disk(path.name)) is not None
            and real(path.parent) == self._real
        )


def stream_sink(
    stream: IO[bytes], writer: Writer, options: Options, *, several: bool, label: str = "stdout"
) -> Sink:
    if writer.bundle:
        sink = BundleSink(writer.bundle, None, lambda _: stream)
        sink.enter_context(writing_errors(label))
        return sink
    return StreamSink(stream, label, writer.seal(options), holds_one=not several)


def path_sink(
    output: str | os.PathLike[str],
    writer: Writer,
    options: Options,
    input_paths: InputPaths,
    on_written: Callable[[Path], object],
    *,
    is_dry: bool = False,
) -> Sink:
    path = Path(output)
    if writer.index:
        on_written = cache(on_written)  # A page can be written again for its links.
    destination = Destination(path, writer, input_paths, on_written, is_dry)
    with writing_errors(path):
        is_folder = path.is_dir() or os.fspath(output).endswith(("/", os.sep))
        is_device = path.exists() and not (is_folder or path.is_file())
    if is_device and not input_paths.names(path):
        return _device_sink(Path(os.devnull) if is_dry else path, writer, options)
    is_file = path.suffix.lower() in writer.extensions and not is_folder
    if (is_file or destination.is_zip) and input_paths.names(path):
        raise UsageError(f"{path} is an input, and an input is never overwritten")
    if not (is_file or is_folder or destination.is_zip) and path.exists():
        kinds = ", ".join((*writer.extensions, ".zip"))
        raise UsageError(f"{path} is a file, but -o takes a folder or a name ending in {kinds}")
    if not (bundle := writer.bundle):
        return (
            FileSink(destination, writer.seal(options))
            if is_file
            else ArchiveSink(destination, options)
        )
    if destination.is_zip:
        return BundleSink(bundle, path, lambda s: destination.open_zip_entry(s, bundle.file_name))
    if is_file and path.name == bundle.file_name and not _may_replace(path, bundle):
        raise OutputError(f"{path}: curtmap did not write it, so it is not overwritten")
    if not is_file:
        stem, extension = os.path.splitext(bundle.file_name)
        paths = (path / f"{stem}{f'-{n}' * (n > 1)}{extension}" for n in count(1))
        destination = destination._replace(path=next(p for p in paths if _may_replace(p, bundle)))
    return BundleSink(bundle, destination.path, destination.open_file)


def _may_replace(path: Path, bundle: Bundle) -> bool:
    """A folder can hold a real export under the name that we use."""
    with writing_errors(path):
        if not path.is_file():
            return not os.path.lexists(path)
        with path.open("rb") as stream:
            start = stream.read(1 << 16)
            stream.seek(max(path.stat().st_size - (1 << 16), len(start)))
            end = stream.read()
    return not start or bundle.is_ours(start + end)


def _device_sink(path: Path, writer: Writer, options: Options) -> Sink:
    """A pipe or a device is written to as stdout is. It must be neither read nor replaced."""
    stream = open_device(path)
    sink = stream_sink(stream, writer, options, several=False, label=str(path))
    sink.callback(close_quietly, stream)
    return sink
