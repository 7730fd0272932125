"""The one JSON codec: strict when reading, and spelled as JavaScript does when writing."""

import gc
import io
import math
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NoReturn, Self

import simplejson

from curtmap.errors import InputError, LimitError

Json = Any

# Well below what the interpreter can recurse through, so that what is read can also be written.
MAX_DEPTH = 300
BOM = "\ufeff"
_OUTER_LEVELS = 2
_SLICE_SIZE = 100_000
_SHORT_TEXT = 4096


class HugeInteger(float):
    """An integer too long for `int()`. It acts as infinity and is written as it was read."""

    digits: str

    def __new__(cls, digits: str) -> Self:
        self = super().__new__(cls, digits)
        self.digits = digits
        return self


NUMBER_TYPES = frozenset({int, float, HugeInteger})


def decode_text(data: bytes | str) -> str:
    """UTF-8 as text, without the one byte-order mark that editors may add."""
    try:
        return (data if isinstance(data, str) else data.decode()).removeprefix(BOM)
    except UnicodeDecodeError as error:
        reason = f"not UTF-8 text (at byte {error.start}); save the file as UTF-8"
        raise InputError(reason) from None


def encode_text(text: str) -> bytes:
    """JSON text as UTF-8. A lone surrogate becomes its JSON escape."""
    return text.encode("utf-8", "backslashreplace")


def loads(data: bytes | str, *, max_depth: int = MAX_DEPTH) -> Json:
    """Parse one JSON document."""
    text = decode_text(data)
    del data  # The bytes of a large file need not outlive their text.
    value, end = parse_at(text, 0, max_depth=max_depth)
    if end < len(text) and (rest := text[end:].lstrip(" \t\r\n")):
        _refuse(simplejson.JSONDecodeError("Extra data", text, len(text) - len(rest)))
    return value


def parse_at(text: str, start: int, *, max_depth: int = MAX_DEPTH) -> tuple[Json, int]:
    """Parse the value that follows `start`, and say where it ends."""
    try:
        # The parser would skip a second byte-order mark, or a garbled one.
        if text.startswith((BOM, "\xef"), start):
            raise simplejson.JSONDecodeError("Unexpected byte-order mark", text, start)
        try:
            value, end = _DECODER.raw_decode(text, start)
        except simplejson.JSONDecodeError:
            raise
        except ValueError:
            # The depth is checked on plain values, as a HugeInteger refers to its class.
            _check_depth(_SHAPE_DECODER.raw_decode(text, start)[0], max_depth)
            return _HUGE_DECODER.raw_decode(text, start)
    except simplejson.JSONDecodeError as error:
        _refuse(error)
    except RecursionError:
        raise too_deep() from None
    # Counting the brackets of a short text is quicker than walking its value.
    is_long = end - start > _SHORT_TEXT
    if is_long or text.count("{", start, end) + text.count("[", start, end) > max_depth:
        _check_depth(value, max_depth)
    return value, end


def _refuse(error: simplejson.JSONDecodeError) -> NoReturn:
    if not error.doc.strip():
        raise InputError("not JSON: the file is empty") from None
    cause = error.msg.split(" %r")[0].removesuffix(" at").removesuffix(" starting")
    raise InputError(f"not JSON: {cause} (line {error.lineno}, column {error.colno})") from None


def too_deep() -> LimitError:
    return LimitError(f"nesting is deeper than the limit of {MAX_DEPTH} levels")


def _check_depth(value: Json, max_depth: int) -> None:
    """Go down a level at a time. The collector lists children ten times as fast as a loop."""
    level = [value]
    for _ in range(max_depth):
        if not (level := gc.get_referents(*level)):
            return
    if any(isinstance(child, dict | list) for child in level):
        raise too_deep()


def _parse_integer(digits: str) -> float:
    try:
        return int(digits)
    except ValueError:
        return HugeInteger(digits)


_DECODER = simplejson.JSONDecoder()
_SHAPE_DECODER = simplejson.JSONDecoder(parse_int=len)
_HUGE_DECODER = simplejson.JSONDecoder(parse_int=_parse_integer)


def dumps(value: Json, *, indent: str | None = None, sort_keys: bool = False) -> str:
    """JSON text, compact unless `indent` is given."""
    encoder = simplejson.JSONEncoder(
        indent=indent,
        separators=(",", ": " if indent else ":"),
        sort_keys=sort_keys,
        ensure_ascii=False,
        check_circular=False,
        namedtuple_as_object=False,
        use_decimal=False,
    )
    try:
        try:
            return encoder.encode(value)
        except ValueError:
            return encoder.encode(_with_finite_spellings(value))
    except RecursionError:
        raise too_deep() from None
    except TypeError as error:
        raise InputError(f"not a JSON value: {error}") from None


