"""What a Hermes session becomes. Most tests read it from both a database and an export."""

import json

import pytest

from tests.formats.hermes.stores import (
    START,
    chat,
    from_both,
    row,
    save_database,
    save_export,
    session,
)
from tests.support import PNG_BASE64, PNG_URI, TIME, read, save, save_lines, texts, turns

SUMMARY = "[CONTEXT COMPACTION — REFERENCE ONLY] So far: figs."
SUMMARY_END = "\n\n--- END OF CONTEXT SUMMARY — go on ---"


def call(id_="c1", arguments='{"path": "a"}'):
    return {"id": id_, "type": "function", "function": {"name": "cat", "arguments": arguments}}


def only_message(*arguments, **members):
    (found,), notices = from_both(session([row(*arguments, 1, **members)]))
    (message,) = found["messages"]
    return message, notices


def compacted(rows):
    return [each | {"active": 0, "compacted": 1} for each in rows]


def at(second, rows):
    return [each | {"timestamp": START + second} for each in rows]


def test_a_session_with_tools_and_reasoning(here):
    rows = [
        row("session_meta", None, 0),
        row("user", "Figs?", 1.5),
        row(
            "assistant",
            None,
            2,
            tool_calls=[call(), call("c2", "{cut")],
            finish_reason="tool_calls",
        ),
        row("tool", '{"exit_code": 0, "error": null}', 3, tool_call_id="c1", tool_name="cat"),
        row("tool", '{"exit_code": 1}', 4, tool_call_id="c2"),
        row("assistant", "Two.", 5, reasoning="Count.", reasoning_content="Count."),
    ]
    (found,), notices = from_both(session(rows))
    prompt, calling, good, bad, reply = found["messages"]
    assert (found["id"], found["title"], found["platform"]) == ("s1", "Figs?", "cli")
    assert (found["createdAt"], prompt["timestamp"]) == (TIME, TIME + 1500)
    assert [each["arguments"] for each in calling["toolCalls"]] == [{"path": "a"}, "{cut"]
    assert (good["toolName"], good.get("isError"), bad["isError"]) == ("cat", None, True)
    assert (reply["thinking"], reply["model"]) == ("Count.", "m")
    assert notices["bookkeepingLines"] == 1


@pytest.mark.parametrize(
    ("columns", "thinking"),
    [
        ({"reasoning": "A", "reasoning_content": " "}, "A"),
        ({"reasoning": "A", "reasoning_content": "A B"}, "A B"),
        ({"reasoning": "A", "reasoning_content": "B"}, "A\n\nB"),
        ({"reasoning_details": '[{"thinking": "A"}, {"data": "sealed"}]'}, "A"),
        ({"codex_reasoning_items": '[{"summary": [{"text": "A"}]}]'}, "A"),
    ],
)
def test_reasoning_is_taken_once_from_whichever_column_has_it(here, columns, thinking):
    assert only_message("assistant", "Hi", **columns)[0]["thinking"] == thinking


def test_encoded_parts_give_text_and_images_and_unknown_ones_are_kept(here):
    unknown = [{"type": "image_url", "image_url": {"url": "https://example.com/a"}}, [1]]
    parts = [
        {"type": "text", "text": "Look"},
        {"type": "image_url", "image_url": {"url": PNG_URI}},
        {"type": "image", "source": {"media_type": "image/png", "data": PNG_BASE64}},
    ]
    message, notices = only_message("user", [*parts, *unknown])
    assert message["content"] == f"Look\n\n{PNG_URI}\n\n{PNG_URI}"
    assert (message["nonTextContent"], notices["unknownKept"]) == (unknown, 2)
    screenshot = {"_multimodal": True, "content": parts[:2]}
    assert only_message("tool", screenshot)[0]["content"] == f"Look\n\n{PNG_URI}"


def test_damage_within_a_row_is_counted_and_its_text_is_kept(here):
    message, notices = only_message("oracle", "\0json:[cut", tool_calls="[cut", timestamp="soon")
    assert (message["role"], message["content"], message["timestamp"]) == ("system", "[cut", TIME)
    assert (notices["unknownContent"], notices["unreadableTimes"]) == (2, 1)


def test_nothing_about_the_person_is_written_by_default(here):
    names = "system_prompt user_id display_name chat_id thread_id session_key origin_json cwd"
    private = dict.fromkeys(
        [*names.split(), "git_branch", "git_repo_root", "billing_base_url"], "SECRET"
    )
    each = session([row("user", "Hi", 1, api_content="SECRET")], later_column="SECRET", **private)
    found, notices = from_both(each)
    assert "SECRET" not in json.dumps(found)
    assert (notices["redactedFields"], notices["unknownFields"]) == (12, 1)
    (kept,), _ = from_both(each, keep_private=True)
    assert (kept["cwd"], kept["gitBranch"]) == ("SECRET", "SECRET")


