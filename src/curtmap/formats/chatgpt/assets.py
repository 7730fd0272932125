"""The images of an export, which are files whose names begin with an id."""

from functools import cached_property

from curtmap.inputs.exports import ASSET_ID, asset_files
from curtmap.inputs.files import File, Folder
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps


class Assets:
    def __init__(self, folder: Folder | None) -> None:
        self._folder = folder

    @cached_property
    def _by_id(self) -> dict[str, File]:
        return dict(asset_files(self._folder)) if self._folder else {}

    def named_in(self, chat: Json) -> dict[str, File]:
        """More than the visible branch needs, but found without structuring the conversation."""
        if not self._by_id:
            return {}
        return {
            id_: self._by_id[id_] for id_ in ASSET_ID.findall(dumps(chat)) if id_ in self._by_id
        }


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
