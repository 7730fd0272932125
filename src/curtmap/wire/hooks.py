"""The generic cattrs hooks between JSON values and attrs models.

They are strict and lossless. These are the rules for the generated models, and
`curtmap.wire.plain_classes` says what differs for any other attrs class:

- A scalar must have exactly its type. Nothing is coerced, and `true` is no number.
- A required member that does not fit raises an error with its JSON path.
- A member that is unknown, null, or optional and ill-typed goes into `extras`, and the attribute
  stays None. So annotations are true, and absent differs from null.
- `key_order` restores the order of the members.
- A union of models is told apart by its tag, and its last member takes whatever fits no other.

A model looks up the hooks of the models within it on its converter, so a caller's hook is used at
any depth. Scalars and free-form objects are checked in place, and take no hooks.
"""

from collections import Counter
from functools import partial, reduce
from itertools import chain
from operator import attrgetter, or_
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
from cattrs import BaseConverter

from curtmap.errors import InputError
from curtmap.wire import compiled, plain_classes
from curtmap.wire.compiled import NON_OBJECT_ITEM, Convert, Member
from curtmap.wire.values import NUMBER_TYPES, Json
from curtmap.wire.writing import dumps

Model = TypeVar("Model")

# For each annotation of a scalar or a free-form object: the types that fit it, and their name.
_JSON_TYPES: dict[Any, tuple[frozenset[type], str]] = {
    str: (frozenset({str}), "a string"),
    int: (frozenset({int}), "an integer"),
    float: (NUMBER_TYPES, "a number"),
    bool: (frozenset({bool}), "true or false"),
    dict: (frozenset({dict}), "an object"),
    NoneType: (frozenset({NoneType}), "null"),
    Any: (NUMBER_TYPES | {str, bool, dict, list}, "a value"),
}


