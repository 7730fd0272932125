"""What an archive keeps when its source loses it, and what it keeps of a person's additions."""

import json
import os
import shutil
import threading
from pathlib import Path

import pytest

import curtmap
from tests.archive.nights import archived, at, line, night
from tests.markers import needs_named_pipes
from tests.support import (
    contents,
    curt,
    message,
    read,
    save,
    save_lines,
    texts,
)

SESSION = "0a1b2c3d-0000-4000-8000-000000000001"


def test_a_session_that_left_the_index_keeps_its_details(here):
    night([at(1, "a")], {"k": {"sessionId": "s", "model": "m", "inputTokens": 5}})
    assert night([at(1, "a")]).unchanged == 1
    assert night([at(1, "a"), at(2, "b")]).items[0].change == "grew"
    assert (archived()["model"], archived()["openclawTokens"]) == ("m", {"inputTokens": 5})


def test_a_trim_changes_neither_the_file_nor_its_title(here):
    assert night([at(1, "first"), at(2, "second")]).items[0].change == "new"
    assert night([at(2, "second")]).unchanged == 1
    night([at(3, "third")])
    assert (archived()["title"], texts(archived())) == ("first", ["first", "second", "third"])


@pytest.mark.parametrize(
    "pruned", ["", "[Old tool result content cleared]", "o…[9 chars truncated]", "(output omitted)"]
)
def test_a_note_of_pruning_never_wins_even_if_it_is_longer(here, pruned):
    night([at(1, "ok", "toolResult", toolCallId="c")])
    assert night([at(1, pruned, "toolResult", toolCallId="c")]).unchanged == 1


def test_of_two_unrelated_texts_of_one_message_neither_is_lost(here):
    night([at(1, "one", "toolResult", toolCallId="c")])
    reports = [night([at(1, "another", "toolResult", toolCallId="c")]) for _ in range(2)]
    (kept,) = archived()["messages"]
    assert (kept["content"], kept["otherTexts"], reports[1].unchanged) == ("another", ["one"], 1)


def test_a_reply_that_was_half_written_and_a_deleted_output_stay_one_whole_file(here):
    stub = "<persisted-output>\nsaved to: /x/big.txt\nPreview: who</persisted-output>"
    lines = [
        line("u", "user", [{"type": "tool_result", "tool_use_id": "c", "content": stub}]),
        line("a", "assistant", [{"type": "text", "text": "Half"}], id="r"),
        line("b", "assistant", [{"type": "text", "text": "and half"}], id="r"),
    ]
    save(f"p/{SESSION}/tool-results/big.txt", "whole")
    curtmap.convert(save_lines(f"p/{SESSION}.jsonl", lines[:2]), "curt", "out")
    shutil.rmtree(f"p/{SESSION}")
    report = curtmap.convert(save_lines(f"p/{SESSION}.jsonl", lines), "curt", "out")
    assert texts(archived()) == ["whole", "Half\n\nand half"]
    assert not any(notice.is_loss for notice in report.notices)


def test_unrelated_transcripts_of_one_name_are_not_merged(here):
    for folder in "ab":
        path = save_lines(f"{folder}/chat.jsonl", [line(folder, "user", folder)])
        curtmap.convert(path, "curt", "out")
    assert sorted(map(texts, read("out")[0])) == [["a"], ["b"]]


def test_what_an_older_reader_archived_is_not_doubled(here):
    (item,) = night([at(1, "a"), at(2, "hidden now"), at(3, "b"), at(4, "hidden too")]).items
    save(item.output, json.loads(item.output.read_bytes()) | {"generator": "curtmap@0.1.0"})
    night([at(1, "a"), at(3, "b"), at(5, "c")])
    assert texts(archived()) == ["a", "hidden now", "b", "hidden too", "c"]


def test_a_document_keeps_its_attachments_and_an_edit_is_a_second_version(here):
    whole = message("a", attachments=[{"name": "n", "text": "words"}])
    for version in (whole, message("a", attachments=[{"name": "n"}]), message("a")):
        curtmap.convert(save("a", curt(version, "b")), "curt", "out")
    assert archived()["messages"][0] == whole
    curtmap.convert(save("a", curt(message("edited"), "b")), "curt", "out")
    assert sorted(map(texts, read("out")[0])) == [["a", "b"], ["edited", "b"]]


