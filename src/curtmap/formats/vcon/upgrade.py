"""Convert between older vCon syntax versions and the current one, by two tables of changes."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from curtmap.wire.hooks import structure
from curtmap.wire.values import Json
from curtmap_models.vcon import Vcon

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


class _JoinedHash(str):
    """A `content_hash` that remembers the `alg` and `signature` that it was made from."""

    parts: dict[str, Json]


def _has_old_hash(item: Json) -> bool:
    return "signature" in item and isinstance(item.get("alg"), str) and "content_hash" not in item


def _hash_from_signature(item: Json) -> None:
    if _has_old_hash(item):
        algorithm = item.pop("alg").lower().replace("-", "")
        item["content_hash"] = f"{algorithm}-{item.pop('signature')}"


def _signature_from_hash(item: Json) -> None:
    """Split a `content_hash`. A list of hashes has no older form, and is left as it is."""
    hash_ = item.get("content_hash")
    if not isinstance(hash_, str) or "alg" in item or "signature" in item:
        return
    if isinstance(hash_, _JoinedHash):
        item.update(hash_.parts)
    elif "-" in hash_:
        algorithm, _, signature = hash_.partition("-")
        item.update(alg=re.sub(r"^sha(?=\d{3}$)", "SHA-", algorithm), signature=signature)
    else:
        return
    del item["content_hash"]


def _session_id_as_object(dialog: Json) -> None:
    if isinstance(dialog.get("session_id"), str):
        dialog["session_id"] = {"local": dialog["session_id"]}


def _session_id_as_string(dialog: Json) -> None:
    """Unwrap a `session_id`. One with more than a local id has no older form, and is left."""
    id_ = dialog.get("session_id")
    if isinstance(id_, dict) and id_.keys() == {"local"} and isinstance(id_["local"], str):
        dialog["session_id"] = id_["local"]


def _indices_as_integers(dialog: Json) -> None:
    """Turn party indices such as 1.0 into integers. In JSON they are the same number."""
    for name in ("originator", "parties"):
        if type(index := dialog.get(name)) is float:
            dialog[name] = _integer(index)
        elif type(index) is list and float in map(type, index):
            dialog[name] = list(map(_integer, index))


def _integer(value: Json) -> Json:
    return int(value) if type(value) is float and value.is_integer() else value


class Reshape(NamedTuple):
    since: str
    """The first syntax version with the new shape."""
    places: tuple[str, ...]
    apply: Callable[[Json], None]
    undo: Callable[[Json], None]


RESHAPES = [
    Reshape("0.0.2", _WITH_CONTENT, _hash_from_signature, _signature_from_hash),
    Reshape("0.4.0", ("dialog",), _session_id_as_object, _session_id_as_string),
]


def upgraded_model(document: Json) -> Vcon:
    """Upgrade a vCon's JSON in place, and build its model."""
    # A `content_hash` does not show how `alg` was spelled, which writing 0.0.1 again needs.
    signatures = [
        (place, index, {"alg": item["alg"], "signature": item["signature"]})
        for place in _WITH_CONTENT
        if _is_before(document, "0.0.2") and isinstance(document.get(place), list)
        for index, item in enumerate(document[place])
        if isinstance(item, dict) and _has_old_hash(item)
    ]
    upgrade(document)
    vcon = structure(document, Vcon)
    for place, index, parts in signatures:
        model = getattr(vcon, place)[index]
        model.content_hash = _JoinedHash(model.content_hash)
        model.content_hash.parts = parts
    return vcon


def upgrade(document: Json) -> None:
    """Upgrade a vCon's JSON in place. All changes apply, as real files misstate their version."""
    for rename in RENAMES:
        _rename(document, rename.places, rename.old, rename.new)
    for reshape in RESHAPES:
        for item in _objects(document, reshape.places):
            reshape.apply(item)
    for dialog in _objects(document, ("dialog",)):
        _indices_as_integers(dialog)


def respell_for_its_version(document: Json) -> None:
    """Undo, in place, every change that is newer than the version that the vCon states."""
    for reshape in reversed(RESHAPES):
        if _is_before(document, reshape.since):
            for item in _objects(document, reshape.places):
                reshape.undo(item)
    for rename in reversed(RENAMES):
        if _is_before(document, rename.since):
            _rename(document, rename.places, rename.new, rename.old)


def _is_before(document: Json, version: str) -> bool:
    stated = document.get("vcon")
    return isinstance(stated, str) and _numbers(stated) < _numbers(version)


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
