"""Building a vCon, and writing one from Python."""

import base64
import hashlib
import io
import json
from datetime import UTC, datetime, timedelta, timezone
from typing import get_args
from uuid import UUID

import pytest

import curtmap
from curtmap import InputError, VconBuilder
from curtmap_models import vcon as models
from tests.formats.vcon.pki import issue
from tools.schemas import load_all

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
AUDIO = b"RIFF\xff\xfe\x00"
URL = "https://example.com/call.wav"


@pytest.fixture
def vcon():
    call = VconBuilder(subject="A parcel")
    ada, desk = call.party("Ada", tel="+12025550100"), call.party("Desk", type="bot")
    wav = {"start": NOON, "mediatype": "audio/x-wav"}
    inline = call.recording([ada, desk], AUDIO, duration=timedelta(seconds=1.5), **wav)
    call.recording([[ada, desk], None], AUDIO, url=URL, **wav)
    call.text(desk, "Hello", start=NOON.replace(tzinfo=timezone(timedelta(hours=2))))
    call.incomplete([ada], "busy", start=NOON)
    note = call.attachment(ada, b"\x89PNG", start=NOON, mediatype="image/png", dialog=inline)
    call.attachment(desk, "Terms", start=NOON)
    mood = call.analysis("sentiment", {"joy": 0.5}, vendor="Acme", of=[inline, note])
    call.analysis("report", [1], vendor="Acme", of=[mood])
    call.analysis("summary", "Late", vendor="Acme")
    return call.build()


def test_handles_become_indices_and_bodies_are_encoded(vcon):
    assert curtmap.validate_vcon(vcon) == []
    assert UUID(vcon.uuid).version == 8
    assert [dialog.parties for dialog in vcon.dialog] == [[0, 1], [[0, 1], None], [1], [0]]
    inline, external, *_ = vcon.dialog
    assert (inline.body, inline.encoding, inline.duration) == ("UklGRv_-AA", "base64url", 1.5)
    digest = base64.urlsafe_b64encode(hashlib.sha512(AUDIO).digest()).decode().rstrip("=")
    assert (external.body, external.url, external.content_hash) == (None, URL, f"sha512-{digest}")
    assert vcon.sessions == [
        models.Session(
            start="2026-01-01T10:00:00Z", parties=[0, 1], originator=1, dialog=[0, 1, 2, 3]
        )
    ]
    assert [(a.dialog, a.session) for a in vcon.attachments] == [(0, None), (None, 0)]
    assert [(a.dialog, a.attachment, a.analysis, a.sessions) for a in vcon.analysis] == [
        ([0], [0], None, None),
        (None, None, [0], None),
        (None, None, None, [0]),
    ]


def test_a_result_shares_nothing_with_its_builder():
    call, body = VconBuilder(), {"scores": [1]}
    call.analysis("report", body, vendor="Acme")
    body["scores"].append(2)
    call.build().analysis[0].body["scores"].append(3)
    assert call.build().analysis[0].body == {"scores": [1]}
    assert call.build() == call.build()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda b, p: b.text(VconBuilder().party(), "", start=NOON), "another builder"),
        (lambda b, p: b.text(0, "", start=NOON), "handle of a party, got int"),
        (lambda b, p: b.analysis("report", "", vendor="A", of=[p]), "got that of the party 0"),
        (lambda b, p: b.analysis("report", "", vendor="A", of=p), "of: expected a list"),
        (lambda b, p: b.text(p, "", start=NOON.replace(tzinfo=None)), "start: .* with a zone"),
        (lambda b, p: b.text(p, "", start="yesterday"), "start: expected a datetime"),
        (lambda b, p: b.text(p, None, start=NOON), "body: expected"),
        (lambda b, p: b.attachment(p, AUDIO, start=NOON), "needs a mediatype"),
        (lambda b, p: b.attachment(p, "", start=NOON, url=URL), "the bytes found there"),
        (lambda b, p: b.attachment(p, {"a": AUDIO}, start=NOON), "not a JSON value: bytes"),
        (lambda b, p: b.recording([p], "a.wav", start=NOON, mediatype="a/b"), "recording's bytes"),
        (lambda b, p: b.recording([], AUDIO, start=NOON, mediatype="a/b"), "at least one party"),
    ],
)
def test_a_mistake_is_refused_and_adds_nothing(mistake, words):
    call = VconBuilder()
    party = call.party()
    before = call.build()
    with pytest.raises(InputError, match=words):
        mistake(call, party)
    assert call.build() == before


