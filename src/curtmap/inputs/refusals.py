"""Errors that name the way out, for files that people take for something that curtmap reads."""

import re

from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder
from curtmap.inputs.stamps import once_per_folder
from curtmap.limits import MIB
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps

_CHATS_ZIP = re.compile(r"conversations-\d+\.zip")


def of_unknown_json(value: Json, format_of_first_item: str | None) -> InputError:
    if value == []:
        return InputError("an empty array: there is no conversation in it")
    if format_of_first_item:
        return InputError(
            f"an array of {format_of_first_item} documents; each needs a file of its own"
        )
    return InputError("JSON, but not a .curt, a vCon or any other format that curtmap reads")


@once_per_folder
def has_downloads(folder: Folder) -> bool:
    """Whether the chats that a manifest lists seem to have been downloaded to this folder."""
    return any(name.startswith("conversations") for name in folder.names())


def of_download_manifest(value: Json, file: File, named: bool) -> InputError | None:
    """The error for Claude.ai's list of downloads. Its links are secret, so none is repeated."""
    text = dumps(value) if file.size < MIB else ""
    is_named_so = file.name.startswith("manifest-") and "conversations" in text
    if "https://" not in text or not (is_named_so or _CHATS_ZIP.search(text)):
        return None
    if not named and file.folder and has_downloads(file.folder):
        return None
    zips = ", ".join(sorted(set(_CHATS_ZIP.findall(text)))) or "conversations-000.zip"
    return InputError(
        f"the manifest of a Claude.ai export, which holds no chats; download {zips} "
        "by its links, and convert that"
    )
