"""Putting a whole vCon in another syntax version."""

import json

import pytest
from hypothesis import given, settings

import curtmap
from curtmap.context import Context, take_notices
from curtmap.formats.vcon.document import upgrade_vcon
from curtmap.formats.vcon.versions.steps import downgraded_model
from curtmap.formats.vcon.versions.validation import faults
from curtmap.options import LATEST_VCON, VCON_VERSIONS
from tests import strategies
from tests.support import curt, from_vcon, vcon_of

UUID = "019b76da-a800-8000-8000-00000000e665"
TIME = "2026-01-01T00:00:00Z"


def old(*dialogs, **members):
    parties = [{"name": name} for name in ("Ada", "Bo", "Cy")]
    top = {"vcon": "0.0.1", "uuid": UUID, "created_at": TIME, "parties": parties}
    return top | {"dialog": list(dialogs)} | members


def text(parties, **members):
    return {"type": "text", "start": TIME, "parties": parties, "body": "Hello"} | members


def call(parties, **members):
    return {"type": "recording", "start": TIME, "parties": parties} | members


def converted(document, version=LATEST_VCON):
    """The new JSON, and the names in each notice."""
    vcon, notices = curtmap.parse_vcon(json.dumps(document)), []
    before = curtmap.serialize_vcon(vcon)
    result = upgrade_vcon(vcon, vcon_version=version, on_notice=notices.append)
    assert curtmap.serialize_vcon(vcon) == before
    return json.loads(curtmap.serialize_vcon(result)), {n.code: set(n.names) for n in notices}


def upgraded(document):
    """The new JSON, which must be valid and must not change again."""
    result, notices = converted(document)
    assert (faults(result), "parametersMissing" in notices) == ([], False)
    assert converted(result) == (result, {})
    return result


HISTORY = [{"party": 1, "time": TIME, "event": "keydown", "button": "5"}]
TRANSFER = {"type": "transfer", "start": TIME, "transferor": 1, "transferee": 0}
TRANSFER |= {"transfer-target": 2, "original": 0, "target-dialog": 1}
EVERYTHING = old(
    call([0, 1], party_history=HISTORY),
    call([0, 2], originator=2),
    TRANSFER,
    text([0, 1], originator=1),
    attachments=[{"type": "note", "party": 0, "body": {"a": 1}}],
    redacted={},
)


def test_a_current_valid_file_comes_out_equal_with_no_notice():
    document = vcon_of(curt("a", "b"))
    document["dialog"][0]["parties"] = [0, 0]
    assert converted(document) == (document, {})


def test_receivers_move_to_a_session_for_each_audience():
    result = upgraded(old(text([0, 1], originator=1), text([1, 2]), text([0, 1])))
    assert [dialog["parties"] for dialog in result["dialog"]] == [[1], [1], [0]]
    sessions = [(session["parties"], session["dialog"]) for session in result["sessions"]]
    assert sessions == [([1, 0], [0, 2]), ([1, 2], [1])]


def test_history_and_transfers_become_events_and_no_index_moves():
    result = upgraded(EVERYTHING)
    assert result["events"] == [
        {"type": "keydown", "time": TIME, "sessions": 0, "party": 1, "button": "5"},
        {"type": "blind-transfer", "time": TIME, "sessions": 0, "party": 1}
        | {"transferee": 0, "transfer_target": 2, "target_session": 1},
    ]
    assert result["dialog"][:3] == [call([0, 1]), call([0, 2]), {}]
    assert result["sessions"][1]["parties"] == [2, 0]


def test_a_transfer_that_no_event_can_hold_stays_and_is_named():
    transfer = {"type": "transfer", "start": TIME, "transferor": 1}
    result, notices = converted(old(transfer))
    assert (result["dialog"], notices["parametersMissing"]) == ([transfer], {"dialog.type"})


def test_a_recording_set_becomes_a_session():
    whole = {"type": "recording-set", "start": TIME, "duration": 9, "recordings": [1, 2]}
    summary = {"type": "summary", "vendor": "a", "dialog": 0}
    result = upgraded(old(whole, call([0], recording_set=0), call([1]), analysis=[summary]))
    assert result["sessions"] == [{"start": TIME, "duration": 9, "dialog": [1, 2]}]
    assert result["analysis"][0]["sessions"] == [0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"encoding": "none", "mediatype": "text/plain"}),
        ({"start": "2026-01-01 10:00:00.123456"}, {"start": "2026-01-01T10:00:00.123456Z"}),
        ({"start": "Thu, 01 Jan 2026 10:00:00 -0500"}, {"start": "2026-01-01T10:00:00-05:00"}),
        ({"encoding": "base64", "body": "+/8="}, {"encoding": "base64url", "body": "-_8"}),
        ({"encoding": "none", "body": [1]}, {"encoding": "json", "mediatype": "application/json"}),
        ({"encoding": "json", "body": "[1.10]"}, {"encoding": "none", "body": "[1.10]"}),
        ({"content_hash": "SHA-256:" + "00" * 32}, {"content_hash": "sha256-" + "A" * 43}),
        ({"type": "audio", "mimetype": "audio/ogg", "body": "AAAA"}, {"encoding": "base64url"}),
    ],
)
def test_what_the_file_implies_is_filled_in(before, after):
    [dialog] = upgraded(old(text([0]) | before))["dialog"]
    assert {name: dialog[name] for name in after} == after


