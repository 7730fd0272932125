"""Walk the inputs through folders, zips and gzip files, and yield the sources in them."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import IO

from curtmap import registry
from curtmap.context import Context, take_notices
from curtmap.errors import InputError, LimitError
from curtmap.inputs import detect
from curtmap.inputs.chat_lines import lone_chat_lines
from curtmap.inputs.files import (
    DiskFolder,
    File,
    Folder,
    gunzipped,
    on_disk,
    open_binary,
    reading_errors,
    unreadable,
)
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import Unit, stamp_of
from curtmap.interfaces import Found, SkipIfUnchanged, Source, settled
from curtmap.limits import out_of_memory
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import BatchNotices, Boundary, Failure, NoConversation, PassedOver

Input = str | os.PathLike[str] | IO[bytes]

STDIN = "-"
_MOST_WRAPPINGS = 4
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP_MAGIC = b"\x1f\x8b"


def label_of(given: Input) -> str:
    if not isinstance(given, str | os.PathLike):
        return "the stream"
    return "stdin" if given == STDIN else os.fspath(given)


class Walk:
    """Yields sources lazily and in a fixed order. A failure to walk something is a source too."""

    def __init__(
        self,
        options: Options,
        is_output: Callable[[Path], bool] | None = None,
        skip_if_unchanged: SkipIfUnchanged | None = None,
    ) -> None:
        self._options, self._context = options, Context(options)
        self._is_output, self._skip_if_unchanged = is_output, skip_if_unchanged
        self._walked: set[str] = set()
        self._has_one_input = False
        # Files named from one folder share it, so that what lies beside them is stamped once.
        self._disk_folder = cache(DiskFolder)

    def sources(self, inputs: Iterable[Input]) -> Iterator[Source]:
        inputs = list(inputs)
        self._has_one_input = len(inputs) == 1
        for given in inputs:
            yield from _guarded(label_of(given), self._named(given))

    def _named(self, given: Input) -> Iterator[Source]:
        label = label_of(given)
        if not isinstance(given, str | os.PathLike):
            yield from self._stream(label, lambda: nullcontext(given))
            return
        if given == STDIN:
            yield from self._stream(label, lambda: nullcontext(sys.stdin.buffer))
            return
        with reading_errors():
            path, status = Path(given), os.stat(given)
        if stat.S_ISDIR(status.st_mode):
            yield from self._named_folder(DiskFolder(path), 0)
        elif stat.S_ISREG(status.st_mode):
            yield from self.file(self._disk_folder(path.parent).file_with_status(path.name, status))
        else:
            yield from self._stream(label, partial(open_binary, path))

    def _stream(
        self, label: str, opener: Callable[[], AbstractContextManager[IO[bytes]]]
    ) -> Iterator[Source]:
        """A pipe can be read only once, and telling its format takes several looks."""
        pipe = File(label=label, name="", size=0, opener=opener, portable=False)
        with on_disk(pipe, limit=self._options.max_size) as copy:
            yield from self.file(copy)

    def _entry(self, entry: File | Folder, wrappings: int) -> Iterator[Source]:
        """The sources of something that the user did not name."""
        if entry.path and self._is_output and self._is_output(entry.path):
            return iter(())
        if detect.must_not_open(entry.name):
            return iter([settled(PassedOver(entry.label))])
        if isinstance(entry, Folder):
            return _guarded(entry.label, self._folder(entry, wrappings))
        return _guarded(entry.label, self.file(entry, named=False, wrappings=wrappings))

    def _named_folder(self, folder: Folder, wrappings: int) -> Iterator[Source]:
        """Our own chat lines are passed over in a folder, unless they are all the input."""
        file = lone_chat_lines(folder) if self._has_one_input else None
        if file and not (file.path and self._is_output and self._is_output(file.path)):
            return _guarded(file.label, self.file(file, wrappings=wrappings))
        return self._folder(folder, wrappings)

    def _folder(self, folder: Folder, wrappings: int) -> Iterator[Source]:
        if folder.path:  # Links can lead in a circle.
            if (real := os.path.realpath(folder.path)) in self._walked:
                return
            self._walked.add(real)
        if claim := detect.claim_folder(folder, self._context):
            if self._options.from_format in (None, claim[0]):
                yield from self._store(folder.label, self._claimed(folder.label, claim, wrappings))
            else:
                yield from self._store_in_other_format(folder.label, claim[1], wrappings)
            return
        for name in folder.names():
            entries = folder.entries(name)
            if not entries and folder.path and not name.startswith("."):
                yield settled(_out_of_reach(folder.path / name, os.path.join(folder.label, name)))
            for entry in entries if name != "__MACOSX" else ():
                if name.startswith("."):
                    yield from self._hidden(entry, wrappings)
                else:
                    yield from self._entry(entry, wrappings)

    def _store(self, label: str, sources: Iterator[Source]) -> Iterator[Source]:
        """The sources of a store or an export, with a notice if none can be a conversation."""
        is_empty = True
        for source in sources:
            if is_empty:
                outcomes = source.load(self._context) if source.is_settled else [source]
                is_empty = all(
                    isinstance(o, BatchNotices | PassedOver | Boundary) for o in outcomes
                )
            yield source
        if is_empty:
            yield settled(BatchNotices(label, (Notice("emptyStore", 1),)))

    def _store_in_other_format(self, label: str, found: Found, wrappings: int) -> Iterator[Source]:
        """Pass over a store that `--from` excludes, but not the other files that lie in it."""
        yield settled(PassedOver(label))
        for item in found:
            take_notices(self._context)  # They are about the store.
            if isinstance(item, File | Folder):
                yield from self._entry(item, wrappings)
            elif isinstance(item, Failure) and os.path.isdir(item.source):
                yield settled(item)  # A folder that cannot be read may hold any format.
        take_notices(self._context)

    def _hidden(self, entry: File | Folder, wrappings: int) -> Iterator[Source]:
        """Hidden things are not inputs. But a store is often hidden, and must not go unnoticed."""
        if not (isinstance(entry, Folder) and detect.claim_folder(entry, Context(self._options))):
            return
        if entry.path:
            yield settled(PassedOver(entry.label, (Notice("hiddenStores", 1),)))
        else:  # Zipping a store leaves its name at the top.
            yield from self._entry(entry, wrappings)

    def file(self, file: File, *, named: bool = True, wrappings: int = 0) -> Iterator[Source]:
        options = self._options
        is_forced = named and bool(options.from_format)
        probe = Probe(file, named=named, is_forced=is_forced, limit=options.max_size)
        if not probe.head.startswith((_GZIP_MAGIC, *_ZIP_MAGIC)):
            yield from self._plain_file(probe, wrappings)
        elif wrappings == _MOST_WRAPPINGS:
            raise LimitError(f"archives are nested past the limit of {_MOST_WRAPPINGS} levels")
        elif probe.head.startswith(_GZIP_MAGIC):
            yield from self.file(gunzipped(file), named=named, wrappings=wrappings + 1)
        else:
            from curtmap.inputs.zips import open_zip

            with open_zip(file, options.max_size) as root:
                walk = self._named_folder if named else self._folder
                yield from walk(root, wrappings + 1)

    def _plain_file(self, probe: Probe, wrappings: int) -> Iterator[Source]:
        def detected(*, may_skip: bool) -> Iterator[Source]:
            claim = detect.claim_file(probe, self._context)
            return self._claimed(label, claim, wrappings, named=probe.named, may_skip=may_skip)

        label = probe.file.label
        if self._skip_if_unchanged and detect.looks_like_document(probe):
            # Detection reads a document that is one line to its end, so it waits for a miss too.
            def sources() -> Iterator[Source]:
                yield from detected(may_skip=False)

            unit = Unit(label, partial(detect.document_stamp, probe), sources())
            return self._unit(unit, None, named=probe.named, may_skip=True)
        return detected(may_skip=True)

    def _claimed(
        self,
        label: str,
        claim: detect.Claim,
        wrappings: int,
        *,
        named: bool = False,
        may_skip: bool = True,
    ) -> Iterator[Source]:
        format_, found = claim
        for item in found:
            yield from self._reader_notices(label)
            if isinstance(item, File | Folder):
                yield from self._entry(item, wrappings)
            elif isinstance(item, Unit):
                yield from self._unit(item, format_, named=named, may_skip=may_skip)
            elif isinstance(item, Source) and item.stamp:
                yield from self._unit(_as_unit(item), format_, named=named, may_skip=may_skip)
            else:
                yield _as_source(item, format_)
        yield from self._reader_notices(label)

    def _unit(
        self, unit: Unit, format_: str | None, *, named: bool, may_skip: bool
    ) -> Iterator[Source]:
        skip = self._skip_if_unchanged if may_skip else None
        stamp = stamp_of(unit.make_stamp(), values=(format_, named)) if skip else None
        sources: Iterable[Source]
        if isinstance(unit.contents, Source):
            sources = [unit.contents._replace(format=format_, stamp=None)]
        else:
            # A file that breaks off fails within its unit, or the part before would pass for all.
            sources = _guarded(unit.label, (_as_source(item, format_) for item in unit.contents))
        yield from skip(unit.label, stamp, sources) if skip and stamp else sources

    def _reader_notices(self, label: str) -> list[Source]:
        notices = take_notices(self._context)
        return [settled(BatchNotices(label, notices))] if notices else []


def _as_unit(source: Source) -> Unit:
    return Unit(source.label, lambda: source.stamp, source)


def _as_source(item: Source | NoConversation, format_: str | None) -> Source:
    if not isinstance(item, Source):
        return settled(item)
    return item._replace(format=format_) if format_ else item


def _out_of_reach(path: Path, label: str) -> Failure | PassedOver:
    """What is listed in a folder, but is no file that can be read: a device, or a dead link."""
    try:
        path.stat()
    except OSError as error:
        is_ours = any(detect.has_suffix(path.name, format_) for format_ in registry.formats())
        if is_ours or isinstance(error, PermissionError):
            return Failure(label, unreadable(error))
    return PassedOver(label)


def _guarded(label: str, sources: Iterator[Source]) -> Iterator[Source]:
    try:
        yield from sources
    except InputError as error:
        yield settled(Failure(label, error))
    except MemoryError:
        yield settled(Failure(label, out_of_memory()))
