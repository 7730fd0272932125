"""Gemini CLI's sessions, in both shapes."""

import gzip
import json
import os
from pathlib import Path

import pytest

import curtmap
from curtmap.inputs import files
from tests.formats.gemini_cli.lines import (
    CHATS,
    CHILD,
    HEADER,
    ID,
    LOG,
    MARKER,
    TALK,
    TOKENS,
    call,
    converted,
    record,
    reply,
    response,
    user,
)
from tests.support import contents, curt, read, save, save_lines, save_zip, texts, turns

OLD = LOG.removesuffix("l")
IMAGE, URI = {"inlineData": {"mimeType": "image/png", "data": "AAAA"}}, "data:image/png;base64,AAAA"
PATCH = {"$patch": {"removeIds": ["u1", "g1"]}}


def old_shape(*messages):
    return json.dumps(HEADER | {"messages": messages}, indent=2)


LATER = [user("u2", "Spelt?", minute=9), reply("g2", "No.", minute=9)]
COMPRESSION = [
    user("s", "<state_snapshot>Bread.</state_snapshot>", minute=5),
    record("t", "gemini", [{"text": "Got it. Thanks for the additional context!"}], 5),
    user("copy-u1", "Rye?", minute=5),
    record("copy-g1", "gemini", [{"text": "Yes."}], 5),
]
COMPRESSIONS = [[*COMPRESSION, PATCH], [{"$set": {"messages": COMPRESSION}}], COMPRESSION]

pytestmark = pytest.mark.usefixtures("here")


def test_a_reply_written_three_times_is_one_message_with_one_result_for_each_call():
    results = [response("a", output="1 kg"), IMAGE, response("b", error="No scale")]
    first = reply("g1", "Weighing.", thoughts=[{"subject": "Plan", "description": "Weigh."}])
    conversation, notices = converted(
        TALK[0],
        first,
        first | {"toolCalls": [call("a", status="scheduled")]},
        first | {"toolCalls": [call("a", *results), call("b", *results, status="error")]},
        user("r", *results),
    )
    assert texts(conversation) == ["Rye?", "Weighing.", f"1 kg\n\n{URI}", "No scale"]
    _, answer, good, bad = conversation["messages"]
    assert answer["thinking"] == "**Plan**\n\nWeigh."
    assert answer["tokens"] == {"input": 62, "output": 15, "cacheRead": 40}
    assert answer["usage"] == TOKENS
    assert (good["toolCallId"], good.get("isError"), bad["isError"]) == ("a", None, True)
    assert notices["echoesDropped"] == 2


def test_a_result_that_its_call_lacks_comes_from_the_user_message_or_the_display():
    shown = call("b", status="cancelled") | {"resultDisplay": "Stopped"}
    conversation, notices = converted(
        reply("g1", "", toolCalls=[call("a", status="scheduled"), shown]),
        user("r", "Wait.", response("a", grams=5), response("z", output="Stray"), "Use cups."),
    )
    assert turns(conversation)[1:] == [
        ("tool", "Stopped"),
        ("tool", '{"grams":5}'),
        ("tool", "Stray"),
        ("user", "Wait.\n\nUse cups."),
    ]
    assert notices["unmatchedToolResults"] == 1


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_a_compression_keeps_the_history_and_adds_nothing(compression):
    conversation, _ = converted(*TALK, *compression, *LATER)
    assert texts(conversation) == ["Rye?", "Yes.", "Spelt?", "No."]


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_a_rewind_to_a_copy_goes_back_to_its_original(compression):
    earlier = [user("u0", "Rye?"), reply("g0", "Maybe.")]
    conversation, _ = converted(*earlier, *TALK, *compression, {"$rewindTo": "copy-u1"}, *LATER)
    assert texts(conversation) == ["Rye?", "Maybe.", "Spelt?", "No."]


@pytest.mark.parametrize("messages", [TALK, COMPRESSION])
def test_a_rewritten_history_is_read_if_it_is_all_that_there_is(messages):
    conversation, _ = converted({"$set": {"messages": messages}}, *LATER)
    assert texts(conversation) == ["Rye?", "Yes.", "Spelt?", "No."]


def test_turns_loaded_from_a_checkpoint_are_kept_and_renumbered_ones_are_not_doubled():
    renumbered = {"$set": {"messages": COMPRESSION[2:]}}
    conversation, _ = converted(*TALK, renumbered, {"$set": {"messages": LATER}})
    assert texts(conversation) == ["Rye?", "Yes.", "Spelt?", "No."]


