"""Give each secret of a conversation a numbered marker, and put that wherever the secret occurs."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from urllib.parse import quote, unquote

from attrs import define, field

from curtmap.conversation.fields import IMAGE_URI
from curtmap.sharing.redact.rules import COMMON_VALUES, FORMAT_KEYS, Kind
from curtmap.sharing.redact.views import JSON_ESCAPE, Decoded
from curtmap.wire.values import NUMBER_TYPES, Json
from curtmap.wire.writing import dumps

MARKER = re.compile(r"\[REDACTED:([a-z-]+):(\d{1,9})\]")
# A shorter or a common value would hit innocent text, so it goes only where it was found.
_SHORTEST_SPREAD, _SHORTEST_NAME = 6, 4
# Up to this many spellings, it is quicker to look for each than to use a pattern.
_FEW = 40
# Longer spellings are looked up by this many characters first, since their lengths vary so much.
_HEAD = 24
_ENDS_IN_ESCAPE = re.compile(r"(?:[\\%].|\[[0-9;]*[mK])\Z")  # Also in a colour code.

Span = tuple[int, int, str]
"""A start, an end, and the secret whose marker goes there."""

_JSON_STRING_OR_NUMBER = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"|-?\d[\d.eE+-]*')
_COLON = re.compile(r"\s*:")


class Replacer:
    def __init__(self, own_texts: Sequence[str], allowed: Sequence[str], everything: str) -> None:
        self.kinds: dict[str, Kind] = dict.fromkeys(own_texts, "text")
        self.counts: Counter[Kind] = Counter()
        """How many different values of each kind have been replaced."""
        self._allowed = [text for text in allowed if text]
        self.markers: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._long_lengths: dict[str, set[int]] = defaultdict(set)
        self._starts: re.Pattern[str] | None = None
        # A copy that was redacted before keeps its numbers.
        self._last_number: Counter[str] = Counter()
        for kind, number in MARKER.findall(everything):
            self._last_number[kind] = max(self._last_number[kind], int(number))
        forms = {s: text for text in own_texts for s in _spellings(text)}
        self._own = [(re.compile(re.escape(s), re.IGNORECASE), text) for s, text in forms.items()]

    def add(self, value: str, kind: Kind, *, spread: bool = True) -> bool:
        """Learn a secret. The result is False for one that the user allows."""
        if value in self._allowed:
            return False
        self.kinds.setdefault(value, kind)
        shortest = _SHORTEST_NAME if kind == "user" else _SHORTEST_SPREAD
        if spread and len(value) >= shortest and value.lower() not in COMMON_VALUES:
            cased = {value.lower(), value.upper(), value.title()} if kind == "user" else set()
            for spelling in _spellings(value) | cased:
                self._add_spelling(spelling, value)
        return True

    def _add_spelling(self, spelling: str, value: str) -> None:
        if len(spelling) < _SHORTEST_NAME or spelling in self._spellings:
            return
        self._spellings[spelling] = value
        self._lengths[spelling[:_SHORTEST_NAME]].add(min(len(spelling), _HEAD))
        if len(spelling) > _HEAD:
            self._long_lengths[spelling[:_HEAD]].add(len(spelling))
        self._starts = None

    def own_spans(self, text: str) -> list[Span]:
        """Where the texts of `--redact-text` are."""
        return [(*m.span(), own) for pattern, own in self._own for m in pattern.finditer(text)]

    def own_texts_in(self, text: str) -> set[str]:
        return {own for pattern, own in self._own if pattern.search(text)}

    def may_occur_in(self, text: str) -> bool:
        if self._own or len(self._spellings) > _FEW:
            return True
        return any(map(text.__contains__, self._spellings))

    def marker(self, value: str) -> str:
        if value not in self.markers:
            kind = self.kinds[value]
            self._last_number[kind] += 1
            self.counts[kind] += 1
            self.markers[value] = f"[REDACTED:{kind}:{self._last_number[kind]}]"
        return self.markers[value]

    def replaced(self, text: str, found: Sequence[Span] = ()) -> str:
        """The text with a marker for each span that was found in it, and for each known secret."""
        pieces, copied = [], 0
        for start, end, value in self.spans_in(text, found):
            pieces += [text[copied:start], self.marker(value)]
            copied = end
        return "".join([*pieces, text[copied:]])

    def spans_in(self, text: str, found: Sequence[Span] = ()) -> Iterator[Span]:
        """Yield what must be replaced, in order and without overlaps."""
        spans = [*found, *self._occurrences(text), *self.own_spans(text)]
        if not spans:
            return
        kept = iter(sorted([*self._kept_spans(text), (len(text), len(text))]))
        copied, keep = 0, next(kept)
        for start, end, value in sorted(spans, key=lambda span: (span[0], -span[1])):
            while keep[1] <= start:
                keep = next(kept)
            is_kept = keep[0] <= start and end <= keep[1]
            if is_kept or end <= max(copied, start):
                continue
            yield max(start, copied), end, value
            copied = end

    def _kept_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where images, earlier markers and allowed texts are."""
        patterns = (IMAGE_URI, MARKER, *(re.compile(re.escape(a)) for a in self._allowed))
        return (match.span() for pattern in patterns for match in pattern.finditer(text))

    def _occurrences(self, text: str) -> Iterator[Span]:
        if not self._spellings:
            return
        # One pattern of all the secrets would be slow, so look for their first characters.
        self._starts = self._starts or re.compile(f"(?=({_any_of(sorted(self._lengths))}))")
        covered = 0
        for match in self._starts.finditer(text):
            start = match.start()
            long_lengths = self._long_lengths.get(text[start : start + _HEAD], ())
            for length in (*self._lengths[match[1]], *long_lengths):
                end = start + length
                value = self._spellings.get(text[start:end]) if covered < end <= len(text) else None
                if value and _stands_alone(text, start, end):
                    covered = end
                    yield start, end, value


