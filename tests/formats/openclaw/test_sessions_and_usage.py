"""Joined transcripts, the requests that gave no turn, and the call that started a subagent."""

import json

import pytest

from tests.formats.openclaw.lines import entry, file_store, header, reply, said, user
from tests.support import read, save_lines, texts

pytestmark = pytest.mark.usefixtures("here")

A = [header("a"), user("a1", parentId=None), user("a2", parentId="a1")]
B = [header("b"), user("b1", parentId=None)]
USAGE = {"input": "100", "output": 10.0, "totalTokens": 110, "cost": {"total": 0.5}}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (A + B, [("a", ["a1", "a2"]), ("b", ["b1"])]),
        (A + A, [("a", ["a1", "a2"])]),
        ([*A, header("b"), user("b1")], [("a", ["a1", "a2"]), ("b", ["b1"])]),
        ([*A, header("b"), *A[1:2]], [("a", ["a1", "a2"]), ("b", ["a1"])]),
        ([*A, header("a"), *B[1:]], [("a", ["a1", "a2"]), ("a", ["b1"])]),
        ([*A, header("b"), user("a3", parentId="a2")], [("a", ["a1", "a2", "a3"])]),
        (
            [*A, *B, header("a"), user("a3", parentId="a2")],
            [("a", ["a1", "a2", "a3"]), ("b", ["b1"])],
        ),
        (
            [*A, *B, entry("reset", "r"), user("b2")],
            [("a", ["a1", "a2"]), ("b", ["b1"]), ("b-r1", ["b2"])],
        ),
    ],
)
def test_each_joined_session_is_read(lines, expected):
    found, counts = read(save_lines("all.jsonl", lines))
    assert [(each["id"], texts(each)) for each in found] == expected
    assert "skippedBranches" not in counts


def test_a_joined_session_needs_no_header():
    found, _ = read(save_lines("all.jsonl", A[1:] + B))
    assert [texts(each) for each in found] == [["a1", "a2"], ["b1"]]
    assert found[0]["id"] != found[1]["id"] == "b"


def test_requests_without_a_turn_count_once():
    left = reply("left", usage=USAGE, model="m", timestamp=7000)
    lines = [
        *A,
        left,
        left,
        entry("branch_summary", "s", parentId="a2", usage=USAGE),
        reply("kept", usage=USAGE, model="n"),
        said("toolResult", "result", usage={"totalTokens": 5}),
        entry("compaction", "c", usage=USAGE),
        entry("usage", "u", model="o", usage=USAGE),
    ]
    [found], _ = read(save_lines("s.jsonl", lines))
    other = found["otherUsage"]
    assert [(each["id"], each["reason"], each.get("model")) for each in other] == [
        ("left", "branch", "m"),
        ("s", "compaction", "m"),
        ("result", "side", None),
        ("c", "compaction", "n"),
        ("u", "side", "o"),
    ]
    assert (other[0]["timestamp"], other[0]["cost"]) == (7000, 0.5)
    assert (other[0]["tokens"], other[2]["tokens"]) == (
        {"input": 100, "output": 10},
        {"totalTokens": 5},
    )
    assert found["messages"][2]["tokens"] == {"input": 100, "output": 10, "totalTokens": 110}


@pytest.mark.parametrize("is_in_details", [False, True])
def test_a_subagent_names_the_call_that_started_it(is_in_details):
    def result(tool, key):
        value = {"childSessionKey": key}
        text, details = ("ok", value) if is_in_details else (json.dumps(value), None)
        id_ = f"{tool}-{key}"
        return said("toolResult", text, id_, toolName=tool, toolCallId=id_, details=details)

    results = [result("read", "k"), result("sessions_spawn", "k2"), result("sessions_spawn", "k")]
    index = {"main": {"sessionId": "a"}, "k": {"sessionId": "b", "spawnedBy": "main"}}
    found, _ = read(file_store("state", {"a.jsonl": A + results, "b.jsonl": B}, index))
    assert [each.get("leaderToolCallId") for each in found] == [None, "sessions_spawn-k"]