STEER = "[OUT-OF-BAND USER MESSAGE — mid-turn]\n{}\n[/OUT-OF-BAND USER MESSAGE]"
SKILL = '[IMPORTANT: The user has invoked the "plan" skill, so use it.]\n\nLong body'
BUNDLE = '[IMPORTANT: The user has invoked the "kit" skill bundle, so.]\nUser instruction: Go'
SWITCH = "[Note: model was just switched from a to b.]"
PROCESS = "[IMPORTANT: Background process 7 ended.]"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("[System: be brief]\n\nHi", [("user", "[System: be brief]\n\nHi")]),
        ("<memory-context>a</memory-context>", [("user", "<memory-context>a</memory-context>")]),
        ("Hi\n\n<memory-context>\n[System note: a]\nb</memory-context>", [("user", "Hi")]),
        (PROCESS, [("system", PROCESS)]),
        (f"{SWITCH}\n\n[Triggering message id: 5]\n\nHi", [("system", SWITCH), ("user", "Hi")]),
        (SKILL, [("user", "/plan")]),
        (
            f"{SKILL}\nalongside the skill invocation: Go\n\n[Runtime note: a]",
            [("user", "/plan Go")],
        ),
        (f"{BUNDLE}\n\n[Loaded as part of the kit]", [("user", "/kit Go")]),
        (STEER.format("Stop"), [("user", "Stop")]),
    ],
)
def test_only_the_persons_words_are_theirs(here, stored, shown):
    assert turns(from_both(session(chat(stored)))[0][0]) == shown


def test_a_row_that_later_versions_mark_as_no_prompt_is_a_system_message(here):
    assert only_message("user", "Resumed", display_kind="auto_continue")[0]["role"] == "system"


def test_prompts_typed_during_a_reply_come_out_of_the_tool_result(here):
    output = "\n\n".join(["Done", STEER.format("Stop"), STEER.format("Now")])
    (found,), _ = from_both(session([row("tool", output, 1)]))
    assert turns(found) == [("tool", "Done"), ("user", "Stop"), ("user", "Now")]


def test_undone_rows_are_left_out(here):
    rows = [*chat("A", "B"), row("user", "Undone", 20, active=0), *chat("C", second=30)]
    (found,), notices = read(save_database("state.db", session(rows)))
    assert (texts(found), notices["skippedBranches"]) == (["A", "B", "C"], 1)
    assert read(save_export("e.jsonl", session(rows)))[0] == [found]


@pytest.mark.parametrize("keeps_times", [True, False])
def test_two_compactions_leave_each_turn_once_and_keep_real_repeats(here, keeps_times):
    def copies(second, rows):
        return rows if keeps_times else at(second, rows)

    first = chat("Go", "B", "Go", "D")
    first += [
        row("assistant", "E", 41, tool_calls=[call()]),
        row("tool", "F", 42, tool_call_id="c1"),
    ]
    tail = [first[4], first[5] | {"content": "[cut]"}]
    later = chat("Go", "B", second=200)
    second = [*copies(100, first[:2]), row("user", SUMMARY, 100), *copies(100, tail), *later]
    unsaved = row("user", "Go", 300)
    third = [*copies(300, first[:1]), row("assistant", SUMMARY, 300), *copies(300, later), unsaved]
    rows = [*compacted(first + second), *third]
    (found,), notices = read(save_database("state.db", session(rows)))
    assert texts(found) == ["Go", "B", "Go", "D", "E", "F", "Go", "B", "Go"]
    assert (notices["echoesDropped"], notices["hiddenEntries"]) == (7, 2)


@pytest.mark.parametrize(
    "merged",
    [
        f"{SUMMARY}{SUMMARY_END}\n\nC",
        f"[PRIOR CONTEXT — old]\nC\n\n[END OF PRIOR CONTEXT — next]\n\n{SUMMARY}{SUMMARY_END}",
    ],
)
def test_a_turn_that_shares_its_row_with_a_summary_is_kept_once(here, merged):
    each = session([*compacted(chat("A", "B", "C")), row("user", merged, 100)])
    assert texts(read(save_database("state.db", each))[0][0]) == ["A", "B", "C"]
    (exported,), notices = read(save_export("e.jsonl", each))
    assert turns(exported)[1:] == [("user", "C")]
    assert (exported["messages"][0]["role"], notices["compactedTurnsAbsent"]) == ("system", 1)


def child(rows, **members):
    return session(rows, "s2", parent_session_id="s1", started_at=START + 100) | members


