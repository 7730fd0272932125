import json

import pytest
from jsonschema import Draft202012Validator

from curtmap import registry
from tests.support import EXAMPLES
from tools.schemas import load_all, objects, with_curt_members

READABLE = [format_.name for format_ in registry.BUILT_IN if format_.reader]
SCHEMAS = load_all()


@pytest.mark.parametrize("name", SCHEMAS)
def test_a_schema_is_sound_described_and_printed_by_the_command(cli, name):
    Draft202012Validator.check_schema(SCHEMAS[name])
    definitions = objects(with_curt_members(SCHEMAS[name]))
    assert all(m["description"] for _, d in definitions for m in d["properties"].values())
    assert json.loads(cli("schema", name).stdout) == SCHEMAS[name]
    assert name in "".join(cli("schema", "--help").stdout.split())


@pytest.mark.parametrize("part", ["Message", "Conversation"])
def test_only_the_schema_of_curt_defines_an_addition(part):
    additions = SCHEMAS["curt"]["$defs"][f"{part}Additions"]["properties"]
    members = [
        (name, member)
        for schema in SCHEMAS.values()
        for name, member in dict(objects(schema))
        .get(f"{part}Fields", {})
        .get("properties", {})
        .items()
        if name in additions
    ]
    prefix = f"{SCHEMAS['curt']['$id']}#/$defs/{part}Additions/properties/"
    assert members
    assert members == [(name, {"$ref": prefix + name}) for name, _ in members]


def test_an_unknown_schema_is_a_usage_error(cli):
    result = cli("schema", "../curt")
    assert (result.exit_code, "choose from" in result.stderr) == (2, True)


def test_the_examples_pass_their_schemas():
    curt, lines = (Draft202012Validator(SCHEMAS[name]) for name in ("curt", "openclaw"))
    assert curt.is_valid(json.loads((EXAMPLES / "eggs.curt").read_bytes()))
    (transcript,) = EXAMPLES.rglob("*.jsonl")
    assert all(lines.is_valid(json.loads(line)) for line in transcript.read_bytes().splitlines())


def test_every_format_that_can_lose_fields_states_their_fates():
    schemas = SCHEMAS | {"pi": SCHEMAS["openclaw"]}  # OpenClaw writes Pi's lines.
    assert {name for name in READABLE if "x-converts-to" not in schemas[name]} == {"markdown"}
