"""Take from an index what reading an unchanged source would give."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from curtmap import selection
from curtmap.inputs.files import Stamp
from curtmap.inputs.sources import Job, SkipIfUnchanged
from curtmap.inputs.walk import Input
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import Examined, Skipped

if TYPE_CHECKING:
    from curtmap.archive.index import Row

_SELECTING = (
    *("since", "until", "during", "agent", "model", "project", "file"),
    *("min_messages", "no_subagents"),
)
# These act only on the conversations that are selected.
_LATER = ("steps", "redact", "redact_personal", "redact_text", "allow_text", "omit")


class MustRead(Exception):
    """The index cannot stand in for a source."""


class Recall(NamedTuple):
    """How to get from the index what a command would take from a conversation."""

    value: Callable[["Row", str, Iterable[Job]], object]
    """Is given the row, its source's label and that source's jobs. It may raise `MustRead`."""
    parts: Sequence[str] = ()
    text: str = ""
    """A row that lacks a word of this has no parts, and `may_match` is false."""


def key_of(stamp: Stamp) -> str:
    return stamp.state + "+" * bool(stamp.shared_files)


def from_index(
    inputs: Sequence[Input], options: Options, recall: Recall | None = None
) -> SkipIfUnchanged | None:
    """Return what replaces a source by its outcomes, if an input has an index that is of use."""
    plain = Options()
    has_facts = any(getattr(options, name) for name in _SELECTING)
    free = (*_SELECTING, *_LATER, "sessions", "match", "sample", "passphrase")
    if evolve(options, **{name: getattr(plain, name) for name in free}) != plain:
        return None
    if any(getattr(options, name) for name in _LATER) or options.match:
        recall = None
    if not (recall or has_facts or options.sessions or options.match):
        return None
    from curtmap.archive import index

    text, parts = (recall.text, recall.parts) if recall else (options.match or "", ())
    known: dict[str, list[Row]] = {}
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            known |= index.read(given, ["facts"] * has_facts, text, parts)

    def outcome(row: "Row", label: str, jobs: Iterable[Job]) -> Job:
        place, aliases, notices = row.head
        source, aliases = label + place, tuple(aliases)
        if (
            (options.match and not row.may_match)
            or (options.sessions and not selection.may_be_wanted(aliases, options))
            or (has_facts and not selection.passes(_facts(row), options))
        ):
            return Skipped.because("notSelected", source, aliases)
        if not recall:
            raise MustRead
        notices = tuple(Notice(code, count, tuple(names)) for code, count, names in notices)
        return Examined(source, recall.value(row, source, jobs), notices, aliases)

    def skip(label: str, stamp: Stamp, jobs: Iterable[Job]) -> Iterable[Job]:
        rows = known.get(key_of(stamp), ())
        # A source that its id rules out counts once, however many conversations it has.
        if rows and not (options.sessions and rows[1:]):
            with suppress(Exception):  # `MustRead`, or a damaged row.
                return [outcome(row, label, jobs if len(rows) == 1 else ()) for row in rows]
        return jobs

    return skip if known else None


def _facts(row: "Row") -> selection.Facts:
    return selection.Facts(*json.loads(row.part("facts")))
