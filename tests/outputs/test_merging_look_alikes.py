"""Real text that looks pruned, and messages that look like other messages."""

import json
import os

import pytest

import curtmap
from tests.formats.openclaw.lines import said
from tests.outputs.test_merging import archived, at, line, night
from tests.support import TIME, contents, curt, message, read, save, save_lines, texts

CLEARED = "[Old tool result content cleared]"


def output(text):
    return [at(1, text, "toolResult", toolCallId="c")]


def call(arguments):
    return [at(1, [{"type": "toolCall", "id": "c", "arguments": arguments}], "assistant")]


def archive_documents(*versions, to="curt"):
    return [curtmap.convert(save("a", each), to, "out").items[0].change for each in versions]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("Done", "Done\n\n(I removed the old file)"),
        ("", "[1, 2]"),
        ("", "[done]"),
        (CLEARED, "[1, 2]"),
        (CLEARED, '["removed", "added"]'),
    ],
)
def test_new_text_is_not_taken_for_a_note_of_pruning(here, first, then):
    night(output(first))
    night(output(then))
    assert night(output(CLEARED)).unchanged == 1
    assert texts(archived()) == [then]


@pytest.mark.parametrize(("first", "then"), [("[1, 2]", "no output"), ("a > b", "b > a!")])
def test_a_text_that_gives_way_is_kept(here, first, then):
    night(output(first))
    night(output(then))
    assert archived()["messages"][0]["otherTexts"] == [first]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("pruned", [{"_pruned": True}, {"p": "[removed]", "size": 1}])
def test_real_arguments_win_over_a_placeholder_in_either_order(here, pruned, step):
    for arguments in [pruned, {"p": "x"}][::step]:
        night(call(arguments))
    (kept,) = archived()["messages"]
    assert (kept["toolCalls"][0]["arguments"], "otherTexts" in kept) == ({"p": "x"}, False)


@pytest.mark.parametrize("other", [{"a": 2}, {"b": 1}])
def test_conflicting_arguments_are_both_kept(here, other):
    reports = [night(call(arguments)) for arguments in ({"a": 1}, other, other, {"a": 1})]
    (kept,) = archived()["messages"]
    assert kept["toolCalls"][0]["arguments"] == {"a": 1}
    assert [json.loads(text) for text in kept["otherTexts"]] == [other]
    assert [report.converted for report in reports] == [1, 1, 0, 0]


@pytest.mark.parametrize("placeholder", ["REDACTED", "[removed]"])
def test_a_placeholder_in_a_document_changes_nothing(here, placeholder):
    versions = (
        curt(message("a", thinking=text, toolCalls=[{"id": "c", "arguments": text}]), notes=text)
        for text in ("original", placeholder)
    )
    assert archive_documents(*versions) == ["new", None]


@pytest.mark.parametrize(("trimmed", "whole"), [("abxy", "xyabxy"), ("by", "xyaby")])
def test_a_text_repeated_after_a_trim_is_new_though_all_times_are_equal(here, trimmed, whole):
    for version in ("xyab", trimmed, trimmed):
        lines = [said("user", t, f"e{n}", {"timestamp": TIME}) for n, t in enumerate(version)]
        report = night(lines)
    assert (texts(archived()), report.unchanged) == (list(whole), 1)


@pytest.mark.parametrize("to", ["curt", "markdown"])
def test_a_transcript_that_an_older_reader_ordered_otherwise_is_not_doubled(here, to):
    def vcon(*turns):
        dialog = {"type": "recording", "start": "2026-01-01T00:00:00Z", "parties": [0, 1]}
        analysis = {"type": "transcript", "dialog": 0, "encoding": "none", "body": "\n".join(turns)}
        parties = [{"name": "Ann"}, {"name": "Bob"}]
        members = {"parties": parties, "dialog": [dialog], "analysis": [analysis]}
        return save("a.vcon", {"vcon": "0.0.2", "uuid": "u", "subject": "s"} | members)

    options, turns = curtmap.Options(transcripts=True), ["Ann: a", "Bob: b", "Ann: c"]
    (item,) = curtmap.convert(vcon(*turns[::-1]), "curt", "old", options=options).items
    archive_documents(json.loads(item.output.read_bytes()) | {"generator": "curtmap@0.0.1"}, to=to)
    reports = [curtmap.convert(vcon(*turns), to, "out", options=options) for _ in range(2)]
    assert [texts(found) for found in read("out")[0]] == [["a", "b", "c"]]
    assert reports[1].unchanged == 1


def test_a_reply_that_ends_with_another_id_is_archived_as_in_an_empty_folder(here):
    start = line("u", "user", "a")
    for lines in (
        [start, line("half", "assistant", "Half")],
        [start, line("whole", "assistant", "Half and half"), line("v", "user", "b")],
    ):
        curtmap.convert(save_lines("s.jsonl", lines), "curt", "out")
    curtmap.convert("s.jsonl", "curt", "empty")
    assert contents("out") == contents("empty")


def test_early_turns_that_come_back_bring_their_title_in_the_same_run(here):
    night([at(2, "second")])
    night([at(1, "first"), at(2, "second")])
    assert archived()["title"] == "first"
    assert night([at(1, "first"), at(2, "second")]).unchanged == 1


def test_the_second_file_of_a_cached_copy_comes_by_the_next_run(here):
    os.utime(save("b", curt("a", model="first")), (9, 9))
    curtmap.convert("b", "curt", "out", cache="cache")
    save("a", curt("a", model="second"))
    for _ in range(2):
        curtmap.convert(["a", "b"], "curt", "out", cache="cache")
    assert sorted(found["model"] for found in read("out")[0]) == ["first", "second"]
