"""The folder of a data export, where account files lie beside the conversations."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder
from curtmap.inputs.stamps import once_per_folder, shared_stamp, stamp_of
from curtmap.interfaces import Stamp

_CONVERSATIONS = re.compile(r"conversations(-\d+)?( copy)?( ?\(\d+\)| \d+)?\.(json|json\.gz|zip)")
ASSET_ID = re.compile(r"file[-_][A-Za-z0-9]+")
# On disk the file may be anywhere, a home folder included, so only these are looked into.
_ASSET_FOLDER = re.compile(r"dalle-generations|user-.*|[0-9a-f-]{36}|images?|files?")
_DEEPEST = 4


def conversation_files(folder: Folder) -> list[File]:
    return list(filter(None, map(folder.file, filter(_CONVERSATIONS.fullmatch, folder.names()))))


def is_export(folder: Folder, companions: Sequence[str]) -> bool:
    """Whether the folder has conversations, and one of the files that a service puts with them."""
    return any(map(folder.file, companions)) and bool(conversation_files(folder))


def files_to_read(folder: Folder, context: Context) -> Iterator[File]:
    """The files that hold conversations. The others are counted, and never opened."""
    files = conversation_files(folder)
    others = sum(not name.startswith(".") for name in folder.names()) - len(files)
    context.note("storeFilesUnread", max(others, 0))
    yield from files


def asset_files(folder: Folder, depth: int = 0) -> Iterator[tuple[str, File]]:
    """The images of a ChatGPT export, each with the id that its name begins with."""
    with suppress(InputError):  # What cannot be listed is counted as missing.
        for name in folder.names():
            id_ = ASSET_ID.match(name)
            if id_ and (file := folder.file_named_by_input(name)):
                yield id_[0], file
            may_hold_assets = not folder.path or _ASSET_FOLDER.fullmatch(name)
            if may_hold_assets and depth < _DEEPEST and (inner := folder.folder(name)):
                yield from asset_files(inner, depth + 1)


def stamp_with_assets(file: File) -> Stamp | None:
    """The stamp of a file that is, or may turn out to be, part of a ChatGPT export."""
    return stamp_of(file, _assets_stamp(file.folder)) if file.folder else file.stamp


@once_per_folder
def _assets_stamp(folder: Folder) -> Stamp | None:
    return shared_stamp(file for _, file in asset_files(folder))
