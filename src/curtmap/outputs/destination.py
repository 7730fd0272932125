"""The path that `-o` names, and the rule that no output overwrites an input."""

import errno
import os
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from curtmap.errors import OutputError
from curtmap.inputs.disk import reachable, real_path
from curtmap.outputs.atomic import prepare_folder, replacing, writing_errors
from curtmap.outputs.storage import Storage, folder_storage

_PIPE_SECONDS = 3


class InputPaths:
    """The inputs of a run as places on disk, which no output may overwrite."""

    def __init__(self, inputs: Iterable[object]) -> None:
        paths = (given for given in inputs if isinstance(given, str | os.PathLike))
        self._paths = {real(path) for path in paths if os.fspath(path) != "-"}
        self._files = {_identity(path) for path in self._paths} - {None}

    def names(self, path: Path) -> bool:
        """Whether the path is one of the inputs, under any spelling."""
        return _identity(path) in self._files

    def contain(self, path: Path) -> bool:
        return self.names(path) or not self._paths.isdisjoint(real(path).parents)


def real(path: str | os.PathLike[str]) -> Path:
    return Path(real_path(path))


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = reachable(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


class Destination(NamedTuple):
    """A path to write to, with what it takes to do so safely."""

    path: Path
    is_readable: bool
    """Whether curtmap reads the format, so that a file of it may be one of the inputs."""
    input_paths: InputPaths
    on_written: Callable[[Path], object]
    is_dry: bool = False
    """Whether to tell only what would be written."""

    def open_file(self, stack: ExitStack) -> IO[bytes]:
        if self.input_paths.names(self.path) or (
            self.is_readable and self.path.exists() and self.input_paths.contain(self.path)
        ):
            raise OutputError(f"{self.path}: is among the inputs, so is not overwritten")
        on_success(stack, lambda: self.on_written(self.path))
        if self.is_dry:
            return stack.enter_context(Path(os.devnull).open("wb"))
        prepare_folder(self.path.parent)
        return stack.enter_context(replacing(reachable(real(self.path))))

    def open_storage(self, stack: ExitStack) -> Storage:
        if self.is_dry:
            from curtmap.outputs.dry_run import dry_storage

            return stack.enter_context(dry_storage(self.path, self.on_written, is_zip=self.is_zip))
        if self.is_zip:
            from curtmap.outputs.zip_storage import zip_storage

            return stack.enter_context(zip_storage(self.path, self.on_written))
        return stack.enter_context(folder_storage(self.path, self.on_written))

    def open_zip_entry(self, stack: ExitStack, name: str) -> IO[bytes]:
        """A stream that joins the zip under the name, or a numbered one if that is another's."""
        storage, stream = self.open_storage(stack), BytesIO()
        on_success(stack, lambda: write_beside_others(storage, name, stream.getvalue()))
        return stream

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip" and not self.path.is_dir()


def write_beside_others(storage: Storage, name: str, data: bytes) -> None:
    """Write under the name, or under a numbered one if that is another file's."""
    stem, extension = os.path.splitext(name)
    taken = set(storage.names())
    for number in count(1):
        candidate = f"{stem}-{number}{extension}" if number > 1 else name
        held = storage.read(candidate) if candidate in taken else None
        if held == data:
            return
        if candidate not in taken:
            storage.write(candidate, data)
            return


def on_success(stack: ExitStack, action: Callable[[], object]) -> None:
    """Run the action when the stack unwinds, unless it does so with an error."""

    def on_exit(error: type[BaseException] | None, *_: object) -> None:
        if error is None:
            action()

    stack.push(on_exit)


def open_device(path: Path) -> IO[bytes]:
    """Open a pipe or a device. Simply opening a pipe that nobody reads would wait for good."""
    deadline, no_wait = time.monotonic() + _PIPE_SECONDS, getattr(os, "O_NONBLOCK", 0)
    with writing_errors(path):
        while True:
            try:
                descriptor = os.open(path, os.O_WRONLY | no_wait)
                break
            except OSError as error:
                if error.errno != errno.ENXIO:
                    raise
                if time.monotonic() > deadline:
                    raise OutputError(f"{path}: is a pipe that no program reads") from None
                time.sleep(0.02)
        if no_wait:
            os.set_blocking(descriptor, True)
        return os.fdopen(descriptor, "wb")


def close_quietly(stream: IO[bytes]) -> None:
    """Close a stream and ignore errors, which flushing each write has reported already."""
    with suppress(OSError):
        stream.close()
