"""What `--keep-all` keeps, and which outputs have it."""

import gzip
import json
from pathlib import Path

import pytest
from attrs import evolve

import curtmap
from curtmap import Options
from tests.formats.openclaw.lines import Database, cold, entry, header, reply, said, user
from tests.support import (
    DATE,
    as_bytes,
    counts,
    curt,
    message,
    parsed,
    read,
    save,
    save_lines,
    save_zip,
    texts,
)

pytestmark = pytest.mark.usefixtures("here")
WORDS = "unseen words"
ASIDE = [{"reason": "branch", "value": {"text": WORDS}}]


def kept(conversation):
    return [(item["reason"], item["value"]) for item in conversation.get("setAside", ())]


def openclaw(*lines):
    return b"".join(as_bytes(line) + b"\n" for line in [header(), user("Hi"), *lines])


def chatgpt(*, parent="a", content=None, **members):
    def node(parent, role, content, **members):
        turn = {"author": {"role": role}, "content": content} | members
        return {"parent": parent, "message": turn}

    text = {"content_type": "text", "parts": [WORDS]}
    mapping = {
        "a": node(None, "user", text | {"parts": ["Hi"]}),
        "b": node("a", "assistant", content or text, **members),
        "c": node(parent, "assistant", text | {"parts": ["Hello"]}),
    }
    return {"id": "c1", "create_time": 1, "current_node": "c", "mapping": mapping}


def claude_ai(*turns, id_="c1"):
    first = {"uuid": "a", "sender": "human", "text": "Hi", "created_at": DATE}
    return {"uuid": id_, "chat_messages": [first, *turns]}


def open_webui(*, flat=(), **members):
    turns = {
        "a": {"id": "a", "role": "user", "content": "Hi"},
        "b": {"id": "b", "parentId": "a", "role": "assistant", "content": "Hello"},
    }
    turns = turns | {"b": turns["b"] | members.pop("reply", {})} | members
    return {
        "id": "c1",
        "chat": {"history": {"messages": turns, "currentId": "b"}, "messages": flat},
    }


def listed(*turns, **members):
    return {"messages": [{"role": "user", "content": "Hi"}, *turns]} | members


HELLO = {"content_type": "text", "parts": ["Hello"]}
REPLY = {"sender": "assistant", "parent_message_uuid": "a"}
BLOCKS = [{"type": "text", "text": "Hello"}]
LEFT_OUT = {
    "openclaw-branch": ("branch", openclaw(reply(WORDS), user("Again", parentId="Hi"))),
    "openclaw-custom": ("hidden", openclaw(entry("custom_message", "x", content=WORDS))),
    "openclaw-summary": ("hidden", openclaw(entry("compaction", "x", summary=WORDS))),
    "openclaw-data": ("hidden", openclaw(entry("custom", "x", data={"note": WORDS}))),
    "openclaw-line": ("unknown", openclaw(entry("novel", "x", text=WORDS))),
    "openclaw-role": ("unknown", openclaw(said("critic", WORDS))),
    "openclaw-block": ("unknown", openclaw(said("user", [{"type": "poll", "q": WORDS}], "x"))),
    "openclaw-member": ("unknown", openclaw(said("user", "Bye", body=WORDS))),
    "openclaw-shape": ("unknown", openclaw(said("assistant", {"text": WORDS}, "x"))),
    "openclaw-damaged": ("damaged", openclaw('{"type":"message","text":"' + WORDS)),
    "chatgpt-branch": ("branch", chatgpt()),
    "chatgpt-hidden": (
        "hidden",
        chatgpt(parent="b", metadata={"is_visually_hidden_from_conversation": True}),
    ),
    "chatgpt-widget": (
        "unknown",
        chatgpt(parent="b", content=HELLO, metadata={"chatgpt_sdk": {"widget_state": WORDS}}),
    ),
    "chatgpt-shape": ("unknown", chatgpt(parent="b", content=HELLO | {"parts": WORDS})),
    "claude-ai-branch": (
        "branch",
        claude_ai(REPLY | {"uuid": "b", "text": WORDS}, REPLY | {"uuid": "c", "text": "Hello"}),
    ),
    "claude-ai-text": ("hidden", claude_ai(REPLY | {"text": WORDS, "content": BLOCKS})),
    "claude-ai-damaged": ("damaged", claude_ai(WORDS)),
    "open-webui-branch": ("branch", open_webui(c={"parentId": "a", "content": WORDS})),
    "open-webui-edit": ("branch", open_webui(reply={"originalContent": WORDS})),
    "open-webui-flat": ("hidden", open_webui(flat=[{"id": "b", "content": WORDS}])),
    "open-webui-damaged": ("damaged", open_webui(c=WORDS)),
    "messages-item": ("unknown", listed(WORDS)),
    "messages-member": ("unknown", listed(rejected=WORDS)),
    "messages-twice": ("unknown", listed(conversations=[{"from": "human", "value": WORDS}])),
    "wildchat-shape": (
        "unknown",
        {"conversation_hash": "h", "conversation": [{"role": "user", "content": [WORDS]}]},
    ),
}


