"""The draft's rules that a schema cannot state."""

import json

import pytest

from curtmap import parse_vcon
from curtmap.formats.vcon.document import validate_vcon
from curtmap.formats.vcon.versions.validation import faults
from tests.support import curt, vcon_of

HASH = "sha512-" + "A" * 86
TIME = "2026-01-01T00:00:00Z"


def with_dialog(**change):
    document = vcon_of(curt("a"))
    document["dialog"][0] |= change
    return document


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"type": "banana"}, ".type"),
        ({"encoding": "base64"}, ".encoding"),
        ({"encoding": "base64url", "body": "two words"}, ".body"),
        ({"encoding": "base64url", "body": "YQ=="}, ".body"),
        ({"encoding": "base64url", "body": "YWJjZ"}, ".body"),
        ({"disposition": "asleep"}, ".disposition"),
        ({"url": "http://example.com/a", "content_hash": HASH}, ".url"),
        ({"content_hash": "SHA512-" + "A" * 86}, ".content_hash"),
        ({"content_hash": [HASH, "sha512-AAAA"]}, ".content_hash"),
        ({"mediatype": "text"}, ".mediatype"),
        ({"mood": "calm"}, ""),
        ({"parties": [0], "session_id": [{}, {}]}, ".session_id"),
        ({"parties": [[0, 0]], "session_id": [[{}]]}, ".session_id"),
        ({"originator": 0}, ""),
        ({"session_id": [{"mood": 1}]}, ".session_id[0]"),
    ],
)
def test_a_broken_rule_is_one_fault_at_its_place(change, name):
    assert [fault.path for fault in faults(with_dialog(**change))] == [f"$.dialog[0]{name}"]


def test_external_content_can_be_valid():
    assert faults(with_dialog(url="https://example.com/a", content_hash=[HASH])) == []


def test_an_unknown_extension_may_add_parameters_and_values_but_a_known_one_only_its_own():
    document = with_dialog(type="banana", mood="calm")
    assert faults(document | {"extensions": ["fruit"]}) == []
    assert [f.path for f in faults(document | {"extensions": ["ai_agent"]})] == ["$.dialog[0].type"]


def test_events_have_known_types_and_channels_belong_to_recordings():
    channel = {"type": "channel-contributors", "time": TIME, "dialog": 0, "channel": 0}
    document = with_dialog() | {"events": [{"type": "sneeze", "time": TIME}, channel]}
    assert [fault.path for fault in faults(document)] == ["$.events[0].type", "$.events[1].dialog"]


@pytest.mark.parametrize(("channel", "did", "count"), [(1, "did:web:a.example", 0), (2, "ann", 2)])
def test_a_channel_exists_and_a_did_is_one(channel, did, count):
    event = {"type": "channel-contributors", "time": TIME, "dialog": 0, "channel": channel}
    document = with_dialog(type="recording", parties=[0, None], session_id=[{}, {}])
    assert len(faults(document | {"events": [event], "parties": [{"did": did}]})) == count


def test_a_url_is_never_quoted():
    [fault] = faults(with_dialog(url="http://example.com/?token=private", content_hash=HASH))
    assert "private" not in str(fault)


def test_any_version_judges_an_older_file_as_once_upgraded():
    document = with_dialog(originator=0) | {"vcon": "0.4.0"}
    del document["sessions"]
    text = json.dumps(document)
    [fault] = validate_vcon(parse_vcon(text))
    assert "syntax 0.4.0" in fault.reason
    assert "--any-version" in fault.reason
    assert validate_vcon(parse_vcon(text), any_version=True) == []
    assert (faults(document, any_version=True), document) == ([], json.loads(text))
    document["dialog"][0]["type"] = "banana"
    assert [fault.path for fault in faults(document, any_version=True)] == ["$.dialog[0].type"]


def test_any_version_forgives_a_current_file_nothing():
    assert faults(with_dialog(start="2026-01-01T00:00:00"), any_version=True) != []
