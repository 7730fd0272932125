"""Remember what became of each source, so that an unchanged one need not be read again.

The cache holds digests, notice codes and counts: no text and no path. Without it, a run writes
the same files.
"""

import hashlib
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from attrs import asdict, evolve

import curtmap
from curtmap import registry
from curtmap.archive.files import Archive
from curtmap.errors import OutputError
from curtmap.interfaces import Source, Stamp, settled
from curtmap.notices import Notice, without_reported
from curtmap.options import Options
from curtmap.outcomes import BatchNotices, Boundary, Failure, PassedOver, Skipped, Unchanged
from curtmap.outputs.atomic import prepare_folder, replacing
from curtmap.outputs.destination import real

T = TypeVar("T")

# A file can change again within one tick of its file system's clock, which on FAT is this long.
_SETTLING_SECONDS = 2
_MOST_ENTRIES = 500_000
_PLACE_IN_FILE = re.compile(r"\[\d+\]|:\d+")
Kind = Literal["stored", "skipped", "passedOver", "notices"]


class Row(NamedTuple):
    """What became of one conversation of a source."""

    kind: Kind
    place: str
    """Its index or line, if the source is a file of many."""
    id: str
    counts: dict[str, int]
    output: str = ""
    output_stamp: str = ""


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
        self._settings = _settings(options) if _is_repeatable(options) else os.urandom(8).hex()
        self._is_trusted = is_trusted
        self._entries = _load(self._path)
        self._is_changed = False
        self._archive: Archive | None = None
        self._names: dict[str, str] = {}
        self._open: Boundary | None = None
        self._rows: list[Row] = []
        self._earlier: dict[str, dict[str, int]] = {}

    def use(self, archive: Archive) -> None:
        self._archive, self._names = archive, {digest(name): name for name in archive.names}

    def skip_if_unchanged(
        self, label: str, stamp: Stamp, sources: Iterable[Source]
    ) -> Iterator[Source]:
        key = digest(stamp.key)
        known_states, rows = self._entries.get(key, ([], []))
        may_skip = self._is_trusted and all(map(self._is_still_there, rows))
        is_same = may_skip and self._state(stamp, rows) in known_states
        stamps = [stamp]
        if not is_same and stamp.make_exact and (exact := stamp.make_exact()):
            stamps.append(exact)
            is_same = may_skip and self._state(exact, rows) in known_states
            if is_same:  # Spare the next run the exact stamp.
                self._remember(key, _settled_stamps(stamps), rows)
        if is_same:
            # Take the id from a list of sources. Asking an iterator would read the file.
            id_ = sources[0].id if isinstance(sources, list) and sources else None
            yield from (settled(self._outcome(label, row, id_)) for row in rows)
            return
        yield settled(Boundary("", key, _settled_stamps(stamps), label))
        yield from sources
        yield settled(Boundary(""))

    def _remember(self, key: str, stamps: Iterable[Stamp], rows: list[Row]) -> None:
        self._entries.pop(key, None)  # Move it last: `save` drops the first.
        self._entries[key] = ([self._state(stamp, rows) for stamp in stamps], rows)
        self._is_changed = True

    def _state(self, stamp: Stamp, rows: list[Row]) -> str:
        """A new photo in a shared folder concerns only the sources that lacked one."""
        lacks_files = any("mediaMissing" in row.counts for row in rows)
        return digest(stamp.state, stamp.shared_files * lacks_files, self._settings)

    def _is_still_there(self, row: Row) -> bool:
        if row.kind != "stored":
            return True
        name = self._names.get(row.output)
        return bool(name and self._archive and self._stamp(self._archive, name) == row.output_stamp)

    def _stamp(self, archive: Archive, name: str) -> str:
        return digest(archive.storage.stamp(name))

    def _outcome(
        self, label: str, row: Row, id_: str | None
    ) -> Unchanged | Skipped | PassedOver | BatchNotices:
        label, id_ = label + row.place, id_ if digest(id_) == row.id else None
        notices = without_reported(map(Notice, row.counts, row.counts.values()), row.counts)
        if row.kind == "stored":
            return Unchanged(label, notices, id_, self._names[row.output])
        if row.kind == "skipped":
            return Skipped(label, notices, (id_,) if id_ else ())
        return PassedOver(label) if row.kind == "passedOver" else BatchNotices(label, notices)

    def watch(self, results: Iterable[T | Boundary]) -> Iterator[T]:
        """Pass the results on, and track which source they come from, for `record`."""
        for result in results:
            if not isinstance(result, Boundary):
                if isinstance(result, Failure):
                    self.distrust()
                yield result
            elif result.key:
                self._open, self._rows = result, []
                _, earlier = self._entries.get(result.key, ([], []))
                self._earlier = {row.id: row.counts for row in earlier}
            elif self._open:
                self._remember(self._open.key, self._open.stamps, self._rows)
                self._open, self._earlier = None, {}

    def distrust(self) -> None:
        """Have the next run read the source at hand again."""
        self._open = self._open and self._open._replace(stamps=())

    def earlier_counts(self, id_: str | None) -> dict[str, int] | None:
        """The notices of this conversation on the last run that read it, if they are known."""
        return self._earlier.get(digest(id_))

    def record(self, kind: Kind, label: str, id_: str | None, notices: Iterable[Notice]) -> None:
        if self._open:
            place = label.removeprefix(self._open.label)
            place = place if _PLACE_IN_FILE.fullmatch(place) else ""
            self._rows.append(Row(kind, place, digest(id_), {n.code: n.count for n in notices}))

    def record_output(self, archive: Archive, name: str) -> None:
        """Add its file to the conversation that was recorded last."""
        if self._open:
            stamp = self._stamp(archive, name)
            self._rows[-1] = self._rows[-1]._replace(output=digest(name), output_stamp=stamp)

    def save(self) -> None:
        if self._is_changed:
            data = json.dumps(dict(list(self._entries.items())[-_MOST_ENTRIES:])).encode()
            with suppress(OutputError, OSError):  # It costs the next run only time.
                prepare_folder(self._path.parent)
                with replacing(self._path) as stream:
                    stream.write(digest(data).encode() + b"\n" + data)


