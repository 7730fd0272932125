import io
import json

import pytest
import vcon as vcon_library
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import curtmap
from curtmap.conversation.fields import tool_calls
from curtmap.formats.vcon.versions.validation import faults
from tests import strategies
from tests.support import EXAMPLES, from_vcon, json_of, parsed, vcon_of
from tools.schemas import load_all

EGGS = json.loads((EXAMPLES / "eggs.curt").read_bytes())
EXTRAS = Draft202012Validator(load_all()["vcon-extras"])
AGENT_EXTRAS = Draft202012Validator(load_all()["vcon-agent-extras"])


@given(strategies.curts)
def test_curt_is_rewritten_to_an_equal_value_in_the_same_order(value):
    text = curtmap.serialize_curt(parsed(value))
    assert json.loads(text.encode()) == value
    assert list(json.loads(text)["conversation"]) == list(value["conversation"])
    assert curtmap.serialize_curt(curtmap.parse_curt(text)) == text


@given(strategies.curts, st.booleans())
def test_a_vcon_that_is_written_at_once_equals_one_that_is_mapped_first(value, text_only):
    written, options = io.BytesIO(), curtmap.Options(text_only=text_only)
    curtmap.write(parsed(value), "vcon", written, options=options)
    mapped = curtmap.serialize_vcon(curtmap.curt_to_vcon(parsed(value), text_only=text_only))
    assert written.getvalue().decode().rstrip("\n") == mapped


@given(strategies.values | strategies.damaged(EGGS))
def test_any_json_is_kept_whole_or_refused_with_a_path(value):
    try:
        outcome = json_of(parsed(value)) == value
    except curtmap.InputError as error:
        outcome = error.path.startswith("$")
    assert outcome


@given(strategies.curts, st.sampled_from(["0.5.0", "0.4.0"]))
def test_curt_comes_back_from_vcon(value, version):
    assert from_vcon(vcon_of(value, vcon_version=version)) == (value, {})


@given(strategies.curts)
def test_every_vcon_that_we_write_is_valid(value):
    written = vcon_of(value)
    assert faults(written) == []
    EXTRAS.validate(json.loads(written["analysis"][0]["body"]))


def with_messages(value, messages):
    return value | {"conversation": value["conversation"] | {"messages": messages}}


_ids = st.sampled_from(["", "a", "b"])
_calls = st.fixed_dictionaries(
    {}, optional={"id": _ids, "name": _ids, "arguments": strategies.values, "args": _ids}
)
_counts = st.dictionaries(st.sampled_from(["input", "cacheRead", "cost"]), strategies.numbers)
_agent_members = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(
            ["id", "toolCallId", "tool_call_id", "toolName", "model", "provider"], _ids
        ),
        **dict.fromkeys(["toolCalls", "tool_calls"], st.lists(_calls, max_size=2)),
        **dict.fromkeys(["tokens", "usage"], _counts),
        "thinking": strategies.texts,
        "isError": st.booleans(),
        "party": st.integers(-1, 2),
        "senderName": st.sampled_from(["Ada", "tool", "user 2"]),
    },
)
_agent_messages = st.lists(st.builds(dict.__or__, strategies.messages, _agent_members), max_size=6)
agent_curts = strategies.curts | st.builds(with_messages, strategies.curts, _agent_messages)


@given(agent_curts, st.booleans())
def test_curt_with_tools_and_speakers_comes_back_from_a_valid_vcon(value, agent_events):
    written = vcon_of(value, agent_events=agent_events)
    assert faults(written) == []
    assert from_vcon(written) == (value, {})
    if agent_events:
        AGENT_EXTRAS.validate(body := json.loads(written["analysis"][0]["body"]))
        EXTRAS.validate(body["base"])


def activity(value):
    return [
        (m.role, m.content, m.role == "assistant" and (m.thinking or None, calls_in(m)))
        for m in parsed(value).conversation.messages
    ]


def calls_in(message):
    return [(call.id, call.name or None, call.arguments) for call in tool_calls(message)]


@given(agent_curts)
def test_agent_events_need_no_extras_entry(value):
    written = vcon_of(value, agent_events=True)
    del written["analysis"]
    assert activity(from_vcon(written)[0]) == activity(value)


@settings(max_examples=40)
@given(strategies.curts)
def test_curt_comes_back_through_the_vcon_package(value):
    reloaded = vcon_library.Vcon.build_from_json(json.dumps(vcon_of(value))).to_json()
    assert from_vcon(reloaded)[0] == value


@given(strategies.damaged(json.loads(vcon_of(EGGS)["analysis"][0]["body"])))
def test_damaged_extras_never_change_the_text(extras):
    vcon = vcon_of(EGGS)
    vcon["analysis"][0]["body"] = json.dumps(extras)
    messages = parsed(from_vcon(vcon)[0]).conversation.messages
    assert [message.content for message in messages] == [d["body"] for d in vcon["dialog"]]


@given(strategies.damaged(vcon_of(EGGS)) | strategies.damaged(vcon_of(EGGS, agent_events=True)))
def test_a_damaged_vcon_gives_valid_curt_or_our_error(vcon):
    try:
        value, _ = from_vcon(json.dumps(vcon), transcripts=True, keep_private=True)
    except curtmap.InputError:
        with pytest.raises(curtmap.InputError):
            curtmap.parse_vcon(json.dumps(vcon))
    else:
        assert json_of(parsed(value)) == value
