"""Walk the inputs through folders, zips and gzip files, and yield the sources in them."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import IO

from curtmap import registry
from curtmap.context import Context, take_notices
from curtmap.conversation.naming import FORGOTTEN_PREFIX
from curtmap.errors import InputError, LimitError, out_of_memory
from curtmap.inputs import detect, files
from curtmap.inputs.disk import extended, real_path
from curtmap.inputs.files import DiskFolder, File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import (
    CachedGroup,
    CacheGroupMarker,
    Found,
    Job,
    SkipIfUnchanged,
    Source,
)
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import BatchNotices, Failure, PassedOver

Input = str | os.PathLike[str] | IO[bytes]

STDIN = "-"
_MOST_WRAPPINGS = 4
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")


def label_of(given: Input) -> str:
    if not isinstance(given, str | os.PathLike):
        return "the stream"
    return "stdin" if given == STDIN else os.fspath(given)


class Walk:
    """Yields jobs lazily and in a fixed order: sources, and outcomes that are known at once."""

    def __init__(
        self,
        options: Options,
        is_output: Callable[[Path], bool] | None = None,
        skip_if_unchanged: SkipIfUnchanged | None = None,
    ) -> None:
        self._options, self._context = options, Context(options)
        self._is_output, self._skip_if_unchanged = is_output, skip_if_unchanged
        self._walked: set[str] = set()
        self._has_one_input = self._has_found = False
        self._why_empty = ""
        # Files named from one folder share it, so that what lies beside them is stamped once.
        self._disk_folder = cache(DiskFolder)

    def sources(self, inputs: Iterable[Input], *, may_be_empty: bool = False) -> Iterator[Job]:
        """Yield the jobs. If there are none for a cause that the walk has seen, yield a failure."""
        inputs = list(inputs)
        self._has_one_input = len(inputs) == 1
        for given in inputs:
            for job in _guarded(label_of(given), self._named(given)):
                self._has_found = self._has_found or not isinstance(job, PassedOver)
                yield job
        if self._why_empty and not (self._has_found or may_be_empty):
            label = label_of(inputs[0]) if self._has_one_input else "the inputs"
            yield Failure(label, InputError(self._why_empty))

    def _named(self, given: Input) -> Iterator[Job]:
        label = label_of(given)
        if not isinstance(given, str | os.PathLike):
            yield from self._stream(label, lambda: nullcontext(given))
            return
        if given == STDIN:
            yield from self._stream(label, lambda: nullcontext(sys.stdin.buffer))
            return
        with files.reading_errors():
            path, status = Path(given), os.stat(extended(os.fspath(given)))
        if stat.S_ISDIR(status.st_mode):
            yield from self._named_folder(DiskFolder(path), 0)
        elif stat.S_ISREG(status.st_mode):
            yield from self.file(self._disk_folder(path.parent).file_with_status(path.name, status))
        else:
            yield from self._stream(label, partial(files.open_binary, path))

    def _stream(
        self, label: str, opener: Callable[[], AbstractContextManager[IO[bytes]]]
    ) -> Iterator[Job]:
        """Walk a copy of a pipe, since telling its format takes more than one look."""
        pipe = File(label=label, name="", size=0, opener=opener, portable=False)
        with files.on_disk(pipe, limit=self._options.max_size) as copy:
            yield from self.file(copy)

    def _entry(self, entry: File | Folder, wrappings: int) -> Iterator[Job]:
        """Walk a file or folder that the user did not name."""
        if self._is_own_output(entry):
            return iter(())
        if detect.must_not_open(entry.name):
            return iter([PassedOver(entry.label)])
        if isinstance(entry, Folder):
            return _guarded(entry.label, self._folder(entry, wrappings))
        return _guarded(entry.label, self.file(entry, named=False, wrappings=wrappings))

    def _is_own_output(self, entry: File | Folder) -> bool:
        if self._is_output and (path := entry.path) and self._is_output(path):
            self._why_empty = "nothing here to read but this run's own output; give another -o"
            return True
        return False

    def _named_folder(self, folder: Folder, wrappings: int) -> Iterator[Job]:
        """Walk a folder that the user named. Our own chat lines are read if they are all of it."""
        file = detect.lone_chat_lines(folder) if self._has_one_input else None
        if file and not self._is_own_output(file):
            return _guarded(file.label, self.file(file, wrappings=wrappings))
        return self._folder(folder, wrappings)

    def _folder(self, folder: Folder, wrappings: int) -> Iterator[Job]:
        if folder.path:  # Links can lead in a circle.
            if (real := real_path(folder.path)) in self._walked:
                return
            self._walked.add(real)
        if claim := detect.claim_folder(folder, self._context):
            if self._options.from_format in (None, claim[0]):
                yield from self._store(folder.label, self._claimed(folder.label, claim, wrappings))
            else:
                yield from self._store_in_other_format(folder.label, claim[1], wrappings)
            return
        if self._skip_if_unchanged and isinstance(folder, DiskFolder):
            yield from self._changed_in(folder, self._skip_if_unchanged)
        else:
            for name in folder.names():
                yield from self._listed(folder, name, wrappings)

    def _changed_in(self, folder: DiskFolder, skip: SkipIfUnchanged) -> Iterator[Job]:
        """Walk a folder, and look no closer at an unchanged .curt. An archive has thousands."""
        from curtmap.inputs.exports import surroundings_stamp
        from curtmap.inputs.stamps import stamp_of

        without_cache, is_output = Walk(self._options, self._is_output), self._is_output
        for name in folder.names():
            is_curt = name.endswith(".curt") and not name.startswith(".")
            is_input = is_curt and not (is_output and is_output(folder.path / name))
            own = folder.stamp_of_file(name) if is_input else None
            # This covers what `document_stamp` would, but is cheaper. Whatever the file's name, it
            # may turn out to be an export that reads the files around it.
            if own and (stamp := stamp_of(own, surroundings_stamp(folder))):
                jobs = without_cache._listed(folder, name, wrappings=0)
                yield from skip(folder.label_of(name), stamp, jobs)
            else:
                yield from self._listed(folder, name, wrappings=0)

    def _listed(self, folder: Folder, name: str, wrappings: int) -> Iterator[Job]:
        entries = folder.entries(name)
        if not entries and folder.path and not name.startswith("."):
            yield _out_of_reach(folder.path / name, os.path.join(folder.label, name))
        for entry in () if name == "__MACOSX" or _is_database_log(name, folder) else entries:
            if isinstance(entry, Folder):
                entry.walked_from = folder
            if name.startswith("."):
                yield from self._hidden(entry, wrappings)
            else:
                yield from self._entry(entry, wrappings)

    def _store(self, label: str, jobs: Iterator[Job]) -> Iterator[Job]:
        """Yield the jobs of a store or an export, and a notice if none can be a conversation."""
        is_empty = True
        for job in jobs:
            is_empty = is_empty and isinstance(job, BatchNotices | PassedOver | CacheGroupMarker)
            yield job
        if is_empty:
            yield BatchNotices(label, (Notice("emptyStore", 1),))

    def _store_in_other_format(self, label: str, found: Found, wrappings: int) -> Iterator[Job]:
        """Pass over a store that `--from` excludes, but not the other files that lie in it."""
        yield PassedOver(label)
        for item in found:
            take_notices(self._context)  # They are about the store.
            if isinstance(item, File | Folder):
                yield from self._entry(item, wrappings)
            elif isinstance(item, Failure) and os.path.isdir(item.source):
                yield item  # A folder that cannot be read may hold any format.
        take_notices(self._context)

    def _hidden(self, entry: File | Folder, wrappings: int) -> Iterator[Job]:
        """Pass over a hidden entry, with a notice if it is a store, as stores often are."""
        if entry.name.startswith(FORGOTTEN_PREFIX) and not self._options.from_format:
            self._why_empty = self._why_empty or "this archive is empty, after `curtmap forget`"
        if not (isinstance(entry, Folder) and detect.claim_folder(entry, Context(self._options))):
            return
        if entry.path:
            yield PassedOver(entry.label, (Notice("hiddenStores", 1),))
        else:  # Zipping a store leaves its name at the top.
            yield from self._entry(entry, wrappings)

    def file(self, file: File, *, named: bool = True, wrappings: int = 0) -> Iterator[Job]:
        options = self._options
        is_forced = named and bool(options.from_format)
        probe = Probe(file, named=named, is_forced=is_forced, limit=options.max_size)
        # An archive has thousands of documents. An unchanged .curt need not even be opened, and
        # the others are spared detection, which reads a document that is one line to its end.
        if self._skip_if_unchanged and detect.looks_like_document(probe):
            jobs = self._without_cache(probe, wrappings)
            group = CachedGroup(file.label, partial(detect.document_stamp, probe), jobs)
            yield from self._group(group, "", named)
        elif not probe.head.startswith((files.GZIP_MAGIC, *_ZIP_MAGIC)):
            yield from self._plain_file(probe, wrappings)
        elif wrappings == _MOST_WRAPPINGS:
            raise LimitError(f"archives are nested past the limit of {_MOST_WRAPPINGS} levels")
        elif probe.head.startswith(files.GZIP_MAGIC):
            yield from self.file(files.gunzipped(file), named=named, wrappings=wrappings + 1)
        else:
            from curtmap.inputs.zips import open_zip

            with open_zip(file, options.max_size) as root:
                walk = self._named_folder if named else self._folder
                yield from walk(root, wrappings + 1)

    def _without_cache(self, probe: Probe, wrappings: int) -> Iterator[Job]:
        walk = Walk(self._options, self._is_output)
        yield from walk.file(probe.file, named=probe.named, wrappings=wrappings)

    def _plain_file(self, probe: Probe, wrappings: int) -> Iterator[Job]:
        claim = detect.claim_file(probe, self._context)
        yield from self._claimed(probe.file.label, claim, wrappings, named=probe.named)

    def _claimed(
        self, label: str, claim: detect.Claim, wrappings: int, *, named: bool = False
    ) -> Iterator[Job]:
        format_, found = claim
        for item in found:
            yield from self._reader_notices(label)
            if isinstance(item, CachedGroup):
                yield from self._group(item, format_, named)
            elif isinstance(item, File | Folder):
                yield from self._entry(item, wrappings)
            elif isinstance(item, Probe):
                yield from _guarded(item.file.label, self._plain_file(item, wrappings))
            else:
                yield item
        yield from self._reader_notices(label)

    def _group(self, group: CachedGroup, format_: str, named: bool) -> Iterable[Job]:
        tagged = (
            job._replace(format=format_) if format_ and isinstance(job, Source) else job
            for job in group.contents
        )
        # A file that breaks off fails within its group, or the part before would pass for all.
        jobs = list(tagged) if isinstance(group.contents, list) else _guarded(group.label, tagged)
        if not self._skip_if_unchanged:
            return jobs
        from curtmap.inputs.stamps import stamp_of

        stamp = stamp_of(group.make_stamp(), values=(format_, named))
        return self._skip_if_unchanged(group.label, stamp, jobs) if stamp else jobs

    def _reader_notices(self, label: str) -> list[BatchNotices]:
        notices = take_notices(self._context)
        return [BatchNotices(label, notices)] if notices else []


def _is_database_log(name: str, folder: Folder) -> bool:
    """Whether SQLite keeps the file beside a database. Merely reading a database leaves two."""
    found = re.fullmatch(r"(.+\.(?:db|sqlite3?))-(?:wal|shm)", name)
    return bool(found and folder.file(found[1]) and folder.file(name))


def _out_of_reach(path: Path, label: str) -> Failure | PassedOver:
    """Judge a device or a dead link in a folder that is no store."""
    try:
        path.stat()
    except OSError as error:
        is_ours = any(detect.has_suffix(path.name, format_) for format_ in registry.formats())
        if is_ours or isinstance(error, PermissionError):
            return Failure(label, files.unreadable(error))
    return PassedOver(label)


def _guarded(label: str, jobs: Iterator[Job]) -> Iterator[Job]:
    """Yield the jobs, and a failure in place of an error that ends them."""
    try:
        yield from jobs
    except InputError as error:
        yield Failure(label, error)
    except MemoryError:
        yield Failure(label, out_of_memory())
