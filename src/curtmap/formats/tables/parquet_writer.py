"""Parquet as an output. Workers make the rows, and the main process packs them in groups."""

import json
from importlib.util import find_spec
from typing import IO

from curtmap.context import Context
from curtmap.errors import UsageError
from curtmap.formats.tables.rows import COLUMNS, rows_of
from curtmap.interfaces import Bundle, Writer
from curtmap.limits import MIB
from curtmap.options import Options
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope

_GROUP_SIZE = 8 * MIB
_OUR_MARK = b"curtmap-messages"


class _Packer:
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
        fields = [(name, types[type_]) for name, type_ in COLUMNS.items()]
        self._schema = pyarrow.schema(fields, {_OUR_MARK: b"1"})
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
    bundle = Bundle("messages.parquet", is_ours=lambda held: _OUR_MARK in held, packer=_Packer)

    def check(self, options: Options) -> None:
        super().check(options)
        if not find_spec("pyarrow"):
            raise UsageError(
                "writing Parquet needs the extra `parquet`: pip install '.[parquet]' in curtmap's "
                "clone, or just pip install pyarrow"
            )

    def write(self, curt: Envelope, context: Context) -> bytes:
        rows = rows_of(curt, context)
        return json.dumps(rows, ensure_ascii=False).encode() if rows else b""


WRITER = ParquetWriter()
