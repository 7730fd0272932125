"""The extras entry is untrusted: a vCon may have been edited since we wrote it."""

import json

import pytest

from tests.support import curt, from_vcon, message, texts, vcon_of


@pytest.fixture
def vcon():
    return vcon_of(curt(message("a", id="1", thinking="A"), message("b", id="2", thinking="B")))


def thoughts(vcon):
    value, counts = from_vcon(vcon)
    found = [message.get("thinking") for message in value["conversation"]["messages"]]
    return found, counts.get("extrasDiscarded", 0)


def test_an_edited_dialog_wins(vcon):
    vcon["dialog"][0]["body"] = "edited"
    assert texts(from_vcon(vcon)[0]["conversation"]) == ["edited", "b"]


def test_a_placeholder_drops_the_extras_of_its_dialog(vcon):
    vcon["dialog"][0] = {}
    assert thoughts(vcon) == (["B"], 1)


@pytest.mark.parametrize("ids", ["12", "11"])
def test_extras_never_slip_onto_another_dialog(ids):
    vcon = vcon_of(curt(*(message(id=id_, thinking="x") for id_ in ids)))
    del vcon["dialog"][0]
    assert thoughts(vcon) == ([None], 2)


@pytest.mark.parametrize(
    "mark", [{"redacted_from": {"type": "x"}}, {"redacted": {"uuid": "u"}}, {"redacted": True}]
)
def test_a_redacted_vcon_loses_all_message_extras(vcon, mark):
    assert thoughts(vcon | mark) == ([None, None], 2)


def test_an_empty_redacted_object_marks_nothing(vcon):
    assert thoughts(vcon | {"redacted": {}}) == (["A", "B"], 0)


@pytest.mark.parametrize(
    "change",
    [{"body": "{"}, {"body": "[]"}, {"schema": "curt-extras/2"}, {"schema": "curt-extras/3"}],
)
def test_an_entry_that_cannot_be_read_costs_a_notice(vcon, change):
    vcon["analysis"][0] |= change
    assert thoughts(vcon) == ([None, None], 1)


def test_a_body_that_another_tool_has_parsed_is_read(vcon):
    vcon["analysis"][0]["body"] = json.loads(vcon["analysis"][0]["body"])
    assert thoughts(vcon) == (["A", "B"], 0)


def test_extras_cannot_override_what_the_vcon_shows(vcon):
    entry = {"dialog": 0, "id": "1", "timestamp": 5, "fields": {"content": "no", "role": "tool"}}
    extras = {"id": "other", "envelope": {"version": 2}, "conversation": {"messages": []}}
    vcon["analysis"][0]["body"] = json.dumps(extras | {"messages": [entry]})
    plain = curt(message("a", id="1"), message("b", id="2"), id=vcon["uuid"])
    assert from_vcon(vcon) == (plain, {"extrasDiscarded": 6})
