import gzip
import html
import json
import os
from pathlib import Path

import pytest

import curtmap
from curtmap.inputs.files import File
from tests.support import PNG_URI, contents, read, save, save_lines, save_zip, texts, turns

TIME = 1_770_000_000


def prompt(content="Q", **members):
    return {"role": "user", "content": content} | members


def reply(content="", **members):
    return {"role": "assistant", "content": content, "model": "m"} | members


def record(*messages, current=None, chat=(), **members):
    """A chat whose messages are m0, m1 and so on, each the child of the one before."""
    nodes = {
        f"m{i}": {"id": f"m{i}", "parentId": f"m{i - 1}" if i else None, "timestamp": TIME + i} | m
        for i, m in enumerate(messages)
    }
    history = {"currentId": current or f"m{len(nodes) - 1}", "messages": nodes}
    body = {"history": history, "messages": [prompt()]} | dict(chat)
    return {"id": "c", "title": "T", "created_at": TIME, "chat": body} | members


def convert(value, **options):
    (found,), counts = read(save("export.json", [value]), **options)
    return found, counts


def replied(content="", **members):
    found, counts = convert(record(prompt(), reply(content, **members)))
    return found["messages"][1:], counts


def text(words, type_="message"):
    return {"type": type_, "content": [{"type": "output_text", "text": words}]}


def call(id_="k"):
    return {"type": "function_call", "call_id": id_, "name": "look", "arguments": '{"a": 1}'}


def result(words, id_="k", **members):
    output = [{"type": "input_text", "text": words}]
    return {"type": "function_call_output", "call_id": id_, "output": output} | members


def details(type_, body="", **attributes):
    listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
    return f'<details type="{type_}"{listed}>\n<summary>Done</summary>\n{body}\n</details>\n'


LOOP = [text("Hm.", "reasoning"), text("Looking."), call(), result("42"), text("Found.")]


@pytest.mark.parametrize(("current", "seen"), [("m1", "first"), ("m2", "second")])
def test_the_branch_comes_from_the_history_and_not_the_flat_list(here, current, seen):
    value = record(prompt(), reply("first"), reply("second", parentId="m0"), current=current)
    found, counts = convert(value)
    assert turns(found) == [("user", "Q"), ("assistant", seen)]
    assert counts["skippedBranches"] == 1


@pytest.mark.parametrize("history", [None, {"messages": {}}, {"messages": []}])
def test_the_flat_list_serves_without_a_history(here, history):
    found, counts = convert({"chat": {"history": history, "messages": [prompt(), reply("A"), {}]}})
    assert (texts(found), found["title"], counts["unknownContent"]) == (["Q", "A"], "Q", 1)


@pytest.mark.parametrize("links", [{}, {"parentId": "gone"}, {"parentId": 7}])
def test_a_reply_without_links_does_not_hide_what_came_before(here, links):
    value = record(prompt(), reply("A"), prompt("R"), current="m3")
    value["chat"]["history"]["messages"] |= {"m3": {"content": "B"} | links, "junk": 5}
    found, counts = convert(value)
    assert turns(found)[1:] == [("assistant", "A"), ("user", "R"), ("assistant", "B")]
    assert counts["unknownContent"] == 1


