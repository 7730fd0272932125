import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curtmap import InputError, LimitError
from curtmap.wire.streams import ArrayItems, lines
from tests import strategies


def items(data, limit=10_000, chunk_size=32):
    return [item for item, _ in ArrayItems(io.BytesIO(data), limit, chunk_size)]


@given(st.lists(strategies.values), st.integers(4, 40), st.sampled_from([None, 2]))
def test_an_array_is_read_alike_wherever_the_chunks_end(values, chunk_size, indent):
    text = json.dumps(values, indent=indent, ensure_ascii=False)
    assert items(text.encode(errors="backslashreplace"), chunk_size=chunk_size) == values


@pytest.mark.parametrize("damage", [b"NaN", b'"\xff"'])
def test_a_damaged_item_costs_only_itself(damage):
    first, damaged, last = items(b'[{"a": 1}, {"b": [%s, "]"]}, {"c": 3}]' % damage)
    assert (first, last) == ({"a": 1}, {"c": 3})
    assert isinstance(damaged, InputError)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'[{"a": 1}, {"b', "ends before"),
        (b"[1] [2]", "more data"),
        (b"{}", "expected a JSON array"),
        (b'["' + b"a" * 20_000 + b'"]', "size limit"),
    ],
    ids=range(4),
)
def test_a_broken_array_is_refused_by_name(data, cause):
    with pytest.raises(InputError, match=cause):
        items(data)


def test_only_a_line_feed_ends_a_line():
    data = "a\u2028b\r\n\n c".encode()
    assert list(lines(io.BytesIO(data), 99)) == [(1, "a\u2028b\r\n".encode()), (3, b" c")]


def test_an_endless_line_is_refused():
    with pytest.raises(LimitError):
        list(lines(io.BytesIO(b"a" * 100), 99))