def test_build_names_every_fault():
    call = VconBuilder()
    with pytest.raises(InputError, match="empty"):
        call.build()
    call.recording([call.party()], AUDIO, start=NOON, mediatype="wav", url="call.wav")
    call.analysis("summary", "", vendor=None)
    with pytest.raises(InputError) as raised:
        call.build()
    assert all(word in str(raised.value) for word in ("[0].mediatype", "[0].url", "vendor"))


def test_the_tokens_are_the_schemas():
    rule = load_all()["vcon"]["$defs"]["Dialog"]["properties"]["disposition"]
    assert list(get_args(models.DialogDisposition)) == rule["examples"]


@pytest.mark.filterwarnings("ignore")
def test_the_vcon_package_loads_it(vcon):
    from vcon import Vcon

    text = curtmap.serialize_vcon(vcon)
    assert Vcon.build_from_json(text).dialog == json.loads(text)["dialog"]


def test_write_keeps_a_vcon_whole_and_signs_it(vcon, tmp_path):
    text, me, path = curtmap.serialize_vcon(vcon), issue(tmp_path, "me"), tmp_path / "call.vcon"
    curtmap.write(vcon, "vcon", plain := io.BytesIO())
    assert curtmap.parse_vcon(plain.getvalue()) == vcon
    curtmap.write(vcon, "vcon", path, options=curtmap.Options(sign_key=me.key, cert=me.cert))
    signed, _ = curtmap.verify_vcon(path.read_bytes(), trust=[me.cert])
    assert (signed.dialog, signed.parties) == (vcon.dialog, vcon.parties)
    assert curtmap.serialize_vcon(vcon) == text


@pytest.mark.parametrize("to", ["curt", "markdown", "jsonl"])
def test_write_treats_a_vcon_as_its_file(vcon, to):
    written, converted = io.BytesIO(), io.BytesIO()
    file = io.BytesIO(curtmap.serialize_vcon(vcon).encode())
    assert curtmap.write(vcon, to, written).counts == curtmap.convert(file, to, converted).counts
    assert written.getvalue() == converted.getvalue()
    assert b"Hello" in written.getvalue()


@pytest.mark.parametrize("body", [AUDIO])
@pytest.mark.parametrize("copies", [1, 20])
def test_bytes_in_a_model_are_refused_clearly(vcon, body, copies):
    vcon.dialog[0].body = body
    vcon.dialog *= copies
    for call in (curtmap.serialize_vcon, curtmap.validate_vcon, curtmap.upgrade_vcon):
        with pytest.raises(InputError, match=r"bytes.*base64url"):
            call(vcon)
    assert curtmap.write(vcon, "vcon", io.BytesIO()).failed == 1


def test_a_duration_in_bare_seconds_is_refused():
    builder = curtmap.VconBuilder()
    parties, start = [builder.party()], datetime.now(UTC)
    with pytest.raises(curtmap.InputError, match="timedelta"):
        builder.recording(parties, b"x", start=start, mediatype="audio/x-wav", duration=3)


@pytest.mark.parametrize("function", [curtmap.validate_vcon, curtmap.redact_vcon])
def test_a_path_is_no_vcon(function):
    with pytest.raises(curtmap.InputError, match="expected a Vcon"):
        function("call.vcon")
