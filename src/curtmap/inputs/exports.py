"""The folder of a data export, where account files lie beside the conversations."""

import re
from collections.abc import Iterator, Sequence

from curtmap.context import Context
from curtmap.inputs.files import File, Folder

_CONVERSATIONS = re.compile(r"conversations(-\d+)?( copy)?( ?\(\d+\)| \d+)?\.(json|json\.gz|zip)")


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
