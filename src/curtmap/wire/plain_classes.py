"""The hooks for attrs classes that were not generated, such as those of a plug-in.

They are as strict as those of the generated models, and differ in this:

- A member has the name of its attribute, unless the field has `metadata={"wire": NAME}`.
- An absent member gets the attribute's default.
- A class need not have `extras`. Without it, a member that is unknown or ill-typed is an error,
  since it would otherwise be lost with no notice.
"""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import attrs

from curtmap.errors import InputError
from curtmap.wire.compiled import Convert, inside, member_error, mismatch
from curtmap.wire.values import Json
from curtmap.wire.writing import describe


def member_fields(model: Any) -> list[Any]:
    """The fields that stand for JSON members, with quoted annotations resolved."""
    fields = attrs.fields(attrs.resolve_types(model))
    return [field for field in fields if field.init and field.name != "extras"]


def wire_name(field: Any) -> str:
    return str(field.metadata.get("wire", field.name))


def structurer(model: Any, find_structurer: Callable[[Any], Convert]) -> Convert:
    fields = {wire_name(field): field for field in member_fields(model)}
    has_extras = "extras" in attrs.fields_dict(model)

    @cache  # Looked up on first use, since a class may refer to itself.
    def structurer_of(name: str) -> Convert:
        return find_structurer(fields[name].type or Any)

    def structure_model(raw: Json) -> Any:
        if type(raw) is not dict:
            raise mismatch("an object", raw)
        arguments, extras = {}, dict(raw)
        for name, field in fields.items():
            value, is_required = raw.get(name), field.default is attrs.NOTHING
            try:
                if value is None and name in raw and _allows_null(field.type):
                    arguments[field.alias] = extras.pop(name)
                elif value is not None or is_required:
                    arguments[field.alias] = structurer_of(name)(value)
                    del extras[name]
            except InputError as error:
                if is_required or not has_extras:
                    raise member_error(error, raw, name) from None
        if has_extras:
            arguments["extras"] = extras
        elif unknown := [key for key, value in extras.items() if value is not None]:
            raise InputError("expected only known members", path="$", found=describe(unknown[0]))
        try:
            return model(**arguments)
        except (TypeError, ValueError) as error:  # From the class's validators or converters.
            raise InputError(f"not a valid {model.__name__}", path="$") from error

    return structure_model


def _allows_null(annotation: Any) -> bool:
    is_union = get_origin(annotation) in (Union, UnionType)
    return annotation in (None, NoneType, Any) or (is_union and NoneType in get_args(annotation))


def dict_structurer(structure_value: Convert) -> Convert:
    """The function for `dict[str, X]`. In the generated models, X is always `Any`."""

    def structure_dict(raw: Json) -> dict[str, Any]:
        if type(raw) is not dict:
            raise mismatch("an object", raw)
        try:
            return {key: structure_value(value) for key, value in raw.items()}
        except InputError as error:
            # The key is the input's text, which a path must not quote.
            raise inside(".*", error) from None

    return structure_dict


def unstructurer(model: Any, unstructure: Convert) -> Convert:
    fields = member_fields(model)

    def unstructure_model(instance: Any) -> Json:
        raw = {}
        for field in fields:
            value = getattr(instance, field.name)
            if value is not None or field.default is not None:
                raw[wire_name(field)] = unstructure(value)
        # An ill-typed member in `extras` replaces the default that stood in for it.
        return raw | (getattr(instance, "extras", None) or {})

    return unstructure_model
