"""Find the project's JSON Schemas and walk their objects."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

ROOT = Path(__file__).parent.parent
SCHEMAS = ROOT / "schemas"
SUFFIX = ".schema.json"
# A reference that starts with this points into the schema of .curt.
CURT_ID = "/schemas/curt/1/curt.schema.json"


def load(path: Path) -> Schema:
    schema: Schema = json.loads(path.read_bytes())
    return schema


def load_all(folder: Path = SCHEMAS) -> dict[str, Schema]:
    """Each schema by its name, such as `vcon`."""
    return {p.name.removesuffix(SUFFIX): load(p) for p in sorted(folder.glob(f"*{SUFFIX}"))}


def module_name(schema_name: str) -> str:
    return schema_name.replace("-", "_")


def objects(schema: Schema) -> Iterator[tuple[str, Schema]]:
    """The definitions that become classes, by class name."""
    for name, definition in {schema["title"]: schema, **schema.get("$defs", {})}.items():
        if "properties" in definition:
            yield name, definition


def fated_objects(schema: Schema) -> Iterator[tuple[str, Schema]]:
    """The objects of an input whose properties must each state a fate."""
    for name, definition in objects(schema) if "x-converts-to" in schema else ():
        if not definition.keys() & {"x-output", "x-container"}:
            yield name, definition


def resolve(schema: Schema, reference: str) -> Schema:
    found = schema
    for step in reference.split("/")[1:]:
        found = found[step]
    return found


def with_curt_members(schema: Schema, folder: Path = SCHEMAS) -> Schema:
    """Return a copy of a schema with the members that it takes from .curt's schema written out.

    The objects that those members hold remain references into .curt's schema.
    """

    def written_out(node: Schema) -> Schema:
        if not str(node.get("$ref")).startswith(CURT_ID):
            return node
        member = resolve(load(folder / f"curt{SUFFIX}"), node["$ref"].removeprefix(CURT_ID))
        absolute: Schema = json.loads(json.dumps(member).replace('"#/', f'"{CURT_ID}#/'))
        return absolute

    copy: Schema = json.loads(json.dumps(schema), object_hook=written_out)
    return copy


def alternatives(schema: Schema, node: Schema, name: str = "") -> list[tuple[str, Schema]]:
    """What a value can be, with references and unions resolved, each with its definition's name."""
    if "$ref" in node:
        return alternatives(schema, resolve(schema, node["$ref"]), node["$ref"].rpartition("/")[2])
    choices = node.get("anyOf", node.get("oneOf"))
    if choices and "properties" not in node:
        return [found for choice in choices for found in alternatives(schema, choice)]
    return [(name, node)]


def objects_below(schema: Schema, node: Schema, path: str) -> Iterator[tuple[str, str, Schema]]:
    """The objects that a value is or lists: each one's path, name and definition."""
    for name, choice in alternatives(schema, node):
        if "properties" in choice:
            yield path, name, choice
        elif "items" in choice:
            yield from objects_below(schema, choice["items"], f"{path}[]")