def test_a_tool_loop_is_split_and_its_summed_usage_counts_once(here):
    usage = {"prompt_tokens": 60, "completion_tokens": 4, "input_tokens": 100, "output_tokens": 9}
    usage |= {"prompt_tokens_details": {"cached_tokens": 30}, "cost": 0.5}
    (first, tool, last), counts = replied("Looking.\nFound.", output=LOOP, usage=usage)
    assert (first["thinking"], first["content"], last["content"]) == ("Hm.", "Looking.", "Found.")
    assert first["toolCalls"] == [{"id": "k", "name": "look", "arguments": {"a": 1}}]
    assert (tool["toolCallId"], tool["toolName"], tool["content"]) == ("k", "look", "42")
    assert first["tokens"] == {"input": 70, "output": 9, "cacheRead": 30}
    assert (first["usage"], first["cost"], last["model"]) == (usage, 0.5, "m")
    assert not ({"usage", "tokens", "cost"} & last.keys())
    assert not counts


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        ({"prompt_eval_count": 9, "eval_count": 2}, {"input": 9, "output": 2}),
        ({"input_tokens": 9, "cache_read_input_tokens": 4}, {"input": 9, "cacheRead": 4}),
        ({"prompt_tokens": 9, "cache_read_input_tokens": 4}, {"input": 5, "cacheRead": 4}),
        ({"prompt_n": 9, "cache_n": 4}, {"input": 9, "cacheRead": 4}),
        ({"prompt_n": 9, "cache_n": 4, "input_tokens": 13}, {"input": 9, "cacheRead": 4}),
    ],
)
@pytest.mark.parametrize("member", ["usage", "info"])
def test_each_providers_counts_are_read(here, member, usage, tokens):
    assert replied("A", **{member: usage})[0][0]["tokens"] == tokens


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"content": ""}, ["Looking.", "42", "Found."]),
        ({"content": "Found."}, ["Looking.", "42", "Found."]),
        ({"content": "Mine.", "originalContent": "Found."}, ["", "42", "Mine."]),
        ({"content": "Only here.", "output": LOOP[:1]}, ["Only here."]),
        (
            {
                "content": details("tool_calls", name="look", result="1") + "X",
                "originalContent": "",
            },
            ["", "1", "X"],
        ),
    ],
)
def test_output_is_preferred_unless_content_is_newer(here, members, said):
    messages, _ = replied(**{"output": LOOP} | members)
    assert [message["content"] for message in messages] == said


def test_content_that_differs_for_no_known_reason_is_kept_too(here):
    (message,), _ = replied("Other.", output=[text("A")])
    assert (message["content"], message["nonTextContent"][0]["text"]) == ("A", "Other.")


@pytest.mark.parametrize(
    "opening",
    [
        details("reasoning", "> a < b\n> </details>"),
        details("reasoning", "&gt; a &lt; b\n&gt; &lt;/details&gt;"),
        "<think>\na < b\n</details>\n</think>\n\n",
    ],
)
def test_reasoning_within_the_text(here, opening):
    (message,), _ = replied(opening + "A")
    assert (message["thinking"], message["content"]) == ("a < b\n</details>", "A")


@pytest.mark.parametrize("place", ["result", "body"])
def test_calls_within_the_text(here, place):
    answer = json.dumps('"x" <y>')
    members = {"result": answer} if place == "result" else {"body": html.escape(answer)}
    members |= {"arguments": json.dumps('{"a": "é"}'), "files": json.dumps([PNG_URI])}
    ran = details("tool_calls", done="true", name="look", **members)
    pending = details("tool_calls", done="false", id="p", name="wait")
    (first, tool, last), counts = replied(f"Before.\n{ran}After.\n{pending}")
    assert (first["content"], last["content"]) == ("Before.", "After.")
    assert first["toolCalls"] == [
        {"id": tool["toolCallId"], "name": "look", "arguments": {"a": "é"}}
    ]
    assert tool["content"] == f'"x" <y>\n\n{PNG_URI}'
    assert counts == {"unmatchedToolCalls": 1}


def test_a_code_run_is_a_call_in_both_shapes(here):
    code, output = 'print("</details>")', {"stdout": "ok"}
    old, _ = replied(details("code_interpreter", f"```r\n{code}\n```", output=json.dumps(output)))
    item = {"type": "open_webui:code_interpreter", "lang": "r", "code": code, "output": output}
    assert old == replied(output=[item])[0]
    assert old[0]["toolCalls"][0]["arguments"] == {"language": "r", "code": code}
    assert json.loads(old[1]["content"]) == output


@pytest.mark.parametrize(
    "content",
    [
        f"```html\n{details('reasoning', '> a')}```",
        '<details type="reasoning">\n> never closed',
        "<details>\n<summary>More</summary>\nText\n</details>",
        details("tool_calls", content="[]"),
        details("code_interpreter", "no code"),
        "Write <think>this</think>.",
    ],
)
def test_quoted_and_unknown_tags_stay_text(here, content):
    assert [message["content"] for message in replied(content)[0]] == [content]


def test_a_prompt_keeps_its_tags(here):
    typed = "<think>a</think>\n" + details("reasoning", "> b")
    assert texts(convert(record(prompt(typed)))[0]) == [typed]


