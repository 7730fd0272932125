"""List a folder of an agent's store, so that nothing in it goes uncounted."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder, unreadable
from curtmap.outcomes import Failure

Sorted = TypeVar("Sorted")

# The files that a person may keep in an agent's home. The rest of it is settings, credentials and
# caches, under names that keep changing.
KEPT_CONVERSATIONS = re.compile(r"(?i).*\.(curt|vcon|vcon\.json)|conversations.*\.(json|gz|zip)")


def sort_entries(
    folder: Folder,
    sort: Callable[[File | Folder, Folder, Context], Iterable[Sorted]],
    may_hold_history: Callable[[str], bool],
    context: Context,
) -> Iterator[Sorted | Failure]:
    """Pass each entry to `sort`. A folder that cannot be read fails alone.

    A dead link is a failure only if `may_hold_history` says so of its name.
    """
    try:
        names = folder.names()
    except InputError as error:
        yield Failure(folder.label, error)
        return
    for name in names:
        if entries := folder.entries(name):
            for entry in entries:
                yield from sort(entry, folder, context)
        elif error_ := _error_of(folder, name, os.lstat):  # It can be listed, but not entered.
            yield Failure(folder.label, error_)
            return
        elif may_hold_history(name) and (error_ := _error_of(folder, name, os.stat)):
            yield Failure(os.path.join(folder.label, name), error_)
        else:
            context.note("storeFilesUnread")


def _error_of(folder: Folder, name: str, look: Callable[[str], object]) -> InputError | None:
    """Why an entry is out of reach. One that was deleted since the listing is no failure."""
    if folder.path:
        path = os.path.join(folder.path, name)
        try:
            look(path)
        except FileNotFoundError as error:
            return unreadable(error) if os.path.islink(path) else None
        except OSError as error:
            return unreadable(error)
    return None
