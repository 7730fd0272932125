import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curtmap import InputError, LimitError
from curtmap.wire.streams import ArrayItems, lines
from tests import strategies


def items(data, limit=10_000, chunk_size=32):
    array = ArrayItems(io.BytesIO(data), limit, chunk_size)
    return [item for item, _ in array] + list(array.rest())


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


@pytest.mark.parametrize("array", [b"[1]", b'{"conversations":[1]}'])
@pytest.mark.parametrize("following", [b"[2]", b'{"conversations":[2]}', b"x", b"\xe2", b",", b"}"])
def test_what_follows_an_array_is_refused_wherever_a_read_ends(array, following):
    for spaces in range(70):
        assert items(array + b" " * spaces) == [1]
        with pytest.raises(InputError, match="more data"):
            items(array + b" " * spaces + following)


def test_the_members_after_an_array_are_read_wherever_a_read_ends():
    data = b'{"conversations":[1] , "a" : 12.5, "b\\"" : [{"c": "}"}] }\n'
    for size in range(18, len(data) + 1):
        assert items(data, chunk_size=size) == [1, ("a", 12.5), ('b"', [{"c": "}"}])]


@pytest.mark.parametrize("end", [b"", b",", b',"a"', b',"a":1', b',"a" 1}', b", 5: 1}", b"[2]}"])
def test_a_damaged_end_after_an_array_is_refused(end):
    with pytest.raises(InputError, match="not JSON"):
        items(b'{"conversations":[1]' + end)


@pytest.mark.parametrize("blank", [b"\n", b" \r\n"])
def test_blank_lines_count_towards_the_limit(blank):
    data = (blank * 9000 + b"a\n") * 2
    found = lines(io.BufferedReader(io.BytesIO(data)), len(blank) * 9000)
    assert list(found) == [(9001, b"a\n"), (18002, b"a\n")]
    for stream in (io.BytesIO(data), io.BufferedReader(io.BytesIO(data))):
        with pytest.raises(LimitError):
            list(lines(stream, 8999))


def test_only_a_line_feed_ends_a_line():
    data = "a\u2028b\r\n\n c".encode()
    assert list(lines(io.BytesIO(data), 99)) == [(1, "a\u2028b\r\n".encode()), (3, b" c")]


def test_an_endless_line_is_refused():
    with pytest.raises(LimitError):
        list(lines(io.BytesIO(b"a" * 100), 99))
