"""Agents' tool calls, results and reasoning, as events and as traces."""

import json

import pytest

import curtmap
from curtmap.notice_codes import CATALOGUE
from tests.support import DATE, TIME, curt, from_vcon, message, turns, vcon_of

CALL = {"id": "c", "name": "height", "arguments": {"place": "Denver"}}
AGENT = {"role": "agent", "meta": {"agent_session": {"model_id": "m"}}}
TURNS = [("user", "Eggs?"), ("assistant", "Wait."), ("tool", "1609 m"), ("assistant", "Seven.")]


def at(second):
    return f"2026-01-01T00:00:{second:02}Z"


def vcon(**members):
    said = [("Eggs?", 0, 0), ("Wait.", 1, 1), ("Seven.", 1, 5)]
    dialogs = [{"type": "text", "body": b, "parties": [p], "start": at(s)} for b, p, s in said]
    core = {"uuid": "u", "created_at": DATE, "parties": [{"name": "user"}, AGENT]}
    return core | {"dialog": dialogs} | members


def event(type_, second, **members):
    return {"type": type_, "time": at(second), "party": 1} | members


def events(**members):
    return [
        event("tool-result", 1, call_id="c", output="1609 m", status="error", **members),
        event("tool-call", 1, call_id="c", tool_name="height", input=CALL["arguments"], **members),
        event("reasoning", 1, content="Hm", **members),
    ]


def read(value):
    """The conversation, and the counts of its losses."""
    found, counts = from_vcon(value)
    return found["conversation"], {code: n for code, n in counts.items() if CATALOGUE[code][0]}


def assert_whole(value):
    found, losses = read(value)
    _, reply, result, _ = found["messages"]
    assert (turns(found), losses) == (TURNS, {})
    assert (reply["thinking"], reply["toolCalls"]) == ("Hm", [CALL])
    assert (result["toolCallId"], result["toolName"], result["isError"]) == ("c", "height", True)
    spoken = [m for m in found["messages"] if m is not result]
    plain = read(vcon())[0]["messages"]
    assert all(old.items() <= new.items() for old, new in zip(plain, spoken, strict=True))


@pytest.mark.parametrize("key", ["session", "sessions"])
def test_unsorted_and_tied_events_are_read(key):
    assert_whole(vcon(events=events(**{key: 0}), sessions=[{"dialog": [0, 1, 2]}]))


def test_parents_that_dangle_or_form_a_circle_lose_nothing():
    assert_whole(vcon(events=events(parent_id="gone")))
    found, _ = read(vcon(events=events(entry_id="x", parent_id="x")))
    assert sorted(turns(found)) == sorted([*TURNS, ("assistant", "")])


def test_reasoning_that_hangs_from_a_reply_is_part_of_it():
    value = vcon(events=[event("reasoning", 2, content="Hm", parent_id="reply")])
    value["dialog"][1]["entry_id"] = "reply"
    assert [m.get("thinking") for m in read(value)[0]["messages"]] == [None, "Hm", None]


def test_a_call_or_reasoning_with_no_reply_gets_an_empty_one():
    late = [event("tool-call", 0, tool_name="f"), event("reasoning", 9, content="Hm")]
    _, call, _, _, thought = read(vcon(events=late))[0]["messages"]
    assert (call["id"], call["toolCalls"]) == ("event-0", [{"name": "f"}])
    assert (thought["role"], thought["content"], thought["thinking"]) == ("assistant", "", "Hm")


@pytest.mark.parametrize(
    ("unread", "code"),
    [
        (event("tool-result", 2, operation_id="1", body="x"), "eventsDropped"),
        (event("system-event", 2, event_type="token-count"), "eventsDropped"),
        (event("tool-call", 2, tool_name="f", arguments={"a": 1}), "unknownContent"),
        (event("tool-call", 2, tool_name=5, input={}), "unknownContent"),
        (event("tool-result", 2, content="misplaced"), "unknownContent"),
        (event("reasoning", 2, content="Hm", time="soon"), "unreadableTimes"),
    ],
)
def test_what_is_not_read_is_a_loss(unread, code):
    assert read(vcon(events=[unread]))[1] == {code: 1}


def test_private_members_are_withheld():
    secret = {"working_dir": "SECRET"}
    thought = event("reasoning", 1, content="", encrypted="SECRET")
    found, counts = from_vcon(
        vcon(vcs=secret, sessions=[{"environment": secret}], events=[thought])
    )
    assert ("SECRET" in json.dumps(found), counts["redactedFields"]) == (False, 3)


