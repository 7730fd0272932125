import json

import pytest

from tests.formats.claude_code.lines import PROJECT, SESSION, convert, line, reply, result, user
from tests.support import PNG_BASE64, PNG_URI, curt, read, save, save_lines, texts, turns


def test_a_split_reply_is_one_message_and_parallel_results_all_stay(here):
    def call(id_, parent, output):
        content = [{"type": "tool_use", "id": id_, "name": "ls", "input": {}}]
        usage = {"input_tokens": 5, "output_tokens": output}
        return line(
            "assistant", id_, parent, message={"id": "r", "content": content, "usage": usage}
        )

    found, counts = convert(
        user("Q"),
        call("a", "Q", 3),
        user([result("a", is_error=True)], "a", 1),
        call("b", "a", 278),
        call("c", "b", 3),
        user([result("c"), result("b", ["x", {"type": "text", "text": "y"}])], "b", 2, "two"),
    )
    _, joined, failed, *rest = found["messages"]
    assert [call["id"] for call in joined["toolCalls"]] == ["a", "b", "c"]
    assert (joined["tokens"], failed["isError"]) == ({"input": 5, "output": 278}, True)
    assert [(m["id"], m["content"]) for m in rest] == [("two-tool", "done"), ("two-tool-2", "x\ny")]
    assert "unmatchedToolCalls" not in counts


def test_replies_that_share_an_id_across_prompts_stay_apart(here):
    lines = [user("1"), reply("2", "1", id="same"), user("3", "2"), reply("4", "3", id="same")]
    assert texts(convert(*lines)[0]) == ["1", "2", "3", "4"]


def test_only_a_real_rewind_is_left_out(here):
    found, counts = convert(
        user("Q"),
        reply("A", "Q"),
        line("progress", "p", "A"),
        user("old", "p", 1),
        reply("old answer", "old"),
        user("new", "p", 2),
        line("progress", "late", "old answer"),
        user("lost parent", "gone", 3),
        user("same lost parent", "gone", 4),
    )
    assert texts(found) == ["Q", "A", "new", "lost parent", "same lost parent"]
    assert counts["skippedBranches"] == 2


def test_a_compaction_loses_nothing_and_repeats_nothing(here):
    history = [user("Q"), reply("A", "Q"), user("skipped by the continuation", "A", 1)]
    found, counts = convert(
        *history,
        line("system", "b", subtype="compact_boundary", logicalParentUuid="A"),
        user("summary", "b", isCompactSummary=True),
        history[0],
        history[1] | {"uuid": "replayed"},
        user("after", "replayed", 9),
    )
    assert texts(found) == ["Q", "A", "skipped by the continuation", "after"]
    assert (counts["echoesDropped"], counts["hiddenEntries"]) == (2, 1)


def test_what_the_user_did_not_type_makes_no_title(here):
    image = {"type": "image", "source": {"media_type": "image/png", "data": PNG_BASE64}}
    found, _ = convert(
        {"type": "summary", "summary": "Another session", "leafUuid": "elsewhere"},
        user("Caveat", isMeta=True),
        user("<command-name>/model</command-name> <command-args>opus</command-args>"),
        user("<local-command-stdout>Set to \x1b[1mopus\x1b[22m</local-command-stdout>"),
        user("<bash-input>ls</bash-input>"),
        user("[Request interrupted by user]"),
        user([image]),
        user("<system-reminder>Only this</system-reminder>"),
        user("<ide_opened_file>/a</ide_opened_file>What is <system-reminder> for?"),
        reply("Overloaded") | {"isApiErrorMessage": True},
    )
    assert found["title"] == "What is <system-reminder> for?"
    assert turns(found) == [
        ("user", "/model opus"),
        ("system", "Set to opus"),
        ("user", "! ls"),
        ("system", "[Request interrupted by user]"),
        ("user", PNG_URI),
        ("user", "What is <system-reminder> for?"),
        ("system", "Overloaded"),
    ]


def test_queued_prompts_are_kept_once_in_either_form(here):
    def queue(operation, content=None):
        return {"type": "queue-operation", "operation": operation, "content": content}

    found, _ = convert(
        user("Q"),
        *(queue("enqueue", "taken back"), queue("popAll")),
        *(queue("enqueue", "old form"), queue("remove")),
        *(queue("enqueue", "new form"), queue("remove", "new form")),
        line("attachment", "q", attachment={"type": "queued_command", "prompt": "new form"}),
        *(queue("enqueue", "next"), queue("dequeue"), user("next")),
    )
    assert texts(found) == ["Q", "old form", "new form", "next"]


def test_every_line_is_written_or_counted(here):
    unknown_block = user([{"type": "document", "title": "d"}])
    found, counts = convert(
        user("Q"),
        {"type": "mode"},
        {"type": "new", "text": "Yes"},
        {"type": "user"},
        unknown_block,
        '{"ty',
    )
    assert found["messages"][1]["nonTextContent"] == [{"type": "document", "title": "d"}]
    assert counts == {
        "bookkeepingLines": 1,
        "unknownLines": 1,
        "malformedLines": 2,
        "unknownKept": 1,
    }


