import json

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


def test_an_old_vcon_is_serialised_in_its_own_names():
    old = {"vcon": "0.0.1", "redacted": {}, "dialog": [{"type": "text", "mimetype": "text/plain"}]}
    vcon = curtmap.parse_vcon(json.dumps(old))
    assert vcon.dialog[0].mediatype == "text/plain"
    assert json.loads(curtmap.serialize_vcon(vcon)) == old