def test_the_flag_implies_two_others():
    for options in (Options(keep_all=True), evolve(Options(), keep_all=True)):
        assert (options.keep_private, options.archived) == (True, True)


@pytest.mark.parametrize(("reason", "source"), LEFT_OUT.values(), ids=LEFT_OUT)
def test_what_a_reader_leaves_out_is_kept_and_no_loss(reason, source):
    save("in.jsonl", source)
    [plain], _ = read("in.jsonl")
    [whole], notices = read("in.jsonl", keep_all=True)
    assert WORDS not in json.dumps(plain)
    assert reason in [why for why, value in kept(whole) if WORDS in json.dumps(value)]
    assert texts(whole) == texts(plain)
    assert not any(curtmap.Notice(code, 1).is_loss for code in notices)


def test_bookkeeping_and_true_repeats_are_not_kept():
    lines = [entry("model_change", "x", modelId="big"), entry("custom", "y", data={"at": 1})]
    blank = {"content_type": "text", "parts": [""]}
    hidden = {"is_visually_hidden_from_conversation": True}
    save("in/a.jsonl", openclaw(*lines))
    save("in/b.json", claude_ai(REPLY | {"text": "Hello", "content": BLOCKS}))
    save("in/c.json", open_webui(flat=[{"id": "b", "content": "Hello"}]))
    save("in/d.json", chatgpt(parent="b", content=blank, metadata=hidden))
    assert list(map(kept, read("in", keep_all=True)[0])) == [[]] * 4


def test_an_echo_is_kept():
    echo = said("assistant", "[[reply_to:7]] Hello", "x", model="delivery-mirror")
    [whole], _ = read(save("in.jsonl", openclaw(reply("Hello"), echo)), keep_all=True)
    assert (texts(whole), kept(whole)) == (["Hi", "Hello"], [("hidden", echo)])


def test_joined_transcripts_lose_no_turn(cli):
    first = [user("Name a red fruit.", parentId=None), reply("The cherry.")]
    save_lines("in.jsonl", [header("s1"), *first, header("s2"), user("Hi", parentId=None)])
    assert cli("curt", "in.jsonl", "--keep-all", "--strict", "-o", "out").exit_code == 0
    assert sorted(map(texts, read("out")[0])) == [["Hi"], ["Name a red fruit.", "The cherry."]]


def test_a_damaged_line_goes_to_its_own_conversation():
    save("in.jsonl", openclaw("{one", entry("reset", "r"), "{two", user("Bye"), "{three"))
    found, _ = read("in.jsonl", keep_all=True)
    assert [[value for _, value in kept(each)] for each in found] == [["{one"], ["{two", "{three"]]


def test_a_last_line_that_may_be_unfinished_stays_a_loss():
    [whole], notices = read(save("in.jsonl", openclaw() + b'{"type":"mess'), keep_all=True)
    assert (kept(whole), notices["malformedLines"]) == ([], 1)


