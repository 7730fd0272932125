"""Claude.ai as an input: an export in the old or the new layout, or one chat."""

import re

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.claude_ai.to_curt import chat_to_curt
from curtmap.inputs import exports
from curtmap.inputs.files import Folder
from curtmap.inputs.json_reader import ValueReader, model_of, string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found
from curtmap.wire.values import Json
from curtmap_models.claude_ai import Chat
from curtmap_models.curt import Envelope

_COMPANIONS = ("users.json", "memories.json", "projects.json")
# In the newer layout the account files are in other zips, so only the name tells.
_DOWNLOAD = re.compile(r"conversations-\d+\.zip")


class ClaudeAiReader(ValueReader):
    message_hook = "curtmap.formats.claude_ai.messages:message_for"

    def matches(self, value: Json) -> bool:
        return isinstance(value, dict) and "chat_messages" in value

    def id_of(self, value: Json) -> str | None:
        return string_at(value, "uuid")

    def read(self, value: Json, context: Context) -> Envelope:
        chat = model_of(value, Chat, context)
        if chat.chat_messages is None and not chat.uuid:
            raise InputError("not a Claude.ai conversation: it has no chat_messages")
        return chat_to_curt(chat, context)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder) and _is_export(entry, context):
            return exports.files_to_read(entry, context)
        return super().find(entry, context)


def _is_export(folder: Folder, context: Context) -> bool:
    if _DOWNLOAD.fullmatch(folder.name) and context.options.from_format in (None, "claude-ai"):
        return exports.has_conversations(folder)
    return exports.is_export(folder, _COMPANIONS)


READER = ClaudeAiReader()
