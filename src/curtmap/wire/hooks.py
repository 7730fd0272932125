"""The generic cattrs hooks between JSON values and the generated models.

They are strict and lossless:

- A scalar must have exactly its type. Nothing is coerced, and `true` is no number.
- A required member that does not fit raises an error with its JSON path.
- A member that is unknown, null, or optional and ill-typed goes into `extras`, and the attribute
  stays None. So annotations are true, and absent differs from null.
- `key_order` restores the order of the members.
- A union of models is told apart by its tag, and its last member takes whatever fits no other.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import chain
from operator import attrgetter, countOf
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
from cattrs import BaseConverter

from curtmap.errors import InputError
from curtmap.wire import compiled
from curtmap.wire.codec import NUMBER_TYPES, Json, describe, dumps
from curtmap.wire.compiled import STRAY, Member, Step

Model = TypeVar("Model")

# For each annotation of a scalar or a free-form object: the types that fit it, and their name.
_PLAIN: dict[Any, tuple[frozenset[type], str]] = {
    str: (frozenset({str}), "a string"),
    int: (frozenset({int}), "an integer"),
    float: (NUMBER_TYPES, "a number"),
    bool: (frozenset({bool}), "true or false"),
    dict: (frozenset({dict}), "an object"),
    NoneType: (frozenset({NoneType}), "null"),
    Any: (NUMBER_TYPES | {str, bool, dict, list}, "a value"),
}


def structure(value: Json, model: type[Model]) -> Model:
    """Build a model from a JSON value, or raise InputError."""
    return _converter.structure(value, model)


def unstructure(model: object) -> Json:
    """The JSON value of a model. It shares its free-form values with the model."""
    return _converter.unstructure(model)


@cache
def structurer(annotation: Any) -> Step:
    """The function that builds values of any annotation that the generator writes."""
    if attrs.has(annotation):
        return compiled.structurer(annotation, _members(annotation))
    if get_origin(annotation) is list:
        return _list_structurer(get_args(annotation)[0])
    if get_origin(annotation) is Literal:
        return _literal_structurer(get_args(annotation))
    if _is_union(annotation):
        return _union_structurer(get_args(annotation))
    types, expected = _PLAIN[get_origin(annotation) or annotation]

    def check(value: Json) -> Json:
        if type(value) not in types:
            raise compiled.mismatch(expected, value)
        return value

    return check


def count_members(models: list[Any]) -> Counter[str]:
    """How many of these models of one class have each member, without building their JSON."""
    counts: Counter[str] = Counter()
    for member in _members(models[0].__class__) if models else ():
        counts[member.wire] = len(models) - countOf(map(attrgetter(member.attribute), models), None)
    counts.update(chain.from_iterable(filter(None, map(attrgetter("extras"), models))))
    return counts


def _is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, UnionType)


def _choices(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if _is_union(annotation) else (annotation,)


def _holds_models(annotation: Any) -> bool:
    return attrs.has(annotation) or any(map(_holds_models, get_args(annotation)))


@cache
def _members(model: Any) -> list[Member]:
    members = []
    for field in attrs.fields(model):
        if "wire" not in field.metadata:
            continue
        choices = tuple(choice for choice in _choices(field.type) if choice is not NoneType)
        plain = [_PLAIN.get(get_origin(choice) or choice) for choice in choices]
        tags = [tag for c in choices if get_origin(c) is Literal for tag in get_args(c)]
        members.append(
            Member(
                attribute=field.name,
                wire=field.metadata["wire"],
                required=field.default is attrs.NOTHING,
                plain_types=frozenset().union(*(found[0] for found in plain if found)),
                tags=frozenset(tag for tag in tags if isinstance(tag, str)),
                structure=None if all(plain) and field.default is None else _later(choices),
                unstructure=_unstructure_any if _holds_models(field.type) else None,
            )
        )
    return members


def _later(choices: tuple[Any, ...]) -> Callable[[], Step]:
    return lambda: structurer(choices[0]) if len(choices) == 1 else _union_structurer(choices)


def _literal_structurer(allowed: tuple[Json, ...]) -> Step:
    expected = " or ".join(map(dumps, allowed))

    def check(value: Json) -> Json:
        if value not in allowed or value is True:
            raise InputError(f"expected {expected}", path="$", found=describe(value))
        return value

    return check


def _list_structurer(item_type: Any) -> Step:
    structure_item: Step = (lambda item: item) if item_type is Any else structurer(item_type)
    last = _choices(item_type)[-1]
    takes_strays = attrs.has(last) and not any(member.required for member in _members(last))

    def structure_list(value: Json) -> list[Any]:
        if type(value) is not list:
            raise compiled.mismatch("an array", value)
        items = []
        for item in value:
            try:
                items.append(structure_item(item))
            except InputError as error:
                if not takes_strays:
                    raise error._inside(f"[{len(items)}]") from None
                # An item that is no object costs only itself, and keeps its index.
                items.append(last(extras={STRAY: item}))
        return items

    return structure_list


def _union_structurer(choices: tuple[Any, ...]) -> Step:
    steps: dict[type, Step] = {}
    for choice in choices:
        if get_origin(choice) is list:
            steps[list] = structurer(choice)
        elif not attrs.has(choice):
            steps |= dict.fromkeys(_PLAIN[get_origin(choice) or choice][0], structurer(choice))
    if models := [choice for choice in choices if attrs.has(choice)]:
        steps[dict] = _tagged_structurer(models) if models[1:] else structurer(models[0])
        if len(steps) == 1:
            return steps[dict]

    def structure_union(value: Json) -> Any:
        step = steps.get(type(value))
        if step is None:
            raise compiled.mismatch("an object" if dict in steps else "another type", value)
        return step(value)

    return structure_union


def _tagged_structurer(models: list[Any]) -> Step:
    *tagged, fallback = models
    by_tag: dict[Json, Step] = {}
    for model in tagged:
        tag = next(f for f in attrs.fields(model) if get_origin(f.type) is Literal)
        by_tag |= dict.fromkeys(get_args(tag.type), structurer(model))
    key, structure_fallback = tag.metadata["wire"], structurer(fallback)

    def structure_tagged(value: Json) -> Any:
        try:
            return by_tag[value[key]](value)
        except (KeyError, TypeError, InputError):
            return structure_fallback(value)

    return structure_tagged


@cache
def _unstructurer(model: Any) -> Step:
    if attrs.has(model):
        return compiled.unstructurer(_members(model))
    if model is list:
        return _unstructure_list
    return lambda value: value


def _unstructure_list(items: list[Any]) -> Json:
    kinds: set[Any] = set(map(type, items))
    return list(map(_unstructurer(kinds.pop()) if len(kinds) == 1 else _unstructure_any, items))


def _unstructure_any(value: Any) -> Json:
    return _unstructurer(value.__class__)(value)


def _structure_hook(model: Any) -> Callable[[Json, Any], Any]:
    step = structurer(model)
    return lambda value, _: step(value)


_converter = BaseConverter()
_converter.register_structure_hook_factory(attrs.has, _structure_hook)
_converter.register_unstructure_hook_factory(attrs.has, _unstructurer)
