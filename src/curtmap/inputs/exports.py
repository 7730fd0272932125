"""The folder of a data export, where account files lie beside the conversations."""

import copyreg
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import DiskFolder, File, Folder, gunzipped
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import once_per_folder, shared_stamp, stamp_of
from curtmap.interfaces import Found, Stamp
from curtmap.outcomes import Failure

_CONVERSATIONS = re.compile(r"conversations(-\d+)?( copy)?( ?\(\d+\)| \d+)?\.(json|json\.gz|zip)")
_CONVERSATION_KEYS = ("mapping", "chat_messages")
ASSET_ID = re.compile(r"file[-_][A-Za-z0-9]+")
LIBRARY = "library_files.json"
# On disk the file may be anywhere, a home folder included, so only these are looked into.
_ASSET_FOLDER = re.compile(r"dalle-generations|user-.*|[0-9a-f-]{36}|images?|files?")
_DEEPEST = 4


def has_conversations(folder: Folder) -> bool:
    return any(map(_CONVERSATIONS.fullmatch, folder.names()))


def is_export(folder: Folder, companions: Sequence[str]) -> bool:
    """Whether the folder has conversations, and one of the files that a service puts with them."""
    return any(map(folder.file, companions)) and has_conversations(folder)


def files_to_read(folder: Folder, context: Context, assets: Folder | None = None) -> Found:
    """The files that hold conversations. The others are counted, and never opened.

    `assets` is where the conversations' images are, if that is not beside them.
    """
    names = [name for name in folder.names() if name.lower().startswith("conversations")]
    count_unread(folder, context, but=names)
    is_sharded = sum(bool(_CONVERSATIONS.fullmatch(name)) for name in names) > 1
    for name in names:
        if not (entries := folder.entries(name)):
            error = InputError("cannot be read: it is a dead link, or no regular file")
            yield Failure(os.path.join(folder.label, name), error)
        for entry in entries:
            if isinstance(entry, Folder):
                yield entry
                continue
            file = evolve(entry, folder=assets or folder)
            try:
                is_certain = _CONVERSATIONS.fullmatch(name)
                yield from _read_or_failed(file, is_sharded, context) if is_certain else [file]
            except InputError as error:
                yield Failure(file.label, error)


def _read_or_failed(file: File, is_shard: bool, context: Context) -> Found:
    """Treat a file that shows no conversation as if the user had named it, so that it says why."""
    from curtmap.inputs.detect import claim_file  # That module imports this one.

    plain = file
    if file.head(2) == b"\x1f\x8b":
        plain = gunzipped(file)
    probe = Probe(plain, named=True, limit=context.options.max_size)
    if is_shard and re.fullmatch(rb"\[\s*\]\s*", probe.start):
        context.note("emptyExportFiles")
        return []
    if probe.head.startswith(b"PK"):
        return [file]
    has_chats = any(key in value for value in probe.first_values for key in _CONVERSATION_KEYS)
    return [file] if has_chats else claim_file(probe, context)[1]


def count_unread(folder: Folder, context: Context, but: Iterable[str] = ()) -> None:
    """Count the files in a folder and below it, apart from hidden ones and those under `but`."""
    waiting = [(folder, name) for name in set(folder.names()).difference(but)]
    count = 0
    while waiting:
        parent, name = waiting.pop()
        if name.startswith(".") or name == "__MACOSX":
            continue
        entries = parent.entries(name)
        count += not entries
        for entry in entries:
            if isinstance(entry, File) or (entry.path and entry.path.is_symlink()):
                count += 1
                continue
            try:
                waiting += [(entry, inner) for inner in entry.names()]
            except InputError:
                count += 1
    context.note("storeFilesUnread", count)


def asset_files(folder: Folder, depth: int = 0) -> Iterator[tuple[str, File]]:
    """The files that ChatGPT conversations refer to, each with the id that its name begins with.

    The list that ties some of them to conversations comes too, with `LIBRARY` for an id.
    """
    with suppress(InputError):  # What cannot be listed is counted as missing.
        for name in folder.names():
            id_ = ASSET_ID.match(name)
            if (id_ or name == LIBRARY) and (file := folder.file_named_by_input(name)):
                yield id_[0] if id_ else LIBRARY, file
            may_hold_assets = not folder.path or _ASSET_FOLDER.fullmatch(name)
            if may_hold_assets and depth < _DEEPEST and (inner := folder.folder(name)):
                yield from asset_files(inner, depth + 1)


def stamp_with_assets(file: File) -> Stamp | None:
    """The stamp of a file that is, or may turn out to be, part of a ChatGPT export."""
    return stamp_of(file, _assets_stamp(file.folder)) if file.folder else file.stamp


@once_per_folder
def _assets_stamp(folder: Folder) -> Stamp | None:
    return shared_stamp(file for _, file in asset_files(folder))


@once_per_folder
def _identity(_: Folder) -> bytes:
    return os.urandom(16)


@lru_cache(maxsize=16)
def _folder_with_identity(_: bytes) -> DiskFolder:
    return DiskFolder.__new__(DiskFolder)


# A worker is sent a folder again with each of its files. It must get the same object each time,
# or `once_per_folder` would list the folder's assets for every one.
copyreg.pickle(
    DiskFolder, lambda folder: (_folder_with_identity, (_identity(folder),), vars(folder))
)
