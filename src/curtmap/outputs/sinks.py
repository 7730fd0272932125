"""Where a run's results go: a stream, one file, or one file of many conversations."""

import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO

from curtmap.inputs.disk import patiently, reachable
from curtmap.notices import Notice
from curtmap.outcomes import Serialized, Stored
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.destination import Destination, on_success, real
from curtmap.writing import Beside, Bundle, Packer, Seal

_GENERATOR = re.compile(rb'generator\\?": ?\\?"[^"\\]*')


class Sink(ExitStack):
    """Takes the written conversations in order. Leaving its block without error commits them."""

    holds_one = False
    survives_errors = False
    """Whether an error in `put` concerns that conversation alone, so that the run can go on."""
    output: Path | None = None
    """The one file that is written, if there is such a file."""

    def put(self, conversation: Serialized) -> Stored:
        raise NotImplementedError

    def is_output(self, path: Path) -> bool:
        """Whether a path that is met in an input folder is this run's own output."""
        return False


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
        self._bundle, self.output, self._opener = bundle, output, opener
        self._stream: IO[bytes] | None = None
        self._packer: Packer | None = None

    def put(self, conversation: Serialized) -> Stored:
        joint = self._bundle.separator if self._stream else self._bundle.opening
        if self._stream is None:
            self._stream = self._opener(self)
            on_success(self, self._finish)
            if self._bundle.packer:
                self._packer = self.enter_context(closing(self._bundle.packer(self._stream)))
        self._stream.write(joint)
        if not self._packer:
            self._stream.write(conversation.data)
        elif not self._packer.write(conversation.data, conversation.id):
            return Stored(self.output, None, (Notice("repeatsSkipped", 1),))
        return Stored(self.output)

    def _finish(self) -> None:
        if self._stream:
            final_newline = b"\n" if self._bundle.closing and not self.output else b""
            self._stream.write(self._bundle.closing + final_newline)
            self._stream.flush()

    def is_output(self, path: Path) -> bool:
        return self.output is not None and real(path) == real(self.output)


class FileSink(Sink):
    holds_one = True

    def __init__(self, destination: Destination, seal: Seal | None, beside: Beside | None) -> None:
        super().__init__()
        self._beside = beside
        self._destination, self._seal, self.output = destination, seal, destination.path

    def put(self, conversation: Serialized) -> Stored:
        path = self._destination.path
        data, files = conversation.data, dict[str, bytes]()
        if self._beside:
            data, files = self._beside.detached(data)
        for name, content in files.items():
            if not (file := reachable(path.with_name(name))).exists():
                with ExitStack() as stack:
                    self._destination._replace(path=file).open_file(stack).write(content)
        if self._already_holds(data):
            return Stored(path, None)
        with ExitStack() as stack:
            data = self._seal.applied(data) if self._seal else data
            self._destination.open_file(stack).write(data)
        return Stored(path)

    def _already_holds(self, data: bytes) -> bool:
        """Whether the file has these bytes, apart from the version of curtmap that wrote it."""
        try:
            held = patiently(self._destination.path.read_bytes)
        except OSError:
            return False
        if self._seal:
            return self._seal.holds(held, data)
        return held == data or _GENERATOR.sub(b"", held, 1) == _GENERATOR.sub(b"", data, 1)

    def is_output(self, path: Path) -> bool:
        return real(path) == real(self._destination.path)
