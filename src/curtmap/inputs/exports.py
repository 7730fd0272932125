"""The folder of a data export, where account files lie beside the conversations."""

import re
from collections.abc import Iterator, Sequence

from curtmap.formats.spoke import Unit, Walk
from curtmap.inputs.files import File, Folder

_CONVERSATIONS = re.compile(r"conversations(-\d+)?( copy)?( ?\(\d+\)| \d+)?\.(json|json\.gz|zip)")


def conversation_files(folder: Folder) -> list[File]:
    return list(filter(None, map(folder.file, filter(_CONVERSATIONS.fullmatch, folder.names()))))


def is_export(folder: Folder, companions: Sequence[str]) -> bool:
    """Whether the folder has conversations, and one of the files that a service puts with them."""
    return any(map(folder.file, companions)) and bool(conversation_files(folder))


def export_units(folder: Folder, files: Sequence[File], walk: Walk) -> Iterator[Unit]:
    others = sum(not name.startswith(".") for name in folder.names()) - len(files)
    yield Unit.remark(folder.label, "storeFilesUnread", max(others, 0))
    for file in files:
        yield from walk(file)