class WireConverter(BaseConverter):
    """A cattrs converter with the strict hooks, ready for hooks of the caller's own."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.register_structure_hook_factory(lambda _: True, _structure_hook)
        for scalar in (str, int, float):  # cattrs has hooks for these that coerce.
            self.register_structure_hook(scalar, lambda value, to: _json_checker(to)(value))
        self.register_unstructure_hook_factory(attrs.has, _model_unstructurer)
        self.register_unstructure_hook_factory(lambda kind: kind is list, _list_unstructurer)

    def register_structure_hook(self, cl: Any, func: Any = None) -> Any:
        # cattrs looks up a hook for a union after all factories, so ours would hide it.
        if _is_union(cl):
            return self.register_structure_hook_func(lambda annotation: annotation == cl, func)
        return super().register_structure_hook(cl, func)


def structure(value: Json, model: type[Model], converter: BaseConverter | None = None) -> Model:
    """Build a model from a JSON value.

    Raises InputError, with the JSON path of the fault, if the value does not fit, and TypeError
    if the model has an annotation that is no JSON type and has no hook.
    """
    return (converter or DEFAULT).structure(value, model)


def unstructure(model: object, converter: BaseConverter | None = None) -> Json:
    """The JSON value of a model. It shares its free-form values with the model.

    Raises nothing.
    """
    return (converter or DEFAULT).unstructure(model)


def structurer(annotation: Any, converter: BaseConverter | None = None) -> Convert:
    """The function that `structure` uses for an annotation, to be called with the value alone."""
    if annotation in _JSON_TYPES:
        return _json_checker(annotation)
    hook = (converter or DEFAULT).get_structure_hook(annotation)
    return hook.convert if isinstance(hook, _DefaultHook) else lambda value: hook(value, annotation)


def count_members(models: list[Any]) -> Counter[str]:
    """How many of these models of one class have each member, without building their JSON."""
    counts: Counter[str] = Counter()
    fields = _wire_fields(models[0].__class__) if models else []
    shapes = Counter(map(compiled.which_are_set(tuple(field.name for field in fields)), models))
    for index, field in enumerate(fields):
        counts[field.metadata["wire"]] = sum(n for is_set, n in shapes.items() if is_set[index])
    counts.update(chain.from_iterable(filter(None, map(attrgetter("extras"), models))))
    return counts


def are_surely_valid(models: Any, model: type) -> bool:
    """True if this is a list of generated models whose JSON is sure to be read as such again.

    Only a required member can be refused, so only those are looked at, an attribute at a time.
    """
    if type(models) is not list or not set(map(type, models)) <= {model}:
        return False
    for field in _wire_fields(model):
        if field.default is not attrs.NOTHING:
            continue
        values = list(map(attrgetter(field.name), models))
        kinds = set(map(type, values))
        if get_origin(field.type) is Literal:
            fits = kinds <= {str, int} and set(values) <= set(get_args(field.type))
        elif get_origin(field.type) is list:
            fits = all(are_surely_valid(each, *get_args(field.type)) for each in values)
        elif field.type in _JSON_TYPES:
            fits = kinds <= _JSON_TYPES[field.type][0]
        else:
            fits = are_surely_valid(values, field.type)
        if not fits:
            return False
    return True


class _DefaultHook:
    """One of our functions as a cattrs hook. `structurer` unwraps it, to save a call an object."""

    def __init__(self, convert: Convert) -> None:
        self.convert = convert

    def __call__(self, value: Json, _: Any = None) -> Any:
        return self.convert(value)


def _structure_hook(annotation: Any, converter: BaseConverter) -> _DefaultHook:
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if _wire_fields(annotation):
        convert = compiled.structurer(annotation, _members(annotation, converter))
    elif attrs.has(annotation):
        convert = plain_classes.structurer(annotation, partial(_member_structurer, converter))
    elif origin is list:
        convert = _list_structurer(arguments[0] if arguments else Any, converter)
    elif origin is dict and arguments and arguments[1] is not Any:
        convert = plain_classes.dict_structurer(structurer(arguments[1], converter))
    elif origin is Literal:
        convert = _literal_checker(arguments)
    elif _is_union(annotation):
        convert = _union_structurer(arguments, converter)
    else:
        convert = _json_checker(annotation)
    return _DefaultHook(convert)


def _is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, UnionType)


def _choices(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if _is_union(annotation) else (annotation,)


def _holds_models(annotation: Any) -> bool:
    return attrs.has(annotation) or any(map(_holds_models, get_args(annotation)))


def _wire_fields(model: Any) -> list[Any]:
    """Return the fields of a generated model that stand for members. Other classes have none."""
    is_generated = attrs.has(model) and "key_order" in attrs.fields_dict(model)
    return [f for f in attrs.fields(model) if "wire" in f.metadata] if is_generated else []


def _members(model: Any, converter: BaseConverter) -> list[Member]:
    members = []
    for field in _wire_fields(model):
        choices = [choice for choice in _choices(field.type) if choice is not NoneType]
        plain = [_JSON_TYPES.get(get_origin(choice) or choice) for choice in choices]
        tags = [tag for c in choices if get_origin(c) is Literal for tag in get_args(c)]
        find_structurer = partial(_member_structurer, converter, field.type)
        members.append(
            Member(
                attribute=field.name,
                wire=field.metadata["wire"],
                required=field.default is attrs.NOTHING,
                plain_types=frozenset().union(*(found[0] for found in plain if found)),
                tags=frozenset(tag for tag in tags if isinstance(tag, str)),
                structure=None if all(plain) and field.default is None else find_structurer,
                unstructure=converter.unstructure if _holds_models(field.type) else None,
            )
        )
    return members


def _member_structurer(converter: BaseConverter, annotation: Any) -> Convert:
    """The function for a member's values other than null."""
    choices = [choice for choice in _choices(annotation) if choice is not NoneType]
    return structurer(reduce(or_, choices or [NoneType]), converter)


def _json_types(annotation: Any) -> tuple[frozenset[type], str]:
    try:
        return _JSON_TYPES[get_origin(annotation) or annotation]
    except KeyError:
        raise TypeError(f"{annotation} is no JSON type, and has no structure hook") from None