@pytest.mark.parametrize("text_only", [False, True])
def test_versions_have_their_own_uuids_and_go_on_growing(here, text_only):
    options = curtmap.Options(text_only=text_only)
    for version in ("ab", "ac", "ad", "ace", "ace"):
        report = curtmap.convert(save("a", curt(*version)), "vcon", "out", options=options)
    assert report.unchanged == 1
    assert len({json.loads(data)["uuid"] for data in contents("out").values()}) == 3
    assert text_only or {found["id"] for found in read("out")[0]} == {"conv_1"}


def test_a_single_output_takes_the_newer_version_and_says_so(cli):
    for version in ("ab", "ac"):
        curtmap.convert(save("a", curt(*version)), "curt", "out")
    result = cli("curt", "out", "--session", "conv_1")
    assert texts(json.loads(result.stdout)["conversation"]) == ["a", "c"]
    assert "[newerVersionTaken]" in result.stderr


@pytest.mark.parametrize(
    ("to", "old", "new", "files"),
    [
        ("curt", '"title"', '"tags": ["MINE"], "title"', 1),
        ("curt", '"title": "a"', '"title": "MINE"', 1),
        ("markdown", "\n\na\n", "\n\na\n\nMINE\n", 1),
        ("markdown", "\nid:", "\ntags: [MINE]\nid:", 2),
        ("markdown", "\nid:", "\n# MINE\nid:", 2),
        ("markdown", "# a\n", "# a\n\nMINE\n", 2),
        ("vcon", '"name": "user"', '"name": "user", "tel": "MINE"', 2),
        ("vcon", '"type": "text"', '"type": "text", "meta": {"a": "MINE"}', 2),
    ],
)
def test_what_a_person_added_stays(here, to, old, new, files):
    (item,) = night([at(1, "a")], to=to).items
    save(item.output, item.output.read_text("utf-8").replace(old, new))
    assert night([at(1, "a")], to=to).unchanged == 1
    for end in (3, 4):
        night([at(second, "abc"[second - 1]) for second in range(1, end)], to=to)
    assert sum(b"MINE" in data for data in contents("out").values()) == 1
    assert len(contents("out")) == files
    assert ["b", "c"] in [texts(found)[1:] for found in read("out")[0]]


@pytest.mark.parametrize(("to", "name"), [("chatgpt", "json"), ("jsonl", "jsonl")])
def test_a_real_export_is_never_overwritten(here, to, name):
    export = save(f"out/conversations.{name}", [{"mapping": {}}])
    for text in "ab":
        curtmap.convert(save("a", curt(text)), to, "out")
    with pytest.raises(curtmap.OutputError, match="did not write"):
        curtmap.convert("a", to, export)
    assert list(contents("out")) == [f"conversations-2.{name}", export.name]
    assert json.loads(export.read_bytes()) == [{"mapping": {}}]


@needs_named_pipes
def test_a_pipe_is_written_to_and_never_waited_for(here, monkeypatch):
    os.mkfifo("pipe.curt")
    got = []
    reader = threading.Thread(target=lambda: got.append(Path("pipe.curt").read_bytes()))
    reader.start()
    curtmap.convert(save("a", curt("a")), "curt", "pipe.curt")
    reader.join()
    assert json.loads(got[0]) == curt("a")
    monkeypatch.setattr("curtmap.outputs.destination._PIPE_SECONDS", 0)
    with pytest.raises(curtmap.OutputError, match="no program reads"):
        curtmap.convert("a", "curt", "pipe.curt")


def test_a_vcon_that_an_older_reader_read_otherwise_is_not_doubled(here):
    dialog = {"type": "text", "mediatype": "text/html", "body": "<p>Hello</p>"}
    source = save("a.vcon", {"uuid": "u", "parties": [], "dialog": [dialog]})
    (item,) = curtmap.convert(source, "curt", "out").items
    old = curt(message(dialog["body"], id="dialog-0", timestamp=0), id="u", title="Untitled")
    save(item.output, old | {"generator": "curtmap@0.1.0"})
    curtmap.convert(source, "curt", "out")
    (kept,) = archived()["messages"]
    assert (kept["content"], kept["otherTexts"]) == ("Hello", [dialog["body"]])