def test_the_last_row_of_a_database_or_cold_file_is_finished():
    database = Database("state")
    database.put("s1", [user("Hi")])
    database.insert("transcript_events", "s1", 9, "{cut", None)
    database.insert("session_transcript_cold_archives", "s2", "a", cold([user("Hi"), "text"]))
    found, _ = read("state", keep_all=True)
    assert list(map(kept, found)) == [[("damaged", "{cut")], [("damaged", '"text"')]]


def test_a_damaged_line_of_a_skipped_copy_stays_a_loss():
    Database("state").put("s1", [user("Hi")])
    save("state/agents/main/sessions/s1.jsonl", openclaw("{cut"))
    _, notices = read("state", keep_all=True)
    assert (notices["copiesSkipped"], notices["malformedLines"]) == (1, 1)


def test_a_conversation_with_only_lines_set_aside_is_written():
    save_lines("in.jsonl", [header(), said("critic", WORDS)])
    assert curtmap.convert("in.jsonl", "curt", "plain").converted == 0
    curtmap.convert("in.jsonl", "curt", "whole", options=Options(keep_all=True))
    [file] = Path("whole").iterdir()
    assert file.name.startswith("2026-01-01")
    assert WORDS in file.read_text("utf-8")


@pytest.mark.parametrize("keep_all", [False, True])
@pytest.mark.parametrize("source", ["curt", "vcon", "markdown"])
@pytest.mark.parametrize(
    "target", ["curt", "vcon", "markdown", "html", "chatgpt", "openai", "jsonl", "csv"]
)
def test_which_outputs_carry_it(source, target, keep_all):
    given = parsed(curt("Hi", message("Hello", "assistant"), setAside=ASIDE))
    curtmap.write(given, source, "in", options=Options(keep_all=True))
    report = curtmap.convert("in", target, "out", options=Options(keep_all=keep_all))
    is_carried = target == "curt" or (keep_all and target in ("vcon", "markdown"))
    assert report.converted == 1
    assert any(WORDS in file.read_text("utf-8") for file in Path("out").iterdir()) == is_carried
    assert any("setAside" in notice.names for notice in report.notices) != is_carried
    if is_carried:
        assert read("out")[0][0]["setAside"] == ASIDE


@pytest.mark.parametrize("agent_events", [False, True])
def test_a_vcon_that_is_rewritten_loses_nothing_else(agent_events):
    def vcon(**members):
        given = parsed(curt("Hi", **members))
        made = curtmap.curt_to_vcon(given, keep_all=True, agent_events=agent_events)
        made.parties[0].tel = "+15550100"
        return json.loads(curtmap.serialize_vcon(made))

    curtmap.convert(save("in.vcon", vcon(setAside=ASIDE)), "vcon", "out.vcon")
    assert WORDS in Path("in.vcon").read_text("utf-8")
    assert json.loads(Path("out.vcon").read_text("utf-8")) == vcon()


def test_curt_to_vcon_leaves_it_out_by_default():
    given, notices = parsed(curt("Hi", setAside=ASIDE)), []
    assert WORDS not in curtmap.serialize_vcon(
        curtmap.curt_to_vcon(given, on_notice=notices.append)
    )
    assert counts(notices) == {"redactedFields": 1}
    assert given.conversation.extras["setAside"] == ASIDE


@pytest.mark.parametrize("command", [["html"], ["vcon", "--text-only"], ["curt", "--redact"]])
def test_a_loss_stays_one_if_the_output_cannot_keep_it(cli, command):
    result = cli(*command, save("in.jsonl", openclaw("{" + WORDS)), "--keep-all", "--strict")
    assert (result.exit_code, "malformedLines" in result.stderr) == (1, True)
    assert WORDS not in result.output


def test_writing_the_format_that_was_read_still_counts_what_is_left_out():
    report = curtmap.convert(save("in.json", chatgpt()), "chatgpt", "out.json")
    assert counts(report.notices)["skippedBranches"] == 1


@pytest.mark.parametrize("target", ["curt", "vcon", "markdown"])
def test_a_later_run_without_the_flag_keeps_what_the_archive_has(target):
    save("in.jsonl", openclaw("{" + WORDS))
    curtmap.convert("in.jsonl", target, "archive", options=Options(keep_all=True))
    curtmap.convert(save("in.jsonl", openclaw(reply("Hello"))), target, "archive")
    [whole], _ = read("archive")
    assert (texts(whole), kept(whole)) == (["Hi", "Hello"], [("damaged", "{" + WORDS)])


