"""The images of an export, which are files whose names begin with an id."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps

_ID = re.compile(r"file[-_][A-Za-z0-9]+")
# On disk the file may be anywhere, a home folder included, so only these are looked into.
_ASSET_FOLDER = re.compile(r"dalle-generations|user-.*|[0-9a-f-]{36}|images?|files?")
_DEEPEST = 4


class Assets:
    def __init__(self, folder: Folder | None) -> None:
        self._folder = folder

    @cached_property
    def _by_id(self) -> dict[str, File]:
        return dict(_files(self._folder, 0)) if self._folder else {}

    def named_in(self, chat: Json) -> dict[str, File]:
        """More than the visible branch needs, but found without structuring the conversation."""
        if not self._by_id:
            return {}
        return {id_: self._by_id[id_] for id_ in _ID.findall(dumps(chat)) if id_ in self._by_id}


def _files(folder: Folder, depth: int) -> Iterator[tuple[str, File]]:
    with suppress(InputError):  # What cannot be listed is counted as missing.
        for name in folder.names():
            id_ = _ID.match(name)
            if id_ and (file := folder.file_named_by_input(name)):
                yield id_[0], file
            may_hold_assets = not folder.path or _ASSET_FOLDER.fullmatch(name)
            if may_hold_assets and depth < _DEEPEST and (inner := folder.folder(name)):
                yield from _files(inner, depth + 1)


class Joined(Folder):
    """Several folders as the children of one."""

    def __init__(self, label: str, folders: list[Folder]) -> None:
        self.label, self.name, self._folders = label, "", folders

    @property
    def parent(self) -> None:
        return None

    def names(self) -> list[str]:
        return list(map(str, range(len(self._folders))))

    def entries(self, name: str) -> list[File | Folder]:
        return [self._folders[int(name)]]
