"""Files that hold many JSON values, read one value at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import IO

from curtmap.context import Context
from curtmap.errors import InputError, LimitError
from curtmap.limits import MIB, too_large
from curtmap.wire.reading import loads_in_bulk, parse_at
from curtmap.wire.values import MAX_INNER_DEPTH, Json

_SPACE = re.compile(r"[ \t\r\n]*")
_ARRAY_START = re.compile(r'\s*(?:\{\s*"conversations"\s*:\s*)?\[')
# What is left of the text when an item may be cut short: nothing, or more of a number.
_POSSIBLY_CUT_OFF = re.compile(r"[.eE+-]*")
# A whole string, a bracket or comma, or the opening of a string that the text cuts off.
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[][{},"]', re.DOTALL)


def lines(stream: IO[bytes], limit: int) -> Iterator[tuple[int, bytes]]:
    """The numbered lines that are not blank. Only LF ends one, since U+2028 occurs in strings."""
    number = 0
    while line := stream.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise too_large(limit)
        if not line.isspace():
            yield number, line


def line_objects(texts: Iterable[str | bytes], context: Context) -> Iterator[Json]:
    """Yield the object on each line, and count damaged lines. Raise if all are damaged."""
    first_error, has_valid_line = None, False
    for text in texts:
        if not text or text.isspace():
            continue
        try:
            value = loads_in_bulk(text, MAX_INNER_DEPTH)
            if type(value) is not dict:
                raise InputError("expected a JSON object on each line")
        except InputError as error:
            context.note("malformedLines", name="not-UTF-8" if "UTF-8" in error.reason else None)
            # The error itself would keep the whole transcript alive, through its traceback.
            first_error = first_error or type(error)(error.reason)
        else:
            has_valid_line = True
            yield value
    if first_error and not has_valid_line:
        raise first_error


def opens_array(text: str) -> bool:
    """Whether the text begins an array, bare or as the `conversations` of an object."""
    return bool(_ARRAY_START.match(text))


class ArrayItems:
    """The items of a JSON array of any size, each with its length.

    A damaged item is yielded as its error. If its brackets balance, the later items are still read.
    """

    def __init__(self, stream: IO[bytes], limit: int, chunk_size: int = MIB) -> None:
        self._stream, self._limit, self._chunk_size = stream, limit, chunk_size
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._text = ""
        self._at = 0

    def __iter__(self) -> Iterator[tuple[Json | InputError, int]]:
        self._read_more()
        start = _ARRAY_START.match(self._text)
        if not start:
            raise InputError("expected a JSON array")
        self._at = start.end()
        while self._next_character() != "]":
            yield self._item()
            if self._next_character() == ",":
                self._at += 1
        self._at += 1
        if "{" not in start[0] and self._text[self._at :].strip():
            raise InputError("not JSON: more data follows the array")

    def _next_character(self) -> str:
        while True:
            position = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if position < len(self._text):
                self._at = position
                return self._text[position]
            self._need_more()

    def _item(self) -> tuple[Json | InputError, int]:
        while True:
            try:
                value, end = parse_at(self._text, self._at)
            except InputError as error:
                is_cut = "Unterminated string" in error.reason
                value, end = error, len(self._text) if is_cut else self._end_by_brackets()
                if not isinstance(error, LimitError):
                    # Its line and column would count from the buffer, not from the file.
                    value = InputError(error.reason.partition(" (line")[0])
            if not _POSSIBLY_CUT_OFF.fullmatch(self._text, end):
                start, self._at = self._at, end
                return self._item_error(self._text[start:end]) or value, end - start
            self._need_more()

    def _item_error(self, item: str) -> InputError | None:
        if len(item) > self._limit:
            return too_large(self._limit)
        try:
            item.encode()  # Bytes that are not UTF-8 were let through as surrogates.
        except UnicodeEncodeError:
            return InputError("not UTF-8 text; save the file as UTF-8")
        return None

    def _end_by_brackets(self) -> int:
        """Where the item ends, or the end of the text if it is not all there yet."""
        depth = 0
        for token in _TOKEN.finditer(self._text, self._at):
            if token[0] == '"':
                break
            if depth == 0 and token[0] in ",]}":
                return max(token.start(), self._at + 1)
            depth += (token[0] in "[{") - (token[0] in "]}")
        return len(self._text)

    def _need_more(self) -> None:
        if len(self._text) - self._at > self._limit:
            raise too_large(self._limit)
        if not self._read_more():
            raise InputError("not JSON: the file ends before its array does")

    def _read_more(self) -> bool:
        # Doubling keeps the cost of parsing a long item again and again linear.
        held = len(self._text) - self._at
        chunk = self._stream.read(max(self._chunk_size, min(held, self._limit - held + 1)))
        self._text = self._text[self._at :] + self._decoder.decode(chunk)
        self._at = 0
        return bool(chunk)
