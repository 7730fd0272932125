"""Stamps, which let a run skip the sources that have not changed since an earlier one."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from curtmap.inputs.files import File, Folder
from curtmap.interfaces import Source, Stamp
from curtmap.outcomes import NoConversation

T = TypeVar("T")


class Unit(NamedTuple):
    """Work that is skipped as a whole while its stamp stays the same. A reader yields it."""

    label: str
    make_stamp: Callable[[], Stamp | None]
    """Called only if the run has a cache. None means that the work must be done."""
    contents: Source | Iterable[Source | NoConversation]
    """One source, or a generator that reads nothing until it is iterated."""


def stamp_of(
    main: File | Stamp | None, *others: File | Stamp | None, values: object = ()
) -> Stamp | None:
    """One stamp, with the key of `main`, for the files, stamps and values that loading reads.

    None stands for something that has no stamp, and then the whole has none. So leave out a file
    that does not exist. `values` must have the same `repr` in every run.
    """
    from hashlib import blake2b

    parts = [part.stamp if isinstance(part, File) else part for part in (main, *others)]
    stamps = list(filter(None, parts))
    if len(stamps) < len(parts):
        return None
    text = repr(([(stamp.key, stamp.state) for stamp in stamps], values))
    state = blake2b(text.encode(), digest_size=16).hexdigest()
    changed_at = max(stamp.changed_at for stamp in stamps)
    is_exact = not any(stamp.make_exact for stamp in stamps)
    make_exact = None if is_exact else partial(_exact_stamp_of, stamps, values)
    return Stamp(stamps[0].key, state, changed_at, stamps[0].shared_files, make_exact)


def _exact_stamp_of(stamps: list[Stamp], values: object) -> Stamp | None:
    parts = (stamp.make_exact() if stamp.make_exact else stamp for stamp in stamps)
    whole = stamp_of(*parts, values=values)
    return whole and whole._replace(shared_files=stamps[0].shared_files)


def shared_stamp(files: Iterable[File], values: object = ()) -> Stamp | None:
    """A stamp for files that several sources read, to be made once and given to `stamp_of`."""
    return stamp_of(Stamp("", ""), *files, values=values)


def once_per_folder(function: Callable[[Folder], T]) -> Callable[[Folder], T]:
    """Remember a result while the walk holds the folder. The result must not refer to it."""
    results: WeakKeyDictionary[Folder, T] = WeakKeyDictionary()

    @wraps(function)
    def remembering(folder: Folder) -> T:
        if folder not in results:
            results[folder] = function(folder)
        return results[folder]

    return remembering
