"""The rows of a Parquet file as JSON values."""

import math
import os
from collections.abc import Iterator
from datetime import datetime

from curtmap.errors import InputError, UnsupportedError
from curtmap.inputs.files import File, on_disk
from curtmap.limits import MIB
from curtmap.wire.times import from_datetime
from curtmap.wire.values import Json

MAGIC = b"PAR1"
_ROWS_AT_A_TIME = 64


def may_be_wildchat(file: File) -> bool:
    """The names of the columns are in the footer, where they can be seen without pyarrow."""
    with file.open() as stream:
        stream.seek(-min(file.size, MIB), os.SEEK_END)
        footer = stream.read()
    return b"conversation" in footer or not footer.endswith(MAGIC)  # A cut one may have been.


def rows(file: File, limit: int) -> Iterator[Json]:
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
