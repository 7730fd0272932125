"""Files that hold many JSON values, read one value at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import IO

from curtmap.context import Context
from curtmap.errors import MIB, InputError, LimitError, too_large
from curtmap.wire.reading import loads_in_bulk, parse_at
from curtmap.wire.values import MAX_INNER_DEPTH, Json

_SPACE = re.compile(r"[ \t\r\n]*")
_ARRAY_START = re.compile(r'\s*(?:\{\s*"conversations"\s*:\s*)?\[')
# What is left of the text when an item may be cut short: nothing, or more of a number.
_POSSIBLY_CUT_OFF = re.compile(r"[.eE+-]*")
# A whole string, a bracket or comma, or the opening of a string that the text cuts off.
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[][{},"]', re.DOTALL)
_DAMAGED_END = "not JSON: what follows the array of conversations is damaged, and is not read"


def lines(stream: IO[bytes], limit: int) -> Iterator[tuple[int, bytes]]:
    """The numbered lines that are not blank. Only LF ends one, since U+2028 occurs in strings.

    The limit holds for each line, and for each run of blank ones.
    """
    number = blank_size = 0
    while line := stream.readline(limit + 1):
        if line.isspace():
            line += _waiting_blank_lines(stream)
            number, blank_size = number + line.count(b"\n"), blank_size + len(line)
        else:
            number, blank_size = number + 1, 0
        if max(len(line), blank_size) > limit:
            raise too_large(limit)
        if not blank_size:
            yield number, line


def _waiting_blank_lines(stream: IO[bytes]) -> bytes:
    """Read the blank lines in the stream's buffer at once. One by one, they could take minutes."""
    ahead = stream.peek(512) if hasattr(stream, "peek") else b""
    return stream.read(ahead.rfind(b"\n", 0, len(ahead) - len(ahead.lstrip())) + 1)


def line_objects(texts: Iterable[str | bytes], context: Context) -> Iterator[Json]:
    """Yield the object on each line, and set damaged lines aside. Raise if all are damaged.

    `texts` are what splitting at each newline gives, so the last of them had none. It may still be
    being written, and is counted but never set aside.
    """
    first_error, has_valid_line = None, False
    for text, following in pairwise(chain(texts, [None])):
        if not text or text.isspace():
            continue
        try:
            value = loads_in_bulk(text, MAX_INNER_DEPTH)
            if type(value) is not dict:
                raise InputError("expected a JSON object on each line")
        except InputError as error:
            line = text if isinstance(text, str) else text.decode(errors="backslashreplace")
            name = "not-UTF-8" if "UTF-8" in error.reason else None
            if following is None and not line.endswith("\n"):
                context.note("malformedLines", name=name, about={"unfinished": line})
            else:
                context.set_aside("damaged", line.removesuffix("\n"), name)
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
    After the last item, `rest` reads the remainder of the file.
    """

    def __init__(self, stream: IO[bytes], limit: int, chunk_size: int = MIB) -> None:
        self._stream, self._limit, self._chunk_size = stream, limit, chunk_size
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._text = ""
        self._at = 0
        self._is_wrapped = False

    def __iter__(self) -> Iterator[tuple[Json | InputError, int]]:
        self._read_more()
        start = _ARRAY_START.match(self._text)
        if not start:
            raise InputError("expected a JSON array")
        self._at, self._is_wrapped = start.end(), "{" in start[0]
        while self._next_character() != "]":
            yield self._item()
            if self._next_character() == ",":
                self._at += 1
        self._at += 1

    def rest(self) -> Iterator[tuple[str, Json | InputError]]:
        """Yield the later members of the object around the array. Raise if anything follows."""
        while self._is_wrapped and self._take(",}") == ",":
            name = self._item()[0] if self._next_character() == '"' else None
            if not isinstance(name, str):
                raise InputError(_DAMAGED_END)
            self._take(":")
            self._next_character()
            yield name, self._item()[0]
        if self._next_character(may_end=True):
            raise InputError(
                "not JSON: more data follows the array of conversations, and is not read; "
                "if files were joined, name each one as INPUT"
            )

    def _take(self, expected: str) -> str:
        if (character := self._next_character()) not in expected:
            raise InputError(_DAMAGED_END)
        self._at += 1
        return character

    def _next_character(self, *, may_end: bool = False) -> str:
        while True:
            position = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if position < len(self._text):
                self._at = position
                return self._text[position]
            if not self._need_more(may_end=may_end):
                return ""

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
        """Return where the item ends, or the end of the text if the item is incomplete."""
        depth = 0
        for token in _TOKEN.finditer(self._text, self._at):
            if token[0] == '"':
                break
            if depth == 0 and token[0] in ",]}":
                return max(token.start(), self._at + 1)
            depth += (token[0] in "[{") - (token[0] in "]}")
        return len(self._text)

    def _need_more(self, *, may_end: bool = False) -> bool:
        if len(self._text) - self._at > self._limit:
            raise too_large(self._limit)
        if not (has_more := self._read_more()) and not may_end:
            raise InputError("not JSON: the file ends before its array or object does")
        return has_more

    def _read_more(self) -> bool:
        # Doubling keeps the cost of parsing a long item again and again linear.
        held = len(self._text) - self._at
        chunk = self._stream.read(max(self._chunk_size, min(held, self._limit - held + 1)))
        self._text = self._text[self._at :] + self._decoder.decode(chunk, final=not chunk)
        self._at = 0
        return bool(chunk) or len(self._text) > held
