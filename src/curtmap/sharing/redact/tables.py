"""Find the cells of a credential's column: in CSV, a Markdown table, a query's result or SQL."""

import re
from collections.abc import Iterator

from curtmap.sharing.redact import filter
from curtmap.sharing.redact.rules import NAME

_NAME = r"""[ "'`]{0,60}+[\w .-]{0,60}+[ "'`]{0,60}+"""
_HEADER = re.compile(rf"(?:[ ]{{0,9}}\d{{1,7}}\t)?{_NAME}(?:([,;|\t]){_NAME}){{1,40}}+\r?")
_AFTER_NAME = re.compile(r"""[ "'`]{0,60}+[,;|\t)\r\n]""")
_INSERT = re.compile(r"([^()]{0,400})\)\s{0,40}values\b", re.IGNORECASE)
_ROW = re.compile(r"[\s,]{0,40}\(")
_SQL_VALUE = re.compile(
    r"\s{0,40}(?:'((?:[^'\0]|''){0,4000}+)'|(?:[^,()'\0]|\([^()\0]{0,200}\)){0,200}+)\s{0,40}([,)])"
)
# Another header begins another table, which is looked at in its own turn.
_HEADER_WORD = re.compile(rf"(?:{NAME})\W*\Z", re.IGNORECASE)
_LONGEST_LINE = 2000
_MOST_ROWS = 1000


def column_below(text: str, name_end: int) -> Iterator[tuple[int, int]]:
    """Where the cells are that belong to the name which ends here, if it heads a column."""
    if not _AFTER_NAME.match(text, name_end):
        return
    before = text[max(name_end - _LONGEST_LINE, 0) : name_end]
    if (insert := _INSERT.match(text, name_end)) and "(" in before:
        cells = _inserted(text, insert.end(), before.rpartition("(")[2].count(","))
    else:
        cells = _in_rows(text, name_end, before.rpartition("\n")[2])
    for start, end in cells:
        value = text[start:end]
        if filter.secret_part(value, '"', "password", "prose"):
            yield start, end


def _inserted(text: str, position: int, column: int) -> Iterator[tuple[int, int]]:
    while row := _ROW.match(text, position):
        position, index = row.end(), 0
        while value := _SQL_VALUE.match(text, position):
            if index == column and value[1]:
                yield value.span(1)
            position, index = value.end(), index + 1
            if value[2] == ")":
                break


def _in_rows(text: str, name_end: int, before: str) -> Iterator[tuple[int, int]]:
    end = text.find("\n", name_end, name_end + _LONGEST_LINE)
    header = _HEADER.fullmatch(before + text[name_end:end]) if end >= 0 else None
    # A line of code that lists names ends in a comma, and a header does not.
    if not header or header[0].rstrip().endswith((",", ";")):
        return
    separator, column = header[1], before.count(header[1])
    for _ in range(_MOST_ROWS):
        start, end = end + 1, text.find("\n", end + 1, end + _LONGEST_LINE)
        end = end if end >= 0 else min(len(text), start + _LONGEST_LINE)
        row = text[start:end]
        if row and not row.strip("+-=|: \r"):
            continue  # A rule under the header.
        cells = row.split(separator)
        if len(cells) != header[0].count(separator) + 1 or _HEADER_WORD.search(cells[column]):
            return
        value = cells[column].strip(" \"'`\r")
        offset = start + sum(len(cell) + 1 for cell in cells[:column]) + cells[column].find(value)
        yield offset, offset + len(value)
