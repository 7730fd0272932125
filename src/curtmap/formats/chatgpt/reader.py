"""ChatGPT as an input: an export as downloaded or unpacked, one of its shards, or one chat."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.images import image_from
from curtmap.conversation.importer import Importer
from curtmap.errors import InputError
from curtmap.formats.chatgpt.assets import Assets, Joined
from curtmap.formats.chatgpt.messages import message_for
from curtmap.formats.chatgpt.to_curt import chat_to_curt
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
        return partial(_source, Assets(file.folder))

    def stamp(self, file: File) -> Stamp | None:
        return exports.stamp_with_assets(file)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not isinstance(entry, Folder):
            return super().find(entry, context)
        if portal := entry if entry.name == _PORTAL else entry.folder(_PORTAL):
            return _portal_files(portal, context)
        is_export = exports.is_export(entry, _COMPANIONS)
        return exports.files_to_read(entry, context) if is_export else None


def _source(assets: Assets, label: str, value: Json) -> Source:
    attached, id_ = assets.named_in(value), string_at(value, "conversation_id", "id")
    source = value_source(label, value, partial(_read, attached), id_)
    return source._replace(portable=all(file.portable for file in attached.values()))


def _read(attached: Mapping[str, File], value: Json, context: Context) -> Envelope:
    def find_image(id_: str) -> str | None:
        return image_from(attached.get(id_), context.options.max_size)

    chat = model_of(value, Chat, context)
    if chat.mapping is None and not (chat.conversation_id or chat.id or "title" in value):
        raise InputError("not a ChatGPT conversation: it has no mapping")
    return chat_to_curt(chat, find_image, context)


def _portal_files(portal: Folder, context: Context) -> Found:
    from curtmap.inputs.zips import open_zip

    names = (name for name in portal.names() if name.startswith(("Conversations", "Files")))
    with ExitStack() as stack:
        parts: list[Folder] = []
        for entry in (entry for name in names for entry in portal.entries(name)):
            if isinstance(entry, Folder):
                parts.append(entry)
                continue
            try:
                parts.append(stack.enter_context(open_zip(entry, context.options.max_size)))
            except InputError as error:
                yield Failure(entry.label, error)
        everything = Joined(portal.label, parts)
        for part in (part for part in parts if part.name.startswith("Conversations")):
            if exports.conversation_files(part):
                yield from (
                    evolve(f, folder=everything) for f in exports.files_to_read(part, context)
                )
            else:
                yield part


READER = ChatGptReader()
