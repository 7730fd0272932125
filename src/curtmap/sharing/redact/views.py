"""Forms of a text that are easier to scan, each with a way back to the original."""

import json
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

# What `Decoded` can decode
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
# The escapes of JSON that is cut short or quoted in other text, however often it was escaped.
LOOSE_ESCAPE = re.compile(r'\\(?<!\\\\)\\*+(?:u001b\[[0-9;]{0,40}[mK]|([nrt"/]))')
JSON_ESCAPE = re.compile(r"(\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.)")
_LOOSE_MEANINGS = {"n": "\n", "t": "\t", '"': '"', "/": "/"}
Place = tuple[str, int, int]
"""A text, and the start and the end of a part of it."""


class Decoded:
    """A text in which each match of a pattern of codes is replaced by what it means."""

    def __init__(self, original: str, codes: re.Pattern[str]) -> None:
        self._original, self._codes = original, codes
        self.text = codes.sub(self._meaning, original)

    def sources(self, start: int, end: int) -> Iterator[Place]:
        """Where a part of the decoded text is in the original, without colour codes around it."""
        in_original, in_decoded = self._ends_of_codes
        last = _translate(end - 1, in_decoded, in_original)
        escape = self._codes.match(self._original, last)
        first = _translate(start, in_decoded, in_original)
        yield self._original, first, escape.end() if escape else last + 1

    def position_of(self, original_position: int) -> int:
        return _translate(original_position, *self._ends_of_codes)

    def _meaning(self, code: re.Match[str]) -> str:
        if self._codes is JSON_ESCAPE:
            return str(json.loads(f'"{code[0]}"'))
        return _LOOSE_MEANINGS.get(code[1], "") if code.lastindex else ""

    @cached_property
    def _ends_of_codes(self) -> tuple[list[int], list[int]]:
        in_original, in_decoded = [0], [0]
        for code in self._codes.finditer(self._original):
            copied = code.start() - in_original[-1]
            in_decoded.append(in_decoded[-1] + copied + len(self._meaning(code)))
            in_original.append(code.end())
        return in_original, in_decoded


class Joined:
    """Several texts as one."""

    def __init__(self, parts: Sequence[str], separator: str) -> None:
        self._parts, self._separator = parts, separator

    def sources(self, start: int, end: int) -> Iterator[Place]:
        """The parts that a stretch of the joined text touches."""
        for index in range(bisect(self._offsets, start) - 1, bisect(self._offsets, end - 1)):
            part, offset = self._parts[index], self._offsets[index]
            first, last = max(start - offset, 0), min(end - offset, len(part))
            if first < last:
                yield part, first, last

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(len(part) + len(self._separator) for part in self._parts)]


def _translate(position: int, marks: list[int], other_marks: list[int]) -> int:
    """Carry a position over to another text, given positions that correspond in the two."""
    index = bisect(marks, position) - 1
    translated = other_marks[index] + position - marks[index]
    return min(translated, other_marks[index + 1]) if index + 1 < len(marks) else translated
