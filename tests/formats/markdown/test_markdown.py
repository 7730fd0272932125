import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import curtmap
from curtmap.context import Context, tally_of
from curtmap.formats.markdown.reader import markdown_to_curt
from curtmap.formats.markdown.writer import WRITER
from tests import strategies
from tests.support import TIME, counts, curt, json_of, message, parsed, read, save, texts

# As the Curtis app writes it.
PLAIN = """---
curtis: conversation
id: '007'
created: 5
provider: ""
skillIds:
  - a
tags: [eggs]
---

# Eggs

## You
<!-- curtis:msg {"id":"m1","ts":7,"role":"user","mem":["x"],"new":1} -->

Is <!--\u200bcurtis:msg a marker?

## AI
<!--curtis:msg {"role":
  "assistant"}-->
No.
"""


def written(value):
    return WRITER.write(parsed(value), Context()).decode()


def back(text):
    context = Context()
    return json_of(markdown_to_curt(text, context)), counts(tally_of(context).counter.notices())


@given(strategies.curts)
def test_any_curt_comes_back_whole_also_with_crlf(value):
    text = written(value)
    assert back(text) == back(text.replace("\n", "\r\n")) == (value, {})


@given(strategies.curts)
def test_a_reader_with_the_curtis_apps_rules_finds_every_message(value):
    _, front, body = re.split(r"^---.*\n", written(value), maxsplit=2, flags=re.MULTILINE)
    markers = re.findall(r"<!--\s*curtis:msg\s+(\{.*?\})\s*-->", body, re.DOTALL)
    expected = [[m["id"], m["timestamp"], m["role"]] for m in value["conversation"]["messages"]]
    assert [list(json.loads(marker).values())[:3] for marker in markers] == expected
    assert yaml.safe_load(front)["id"] == value["conversation"]["id"]


def test_the_curtis_apps_keys_are_used_where_they_fit():
    tokens = {"promptTokens": 1, "completionTokens": 1, "totalTokens": 2}
    text = written(
        curt(message(tokens=tokens, memoriesUsedIds=["x"], cost=0), id="1e3", role="leader")
    )
    assert '\nid: "1e3"\n' in text
    assert "\nrole: leader\n" in text
    assert '"totalTokens":2},"mem":["x"],"curtmap":{"fields":{"cost":0}}} -->\n\nHi\n' in text


def test_a_file_of_the_curtis_app_is_read_with_a_bom(here):
    (found,), notices = read(save("a.txt", "\ufeff" + PLAIN))
    first = {"id": "m1", "role": "user", "content": "Is <!-- curtis:msg a marker?", "timestamp": 7}
    second = {"id": "007-2", "role": "assistant", "content": "No.", "timestamp": 5}
    messages = [first | {"memoriesUsedIds": ["x"]}, second]
    expected = curt(*messages, id="007", createdAt=5, updatedAt=5, provider="", skillIds=["a"])
    assert (found, notices) == (expected["conversation"], {"unknownFields": 2})


def test_edits_win():
    text = written(curt(message(" old\r\ntext ", thinking="t"), title="Old\ntitle", model="old"))
    text = (
        text.replace("old", "new")
        .replace("# Old", "# New")
        .replace(f"created: {TIME}", "created: 1970-01-02")
    )
    found = back(text)[0]["conversation"]
    assert (found["title"], found["model"], found["createdAt"]) == ("New title", "new", 86_400_000)
    assert (texts(found), found["messages"][0]["thinking"]) == (["new\ntext"], "t")


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('{"id":"m1"', "{broken", "damagedMarkers"),
        ('"user"} -->\n\nb', '"user"}\n\nb', "damagedMarkers"),
        ('{"v":1}', '{"v":3}', "extrasDiscarded"),
        ("# Eggs\n", "# Eggs\nA note\n", "unknownContent"),
    ],
)
def test_damage_costs_a_notice_and_no_message_text(old, new, code):
    value, notices = back(written(curt("a", "b", "c")).replace(old, new))
    assert notices == {code: 1}
    assert re.findall("^[abc]$", "\n".join(texts(value["conversation"])), re.MULTILINE) == list(
        "abc"
    )