@pytest.mark.parametrize(
    ("error", "reason"),
    [({"content": "No."}, "No."), ("No.", "No."), ({"code": 5}, '{"code":5}'), (True, None)],
)
@pytest.mark.parametrize("output", [[], [call(), result("42", status="failed")]])
def test_a_failed_reply_is_kept(here, output, error, reason):
    (*before, failed), _ = replied(error=error, output=output)
    assert (failed["role"], failed["isError"]) == ("assistant", True)
    assert failed.get("errorMessage") == reason
    assert [message.get("isError") for message in before] == ([None, True] if output else [])


def test_files(here):
    files = [
        {"type": "image", "url": PNG_URI},
        {"name": "a.png", "content_type": "image/png", "url": "an-id"},
        {"name": "b.txt", "file": {"data": {"content": "Words"}}},
    ]
    found, counts = convert(record(prompt(files=files)))
    assert texts(found) == [f"Q\n\n{PNG_URI}"]
    assert found["messages"][0]["attachments"] == [
        {"name": "a.png", "mime": "image/png"},
        {"name": "b.txt", "text": "Words"},
    ]
    assert counts["mediaMissing"] == 1


@pytest.mark.parametrize("keep_private", [False, True])
def test_nothing_about_the_person_is_written(here, keep_private):
    owner = {"user_id": "PRIVATE", "user": {"name": "PRIVATE"}}
    file = {"name": "a", "file": {"user_id": "PRIVATE", "path": "PRIVATE"}} | owner
    passage = {"created_by": "PRIVATE", "source": "https://a.example"}
    sources = [{"source": file, "document": ["P"], "metadata": [passage]}]
    messages = prompt(files=[file], **owner), reply("A", sources=sources, **owner)
    value = record(*messages, user_id="PRIVATE", share_id="PRIVATE", folder_id="PRIVATE")
    found, counts = convert(value, keep_private=keep_private)
    assert "PRIVATE" not in json.dumps(found)
    citation = {"title": "a", "url": "https://a.example", "text": "P"}
    assert found["messages"][1]["citations"] == [citation]
    assert counts["redactedFields"] == 12


def test_injected_text_is_not_the_users(here):
    report = prompt("Timer", meta={"internal": True})
    meta = {"parent_chat_id": "lead", "tags": ["a"]}
    found, _ = convert(record(prompt(), report, chat={"params": {"system": "S"}}, meta=meta))
    assert turns(found) == [("system", "S"), ("user", "Q"), ("system", "Timer")]
    assert (found["leaderId"], found["tags"], found["provider"]) == ("lead", ["a"], "Open WebUI")


@pytest.mark.parametrize("content", ["A", ""])
def test_replies_side_by_side_are_kept(here, content):
    value = record(
        prompt(),
        reply(content, modelIdx=0, merged={"content": "Both"}),
        reply("replaced", modelIdx=1, parentId="m0"),
        reply(output=[text("B")], modelIdx=1, parentId="m0", model="n"),
        current="m1",
    )
    others = convert(value)[0]["messages"][1]["otherReplies"]
    assert others == [{"model": "n", "content": "B"}, {"content": "Both"}]


def test_a_clone_marks_what_it_inherited_and_it_counts_once(here):
    messages = prompt(), reply("A", usage={"output_tokens": 5})
    origin = {"originalChatId": "c", "branchPointMessageId": "m1"}
    save("export.json", [record(*messages, prompt("R"), id="d", chat=origin), record(*messages)])
    clone = read("export.json")[0][0]
    marks = [message.get("copiedFrom") for message in clone["messages"]]
    assert marks == [*({"conversationId": "c", "messageId": m} for m in ("m0", "m1")), None]
    assert curtmap.stats("export.json").total.output_tokens == 5


def test_unknown_kinds_are_kept_and_wrong_types_are_losses(here):
    output = [{"type": "novel"}, {"type": "message", "content": [{"type": "sound"}]}]
    (message,), counts = replied(5, output=output, embeds=["<p>"], annotation={"rating": 1})
    assert message["nonTextContent"] == [{"type": "novel"}, {"type": "sound"}, "<p>"]
    assert message["feedback"] == {"rating": 1}
    assert (counts["unknownKept"], counts["unknownContent"]) == (3, 1)


