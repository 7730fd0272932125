"""A rehearsal of a new draft, which renames one dialog parameter and adds another."""

import json
import runpy
import shutil
from typing import get_type_hints

import pytest

from curtmap import parse_vcon, serialize_vcon
from curtmap.context import Context
from curtmap.formats.vcon.document import in_version
from curtmap.formats.vcon.versions import members, steps
from curtmap.formats.vcon.versions.validation import faults
from curtmap.wire.hooks import structure, unstructure
from tests.support import ROOT
from tools import regen
from tools.schemas import SCHEMAS, load


@pytest.fixture(scope="module")
def dialog_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draft")
    schema = load(SCHEMAS / "vcon.schema.json")
    members = schema["$defs"]["Dialog"]["properties"]
    members["message_ref"] = members["message_id"]
    members["message_id"] = members["message_id"] | {
        "deprecated": True,
        "x-renamed-to": "message_ref",
    }
    members["spokenLanguages"] = {
        "description": 'Ends in a "quote"',
        "type": "array",
        "items": {"type": "string"},
    }
    members["extras"] = {"description": "Has a name that the template uses.", "type": "integer"}
    shutil.copytree(SCHEMAS / "templates", folder / "schemas/templates")
    (folder / "schemas/vcon.schema.json").write_text(json.dumps(schema))
    regen.generate(folder / "schemas", folder / "models")
    return runpy.run_path(str(folder / "models/vcon.py"))["Dialog"]


def test_a_new_property_becomes_a_typed_attribute(dialog_class):
    assert get_type_hints(dialog_class)["spoken_languages"] == list[str] | None
    dialog = structure({"spokenLanguages": ["en"], "extras": 1}, dialog_class)
    assert (dialog.spoken_languages, dialog.extras_, dialog.extras) == (["en"], 1, {})


def test_a_renamed_attribute_still_works(dialog_class):
    dialog = dialog_class(message_id="a")
    assert dialog == dialog_class(message_ref="a")
    dialog.message_id += "b"
    assert unstructure(dialog) == {"message_ref": "ab"}


@pytest.fixture
def next_version(monkeypatch):
    """The edits of docs/new-draft.md: a step, and the schema's version and properties."""
    rename = steps.Rename(("dialog",), "message_id", "message_ref")
    monkeypatch.setattr(steps, "STEPS", [*steps.STEPS, steps.Step("0.6.0", (rename,))])
    monkeypatch.setitem(members.vcon_schema()["allOf"][0]["properties"]["vcon"], "const", "0.6.0")
    properties = members.vcon_schema()["$defs"]["Dialog"]["properties"]
    monkeypatch.setitem(properties, "message_ref", properties["message_id"])
    monkeypatch.setitem(properties, "message_id", properties["message_id"] | {"deprecated": True})


def test_one_step_reads_the_old_name_and_writes_it_for_old_versions(dialog_class, next_version):
    document = {"vcon": "0.5.0", "dialog": [{"message_id": "a"}]}
    steps.upgrade(document)
    assert structure(document["dialog"][0], dialog_class).message_id == "a"
    steps.respell_for_its_version(document)
    assert document["dialog"] == [{"message_id": "a"}]


def test_a_valid_file_stays_valid_after_the_next_version(next_version):
    document = json.loads((ROOT / "tests/released/extras-1.vcon").read_bytes())
    assert (document["vcon"], faults(document)) == ("0.5.0", [])
    assert [fault.path for fault in faults(document | {"sessions": [{"parties": [99]}]})] == [
        "$.sessions[0].parties[0]"
    ]
    assert "--any-version" in str(faults(document | {"vcon": "0.4.0"})[0])


def test_a_file_upgrades_to_the_next_version(next_version):
    old = parse_vcon((ROOT / "tests/released/extras-1.vcon").read_bytes())
    document = json.loads(serialize_vcon(in_version(old, "0.6.0", Context())))
    assert (document["vcon"], faults(document)) == ("0.6.0", [])
    assert "message_ref" in document["dialog"][0]
