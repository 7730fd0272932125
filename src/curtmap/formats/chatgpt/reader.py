"""ChatGPT as an input: an export as downloaded or unpacked, one of its shards, or one chat."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.chatgpt.assets import Assets, ChatAssets, Joined, assets_in
from curtmap.formats.chatgpt.messages import message_for
from curtmap.formats.chatgpt.to_curt import chat_to_curt
from curtmap.importing.builder import Importer
from curtmap.inputs import exports
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader, model_of, string_at, value_source
from curtmap.inputs.probe import Probe
from curtmap.interfaces import Found, Source, Stamp
from curtmap.outcomes import Failure
from curtmap.wire.values import Json
from curtmap_models.chatgpt import Chat
from curtmap_models.curt import Envelope

_COMPANIONS = ("user.json", "chat.html", "export_manifest.json", "message_feedback.json")
# The Privacy Portal puts the export in zips within this folder, beside folders of account data.
_PORTAL = "User Online Activity"


class ChatGptReader(ValueReader, Importer):
    message_hook = message_for

    def matches(self, value: Json) -> bool:
        if not isinstance(value, dict) or "mapping" not in value:
            return False
        if not value.keys().isdisjoint(("create_time", "current_node", "conversation_id")):
            return True
        nodes = value["mapping"].values() if isinstance(value["mapping"], dict) else ()
        return any(isinstance(node, dict) and "message" in node for node in nodes)

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        return partial(_source, assets_in(file.folder) if file.folder else Assets(None))

    def stamp(self, file: File) -> Stamp | None:
        return exports.stamp_with_assets(file)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not isinstance(entry, Folder):
            return super().find(entry, context)
        if portal := entry if entry.name == _PORTAL else entry.folder(_PORTAL):
            return _portal_files(portal, entry, context)
        is_export = exports.is_export(entry, _COMPANIONS)
        return exports.files_to_read(entry, context) if is_export else None


def _source(assets: Assets, label: str, value: Json) -> Source:
    own, id_ = assets.of_chat(value), string_at(value, "conversation_id", "id")
    source = value_source(label, value, partial(_read, own), id_)
    return source._replace(portable=all(file.portable for file in own.files.values()))


def _read(assets: ChatAssets, value: Json, context: Context) -> Envelope:
    chat = model_of(value, Chat, context)
    if chat.mapping is None and not (chat.conversation_id or chat.id or "title" in value):
        raise InputError("not a ChatGPT conversation: it has no mapping")
    return chat_to_curt(chat, assets, context)


def _portal_files(portal: Folder, download: Folder, context: Context) -> Found:
    """`download` is the folder that was met: the portal's own, or the one that holds it."""
    from curtmap.inputs.zips import open_zip

    names = [name for name in portal.names() if name.startswith(("Conversations", "Files"))]
    exports.count_unread(portal, context, but=names)
    if download is not portal:
        exports.count_unread(download, context, but=[_PORTAL])
    with ExitStack() as stack:
        parts: list[Folder] = []
        for name in names:
            if not (entries := portal.entries(name)):
                yield Failure(f"{portal.label}/{name}", InputError("cannot be read: a dead link"))
            for entry in entries:
                if isinstance(entry, Folder):
                    parts.append(entry)
                    continue
                try:
                    parts.append(stack.enter_context(open_zip(entry, context.options.max_size)))
                except InputError as error:
                    yield Failure(entry.label, error)
        everything, is_empty = Joined(portal.label, parts), True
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
    """The conversations in one of the portal's zips, which may have them a folder or zip down."""
    if exports.has_conversations(part):
        yield from exports.files_to_read(part, context, assets)
        return
    names = part.names() if part.name.startswith("Conversations") else []
    zips = [file for name in names if name.endswith(".zip") and (file := part.file(name))]
    folders = [f for f in map(part.folder, names) if f and exports.has_conversations(f)]
    exports.count_unread(part, context, but=[f.name for f in zips] + [f.name for f in folders])
    yield from zips
    for folder in folders:
        yield from exports.files_to_read(folder, context, assets)


READER = ChatGptReader()
