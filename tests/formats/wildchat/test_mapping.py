import sys
from datetime import UTC, datetime

import pyarrow
import pyarrow.parquet
import pytest

import curtmap
from tests.support import DATE, TIME, read, save, save_lines, texts


def row(turn_id=1, time=DATE):
    turns = [
        {"role": "user", "content": "", "timestamp": None, "turn_identifier": turn_id},
        {"role": "assistant", "content": "A", "timestamp": time, "turn_identifier": turn_id},
    ]
    return {"conversation_hash": "h", "model": "m", "conversation": turns, "country": "Peru"}


@pytest.mark.parametrize("time", [DATE, DATE[:-1], "2026-01-01 00:00:00+00:00", TIME])
def test_a_prompt_stays_even_if_empty_and_borrows_its_replys_time(here, time):
    (found,), _ = read(save_lines("a", [row(time=time) | {"timestamp": TIME + 9}]))
    assert (texts(found), [m["timestamp"] for m in found["messages"]]) == (["", "A"], [TIME, TIME])


def test_equal_hashes_get_distinct_ids_and_a_bad_line_costs_only_itself(here):
    lines = [row(1), '{"cut', row(2), row() | {"conversation_hash": None}]
    report = curtmap.convert(save_lines("a.jsonl", lines), "curt", "out")
    assert [(item.source, item.id) for item in report.items] == [
        ("a.jsonl:1", "h-1"),
        ("a.jsonl:2", None),
        ("a.jsonl:3", "h-2"),
        ("a.jsonl:4", None),
    ]


@pytest.fixture
def parquet(here):
    rows = [row(time=datetime(2026, 1, 1, tzinfo=UTC)) | {"turn": float("nan")}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "a.parquet")
    return here / "a.parquet"


def test_parquet_gives_what_json_lines_give(parquet):
    assert read(parquet)[0] == read(save_lines("a.jsonl", [row()]))[0]


def test_without_pyarrow_the_error_says_how_to_install_it(parquet, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(curtmap.UnsupportedError, match=r"curtmap\[parquet\]"):
        read(parquet.parent)


def test_other_parquet_is_passed_over_in_a_folder_and_refused_by_name(parquet):
    pyarrow.parquet.write_table(pyarrow.table({"a": [1]}), "other.parquet")
    assert read(".")[1]["passedOver"] == 1
    with pytest.raises(curtmap.InputError, match="not WildChat's"):
        read("other.parquet")
    with pytest.raises(curtmap.InputError, match="damaged Parquet"):
        read(save("cut.parquet", parquet.read_bytes()[:99]))


def test_a_turn_that_is_no_object_keeps_its_place_and_is_counted(here):
    (found,), counts = read(save_lines("a", [{"conversation_hash": "h", "conversation": [[]]}]))
    assert (texts(found), counts) == ([""], {"unknownContent": 1, "emptyConversations": 1})


@pytest.mark.parametrize(
    ("roles", "row_offset", "offset"),
    [
        (["user"], -9, 0),
        (["user"], 9, 0),
        (["user", "assistant"], -9, 0),
        (["user", "assistant"], 9, 9),
    ],
)
def test_last_turns_without_a_time_never_go_back(here, roles, row_offset, offset):
    value = row() | {"timestamp": TIME + row_offset}
    value["conversation"] += [{"role": role, "content": "late"} for role in roles]
    (found,), _ = read(save_lines("a", [value]))
    assert [m["timestamp"] for m in found["messages"][2:]] == [TIME + offset] * len(roles)
