"""Two pages from a schema: its objects and fields, and what becomes of each field."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

import attrs

from tools.schemas import (
    CURT_ID,
    SCHEMAS,
    SUFFIX,
    Schema,
    fated_objects,
    module_name,
    objects,
    objects_below,
    resolve,
    with_curt_members,
)
from tools.site.markup import page, prose, table

_FATES = {
    "mapped": "It decides, or is turned into, something in the output.",
    "carried": "It is copied as it is.",
    "dropped": "It is left out.",
    "private": "It is withheld. Where a place is given, `--keep-private` keeps it there.",
}


def schema_page(name: str, schema: Schema) -> str:
    schema = with_curt_members(schema)
    module = f"curtmap_models.{module_name(name)}"
    blocks = [
        f"# {schema['x-label']} schema",
        prose(schema["description"]),
        f"{_download_link(name)} the schema, or print it with `curtmap schema {name}`. It is "
        f"served at [`{schema['$id']}`](..{schema['$id']}). The models are in `{module}`.",
    ]
    if "x-converts-to" in schema:
        blocks.append(f"See also [what becomes of each field](../fidelity/{name}.md).")
    for title, definition in {schema["title"]: schema, **schema.get("$defs", {})}.items():
        blocks += [f"## {title}", *_about(schema, definition)]
        if "properties" in definition:
            model = getattr(import_module(module), title)
            headings = ("Field", "Type", "Required", "Attribute", "Section", "Description")
            blocks.append(_field_table(headings, _field_rows(schema, definition, model)))
    return page(blocks)


def _download_link(name: str) -> str:
    """A browser ignores `download` on a link to a local file, so the link holds the schema."""
    data = b64encode((SCHEMAS / f"{name}{SUFFIX}").read_bytes()).decode()
    return f'<a download="{name}{SUFFIX}" href="data:application/json;base64,{data}">Download</a>'


def _field_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return f'<div class="fields" markdown>\n\n{table(headings, rows)}\n\n</div>'


def fields_page(schemas: dict[str, Schema]) -> str:
    rows = [
        (
            f"[{schema['x-label']}](schemas/{name}.md)",
            f"[{fidelity_title(schema)}](fidelity/{name}.md)" if "x-converts-to" in schema else "",
        )
        for name, schema in schemas.items()
    ]
    return page(["# Schemas and fields", table(("Schema", "What becomes of each field"), rows)])


def _about(schema: Schema, definition: Schema) -> Iterator[str]:
    if definition is not schema:
        yield prose(definition.get("description", ""))
    if section := definition.get("x-section"):
        yield f"Section {section} of the draft."
    for base in _bases(definition):
        yield f"It also has the fields of {_type(schema, base)}."
    if "properties" not in definition:
        yield f"It is {_type(schema, definition)}."


def _bases(definition: Schema) -> list[Schema]:
    return [member for member in definition.get("allOf", []) if "$ref" in member]


def _field_rows(schema: Schema, definition: Schema, model: type) -> Iterator[tuple[str, ...]]:
    attributes = {field.metadata.get("wire"): field.name for field in attrs.fields(model)}
    for key, member in definition["properties"].items():
        marks = ["**Deprecated.**"] * member.get("deprecated", False)
        marks += [f"*Extension `{member['x-extension']}`.*"] if "x-extension" in member else []
        yield (
            f"`{key}`",
            _type(schema, member),
            "required" if key in definition.get("required", ()) else "optional",
            f"`{attributes.get(key, key)}`",
            member.get("x-section", ""),
            " ".join([*marks, prose(member["description"])]),
        )


def _type(schema: Schema, node: Schema) -> str:
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        other_page = "curt.md" if node["$ref"].startswith(CURT_ID) else ""
        return f"[{name}]({other_page}#{name.lower()})"
    if choices := node.get("anyOf", node.get("oneOf")):
        return " or ".join(_type(schema, choice) for choice in choices)
    if "const" in node or "enum" in node:
        return ", ".join(
            f"`{json.dumps(value)}`" for value in node.get("enum", [node.get("const")])
        )
    types = node.get("type", "any")
    names = types if isinstance(types, list) else [types]
    if "items" in node:
        items = _type(schema, node["items"])
        listed = f"array of ({items})" if " or " in items else f"array of {items}"
        names = [listed if name == "array" else name for name in names]
    return " or ".join(names) + (f" ({node['format']})" if "format" in node else "")


def fidelity_title(schema: Schema) -> str:
    return f"{schema['x-label']} → {schema['x-converts-to']}"


def fidelity_page(name: str, schema: Schema) -> str:
    blocks = [
        f"# What becomes of each field: {fidelity_title(schema)}",
        f"These tables are generated from [the schema](../schemas/{name}.md), and a test holds the "
        "code to them.",
        table(("Fate", "Meaning"), _FATES.items()),
    ]
    prefixes = _prefixes(schema)
    for title, definition in fated_objects(schema):
        rows = [
            _fate_row(prefixes.get(title, "") + key, member["x-fate"])
            for key, member in definition["properties"].items()
        ]
        about = "" if definition is schema else prose(definition["description"])
        blocks += [f"## {title}", about, _field_table(("Field", "Fate", "Where", "Note"), rows)]
    return page(blocks)


def _fate_row(path: str, fate: Schema) -> tuple[str, ...]:
    where = f"`{fate['to']}`" if "to" in fate else ""
    return f"`{path}`", fate["is"], where, prose(fate.get("note", ""))


def _prefixes(schema: Schema) -> dict[str, str]:
    """The shortest path from the top of a document to each object."""
    tops = [resolve(schema, choice["$ref"]) for choice in schema.get("anyOf", [])]
    prefixes = {name: "" for name, found in objects(schema) if found is schema or found in tops}
    waiting = [("", top) for top in tops or [schema]]
    for prefix, definition in waiting:
        for key, member in definition["properties"].items():
            for path, name, inner in objects_below(schema, member, prefix + key):
                if name not in prefixes:
                    prefixes[name] = f"{path}."
                    waiting.append((f"{path}.", inner))
    return prefixes
