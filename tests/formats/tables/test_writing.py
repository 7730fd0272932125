"""CSV and Parquet, and JSON Lines as other programs load it."""

import csv
import io
import re

import duckdb
import pytest
from pyarrow import parquet

import curtmap
from curtmap.formats import tables
from tests.support import ROOT, contents, curt, message, save


def test_the_manual_lists_the_columns_in_order():
    rows = re.findall(
        r"^\| (`.*?`) \| (\w+) \|", (ROOT / "docs/tables.md").read_text("utf-8"), re.M
    )
    listed = [(name, type_) for names, type_ in rows for name in re.findall(r"\w+", names)]
    assert listed == list(tables.COLUMNS.items())


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@a", "\t=1", " =1"])
def test_a_csv_cell_is_never_a_formula(cli, text):
    (row,) = csv.DictReader(io.StringIO(cli("csv", save("a", curt(text, title=text))).stdout))
    assert row["content"] == row["conversation_title"] == f"'{text}"


@pytest.mark.parametrize("to", ["csv", "parquet", "jsonl"])
def test_duckdb_loads_a_file_with_a_lone_surrogate_and_no_empty_conversation(here, to):
    save("in/a", curt('a\ud83d,"\nb'))
    save("in/b", curt(id="empty"))
    report = curtmap.convert("in", to, f"out.{to}")
    assert (report.counts["charactersReplaced"], report.counts["noMessages"]) == (1, 1)
    column = "messages[1].content" if to == "jsonl" else "content"
    assert duckdb.sql(f"select {column} from 'out.{to}'").fetchall() == [('a\ufffd,"\nb',)]


def test_parquet_is_typed_and_written_in_groups(here, monkeypatch):
    monkeypatch.setattr(tables, "_GROUP_SIZE", 1)
    for name in "ab":
        save(f"in/{name}", curt(message(timestamp=1e300, cost=1, tokens={"input": 2.0}), id=name))
    for _ in range(2):
        curtmap.convert("in", "parquet", "out")
    assert list(contents("out")) == ["messages.parquet"]
    file = parquet.ParquetFile("out/messages.parquet")
    row = file.read().to_pylist()[1]
    assert (file.num_row_groups, row["timestamp"], row["cost"], row["total_tokens"]) == (
        2,
        None,
        1,
        2,
    )
    assert row["conversation_created_at"].isoformat() == "2026-01-01T00:00:00+00:00"


@pytest.mark.parametrize("to", ["csv", "parquet"])
def test_the_rows_that_are_no_copies_add_up_as_stats_does(here, to):
    call = message(
        "", "assistant", id="a", toolCalls=[{"id": "c", "name": "ls"}], tokens={"input": 5}
    )
    result = message("x", "tool", id="b", toolCallId="c")
    marked = call | {"id": "z", "copiedFrom": {"conversationId": "conv_1", "messageId": "a"}}
    save("in/1.curt", curt(call, result, sourceFormat="codex", cwd="/src/shop"))
    save("in/2.curt", curt(call, marked, id="fork", leaderId="conv_1"))
    curtmap.convert("in", to, f"t.{to}")
    columns = "is_copy, source_format, project, leader_id, tool_name, total_tokens"
    assert duckdb.sql(f"select {columns} from 't.{to}'").fetchall() == [
        (False, "codex", "shop", None, None, curtmap.stats("in").total.tokens),
        (False, "codex", "shop", None, "ls", None),
        (True, None, None, "conv_1", None, 5),
        (True, None, None, "conv_1", None, 5),
    ]
