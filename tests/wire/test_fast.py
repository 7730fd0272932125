"""Hold the faster codec to simplejson, which is exact."""

import json
import math
import uuid

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import curtmap
from curtmap.errors import InputError
from curtmap.wire import fast, javascript
from curtmap.wire.hooks import are_surely_valid, structure, unstructure
from curtmap.wire.reading import loads_exactly, loads_in_bulk
from curtmap.wire.writing import dump_compact, dump_indented, dumps, encode_text
from curtmap_models.curt import Envelope
from tests.support import as_bytes, curt

AWKWARD = ['"', "\\", " ", ": ", "\t", "\n", "\ud83d", "\udc00", "😀", "\\ud83d", "ÿ", "e-05", ".0"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=5).map("".join)
FLOATS = st.floats(allow_nan=False) | st.floats(1e-8, 1e-3) | st.sampled_from([1e16, 1e21, 3.0])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(1 << 63, 1 << 200) | FLOATS | TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXTS, inner, max_size=4),
    max_leaves=8,
)
PIECES = [
    *(b'"', b"\\", b"\\ud83d", b"\\uDC00", b",", b":", b"[", b"]", b"{", b"}", b" ", b"\n", b"\0"),
    *(b"-0", b"01", b"1.", b"1e999", b"NaN", b"0e-00000000000", b"\xef\xbb\xbf", b"\xed\xa0\x80"),
]


def outcome(parse, data):
    try:
        return repr(parse(data))  # It shows types, the order of keys and the sign of zero.
    except InputError as error:
        return str(error)


@given(
    VALUES, st.booleans(), st.lists(st.tuples(st.integers(0), st.sampled_from(PIECES)), max_size=2)
)
def test_reading_gives_the_same_value_or_the_same_error(value, only_ascii, insertions):
    data = encode_text(json.dumps(value, ensure_ascii=only_ascii))
    assert outcome(loads_in_bulk, data) == outcome(loads_exactly, data)
    for place, piece in insertions:
        data = data[: place % len(data)] + piece + data[place % len(data) :]
        assert outcome(loads_in_bulk, data) == outcome(loads_exactly, data)


@pytest.mark.parametrize(
    "data",
    [
        rb'["a", \ud83d "b"]',
        rb'[0e-00000000000, "\ud83d"]',
        rb'{"\ud83d": 1, "a": 1, "a": "\ud83d"}',
        rb'[1"\ud83d"]',
        rb'["\\ud83d\udc00", "\\\ud83d", "\"\ud83d\""]',
        b"[" + b"9" * 5000 + b", 1e999, -0, -0.0, 1e-999]",
        b"[" * 300 + b"]" * 300,
        b"[" * 301 + b"]" * 301,
        b"[" * 100_000,
        b"\xef\xbb\xbf\xef\xbb\xbf1",
    ],
    ids=lambda data: str(data[:30]),
)
def test_reading_hard_cases(data):
    assert outcome(loads_in_bulk, data) == outcome(loads_exactly, data)


def test_a_lone_surrogate_costs_only_its_own_string():
    read = []
    value = fast.parse(rb'["a", "b\ud83d", 0.5]', lambda text: read.append(text) or "slow")
    assert (value, read) == (["a", "slow", 0.5], [rb'"b\ud83d"'])


@given(st.lists(VALUES, min_size=1, max_size=3))
@example([[1e-5, 3e-6, 1e-7, -0.0, 2.0, 5e-324], {"a: b": "  c: d", "": {}}])
def test_writing_gives_the_same_bytes(items):
    value = {"long": items * 9}
    assert dump_indented(value, "  ") == encode_text(dumps(value, indent="  "))
    assert dump_compact(value) == encode_text(dumps(value))
    assert javascript.dump_tabbed(value) == javascript._encode(value, "\t", is_bulk=False)


@pytest.mark.parametrize("long", ["a: b\n " * 20_000, "\ud83d" * 100_001], ids=["plain", "odd"])
@pytest.mark.parametrize("before", [0, 1, 8, 40])
def test_an_object_with_a_long_text_is_written_like_any_other(long, before):
    large = {"text": long, "inner": {"text": long, "list": [{"text": long}, 2.5]}, "empty": []}
    value = {"outer": {"items": [{"n": 1}] * before + [large, "short", {}, large]}}
    for indent in ("  ", "\t"):
        assert dump_indented(value, indent) == encode_text(dumps(value, indent=indent))
    assert javascript.dump_tabbed(value) == encode_text(dumps(value, indent="\t"))


@pytest.mark.parametrize("odd", [math.nan, {1}, uuid.UUID(int=0)])
def test_what_is_not_json_is_still_refused(odd):
    with pytest.raises(InputError, match="not a JSON value"):
        javascript.dump_tabbed([odd] * 9)


@given(st.sampled_from(["id", "role", "content", "timestamp", "cost"]), VALUES)
def test_the_quick_check_passes_nothing_that_the_whole_one_refuses(member, value):
    envelope = curtmap.parse_curt(as_bytes(curt("cut off \ud83d")))
    assert are_surely_valid([envelope], Envelope)
    setattr(envelope.conversation.messages[0], member, value)
    if are_surely_valid([envelope], Envelope):
        assert structure(unstructure(envelope), Envelope).conversation.messages
    envelope.conversation.messages[0].role = "robot"
    assert not are_surely_valid([envelope], Envelope)
