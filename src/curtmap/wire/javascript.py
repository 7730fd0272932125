"""Write JSON byte for byte as JavaScript does, which spells some numbers unlike Python."""

import re
from decimal import Decimal

from curtmap.wire import fast
from curtmap.wire.values import Json
from curtmap.wire.writing import dump_indented, dumps, encode_text

# In indented JSON a line that ends in a digit ends in a number, never within a string.
# Each pattern opens with a rare character, which makes the search several times as fast.
_FLOAT_ENDS = [
    re.compile(end + rb"(?=,?\n|\Z)") for end in (rb"\.0", rb"-(?<=e-)\d+", rb"\+(?<=e\+)\d+")
]


def dump_tabbed(value: Json) -> bytes:
    """The bytes that JavaScript's `JSON.stringify(value, null, "\\t")` gives."""
    return dump_indented(value, "\t", _encode)


def _encode(value: Json, indent: str, is_bulk: bool) -> bytes:
    data = is_bulk and fast.dump(value, indent, _respelled)
    return data or _respelled(encode_text(dumps(value, indent=indent)))


def _respelled(data: bytes) -> bytes:
    ends = sorted(match.end() for pattern in _FLOAT_ENDS for match in pattern.finditer(data))
    pieces, copied = [], 0
    for end in ends:
        start = len(data[max(0, end - 32) : end].rstrip(b"0123456789.e+-")) + max(0, end - 32)
        pieces += [data[copied:start], _javascript_number(data[start:end].decode()).encode()]
        copied = end
    return b"".join([*pieces, data[copied:]])


def _javascript_number(spelling: str) -> str:
    number = float(spelling)
    if not number:
        return "0"
    if not 1e-6 <= abs(number) < 1e21:
        return spelling.replace("e-0", "e-")
    plain = format(Decimal(spelling), "f").removesuffix(".0")
    # Written out in full, a large float would be read back as a slightly different integer.
    return spelling if "." not in plain and int(plain) != number else plain
