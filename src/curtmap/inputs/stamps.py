"""Stamps, which let a run skip the sources that have not changed since an earlier one."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial, wraps
from hashlib import blake2b
from operator import attrgetter
from typing import TypeVar
from unicodedata import normalize
from weakref import WeakKeyDictionary

from curtmap.context import Context, tally_of
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder, Stamp, base_name
from curtmap.wire.writing import dumps

T = TypeVar("T")

# A file can change again within one tick of its file system's clock, which on FAT is this long.
_SETTLING_SECONDS = 2
_time_of_change = attrgetter("changed_at")


def stamp_of(
    main: File | Stamp | None, *others: File | Stamp | None, values: object = ()
) -> Stamp | None:
    """Combine the files, stamps and values that loading reads into a stamp with `main`'s key.

    None stands for something that has no stamp, and then the whole has none. So leave out a file
    that does not exist. `values` must have the same `repr` in every run.
    """
    stamps, states, is_exact = [], [], True
    for part in (main, *others):
        if not (stamp := part.stamp if isinstance(part, File) else part):
            return None
        stamps.append(stamp)
        states.append((stamp.key, stamp.state))
        is_exact = is_exact and not stamp.make_exact
    state = blake2b(repr((states, values)).encode(), digest_size=16).hexdigest()
    changed_at = max(map(_time_of_change, stamps))
    make_exact = None if is_exact else partial(_exact_stamp_of, stamps, values)
    return Stamp(stamps[0].key, state, changed_at, stamps[0].shared_files, make_exact)


def _exact_stamp_of(stamps: list[Stamp], values: object) -> Stamp | None:
    parts = (stamp.make_exact() if stamp.make_exact else stamp for stamp in stamps)
    whole = stamp_of(*parts, values=values)
    return whole and whole._replace(shared_files=stamps[0].shared_files)


def shared_stamp(files: Iterable[File], values: object = ()) -> Stamp | None:
    """Stamp files that several sources read. Make it once, and give it to `stamp_of`."""
    return stamp_of(Stamp("", ""), *files, values=values)


def is_old_enough(stamp: Stamp) -> bool:
    """Whether the stamp's last change is so long ago that another would alter the stamp."""
    return abs(time.time() - stamp.changed_at) > _SETTLING_SECONDS


def wait_until_settled(stamp: Stamp) -> None:
    """Wait until another change would alter the stamp. A clock with fractions ticks far faster."""
    tick = 0.05 if stamp.changed_at % 1 else _SETTLING_SECONDS
    if abs(age := time.time() - stamp.changed_at) < tick:
        time.sleep(tick - age)


def shared_listing(folders: Iterable[Folder | None]) -> str:
    """Return a stamp's `shared_files`: a JSON object with the state of each file, by its key.

    Which of the files a source attaches shows only when it is loaded. The loader takes them with
    `shared_file`, and the cache then compares just those.
    """
    states: dict[str, str] = {}
    for folder in filter(None, folders):
        with suppress(InputError):
            for file in filter(None, map(folder.file_named_by_input, folder.names())):
                key, stamp = _shared_key(file.name), file.stamp
                state = stamp.state if stamp and is_old_enough(stamp) else os.urandom(8).hex()
                states[key] = f"{states.get(key, '')}{folder.name} {state};"
    return dumps(states)


def shared_file(folder: Folder | None, path: str, context: Context) -> File | None:
    """Return the file that an input names, and have the cache watch it, even if it is missing."""
    tally_of(context).shared_files.add(_shared_key(base_name(path)))
    return folder.file_named_by_input(path) if folder else None


def _shared_key(name: str) -> str:
    """Hash the name, in a form that all its spellings share on any file system."""
    return blake2b(ascii(normalize("NFC", name).casefold()).encode(), digest_size=8).hexdigest()


def once_per_folder(function: Callable[[Folder], T]) -> Callable[[Folder], T]:
    """Remember a result while the walk holds the folder. The result must not refer to it."""
    results: WeakKeyDictionary[Folder, T] = WeakKeyDictionary()

    @wraps(function)
    def remembering(folder: Folder) -> T:
        try:
            return results[folder]
        except KeyError:
            return results.setdefault(folder, function(folder))

    return remembering
