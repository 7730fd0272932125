"""The command line: arguments, progress, summary and exit codes."""

import gc
import os
import sys


def main() -> None:
    """Run the command, and end any failure in one line."""
    # Models hold no cycles, and frequent collections would double the time for a large file.
    gc.set_threshold(2_000_000)
    try:
        from curtmap.cli.commands import run

        gc.freeze()  # No collection need look at the imported modules.
        run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        _flush_stdout()
        gc.freeze()  # Spares the interpreter a last collection on its way out.


def _flush_stdout() -> None:
    """Without this, the interpreter would report a closed pipe or a full disk again on exit."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
