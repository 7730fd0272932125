"""What the agents' readers set aside, and when a line of an unknown kind is a loss."""

import gzip
import json

import pytest

import curtmap
from curtmap.wire.values import MAX_DEPTH
from tests.formats.claude_code.lines import convert, line, queue, reply, result, user
from tests.formats.codex import lines as codex
from tests.formats.gemini_cli import lines as gemini
from tests.formats.hermes import stores as hermes
from tests.support import PNG_BASE64, json_of, read, save, save_lines, texts

pytestmark = pytest.mark.usefixtures("here")

ENVELOPE = {"cwd": "/home/我/my work", "gitBranch": "Main", "version": "2.1", "sessionId": "s"}
WRITE = {"type": "tool_use", "id": "t1", "name": "Write", "input": {"content": "eggs\nand milk"}}
TALK = [user("Yesterday I baked"), line("assistant", "a", message={"content": [WRITE]})]


def aside(conversation, reason=None):
    entries = conversation.get("setAside", [])
    return [entry["value"] for entry in entries if reason in (None, entry["reason"])]


def kept(path):
    (conversation,), notices = read(path, keep_all=True)
    assert not [code for code in notices if curtmap.Notice(code, 1).is_loss]
    return conversation


@pytest.mark.parametrize(
    "members",
    [
        {"text": "Yes"},
        {"text": "42"},
        {"verdict": "Yes"},
        {"status": "好"},
        {"status": "waiting for you"},
        {"picks": {"Which colour?": 1}},
        {"link": "https://example.com/a"},
        {"input": {"content": "eggs\nand flour"}},
    ],
)
def test_an_unknown_line_with_new_words_is_a_loss(members):
    assert convert(*TALK, {"type": "x"} | ENVELOPE | members)[1]["unknownLines"] == 1


@pytest.mark.parametrize(
    "members",
    [
        {"at": "2026-01-01T00:00:00Z", "count": 3, "on": True, "credential": "key", "of": "t_9"},
        {"name": "Write", "input": WRITE["input"]},
        {"arguments": json.dumps(WRITE["input"])},
        {"text": "Yesterday I baked"},
    ],
)
def test_an_unknown_line_without_new_words_is_bookkeeping_but_can_be_kept(members):
    unknown = {"type": "x"} | ENVELOPE | members
    notices = convert(*TALK, unknown)[1]
    assert (notices["bookkeepingLines"], notices.get("unknownLines")) == (1, None)
    assert aside(convert(*TALK, unknown, unknown, keep_all=True)[0], "unknown") == [unknown]


def test_claude_code_keeps_whole_lines_as_they_were_written():
    branch = [user("old", "A", 1, novel=None), line("progress", "p", "old"), reply("B", "p")]
    hidden = [
        user("Caveat", isMeta=True),
        user([result("t1"), {"type": "text", "text": "<system-reminder>Hm</system-reminder>Go"}]),
        line("attachment", "f", attachment={"type": "file", "content": "A recipe"}),
        line("system", "w", subtype="away_summary", content="We baked"),
        user("Other words", uuid="Q"),
        user("Plain", aside="An unknown member"),
        queue("enqueue", "Taken back"),
    ]
    unsent, damaged = queue("enqueue", "Never sent"), {"type": "user", "message": "Lost"}
    lines = [user("Q"), reply("A", "Q"), *branch, user("new", "A", 2), *hidden, queue("popAll")]
    found = kept(save_lines("s.jsonl", [*lines, unsent, damaged, {"type": "mode"}]))
    assert (aside(found, "branch"), aside(found, "damaged")) == (branch, [damaged])
    assert sorted(aside(found, "hidden"), key=str) == sorted([*hidden, unsent], key=str)
    assert len(aside(found)) == len(branch) + len(hidden) + 2


def test_nothing_is_kept_that_the_messages_have():
    image = {"type": "image", "source": {"media_type": "image/png", "data": PNG_BASE64}}
    lines = [
        *TALK,
        TALK[0],
        queue("enqueue", "Next"),
        queue("dequeue"),
        user("Next"),
        user([image]),
    ]
    assert "setAside" not in convert(*lines, keep_all=True)[0]


