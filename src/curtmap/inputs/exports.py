"""The folder of a data export, where account files lie beside the conversations."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import MIB, InputError
from curtmap.inputs.files import GZIP_MAGIC, File, Folder, Stamp, gunzipped
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found
from curtmap.inputs.stamps import once_per_folder, shared_stamp, stamp_of
from curtmap.inputs.store_layout import ANY_FOLDER, Row, StoreLayout
from curtmap.outcomes import Failure
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps

_CONVERSATIONS = re.compile(r"conversations(-\d+)?( copy)?( ?\(\d+\)| \d+)?\.(json|json\.gz|zip)")
_CHATS_ZIP = re.compile(r"conversations-\d+\.zip")
_CONVERSATION_KEYS = ("mapping", "chat_messages")
ASSET_ID = re.compile(r"file[-_][A-Za-z0-9]+")
LIBRARY = "library_files.json"
# On disk the file may be anywhere, a home folder included, so only these are looked into.
_ASSET_FOLDER = re.compile(r"dalle-generations|user-.*|[0-9a-f-]{36}|images?|files?")
_DEEPEST = 4

# An export's other files are counted at any depth, apart from hidden ones.
ACCOUNT_FILES = StoreLayout(
    Row(r"(\..*|__MACOSX)/?", "sidecar"),
    Row(ANY_FOLDER, "enter", when=lambda folder: not (folder.path and folder.path.is_symlink())),
    deepest=100,
)
_EXPORT = StoreLayout(
    Row("(?i)conversations.*", "read"),
    Row("(?i)conversations.*/", "pass on"),
    *ACCOUNT_FILES.rows,
)


def has_conversations(folder: Folder) -> bool:
    return any(map(_CONVERSATIONS.fullmatch, folder.names()))


def is_export(folder: Folder, companions: Sequence[str]) -> bool:
    """Whether the folder has conversations, and one of the files that a service puts with them."""
    return any(map(folder.file, companions)) and has_conversations(folder)


def files_to_read(folder: Folder, context: Context, assets: Folder | None = None) -> Found:
    """Yield the files that hold conversations. The others are counted, and never opened.

    `assets` is where the conversations' images are, if that is not beside them.
    """
    is_sharded = sum(map(bool, map(_CONVERSATIONS.fullmatch, folder.names()))) > 1
    for entry in list(_EXPORT.entries(folder, context, partial(evolve, folder=assets or folder))):
        if isinstance(entry, File) and _CONVERSATIONS.fullmatch(entry.name):
            try:
                yield from _read_or_failed(entry, is_sharded, context)
            except InputError as error:
                yield Failure(entry.label, error)
        else:
            yield entry


def _read_or_failed(file: File, is_shard: bool, context: Context) -> Found:
    """Treat a file that shows no conversation as if the user had named it, so that it says why."""
    plain = gunzipped(file) if file.head(2) == GZIP_MAGIC else file
    probe = Probe(plain, named=True, limit=context.options.max_size)
    if is_shard and re.fullmatch(rb"\[\s*\]\s*", probe.start):
        context.note("emptyExportFiles")
        return []
    if probe.head.startswith(b"PK"):
        return [file]
    has_chats = any(key in value for value in probe.first_values for key in _CONVERSATION_KEYS)
    return [file if has_chats else probe]


def asset_files(folder: Folder, depth: int = 0) -> Iterator[tuple[str, File]]:
    """Yield the files that ChatGPT conversations refer to, each with the id in its name.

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
    """Stamp a file that is, or may turn out to be, part of an export or the manifest of one."""
    return stamp_of(file, surroundings_stamp(file.folder)) if file.folder else file.stamp


@once_per_folder
def surroundings_stamp(folder: Folder) -> Stamp | None:
    return shared_stamp((file for _, file in asset_files(folder)), _has_downloads(folder))


@once_per_folder
def _has_downloads(folder: Folder) -> bool:
    """Whether the chats that a manifest lists seem to have been downloaded to this folder."""
    return any(name.startswith("conversations") for name in folder.names_if_readable())


def manifest_refusal(value: Json, file: File, named: bool) -> InputError | None:
    """The error for Claude.ai's list of downloads. Its links are secret, so none is repeated."""
    text = dumps(value) if file.size < MIB else ""
    is_named_so = file.name.startswith("manifest-") and "conversations" in text
    if "https://" not in text or not (is_named_so or _CHATS_ZIP.search(text)):
        return None
    if not named and file.folder and _has_downloads(file.folder):
        return None
    zips = ", ".join(sorted(set(_CHATS_ZIP.findall(text)))) or "conversations-000.zip"
    return InputError(
        f"the manifest of a Claude.ai export, which holds no chats; download {zips} "
        "by its links, and convert that"
    )
