"""The command line: arguments, progress, summary and exit codes."""

import gc
import os
import signal
import sys


def main() -> None:
    """Run the command, and end any failure in one line."""
    # Models hold no cycles, and frequent collections would double the time for a large file.
    gc.set_threshold(2_000_000)
    # Exiting in order removes drafts and temporary copies of the input.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    _replace_closed_streams()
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
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), mode))


def _flush_streams() -> None:
    """Flush the output, so that Python does not report a closed pipe or full disk again on exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
