"""Real text that looks pruned, and messages that look like other messages."""

import json
import os

import pytest

import curtmap
from curtmap.conversation.document import GENERATOR
from tests.archive.nights import archived, at, line, night
from tests.formats.openclaw.lines import said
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
@pytest.mark.parametrize("pruned", [{"_pruned": True}, {"p": "[removed]"}])
def test_real_arguments_win_over_a_placeholder_in_either_order(here, pruned, step):
    for arguments in [pruned, {"p": "x"}][::step]:
        night(call(arguments))
    (kept,) = archived()["messages"]
    assert (kept["toolCalls"][0]["arguments"], "otherTexts" in kept) == ({"p": "x"}, False)


@pytest.mark.parametrize("other", [{"a": 2}, {"b": 1}])
def test_conflicting_arguments_are_both_kept(here, other):
    reports = [night(call(arguments)) for arguments in ({"a": 1}, other, other, {"a": 1})]
    (kept,) = archived()["messages"]
    assert kept["toolCalls"][0]["arguments"] == other
    assert [json.loads(text) for text in kept["otherTexts"]] == [{"a": 1}]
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
    archive_documents(json.loads(item.output.read_bytes()) | {"generator": "curtmap@0.1.0"}, to=to)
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


@pytest.mark.parametrize("grows", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        ("The dose is 100", "The dose is 10"),
        ("Do not deploy on Friday", "Do deploy on Friday"),
        ("[Approved]", "[Rejected]"),
        ("Meet at five in room B.", "Meet at five (Anna is unavailable)"),
        ("Fine (one was removed by mistake).", "Fine. All good."),
    ],
)
def test_both_texts_of_an_edit_in_place_are_kept(here, edit, grows):
    night([at(1, edit[0]), at(2, "b")])
    report = night([at(1, edit[1]), at(2, "b"), *[at(3, "c")] * grows])
    first = archived()["messages"][0]
    assert {first["content"], *first["otherTexts"]} == set(edit)
    assert "fieldsReplaced" in {notice.code for notice in report.notices}


def test_a_field_that_changes_is_kept_and_a_count_is_replaced(here):
    for model, tokens in (("a", 1), ("b", 2)):
        night([at(1, "x", "assistant", model=model, usage={"output": tokens})])
    (kept,) = archived()["messages"]
    assert (kept["model"], kept["usage"]) == ("b", {"output": 2})
    assert kept["otherValues"] == {"model": ["a"]}


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"force": True, "n": 5}, {"force": False, "n": 0}),
        ({"force": 0}, {"force": False}),
        ({"cost_center": 1}, {"cost_center": 2}),
        ({"steps": ["save", "delete"]}, {"steps": ["delete", "save"]}),
    ],
)
@pytest.mark.parametrize("place", [lambda v: {"toolCalls": [{"id": "c", "arguments": v}]}, dict])
def test_any_differing_value_of_a_document_is_a_second_version(here, place, first, then):
    versions = [curt(message("a", **place(value))) for value in (first, then)]
    assert archive_documents(*versions, *versions) == ["new", "new", None, None]


def test_the_same_words_from_another_release_are_a_second_version(here):
    archive_documents(
        curt("Pay Bob, not Alice.") | {"generator": "curtmap@0.1.0"},
        curt("Pay Alice, not Bob.") | {"generator": GENERATOR},
    )
    assert len(contents("out")) == 2


def test_equal_times_and_texts_do_not_join_two_branches(here):
    for prompt, ids in (("delete", "34"), ("keep", "56")):
        lines = [line("1", "user", "a"), line(ids[0], "user", prompt)]
        curtmap.convert(
            save_lines("s.jsonl", [*lines, line(ids[1], "assistant", "Done.")]), "curt", "out"
        )
    held = sorted(map(texts, read("out")[0]))
    assert held == [["a", "delete", "Done."], ["a", "keep", "Done."]]


@pytest.mark.parametrize("cut", [2, 3, 4])
def test_a_trim_inside_a_reply_doubles_nothing(here, cut):
    blocks = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Reading."}]
    blocks += [{"type": "tool_use", "id": f"c{n}", "name": "Read", "input": {}} for n in (1, 2)]
    lines = [line("u", "user", "a")]
    lines += [line(f"a{n}", "assistant", [block], id="r") for n, block in enumerate(blocks)]
    reports = [
        curtmap.convert(save_lines("s.jsonl", part), "curt", "out") for part in (lines, lines[cut:])
    ]
    assert (reports[1].unchanged, len(archived()["messages"][1]["toolCalls"])) == (1, 2)


