import gzip
import json

import pytest
from attrs import evolve

import curtmap
from curtmap_models.vcon import Dialog, Vcon
from curtmap_models.vcon_agent_trace import TraceEntry
from curtmap_models.vcon_transcript import Segment
from tests.formats.vcon.documents import base64url, conversation, deepgram, transcribed, vcon
from tests.support import DATE, TIME, as_bytes, from_vcon, read, save, texts


def signed(data):
    return as_bytes({"payload": base64url(data), "signatures": [{}]})


@pytest.mark.parametrize(
    "wrap",
    [
        gzip.compress,
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: signed(gzip.compress(data)),
        lambda data: signed(signed(data)),
    ],
)
def test_every_form_gives_the_same_conversation(wrap):
    assert conversation(wrap(as_bytes(vcon({}))))[0] == conversation(vcon({}))[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("eyJhbGciOiJSUzI1NiJ9.e30.c2ln", "compact JWS"),
        ({"payload": "!", "signatures": []}, "not base64url"),
        (vcon(critical="x-new"), "critical"),
        ({"parties": ["Acme"], "amount": 5}, "not a vCon"),
        ({"dialog": {"ok": "OK"}}, "not a vCon"),
        (gzip.compress(b"{}")[:-4], "damaged compressed data"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(curtmap.InputError, match=cause):
        from_vcon(data)


def test_older_spellings_are_upgraded():
    dialog = {"alg": "SHA-512", "signature": "abc", "session_id": "s"}
    old = vcon(dialog, must_support=["agent_session"], attachments=[{"type": "tags"}])
    model = curtmap.parse_vcon(json.dumps(old))
    assert (model.critical, model.attachments[0].purpose) == (["agent_session"], "tags")
    assert (model.dialog[0].content_hash, model.dialog[0].session_id.local) == ("sha512-abc", "s")


def test_a_missing_uuid_is_derived_from_the_content():
    first, again, other = (conversation(vcon({"body": b}, uuid=None))[0]["id"] for b in "aab")
    assert first == again != other


@pytest.mark.parametrize(
    ("party", "role"),
    [
        ({"name": "tool", "type": "bot"}, "tool"),
        ({"role": "virtual-agent"}, "assistant"),
        ({"role": "agent"}, "user"),
        ({"meta": {"role": "agent"}}, "user"),
        ({"role": "agent", "meta": {"agent_session": {}}}, "assistant"),
        (7, "user"),
    ],
)
def test_the_party_gives_the_role(party, role):
    assert conversation(vcon({}, parties=[party]))[0]["messages"][0]["role"] == role


@pytest.mark.parametrize("parties", [None, [], [9], -1, [None], "0"])
def test_an_unknown_sender_is_a_user(parties):
    value = vcon({"parties": parties}, parties=[{"type": "bot"}])
    assert conversation(value)[0]["messages"][0]["role"] == "user"


@pytest.mark.parametrize(
    "party",
    [
        {"agent_meta": {"model_id": "m", "model_provider": "p"}},
        {"meta": {"agent_session": {"model_id": "m", "provider": "p"}}},
    ],
)
def test_both_agent_extensions_give_the_model(party):
    found, _ = conversation(vcon({"token_usage": {"input": 3, "cost": 0.5}}, parties=[party]))
    (turn,) = found["messages"]
    assert (found["model"], found["provider"]) == (turn["model"], turn["provider"]) == ("m", "p")
    assert (turn["tokens"], turn["cost"]) == ({"input": 3}, 0.5)


def test_credentials_stay_out_even_with_keep_private():
    party = {"name": "Ann", "stir": "SECRET", "token": "SECRET", "sip": "sip:a:SECRET@b"}
    found, _ = conversation(vcon({}, parties=[party]), keep_private=True)
    assert found["vconParties"] == [{"name": "Ann", "sip": "sip:a@b"}]


MAIL = (
    "--b\nContent-Type: text/plain; charset=iso-8859-1\n"
    "Content-Transfer-Encoding: quoted-printable\n\ncaf=E9\n"
    "--b\nContent-Type: image/png\n\nAAAA\n--b--\n"
)


def mail(kind, *parts):
    body = "".join(f"--b\nContent-Type: text/{part}\n\n{part}\n" for part in parts)
    return {"body": f"{body}--b--\n", "mediatype": f"multipart/{kind}; boundary=b"}


@pytest.mark.parametrize(
    ("dialog", "expected", "notices"),
    [
        ({"body": MAIL, "mediatype": "multipart/mixed; boundary=b"}, ["café"], ["nonTextBodies"]),
        ({"body": MAIL, "mediatype": "multipart/mixed"}, [], ["undecodableBodies"]),
        ({"body": '{"a": 1}', "encoding": "json"}, ['{"a": 1}'], []),
        ({"body": "# Hi", "mediatype": "text/markdown"}, ["# Hi"], []),
        ({"body": base64url(b"\xff"), "encoding": "base64url"}, [], ["undecodableBodies"]),
        ({"encoding": "base64"}, [], ["undecodableBodies"]),
        (mail("mixed", "html", "plain"), ["plain"], ["nonTextBodies"]),
        (mail("alternative", "html", "plain"), ["plain"], []),
        ({"body": None, "text": "Hi"}, [], ["bodylessDialogs", "unknownContent"]),
        ({"start": "1701011512345"}, ["Hi"], ["unreadableTimes"]),
        ({"body": None}, [], ["bodylessDialogs"]),
        ({"start": "soon"}, ["Hi"], ["unreadableTimes"]),
    ],
)
def test_a_body_is_decoded_or_counted(dialog, expected, notices):
    found, counts = conversation(vcon(dialog, {"body": "last"}))
    assert (texts(found), list(counts)) == ([*expected, "last"], notices)


def test_each_kind_of_thing_left_out_is_counted():
    value = vcon({}, attachments=[{}, {}], analysis=[{}], events=[{}], sessions=[{}, {}], new=1)
    assert conversation(value)[1] == {
        "attachmentsDropped": 2,
        "analysesDropped": 1,
        "eventsDropped": 1,
        "sessionsMerged": 2,
        "unknownFields": 1,
    }


@pytest.mark.parametrize(
    "body",
    [
        "Ann: Hi\nBo: Hello",
        "[00:01] Ann: Hi\nBo (1:00:02): Hello",
        {"transcript": "Ann Lee: Hi\n\nBo: Hello", "confidence": 1},
        [{"speaker": "Ann", "message": "Hi"}, {"speaker": "Bo", "message": "Hello"}],
        json.dumps(
            [{"parties": 0, "start": DATE, "text": "Hi"}, {"parties": [1], "text": "Hello"}]
        ),
    ],
)
def test_a_transcript_gives_a_message_for_each_turn(body):
    assert transcribed(body)[0] == [(0, "Hi"), (1, "Hello")]


def test_speakers_who_are_no_party_do_not_merge():
    assert transcribed("X: a\nY: b\nX: c")[0] == [(2, "a"), (3, "b"), (2, "c")]
    assert transcribed("Support agent: a\nY: b")[0] == [(2, "a"), (3, "b")]


def test_of_two_transcripts_the_one_with_speakers_is_taken():
    found, counts = transcribed({"text": "Hi Hello"}, "Ann: Hi\nBo: Hello")
    assert (found, counts["repeatedTranscripts"]) == ([(0, "Hi"), (1, "Hello")], 1)


@pytest.mark.parametrize(
    "body", [{"words": []}, [{"w": "Hi"}], None, '{"cut', "00:01.0 --> 00:02.0\nHi"]
)
def test_an_unknown_transcript_is_a_notice(body):
    found, counts = transcribed(body)
    assert (found, counts["unknownTranscripts"]) == ([], 1)


def test_a_transcript_with_no_dialog_comes_last():
    entry = {"purpose": "transcript", "body": {"segments": [{"start": 2, "text": "Later"}]}}
    found, _ = conversation(vcon({}, attachments=[entry, entry]), transcripts=True)
    assert (texts(found), found["messages"][1]["timestamp"]) == (["Hi", "Later"], TIME + 2000)


@pytest.mark.parametrize(
    "text",
    ["Here is the thing: no", "Note: no", "I found:\nPlan: a\nFee: b", "Ann: a\nOrder number: 1"],
)
def test_prose_with_a_colon_keeps_its_words(text):
    assert [words for _, words in transcribed(text)[0]] == [text.removeprefix("Ann: ")]


def test_a_transcript_for_each_speaker_gives_both_sides():
    def side(party, *starts):
        return [{"parties": party, "start": start, "text": str(start)} for start in starts]

    assert transcribed(side(0, 1, 3), side(1, 2))[0] == [(0, "1"), (1, "2"), (0, "3")]
    assert transcribed(side(0, 1), deepgram((0, "the same")))[0] == [(0, "1")]


@pytest.mark.parametrize("sender", [{"originator": 1.0}, {"parties": [1.0]}])
def test_an_index_may_be_spelled_as_a_float(sender):
    found, _ = conversation(vcon(sender, parties=[{}, {"type": "bot"}]))
    assert found["messages"][0]["role"] == "assistant"


def with_wire_hook(model, change):
    def converters(mapping):
        converter = curtmap.get_converter(mapping)
        if mapping == "wire":
            default = converter.get_structure_hook(model)
            converter.register_structure_hook(model, lambda v, to: change(default(v, to)))
        return converter

    return converters


@pytest.mark.parametrize("wrap", [bytes, signed])
def test_a_wire_hook_is_called_once_whatever_the_output(here, wrap):
    converters = with_wire_hook(Dialog, lambda dialog: evolve(dialog, body=dialog.body + "!"))
    path = save("in.vcon", wrap(as_bytes(vcon({}))))
    assert texts(read(path, converters=converters)[0][0]) == ["Hi!"]
    curtmap.convert(path, "vcon", "out.vcon", options=curtmap.Options(converters=converters))
    assert texts(read("out.vcon")[0][0]) == ["Hi!"]


def test_a_wire_hook_may_remove_a_dialog_with_an_old_hash(here):
    converters = with_wire_hook(Vcon, lambda model: evolve(model, dialog=model.dialog[:1]))
    path = save("in.vcon", vcon({}, {"alg": "SHA-512", "signature": "abc"}, vcon="0.0.1"))
    assert texts(read(path, converters=converters)[0][0]) == ["Hi"]


def test_a_wire_hook_reaches_a_transcript(here):
    converters = with_wire_hook(Segment, lambda segment: evolve(segment, text="mine"))
    analysis = {"type": "transcript", "dialog": 0, "body": [{"speaker": 0, "text": "Hi"}]}
    path = save("in.vcon", vcon({"type": "recording"}, analysis=[analysis]))
    assert texts(read(path, transcripts=True, converters=converters)[0][0]) == ["mine"]


def test_a_wire_hook_reaches_a_trace(here):
    converters = with_wire_hook(TraceEntry, lambda entry: evolve(entry, content="mine"))
    body = {"session": {"entries": [{"type": "reasoning", "content": "Hm"}]}}
    value = vcon({}, parties=[{"type": "bot"}], analysis=[{"type": "agent_trace", "body": body}])
    [found], _ = read(save("in.vcon", value), converters=converters)
    assert found["messages"][0]["thinking"] == "mine"
