"""The command line: arguments, progress, summary and exit codes."""

import errno
import gc
import io
import os
import signal
import sys
from typing import Any

_STREAMS = {"stdin": "r", "stdout": "w", "stderr": "w"}


def main() -> None:
    """Run the command, and end any failure in one line."""
    # Models hold no cycles, and frequent collections would double the time for a large file.
    gc.set_threshold(2_000_000)
    # Exiting in order removes drafts and temporary copies of the input.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    _replace_closed_streams()
    if sys.platform == "win32":
        _use_utf8_and_plain_pipes()
        _allow_colours()
    try:
        from curtmap.cli.commands import run

        gc.freeze()  # No collection need look at the imported modules.
        run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        _flush_streams()
        gc.freeze()  # Spares the interpreter a last collection on its way out.


def _replace_closed_streams() -> None:
    """Replace closed standard streams by ones that read as empty and fail when written to."""
    for name, mode in _STREAMS.items():
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), mode, closefd=False))


class _Pipe(io.FileIO):
    """A redirected stream on Windows, which calls a closed pipe an invalid argument."""

    def isatty(self) -> bool:
        return False  # Windows calls NUL a terminal, so a scheduled run would wait for an answer.

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None


def _use_utf8_and_plain_pipes() -> None:
    """Make redirected streams behave as on other systems. A console takes UTF-8 already."""
    for name, mode in _STREAMS.items():
        buffer = getattr(sys, name).buffer
        if isinstance(getattr(buffer, "raw", buffer), io.FileIO):  # A console has its own class.
            pipe = _Pipe(buffer.fileno(), mode, closefd=False)
            buffer = io.BufferedReader(pipe) if mode == "r" else io.BufferedWriter(pipe)
            text = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", "\n", line_buffering=True)
            setattr(sys, name, text)


def _allow_colours() -> None:
    """Have the older Windows console act on colour codes, which it would print."""
    if sys.platform == "win32" and sys.stdout.isatty():
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        if kernel.GetConsoleMode(console, ctypes.byref(mode)):
            kernel.SetConsoleMode(console, mode.value | 4)  # ENABLE_VIRTUAL_TERMINAL_PROCESSING


def _flush_streams() -> None:
    """Flush the output, so that Python does not report a closed pipe or full disk again on exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
