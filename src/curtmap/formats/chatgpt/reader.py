"""ChatGPT as an input: an export as downloaded or unpacked, one of its shards, or one chat."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.chatgpt.assets import Assets, ChatAssets
from curtmap.formats.chatgpt.to_curt import chat_to_curt
from curtmap.inputs import exports
from curtmap.inputs.exports import ACCOUNT_FILES
from curtmap.inputs.files import File, Folder, Stamp
from curtmap.inputs.json_reader import ValueReader, model_of, string_at, value_source
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, Source
from curtmap.inputs.stamps import once_per_folder
from curtmap.inputs.store_layout import ANY_FOLDER, Row, StoreLayout
from curtmap.outcomes import Failure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.chatgpt import Chat
from curtmap_models.curt import Envelope

_COMPANIONS = (
    "user.json",
    "chat.html",
    "export_manifest.json",
    "message_feedback.json",
    "group_chats.json",
)
_GROUP_CHATS = re.compile(r"group_chats.*\.json")
# The Privacy Portal puts the export in zips within this folder, beside folders of account data.
_PORTAL = "User Online Activity"
_PORTAL_FOLDER = StoreLayout(Row("(Conversations|Files).*/?", "pass on"), *ACCOUNT_FILES.rows)
_PORTAL_DOWNLOAD = StoreLayout(Row(f"{_PORTAL}/", "enter", _PORTAL_FOLDER), *ACCOUNT_FILES.rows)
_CONVERSATIONS_PART = StoreLayout(
    Row(r".*\.zip", "pass on"),
    Row(ANY_FOLDER, "pass on", when=exports.has_conversations),
    *ACCOUNT_FILES.rows,
)
_assets_in = once_per_folder(Assets)


class ChatGptReader(ValueReader):
    message_hook = "curtmap.formats.chatgpt.messages:message_for"

    def matches(self, value: Json) -> bool:
        if not isinstance(value, dict) or "mapping" not in value:
            return False
        if not value.keys().isdisjoint(("create_time", "current_node", "conversation_id")):
            return True
        nodes = value["mapping"].values() if isinstance(value["mapping"], dict) else ()
        return any(isinstance(node, dict) and "message" in node for node in nodes)

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        return partial(_source, _assets_in(file.folder) if file.folder else Assets(None))

    def stamp(self, file: File) -> Stamp | None:
        return exports.stamp_with_assets(file)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not isinstance(entry, Folder):
            return super().find(entry, context)
        if portal := entry if entry.name == _PORTAL else entry.folder(_PORTAL):
            return _portal_files(portal, entry, context)
        return _export_files(entry, context) if exports.is_export(entry, _COMPANIONS) else None


def _source(assets: Assets, label: str, value: Json) -> Source:
    own, id_ = assets.of_chat(value), string_at(value, "conversation_id", "id")
    source = value_source(label, value, partial(_read, own), id_)
    return source._replace(portable=all(file.portable for file in own.files.values()))


def _read(assets: ChatAssets, value: Json, context: Context) -> Envelope:
    chat = model_of(value, Chat, context)
    if chat.mapping is None and not (chat.conversation_id or chat.id or "title" in value):
        raise InputError("not a ChatGPT conversation: it has no mapping")
    return chat_to_curt(chat, assets, context)


def _export_files(folder: Folder, context: Context, assets: Folder | None = None) -> Found:
    _count_group_chats(folder, context)
    yield from exports.files_to_read(folder, context, assets)


def _count_group_chats(folder: Folder, context: Context) -> None:
    """Count the group chats as lost. An account that has none gets the file too, with no items."""
    for file in filter(None, map(folder.file, filter(_GROUP_CHATS.fullmatch, folder.names()))):
        try:
            value = loads(file.read(context.options.max_size)) if file.size else []
        except InputError:
            value = [file.size]
        for chats in value.values() if isinstance(value, dict) else [value]:
            listed = [chats] if isinstance(chats, dict) else chats
            for chat in listed if isinstance(listed, list) else ():
                is_empty = not chat or (isinstance(chat, dict) and chat.get("messages") == [])
                context.note("groupChatsUnread", not is_empty, about=chat)


class _Joined(Folder):
    """Several folders as the children of one, which are named by their numbers."""

    def __init__(self, label: str, folders: list[Folder]) -> None:
        self.label, self.name = label, ""
        self._folders = {str(number): folder for number, folder in enumerate(folders)}

    @property
    def parent(self) -> None:
        return None

    def names(self) -> list[str]:
        return list(self._folders)

    def entries(self, name: str) -> list[File | Folder]:
        return [self._folders[name]] if name in self._folders else []


def _portal_files(portal: Folder, download: Folder, context: Context) -> Found:
    """Find the portal's conversations. `download` is its folder, or the one that holds that."""
    from curtmap.inputs.zips import open_zip

    layout = _PORTAL_FOLDER if download is portal else _PORTAL_DOWNLOAD
    with ExitStack() as stack:
        parts: list[Folder] = []
        for entry in layout.entries(download, context):
            if isinstance(entry, Failure):
                yield entry
            elif isinstance(entry, Folder):
                parts.append(entry)
            else:
                try:
                    parts.append(stack.enter_context(open_zip(entry, context.options.max_size)))
                except InputError as error:
                    yield Failure(entry.label, error)
        everything, is_empty = _Joined(portal.label, parts), True
        for part in parts:
            try:
                for found in _part_files(part, everything, context):
                    is_empty = False
                    yield found
            except InputError as error:
                yield Failure(part.label, error)
    if is_empty:
        reason = "a Privacy Portal export with no conversations.json in a Conversations_*.zip"
        yield Failure(portal.label, InputError(reason))


def _part_files(part: Folder, assets: Folder, context: Context) -> Found:
    """Find the conversations in one of the portal's zips, or a folder or zip further down."""
    if exports.has_conversations(part):
        yield from _export_files(part, context, assets)
        return
    _count_group_chats(part, context)
    layout = _CONVERSATIONS_PART if part.name.startswith("Conversations") else ACCOUNT_FILES
    for entry in layout.entries(part, context):
        yield from (_export_files(entry, context, assets) if isinstance(entry, Folder) else [entry])


READER = ChatGptReader()
