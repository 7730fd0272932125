"""The hits of a search, with the words around each."""

import pickle
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import zstandard
from attrs import frozen

from curtmap.conversation.text_search import finder_for, texts_of
from curtmap.options import Role
from curtmap.outcomes import Loaded
from curtmap.wire.values import Json

_AROUND, _LONGEST_MATCH = 60, 200
_SPACE = re.compile(r"\s+")


@frozen
class Hit:
    """The first place in a title or a message where `search` found its text."""

    id: str
    """The conversation's id."""
    title: str
    source: str
    message_id: str | None
    """None for a hit in the title."""
    role: Role | None
    timestamp: float
    snippet: str
    """The words around the hit, on one line."""
    span: tuple[int, int]
    """Where the hit is in `snippet`."""

    def to_json(self) -> dict[str, Json]:
        """The JSON value that `search --json` lists."""
        return {
            "id": self.id,
            "title": self.title,
            "source": self.source,
            "messageId": self.message_id,
            "role": self.role,
            "timestamp": self.timestamp,
            "snippet": self.snippet,
        }


class Hits(NamedTuple):
    """One conversation's hits, compressed because all wait in memory to be sorted."""

    updated_at: float
    packed: bytes


def hits_in(loaded: Loaded, text: str, regex: bool) -> Hits | None:
    finder, conversation = finder_for(text, regex), loaded.curt.conversation
    rows: list[tuple[object, ...]] = []
    if span := finder.span_in(conversation.title):
        rows.append((None, None, conversation.created_at, *_snippet(conversation.title, *span)))
    for message in conversation.messages:
        for each in texts_of(message):
            if span := finder.span_in(each):
                rows.append((message.id, message.role, message.timestamp, *_snippet(each, *span)))
                break
    if not rows:
        return None
    everything = (conversation.id, conversation.title, loaded.source), rows
    return Hits(conversation.updated_at, zstandard.compress(pickle.dumps(everything), 1))


def newest_first(found: Iterable[Hits | None]) -> Iterator[Hit]:
    for hits in sorted(filter(None, found), key=lambda hits: -hits.updated_at):
        conversation, rows = pickle.loads(zstandard.decompress(hits.packed))
        yield from (Hit(*conversation, *row) for row in rows)


def _snippet(text: str, start: int, end: int) -> tuple[str, tuple[int, int]]:
    end = min(end, start + _LONGEST_MATCH)
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    before, match, after = _on_one_line(before), _on_one_line(text[start:end]), _on_one_line(after)
    # The word at either edge may be cut, so it goes, unless the script has no spaces.
    if start > _AROUND:
        before = "…" + (before.partition(" ")[2] or before)
    if end + _AROUND < len(text):
        after = (after.rpartition(" ")[0] or after) + "…"
    before = before.lstrip()
    return before + match + after.rstrip(), (len(before), len(before) + len(match))


def _on_one_line(text: str) -> str:
    # All white space but the space itself is unprintable, and most snippets have none.
    return text if text.isprintable() and "  " not in text else _SPACE.sub(" ", text)
