"""CSV and Parquet as outputs, with one row for each message."""

import csv
import io
import json
import re
from importlib.util import find_spec
from typing import IO, Literal

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.losses import count_dropped, without_surrogates
from curtmap.conversation.tokens import Tokens, tokens_of
from curtmap.errors import MIB, UsageError
from curtmap.options import Options
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap.writing import Bundle, Writer
from curtmap_models.curt import Conversation, Envelope, Message

Type = Literal["text", "time", "integer", "number", "boolean"]
COLUMNS: dict[str, Type] = {
    "conversation_id": "text",
    "conversation_title": "text",
    "conversation_created_at": "time",
    "position": "integer",
    "message_id": "text",
    "role": "text",
    "timestamp": "time",
    "model": "text",
    "provider": "text",
    "content": "text",
    "thinking": "text",
    "tool_calls": "text",
    "tool_call_id": "text",
    "tool_name": "text",
    "is_error": "boolean",
    "input_tokens": "integer",
    "cache_read_tokens": "integer",
    "cache_write_tokens": "integer",
    "output_tokens": "integer",
    "total_tokens": "integer",
    "cost": "number",
}
_MEMBERS_KEPT = (
    *("model", "provider", "thinking", "toolCalls", "toolCallId", "toolName", "isError"),
    *("tokens", "usage", "cost", "tool_calls", "tool_call_id", "tool_name", "tool_error"),
)
_CSV_HEADER = f"{','.join(COLUMNS)}\r\n".encode()
# A spreadsheet runs a cell that begins so.
_FORMULA = re.compile(r"[\t\r]|\s*[=+@\uff1d\uff0b\uff0d\uff20-]")
_GROUP_SIZE = 8 * MIB
_PARQUET_MARK = b"curtmap-messages"


def _rows(curt: Envelope, context: Context) -> list[list[Json]]:
    """Return a row for each message. Times are in epoch milliseconds."""
    conversation = curt.conversation
    count_dropped(curt, conversation.messages, _MEMBERS_KEPT, context)
    rows = (_row(conversation, *numbered) for numbered in enumerate(conversation.messages))
    return [
        [without_surrogates(cell, context) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    ]


def _row(conversation: Conversation, position: int, message: Message) -> list[Json]:
    tokens = tokens_of(message) or Tokens()
    counts = tokens.input, tokens.cache_read, tokens.cache_write, tokens.output, tokens.total
    calls = [call._asdict() for call in fields.tool_calls(message)]
    cost = fields.total([message.cost])
    return [
        conversation.id,
        conversation.title,
        date_milliseconds(conversation.created_at),
        position,
        message.id,
        message.role,
        date_milliseconds(message.timestamp),
        message.model,
        message.provider,
        message.content,
        message.thinking,
        dumps(calls) if calls else None,
        fields.answered_call(message),
        fields.tool_name(message),
        fields.is_error(message),
        *(None if count is None else round(count) for count in counts),
        None if cost is None else float(cost),
    ]


class CsvWriter(Writer):
    name = "csv"
    extensions = (".csv",)
    bundle = Bundle(
        "messages.csv", is_ours=lambda held: held.startswith(_CSV_HEADER), opening=_CSV_HEADER
    )

    def write(self, curt: Envelope, context: Context) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(
            [
                _csv_cell(value, type_, context)
                for value, type_ in zip(row, COLUMNS.values(), strict=True)
            ]
            for row in _rows(curt, context)
        )
        return text.getvalue().encode()


def _csv_cell(value: Json, type_: Type, context: Context) -> Json:
    if value is None or type_ in ("integer", "number"):
        return value
    if type_ == "boolean":
        return "true" if value else "false"
    if type_ == "time":  # With one spelling for all, pandas takes the column for times.
        date = format_date(value)
        return date if value % 1000 else date.replace("Z", ".000Z")
    if "\0" in value:  # It ends the cell for pandas.
        context.note("charactersReplaced", value.count("\0"))
        value = value.replace("\0", "\ufffd")
    if _FORMULA.match(value):
        context.note("formulasEscaped")
        return f"'{value}"
    return value


class _ParquetPacker:
    """Packs the rows that workers made into row groups, in the main process."""

    def __init__(self, stream: IO[bytes]) -> None:
        import pyarrow
        from pyarrow import parquet

        types = {
            "text": pyarrow.string(),
            "time": pyarrow.timestamp("ms", "UTC"),
            "integer": pyarrow.int64(),
            "number": pyarrow.float64(),
            "boolean": pyarrow.bool_(),
        }
        columns = [(name, types[type_]) for name, type_ in COLUMNS.items()]
        self._schema = pyarrow.schema(columns, {_PARQUET_MARK: b"1"})
        self._writer = parquet.ParquetWriter(stream, self._schema, compression="zstd")
        self._rows: list[Json] = []
        self._size = 0

    def write(self, data: bytes) -> None:
        self._rows += json.loads(data)
        self._size += len(data)
        if self._size >= _GROUP_SIZE:
            self._write_group()

    def _write_group(self) -> None:
        import pyarrow

        if self._rows:
            columns = list(map(list, zip(*self._rows, strict=True)))
            self._writer.write_table(pyarrow.table(columns, schema=self._schema))
        self._rows, self._size = [], 0

    def close(self) -> None:
        self._write_group()
        self._writer.close()


class ParquetWriter(Writer):
    name = "parquet"
    extensions = (".parquet",)
    bundle = Bundle(
        "messages.parquet", is_ours=lambda held: _PARQUET_MARK in held, packer=_ParquetPacker
    )

    def check(self, options: Options) -> None:
        super().check(options)
        if not find_spec("pyarrow"):
            raise UsageError(
                "writing Parquet needs the extra `parquet`: pip install '.[parquet]' in curtmap's "
                "clone, or just pip install pyarrow"
            )

    def write(self, curt: Envelope, context: Context) -> bytes:
        rows = _rows(curt, context)
        return json.dumps(rows, ensure_ascii=False).encode() if rows else b""


CSV_WRITER = CsvWriter()
PARQUET_WRITER = ParquetWriter()