def _with_finite_spellings(value: Json) -> Json:
    """JSON has no infinity, but `1e999` reads as one and so must be written again."""
    if isinstance(value, dict):
        return dict(zip(value, map(_with_finite_spellings, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return list(map(_with_finite_spellings, value))
    if isinstance(value, HugeInteger):
        return simplejson.RawJSON(value.digits)
    if isinstance(value, float) and math.isnan(value):
        raise InputError("not a JSON value: NaN")
    if isinstance(value, float) and math.isinf(value):
        return simplejson.RawJSON("1e999" if value > 0 else "-1e999")
    return value


def dump_indented(value: Json, indent: str) -> bytes:
    collected = io.BytesIO()
    collected.writelines(_indented_pieces(value, indent, 0))
    return collected.getvalue()


def _indented_pieces(value: Json, indent: str, level: int) -> Iterator[bytes | memoryview]:
    """Write long arrays a slice at a time: one emoji makes a string take four bytes a character."""
    margin = f"\n{indent * level}".encode()
    if type(value) is dict and level < _OUTER_LEVELS and set(map(type, value)) == {str}:
        for position, (key, member) in enumerate(value.items()):
            yield (b"," if position else b"{") + margin + encode_text(f"{indent}{dumps(key)}: ")
            yield from _indented_pieces(member, indent, level + 1)
        yield margin + b"}"
    elif type(value) is list and value:
        start, count = 0, 8
        while start < len(value):
            piece = _indented_items(value[start : start + count], indent, level)
            yield from (b"," if start else b"[", piece)
            start, count = start + count, 1 + min(count * _SLICE_SIZE // len(piece), 4 * count)
        yield margin + b"]"
    else:
        yield encode_text(dumps(value, indent=indent)).replace(b"\n", margin)


def _indented_items(items: list[Json], indent: str, level: int) -> memoryview:
    """Within as many arrays as its level, a slice is indented rightly with no further copy."""
    for _ in range(level):
        items = [items]
    closings = sum(len(f"\n{indent * depth}]") for depth in range(level + 1))
    return memoryview(encode_text(dumps(items, indent=indent)))[closings - 1 : -closings]


def dump_tabbed(value: Json) -> bytes:
    """The bytes that JavaScript's `JSON.stringify(value, null, "\\t")` gives."""
    data = dump_indented(value, "\t")
    # In indented JSON a line that ends in a digit ends in a number, never within a string.
    ends = sorted(m.end() for pattern in _PYTHON_FLOAT_ENDS for m in pattern.finditer(data))
    pieces, copied = [], 0
    for end in ends:
        start = len(data[max(0, end - 32) : end].rstrip(b"0123456789.e+-")) + max(0, end - 32)
        pieces += [data[copied:start], _javascript_number(data[start:end].decode()).encode()]
        copied = end
    return b"".join([*pieces, data[copied:]])


_PYTHON_FLOAT_ENDS = [re.compile(end + rb"(?=,?\n)") for end in (rb"\.0", rb"e[-+]\d\d")]


def _javascript_number(spelling: str) -> str:
    number = float(spelling)
    if not number:
        return "0"
    if not 1e-6 <= abs(number) < 1e21:
        return spelling.replace("e-0", "e-")
    plain = format(Decimal(spelling), "f").removesuffix(".0")
    # Written out in full, a large float would be read back as a slightly different integer.
    return spelling if "." not in plain and int(plain) != number else plain


def escaped(text: str, may_stay: Callable[[str], bool]) -> str:
    """The same JSON, with an escape for each character that may not stay as it is."""
    if text.isprintable():
        return text
    return "".join(c if may_stay(c) else simplejson.dumps(c)[1:-1] for c in text)


def describe(value: Json) -> str:
    """A short rendering of a value for an error message."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "an array"
    text = dumps(value[:50] if isinstance(value, str) else value)
    return text if len(text) <= 42 else f"{text[:40]}..."


def digest(value: Json) -> str:
    """A hash that is the same for two values that differ only in the order of their keys."""
    import hashlib

    return hashlib.sha256(encode_text(dumps(value, sort_keys=True))).hexdigest()
