import json
import subprocess
import sys

import pytest

import curtmap
from curtmap_models.vcon import Party
from tests.support import counts, curt, from_vcon, message, parsed, vcon_of


def notices_of(value, **options):
    notices = []
    curtmap.curt_to_vcon(parsed(value), on_notice=notices.append, **options)
    return notices


def test_a_lone_surrogate_in_the_id_is_hashed_as_javascript_would():
    assert vcon_of(curt(id="\ud83d"))["uuid"] == vcon_of(curt(id="\ufffd"))["uuid"]


def test_the_extras_repeat_no_message_text():
    vcon = vcon_of(curt(message("my secret", model="m")))
    assert json.dumps(vcon).count("my secret") == 1


@pytest.mark.parametrize("name", ["thinking", "toolCalls", "tool_calls", "images"])
def test_whoever_redacts_is_told_of_content_in_the_extras(name):
    (notice,) = notices_of(curt(message(**{name: "x"}), message(model="m")))
    assert (notice.code, notice.count, notice.is_loss) == ("extrasCarried", 1, False)
    assert "--text-only" in notice.message


def test_text_only_counts_and_names_what_it_drops():
    value = curt(message(thinking="x", cost=1), message(cost=2, timestamp=0.5), model="m")
    notices = notices_of(value | {"generator": "g@1"}, text_only=True)
    assert counts(notices) == {"extrasDropped": 5, "droppedFields": 2}
    assert notices[-1].names == ("cost", "model", "thinking", "timestamp")


def test_the_session_starts_with_its_earliest_dialog():
    vcon = vcon_of(curt(message(timestamp=2000), message(timestamp=1000)))
    assert vcon["sessions"][0]["start"] == "1970-01-01T00:00:01Z"


def test_roles_survive_a_hook_that_renames_the_parties():
    converter = curtmap.get_converter("curt-to-vcon")
    converter.register_structure_hook(Party, lambda speaker, _: Party(name="Ann", type="person"))
    value = curt(message(role="tool"), message(role="user"))
    vcon = vcon_of(value, converter=converter)
    assert [party["name"] for party in vcon["parties"]] == ["Ann", "Ann"]
    assert from_vcon(vcon)[0] == value


def test_an_unknown_version_is_a_usage_error():
    with pytest.raises(curtmap.UsageError):
        vcon_of(curt(), vcon_version="0.3.0")


def reserialised(value, version=None):
    vcon = curtmap.parse_vcon(json.dumps(value))
    vcon.vcon = version or vcon.vcon
    return json.loads(curtmap.serialize_vcon(vcon))


@pytest.mark.parametrize("place", ["dialog", "attachments", "analysis"])
@pytest.mark.parametrize("alg", ["SHA-512", "SHA-256", "sha256", "LM-OTS", ""])
@pytest.mark.parametrize("signature", ["a-b_c=", "", None])
def test_a_0_0_1_vcon_keeps_its_alg_and_signature(place, alg, signature):
    old = {"vcon": "0.0.1", place: [7, {"alg": alg, "signature": signature}]}
    assert reserialised(old) == old


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("0.0.1", {"alg": "SHA-512", "signature": "a-b", "session_id": "s"}),
        ("0.0.2", {"content_hash": "sha512-a-b", "session_id": "s"}),
        ("0.3.0", {"content_hash": "sha512-a-b", "session_id": "s"}),
        ("0.4.0", {"content_hash": "sha512-a-b", "session_id": {"local": "s"}}),
    ],
)
def test_parameters_take_the_shape_of_the_stated_version(version, expected):
    oldest = {"alg": "SHA-512", "signature": "a-b", "session_id": "s"}
    newest = {"content_hash": "sha512-a-b", "session_id": {"local": "s"}}
    for stated, dialog in (("0.0.1", oldest), ("0.5.0", newest)):
        assert reserialised({"vcon": stated, "dialog": [dialog]}, version)["dialog"] == [expected]


@pytest.mark.parametrize(
    "dialog",
    [
        {"content_hash": ["sha512-a", "sha256-b"]},
        {"content_hash": "bare"},
        {"content_hash": "sha512-a", "alg": "SHA-256", "signature": "b"},
        {"session_id": {"local": "a", "remote": "b"}},
    ],
)
def test_a_value_with_no_older_shape_is_left_whole(dialog):
    old = {"vcon": "0.0.1", "dialog": [dialog]}
    assert reserialised(old) == old


def test_an_old_vcon_is_serialised_in_its_own_names():
    old = {"vcon": "0.0.1", "redacted": {}, "dialog": [{"type": "text", "mimetype": "text/plain"}]}
    vcon = curtmap.parse_vcon(json.dumps(old))
    assert vcon.dialog[0].mediatype == "text/plain"
    assert json.loads(curtmap.serialize_vcon(vcon)) == old


def test_a_plain_conversion_imports_no_signatures_and_no_upgrade_steps():
    code = "import sys, curtmap.formats.vcon.writer; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "vcon.security" not in imported
    assert "vcon.versions" not in imported
