"""Mend Markdown tables before they are parsed, as its rules would drop some of their text."""

import re

from markdown_it import MarkdownIt

_DELIMITER_ROW = re.compile(r"[> \t]*+(?=[^|]*\|)[|:\- \t]*+")
_BAR = re.compile(r"(?<!\\)\|")
_CODE_OR_MATHS = re.compile(
    r"(`++)[^`]{1,1000}+\1|\\\(.{1,300}?\\\)|\$(?![\s\d])[^$]{1,300}(?<!\s)\$"
)


def mended(text: str, without_tables: MarkdownIt) -> str | None:
    """The text with an escape for each bar that ends no cell. None if its tables are too sparse.

    A short row is filled up with empty cells, so a small text can ask for millions of them.
    """
    lines, cells = text.split("\n"), 0
    if not any(map(_is_delimiter, lines)):
        return text
    for token in without_tables.parse(text):
        columns = 0
        for number in range(*token.map) if token.type == "inline" and token.map else ():
            if not columns and number and _is_delimiter(lines[number]):
                columns = len(re.findall("-+", lines[number]))
                lines[number - 1] = _row(lines[number - 1], columns, is_header=True)
            elif columns:
                lines[number] = _row(lines[number], columns, is_header=False)
                cells += columns
    return "\n".join(lines) if cells <= len(text) else None


def _is_delimiter(line: str) -> bool:
    return "-" in line and bool(_DELIMITER_ROW.fullmatch(line))


def _row(line: str, columns: int, *, is_header: bool) -> str:
    if len(_inner_bars(line)) < columns:
        return line
    line = _CODE_OR_MATHS.sub(lambda span: _BAR.sub(r"\\|", span[0]), line)
    # Cells beyond the header's would be dropped, so they join the last one.
    surplus = set() if is_header else set(_inner_bars(line)[columns - 1 :])
    return _BAR.sub(lambda bar: "\\|" if bar.start() in surplus else "|", line)


def _inner_bars(line: str) -> list[int]:
    edges = len(line) - len(line.lstrip("> \t")), len(line.rstrip()) - 1
    return [bar.start() for bar in _BAR.finditer(line) if bar.start() not in edges]
