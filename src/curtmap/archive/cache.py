"""Remember what became of each source, so that an unchanged one need not be read again.

The cache holds digests, notice codes and counts: no text and no path. Without it, a run writes
the same files, and reports every loss as new.

A source is skipped if it, its attached files, its archived file, the flags, curtmap and its
plug-ins are unchanged, and it is over two seconds old. An export is judged whole, and a SQLite
store by session once its file or -wal file has changed. If two inputs hold one conversation with
different details and only one changes, the cache can affect whose details win, or delay a version.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from curtmap.archive.losses import LossRecord, ReportedLosses
from curtmap.archive.settings import is_repeatable, settings_of
from curtmap.errors import OutputError
from curtmap.inputs.files import Stamp
from curtmap.inputs.sources import CacheGroupMarker, CacheMarker, Job, SharedFilesMarker, Source
from curtmap.inputs.stamps import is_old_enough
from curtmap.notices import Notice, loss_digests
from curtmap.options import Options
from curtmap.outcomes import BatchNotices, Failure, PassedOver, Skipped, Unchanged
from curtmap.outputs.atomic import prepare_folder, replacing
from curtmap.outputs.destination import real

if TYPE_CHECKING:
    from curtmap.archive.files import Archive

T = TypeVar("T")

# Part of the checksum, so that a file of another layout counts as damaged.
_LAYOUT = 2
_MOST_ENTRIES = 500_000
_PLACE_IN_FILE = re.compile(r"\[\d+\]|:\d+")
_ABOUT_ONE_WRITE = ("nameTaken", "mergeRefused", "titleChanged", "fieldsReplaced")
Kind = Literal["stored", "skipped", "passedOver", "notices"]


class Row(NamedTuple):
    """What became of one conversation of a source."""

    kind: Kind
    place: str
    """Its index or line, if the source is a file of many."""
    id: str
    counts: dict[str, int]
    digests: dict[str, dict[str, int]]
    """By code, the digests of the losses among the counts."""
    kept_files: int
    output: str = ""
    """The digest of its file's name, or of its marker's if it is forgotten."""
    output_stamp: str = ""

    def notices(self) -> list[Notice]:
        return [
            Notice(code, count, digests=tuple(self.digests.get(code, {}).items()))
            for code, count in self.counts.items()
        ]


class Entry(NamedTuple):
    """What is known of one source."""

    states: Sequence[str] = ()
    """The digests of the stamps with which it may be skipped."""
    rows: Sequence[Row] = ()
    shared_files: Sequence[str] = ()
    """The keys of the files that it looked for in a shared folder."""


def default_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("curtmap", appauthor=False)


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


class Cache:
    """The record of one archive. `is_trusted` is False for a run that must read everything."""

    def __init__(
        self, folder: Path, output: Path, target: str, options: Options, *, is_trusted: bool
    ) -> None:
        self._path = folder / f"{digest(real(output), target)}.json"
        settings = settings_of(options) if is_repeatable(options) else os.urandom(8)
        self._settings, self._is_trusted = digest(settings), is_trusted
        self._entries, reported = _load(self._path)
        self._losses = ReportedLosses(reported)
        self._is_changed = False
        self._archive: Archive | None = None
        self._names: dict[str, str] = {}
        self._parsed_listing = cache(json.loads)
        self._open: CacheGroupMarker | None = None
        self._rows: list[Row] = []
        self._shared_files: list[str] = []

    def use(self, archive: "Archive") -> None:
        self._archive = archive
        self._names = {digest(name): name for name in archive.storage.names()}

    def skip_if_unchanged(self, label: str, stamp: Stamp, jobs: Iterable[Job]) -> Iterator[Job]:
        """Yield a group's earlier outcomes, or else its jobs between two markers."""
        key = digest(stamp.key)
        known = self._entries.get(key, Entry())
        may_skip = self._is_trusted and all(map(self._is_still_there, known.rows))
        is_same = may_skip and self._state(stamp, known) in known.states
        stamps = [stamp]
        if not is_same and stamp.make_exact and (exact := stamp.make_exact()):
            stamps.append(exact)
            is_same = may_skip and self._state(exact, known) in known.states
            if is_same:  # Spare the next run the exact stamp.
                self._remember(key, filter(is_old_enough, stamps), known)
        if is_same:
            # Take the id from a list of sources. Asking an iterator would read the file.
            first = jobs[0] if isinstance(jobs, list) else None
            id_ = first.id if isinstance(first, Source) else None
            yield from (self._outcome(key, label, row, id_) for row in known.rows)
            return
        yield CacheGroupMarker(key, tuple(filter(is_old_enough, stamps)), label)
        yield from jobs
        yield CacheGroupMarker()

    def _remember(self, key: str, stamps: Iterable[Stamp], entry: Entry) -> None:
        self._entries.pop(key, None)  # Move it last: `save` drops the first.
        self._entries[key] = entry._replace(states=[self._state(stamp, entry) for stamp in stamps])
        self._is_changed = True

    def _state(self, stamp: Stamp, entry: Entry) -> str:
        """Digest a stamp, the run's settings, and the shared files that the source looked for."""
        listing = self._parsed_listing(stamp.shared_files or "{}")
        files = [listing.get(key) for key in entry.shared_files]
        return digest(stamp.state, bool(stamp.shared_files), files, self._settings)

    def _is_still_there(self, row: Row) -> bool:
        if not row.output:
            return True
        name = self._names.get(row.output)
        return bool(name and self._archive and self._stamp(self._archive, name) == row.output_stamp)

    def _stamp(self, archive: "Archive", name: str) -> str:
        return digest(archive.storage.stamp(name))

    def _outcome(
        self, key: str, label: str, row: Row, id_: str | None
    ) -> Unchanged | Skipped | PassedOver | BatchNotices:
        label, id_ = label + row.place, id_ if digest(id_) == row.id else None
        notices = self._losses.news(key, row.id or key, row.notices(), row.kept_files)
        if row.kind == "stored":
            return Unchanged(label, notices, id_, self._names[row.output])
        if row.kind == "skipped":
            return Skipped(label, notices, (id_,) if id_ else ())
        return PassedOver(label) if row.kind == "passedOver" else BatchNotices(label, notices)

    def watch(self, results: Iterable[T | CacheMarker]) -> Iterator[T]:
        """Pass the results on, and track which source they come from, for `record`."""
        for result in results:
            if isinstance(result, SharedFilesMarker):
                self._shared_files += result.keys
            elif not isinstance(result, CacheGroupMarker):
                if isinstance(result, Failure):
                    self.distrust()
                yield result
            elif result.key:
                self._open, self._rows, self._shared_files = result, [], []
                self._losses.read_anew(result.key, result.key)
            elif self._open:
                entry = Entry((), self._rows, self._shared_files)
                self._remember(self._open.key, self._open.stamps, entry)
                self._open = None

    def distrust(self) -> None:
        """Have the next run read the source at hand again."""
        self._open = self._open and self._open._replace(stamps=())

    def record(
        self,
        kind: Kind,
        label: str,
        id_: str | None,
        notices: Sequence[Notice],
        kept_files: int = 0,
    ) -> tuple[Notice, ...]:
        """Remember an outcome. Return its notices, with the losses reported before as one note."""
        key, id_ = self._open.key if self._open else digest(label), digest(id_) if id_ else ""
        if self._open:
            place = label.removeprefix(self._open.label)
            place = place if _PLACE_IN_FILE.fullmatch(place) else ""
            counts = {n.code: n.count for n in notices if n.code not in _ABOUT_ONE_WRITE}
            digests = {n.code: dict(loss_digests(n)) for n in notices if loss_digests(n)}
            self._rows.append(Row(kind, place, id_, counts, digests, kept_files))
        if kind == "stored":  # One that a selection left out still has its losses.
            self._losses.read_anew(key, id_)
        return self._losses.news(key, id_ or key, notices, kept_files)

    def record_output(self, archive: "Archive", name: str) -> None:
        """Add its file to the conversation that was recorded last."""
        if self._open:
            stamp = self._stamp(archive, name)
            self._rows[-1] = self._rows[-1]._replace(output=digest(name), output_stamp=stamp)

    def save(self, *, are_losses_shown: bool) -> None:
        """Write the cache. Call it last: from then on, the losses that were shown are old."""
        reported = self._losses.record(are_shown=are_losses_shown)
        if self._is_changed or reported != self._losses.earlier:
            tables = [dict(list(t.items())[-_MOST_ENTRIES:]) for t in (self._entries, reported)]
            data = json.dumps(tables).encode()
            with suppress(OutputError, OSError):  # The next run then reads and reports again.
                prepare_folder(self._path.parent)
                with replacing(self._path) as stream:
                    stream.write(digest(_LAYOUT, data).encode() + b"\n" + data)


def _load(path: Path) -> tuple[dict[str, Entry], LossRecord]:
    """Return the entries by the key of their source, and the losses that have been reported."""
    with suppress(OSError, ValueError, TypeError):
        checksum, _, data = path.read_bytes().partition(b"\n")
        if checksum.decode() == digest(_LAYOUT, data):
            entries, reported = json.loads(data)
            return {
                key: Entry(states, [Row(*row) for row in rows], files)
                for key, (states, rows, files) in entries.items()
            }, reported
    return {}, {}
