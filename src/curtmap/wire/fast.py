"""JSON by way of msgspec, several times as fast as simplejson, wherever the two agree.

Each function gives up on what msgspec would refuse or spell differently. Its caller then turns
to simplejson, which is exact and has the better error messages.
"""

import gc
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cache
from types import ModuleType

from curtmap.wire.values import MAX_DEPTH, Json

GAVE_UP = object()

_REFUSALS = (ValueError, TypeError, OverflowError, RecursionError)
_PLAIN_TYPES = frozenset({dict, list, tuple, str, int, float, bool, type(None)})
_LONE_SURROGATE = re.compile(
    rb"""\\u[dD] (?<! [^\\] \\\\u[dD] )  # An escape, and not the text of one:
    (?: [89abAB] (?! .. \\u[dD][c-fC-F] )  # a first half that no second follows,
      | (?<! \\u[dD][89abAB].. \\u[dD] ) [c-fC-F] )  # or a second half without a first.
    """,
    re.VERBOSE,
)
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_STAND_IN = b"0e-0000000000"
_HIDE_SPACES = bytes.maketrans(b" ", b"\xff")
_TO_TABS = bytes.maketrans(b" \xff", b"\t ")


@cache
def _msgspec() -> ModuleType:
    """Import msgspec late, since that takes longer than a short conversion does."""
    import msgspec.json

    return msgspec.json


def parse(data: bytes | str, parse_string: Callable[[bytes], str]) -> Json:
    """Parse JSON, or return `GAVE_UP`. `parse_string` reads strings with a lone surrogate."""
    data = data.removeprefix(BOM_UTF8) if isinstance(data, bytes) else data
    try:
        try:
            return _msgspec().decode(data)
        except ValueError:
            return _with_stand_ins(data, parse_string) if isinstance(data, bytes) else GAVE_UP
    except _REFUSALS:
        return GAVE_UP


def _with_stand_ins(data: bytes, parse_string: Callable[[bytes], str]) -> Json:
    """Replace each string that has a lone surrogate by a number, for which msgspec has a hook."""
    strings: dict[str, str] = {}
    pieces: list[bytes | memoryview] = []
    copied = 0
    while found := _LONE_SURROGATE.search(data, copied):
        start = _opening_quote(data, found.start())
        if start < copied or not (string := _STRING.match(data, start)):
            return GAVE_UP
        if string.end() <= found.start():
            return GAVE_UP
        stand_in = _STAND_IN + b"%d" % len(strings)
        strings[stand_in.decode()] = parse_string(string[0])
        pieces += [memoryview(data)[copied:start], stand_in]
        copied = string.end()
    if not strings or _STAND_IN in data:
        return GAVE_UP
    decoder = _msgspec().Decoder(float_hook=lambda text: strings.pop(text, None) or float(text))
    value = decoder.decode(b"".join([*pieces, memoryview(data)[copied:]]))
    # One that is left over was no value of its own, so the input is not JSON.
    return GAVE_UP if strings else value


def _opening_quote(data: bytes, within: int) -> int:
    """Where the string around a position begins. Any quote inside it follows a backslash."""
    while (within := data.rfind(b'"', 0, within)) > 0 and data[within - 1] == ord("\\"):
        pass
    return within


def is_imported() -> bool:
    return bool(_msgspec.cache_info().currsize)


def dump(
    value: Json, indent: str = "", respell: Callable[[bytes], bytes] | None = None
) -> bytes | None:
    """The value as UTF-8, compact or indented with spaces or a tab. None if msgspec gave up.

    It spells a tiny float unlike Python, and so gives up on one unless there is a `respell`.
    That function is given the result if a float is tiny or whole.
    """
    try:
        data: bytes = _msgspec().encode(value)
        floats = _floats_in(value)
        # msgspec would write infinity and NaN as null, and spell a large exponent in its own way.
        if floats is None or not all(abs(each) < 1e16 for each in floats):
            return None
        if indent and isinstance(value, dict | list | tuple):
            data = _indented(data, indent)
    except _REFUSALS:
        return None
    has_tiny = any(0 < abs(each) < 1e-4 for each in floats)
    if respell and (has_tiny or any(map(float.is_integer, floats))):
        return respell(data)
    return None if has_tiny else data


def _indented(data: bytes, indent: str) -> bytes:
    if indent != "\t":
        return bytes(_msgspec().format(data, indent=len(indent)))
    # msgspec indents only with spaces. All others hide meanwhile, as a byte that UTF-8 lacks.
    data = bytes(_msgspec().format(data.translate(_HIDE_SPACES), indent=1))
    return data.replace(b": ", b":\xff").translate(_TO_TABS)


def _floats_in(value: Json) -> set[float] | None:
    """Return a value's floats, or None if it has a type that JSON lacks or is too deep."""
    level, floats = [value], set[float]()
    for _ in range(MAX_DEPTH):
        kinds = set(map(type, level))
        if not kinds <= _PLAIN_TYPES:
            return None
        if float in kinds:
            floats.update(filter(float.__instancecheck__, level))
        if not (level := gc.get_referents(*level)):
            return floats
    return None
