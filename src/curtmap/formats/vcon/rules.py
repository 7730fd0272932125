"""What the vCon schema and the draft say about single values. Validating and mending share it."""

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from curtmap.wire.times import parse_date
from curtmap.wire.values import Json

SCHEMA = json.loads(files("curtmap_models").joinpath("schemas/vcon.schema.json").read_bytes())
LEGACY_EXTENSION = "curtmap_legacy"
"""Declares the parameters that an upgrade kept, and that no known extension defines."""

# A zero fraction is let through: JMAP forbids it, but the draft's own examples have it.
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_BASE64URL = re.compile(r"[\w-]*", re.ASCII)
_HASH = re.compile(r"([a-z0-9]+)-([\w-]+)", re.ASCII)
_DIGEST_LENGTHS = {"sha256": 43, "sha384": 64, "sha512": 86}


class Member(NamedTuple):
    owner: Json
    name: str
    rule: Json
    """The member's schema, which is empty if the schema does not know the member."""
    owner_path: str

    @property
    def value(self) -> Json:
        return self.owner[self.name]

    @property
    def path(self) -> str:
        return f"{self.owner_path}.{self.name}"

    @property
    def label(self) -> str:
        return label_of(self.path)

    @property
    def is_core(self) -> bool:
        if self.path == "$.group":
            return not self.value  # The name is reserved, and the draft's examples leave it empty.
        return (
            bool(self.rule) and not self.rule.get("deprecated") and "x-extension" not in self.rule
        )


def label_of(path: str) -> str:
    """A parameter's name in a notice, such as `dialog.start` for `$.dialog[3].start`."""
    return re.sub(r"^\$\.?|\[\d+\]", "", path)


def members(value: Json, schema: Json = SCHEMA, path: str = "$") -> Iterator[Member]:
    """Each member of a vCon and of the core objects in it. The caller may change or remove it."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, dict | list):
                yield from members(item, schema, f"{path}[{index}]")
    elif isinstance(value, dict) and (properties := _properties(schema)):
        for name, held in list(value.items()):
            member = Member(value, name, properties.get(name, {}), path)
            is_entered = member.is_core and isinstance(held, dict | list)
            yield member
            if is_entered:
                yield from members(held, member.rule, member.path)


def _properties(schema: Json) -> Json:
    """The properties of the kind of object that a schema allows, alone or in arrays."""
    if "$ref" in schema:
        schema = SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]]
    inner = [schema["items"]] if "items" in schema else schema.get("anyOf", [])
    return schema.get("properties") or next(filter(None, map(_properties, inner)), None)


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text)) and parse_date(text) is not None


def is_base64url(text: str) -> bool:
    return len(text) % 4 != 1 and bool(_BASE64URL.fullmatch(text))


def is_hash(text: str) -> bool:
    match = _HASH.fullmatch(text)
    if not match or not is_base64url(match[2]):
        return False
    return len(match[2]) == _DIGEST_LENGTHS.get(match[1], len(match[2]))
