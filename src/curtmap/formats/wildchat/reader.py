"""WildChat as an input: JSON Lines, a JSON array, or Parquet."""

import math
import os
from collections.abc import Iterator
from datetime import datetime

from curtmap.context import Context
from curtmap.errors import MIB, InputError, UnsupportedError
from curtmap.formats.wildchat.to_curt import row_to_curt
from curtmap.inputs.files import File, Folder, on_disk
from curtmap.inputs.json_reader import ValueReader, model_of, string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found
from curtmap.wire.times import from_datetime
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.wildchat import Row

_PARQUET_MAGIC = b"PAR1"
_ROWS_AT_A_TIME = 64
_TYPICAL_ROW_SIZE = 16_384


class WildChatReader(ValueReader):
    message_hook = "curtmap.formats.wildchat.to_curt:message_for"

    def matches(self, value: Json) -> bool:
        if not isinstance(value, dict):
            return False
        return "conversation_hash" in value or {"conversation_id", "conversation"} <= value.keys()

    def id_of(self, value: Json) -> str | None:
        return string_at(value, "conversation_hash", "conversation_id")

    def read(self, value: Json, context: Context) -> Envelope:
        return row_to_curt(model_of(value, Row, context), context)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not (isinstance(entry, Probe) and entry.head.startswith(_PARQUET_MAGIC)):
            return super().find(entry, context)
        if entry.file.path and not entry.named and not _may_be_wildchat(entry.file):
            return None
        rows = enumerate(_parquet_rows(entry.file, context.options.max_size))
        return [self.group(((f"[{i}]", row, _TYPICAL_ROW_SIZE) for i, row in rows), entry.file)]


def _may_be_wildchat(file: File) -> bool:
    """Look for our column in a Parquet file's footer, which can be done without pyarrow."""
    with file.open() as stream:
        stream.seek(-min(file.size, MIB), os.SEEK_END)
        footer = stream.read()
    return b"conversation" in footer or not footer.endswith(_PARQUET_MAGIC)  # It may be cut.


def _parquet_rows(file: File, limit: int) -> Iterator[Json]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise UnsupportedError(
            "reading Parquet needs the extra `parquet`: pip install 'curtmap[parquet]', "
            "or just pip install pyarrow"
        ) from None
    with on_disk(file, limit=limit) as seekable, seekable.open() as stream:
        try:
            table = parquet.ParquetFile(stream, buffer_size=MIB)
            if "conversation" not in table.schema_arrow.names:
                raise InputError("Parquet, but not WildChat's: it has no conversation column")
            for batch in table.iter_batches(_ROWS_AT_A_TIME, use_threads=False):
                yield from map(_as_json, batch.to_pylist())
        except (ArrowException, OverflowError, UnicodeError) as error:
            raise InputError(f"a damaged Parquet file: {error}") from None


def _as_json(value: object) -> Json:
    if isinstance(value, dict):
        return {key: _as_json(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, datetime):
        return from_datetime(value)
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)


READER = WildChatReader()
