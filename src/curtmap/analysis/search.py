"""The hits of a search, with the words around each."""

import pickle
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import zstandard
from attrs import frozen

from curtmap.conversation.text_search import Finder, finder_for, folded, shown_text, texts_of
from curtmap.errors import UsageError
from curtmap.options import Role
from curtmap.outcomes import Loaded
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation

_AROUND, _LONGEST_MATCH = 60, 200
_BEST_HITS, _WEIGHT_OF_SAID, _USUAL_LENGTH = 3, 3, 8000
_SPEAKERS = ("user", "assistant")
_TERM = re.compile(r'"([^"]*)"|([^\s"]+)')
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


class Query(NamedTuple):
    """What to search for, and in how many conversations at most."""

    text: str
    regex: bool = False
    words: bool = False
    limit: int | None = None

    @property
    def terms(self) -> list[str]:
        """The words, and the phrases in quotes."""
        found = (phrase or word for phrase, word in _TERM.findall(self.text))
        return [term for term in dict.fromkeys(found) if folded(term).strip()]

    def check(self) -> None:
        finder_for(self.text if self.terms or not self.words else "", self.regex)
        if self.words and self.regex:
            raise UsageError("--words and --regex exclude each other")
        if self.limit is not None and self.limit < 1:
            raise UsageError("limit must be 1 or more")


class Hits(NamedTuple):
    """One conversation's hits, compressed because all wait in memory to be sorted."""

    rank: tuple[float, float]
    packed: bytes
    """Empty if the conversation lacks the phrase, but has all its words."""

    def unpacked(self) -> list[Hit]:
        conversation, rows = pickle.loads(zstandard.decompress(self.packed))
        return [Hit(*conversation, *row) for row in rows]


class _Found(NamedTuple):
    place: tuple[object, ...]
    text: str
    spans: dict[Finder, tuple[int, int]]
    weight: int


def hits_in(loaded: Loaded, query: Query) -> Hits | None:
    conversation, terms = loaded.curt.conversation, query.terms
    has_words = (finder_for(term).is_in(conversation) for term in terms)
    if query.words and not all(has_words):
        return None
    finders = [finder_for(text, query.regex) for text in (terms if query.words else [query.text])]
    places: list[tuple[str | None, str | None, float, Iterable[str]]]
    places = [(None, None, conversation.created_at, [conversation.title])]
    places += ((m.id, m.role, m.timestamp, texts_of(m)) for m in conversation.messages)
    found = []
    for id_, role, time, texts in places:
        for number, text in enumerate(texts):
            if spans := {finder: span for finder in finders if (span := finder.span_in(text))}:
                weight = _WEIGHT_OF_SAID if role in _SPEAKERS and number == 0 else 1
                found.append(_Found((id_, role, time), text, spans, weight))
                if not query.words:
                    break
    if not found:
        return Hits((0, 0), b"") if terms[1:] and not query.regex and all(has_words) else None
    if query.words:
        found = _best(found)
    rows = [(*each.place, *_snippet(each.text, *next(iter(each.spans.values())))) for each in found]
    everything = (conversation.id, conversation.title, loaded.source), rows
    score = score_of(said_in(conversation), terms) if query.words else 0
    return Hits((score, conversation.updated_at), zstandard.compress(pickle.dumps(everything), 1))


def _best(found: list[_Found]) -> list[_Found]:
    """Keep the messages with the conversation's rarest terms, each with only its rarest."""
    uses = Counter(finder for each in found for finder in each.spans)
    best: dict[object, _Found] = {}
    for each in sorted(found, key=lambda each: -each.weight * sum(1 / uses[f] for f in each.spans)):
        rarest = min(each.spans, key=uses.__getitem__)
        best.setdefault(each.place, each._replace(spans={rarest: each.spans[rarest]}))
    return list(best.values())[:_BEST_HITS]


def said_in(conversation: Conversation) -> bytes:
    """Return the title, the prompts and the replies, folded and one to a line."""
    said = (shown_text(m) for m in conversation.messages if m.role in _SPEAKERS)
    return b"\n".join([_plain(text) if text else b"" for text in (conversation.title, *said)])


def score_of(said: bytes, terms: list[str]) -> float:
    """Score as BM25 does, but by one conversation alone, so that no other needs to be read.

    A term in the title counts extra, and one that is only in tool output or reasoning adds nothing.
    """
    title, damping = said[: said.find(b"\n")], 1 + len(said) / _USUAL_LENGTH
    counts = [(said.count(term), term in title) for term in map(_plain, terms)]
    return sum(count / (count + damping) + is_in_title / 2 for count, is_in_title in counts)


def _plain(text: str) -> bytes:
    return b" ".join(folded(text).encode(errors="replace").split())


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
