"""Put numbered markers in place of what is sensitive in a text, however it is spelled."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import accumulate
from urllib.parse import unquote

from curtmap.options import Options
from curtmap.removed import Removed
from curtmap.sharing.redact import strings
from curtmap.wire.values import Json

MARKER = re.compile(r"__REDACTED_REF_(\d{1,5})")
KEY_PRESSES = "key presses"
_LAST_REF = 99999
_TYPES = {
    "AUTH_DATA": ("api-key", "password", "private-key", "secret"),
    "CONTACT_INFO": ("email", "user", "name", "phone", "address"),
    "FIN_ID_NUM": ("card", "iban"),
    "GOVT_ID_NUM": ("ssn",),
    "LOC_INFO": ("ip",),
}
_TYPE_OF = {kind: type_ for type_, kinds in _TYPES.items() for kind in kinds}
# A tag, an entity, and the escapes of URLs, quoted-printable and JSON.
_CODE = re.compile(
    r"</?[a-zA-Z][^<>@]{0,400}>|&#?\w{1,8};|(?:[%=][0-9A-Fa-f]{2})+|=\r?\n|\\u[0-9a-fA-F]{4}|\\[nrt]"
)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|wbr|mark)\b", re.IGNORECASE)
_DATA_URI = re.compile(r"data:[\w.+/-]+(?:;[\w=.-]+)*;base64,[\w+/=-]*")
_SEPARATORS_AS_SPACES = str.maketrans("_.+-", "    ")

Place = tuple[int, int, str, str]
"""A start, an end, a kind, and the value whose marker goes there."""


class Markers:
    """Is given every text twice: it gathers them until `search` is called, and then masks them."""

    def __init__(self, options: Options, last_ref: int, removed: Removed) -> None:
        self._removed = removed
        self._used: dict[str, None] = {}
        self.known: dict[str, str] = {}
        """The values that the vCon states, each with its kind."""
        self.entries: list[Json] = []
        self.counts: Counter[str] = Counter()
        self._options, self._last_ref = options, last_ref
        self._found: dict[str, list[Place]] = {}
        self._refs: dict[str, int] = {}
        self._is_gathering = True

    def search(self) -> None:
        texts = list(self._found)
        found = strings.find_spans(texts, self._options, self.known, self._removed.own_texts)
        for text, spans in zip(texts, found, strict=True):
            self._found[text] = [(s.start, s.end, s.kind, text[s.start : s.end]) for s in spans]
        self._is_gathering = False

    def marker(self, value: str, kind: str) -> str:
        if self._is_gathering or MARKER.fullmatch(value):
            return value
        if value not in self._refs:
            self.counts[kind] += 1
            if self._last_ref < _LAST_REF:  # Further values share the draft's last number.
                self._last_ref += 1
                type_ = _TYPE_OF.get(kind, "UNSPECIFIED")
                self.entries.append({"ref": self._last_ref, "type": type_})
            self._refs[value] = self._last_ref
        marker = f"__REDACTED_REF_{self._refs[value]}"
        self._removed.add(marker, kind, "" if value == KEY_PRESSES else value)
        self._used[marker] = None
        return marker

    def locate(self, place: str) -> None:
        """Record the place of the markers that were given out since the last call."""
        for marker in self._used:
            self._removed.locate(marker, place)
        self._used.clear()

    def masked(self, text: str, spread: Sequence[Place] = ()) -> str:
        """Return the text with markers. `spread` is what `across` found in it."""
        places = [*spread, *self._places(text), *self._encoded_places(text)]
        places += [(*uri.span(), "media", uri[0]) for uri in _DATA_URI.finditer(text)]
        if " " not in text:  # As in the name of a file.
            places += self._places(text.translate(_SEPARATORS_AS_SPACES))
        earlier = {at for marker in MARKER.finditer(text) for at in range(*marker.span())}
        pieces, copied = [], 0
        for start, end, kind, value in sorted(places, key=lambda place: (place[0], -place[1])):
            if end > copied and not (start in earlier and end - 1 in earlier):
                gap = " " if text[end : end + 1].isdigit() else ""  # It would join the number.
                pieces += [text[copied:start], self.marker(value, kind), gap]
                copied = end
        return text if self._is_gathering else "".join([*pieces, text[copied:]])

    def across(self, words: Sequence[str]) -> Iterator[tuple[int, Place]]:
        """Read words as one text, and yield each part of a finding with its word's index."""
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        for start, end, kind, value in self._places(" ".join(words)):
            for index in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
                first, last = max(start - starts[index], 0), end - starts[index]
                if first < len(words[index]):
                    yield index, (first, min(last, len(words[index])), kind, value)

    def _places(self, text: str) -> list[Place]:
        return self._found.setdefault(text, []) if self._is_gathering else self._found[text]

    def _encoded_places(self, text: str) -> Iterator[Place]:
        """Yield what shows only once escapes are decoded and tags removed."""
        pieces, origins, copied = [], [], 0
        for code in _CODE.finditer(text):
            shown = _decoded(code[0])
            pieces += [text[copied : code.start()], shown]
            origins += [(at, at + 1) for at in range(copied, code.start())]
            origins += [code.span()] * len(shown)
            copied = code.end()
        if pieces:
            origins += [(at, at + 1) for at in range(copied, len(text))]
            for start, end, kind, value in self._places("".join([*pieces, text[copied:]])):
                yield origins[start][0], origins[end - 1][1], kind, value


def _decoded(code: str) -> str:
    if code[0] == "<":
        return "" if _INLINE_TAG.match(code) else " "
    if code[0] == "&":
        return unescape(code).replace("\xa0", " ")
    if code[0] == "\\":
        return chr(int(code[2:], 16)) if code[1] == "u" else " "
    return "" if code[-1] == "\n" else unquote(code.replace("=", "%"))
