"""Open WebUI as an input: an export, the lines that its API gives, or one chat."""

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.open_webui.to_curt import record_to_curt
from curtmap.inputs.json_reader import ValueReader, model_of, string_at
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.open_webui import Chat, Record


class OpenWebUiReader(ValueReader):
    message_hook = "curtmap.formats.open_webui.messages:message_for"

    def matches(self, value: Json) -> bool:
        chat = value.get("chat") if isinstance(value, dict) else None
        if isinstance(chat, dict):
            return isinstance(chat.get("history"), dict) or isinstance(chat.get("messages"), list)
        return _is_bare_chat(value)

    def id_of(self, value: Json) -> str | None:
        return string_at(value, "id")

    def read(self, value: Json, context: Context) -> Envelope:
        if _is_bare_chat(value):
            record = Record(chat=model_of(value, Chat, context))
        else:
            record = model_of(value, Record, context)
        if record.chat is None:
            raise InputError("not an Open WebUI chat: it has no `chat` object")
        return record_to_curt(record, record.chat, context)


def _is_bare_chat(value: Json) -> bool:
    """Whether a value is a chat with no record around it, as in the oldest exports."""
    history = value.get("history") if isinstance(value, dict) and "chat" not in value else None
    return isinstance(history, dict) and {"messages", "currentId"} <= history.keys()


READER = OpenWebUiReader()