def _spellings(value: str) -> set[str]:
    """How the value looks within JSON text and in a URL."""
    if value.isalnum() and value.isascii():
        return {value}
    escaped, in_url = dumps(value)[1:-1], quote(value, safe="", errors="replace")
    return {value, escaped, dumps(escaped)[1:-1], json.dumps(value)[1:-1], in_url, unquote(value)}


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a match is not just a short word or number within a longer one."""
    found = text[start:end]
    if end - start >= 8 or not (found.isalpha() or found.isdigit()):
        return True
    is_same_class = str.isalpha if found.isalpha() else str.isdigit
    follows_escape = _ENDS_IN_ESCAPE.search(text, max(start - 20, 0), start)
    joins_before = start > 0 and is_same_class(text[start - 1]) and not follows_escape
    return not joins_before and not is_same_class(text[end : end + 1])


def _any_of(texts: list[str]) -> str:
    """A pattern for texts of one length, as a tree of their characters."""
    if not texts[0]:
        return ""
    by_first: dict[str, list[str]] = defaultdict(list)
    for text in texts:
        by_first[text[0]].append(text[1:])
    return f"(?:{'|'.join(re.escape(first) + _any_of(rest) for first, rest in by_first.items())})"


@define
class Rewriter:
    """Copies a JSON value, with markers in place of the secrets that a `Collector` found."""

    _replacer: Replacer
    _spans: dict[str, list[Span]]
    _named: Container[tuple[str, str]]
    _json_texts: Container[str]
    _done: dict[str, str] = field(factory=dict)

    def envelope(self, value: Json) -> Json:
        conversation = value["conversation"]
        outer = self._members(value, ("curt", "version", "extensions", "conversation"))
        messages = [
            self._members(message, ("role", "kind")) for message in conversation["messages"]
        ]
        inner = self._members(conversation, ("messages",))
        return outer | {"conversation": inner | {"messages": messages}}

    def _members(self, value: Json, fixed: Sequence[str] = ()) -> Json:
        """Copy an object. `fixed` members stay if they have the value that the format gives."""
        copy = {}
        for key, member in value.items():
            name = self._text(key) if key in self._spans and key not in FORMAT_KEYS else key
            is_plain_number = type(member) in NUMBER_TYPES and not self._named
            stays = is_plain_number or (key in fixed and _is_structural(key, member))
            copy[name] = member if stays else self._value(member, key)
        return copy

    def _value(self, value: Json, key: str) -> Json:
        if isinstance(value, dict):
            return self._members(value)
        if isinstance(value, list):
            return [self._value(item, key) for item in value]
        if self._named and (key, str(value)) in self._named:
            return self._replacer.marker(str(value))
        return self._text(value) if isinstance(value, str) else value

    def _text(self, text: str) -> str:
        if text not in self._spans:
            return text
        if text not in self._done:
            self._done[text] = self._replaced(text, self._spans[text])
        return self._done[text]

    def _replaced(self, text: str, spans: list[Span]) -> str:
        if text in self._json_texts:
            return self._json_text(text, spans)
        return self._replacer.replaced(text, spans)

    def _json_text(self, text: str, spans: list[Span]) -> str:
        """Redact each string and number apart, so that the JSON stays valid."""
        tokens = list(_JSON_STRING_OR_NUMBER.finditer(text))
        spans_of = _spans_by_token(tokens, [*spans, *self._replacer.own_spans(text)])
        pieces, copied, key = [], 0, ""
        for index, token in enumerate(tokens):
            content = Decoded(text[slice(*_content_span(token))], JSON_ESCAPE)
            if _COLON.match(text, token.end()):
                key = content.text
            if (key, content.text) in self._named:
                redacted = self._replacer.marker(content.text)
            else:
                at = content.position_of
                found = [(at(start), at(end), value) for start, end, value in spans_of[index]]
                redacted = self._replaced(content.text, self._spans.get(content.text, []) + found)
            if redacted != content.text:
                pieces += [text[copied : token.start()], dumps(redacted)]
                copied = token.end()
        return "".join([*pieces, text[copied:]])


def _content_span(token: re.Match[str]) -> tuple[int, int]:
    """Where a number is, or a string without its quotes."""
    return token.span(token.lastgroup or 0)


def _spans_by_token(tokens: list[re.Match[str]], spans: list[Span]) -> dict[int, list[Span]]:
    """For the index of each token, the parts of the spans within it, counted from its start."""
    bounds = list(map(_content_span, tokens))
    starts, ends = [start for start, _ in bounds], [end for _, end in bounds]
    within: dict[int, list[Span]] = defaultdict(list)
    for start, end, value in spans:
        for index in range(bisect_right(ends, start), bisect_left(starts, end)):
            first, last = bounds[index]
            within[index].append((max(start, first) - first, min(end, last) - first, value))
    return within


def _is_structural(key: str, member: Json) -> bool:
    if key == "extensions":
        return isinstance(member, list) and all(re.fullmatch(r"[a-z-]+", str(n)) for n in member)
    return key != "kind" or member == "image"


def without_cut_secret(title: str, replacer: Replacer) -> str:
    """Replace the first part of a secret, in which a title that was cut from a prompt can end."""
    cut = title.removesuffix("…").removesuffix("...")
    if cut == title:
        return title
    for start in range(max(len(cut) - 200, 0), len(cut) - 3):
        if start and cut[start - 1].isalnum():
            continue
        for value in replacer.kinds:
            if value.lower().startswith(cut[start:].lower()):
                return cut[:start] + replacer.marker(value)
    return title
