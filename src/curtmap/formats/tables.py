"""CSV and Parquet as outputs, with one row for each message."""

import csv
import io
import json
import re
from importlib.util import find_spec
from typing import IO, Literal

from curtmap.context import Context, tally_of
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.copies import identity_of
from curtmap.conversation.losses import count_dropped, without_surrogates
from curtmap.conversation.results import steps
from curtmap.conversation.tokens import Tokens, tokens_of
from curtmap.errors import MIB, UsageError
from curtmap.options import Options
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap.writing import Bundle, Writer
from curtmap_models.curt import Envelope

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
    "is_copy": "boolean",
    "source_format": "text",
    "project": "text",
    "leader_id": "text",
}
_MEMBERS_KEPT = (
    *("model", "provider", "thinking", "toolCalls", "toolCallId", "toolName", "isError"),
    *("tokens", "usage", "cost", "tool_calls", "tool_call_id", "tool_name", "tool_error"),
)
_OWN_KEPT = ("sourceFormat", "leaderId")
_CSV_HEADER = f"{','.join(COLUMNS)}\r\n".encode()
_IS_COPY, _TOTAL = map(list(COLUMNS).index, ("is_copy", "total_tokens"))
# All releases have the columns before `is_copy`.
_HEADER_START = _CSV_HEADER.partition(b",is_copy")[0]
# A spreadsheet runs a cell that begins so.
_FORMULA = re.compile(r"[\t\r]|\s*[=+@\uff1d\uff0b\uff0d\uff20-]")
_GROUP_SIZE = 8 * MIB
_PARQUET_MARK = b"curtmap-messages"


def _rows(curt: Envelope, context: Context) -> list[list[Json]]:
    """Return a row for each message. Times are in epoch milliseconds.

    `is_copy` is true for a marked copy. Else it holds the message's identity, for `_Copies`.
    """
    conversation = curt.conversation
    messages = conversation.messages
    count_dropped(curt, messages, _MEMBERS_KEPT, context, conversation_fields=_OWN_KEPT)
    every, rows = list(steps(messages)), []
    for position, (message, calls, answers, _) in enumerate(every):
        called = every[answers[0]].calls[answers[1]].name if answers else None
        tokens, cost = tokens_of(message) or Tokens(), fields.amount(message.cost)
        counts = tokens.input, tokens.cache_read, tokens.cache_write, tokens.output, tokens.total
        row = [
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
            dumps([call._asdict() for call in calls]) if calls else None,
            fields.answered_call(message),
            fields.tool_name(message) or called,
            fields.is_error(message),
            *(None if count is None else round(count) for count in counts),
            None if cost is None else float(cost),
            bool(additions_of(message).copied_from)
            or identity_of(message, conversation, tuple(count or 0 for count in counts)),
            fields.source_format(conversation),
            tally_of(context).project,
            fields.leader_id(conversation),
        ]
        rows.append([without_surrogates(c, context) if isinstance(c, str) else c for c in row])
    return rows


class _Copies:
    """Fills in `is_copy`, which depends on the rows of all earlier conversations."""

    def __init__(self) -> None:
        self._has_tokens: dict[int, bool] = {}

    def marked_rows(self, data: bytes) -> list[list[Json]]:
        rows, new = json.loads(data), {}
        for row in rows:
            if (identity := row[_IS_COPY]) is not True:
                # A copy without tokens must not hide those of its original.
                earlier, has_tokens = self._has_tokens.get(identity), bool(row[_TOTAL])
                row[_IS_COPY] = earlier is not None and earlier >= has_tokens
                new[identity] = has_tokens or bool(earlier)
        self._has_tokens |= new
        return list(rows)


class _CsvPacker:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._copies = stream, _Copies()

    def write(self, data: bytes, conversation_id: str) -> bool:
        text = io.StringIO()
        csv.writer(text).writerows(
            [str(cell).lower() if isinstance(cell, bool) else cell for cell in row]
            for row in self._copies.marked_rows(data)
        )
        self._stream.write(text.getvalue().encode())
        return True

    def close(self) -> None:
        """Do nothing, since each piece was written at once."""


class CsvWriter(Writer):
    name = "csv"
    extensions = (".csv",)
    bundle = Bundle(
        "messages.csv",
        is_ours=lambda held: held.startswith(_HEADER_START),
        opening=_CSV_HEADER,
        packer=_CsvPacker,
    )

    def write(self, curt: Envelope, context: Context) -> bytes:
        types = COLUMNS.values()
        rows = [
            [_csv_cell(value, type_, context) for value, type_ in zip(row, types, strict=True)]
            for row in _rows(curt, context)
        ]
        return json.dumps(rows, ensure_ascii=False).encode() if rows else b""


def _csv_cell(value: Json, type_: Type, context: Context) -> Json:
    if value is None or type_ in ("integer", "number", "boolean"):
        return value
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
        self._size, self._copies = 0, _Copies()

    def write(self, data: bytes, conversation_id: str) -> bool:
        self._rows += self._copies.marked_rows(data)
        self._size += len(data)
        if self._size >= _GROUP_SIZE:
            self._write_group()
        return True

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
        "messages.parquet",
        is_ours=lambda held: _PARQUET_MARK in held,
        packer=_ParquetPacker,
        is_binary=True,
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