def test_nothing_shows_or_searches_it(cli):
    save("in.curt", curt("Hi", setAside=ASIDE))
    assert not list(curtmap.search(WORDS, "in.curt"))
    assert read("in.curt", match=WORDS)[0] == []
    assert WORDS not in cli("list", "in.curt", "--json").output


@pytest.mark.parametrize("keep", [[], ["--keep-private"], ["--keep-all"]])
@pytest.mark.parametrize(
    "sharing",
    [["--redact"], ["--omit", "images"], ["--redact-text", "set", "--redact-text", "other"]],
)
def test_a_shared_copy_has_nothing_that_its_reader_would_not_see(cli, sharing, keep):
    unseen = {"setAside": ASIDE, "otherTexts": [WORDS], "otherValues": {"title": [WORDS]}}
    folders = {"cwd": "/srv/plans", "directories": ["/srv/plans"]}
    save("in.curt", curt(message(**unseen), **unseen, **folders) | unseen)
    result = cli("curt", "in.curt", "-v", *sharing, *keep)
    assert WORDS not in result.stdout
    assert result.stdout.count("/srv/plans") == (2 if keep else 0)
    assert "otherTexts, otherValues, setAside) [redactedFields]" in result.stderr


def test_a_withheld_member_still_shows_what_is_a_secret():
    given = message("It is Zx81-qP0w7Lk", otherTexts=["DB_PASSWORD=Zx81-qP0w7Lk"])
    [shared], _ = read(save("in.curt", curt(given)), redact=True)
    assert texts(shared) == ["It is [REDACTED:password:1]"]


def packed(wrapping, data):
    if wrapping == "zip":
        return save_zip("in.zip", {"conversations.json": data})
    return save(f"in.{wrapping}", gzip.compress(data) if wrapping == "gz" else data)


ONE, TWO = (json.dumps([claude_ai(id_=id_)]) for id_ in "12")
FOLLOWED = {
    "wrapped": f'{{"conversations":{ONE}}}\n{{"conversations":{TWO}}}\n',
    "at the edge of a read": ONE[:-1].ljust(2**20 - 1) + "]" + TWO,
    "later member": f'{{"conversations":{ONE},"archived":{{"2025":{TWO}}}}}',
    "earlier member": f'{{"archived":{TWO},"conversations":{ONE}}}',
    "repeated member": f'{{"conversations":{ONE},"conversations":{TWO}}}',
}


@pytest.mark.parametrize("wrapping", ["json", "gz", "zip"])
@pytest.mark.parametrize("text", FOLLOWED.values(), ids=FOLLOWED)
def test_conversations_outside_the_array_are_a_failure(text, wrapping):
    report = curtmap.convert(packed(wrapping, text.encode()), "curt", "out")
    assert (report.converted, report.failed) == (1, 1)


def test_another_member_beside_the_array_is_counted():
    save("in.json", f'{{"conversations":{ONE},"folders":[{{"name":"Work"}}],"next":null}}')
    report = curtmap.convert("in.json", "curt", "out")
    assert (report.converted, report.failed) == (1, 0)
    assert [(n.code, n.count, n.names) for n in report.notices] == [
        ("unknownFields", 1, ("folders",))
    ]


def test_joined_zips_are_a_failure():
    data = b"".join(packed("zip", text).read_bytes() for text in (ONE, TWO))
    with pytest.raises(curtmap.InputError, match="several zips"):
        read(save("joined.zip", data))


@pytest.mark.parametrize("wrapping", ["json", "gz", "zip"])
@pytest.mark.parametrize(
    "start", [openclaw(), ONE.encode(), *(as_bytes(v) + b"\n" for v in (listed(), claude_ai()))]
)
def test_blank_lines_cannot_pass_the_size_limit(start, wrapping):
    with pytest.raises(curtmap.LimitError):
        read(packed(wrapping, start + b"\n" * 300_000), max_size=100_000)