@pytest.mark.parametrize(
    ("front", "cause"),
    [("id: [", r"not YAML \(line"), ("title: x", "needs"), ("a: " + "[" * 5000, "deeper")],
    ids=range(3),
)
def test_bad_front_matter_is_refused_by_name(here, front, cause):
    with pytest.raises(curtmap.InputError, match=cause):
        read(save("in/a.md", f"---\ncurtis: conversation\n{front}\n---\n").parent)


def test_other_markdown_is_passed_over_even_if_it_quotes_a_transcript(here):
    save("in/a.md", PLAIN)
    save(
        "in/b.md",
        '# Notes\n\nA line looks so:\n{"type":"user","uuid":"1","message":{"content":"a"}}\n',
    )
    assert read("in")[1]["passedOver"] == 1


CALLS = [{"id": "c", "name": "f", "arguments": {"a": 1}}]
APP_TOKENS = {"promptTokens": 7, "completionTokens": 2, "totalTokens": 9, "cachedTokens": 4}


def marker_of(text):
    return json.loads(re.search(r"curtis:msg (.*) -->", text)[1])


@pytest.mark.parametrize(
    ("members", "keys"),
    [
        ({"toolCalls": CALLS}, {"tool_calls": CALLS}),
        ({"toolCalls": [{"id": "c", "name": "f", "args": {"a": 1}}]}, {"tool_calls": CALLS}),
        ({"toolCalls": [{"id": "x"}], "tool_calls": CALLS}, {"tool_calls": CALLS}),
        ({"toolCallId": "c", "isError": True}, {"tool_call_id": "c", "tool_error": True}),
        ({"tokens": {"input": 3, "output": 2, "cacheRead": 4}}, {"tokens": APP_TOKENS}),
        (
            {"usage": {"input_tokens": 3, "output_tokens": 2, "cache_read_input_tokens": 4}},
            {"tokens": APP_TOKENS},
        ),
        ({"tokens": {"totalTokens": 5}, "isError": False}, {}),
    ],
)
def test_other_spellings_fill_the_apps_keys_and_come_back_as_they_were(members, keys):
    value = curt(message(**members))
    text = written(value)
    seen = {k: v for k, v in marker_of(text).items() if k not in ("id", "ts", "role", "curtmap")}
    assert (seen, back(text)) == (keys, (value, {}))


def test_calls_and_tokens_outlive_the_erasing_of_our_keys():
    tokens = {"input": 3, "output": 2, "cacheRead": 4}
    text = written(curt(message(toolCalls=CALLS, tokens=tokens, thinking="Hm")))
    saved = re.sub(r'(?m)^curtmap: .*\n|,"curtmap":.*(?=\} -->)', "", text)
    assert back(saved)[0] == curt(message(tool_calls=CALLS, tokens=APP_TOKENS)) | {
        "generator": f"curtmap@{curtmap.__version__}"
    }


def test_an_edited_copy_wins():
    text = written(curt(message(tokens={"input": 3, "output": 2})))
    (found,) = back(text.replace('"totalTokens":5', '"totalTokens":6'))[0]["conversation"][
        "messages"
    ]
    assert found["tokens"]["totalTokens"] == 6


@pytest.mark.parametrize(
    ("turn", "version"),
    [
        (message("a\r\n" * 999, thinking="Hm"), 1),
        (message("a\r\n" * 1002), 2),
        (message(toolCallId="c"), 2),
    ],
)
def test_version_2_is_written_only_where_it_is_needed(turn, version):
    assert f"'{{\"v\":{version}}}'" in written(curt(turn))


@pytest.mark.parametrize("line", ["a\r\n", "a\r", "a\0"])
def test_the_marker_does_not_grow_with_the_number_of_lines(line):
    value = curt(line * 50_000)
    text = written(value)
    assert len(json.dumps(marker_of(text))) < 300
    assert back(text) == (value, {})


PIECES = ["\r", "\n", "\0", "\ud83d", "\ufffd", " ", "a", "<!--", "\u200b", "curtis:msg"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_around_many_carriage_returns_comes_back(edge):
    value = curt(edge + "a\r\n" * 1001 + edge)
    assert back(written(value).replace("\n", "\r\n")) == (value, {})


def test_an_edit_wins_over_the_runs():
    found, _ = back(written(curt("old" + "\r\na" * 2000)).replace("old", "new"))
    assert texts(found["conversation"]) == ["new" + "\na" * 2000]
