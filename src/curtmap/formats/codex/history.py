"""Join a thread's files into one list of lines, and tell which lines it inherited.

Older versions do not mark the end of the lines that a fork copied, so the two files are compared.
Without the parent's, the copy ends at the last reply before the first pause of over a second, and a
subagent keeps it.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from curtmap.context import Context
from curtmap.converters import wire_converter
from curtmap.errors import InputError
from curtmap.formats.codex import rollouts
from curtmap.formats.codex.items import fingerprint
from curtmap.formats.codex.threads import Rollout, Thread
from curtmap.inputs.files import File
from curtmap.wire.hooks import structurer
from curtmap.wire.streams import line_objects
from curtmap.wire.times import parse_date
from curtmap_models.codex import Header, HeaderLine, ItemLine, Line, LineBase

# A copy is written in one burst. A longer pause, in milliseconds, is a person's or a model's.
_LONGEST_PAUSE_IN_A_COPY = 1000


class Entry(NamedTuple):
    line: LineBase
    inherited_from: str | None = None


class History(NamedTuple):
    header: Header
    entries: list[Entry]
    abandoned: list[list[Entry]]
    """The branches that rewinds left in earlier files. Each inherits the lines before the cut."""


def read_history(thread: Thread, context: Context) -> History:
    entries: list[Entry] = []
    abandoned: list[list[Entry]] = []
    header, base = None, thread.chain[0].base
    missing = [base.thread_id] if base else []
    for rollout, end in zip(thread.chain, _ends(thread.chain), strict=True):
        is_own = rollout.thread_id == thread.id
        try:
            lines, rest = _split(_lines(rollout.file, context), end)
        except InputError:
            if rollout is thread.chain[-1]:
                raise
            missing.append(rollout.file_id)
            continue
        if end is not None and max((line.ordinal or 0 for line in lines), default=0) < end - 1:
            missing.append(rollout.file_id)
        if is_own:
            own = lines[0].payload if lines and isinstance(lines[0], HeaderLine) else Header()
            header = header or own
            entries += _own_entries(lines, own, rollout, thread.original, context)
            if branch := list(map(Entry, rest)):
                abandoned.append([*(Entry(e.line, rollout.file.name) for e in entries), *branch])
        else:
            entries += (Entry(line, rollout.thread_id) for line in lines)
    for file in thread.abandoned:
        # Damage in a file that gives no message is a loss only if all is to be kept.
        if not context.options.keep_all:
            abandoned.append(list(map(Entry, _lines_if_readable(file, context))))
            continue
        try:
            abandoned.append(list(map(Entry, _lines(file, context))))
        except InputError:
            missing.append(file.name)
    context.note("historyMissing", bool(missing), about=missing)
    return History(header or Header(), entries, abandoned)


def _ends(files: list[Rollout]) -> list[int | None]:
    """Return for each file the first ordinal that is no longer part of the thread."""
    ends: list[int | None] = [None]
    for rollout in reversed(files[1:]):
        stated = rollout.base.end_ordinal_exclusive if rollout.base else None
        ends.append(min((end for end in (stated, ends[-1]) if end is not None), default=None))
    return ends[::-1]


def _lines(file: File, context: Context) -> Iterator[LineBase]:
    to_line = structurer(Line, wire_converter(context.options))
    values = line_objects(rollouts.read_lines(file, context.options.max_size), context)
    return map(to_line, map(rollouts.wrapped, values))


def _lines_if_readable(file: File, context: Context) -> list[LineBase]:
    """Read a file that gives the conversation no message, and so count none of its damage."""
    with suppress(InputError):
        return list(_lines(file, Context(context.options)))
    return []


def _split(lines: Iterator[LineBase], end: int | None) -> tuple[list[LineBase], Iterator[LineBase]]:
    """Cut before the first line that reaches an ordinal. Ordinals can repeat in a damaged file."""
    before: list[LineBase] = []
    for line in lines:
        if end is not None and (line.ordinal or 0) >= end:
            return before, chain([line], lines)
        before.append(line)
    return before, iter(())


def _own_entries(
    lines: list[LineBase], header: Header, rollout: Rollout, original: File | None, context: Context
) -> Iterator[Entry]:
    count, parent = 0, rollout.copy_of
    if (start := header.subagent_history_start_ordinal) is not None:
        count = len(_split(iter(lines), start)[0])
        parent = header.forked_from_id or header.parent_thread_id or "unknown"
    elif parent and original and (originals := _lines_if_readable(original, context)):
        count = _copied_by_comparison(lines, originals)
    elif parent and any(isinstance(line, HeaderLine) for line in lines[1:2]):
        count = _copied_by_time(lines)
    return (Entry(line, parent if at < count else None) for at, line in enumerate(lines))


def _items(lines: list[LineBase]) -> Iterator[tuple[int, ItemLine, bool]]:
    """Yield each item with its position, and whether a pause came before it."""
    previous = None
    for position, line in enumerate(lines):
        if isinstance(line, ItemLine):
            time = parse_date(line.timestamp)
            is_late = bool(time and previous and time - previous > _LONGEST_PAUSE_IN_A_COPY)
            yield position, line, is_late
            previous = time


def _copied_by_comparison(lines: list[LineBase], originals: list[LineBase]) -> int:
    """Count the lines at the start of a fork that are its parent's."""
    unmatched = Counter(fingerprint(x.payload) for x in originals if isinstance(x, ItemLine))
    for position, line, is_late in _items(lines):
        key = fingerprint(line.payload)
        # The fork's first prompt may be one that its parent has too, such as "Go on".
        if not unmatched[key] or (is_late and line.payload.role == "user"):
            return position
        unmatched[key] -= 1
    return len(lines)


def _copied_by_time(lines: list[LineBase]) -> int:
    """Count a fork's copied lines without its parent: up to the opening burst's last reply."""
    count = 0
    for position, line, is_late in _items(lines):
        if is_late:
            break
        if line.payload.role not in ("user", "developer"):
            count = position + 1
    return count
