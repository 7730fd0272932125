"""What Gemini CLI logs again or words itself, and the tokens of what it takes back."""

import pytest

from tests.formats.gemini_cli.lines import (
    CHATS,
    CHILD,
    HEADER,
    ID,
    LOG,
    TALK,
    call,
    converted,
    record,
    reply,
    response,
    user,
)
from tests.support import read, save_lines, texts, turns

pytestmark = pytest.mark.usefixtures("here")

MASKED = "<tool_output_masked>\nTwo\n</tool_output_masked>"
CONTEXT = "<session_context>a</session_context>"
CALL = {"functionCall": {"id": "c1", "name": "weigh", "args": {}}}
AUDIO = {"inlineData": {"mimeType": "audio/wav", "data": "UklGRg=="}}
WEIGHED = [
    user("u0", CONTEXT),
    user("u1", "Go on"),
    reply("g1", "", toolCalls=[call("c1", response("c1", output="Two kilos"))]),
    user("r1", response("c1", output="Two kilos")),
    reply("g2", "Heavy."),
]
SHOWN = ["Go on", "", "Two kilos", "Heavy."]


def made_up(id_, *parts):
    return record(id_, "gemini", [{"text": p} if isinstance(p, str) else p for p in parts])


def again(prefix):
    return [
        user(f"{prefix}0", CONTEXT),
        user(f"{prefix}1", "Go on"),
        made_up(f"{prefix}2", CALL),
        user(f"{prefix}3", response("c1", output=MASKED)),
        made_up(f"{prefix}4", {"text": "Hm.", "thought": True}, "Heavy."),
    ]


def shell(command, output):
    return (
        f"I ran the following shell command:\n```sh\n{command}\n```\n\n"
        f"This produced the following result:\n```\n{output}\n```"
    )


@pytest.mark.parametrize("end", [[], [{"$patch": {}}], [{"$set": {"messages": again("x")}}]])
def test_a_history_logged_again_is_read_once_and_a_repeated_prompt_twice(end):
    more = [user("u2", "Go on"), reply("g3", "Heavy.")]
    last = [*again("y"), user("y5", "Go on"), made_up("y6", "Heavy.")]
    conversation, _ = converted(*WEIGHED, *again("x"), *end, *more, *last, *end)
    assert texts(conversation) == [*SHOWN, "Go on", "Heavy."]


def test_a_command_run_twice_before_the_masking_stays_twice():
    ran = [user(id_, shell("ls", "a"), minute=0) for id_ in ("s1", "s2", "x5", "x6")]
    conversation, _ = converted(*WEIGHED, *ran[:2], *again("x"), *ran[2:], {"$patch": {}})
    assert texts(conversation) == [*SHOWN, "!ls", "a", "!ls", "a"]


def test_what_is_new_in_a_history_logged_again_is_kept():
    new = [user("x5", "And rye?"), made_up("x6", "Light.")]
    conversation, _ = converted(*WEIGHED, *again("x"), *new, {"$patch": {}})
    assert texts(conversation) == [*SHOWN, "And rye?", "Light."]


def test_a_rewind_to_a_copy_takes_back_its_original():
    conversation, _ = converted(*WEIGHED, *again("x"), {"$patch": {}}, {"$rewindTo": "x1"}, *TALK)
    assert texts(conversation) == ["Rye?", "Yes."]


def test_a_reply_written_again_does_not_mask_its_result():
    masked = reply("g1", "", toolCalls=[call("c1", response("c1", output=MASKED))])
    assert texts(converted(*WEIGHED, masked)[0]) == SHOWN


def test_only_the_whole_wording_is_a_shell_command():
    quoted = shell("ls", "a") + "\nWhy?"
    conversation, _ = converted(user("u1", shell("cat a", "```\nb\n```")), user("u2", quoted))
    assert turns(conversation) == [("user", "!cat a"), ("system", "```\nb\n```"), ("user", quoted)]


@pytest.mark.parametrize("extra", [{}, {"__binary_injection__": [AUDIO]}])
def test_a_recording_is_kept_once_without_the_canned_reply(extra):
    conversation, _ = converted(
        user("u1", "Listen"),
        reply("g1", "", toolCalls=[call("c1", response("c1", output="Read", **extra))]),
        made_up("s1", "Binary content received. Proceeding with analysis."),
        record("s2", "info", [AUDIO]),
    )
    assert list(filter(None, texts(conversation))) == ["Listen", "Read"]
    assert [x for m in conversation["messages"] for x in m.get("nonTextContent", ())] == [AUDIO]


def test_a_rewound_reply_counts_once_however_its_counts_are_written():
    rewound = reply("g2", "No.") | {"tokens": {"input": "100", "output": 10.0, "cached": "40"}}
    conversation, _ = converted(*TALK, user("u2", "Oats?"), rewound, rewound, {"$rewindTo": "u2"})
    (usage,) = conversation["otherUsage"]
    assert (usage["id"], usage["model"], usage["reason"]) == ("g2", "gemini-test", "branch")
    assert usage["tokens"] == {"input": 60, "output": 10, "cacheRead": 40}


def test_a_subagent_names_the_call_that_started_it():
    calls = [call("c1"), call("c2") | {"agentId": CHILD}]
    save_lines(LOG, [HEADER, user("u1", "Ask"), reply("g1", "", toolCalls=calls)])
    header = HEADER | {"sessionId": CHILD, "kind": "subagent"}
    save_lines(f"{CHATS}/{ID}/{CHILD}.jsonl", [header, *TALK])
    found = {each["id"]: each.get("leaderToolCallId") for each in read(".gemini")[0]}
    assert found == {ID: None, CHILD: "c2"}
