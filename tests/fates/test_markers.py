"""Hold the code to the fate that each property of an input schema states.

A marker is planted in the property, in every object of its kind in the specimens, one at a time.
"""

import copy
import json

import pytest

import curtmap
from tests.fates import own_modules, specimens
from tests.fates.converting import from_document, read, whole
from tests.support import PNG, save, save_lines, vcon_of
from tools.schemas import alternatives, fated_objects, load_all

SCHEMAS = load_all()
WORD, NUMBER = "PLANTED", 424242


def from_openclaw(value, keep_private):
    save("s/media/inbound/a.png", PNG)
    save("s/agents/main/sessions/sessions.json", value["index"])
    path = save_lines("s/agents/main/sessions/t.jsonl", value["lines"])
    return read(path, keep_private, from_format="openclaw")


def from_claude_code(value, keep_private):
    save("t.meta.json", value["sidecar"])
    save_lines("t/subagents/model-calls/calls.jsonl.record", value.get("records", []))
    return read(save_lines("t.jsonl", value["lines"]), keep_private, from_format="claude-code")


def chatgpt_roots(chat):
    nodes = list(chat["mapping"].values())
    parts = [part for node in nodes for part in node["message"]["content"].get("parts", [])]
    return [
        (chat, "Chat"),
        *((node, "Node") for node in nodes),
        *((part, "Part") for part in parts),
    ]


# For each schema: its specimens, their conversion, and the objects that the schema describes.
CASES = {
    "curt": (specimens.CURT, lambda value, _: [vcon_of(value)], whole("Envelope")),
    "vcon": (specimens.VCON, from_document("vcon"), whole("Vcon")),
    "openclaw": (
        specimens.OPENCLAW,
        from_openclaw,
        lambda v: [(v["index"]["k"], "IndexEntry"), *((line, "Line") for line in v["lines"])],
    ),
    "claude-code": (
        specimens.CLAUDE_CODE,
        from_claude_code,
        lambda v: [
            (v["sidecar"], "Sidecar"),
            *((line, "Line") for line in v["lines"] + v.get("records", [])),
        ],
    ),
    "chatgpt": (specimens.CHATGPT, from_document("chatgpt"), chatgpt_roots),
    "claude-ai": (specimens.CLAUDE_AI, from_document("claude-ai"), whole("Chat")),
    "wildchat": (specimens.WILDCHAT, from_document("wildchat"), whole("Row")),
} | {name: module.CASE for name, module in own_modules.MODULES.items()}
PROPERTIES = [
    pytest.param(name, owner, key, id=f"{name}: {owner}.{key}")
    for name, schema in SCHEMAS.items()
    for owner, definition in fated_objects(schema)
    for key in definition["properties"]
]


def named(schema, name):
    return schema if name == schema["title"] else schema["$defs"][name]


def has_tag(value, definition):
    properties = definition["properties"]
    tags = {
        k: p.get("enum", [p.get("const")]) for k, p in properties.items() if k in ("type", "role")
    }
    return all(value.get(key) in allowed for key, allowed in tags.items() if allowed != [None])


def objects_in(schema, value, node, name=None):
    """Each object within a value, with the name of its definition."""
    choices = alternatives(schema, node, name)
    if isinstance(value, list):
        for items in [choice["items"] for _, choice in choices if "items" in choice][:1]:
            for item in value:
                yield from objects_in(schema, item, items)
    elif isinstance(value, dict):
        for name, choice in [c for c in choices if "properties" in c[1] and has_tag(value, c[1])][
            :1
        ]:
            yield value, name
            for base in (base for base in choice.get("allOf", []) if "$ref" in base):
                yield from objects_in(schema, value, base)
            for key in value.keys() & choice["properties"].keys():
                yield from objects_in(schema, value[key], choice["properties"][key])


def marker_for(schema, node):
    if node.get("$ref", "").startswith("/schemas/curt/"):
        return marker_for(SCHEMAS["curt"], {"$ref": "#" + node["$ref"].partition("#")[2]})
    _, node = alternatives(schema, node)[0]
    kind = node.get("type")
    kind = kind[0] if isinstance(kind, list) else kind
    if kind == "array":
        return [marker_for(schema, node.get("items", {}))]
    if "properties" in node:
        return {key: marker_for(schema, member) for key, member in node["properties"].items()}
    return {"number": NUMBER, "integer": NUMBER, "boolean": True, "object": {"a": WORD}}.get(
        kind, WORD
    )


def at(outputs, path):
    for step in path.split("."):
        outputs = [output.get(step.removesuffix("[]")) for output in outputs]
        outputs = [item for found in outputs for item in found or []] if "[]" in step else outputs
    return outputs


def shows_marker(output):
    return any(str(marker) in json.dumps(output) for marker in (WORD, NUMBER))


def trials(name, owner, key, *, keep_private=False):
    """For each object of the kind: the output as it is, with a marker, and without the property."""
    schema, (inputs, convert, roots) = SCHEMAS[name], CASES[name]
    marker = marker_for(schema, named(schema, owner)["properties"][key])

    def output(value):
        try:
            return convert(value, keep_private)
        except curtmap.InputError:
            return []

    for value in json.loads(json.dumps(inputs)):
        plain = output(value)
        assert plain
        found = [
            pair
            for v, root in roots(value)
            for pair in objects_in(schema, v, named(schema, root), root)
        ]
        for site in (site for site, kind in found if kind == owner):
            original = copy.copy(site)
            site[key] = marker
            planted = output(value)
            del site[key]
            absent = output(value)
            site |= original
            yield plain, planted, absent


@pytest.mark.parametrize(("name", "owner", "key"), PROPERTIES)
def test_the_stated_fate_is_the_true_one(here, name, owner, key):
    member = named(SCHEMAS[name], owner)["properties"][key]
    assert "x-fate" in member, "state the property's fate: mapped, carried, dropped or private"
    fate, to = member["x-fate"]["is"], member["x-fate"].get("to")
    if fate == "mapped" or (fate, member.get("type")) == ("carried", "boolean"):
        outputs = ([at(output, to) for output in trial] for trial in trials(name, owner, key))
        assert any(planted != plain or absent != plain for plain, planted, absent in outputs)
    elif fate == "carried":
        assert any(shows_marker(at(planted, to)) for _, planted, _ in trials(name, owner, key))
    else:
        assert fate in ("dropped", "private")
        results = list(trials(name, owner, key, keep_private=not to))
        assert results, f"add a {owner} to the specimens"
        assert not any(shows_marker(planted) for _, planted, _ in results)
        assert "const" in member or all(planted == absent for _, planted, absent in results)
    if fate == "private" and to:
        kept = trials(name, owner, key, keep_private=True)
        assert any(shows_marker(at(planted, to)) for _, planted, _ in kept)
