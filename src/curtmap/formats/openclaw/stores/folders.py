"""Step through the folders of a store, any of which may be absent or unreadable."""

import os

from curtmap.inputs.files import Folder, unreadable
from curtmap.outcomes import Failure


def below(folder: Folder | None, *names: str) -> Folder | None:
    for name in names:
        folder = folder.folder(name) if folder else None
    return folder


def out_of_reach(folder: Folder, name: str) -> Failure | None:
    """The failure for a name that is listed but cannot be opened, such as a dead link.

    A file that the gateway has renamed since the listing is no failure.
    """
    if not folder.path:
        return None
    path = folder.path / name
    try:
        os.lstat(path)
        path.stat()
    except OSError as error:
        if not isinstance(error, FileNotFoundError) or os.path.lexists(path):
            return Failure(os.path.join(folder.label, name), unreadable(error))
    return None
