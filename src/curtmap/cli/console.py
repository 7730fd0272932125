"""All that the command prints."""

import re
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast
from unicodedata import category

from curtmap.batch.report import Item, Observer
from curtmap.errors import OutputError
from curtmap.notices import needs_attention
from curtmap.outcomes import BatchNotices, Examined
from curtmap.outputs.atomic import writing_errors
from curtmap.outputs.names import from_disk
from curtmap.removed import Removed
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps, escaped

_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_JOINERS = "\u200c\u200d"
_LONGEST_TITLE = 50


def printable(text: str) -> str:
    """Escape the characters of a text that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else c.encode("unicode_escape").decode() for c in text)


def _is_harmless(character: str) -> bool:
    return character in _JOINERS or category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp")


def say(line: str) -> None:
    """Print a line of the result."""
    write_stdout(f"{printable(line)}\n".encode())


def printable_json(text: str) -> str:
    """Escape what a terminal would act on in JSON text, which leaves its value the same."""
    return escaped(text, lambda c: c == "\n" or _is_harmless(c))


def say_json(value: Json) -> None:
    write_stdout(f"{printable_json(dumps(value, indent='  '))}\n".encode())


def write_stdout(data: bytes) -> None:
    with writing_errors("stdout"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def warn(line: str) -> bool:
    """Print a line on stderr, and return whether that worked."""
    with suppress(OSError):  # Nobody is listening, but the work and the exit code still count.
        print(printable(line), file=sys.stderr, flush=True)
        return sys.stderr is not None
    return False


def stdout_stream() -> IO[bytes]:
    return cast("IO[bytes]", _Terminal()) if sys.stdout.isatty() else sys.stdout.buffer


class _Terminal:
    """Stdout, with an escape for each control character. In JSON, that keeps the value."""

    def write(self, data: bytes) -> None:
        text = re.sub(_CONTROL, lambda c: f"\\u{ord(c[0]):04x}", data.decode(errors="replace"))
        sys.stdout.buffer.write(text.encode())

    def flush(self) -> None:
        sys.stdout.buffer.flush()


class Console(Observer):
    """Shows a run: failures as they happen, progress on a terminal, and notices at the end."""

    def __init__(
        self, *, quiet: bool, verbose: bool, keeps_items: bool = False, explains: bool = False
    ) -> None:
        super().__init__(keeps_items=keeps_items)
        self._quiet, self._verbose, self._explains = quiet, verbose, explains
        self.wants_total = not quiet and sys.stderr.isatty()
        self._bar: Any = None
        self._with_losses: dict[str, None] = {}
        self._stdout_is_open = True

    def expect(self, sources: int | None) -> None:
        if self.wants_total and sources != 1:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # Its thread would make forking a worker unsafe.
            self._bar = tqdm(total=sources, unit=" inputs", leave=False)

    def advance(self, sources: int) -> None:
        if self._bar is not None:
            self._bar.update(sources)

    def failure(self, message: str) -> None:
        self._clear_bar()
        warn(message)

    def explain(self, source: str, removed: Removed) -> None:
        if self._explains and (lines := removed.lines()):
            self._clear_bar()
            warn(f"redacted in {source}:")
            for line in lines:
                warn(f"  {line}")

    def written(self, path: Path) -> None:
        if sys.stdout.isatty():
            self._clear_bar()
        try:
            if self._stdout_is_open:
                say(from_disk(path))
        except (BrokenPipeError, OutputError):
            self._stdout_is_open = False  # The files matter more than the list of them.

    def _clear_bar(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def add(self, item: Item) -> None:
        super().add(item)
        if any(notice.is_loss for notice in item.notices):
            self._with_losses[item.source] = None

    def values(self, outcomes: Iterable[Any]) -> Iterator[Any]:
        """Yield what was taken from each conversation, and count only its losses."""
        for outcome in outcomes:
            if isinstance(outcome, Examined):
                if losses := [notice for notice in outcome.notices if notice.is_loss]:
                    self.note(BatchNotices(outcome.source, tuple(losses)))
                yield outcome.value
            else:
                self.note(outcome)

    def where_lost(self) -> str:
        """The first few sources that had a loss, as the end of a sentence."""
        named, others = list(self._with_losses)[:3], len(self._with_losses) - 3
        return f" in {', '.join(named)}" * bool(named) + f" and {others} more" * (others > 0)

    def show_notices(self, *, losses_always: bool = False) -> bool:
        """Print the notices, and return whether the losses were shown.

        Losses come first, then the notes that need a look. The others share one line.
        """
        losses = [notice for notice in self.report.notices if notice.is_loss]
        notes = [] if self._quiet else [n for n in self.report.notices if not n.is_loss]
        routine = [] if self._verbose else [n for n in notes if not needs_attention(n.code)]
        routine = routine if len(routine) > 1 else []
        lines = (f"lost: {notice.message} [{notice.code}]" for notice in losses)
        are_shown = (losses_always or not self._quiet) and all(map(warn, lines))
        for notice in (notice for notice in notes if notice not in routine):
            warn(f"note: {notice.message} [{notice.code}]")
        if routine:
            counts = ", ".join(f"{notice.code} {notice.count}" for notice in routine)
            warn(f"note: routine details that need no action (-v explains each): {counts}")
        return are_shown

    def show_summary(self) -> None:
        report = self.report
        if not self._quiet:
            archived = "archivedSessions" in report.counts
            warn(
                f"{report.converted} converted, {report.unchanged} unchanged, "
                f"{report.skipped} skipped{' (see --archived)' * archived}, {report.failed} failed"
            )


def say_table(rows: Sequence[Sequence[str]], right_aligned: Container[int]) -> None:
    columns = enumerate(zip(*rows, strict=True))
    padded = [_padded(cells, number in right_aligned) for number, cells in columns]
    lines = ("  ".join(cells).rstrip() + "\n" for cells in zip(*padded, strict=True))
    write_stdout("".join(lines).encode())


def _padded(column: Sequence[str], to_the_right: bool) -> list[str]:
    whole = "".join(column)
    cells = column if whole.isprintable() else list(map(printable, column))
    widths = list(map(len if whole.isascii() else _width, cells))
    widest, pad = max(widths), str.rjust if to_the_right else str.ljust
    return [pad(cell, len(cell) + widest - n) for cell, n in zip(cells, widths, strict=True)]


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(_width(printable(cell)) for cell in column) for column in zip(*rows, strict=True)]


def shortened(text: str, width: int) -> str:
    """Cut a text so that it takes at most this many columns of a terminal."""
    cuts = (text[:end] + "…" * (end < len(text)) for end in range(min(len(text), width), -1, -1))
    return next(cut for cut in cuts if _width(printable(cut)) <= width)


def short_title(title: str) -> str:
    title = " ".join(title.split())
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"


def _width(text: str) -> int:
    if text.isascii() or text.replace("…", "").isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)