def test_a_missing_uuid_and_time_are_those_that_reading_gives():
    document = {"parties": [{}], "dialog": [text([0])]}
    result = upgraded(document)
    assert result["uuid"] == from_vcon(document)[0]["conversation"]["id"]
    assert result["created_at"] == TIME


def test_unknown_parameters_are_kept_and_declared():
    result = upgraded(old(text([0], mood="calm"), parties=[{"meta": {"role": "agent"}}]))
    assert (result["dialog"][0]["mood"], result["extensions"]) == ("calm", ["curtmap_legacy"])


def test_what_cannot_be_known_is_named_and_not_invented():
    recording = call([0], url="https://example.com/a")
    document = old(recording, analysis=[{"type": "summary"}], attachments=[{"dialog": 0}])
    result, notices = converted(document)
    assert notices["parametersMissing"] == {
        "dialog.content_hash",
        "analysis.vendor",
        "attachments.party",
    }
    assert (result["dialog"], result["analysis"]) == ([recording], [{"type": "summary"}])


def test_an_older_syntax_gets_its_receivers_history_and_names_back():
    source = old(call([0, 1], party_history=HISTORY), text([1, 0]), amended={"uuid": UUID})
    result, _ = converted(upgraded(source), "0.0.2")
    assert result["dialog"][0] == source["dialog"][0]
    assert (result["dialog"][1]["parties"], result["dialog"][1]["originator"]) == ([1, 0], 1)
    assert result.keys() == source.keys() - {"amended"} | {"appended"}


def test_what_an_older_syntax_lacks_is_kept_and_named():
    current = upgraded(EVERYTHING)
    result, notices = converted(current, "0.4.0")
    assert notices["parametersKept"] == {"sessions", "events"}
    assert (result["sessions"], result["events"]) == (current["sessions"], current["events"])


@pytest.mark.parametrize("version", ["0.4.0", "0.0.2"])
@settings(max_examples=30)
@given(value=strategies.curts)
def test_curt_comes_back_through_an_older_syntax(version, value):
    context = Context()
    vcon = downgraded_model(vcon_of(value), version, context)
    document = json.loads(curtmap.serialize_vcon(vcon))
    assert (document["vcon"], "sessions" in document, take_notices(context)) == (version, False, ())
    assert from_vcon(document)[0] == value
    assert faults(document, any_version=True) == []
    assert converted(vcon_of(value), version)[0] == document


@pytest.mark.parametrize("version", VCON_VERSIONS)
@settings(max_examples=60)
@given(document=strategies.damaged(EVERYTHING))
def test_a_damaged_file_is_upgraded_or_refused_and_never_faulty_in_silence(version, document):
    try:
        result, notices = converted(document, version)
    except curtmap.InputError:
        return
    if version == LATEST_VCON:
        assert bool(faults(result)) == ("parametersMissing" in notices)
        assert converted(result)[0] == result


@pytest.mark.parametrize("sender", [0, 1])
def test_the_session_ids_of_a_text_follow_its_parties(sender):
    ids = [{"local": letter * 32} for letter in "abc"]
    dialog = text([0, 1, 2], originator=sender, session_id=ids)
    document = old(dialog | {"mediatype": "text/plain", "encoding": "none"}, vcon="0.4.0")
    new = converted(document)[0]
    assert faults(new) == []
    assert new["dialog"][0]["session_id"] == [ids[sender]]
    legs = {leg["parties"][-1]: leg["session_id"] for leg in new["sessions"][1:]}
    assert legs == {party: id_ for party, id_ in enumerate(ids) if party != sender}
    back = converted(new, "0.4.0")[0]
    assert back["dialog"][0]["session_id"] == [ids[p] for p in back["dialog"][0]["parties"]]
    assert converted(back)[0]["sessions"] == new["sessions"]
    assert len(from_vcon(new)[0]["conversation"]["messages"]) == 1
