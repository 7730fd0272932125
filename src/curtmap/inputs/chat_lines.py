"""Recognise the file that `curtmap jsonl` or `curtmap openai` writes into a folder."""

import os
import re

from curtmap import registry
from curtmap.inputs.files import File, Folder

_HEAD_SIZE = 256
_NUMBER = re.compile(r"-\d+$")


def is_our_chat_lines(file: File) -> bool:
    """The lines have no mark of ours, and other programs write the same, so the name must fit."""
    stem, extension = os.path.splitext(file.name)
    if extension != ".jsonl":
        return False
    name = _NUMBER.sub("", stem) + extension
    bundles = (registry.writer(format_).bundle for format_ in registry.READ_BACK_AS)
    return any(b and b.file_name == name and b.is_ours(file.head(_HEAD_SIZE)) for b in bundles)


def lone_chat_lines(folder: Folder) -> File | None:
    """That file, if the folder holds nothing else. Naming the folder can then mean only it."""
    names = [name for name in folder.names() if not name.startswith(".")]
    file = folder.file(names[0]) if len(names) == 1 else None
    return file if file and is_our_chat_lines(file) else None