ENTRIES = [
    {"type": "user", "content": "Eggs?"},
    {"type": "reasoning", "content": "Hm"},
    {"type": "assistant", "content": "Wait."},
    {"type": "tool-call", "name": "height", "input": CALL["arguments"], "call-id": "c"},
    {
        "type": "tool-result",
        "output": "1609 m",
        "call-id": "c",
        "is-error": True,
        "timestamp": at(9),
    },
    {"type": "assistant", "content": "Seven.", "token-usage": {"input": 3}},
]
ADAPTER_ENTRIES = [
    {"kind": "message", "role": "user", "text": "Eggs?"},
    {"kind": "reasoning", "text": "Hm", "timestamp": TIME},
    {"kind": "message", "role": "assistant", "text": "Wait."},
    {
        "kind": "tool_call",
        "tool-name": "height",
        "tool-input": CALL["arguments"],
        "tool-use-id": "c",
    },
    {"kind": "tool_result", "tool-output": "1609 m", "tool-use-id": "c", "is-error": True},
    {"kind": "message", "role": "assistant", "text": "Seven."},
]
NESTED = [ENTRIES[0], ENTRIES[2] | {"children": [ENTRIES[1], ENTRIES[3]]}, *ENTRIES[4:]]


def traced(*bodies, **members):
    return vcon(analysis=[{"type": "agent_trace", "body": body} for body in bodies], **members)


def trace(entries):
    return {"session": {"entries": entries}}


@pytest.mark.parametrize(
    "bodies",
    [
        [trace(ENTRIES)],
        [trace(NESTED)],
        [json.dumps({"session-trace": {"entries": ENTRIES}})],
        [{"verifiable-agent-record": {"session-trace": {"entries": ADAPTER_ENTRIES}}}],
        [trace(ENTRIES), trace(ENTRIES[3:5])],
        [trace([ENTRIES[1], ENTRIES[3]]), trace([ENTRIES[4] | {"timestamp": at(2)}])],
    ],
)
def test_a_trace_is_read_in_each_layout(bodies):
    assert_whole(traced(*bodies))


def test_a_trace_gives_usage_but_never_text():
    found, losses = read(traced(trace([{"type": "user", "content": "Other"}, *ENTRIES[1:]])))
    assert (turns(found), losses) == (TURNS, {"unknownContent": 1})
    assert found["messages"][-1]["tokens"] == {"input": 3}


@pytest.mark.parametrize(
    "value",
    [
        traced(trace(ENTRIES), redacted_from={"type": "x"}),
        traced(trace(ENTRIES), parties=[{}, {"type": "bot"}, AGENT]),
        traced({"other": {"entries": ENTRIES}}),
        vcon(analysis=[{"type": "agent_trace", "encoding": "base64url", "body": "oWFhAQ"}]),
    ],
)
def test_a_trace_that_must_not_or_cannot_be_read_is_counted(value):
    found, losses = read(value)
    assert (len(found["messages"]), losses) == (3, {"analysesDropped": 1})


def agent_curt(call=CALL):
    reply = {"thinking": "Hm", "toolCalls": [call], "model": "m", "provider": "p", "cost": 1}
    return curt(
        "Eggs?",
        message("Wait.", "assistant", id="a", **reply),
        message("1609 m", "tool", id="r", toolCallId="c", toolName="height"),
    )


def test_events_are_written_and_not_repeated_in_the_extras_entry():
    written = vcon_of(agent_curt(), agent_events=True)
    chain = [(e["type"], e["parent_id"], e["sessions"], e["party"]) for e in written["events"]]
    assert chain == [
        ("reasoning", "m0", 0, 1),
        ("tool-call", "a", 0, 1),
        ("tool-result", "a-call-1", 0, 1),
    ]
    assert (written["extensions"], len(written["parties"])) == (["ai_agent"], 2)
    assert written["parties"][1]["agent_meta"] == {"model_id": "m", "model_provider": "p"}
    (entry,) = written["analysis"]
    assert (entry["schema"], json.loads(entry["body"])["entries"]) == ("curt-extras/2", [])


@pytest.mark.parametrize(
    ("call", "losses"), [(CALL, {}), (CALL | {"x": 1}, {"extrasDiscarded": 1})]
)
def test_an_edited_event_wins(call, losses):
    written = vcon_of(agent_curt(call), agent_events=True)
    written["events"][1]["input"] = "edited"
    found, lost = read(written)
    assert (found["messages"][1]["toolCalls"], lost) == ([CALL | {"arguments": "edited"}], losses)


def test_a_redacted_vcon_keeps_its_events_but_not_its_extras():
    written = vcon_of(agent_curt(CALL | {"x": 1}), agent_events=True)
    found, losses = read(written | {"redacted_from": {"type": "x"}})
    assert (found["messages"][1]["toolCalls"], losses) == ([CALL], {"extrasDiscarded": 1})


@pytest.mark.parametrize("options", [{"text_only": True}, {"vcon_version": "0.4.0"}])
def test_events_exclude_text_only_and_older_syntaxes(options):
    with pytest.raises(curtmap.UsageError):
        vcon_of(agent_curt(), agent_events=True, **options)
