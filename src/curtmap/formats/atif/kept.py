"""What curtmap keeps in an `extra`: the difference between a .curt and what ATIF's fields give."""

from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.atif import Kept, Result, Step, Trajectory

KEY = "curtmap/1"

Members = dict[str, Json]
Owner = Trajectory | Step | Result


def kept_in(owner: Owner) -> Kept | None:
    value = (owner.extra or {}).get(KEY)
    return structure(value, Kept) if isinstance(value, dict) else None


def keep(owner: Owner, kept: Kept) -> None:
    owner.extra = (owner.extra or {}) | {KEY: unstructure(kept)}


def others_in(owner: Owner) -> Members | None:
    """Return the members of `extra` that are not ours."""
    return {name: value for name, value in (owner.extra or {}).items() if name != KEY} or None


def difference(original: Members, given: Members) -> Kept:
    """Return what `restored` needs to make the original of what ATIF's fields give."""
    marks = {name: _mark(value) for name, value in given.items()}
    exact = {name for name in marks if name in original and _mark(original[name]) == marks[name]}
    return Kept(
        members={name: value for name, value in original.items() if name not in exact},
        shown={name: mark for name, mark in marks.items() if name not in exact} or None,
    )


def restored(given: Members, kept: Kept) -> Members:
    """Undo `difference`, except for the fields that a person has changed, added or removed."""
    shown = kept.shown or {}
    unedited = {name for name in given if name in shown and shown[name] == _mark(given[name])}
    members = {
        name: value
        for name, value in (kept.members or {}).items()
        if name in unedited or name not in shown
    }
    return members | {name: value for name, value in given.items() if name not in unedited}


def _mark(value: Json) -> str:
    return digest(value)[:12]