def _json_checker(annotation: Any) -> Convert:
    types, expected = _json_types(annotation)

    def check(value: Json) -> Json:
        if type(value) not in types:
            raise compiled.mismatch(expected, value)
        return value

    return check


def _literal_checker(allowed: tuple[Json, ...]) -> Convert:
    # Python takes True for 1, and JSON does not.
    fitting = [(value, type(value) is bool) for value in allowed]
    expected = " or ".join(map(dumps, allowed))

    def check(value: Json) -> Json:
        if (value, type(value) is bool) not in fitting:
            raise compiled.mismatch(expected, value)
        return value

    return check


def _list_structurer(item_type: Any, converter: BaseConverter) -> Convert:
    structure_item: Convert
    structure_item = (lambda item: item) if item_type is Any else structurer(item_type, converter)
    last = _choices(item_type)[-1]
    fields = _wire_fields(last)
    keeps_non_objects = fields and all(field.default is None for field in fields)

    def structure_list(value: Json) -> list[Any]:
        if type(value) is not list:
            raise compiled.mismatch("an array", value)
        items = []
        for item in value:
            try:
                items.append(structure_item(item))
            except InputError as error:
                if not keeps_non_objects:
                    raise compiled.inside(f"[{len(items)}]", error) from None
                # An empty model stands in for the item, so that the other items keep their index.
                items.append(last(extras={NON_OBJECT_ITEM: item}))
        return items

    return structure_list


def _union_structurer(choices: tuple[Any, ...], converter: BaseConverter) -> Convert:
    by_type: dict[type, Convert] = {}
    for choice in choices:
        if (get_origin(choice) or choice) is list:
            by_type[list] = structurer(choice, converter)
        elif get_origin(choice) is Literal:
            by_type |= dict.fromkeys(map(type, get_args(choice)), structurer(choice, converter))
        elif not attrs.has(choice):
            by_type |= dict.fromkeys(_json_types(choice)[0], structurer(choice, converter))
    if models := [choice for choice in choices if attrs.has(choice)]:
        by_type[dict] = _tagged_structurer(models, converter)
        if len(by_type) == 1:
            return by_type[dict]

    def structure_union(value: Json) -> Any:
        convert = by_type.get(type(value))
        if convert is None:
            raise compiled.mismatch("an object" if dict in by_type else "another type", value)
        return convert(value)

    return structure_union


def _tag_field(model: Any) -> Any:
    fields = _wire_fields(model) or plain_classes.member_fields(model)
    return next((field for field in fields if get_origin(field.type) is Literal), None)


def _tagged_structurer(models: list[Any], converter: BaseConverter) -> Convert:
    *tagged, last = models
    structure_last = structurer(last, converter)
    if not tagged:
        return structure_last
    by_tag: dict[Json, Convert] = {}
    for model in tagged:
        if not (tag := _tag_field(model)):
            raise TypeError(f"{model.__name__} needs a Literal attribute to be told apart by")
        by_tag |= dict.fromkeys(get_args(tag.type), structurer(model, converter))
    key = plain_classes.wire_name(tag)
    last_takes_any_tag = _wire_fields(last) or not _tag_field(last)

    def structure_tagged(value: Json) -> Any:
        try:
            convert = by_tag[value[key]]
        except (KeyError, TypeError):
            return structure_last(value)
        try:
            return convert(value)
        except InputError:
            if not last_takes_any_tag:
                raise
            return structure_last(value)

    return structure_tagged


def _model_unstructurer(model: Any, converter: BaseConverter) -> Convert:
    if members := _members(model, converter):
        return compiled.unstructurer(members)
    return plain_classes.unstructurer(model, converter.unstructure)


def _list_unstructurer(_: Any, converter: BaseConverter) -> Convert:
    def unstructure_list(items: list[Any]) -> Json:
        kinds = set(map(type, items))
        if len(kinds) == 1:  # One look-up then serves all the items.
            return list(map(converter.get_unstructure_hook(kinds.pop()), items))
        return list(map(converter.unstructure, items))

    return unstructure_list


DEFAULT = WireConverter()
