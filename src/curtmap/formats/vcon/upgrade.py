"""The spellings of older syntax versions. A new draft adds rows to the two tables."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from curtmap.wire.codec import Json

TOP = ""
_WITH_CONTENT = ("dialog", "attachments", "analysis")


class Rename(NamedTuple):
    since: str
    """The first syntax version with the new name."""
    places: tuple[str, ...]
    """The top-level members whose objects have the parameter, or TOP for the vCon itself."""
    old: str
    new: str


RENAMES = [
    Rename("0.0.2", _WITH_CONTENT, "mimetype", "mediatype"),
    Rename("0.3.0", ("dialog",), "transfer-target", "transfer_target"),
    Rename("0.3.0", ("dialog",), "target-dialog", "target_dialog"),
    Rename("0.4.0", (TOP,), "appended", "amended"),
    Rename("0.4.0", (TOP,), "must_support", "critical"),
    Rename("0.4.0", ("attachments",), "type", "purpose"),
    Rename("0.5.0", (TOP,), "redacted", "redacted_from"),
    Rename("0.5.0", (TOP,), "amended", "amended_from"),
]


def _hash_from_signature(item: Json) -> None:
    if isinstance(item.get("alg"), str) and "signature" in item and "content_hash" not in item:
        algorithm = item.pop("alg").lower().replace("-", "")
        item["content_hash"] = f"{algorithm}-{item.pop('signature')}"


def _session_id_as_object(dialog: Json) -> None:
    if isinstance(dialog.get("session_id"), str):
        dialog["session_id"] = {"local": dialog["session_id"]}


def _indices_as_integers(dialog: Json) -> None:
    """JSON has one kind of number, and some writers spell every one as 1.0."""
    for name in ("originator", "parties"):
        if type(index := dialog.get(name)) is float:
            dialog[name] = _integer(index)
        elif type(index) is list and float in map(type, index):
            dialog[name] = list(map(_integer, index))


def _integer(value: Json) -> Json:
    return int(value) if type(value) is float and value.is_integer() else value


# Changes of shape, with the places that they apply to.
RESHAPES: list[tuple[tuple[str, ...], Callable[[Json], None]]] = [
    (_WITH_CONTENT, _hash_from_signature),
    (("dialog",), _session_id_as_object),
    (("dialog",), _indices_as_integers),
]


def upgrade(document: Json) -> None:
    """Respell a vCon in place. Every row applies, as real files misstate their version."""
    for rename in RENAMES:
        _rename(document, rename.places, rename.old, rename.new)
    for places, reshape in RESHAPES:
        for item in _objects(document, places):
            reshape(item)


def respell_for_its_version(document: Json) -> None:
    """Give parameters, in place, the names that they had in the version that the vCon states."""
    version = document.get("vcon")
    for rename in reversed(RENAMES):
        if isinstance(version, str) and _numbers(version) < _numbers(rename.since):
            _rename(document, rename.places, rename.new, rename.old)


def _numbers(version: str) -> list[str]:
    return [part.zfill(4) for part in version.split(".")]


def _rename(document: Json, places: tuple[str, ...], source: str, target: str) -> None:
    for item in _objects(document, places):
        if source in item and not item.get(target):
            members = [(target if k == source else k, v) for k, v in item.items() if k != target]
            item.clear()
            item.update(members)


def _objects(document: Json, places: tuple[str, ...]) -> Iterator[Json]:
    for place in places:
        items = [document] if place == TOP else document.get(place)
        if isinstance(items, list):
            yield from (item for item in items if isinstance(item, dict))
