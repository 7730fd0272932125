import json

import pytest

from tools.drift import differences
from tools.schemas import SCHEMAS, load

OURS = load(SCHEMAS / "vcon.schema.json")


@pytest.fixture
def theirs():
    """Our core, under other names."""
    text = json.dumps(OURS).replace("$defs", "definitions").replace('/Dialog"', '/Talk"')
    schema = json.loads(text)
    schema["definitions"]["Talk"] = schema["definitions"].pop("Dialog")
    for definition in (schema, *schema["definitions"].values()):
        members = definition["properties"].items()
        definition["properties"] = {
            k: m for k, m in members if not m.keys() & {"deprecated", "x-extension"}
        }
    return schema


def test_other_names_and_spellings_are_no_drift(theirs):
    theirs["definitions"]["Talk"]["properties"]["duration"] = {
        "oneOf": [{"type": "integer"}, {"type": "number"}]
    }
    assert differences(OURS, theirs) == []


def test_each_kind_of_change_is_reported(theirs):
    dialog = theirs["definitions"]["Talk"]
    dialog["properties"]["message_ref"] = dialog["properties"].pop("message_id")
    dialog["properties"]["filename"] = {"type": "array", "items": {"type": "string"}}
    dialog["required"] = ["start"]
    dialog["dependentRequired"]["filename"] = ["application"]
    dialog["allOf"].append({"if": {"properties": {"type": {"const": "video"}}}})
    theirs["allOf"][0]["properties"]["vcon"]["const"] = "0.6.0"
    assert sorted(differences(OURS, theirs)) == [
        "dialog[].application: required in some cases in theirs, not in ours",
        "dialog[].filename: retyped: [string] in theirs, string in ours",
        "dialog[].message_id: removed in theirs",
        "dialog[].message_ref: added in theirs",
        "dialog[].start: required in theirs, not in ours",
        "dialog[].type: tokens added in theirs: video",
        "syntax version: ['0.6.0'] in theirs, ['0.5.0'] in ours",
    ]
