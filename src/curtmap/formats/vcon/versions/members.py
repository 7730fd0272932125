"""Look into a vCon's JSON, in which any member may be missing or ill-typed, and its schema."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from curtmap.wire.times import parse_date
from curtmap.wire.values import Json

TOP = ""
"""Stands for the vCon itself among the names of its arrays."""
WITH_CONTENT = ("dialog", "attachments", "analysis")

LEGACY_EXTENSION = "curtmap_legacy"
"""Declares the parameters that an upgrade kept, and that no known extension defines."""
# A zero fraction is let through: JMAP forbids it, but the draft's own examples have it.
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_BASE64URL = re.compile(r"[\w-]*", re.ASCII)
_HASH = re.compile(r"([a-z0-9]+)-([\w-]+)", re.ASCII)
_DIGEST_LENGTHS = {"sha256": 43, "sha384": 64, "sha512": 86}


def numbered(owner: Json, name: str) -> list[tuple[int, Json]]:
    """The objects in an array, each with its index."""
    items = owner.get(name)
    if not isinstance(items, list):
        return []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def objects(owner: Json, *names: str, having: str = "") -> list[Json]:
    """The objects in some arrays, or only those `having` a certain member."""
    found = []
    for items in ([owner] if name == TOP else owner.get(name) for name in names):
        if isinstance(items, list):
            found += [i for i in items if isinstance(i, dict) and (not having or having in i)]
    return found


def indices(value: Json) -> list[int]:
    """The distinct indices in a value that is one index, or arrays of them."""
    return list(dict.fromkeys(_flattened(value)))


def _flattened(value: Json) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item)


def time_of(date: Json) -> int | None:
    return parse_date(date) if isinstance(date, str) else None


def earliest(dates: Iterable[Json]) -> str | None:
    """The earliest of the values that are dates, as it is written."""
    timed = [(time, date) for date in dates if (time := time_of(date)) is not None]
    return min(timed)[1] if timed else None


def copied(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: copied(member) for name, member in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value


@cache
def vcon_schema() -> Json:
    from importlib.resources import files  # Only validating and mending need it.

    return json.loads(files("curtmap_models").joinpath("schemas/vcon.schema.json").read_bytes())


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
        return bool(self.rule) and not (self.rule.get("deprecated") or "x-extension" in self.rule)


def label_of(path: str) -> str:
    """A parameter's name in a notice, such as `dialog.start` for `$.dialog[3].start`."""
    return re.sub(r"^\$\.?|\[\d+\]", "", path)


def walk(document: Json) -> Iterator[Member]:
    """Each member of a vCon and of the core objects in it. The caller may change or remove it."""
    return _walk(document, vcon_schema(), "$")


def _walk(value: Json, schema: Json, path: str) -> Iterator[Member]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, dict | list):
                yield from _walk(item, schema, f"{path}[{index}]")
    elif isinstance(value, dict) and (properties := _properties(schema)):
        for name, held in list(value.items()):
            member = Member(value, name, properties.get(name, {}), path)
            is_entered = member.is_core and isinstance(held, dict | list)
            yield member
            if is_entered:
                yield from _walk(held, member.rule, member.path)


def _properties(schema: Json) -> Json:
    """The properties of the kind of object that a schema allows, alone or in arrays."""
    if "$ref" in schema:
        schema = vcon_schema()["$defs"][schema["$ref"].rpartition("/")[2]]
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
