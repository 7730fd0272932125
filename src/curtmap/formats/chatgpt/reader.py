"""ChatGPT as an input: an export as downloaded or unpacked, one of its shards, or one chat."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.images import image_from
from curtmap.errors import InputError
from curtmap.formats.chatgpt.assets import Assets, Joined
from curtmap.formats.chatgpt.messages import message_for
from curtmap.formats.chatgpt.to_curt import chat_to_curt
from curtmap.formats.curt.importer import Importer
from curtmap.formats.spoke import Attached, Failure, Unit, Walk
from curtmap.inputs import exports
from curtmap.inputs.files import File, Folder
from curtmap.options import Options
from curtmap.wire.codec import Json
from curtmap.wire.hooks import structure
from curtmap_models.chatgpt import Chat
from curtmap_models.curt import Envelope

_COMPANIONS = ("user.json", "chat.html", "export_manifest.json", "message_feedback.json")
# The Privacy Portal puts the export in zips within this folder, beside folders of account data.
_PORTAL = "User Online Activity"


class ChatGptReader(Importer):
    name = "chatgpt"
    comes_in_bulk = True
    message_hook = message_for
    signs = ('"current_node"', '"create_time"')

    def claims_value(self, value: Json) -> bool:
        if not isinstance(value, dict) or "mapping" not in value:
            return False
        if not value.keys().isdisjoint(("create_time", "current_node", "conversation_id")):
            return True
        nodes = value["mapping"].values() if isinstance(value["mapping"], dict) else ()
        return any(isinstance(node, dict) and "message" in node for node in nodes)

    def attachment_finder(self, file: File) -> Callable[[Json], Attached]:
        return Assets(file.folder).named_in

    def read_value(
        self, value: Json, attached: Attached, options: Options, context: Context
    ) -> Envelope:
        def find_image(id_: str) -> str | None:
            return image_from(attached.get(id_), options.max_size)

        chat = structure(value, Chat)
        if chat.mapping is None and not (chat.conversation_id or chat.id or "title" in value):
            raise InputError("not a ChatGPT conversation: it has no mapping")
        return chat_to_curt(chat, find_image, context)

    def claims_folder(self, folder: Folder) -> bool:
        return _portal(folder) is not None or exports.is_export(folder, _COMPANIONS)

    def folder_units(self, folder: Folder, options: Options, walk: Walk) -> Iterator[Unit]:
        if portal := _portal(folder):
            return _portal_units(portal, options, walk)
        return exports.export_units(folder, exports.conversation_files(folder), walk)


def _portal(folder: Folder) -> Folder | None:
    return folder if folder.name == _PORTAL else folder.folder(_PORTAL)


def _portal_units(portal: Folder, options: Options, walk: Walk) -> Iterator[Unit]:
    from curtmap.inputs.zips import open_zip

    names = (name for name in portal.names() if name.startswith(("Conversations", "Files")))
    with ExitStack() as stack:
        parts: list[Folder] = []
        for entry in (entry for name in names for entry in portal.entries(name)):
            if isinstance(entry, Folder):
                parts.append(entry)
                continue
            try:
                parts.append(stack.enter_context(open_zip(entry, options.max_size)))
            except InputError as error:
                yield Unit.settled(Failure(entry.label, error))
        everything = Joined(portal.label, parts)
        for part in parts:
            if part.name.startswith("Conversations"):
                files = [evolve(f, folder=everything) for f in exports.conversation_files(part)]
                yield from exports.export_units(part, files, walk) if files else walk(part)


READER = ChatGptReader()
