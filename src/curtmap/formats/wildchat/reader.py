"""WildChat as an input: JSON Lines, a JSON array, or Parquet."""

from collections.abc import Iterator

from curtmap.context import Context
from curtmap.formats.curt.importer import Importer
from curtmap.formats.spoke import Attached
from curtmap.formats.wildchat import parquet
from curtmap.formats.wildchat.to_curt import message_for, row_to_curt
from curtmap.inputs.files import File
from curtmap.inputs.probe import Probe
from curtmap.options import Options
from curtmap.wire.codec import Json
from curtmap.wire.hooks import structure
from curtmap_models.curt import Envelope
from curtmap_models.wildchat import Row


class WildChatReader(Importer):
    name = "wildchat"
    comes_in_bulk = True
    message_hook = message_for
    signs = ('"conversation_hash"',)

    def claims_value(self, value: Json) -> bool:
        if not isinstance(value, dict):
            return False
        return "conversation_hash" in value or {"conversation_id", "conversation"} <= value.keys()

    def read_value(
        self, value: Json, attached: Attached, options: Options, context: Context
    ) -> Envelope:
        return row_to_curt(structure(value, Row), context)

    def claims_file(self, probe: Probe) -> bool:
        is_parquet = probe.head.startswith(parquet.MAGIC)
        is_seekable = probe.file.path is not None
        return is_parquet and (
            probe.named or not is_seekable or parquet.may_be_wildchat(probe.file)
        )

    def file_values(self, file: File, options: Options) -> Iterator[Json] | None:
        is_parquet = file.head(len(parquet.MAGIC)) == parquet.MAGIC
        return parquet.rows(file, options.max_size) if is_parquet else None


READER = WildChatReader()
