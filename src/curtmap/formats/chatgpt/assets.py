"""The images and reports of an export, which are files whose names begin with an id."""

from collections import defaultdict
from typing import NamedTuple

from attrs import evolve

from curtmap.errors import DEFAULT_MAX_SIZE, InputError
from curtmap.inputs.exports import ASSET_ID, LIBRARY, asset_files
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import string_at
from curtmap.inputs.stamps import once_per_folder
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.chatgpt import LibraryFile


class ChatAssets(NamedTuple):
    """What an export has for one conversation, outside the conversation itself."""

    files: dict[str, File]
    """By id."""
    library: list[LibraryFile]
    is_library_readable: bool = True


class Assets:
    """An index of the assets in a folder."""

    def __init__(self, folder: Folder | None) -> None:
        self._by_id: dict[str, File] = {}
        self._library: dict[str | None, list[LibraryFile]] = defaultdict(list)
        self._is_library_readable = True
        for id_, file in asset_files(folder) if folder else ():
            if id_ != LIBRARY:
                # Without its folder, so that the index does not keep the folder alive.
                self._by_id[id_] = evolve(file, folder=None)
                continue
            try:
                for item in _library_items(file):
                    chat_id = item.origination_thread_id or item.initiating_conversation_id
                    self._library[chat_id].append(item)
            except InputError:
                self._is_library_readable = False

    def of_chat(self, chat: Json) -> ChatAssets:
        """Return the assets of all a chat's branches, found without structuring it."""
        chat_ids = dict.fromkeys(string_at(chat, key) for key in ("conversation_id", "id"))
        library = [item for id_ in chat_ids if id_ for item in self._library.get(id_, ())]
        ids = [item.file_id or "" for item in library]
        ids += ASSET_ID.findall(dumps(chat)) if self._by_id else []
        files = {id_: self._by_id[id_] for id_ in ids if id_ in self._by_id}
        return ChatAssets(files, library, self._is_library_readable)


assets_in = once_per_folder(Assets)


def _library_items(file: File) -> list[LibraryFile]:
    items = loads(file.read(DEFAULT_MAX_SIZE))
    if not isinstance(items, list):
        raise InputError("expected an array")
    return [structure(item, LibraryFile) for item in items if isinstance(item, dict)]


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
