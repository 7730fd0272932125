"""WildChat as an input: JSON Lines, a JSON array, or Parquet."""

from curtmap.context import Context
from curtmap.formats.wildchat import parquet
from curtmap.formats.wildchat.to_curt import message_for, row_to_curt
from curtmap.importing.builder import Importer
from curtmap.inputs.files import Folder
from curtmap.inputs.json_reader import ValueReader, model_of, string_at
from curtmap.inputs.probe import Probe
from curtmap.interfaces import Found
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.wildchat import Row

_TYPICAL_ROW_SIZE = 16_384


class WildChatReader(ValueReader, Importer):
    message_hook = message_for

    def matches(self, value: Json) -> bool:
        if not isinstance(value, dict):
            return False
        return "conversation_hash" in value or {"conversation_id", "conversation"} <= value.keys()

    def id_of(self, value: Json) -> str | None:
        return string_at(value, "conversation_hash", "conversation_id")

    def read(self, value: Json, context: Context) -> Envelope:
        return row_to_curt(model_of(value, Row, context), context)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not (isinstance(entry, Probe) and entry.head.startswith(parquet.MAGIC)):
            return super().find(entry, context)
        if entry.file.path and not entry.named and not parquet.may_be_wildchat(entry.file):
            return None
        rows = enumerate(parquet.rows(entry.file, context.options.max_size))
        return [self.unit(((f"[{i}]", row, _TYPICAL_ROW_SIZE) for i, row in rows), entry.file)]


READER = WildChatReader()
