"""Count what a mapping leaves out, from the fate that the schema states for each property."""

from functools import cache, lru_cache
from typing import Any

import attrs

from curtmap.context import Context

_NOTHING_THERE: tuple[object, ...] = (None, "", [], {})


def count_left_out(
    model: Any,
    context: Context,
    *,
    keep_private: bool = False,
    private_code: str = "redactedFields",
) -> None:
    """Count the members of one object that are private, dropped or unknown."""
    for attribute, wire, fate in _left_out(model.__class__, model.key_order):
        if getattr(model, attribute) in _NOTHING_THERE or (keep_private and fate == "unless-kept"):
            continue
        context.note("droppedFields" if fate == "dropped" else private_code, 1, wire)
    if model.extras:
        for key, value in model.extras.items():
            context.note("unknownFields", value not in _NOTHING_THERE, key)


@lru_cache(maxsize=1024)
def _left_out(model: Any, keys: tuple[str, ...]) -> list[tuple[str, str, str]]:
    fates = _fates(model)
    return [fates[key] for key in keys if key in fates]


@cache
def _fates(model: Any) -> dict[str, tuple[str, str, str]]:
    return {
        field.metadata["wire"]: (field.name, field.metadata["wire"], field.metadata["left_out"])
        for field in attrs.fields(model)
        if "left_out" in field.metadata
    }


def is_ill_typed(model: Any, wire: str) -> bool:
    """Whether the member is present, but with a value that its attribute cannot hold."""
    return model.extras.get(wire) is not None
