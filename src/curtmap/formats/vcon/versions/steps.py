"""Convert between older vCon syntaxes and the current one, in one step for each version."""

import re
from collections.abc import Callable
from typing import NamedTuple

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon.versions.members import TOP, WITH_CONTENT, numbered, objects
from curtmap.formats.vcon.versions.sessions import move_into_sessions, move_out_of_sessions
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.vcon import Vcon


class _JoinedHash(str):
    """A `content_hash` that remembers the `alg` and `signature` that it was made from."""

    parts: dict[str, Json]


def _has_old_hash(item: Json) -> bool:
    return "signature" in item and isinstance(item.get("alg"), str) and "content_hash" not in item


def _joined_hash(item: Json) -> str:
    return f"{item['alg'].lower().replace('-', '')}-{item['signature']}"


def _hash_from_signature(item: Json) -> None:
    if _has_old_hash(item):
        item["content_hash"] = _joined_hash(item)
        del item["alg"], item["signature"]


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


def _wrap_session_id(dialog: Json) -> None:
    if isinstance(dialog.get("session_id"), str):
        dialog["session_id"] = {"local": dialog["session_id"]}


def _unwrap_session_id(dialog: Json) -> None:
    # One with more than a local id has no older form, and is left.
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


def _restructure_for_0_5_0(document: Json, is_older: bool, context: Context) -> None:
    # Since 0.5.0 the encoding `json` means the value itself, and no longer its text.
    # Files that state 0.4.0 have either meaning.
    for place in WITH_CONTENT if is_older else ():
        for item in objects(document, place):
            if item.get("encoding") == "json" and _is_json_text(item.get("body")):
                item["encoding"] = "none"
                item.setdefault("mediatype", "application/json")
                context.note("parametersUpgraded", name=f"{place}.encoding")
    move_into_sessions(document, is_older, context)


def _is_json_text(body: Json) -> bool:
    try:
        return isinstance(body, str) and isinstance(loads(body), dict | list)
    except InputError:
        return False


class Rename(NamedTuple):
    places: tuple[str, ...]
    """The top-level members whose objects have the parameter, or TOP for the vCon itself."""
    old: str
    new: str


class Reshape(NamedTuple):
    places: tuple[str, ...]
    old: str
    """The member that an object must have for `apply` to be called."""
    apply: Callable[[Json], None]
    undo: Callable[[Json], None]


class Step(NamedTuple):
    """What changed in one syntax version.

    Renames and reshapes are made in every vCon that is read, and undone when it is written. A
    restructuring moves things between objects, and is made only when another version is asked for.
    """

    version: str
    renames: tuple[Rename, ...] = ()
    reshapes: tuple[Reshape, ...] = ()
    restructure: Callable[[Json, bool, Context], None] | None = None
    """Takes the vCon, and whether that states an older version or none."""
    undo_restructure: Callable[[Json, Context], None] | None = None


STEPS = [
    Step(
        "0.0.2",
        renames=(Rename(WITH_CONTENT, "mimetype", "mediatype"),),
        reshapes=(Reshape(WITH_CONTENT, "signature", _hash_from_signature, _signature_from_hash),),
    ),
    Step(
        "0.3.0",
        renames=(
            Rename(("dialog",), "transfer-target", "transfer_target"),
            Rename(("dialog",), "target-dialog", "target_dialog"),
        ),
    ),
    Step(
        "0.4.0",
        renames=(
            Rename((TOP,), "appended", "amended"),
            Rename((TOP,), "must_support", "critical"),
            Rename(("attachments",), "type", "purpose"),
        ),
        reshapes=(Reshape(("dialog",), "session_id", _wrap_session_id, _unwrap_session_id),),
    ),
    Step(
        "0.5.0",
        renames=(
            Rename((TOP,), "redacted", "redacted_from"),
            Rename((TOP,), "amended", "amended_from"),
        ),
        restructure=_restructure_for_0_5_0,
        undo_restructure=move_out_of_sessions,
    ),
]


def latest() -> str:
    return STEPS[-1].version


def steps_after(version: Json) -> list[Step]:
    return [step for step in STEPS if is_before(version, step.version)]


def upgraded_model(document: Json, converter: BaseConverter) -> Vcon:
    """Upgrade a vCon's JSON in place, and build its model."""
    # A `content_hash` does not show how `alg` was spelled, which writing 0.0.1 again needs.
    hashed = [
        (place, index, {"alg": item["alg"], "signature": item["signature"]})
        for place in WITH_CONTENT
        if is_before(document.get("vcon"), "0.0.2")
        for index, item in numbered(document, place)
        if _has_old_hash(item)
    ]
    upgrade(document)
    vcon = structure(document, Vcon, converter)
    for place, index, parts in hashed:
        # A caller's hook may have removed the object, or changed its hash.
        for model in (getattr(vcon, place) or [])[index : index + 1]:
            if model.content_hash == _joined_hash(parts):
                model.content_hash = _JoinedHash(model.content_hash)
                model.content_hash.parts = parts
    return vcon


def downgraded_model(document: Json, version: str, context: Context) -> Vcon:
    """Restructure the latest syntax for a version, in place. Only writing gives the older names."""
    for step in reversed(steps_after(version)):
        if step.undo_restructure:
            step.undo_restructure(document, context)
        document["vcon"] = version
    first = {name: document[name] for name in ("vcon", "uuid") if name in document}
    return structure(first | document, Vcon)


def upgrade(document: Json) -> None:
    """Respell a vCon's JSON in place. All steps apply, as real files misstate their version."""
    for step in STEPS:
        respell(document, step)
    for dialog in objects(document, "dialog"):
        _indices_as_integers(dialog)


def respell(document: Json, step: Step) -> None:
    for rename in step.renames:
        _rename(document, rename.places, rename.old, rename.new)
    for reshape in step.reshapes:
        for item in objects(document, *reshape.places, having=reshape.old):
            reshape.apply(item)


def respell_for_its_version(document: Json) -> None:
    """Undo, in place, every respelling that is newer than the version that the vCon states."""
    for step in reversed(steps_after(document.get("vcon"))):
        for reshape in reversed(step.reshapes):
            for item in objects(document, *reshape.places):
                reshape.undo(item)
        for rename in reversed(step.renames):
            _rename(document, rename.places, rename.new, rename.old)


def is_before(stated: Json, version: str) -> bool:
    return isinstance(stated, str) and _numbers(stated) < _numbers(version)


def _numbers(version: str) -> list[str]:
    return [part.zfill(4) for part in version.split(".")]


def _rename(document: Json, places: tuple[str, ...], source: str, target: str) -> None:
    for item in objects(document, *places, having=source):
        if not item.get(target):
            members = [(target if k == source else k, v) for k, v in item.items() if k != target]
            item.clear()
            item.update(members)