def test_a_prompt_whose_photo_changed_is_archived_once_with_both(here):
    for data in ("AAAA", "BBBB"):
        photo = {"type": "image", "mimeType": "image/png", "data": data}
        night([at(1, [{"type": "text", "text": "look"}, photo])])
    (kept,) = archived()["messages"]
    assert (kept["content"][-4:], kept["otherTexts"][0][-4:]) == ("BBBB", "AAAA")


def test_a_text_only_vcon_has_no_place_for_another_text_and_gets_a_second_file(here):
    for text in ("yes", "no", "no"):
        lines = [line("u", "user", text), line("v", "assistant", "ok")]
        options = curtmap.Options(text_only=True)
        curtmap.convert(save_lines("s.jsonl", lines), "vcon", "out", options=options)
    assert sorted(map(texts, read("out")[0])) == [["no", "ok"], ["yes", "ok"]]


@pytest.mark.parametrize("to", ["curt", "vcon"])
@pytest.mark.parametrize(
    "version", [lambda n: curt("a", f"b{n}", "Done."), lambda n: curt("a", model=f"m{n}")]
)
def test_each_of_many_versions_goes_on_in_its_own_file(here, version, to):
    versions = [version(n) for n in range(15)]
    archive_documents(*versions, to=to)
    for each in versions:
        each["conversation"]["messages"].append(message("more", id="last"))
    assert archive_documents(*versions, to=to) == ["grew"] * 15


@pytest.mark.parametrize("to", ["curt", "vcon", "markdown"])
def test_an_archive_keeps_the_union_of_what_was_set_aside(here, to):
    for damaged, keep_all in (("{one", True), ("{two", True), ("{three", False)):
        lines = [line("u", "user", "a"), damaged, line("v", "user", "b")]
        lines += [line("w", "user", "c")] * (not keep_all)
        options = curtmap.Options(keep_all=keep_all)
        curtmap.convert(save_lines("s.jsonl", lines), to, "out", options=options)
    (found,) = read("out", keep_all=True)[0]
    assert [entry["value"].strip() for entry in found["setAside"]] == ["{one", "{two"]


def test_reasoning_that_the_first_release_gave_as_a_tool_message_moves_to_its_reply(here):
    turns = [("user", None, "q"), ("tool", "a8km123", "Hm."), ("assistant", None, "a")]
    mapping = {
        f"n{n}": {
            "parent": f"n{n - 1}" if n else None,
            "message": {
                "id": f"n{n}",
                "author": {"role": role, "name": name},
                "content": {"content_type": "text", "parts": [text]},
            },
        }
        for n, (role, name, text) in enumerate(turns)
    }
    source = save("conversations.json", [{"id": "c", "title": "t", "mapping": mapping}])
    (item,) = curtmap.convert(source, "curt", "out").items
    old = [message(t, role, id=f"n{n}", timestamp=0) for n, (role, _, t) in enumerate(turns)]
    save(item.output, curt(*old, id="c", title="t") | {"generator": "curtmap@0.1.0"})
    curtmap.convert(source, "curt", "out")
    assert (texts(archived()), archived()["messages"][1]["thinking"]) == (["q", "a"], "Hm.")


def test_a_prompt_that_was_extended_keeps_its_first_text(here):
    for text, more in (("Pay 10", []), ("Pay 1000", [line("v", "assistant", "ok")])):
        curtmap.convert(save_lines("s.jsonl", [line("u", "user", text), *more]), "curt", "out")
    assert archived()["messages"][0]["otherTexts"] == ["Pay 10"]


def test_a_half_reply_in_another_input_is_never_shown(here):
    for folder, text in (("a", "It is"), ("b", "It is 42")):
        save_lines(f"{folder}/s.jsonl", [line("u", "user", "q"), line("v", "assistant", text)])
    reports = [curtmap.convert(folder, "curt", "out") for folder in "abaabab"]
    assert (texts(archived()), sum(r.converted for r in reports[3:])) == (["q", "It is 42"], 0)


def test_a_documents_last_reply_can_grow(here):
    half, whole = (message(text, "assistant") for text in ("It is", "It is 42"))
    assert archive_documents(curt("q", half), curt("q", whole, "thanks")) == ["new", "grew"]


def test_a_title_that_a_person_gave_a_renamed_file_is_kept(here):
    (item,) = night([at(1, "a")]).items
    save("out/mine.curt", item.output.read_text("utf-8").replace('"title": "a"', '"title": "Mine"'))
    item.output.unlink()
    reports = [night([at(1, "a")]) for _ in range(2)]
    assert (archived()["otherValues"], reports[1].unchanged) == ({"title": ["Mine"]}, 1)
