"""Count what a mapping leaves out, from the fate that the schema states for each property."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import attrs

from curtmap.context import Context, tally_of
from curtmap.wire.compiled import any_is_set

_EMPTY_VALUES: tuple[object, ...] = (None, "", [], {})

# A member that a mapping leaves out: its attribute, its wire name and its fate.
_LeftOut = tuple[str, str, str]


def count_left_out(
    model: Any,
    context: Context,
    *,
    keep_private: bool = False,
    private_code: str = "redactedFields",
) -> None:
    """Count the members of one object that are private, dropped or unknown, none as a loss."""
    members, has_others, all_members = _left_out(model.__class__, model.key_order)
    for attribute, wire, fate in all_members if has_others(model) else members:
        value = getattr(model, attribute)
        if (value or value not in _EMPTY_VALUES) and not (keep_private and fate == "unless-kept"):
            code = "droppedFields" if fate == "dropped" else private_code
            tally_of(context).counter.add_field(code, wire)
    if model.extras:
        _count_extras(model.extras, context)


def count_unknown(model: object, context: Context) -> None:
    """Note `unknownFields` for what is in the `extras` of a model and of all models within it.

    It also takes a list or a dict of models. Null and empty values are not counted.

    Raises nothing.
    """
    children: Iterable[object] = ()
    if attrs.has(model.__class__):
        _count_extras(getattr(model, "extras", None) or {}, context)
        names = attrs.fields_dict(model.__class__)
        children = [getattr(model, name, None) for name in names if name != "extras"]
    elif isinstance(model, dict):
        children = model.values()
    elif isinstance(model, list | tuple):
        children = model
    for child in children:
        count_unknown(child, context)


def _count_extras(extras: dict[str, Any], context: Context) -> None:
    for key, value in extras.items():
        context.note("unknownFields", value not in _EMPTY_VALUES, key)


@lru_cache(maxsize=1024)
def _left_out(
    model: Any, key_order: tuple[str, ...]
) -> tuple[list[_LeftOut], Callable[[Any], bool], list[_LeftOut]]:
    """The left-out members that were read, a test for whether any other is set, and all of them.

    The others are set only by Python code. Those that were read come first and in the order of
    the input, which decides the order of the notices.
    """
    others = {
        field.metadata["wire"]: (field.name, field.metadata["wire"], field.metadata["left_out"])
        for field in attrs.fields(model)
        if "left_out" in field.metadata
    }
    read = [others.pop(key) for key in key_order if key in others]
    has_others = any_is_set(tuple(attribute for attribute, _, _ in others.values()))
    return read, has_others, [*read, *others.values()]


def is_ill_typed(model: Any, wire: str) -> bool:
    """Whether the member is present, but with a value that its attribute cannot hold."""
    return model.extras.get(wire) is not None