def test_sidechains_in_a_main_file_are_conversations_of_their_own(here):
    side = {"isSidechain": True}
    lines = [user("Q"), user("x", **side), user("y", **side), reply("x2", "x") | side]
    found, counts = read(save_lines("s.jsonl", [*lines, user("Warmup", **side)]))
    assert [(c["id"], c.get("leaderId"), texts(c)) for c in found] == [
        ("s", None, ["Q"]),
        ("s-x", "s", ["x", "x2"]),
        ("s-y", "s", ["y"]),
    ]
    assert counts["noMessages"] == 1


@pytest.fixture
def home(here):
    def stub(path):
        return result("a", f"<persisted-output>\nToo large. Full output saved to: {path}\n")

    save_lines(f"{PROJECT}/{SESSION}.jsonl", [user([stub("/x/out.txt"), stub("../../secret")])])
    side = user("task", isSidechain=True, sessionId=SESSION, agentId="a1")
    save_lines(f"{PROJECT}/{SESSION}/subagents/workflows/w/agent-a1.jsonl", [side])
    save(f"{PROJECT}/{SESSION}/subagents/workflows/w/agent-a1.meta.json", {"toolUseId": "call"})
    save(f"{PROJECT}/{SESSION}/subagents/workflows/w/journal.jsonl", "{")
    save(f"{PROJECT}/{SESSION}/tool-results/out.txt", curt())
    save(f"{PROJECT}/secret", "PRIVATE")
    save("home/.claude/settings.json", curt())


@pytest.mark.parametrize("path", ["home/.claude", "home/.claude/projects", PROJECT])
def test_a_project_links_subagents_and_reads_large_results_from_its_own_folder(home, path):
    (subagent, main), counts = read(path)
    link = [subagent[key] for key in ("id", "agentId", "leaderId", "leaderToolCallId")]
    assert link == ["agent-a1", "a1", main["id"], "call"]
    assert (json.loads(texts(main)[0]), counts["mediaMissing"]) == (curt(), 1)
    assert "PRIVATE" not in json.dumps(main)


def test_a_subagent_finds_a_parent_that_was_renamed(here):
    save_lines("in/renamed.jsonl", [user("Q", sessionId=SESSION)])
    save_lines("in/agent-1.jsonl", [user("task", sessionId=SESSION, isSidechain=True)])
    assert read("in")[0][0]["leaderId"] == "renamed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<command-name>/clear</command-name>\n<local-command-stdout>ok</local-command-stdout>\nGo",
            [("user", "/clear"), ("system", "ok"), ("user", "Go")],
        ),
        (
            "<bash-input>ls</bash-input><bash-stdout>a</bash-stdout><bash-exit-code>0</bash-exit-code>",
            [("user", "! ls"), ("system", "a")],
        ),
        (
            "[Request interrupted by user]\n\nGo",
            [("system", "[Request interrupted by user]"), ("user", "Go")],
        ),
        ("<bash-input>ls</bash-input> is in my log", None),
        ("<command-line> in DocBook?", None),
    ],
)
def test_a_prompt_beside_the_programs_tags_is_kept(here, text, expected):
    assert turns(convert(user(text))[0]) == (expected or [("user", text)])


def test_a_rewind_takes_its_late_results_and_queued_prompts_with_it(here):
    found, _ = convert(
        reply("A"),
        *(user("old", "A", 1), reply("calls", "old")),
        {"type": "queue-operation", "operation": "remove", "content": "queued"},
        *(user("new", "A", 2), reply("answer", "new")),
        user([result("x")], "calls", 3),
    )
    assert texts(found) == ["A", "new", "answer"]


def test_the_queue_gives_up_the_prompt_that_is_named(here):
    steps = [("enqueue", "A"), ("enqueue", "B"), ("remove", "B"), ("remove", None)]
    found, _ = convert(
        *({"type": "queue-operation", "operation": o, "content": c} for o, c in steps)
    )
    assert (texts(found), len({m["id"] for m in found["messages"]})) == (["B", "A"], 2)


def test_a_replay_is_known_without_its_usage(here):
    first = reply("A", "Q", id="r", usage={"output_tokens": 5})
    assert texts(convert(user("Q"), first, reply("A", "Q", id="r") | {"uuid": "b"})[0]) == [
        "Q",
        "A",
    ]


@pytest.mark.parametrize("path", [".claude", ".claude/projects"])
def test_memory_stays_unopened_when_the_transcripts_have_expired(here, path):
    save(".claude/projects/-home-sam/memory/a.curt", curt())
    found, counts = read(path)
    assert (found, counts["storeFilesUnread"]) == ([], 1)