def test_resuming_keeps_the_tokens_and_the_start_and_takes_the_summary():
    rewritten = [TALK[0], record("g1", "gemini", "Yes."), record("new", "gemini", "Yes.")]
    again = HEADER | {"startTime": "2026-04-01T00:00:00Z"}
    conversation, _ = converted(*TALK, again, {"$set": {"messages": rewritten, "summary": "Loaf"}})
    assert [message.get("usage") for message in conversation["messages"]] == [None, TOKENS]
    assert (conversation["title"], conversation["createdAt"]) == ("Loaf", 1772359200000)


def test_a_rewind_can_name_a_status_line_and_an_unknown_one_loses_nothing():
    abandoned = [record("i", "info", "Cancelled"), *LATER, {"$rewindTo": "i"}]
    conversation, notices = converted(*TALK, *abandoned, {"$rewindTo": "gone"})
    assert texts(conversation) == ["Rye?", "Yes."]
    assert (notices["skippedBranches"], notices["branchGuessed"]) == (2, 1)


def test_errors_and_warnings_are_system_messages_and_other_lines_are_counted():
    kinds = [record(kind, kind, kind) for kind in ("error", "warning", "info", "novel")]
    conversation, notices = converted(*kinds, {"$novel": "Yes"}, b'{"id":"half')
    assert turns(conversation) == [("system", "error"), ("system", "warning")]
    assert [message.get("isError") for message in conversation["messages"]] == [True, None]
    assert [notices[c] for c in ("bookkeepingLines", "unknownLines", "malformedLines")] == [1, 2, 1]


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        (user("u", "<session_context>\nMine\n</session_context>"), None),
        (user("u", "Here is the user's editor context as a JSON object. {}"), None),
        (record("u", "user", "[Function Response: read_file]<image/png>"), None),
        (user("u", "Hi", "<hook_context>x</hook_context>"), "Hi"),
        (user("u", "<hook_context>x</hook_context>\n\nHi"), "Hi"),
        (record("u", "user", "Hi<hook_context>x</hook_context>"), "Hi"),
        (user("u", "See @a", MARKER, "Pasted", IMAGE), f"See @a\n\n{URI}"),
        (record("u", "user", f"See @a{MARKER}\nPasted"), "See @a"),
        (user("u", "Review it all", displayContent=[{"text": "/review"}]), "/review"),
        (record("u", "user", {"text": "Lone"}), "Lone"),
        (record("u", "user", ["Bare"]), "Bare"),
    ],
)
def test_only_what_was_typed_is_a_prompt(prompt, typed):
    conversation, _ = converted(prompt, TALK[1])
    assert texts(conversation) == [*filter(None, [typed]), "Yes."]


@pytest.mark.parametrize(
    "text",
    [
        "<session_context> means what?",
        "<hook_context>x</hook_context> is in my log",
        "<state_snapshot>Mine</state_snapshot>",
        "You have stopped calling tools. Why?",
        f"What prints{MARKER} here?",
    ],
)
def test_a_typed_prompt_that_looks_like_the_programs_is_kept(text):
    conversation, _ = converted(*TALK, user("u", text), LATER[1], PATCH)
    assert texts(conversation)[2:] == [text, "No."]


def test_other_files_are_kept_and_an_image_that_the_old_shape_lacks_is_lost():
    others = [{"inlineData": {"mimeType": "application/pdf", "data": "AA"}}, {"fileData": {"a": 1}}]
    assert converted(user("u", *others))[0]["messages"][0]["nonTextContent"] == others
    _, notices = read(save(OLD, old_shape(record("u", "user", f"@a.png{MARKER}<image/png>"), 7)))
    assert (notices["mediaMissing"], notices["unknownContent"]) == (1, 1)


@pytest.mark.parametrize("given", [".gemini", CHATS, f"{CHATS}/{ID}"])
def test_a_subagent_names_its_leader_and_has_only_its_task(given):
    save_lines(LOG, [HEADER, *TALK])
    header = HEADER | {"sessionId": CHILD, "kind": "subagent", "directories": ["/home/ann"]}
    task = user("u", "\n<loaded_context>Mine</loaded_context>", "Count.")
    reminder = user("r", "You have stopped calling tools without finishing.")
    save_lines(f"{CHATS}/{ID}/{CHILD}.jsonl", [header, task, TALK[1], reminder])
    (child,) = (found for found in read(given)[0] if found["id"] == CHILD)
    assert (child["leaderId"], child["agentId"], child["swarmRole"]) == (ID, CHILD, "follower")
    assert texts(child) == ["Count.", "Yes."]
    assert "/home/ann" not in json.dumps(child)
    assert "/home/ann" in json.dumps(read(given, keep_private=True)[0])


@pytest.mark.parametrize("logged", [[*TALK, *LATER], LATER])
def test_an_old_session_and_the_log_that_resumes_it_are_one(logged):
    save(OLD, old_shape(*TALK))
    save_lines(LOG, [HEADER, *logged])
    (conversation,), _ = read(".gemini")
    assert texts(conversation) == ["Rye?", "Yes.", "Spelt?", "No."]
    save(OLD, "{\n")
    assert read(".gemini")[1]["malformedLines"] == 1


