"""A rehearsal of a new draft, which renames one dialog parameter and adds another."""

import json
import runpy
import shutil
from typing import get_type_hints

import pytest

from curtmap.formats.vcon import upgrade
from curtmap.wire.hooks import structure, unstructure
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


def test_one_row_reads_the_old_name_and_writes_it_for_old_versions(dialog_class, monkeypatch):
    row = upgrade.Rename("0.6.0", ("dialog",), "message_id", "message_ref")
    monkeypatch.setattr(upgrade, "RENAMES", [*upgrade.RENAMES, row])
    document = {"vcon": "0.5.0", "dialog": [{"message_id": "a"}]}
    upgrade.upgrade(document)
    assert structure(document["dialog"][0], dialog_class).message_id == "a"
    upgrade.respell_for_its_version(document)
    assert document["dialog"] == [{"message_id": "a"}]