@pytest.mark.parametrize(
    ("parent", "marks"),
    [
        ({"end_reason": "branched", "ended_at": START + 100}, {}),
        ({}, {"model_config": '{"_branched_from": "s1"}'}),
    ],
)
def test_a_branch_marks_the_turns_that_it_inherited(here, parent, marks):
    asked_in_both = chat("C", second=200)
    branch = child([*at(100, chat("A", "B")), *asked_in_both], **marks)
    (first, found), _ = from_both(session(chat("A", "B") + asked_in_both, **parent), branch)
    originals = [{"conversationId": "s1", "messageId": m["id"]} for m in first["messages"][:2]]
    assert [m.get("copiedFrom") for m in found["messages"]] == [*originals, None]
    assert (found["parentId"], found.get("leaderId")) == ("s1", None)


def test_a_session_that_continues_a_compacted_one_also_in_an_export_of_the_lineage(here):
    parent = session(chat("A", "B", "C"), end_reason="compression", ended_at=START + 100)
    rows = at(100, [*chat("A", SUMMARY, "C"), row("assistant", "D", 0)])
    found, _ = from_both(parent, child(rows))
    assert ["copiedFrom" in m for m in found[1]["messages"]] == [True, False, True, False]
    segments = [json.loads(line) for line in (here / "e.jsonl").read_text("utf-8").splitlines()][
        ::-1
    ]
    lineage = json.dumps(segments[1] | {"segments": segments}, indent=1)
    assert read(save("lineage.json", lineage))[0] == found


@pytest.mark.parametrize(
    ("parent", "marks", "leader"),
    [
        ({}, {}, "s1"),
        ({"ended_at": START + 500, "end_reason": "compression"}, {}, "s1"),
        ({"ended_at": START + 50}, {"model_config": '{"_delegate_from": "s1"}'}, "s1"),
        ({"ended_at": START + 50, "end_reason": "session_reset"}, {}, None),
    ],
)
def test_a_subagent_has_a_leader_and_inherits_nothing(here, parent, marks, leader):
    (_, found), _ = from_both(session(chat("A"), **parent), child(chat("A", second=100), **marks))
    assert (found.get("leaderId"), "copiedFrom" in found["messages"][0]) == (leader, False)


def test_a_damaged_line_or_parent_costs_only_itself(cli):
    parent = session("no rows", end_reason="branched")
    save_lines("e.jsonl", [child(chat("A")), '{"id": "cut', parent])
    result = cli("list", "e.jsonl", "--json")
    assert result.exit_code == 1
    assert [each["id"] for each in json.loads(result.stdout)] == ["s2"]
    assert "e.jsonl:2" in result.stderr
    assert "e.jsonl:3" in result.stderr


@pytest.mark.parametrize("keeps_times", [True, False])
def test_turns_carried_over_a_compaction_are_not_undone(here, keeps_times):
    said = chat("List", "Damson", "Go on", "Greengage", "Go on", "Victoria")
    rows = [
        *(r | {"active": 0, "compacted": int(n < 4)} for n, r in enumerate(said)),
        *(r | {"active": 0} for r in chat("Go on", "Wrong", second=70)),
        row("user", SUMMARY, 100),
        *(r if keeps_times else r | {"timestamp": START + 100} for r in said[4:]),
        *chat("Go on", "Opal", second=200),
    ]
    (conversation,), notices = read(save_database("state.db", session(rows)))
    assert texts(conversation) == [*(r["content"] for r in said), "Go on", "Opal"]
    assert notices["skippedBranches"] == 2


@pytest.mark.parametrize("skill", ["", "/news "])
def test_only_the_task_of_a_scheduled_job_is_the_persons(here, skill):
    made = (
        "[IMPORTANT: You are running as a scheduled cron job. Say [SILENT] if need be.]\n\n"
        "## Script Output\nThe following data was collected.\n\n```\n3 figs\n```"
    )
    opening = (
        '[IMPORTANT: The user has invoked the "news" skill, so follow it.]\n\nBe brief.\n\n'
        "The user has provided the following instruction alongside the skill invocation: "
    )
    prompt = f"{opening if skill else ''}{made}\n\nCount the figs"
    (conversation,), _ = from_both(session(chat(prompt), source="cron"))
    assert turns(conversation) == [("system", made), ("user", f"{skill}Count the figs")]


def test_reasoning_in_tags_moves_only_from_the_start_of_a_reply(here):
    said = chat("A", "<think>\nHm.\n</think>\nB", "C", "Use <think>x</think>.")
    (conversation,), _ = from_both(session(said))
    assert texts(conversation) == ["A", "B", "C", "Use <think>x</think>."]
    assert conversation["messages"][1]["thinking"] == "Hm."
