"""Claude.ai as an input: an export in the old or the new layout, or one chat."""

import re
from collections.abc import Iterator

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.claude_ai.messages import message_for
from curtmap.formats.claude_ai.to_curt import chat_to_curt
from curtmap.formats.curt.importer import Importer
from curtmap.formats.spoke import Attached, Unit, Walk
from curtmap.inputs import exports
from curtmap.inputs.files import File, Folder
from curtmap.limits import MIB
from curtmap.options import Options
from curtmap.wire.codec import Json, dumps
from curtmap.wire.hooks import structure
from curtmap_models.claude_ai import Chat
from curtmap_models.curt import Envelope

_COMPANIONS = ("users.json", "memories.json", "projects.json")
_ACCOUNT_ZIP = re.compile(r"(light_metadata|memories|projects)-\d{3}(\.zip)?")
_CHATS_ZIP = re.compile(r"conversations-\d+\.zip")


class ClaudeAiReader(Importer):
    name = "claude-ai"
    comes_in_bulk = True
    message_hook = message_for
    signs = ('"chat_messages"',)

    def claims_value(self, value: Json) -> bool:
        return isinstance(value, dict) and "chat_messages" in value

    def read_value(
        self, value: Json, attached: Attached, options: Options, context: Context
    ) -> Envelope:
        chat = structure(value, Chat)
        if chat.chat_messages is None and not chat.uuid:
            raise InputError("not a Claude.ai conversation: it has no chat_messages")
        return chat_to_curt(chat, context)

    def refusal(self, value: Json, file: File, named: bool) -> InputError | None:
        """The manifest's links give access to the account's data, so none is repeated."""
        text = dumps(value) if file.size < MIB else ""
        is_named_so = file.name.startswith("manifest-") and "conversations" in text
        if "https://" not in text or not (is_named_so or _CHATS_ZIP.search(text)):
            return None
        beside = file.folder.names() if file.folder else []
        if not named and any(name.startswith("conversations") for name in beside):
            return None
        zips = ", ".join(sorted(set(_CHATS_ZIP.findall(text)))) or "conversations-000.zip"
        return InputError(
            f"the manifest of a Claude.ai export, which holds no chats; download {zips} "
            "by its links, and convert that"
        )

    def claims_folder(self, folder: Folder) -> bool:
        return exports.is_export(folder, _COMPANIONS)

    def folder_units(self, folder: Folder, options: Options, walk: Walk) -> Iterator[Unit]:
        return exports.export_units(folder, exports.conversation_files(folder), walk)

    def shuns(self, name: str) -> bool:
        return bool(_ACCOUNT_ZIP.fullmatch(name))


READER = ClaudeAiReader()
