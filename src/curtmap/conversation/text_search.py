"""Find text in a conversation, whatever its case and accents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain

from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.errors import UsageError
from curtmap.wire.hooks import unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation, Message

# The accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
_MARKS = "[\u0300-\u036f\u05b0-\u05c7\u064b-\u065f]"
# Letters that people type without their stroke, which Unicode does not take for an accent.
_STROKES = str.maketrans("øłđħıŧ’", "oldhit'")  # noqa: RUF001
_JOINED_LETTERS = str.maketrans({"æ": "ae", "œ": "oe"})
# Without its accents, an escape or a range of characters would mean something else.
_ESCAPE_OR_RANGE = re.compile(r"(\\.|\[(?:\\.|[^\]\\-])*+-(?:\\.|[^\]\\])++\])", re.DOTALL)
_LETTERS = (range(0x700), range(0x1E00, 0x2027), range(0xFB00, 0xFB07), range(0xFF01, 0xFF5F))


class Finder:
    """Finds a text. Its pattern lists each letter's spellings, since folding each text is slow."""

    def __init__(self, text: str, *, regex: bool = False) -> None:
        if not folded(text).strip():
            raise UsageError("the text to find is empty")
        try:
            self._pattern = re.compile(text, re.I | re.M) if regex else re.compile(_pattern(text))
            self._unaccented = re.compile(_plain_regex(text), re.I | re.M) if regex else None
        except (re.error, OverflowError, RecursionError, ValueError) as error:
            raise UsageError(f"not a regular expression: {error}") from None

    def span_in(self, text: str) -> tuple[int, int] | None:
        found = self._pattern.search(text)
        if found or not self._unaccented:
            return found.span() if found else None
        found = self._unaccented.search(text if text.isascii() else text.translate(_bases()))
        if not found:
            return None
        start, end = (_position_before_folding(text, position) for position in found.span())
        return start, end

    def is_in(self, conversation: Conversation) -> bool:
        texts = chain([conversation.title], *map(texts_of, conversation.messages))
        return any(map(self.span_in, texts))


@cache
def finder_for(text: str, regex: bool = False) -> Finder:
    return Finder(text, regex=regex)


def texts_of(message: Message) -> list[str]:
    """Return all that can be read in a message: text, reasoning, tool calls and attached texts."""
    texts = [shown_text(message)]
    if message.thinking:
        texts.append(message.thinking)
    for call in fields.tool_calls(message) if message.tool_calls or message.extras else ():
        texts.append(_without_images(" ".join(_strings([call.name, _parsed(call.arguments)]))))
    if message.extras:
        added = additions_of(message)
        texts += _strings([unstructure(added.attachments), added.displayed_text, added.other_texts])
    if message.error_message:
        texts.append(message.error_message)
    return texts


def shown_text(message: Message) -> str:
    return _without_images(message.content) if message.kind != "image" else ""


def _without_images(text: str) -> str:
    return fields.IMAGE_URI.sub("", text) if "data:image/" in text else text


def _parsed(arguments: Json) -> Json:
    """Decode arguments that are JSON text with escapes."""
    return decoded(arguments) if isinstance(arguments, str) and "\\" in arguments else arguments


def _strings(values: Iterable[Json]) -> list[str]:
    strings = []
    for value in values:
        if isinstance(value, dict):
            strings += _strings(value.values())
        elif isinstance(value, list):
            strings += _strings(value)
        elif value is not None:
            strings.append(str(value))
    return strings


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    plain = re.sub(_MARKS, "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).translate(_STROKES).translate(_JOINED_LETTERS)


@cache
def _spellings() -> dict[str, str]:
    """Map each folded text to the single characters that fold to it."""
    found: dict[str, str] = defaultdict(str)
    characters = list(map(chr, chain(*_LETTERS)))
    # Folding them all at once is much faster. U+E000 is none of them, and folds to itself.
    plain = folded("\ue000".join(characters)).split("\ue000")
    for character, letters in zip(characters, plain, strict=True):
        found[letters] += character
    return dict(found)


@cache
def _bases() -> dict[int, str]:
    """Map each accented letter to its plain one, in the same case, and a lone accent to nothing."""
    marks = {code: "" for code in _LETTERS[0] if re.match(_MARKS, chr(code))}
    letters = {
        ord(letter): base.upper() if letter.isupper() else base
        for base, spelled in _spellings().items()
        for letter in spelled
        if len(base) == 1 and base.isalpha() and not letter.isascii()
    }
    return letters | marks


def _plain_regex(regex: str) -> str:
    parts = _ESCAPE_OR_RANGE.split(regex)
    return "".join(part if i % 2 else part.translate(_bases()) for i, part in enumerate(parts))


def _position_before_folding(text: str, position: int) -> int:
    """Turn a position in the text without its separate accents into one in the text itself."""
    for mark in re.finditer(_MARKS, text):
        if mark.start() > position:
            break
        position += 1
    return position


def _pattern(text: str) -> str:
    return r"\s+".join(_word_pattern(word) for word in text.split() if folded(word).strip())


def _word_pattern(word: str) -> str:
    pattern = r"\s*".join(map(_letters, folded(word).split()))
    # Only the common spellings are listed, so a rare one must still find itself.
    return pattern if re.fullmatch(pattern, word) else f"(?:{pattern}|(?i:{re.escape(word)}))"


def _letters(word: str) -> str:
    """Return the pattern for a folded word. A ligature or a sharp s matches several letters."""
    pieces, position = [], 0
    while position < len(word):
        starts = (word[position : position + length] for length in (3, 2))
        group = next((start for start in starts if start in _spellings()), word[position])
        if len(group) == 1:
            pieces.append(_letter(group))
        else:
            ways = [_letter(group[0]) + _letters(group[1:]), f"[{re.escape(_spellings()[group])}]"]
            ways += [_letters(group[:2]) + _letter(group[2])] if len(group) == 3 else []
            pieces.append(f"(?:{'|'.join(dict.fromkeys(ways))})")
        position += len(group)
    return "".join(pieces)


def _letter(letter: str) -> str:
    spelled = f"[{re.escape(letter + letter.upper()[:1] + _spellings().get(letter, ''))}]{_MARKS}*+"
    parts = unicodedata.normalize("NFD", letter)
    return spelled if parts == letter else f"(?:{spelled}|{re.escape(parts)})"
