"""Write JSON values as text: for files, for error messages and for digests."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import simplejson

from curtmap.errors import InputError
from curtmap.wire import fast
from curtmap.wire.values import HugeInteger, Json, too_deep

_OUTER_LEVELS = 2
_SLICE_SIZE = 100_000
_FEW_ITEMS = 8

# Takes a value, the indent, and whether there is enough to write to repay importing msgspec.
Encode = Callable[[Json, str, bool], bytes]


class LateArray(NamedTuple):
    """Items that `dump_indented` turns into JSON a slice at a time, which saves their memory.

    It may stand only for a member of the outermost object, or of an object in that.
    """

    items: Sequence[Any]
    """Models, or whatever else `to_json` takes a slice of."""
    to_json: Callable[[Any], Json]


def encode_text(text: str) -> bytes:
    """JSON text as UTF-8. A lone surrogate becomes its JSON escape."""
    return text.encode("utf-8", "backslashreplace")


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
    except UnicodeDecodeError:
        raise InputError("not a JSON value: bytes; encode them as base64url") from None
    except TypeError as error:
        raise InputError(f"not a JSON value: {error}") from None


def as_text(value: Json) -> str:
    """A string as it is, and any other value as JSON text."""
    return value if isinstance(value, str) else dumps(value)


def as_line(text: str) -> bytes:
    """Compact JSON text as one line of JSON Lines."""
    # JSON allows these in a string, but many readers of JSON Lines end a line at them.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return encode_text(text + "\n")


def _with_finite_spellings(value: Json) -> Json:
    """Spell infinity as `1e999`. JSON has no infinity, but that number is read as one."""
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


def dump_compact(value: Json) -> bytes:
    """Return what `dumps` does as bytes, faster if the value is large."""
    return (fast.is_imported() and fast.dump(value)) or encode_text(dumps(value))


def dump_indented(value: Json, indent: str, encode: Encode | None = None) -> bytes:
    """Return indented JSON. `encode` replaces the function that writes each part of the value."""
    collected = io.BytesIO()
    collected.writelines(_indented_pieces(value, indent, encode or _encode, 0))
    return collected.getvalue()


def _encode(value: Json, indent: str, is_bulk: bool) -> bytes:
    return (is_bulk and fast.dump(value, indent)) or encode_text(dumps(value, indent=indent))


def _indented_pieces(
    value: Json, indent: str, encode: Encode, level: int
) -> Iterator[bytes | memoryview]:
    margin = f"\n{indent * level}".encode()
    if type(value) is dict and value and (level < _OUTER_LEVELS or _has_long_text(value)):
        for position, (key, member) in enumerate(value.items()):
            name = dumps({key: 0})[1:-2]  # As a key, a number or null gets quotation marks.
            yield (b"," if position else b"{") + margin + encode_text(f"{indent}{name} ")
            yield from _indented_pieces(member, indent, encode, level + 1)
        yield margin + b"}"
    elif type(value) is list:
        yield from _array_pieces(LateArray(value, list), indent, encode, level)
    elif type(value) is LateArray:
        yield from _array_pieces(value, indent, encode, level)
    else:
        yield encode(value, indent, _is_long_text(value)).replace(b"\n", margin)


def _is_long_text(value: Json) -> bool:
    return type(value) is str and len(value) > _SLICE_SIZE


def _has_long_text(value: Json) -> bool:
    """Whether an object has a text, such as an inline image, that indenting need not go through."""
    return type(value) is dict and any(map(_is_long_text, value.values()))


def _array_pieces(
    array: LateArray, indent: str, encode: Encode, level: int
) -> Iterator[bytes | memoryview]:
    """Write a slice at a time, so that an odd value slows only its own slice."""
    start, count = 0, _FEW_ITEMS
    is_bulk = len(array.items) > _FEW_ITEMS or fast.is_imported()
    closings = sum(len(f"\n{indent * depth}]") for depth in range(level + 1))
    while start < len(array.items):
        items = array.to_json(array.items[start : start + count])
        pieces: list[bytes | memoryview] = []
        if count <= _FEW_ITEMS and any(map(_has_long_text, items)):
            for item in items:
                pieces.append(f"{',' * bool(pieces)}\n{indent * (level + 1)}".encode())
                pieces += _indented_pieces(item, indent, encode, level + 1)
        else:
            whole = memoryview(encode(_nested(items, level), indent, is_bulk))
            pieces.append(whole[closings - 1 : -closings])
        yield from (b"," if start else b"[", *pieces)
        fitting = count * _SLICE_SIZE // sum(map(len, pieces))
        start, count = start + count, 1 + min(fitting, 4 * count)
    yield f"\n{indent * level}]".encode() if array.items else b"[]"


def _nested(items: list[Json], level: int) -> list[Json]:
    """Wrap the items in `level` arrays, so that the encoder indents them and no copy is needed."""
    for _ in range(level):
        items = [items]
    return items


def escaped(text: str, may_stay: Callable[[str], bool]) -> str:
    """The same JSON text, with each character that `may_stay` rejects written as an escape."""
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
