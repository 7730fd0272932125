"""Different speakers of one role are different parties."""

import pytest

from curtmap.context import Context
from curtmap.formats.vcon.mapping.from_curt import map_curt
from tests.support import curt, from_vcon, message, parsed, vcon_of

LISTED = [{"name": "Ada"}, {"name": "Bo"}]
CASES = [
    (curt(message(party=4), message(party=2), message(party=4)), ["user", "user 2"]),
    (curt(*(message(party=n) for n in (1, 0, 1)), vconParties=LISTED), ["Bo", "Ada"]),
    (curt(*(message(senderName=n) for n in ("Ada", "tool", "Ada"))), ["Ada", "user"]),
]


@pytest.mark.parametrize(("value", "names"), CASES)
def test_speakers_stay_apart_even_in_a_text_only_vcon(value, names):
    written = vcon_of(value, text_only=True)
    assert [party["name"] for party in written["parties"]] == names
    assert [dialog["parties"] for dialog in written["dialog"]] == [[0], [1], [0]]
    first, second, _ = from_vcon(written)[0]["conversation"]["messages"]
    assert first["role"] == second["role"] == "user"
    assert first.get("party") != second.get("party")


@pytest.mark.parametrize("value", [value for value, _ in CASES])
def test_speakers_come_back_equal(value):
    assert from_vcon(vcon_of(value)) == (value, {})
    assert from_vcon(vcon_of(value), keep_private=True)[0] == value


def test_the_only_speaker_of_a_role_is_named_for_it():
    written = vcon_of(curt(message(senderName="Ada"), message(role="assistant", party=3)))
    assert [party["name"] for party in written["parties"]] == ["user", "assistant"]


@pytest.mark.parametrize("value", [value for value, _ in CASES])
def test_the_form_of_older_archives_can_still_be_made(value):
    written = map_curt(parsed(value), Context(), one_party_per_role=True)
    assert [party.name for party in written.parties] == ["user"]