@pytest.mark.parametrize("time", [TIME, TIME * 1000])
def test_times_are_seconds_or_milliseconds(here, time):
    found, _ = convert(record(prompt(timestamp=time), created_at=None, chat={"timestamp": time}))
    assert found["createdAt"] == found["messages"][0]["timestamp"] == TIME * 1000


@pytest.mark.parametrize(
    "damaged",
    [{"chat": 5}, {"chat": {"history": 5}}, {"chat": {"history": {"messages": [prompt()]}}}],
)
def test_a_damaged_chat_fails_alone(here, damaged):
    report = curtmap.convert(save("export.json", [damaged, record(prompt())]), "curt", "out")
    assert (report.converted, report.failed) == (1, 1)


def test_every_wrapping_reads_alike(here):
    value = record(prompt(), reply([{"type": "text", "text": "A"}]))
    paths = [
        save("one", json.dumps(value, indent=1)),
        save_lines("all.ndjson", [value]),
        save("a.gz", gzip.compress(json.dumps([value]).encode())),
        save_zip("a.zip", {"chat-export-1.json": [value]}),
        save("bare.json", [value["chat"]]),
    ]
    assert [texts(found) for path in paths for found in read(path)[0]] == [["Q", "A"]] * 5


def test_a_walk_never_opens_the_servers_database(here, monkeypatch):
    names = ["webui.db", "webui.db-wal", "webui.db.bak"]
    files = dict.fromkeys(names, b"SQLite format 3\0") | {"export.json": [record(prompt())]}
    for name, content in files.items():
        save(f"data/{name}", content)
    opened, real_open = set(), File.open
    monkeypatch.setattr(File, "open", lambda file: opened.add(file.name) or real_open(file))
    for path in ("data", save_zip("data.zip", files)):
        found, counts = read(path)
        assert (len(found), counts["passedOver"]) == (1, 2)  # The log belongs to its database.
    assert "export.json" in opened
    assert opened.isdisjoint(names)


def archive(value=None, time=9):
    if value:
        os.utime(save("export.json", [value]), (time, time))
    return curtmap.convert("export.json", "curt", "out", cache=Path("cache"))


def test_an_archive_skips_what_is_unchanged_and_grows_in_place(here, monkeypatch):
    archive(record(prompt(), reply(output=LOOP[:4], usage={"output_tokens": 2})))
    with monkeypatch.context() as patch:
        patch.delattr("curtmap.formats.open_webui.reader.record_to_curt")
        assert archive().unchanged == 1
    grown = record(prompt(), reply(output=LOOP, usage={"output_tokens": 5}), prompt("R"))
    archive(grown, 10)
    (found,), _ = read("out")
    assert [message["id"] for message in found["messages"]] == ["m0", "m1", "m1-2", "m1-3", "m2"]
    assert curtmap.stats("out").total.output_tokens == 5


def test_an_archive_keeps_both_texts_of_an_edit(here):
    archive(record(prompt(), reply("The first wording."), chat={"system": "Be brief."}))
    archive(record(prompt(), reply("Mine."), chat={"system": "Rhyme."}), 10)
    held = b"".join(contents("out").values()).decode()
    assert all(words in held for words in ("The first wording.", "Mine.", "Be brief.", "Rhyme."))


@pytest.mark.parametrize(
    ("members", "uncached"),
    [
        ({"cache_read_input_tokens": 50}, 60),
        ({"cache_creation_input_tokens": "50", "input_tokens": "60"}, 60),
        ({"cache_read_input_tokens": 50, "prompt_tokens": 60}, 10),
        ({"cache_read_input_tokens": 50, "prompt_tokens_details": {"cached_tokens": 50}}, 10),
    ],
)
def test_summed_input_includes_the_cache_only_if_the_providers_did(here, members, uncached):
    usage = {"input_tokens": 60, "prompt_tokens": 30} | members
    assert replied("A", usage=usage)[0][0]["tokens"]["input"] == uncached


def test_a_regenerated_reply_was_paid_for(here):
    first = reply("first", usage={"prompt_tokens": 9, "cost": 0.5})
    found, _ = convert(record(prompt(), first, reply("second", parentId="m0", usage={"cost": 1})))
    paid = {"model": "m", "tokens": {"input": 9}, "cost": 0.5, "reason": "branch"}
    assert found["otherUsage"] == [{"id": "m1", "timestamp": (TIME + 1) * 1000} | paid]
