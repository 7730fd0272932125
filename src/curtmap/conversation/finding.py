"""Find text in a conversation, whatever its case and accents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

from curtmap.conversation import spellings
from curtmap.errors import InputError, UsageError
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation, Message

# The accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
_MARKS = "[\u0300-\u036f\u05b0-\u05c7\u064b-\u065f]"
# Letters that people type without their stroke, which Unicode does not take for an accent.
_STROKES = str.maketrans("øłđħıŧ’", "oldhit'")  # noqa: RUF001
_LETTERS = (range(0x600), range(0x1E00, 0x2020), range(0xFB00, 0xFB07), range(0xFF01, 0xFF5F))
_MORE_TEXT = ("attachments", "displayedText", "otherTexts")


class Finder:
    """Folding each text would be slow, so the pattern lists each letter's spellings instead."""

    def __init__(self, text: str, *, regex: bool = False) -> None:
        if not folded(text).strip():
            raise UsageError("the text to find is empty")
        try:
            self._pattern = re.compile(text, re.I | re.M) if regex else re.compile(_pattern(text))
            self._unaccented = re.compile(text.translate(_bases()), re.I | re.M) if regex else None
        except re.error as error:
            raise UsageError(f"not a regular expression: {error}") from None

    def span_in(self, text: str) -> tuple[int, int] | None:
        found = self._pattern.search(text)
        if not found and self._unaccented:
            found = self._unaccented.search(text if text.isascii() else text.translate(_bases()))
        return found.span() if found else None

    def is_in(self, conversation: Conversation) -> bool:
        texts = chain([conversation.title], *map(texts_of, conversation.messages))
        return any(map(self.span_in, texts))


@cache
def finder_for(text: str, regex: bool = False) -> Finder:
    return Finder(text, regex=regex)


def texts_of(message: Message) -> Iterator[str]:
    """All that can be read in a message: its text, reasoning, tool calls and attached texts."""
    yield _without_images(message.content) if message.kind != "image" else ""
    if message.thinking:
        yield message.thinking
    if message.tool_calls or message.extras:
        for call in spellings.tool_calls(message):
            yield _without_images(" ".join(_strings([call.name, _parsed(call.arguments)])))
        yield from _strings([message.extras.get(name) for name in _MORE_TEXT])
    if message.error_message:
        yield message.error_message


def _without_images(text: str) -> str:
    return spellings.IMAGE_URI.sub("", text) if "data:image/" in text else text


def _parsed(arguments: Json) -> Json:
    """Arguments that are kept as JSON text have escapes in them."""
    with suppress(InputError):
        if isinstance(arguments, str) and "\\" in arguments:
            return loads(arguments)
    return arguments


def _strings(value: Json) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
    elif value is not None:
        yield str(value)


def folded(text: str) -> str:
    plain = re.sub(_MARKS, "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).translate(_STROKES)


@cache
def _spellings() -> dict[str, str]:
    """For each folded text, the single characters that fold to it."""
    found: dict[str, str] = defaultdict(str)
    for character in map(chr, chain(*_LETTERS)):
        found[folded(character)] += character
    return dict(found)


@cache
def _bases() -> dict[int, str]:
    """Each accented letter's plain one, in its own case."""
    return {
        ord(letter): base.upper() if letter.isupper() else base
        for base, letters in _spellings().items()
        for letter in letters
        if len(base) == 1 and base.isalpha() and not letter.isascii()
    }


def _pattern(text: str) -> str:
    return r"\s+".join(map(_word_pattern, folded(text).split()))


def _word_pattern(word: str) -> str:
    pieces, position = [], 0
    while position < len(word):
        pair = word[position : position + 2]
        # One letter can stand for two, as a ligature or a sharp s does.
        if len(pair) == 2 and (joined := _spellings().get(pair)):
            pieces.append(f"(?:{_letter(pair[0])}{_letter(pair[1])}|[{re.escape(joined)}])")
            position += 2
        else:
            pieces.append(_letter(word[position]))
            position += 1
    return "".join(pieces)


def _letter(letter: str) -> str:
    spelled = f"[{re.escape(letter + letter.upper()[:1] + _spellings().get(letter, ''))}]{_MARKS}*+"
    parts = unicodedata.normalize("NFD", letter)
    return spelled if parts == letter else f"(?:{spelled}|{re.escape(parts)})"
