"""The Markdown that the generated pages share."""

import re
from collections.abc import Iterable, Sequence


def prose(text: str) -> str:
    """Plain text, in which only backticks have a meaning, on one line."""
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = [re.sub(r"[][*_|]", r"\\\g<0>", p).replace("<", "&lt;") for p in pieces[::2]]
    return "`".join(pieces)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns that are empty in every row are left out."""
    filled = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    head, *body = (f"| {' | '.join(cells)} |" for cells in zip(*filled, strict=True))
    return "\n".join([head, "|---" * len(filled) + "|", *body])


def page(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
