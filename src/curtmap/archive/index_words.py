"""The words of the index, which rule out the conversations that cannot have a text."""

import json
import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from curtmap.conversation.text_search import folded

if TYPE_CHECKING:
    from sqlite3 import Connection

_WITH_ANY_WORD = """
    select distinct words.rowid from json_each(?) cross join words
    where words match '"' || value || '"'
"""
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 100
# FTS5 cuts a word off at 32,768 bytes, which this many characters never reach.
_LONGEST_WORD = 8000
_WORDS_IN_A_ROW = 200
_SEPARATING = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()


def words_of(texts: Iterable[str]) -> str:
    """Join the texts for FTS5, which splits and folds ASCII just as `_runs_in` does, but faster."""
    return " ".join(
        [text if text.isascii() and len(text) <= _LONGEST_WORD else _words(text) for text in texts]
    )


def _words(text: str) -> str:
    runs = _runs_in(text)
    if max(map(len, runs), default=0) > _LONGEST_WORD:  # Overlapping parts then stand for it.
        step = _LONGEST_WORD - _LONGEST_PIECE
        runs = [run[at : at + _LONGEST_WORD] for run in runs for at in range(0, len(run), step)]
    return " ".join(runs)


def _runs_in(text: str) -> list[str]:
    """Return the folded runs of letters and digits. Each of a hit's is within one of its text's."""
    runs = set(text.encode(errors="replace").translate(_SEPARATING).split())
    others = {run for run in runs if not run.isascii()}
    plain = unicodedata.normalize("NFD", folded(b" ".join(others).decode()))
    return b" ".join(runs - others).decode().split() + re.findall(r"[^\W_]+", plain)


def rows_that_may_have(text: str, database: "Connection") -> set[int] | None:
    """Return the rows that have each of the text's words within one of theirs. None means all."""
    runs = (run for run in _runs_in(text) if len(run.encode()) >= _SHORTEST_PIECE)
    having = [_rows_with(piece, database) for piece in {run[:_LONGEST_PIECE] for run in runs}]
    return set.intersection(*having) if having else None


def _rows_with(piece: str, database: "Connection") -> set[int]:
    found = database.execute("select listed from vocabulary where instr(listed, ?)", [piece])
    words = [word for (listed,) in found for word in listed.split(" ") if piece in word]
    return {number for (number,) in database.execute(_WITH_ANY_WORD, [json.dumps(words)])}


def renew_vocabulary(database: "Connection") -> None:
    """Copy the list of words, which FTS5 gives too slowly for a search, into a few long rows."""
    database.commit()  # Until then FTS5 holds the newest words in memory.
    database.execute("create virtual table temp.terms using fts5vocab (main, words, row)")
    database.execute("delete from vocabulary")
    terms = database.execute("select term from terms")
    while some := terms.fetchmany(_WORDS_IN_A_ROW):
        database.execute("insert into vocabulary values (?)", [" ".join(term for (term,) in some)])
