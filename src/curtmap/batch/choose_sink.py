"""Choose where a run's results go, by what `-o` names."""

import os
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from typing import IO

from curtmap import registry
from curtmap.archive.sink import ArchiveSink
from curtmap.errors import OutputError, UsageError
from curtmap.inputs.disk import reachable
from curtmap.options import Options
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.destination import Destination, InputPaths, close_quietly, open_device
from curtmap.outputs.sinks import BundleSink, FileSink, Sink, StreamSink
from curtmap.writing import ArchiveWriter, Bundle, Writer


def stream_sink(
    stream: IO[bytes], writer: Writer, options: Options, *, several: bool, label: str = "stdout"
) -> Sink:
    if writer.bundle:
        sink = BundleSink(writer.bundle, None, lambda _: stream)
        sink.enter_context(writing_errors(label))
        return sink
    return StreamSink(stream, label, writer.seal(options), holds_one=not several)


def archive_place(given: str | os.PathLike[str] | None) -> str:
    """Return the given archive or the user's, spelled so that it is taken for a folder or zip."""
    from curtmap.inputs.local import default_archive

    path = os.fspath(given or default_archive())
    is_zip = path.lower().endswith(".zip")
    if path == "-" or not (is_zip or os.path.isdir(path) or not os.path.exists(path)):
        raise UsageError(f"{path} is no archive, which is a folder or a zip")
    return path if is_zip else os.path.join(path, "")


def path_sink(
    output: str | os.PathLike[str],
    writer: Writer,
    options: Options,
    input_paths: InputPaths,
    on_written: Callable[[Path], object],
    *,
    is_dry: bool = False,
) -> Sink:
    path = reachable(output)
    if isinstance(writer, ArchiveWriter) and writer.index:
        on_written = cache(on_written)  # A page can be written again for its links.
    is_readable = bool(registry.named(writer.name).reader)
    destination = Destination(path, is_readable, input_paths, on_written, is_dry)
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
    if isinstance(writer, ArchiveWriter) and not is_file:
        return ArchiveSink(destination, writer, options)
    if not (bundle := writer.bundle):
        return FileSink(destination, writer.seal(options), writer.beside)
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
    """Whether the path is free or holds a file of ours. A real export can have the same name."""
    with writing_errors(path):
        if not path.is_file():
            return not os.path.lexists(path)
        with path.open("rb") as stream:
            start = stream.read(1 << 16)
            stream.seek(max(path.stat().st_size - (1 << 16), len(start)))
            end = stream.read()
    return not start or bundle.is_ours(start + end)


def _device_sink(path: Path, writer: Writer, options: Options) -> Sink:
    """Write to a pipe or a device as to stdout, since it must be neither read nor replaced."""
    stream = open_device(path)
    sink = stream_sink(stream, writer, options, several=False, label=str(path))
    sink.callback(close_quietly, stream)
    return sink