@pytest.mark.parametrize("home", [".gemini", "backup"])
@pytest.mark.parametrize("within", ["", "/tmp", "/tmp/bakery"])
def test_only_sessions_and_documents_are_opened(home, within, monkeypatch):
    save(OLD, old_shape(*TALK))
    save(".gemini/tmp/bakery/mine.curt", curt("Hi"))
    save(f"{CHATS}/.hidden", "")
    for name in ("oauth_creds.json", "tmp/x.json", "tmp/bakery/checkpoint-a.json"):
        save(f".gemini/{name}", [{"role": "user", "content": "Secret"}])
    Path(".gemini").rename(home)
    opened, open_binary = set(), files.open_binary
    monkeypatch.setattr(files, "open_binary", lambda p: opened.add(p.name) or open_binary(p))
    found, notices = read(home + within)
    assert {conversation["id"] for conversation in found} == {ID, "conv_1"}
    assert opened == {Path(OLD).name, "mine.curt"}
    assert notices["storeFilesUnread"] >= 2


def test_other_inputs_beside_a_chats_folder_are_still_read():
    save("mine/chats/" + Path(OLD).name, old_shape(*TALK))
    save("mine/chats/a.json", curt("Hi"))
    save("mine/b.json", curt("Hi", id="conv_2"))
    assert len(read("mine")[0]) == 3


def test_a_session_is_read_however_it_was_saved():
    log, old = save_lines(LOG, [HEADER, *TALK]).read_bytes(), old_shape(*TALK).encode()
    forms = [log, old, json.dumps(json.loads(old)).encode(), b"[" + old + b"]"]
    forms.append(json.dumps([HEADER, *TALK]).encode())
    forms += [b"\xef\xbb\xbf" + form.replace(b"\n", b"\r\n") for form in forms]
    forms += map(gzip.compress, forms[:2])
    expected = read(LOG)[0]
    for form in forms:
        assert read(save("renamed", form))[0] == expected
        assert read("renamed", from_format="gemini-cli")[0] == expected
    save_zip("home.zip", {LOG: log, ".gemini/oauth_creds.json": "{"})
    assert read("home.zip")[0] == expected


def test_joined_logs_stay_apart_and_a_log_without_its_header_is_read():
    path = save_lines("all.jsonl", [HEADER, *TALK, HEADER | {"sessionId": CHILD}, *LATER])
    assert [texts(found) for found in read(path)[0]] == [["Rye?", "Yes."], ["Spelt?", "No."]]
    (conversation,), notices = read(save_lines(LOG, [b'{"sessio', *TALK]))
    assert (texts(conversation), notices["malformedLines"]) == (["Rye?", "Yes."], 1)


@pytest.mark.parametrize("content", ['{"a": 1}', "7", old_shape(*TALK)[:-9]])
def test_a_session_file_that_holds_no_session_fails(content):
    save(OLD, content)
    with pytest.raises(curtmap.InputError):
        read(".gemini")


def test_a_dead_link_to_a_session_fails():
    save(OLD, old_shape(*TALK))
    Path(CHATS, "session-2026-03-02T10-00-a.jsonl").symlink_to("gone")
    with pytest.raises(curtmap.InputError):
        read(".gemini")


def test_an_archive_skips_an_unchanged_session_and_grows_with_it(cli, monkeypatch):
    lines = [HEADER, TALK[0], reply("g1", "Yes.", toolCalls=[call("a", status="scheduled")])]
    os.utime(save_lines(LOG, lines), (1e9, 1e9))
    cli("curt", ".gemini", "-o", "archive/")
    before = contents("archive")
    with monkeypatch.context() as patched:
        opened, open_binary = set(), files.open_binary
        patched.setattr(files, "open_binary", lambda p: opened.add(p.name) or open_binary(p))
        cli("curt", ".gemini", "-o", "archive/")
    assert Path(LOG).name not in opened
    done = reply("g1", "Yes.", toolCalls=[call("a", response("a", output="1 kg"))])
    save_lines(LOG, [*lines, done, *LATER])
    cli("curt", ".gemini", "-o", "archive/")
    assert contents("archive").keys() == before.keys()
    ids = [message["id"] for message in read("archive")[0][0]["messages"]]
    assert ids == ["u1", "g1", "g1-tool-1", "u2", "g2"]


def test_a_folder_in_some_tmp_is_no_project_just_because_it_has_chats():
    save("tmp/backup/chats/" + Path(OLD).name, old_shape(*TALK))
    save("tmp/backup/exports/a.json", curt("Hi"))
    assert len(read("tmp/backup")[0]) == len(read("tmp")[0]) == 2
