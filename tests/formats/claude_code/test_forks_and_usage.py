"""Forks, a session's other files, and requests that gave no turn."""

import json
from pathlib import Path

import pytest

from tests.formats.claude_code.lines import PROJECT, SESSION, convert, line, reply, result, user
from tests.support import read, save, save_lines

pytestmark = pytest.mark.usefixtures("here")

FORK = SESSION.replace("0a1b", "ffff")
RECORD = f"{PROJECT}/{SESSION}/subagents/model-calls/calls.jsonl.record"


def call(id_, **members):
    block = {"type": "tool_use", "id": id_, "name": "Bash", "input": {}}
    return line("assistant", id_, message={"content": [block]}, **members)


def model_call(uuid, parent=None, **members):
    return line("attachment", uuid, parent, attachment={"type": "model_call"} | members)


def fork_with_stub(path):
    stub = f"<persisted-output>\nFull output saved to: {path}\n\nPreview"
    return save_lines(f"{PROJECT}/{FORK}.jsonl", [call("c"), user([result("c", stub)], uuid="r")])


@pytest.mark.parametrize("project", ["-home-sam", "-elsewhere"])
@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_fork_reads_a_large_output_from_its_parent(project, separator):
    output = f"home/.claude/projects/{project}/{SESSION}/tool-results/out.txt"
    save(output, "whole")
    (found,), _ = read(fork_with_stub(f"/old/{output}".replace("/", separator)))
    assert (found["messages"][1]["content"], found["messages"][1]["toolName"]) == ("whole", "Bash")


@pytest.mark.parametrize("steps", ["../private", "-home-sam/link"])
def test_a_stub_does_not_lead_out_of_the_projects(steps):
    private = save("home/.claude/private/tool-results/out.txt", "secret").parent.parent
    fork = fork_with_stub(f"/{steps}/tool-results/out.txt")
    Path(PROJECT, "link").symlink_to(private.absolute())
    found, counts = read(fork)
    assert ("secret" in json.dumps(found), counts["mediaMissing"]) == (False, 1)


def test_a_copied_reply_marks_its_prompt_and_its_results():
    copied = [user("Q"), call("c", requestSessionId=SESSION), user([result("c")], uuid="r")]
    found, _ = convert(*copied, user("New"), reply("A"))
    originals = [{"conversationId": SESSION, "messageId": id_} for id_ in ("Q", "c", "r-tool")]
    assert [m.get("copiedFrom") for m in found["messages"]] == [*originals, None, None]


def test_a_rewound_reply_counts_once_under_its_own_id():
    usage = {
        "input_tokens": "7",
        "cache_creation_input_tokens": 5.0,
        "cache_creation": {"ephemeral_1h_input_tokens": 3},
        "server_tool_use": {"web_search_requests": 2},
    }
    parts = [
        reply("B1", "old", id="m", model="opus", usage=usage | {"output_tokens": 9}),
        reply("B2", "B1", id="m", model="opus", usage=usage | {"output_tokens": "10"}),
    ]
    found, _ = convert(user("Q"), reply("A", "Q"), user("old", "A", 1), *parts, user("new", "A", 2))
    (other,) = found["otherUsage"]
    assert (other["id"], other["model"], other["reason"]) == ("B1", "opus", "branch")
    counts = {"input": 7, "output": 10, "cacheWrite": 5, "cacheWrite1h": 3, "webSearches": 2}
    assert other["tokens"] == counts


def test_recorded_calls_count_for_their_session():
    save_lines(f"{PROJECT}/{SESSION}.jsonl", [user("Q"), reply("A") | {"requestId": "turn"}])
    came = {"usage": {"input_tokens": 4}}
    records = [
        model_call("a", sent={"model": "opus"}),
        model_call("b", sent={"model": "haiku"}),
        user("Summarise", "a", isMeta=True),
        model_call("a2", "Summarise", source="compact", came=came),
        model_call("b2", "b", source="title", came=came),
        model_call("c2", came=came | {"requestId": "turn"}),
    ]
    save_lines(RECORD, records)
    (found,), _ = read(PROJECT)
    others = [(o["id"], o["model"], o["reason"], o["tokens"]) for o in found["otherUsage"]]
    tokens = {"input": 4}
    assert others == [("a2", "opus", "compaction", tokens), ("b2", "haiku", "side", tokens)]


def test_a_title_in_its_own_file_beats_a_generated_one():
    save_lines(f"{PROJECT}/{SESSION}.jsonl", [user("Q"), {"type": "ai-title", "aiTitle": "Made"}])
    for session in (SESSION, FORK):
        save(f"{PROJECT}/{session}/custom-title.json", {"customTitle": "Mine"})
    (found,), counts = read(PROJECT)
    assert (found["title"], counts["storeFilesUnread"]) == ("Mine", 1)
    assert "passedOver" not in counts


@pytest.mark.parametrize("folder", [PROJECT, f"{PROJECT}/{SESSION}/subagents"])
def test_a_subagent_without_a_sidecar_is_linked_by_the_result_that_names_it(folder):
    results = [user([result(f"c{n}")], toolUseResult={"agentId": f"a{n}"}) for n in (12, 1)]
    save_lines(f"{PROJECT}/{SESSION}.jsonl", results)
    task = user("task", isSidechain=True, agentId="a1", sessionId=SESSION)
    (found,), _ = read(save_lines(f"{folder}/agent-a1.jsonl", [task]))
    assert found["leaderToolCallId"] == "c1"


@pytest.mark.parametrize("end", ["\n</scheduled-task>", ""])
@pytest.mark.parametrize("members", [{}, {"origin": {"kind": "human"}}, {"isMeta": True}])
def test_a_scheduled_task_is_unwrapped_and_gives_its_name_as_the_title(end, members):
    text = f'<scheduled-task name="rota" file="C:\\SKILL.md">\nNobody is here.\n\nWater.{end}'
    found, _ = convert(user(text, uuid="u", **members), user("Thanks"))
    first = found["messages"][0]
    assert (found["title"], first["id"], first["role"]) == ("rota", "u", "system")
    assert first["content"] == "Scheduled task: rota\n\nNobody is here.\n\nWater."


@pytest.mark.parametrize(
    "timed",
    [
        user("<tick>Check</tick>"),
        user("Check", turnOrigin="scheduled"),
        user("Check", origin={"kind": "scheduled-trigger"}),
        user("Check", "fired"),
        user("Check", "fired", isMeta=True),
    ],
)
def test_a_timer_is_neither_the_user_nor_the_title(timed):
    found, _ = convert(line("system", "fired", subtype="scheduled_task_fire"), timed, user("Q"))
    turns = [(m["role"], m["content"]) for m in found["messages"]]
    assert (found["title"], turns) == ("Q", [("system", "Check"), ("user", "Q")])
