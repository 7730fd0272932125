"""CSV as an output."""

import csv
import io
import re

from curtmap.context import Context
from curtmap.formats.tables.rows import COLUMNS, Type, rows_of
from curtmap.interfaces import Bundle, Writer
from curtmap.wire.times import format_date
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope

_HEADER = f"{','.join(COLUMNS)}\r\n".encode()
# A spreadsheet runs a cell that begins so.
_FORMULA = re.compile(r"[\t\r]|\s*[=+@\uff1d\uff0b\uff0d\uff20-]")


class CsvWriter(Writer):
    name = "csv"
    extensions = (".csv",)
    bundle = Bundle("messages.csv", is_ours=lambda held: held.startswith(_HEADER), opening=_HEADER)

    def write(self, curt: Envelope, context: Context) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(
            [
                _cell(value, type_, context)
                for value, type_ in zip(row, COLUMNS.values(), strict=True)
            ]
            for row in rows_of(curt, context)
        )
        return text.getvalue().encode()


def _cell(value: Json, type_: Type, context: Context) -> Json:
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


WRITER = CsvWriter()
