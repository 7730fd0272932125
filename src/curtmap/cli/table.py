"""Columns of text, lined up for a terminal."""

from collections.abc import Container, Sequence

from curtmap.cli.console import printable, say

_LONGEST_TITLE = 50


def say_table(rows: Sequence[Sequence[str]], right_aligned: Container[int]) -> None:
    shown = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*shown, strict=True)]
    for cells in shown:
        padded = (_padded(cell, widths[i], i in right_aligned) for i, cell in enumerate(cells))
        say("  ".join(padded).rstrip())


def short_title(title: str) -> str:
    title = " ".join(title.split())
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"


def _padded(cell: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - _width(cell))
    return padding + cell if to_the_right else cell + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)