@pytest.mark.parametrize(
    ("member", "is_kept"),
    [
        ({"verdict": "Yes"}, True),
        ({"cwd": "My own"}, True),
        ({"data": '{"n": 1}'}, True),
        ({"of": "t_9", "speed": "auto"}, False),
    ],
)
def test_a_message_is_kept_if_an_unknown_member_has_words(member, is_kept):
    turn = {"role": "user", "content": "Hi"} | member
    assert aside(kept(save("m.json", {"messages": [turn]}))) == [turn] * is_kept


def test_a_warmup_is_kept_line_by_line():
    lines = [user("Warmup"), reply("Ready", id="r"), reply("Steady", id="r")]
    lines = [each | {"isSidechain": True, "agentId": "a"} for each in lines]
    assert aside(kept(save_lines("agent-a.jsonl", lines))) == lines


def test_codex_keeps_every_line_of_the_turns_that_it_takes_for_cancelled():
    review = codex.user("<user_action>Review</user_action>")
    cancelled = [*codex.typed("Pear?"), codex.call(), codex.reply("Comice"), review]
    lines = [codex.header(), *codex.typed("Plum?"), *cancelled]
    found = kept(codex.rollout([*lines, codex.event("thread_rolled_back", num_turns=2)]))
    assert texts(found) == ["Plum?"]
    assert [each for each in cancelled if each not in aside(found)] == []


def test_codex_keeps_a_guessed_summary_and_an_event_that_repeats_nothing():
    summary = [codex.item("reasoning", summary=codex.parts("Hm")), codex.reply("Summary")]
    alone = codex.event("agent_message", message="Said only here")
    lines = [codex.header(), *codex.typed("A"), codex.reply("B"), alone, *summary]
    found = kept(codex.rollout([*lines, codex.line("compacted", {"message": "Summary"})]))
    assert (texts(found), aside(found)) == (["A", "B"], [*summary, alone])


def test_gemini_keeps_rewinds_additions_and_texts_that_are_written_over():
    prompt = gemini.user("u1", "Rye?", gemini.MARKER, "The file's text")
    draft, rewound = gemini.reply("g1", "No."), gemini.user("u2", "Spelt?")
    lines = [prompt, draft, gemini.reply("g1", "Yes."), rewound, {"$rewindTo": "u2"}]
    found = kept(save_lines(gemini.LOG, [gemini.HEADER, *lines, gemini.record("i", "info", "Hi")]))
    assert texts(found) == ["Rye?", "Yes."]
    assert (aside(found, "branch"), aside(found, "hidden")) == ([rewound], [prompt, draft])


def test_hermes_keeps_undone_turns_summaries_and_memories():
    memory = "Figs?\n\n<memory-context>\n[System note: x] Likes figs</memory-context>"
    rows = [
        hermes.row("user", memory, 1, active=0, compacted=1),
        hermes.row("assistant", "Undone", 2, active=0),
        hermes.row("user", "[CONTEXT SUMMARY]: Figs.", 30),
    ]
    found = kept(hermes.save_database("state.db", hermes.session(rows)))
    assert texts(found) == ["Figs?"]
    assert {value["content"] for value in aside(found)} == {row["content"] for row in rows}


def test_a_value_too_deep_for_a_curt_is_kept_as_text(here):
    deep = "Words"
    for _ in range(MAX_DEPTH - 4):
        deep = [deep]
    session = gemini.HEADER | {"messages": [gemini.user("u1", "Rye?"), {"type": "x", "a": deep}]}
    (envelope,) = curtmap.read(save("s.json", session), options=curtmap.Options(keep_all=True))
    (found,), _ = read(save("again.curt", json_of(envelope)))
    assert json.loads(*aside(found)) == {"type": "x", "a": deep}


def test_a_compressed_rollout_of_blank_lines_is_not_searched_to_its_end(monkeypatch):
    path = save(f"{codex.DAY}/{codex.name(codex.A)}.gz", gzip.compress(b"\n" * 2**20))
    reads, readline = [], gzip.GzipFile.readline
    monkeypatch.setattr(gzip.GzipFile, "readline", lambda *a: reads.append(1) or readline(*a))
    with pytest.raises(curtmap.LimitError):
        read(path, max_size=1000)
    assert 0 < len(reads) < 2**17


def test_a_reply_of_an_unknown_shape_is_kept_as_it_was_written():
    message = {"id": "m", "content": {"type": "text", "text": "A lone block"}}
    conversation, _ = convert(user("Hi"), line("assistant", "a", message=message), keep_all=True)
    assert aside(conversation, "unknown") == [message]
