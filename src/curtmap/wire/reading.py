"""Parse JSON strictly, from bytes or text."""

import gc
from typing import NoReturn

import simplejson

from curtmap.errors import MIB, InputError
from curtmap.wire import fast
from curtmap.wire.values import MAX_DEPTH, HugeInteger, Json, too_deep

BOM = "\ufeff"
# Importing the faster parser takes as long as it saves on this many bytes.
_WORTH_FAST_PARSER = MIB
_parsed_so_far = 0


def decode_text(data: bytes | str) -> str:
    """UTF-8 as text, without the one byte-order mark that editors may add."""
    try:
        return (data if isinstance(data, str) else data.decode()).removeprefix(BOM)
    except UnicodeDecodeError as error:
        reason = f"not UTF-8 text (at byte {error.start}); save the file as UTF-8"
        raise InputError(reason) from None


def loads(data: bytes | str, *, max_depth: int = MAX_DEPTH) -> Json:
    """Parse one JSON document, with the faster parser once the run has had much to parse."""
    global _parsed_so_far
    _parsed_so_far += len(data)
    is_much = _parsed_so_far > _WORTH_FAST_PARSER or fast.is_imported()
    return (loads_in_bulk if is_much else loads_exactly)(data, max_depth)


def decoded(value: Json, max_depth: int = MAX_DEPTH) -> Json:
    """What a string of JSON stands for. Any other string or value is returned as it is."""
    try:
        return loads(value, max_depth=max_depth) if isinstance(value, str) else value
    except InputError:
        return value


def decoded_object(value: Json, max_depth: int = MAX_DEPTH) -> Json:
    """Decode the JSON text of an object. Any other string or value is returned as it is."""
    is_object = isinstance(value, str) and value.lstrip().startswith("{")
    return decoded(value, max_depth) if is_object else value


def loads_in_bulk(data: bytes | str, max_depth: int = MAX_DEPTH) -> Json:
    """Parse a long document, or one of many, with the faster parser."""
    if (value := fast.parse(data, loads_exactly)) is fast.GAVE_UP:
        return loads_exactly(data, max_depth)
    if len(data) > 2 * max_depth:  # Each level takes two brackets.
        _check_depth(value, max_depth)
    return value


def loads_exactly(data: bytes | str, max_depth: int = MAX_DEPTH) -> Json:
    """Parse with simplejson alone. The faster ways must give the same result."""
    text = decode_text(data)
    value, end = parse_at(text, 0, max_depth=max_depth)
    if end < len(text) and (rest := text[end:].lstrip(" \t\r\n")):
        _raise_not_json(simplejson.JSONDecodeError("Extra data", text, len(text) - len(rest)))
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
            _check_depth(_DEPTH_DECODER.raw_decode(text, start)[0], max_depth)
            return _HUGE_INTEGER_DECODER.raw_decode(text, start)
    except simplejson.JSONDecodeError as error:
        _raise_not_json(error)
    except RecursionError:
        raise too_deep() from None
    if end - start > 2 * max_depth:
        _check_depth(value, max_depth)
    return value, end


def _raise_not_json(error: simplejson.JSONDecodeError) -> NoReturn:
    if not error.doc.strip():
        raise InputError("not JSON: the file is empty") from None
    cause = error.msg.split(" %r")[0].removesuffix(" at").removesuffix(" starting")
    raise InputError(f"not JSON: {cause} (line {error.lineno}, column {error.colno})") from None


def _check_depth(value: Json, max_depth: int) -> None:
    """Raise if the value is nested too deeply. `gc` lists children ten times as fast as a loop."""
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
_DEPTH_DECODER = simplejson.JSONDecoder(parse_int=len)
_HUGE_INTEGER_DECODER = simplejson.JSONDecoder(parse_int=_parse_integer)
