import json

import pytest
import vcon as vcon_library
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import curtmap
from curtmap.formats.vcon.validation import faults
from tests import strategies
from tests.support import EXAMPLES, from_vcon, json_of, parsed, vcon_of
from tools.schemas import load_all

EGGS = json.loads((EXAMPLES / "eggs.curt").read_bytes())
EXTRAS = Draft202012Validator(load_all()["vcon-extras"])


@given(strategies.curts)
def test_curt_is_rewritten_to_an_equal_value_in_the_same_order(value):
    text = curtmap.serialize_curt(parsed(value))
    assert json.loads(text.encode()) == value
    assert list(json.loads(text)["conversation"]) == list(value["conversation"])
    assert curtmap.serialize_curt(curtmap.parse_curt(text)) == text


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


@given(strategies.damaged(vcon_of(EGGS)))
def test_a_damaged_vcon_gives_valid_curt_or_our_error(vcon):
    try:
        value, _ = from_vcon(json.dumps(vcon), transcripts=True, keep_private=True)
    except curtmap.InputError:
        with pytest.raises(curtmap.InputError):
            curtmap.parse_vcon(json.dumps(vcon))
    else:
        assert json_of(parsed(value)) == value