def _settled_stamps(stamps: Iterable[Stamp]) -> tuple[Stamp, ...]:
    """Those whose last change is old enough for the next one to show."""
    return tuple(s for s in stamps if abs(time.time() - s.changed_at) > _SETTLING_SECONDS)


def _load(path: Path) -> dict[str, tuple[list[str], list[Row]]]:
    """By key, the states in which a source may be skipped, and what became of it."""
    with suppress(OSError, ValueError, TypeError):
        checksum, _, data = path.read_bytes().partition(b"\n")
        if checksum.decode() == digest(data):
            entries = json.loads(data).items()
            return {key: (states, [Row(*row) for row in rows]) for key, (states, rows) in entries}
    return {}


def _is_repeatable(options: Options) -> bool:
    """A caller's functions may change, a selection must read all, and trust can expire."""
    return not (
        options.converters or options.steps or options.sessions or options.sample or options.trust
    )


def _settings(options: Options) -> str:
    """All that decides a result besides its source. A reinstall can keep the version number."""
    installed = os.stat(curtmap.__file__).st_mtime_ns
    pem_files = [
        options.sign_key,
        options.cert,
        options.decrypt_key,
        *options.encrypt_to,
        *options.trust,
    ]
    keys = [os.stat(file).st_ctime_ns for file in pem_files if file and os.path.exists(file)]
    return digest(
        asdict(evolve(options, passphrase=None)),
        keys,
        curtmap.__version__,
        installed,
        _plug_in_files(),
    )


def _plug_in_files() -> list[object]:
    places = (place for f in registry.plug_ins() for place in (f.reader, f.writer) if place)
    files = (sys.modules[place.partition(":")[0]].__file__ for place in places)
    return [(file, os.stat(file).st_mtime_ns) for file in files if file and os.path.isfile(file)]
