"""Straight-line code for the hooks of one model, compiled on first use as cattrs does its own.

A loop over the members would read more easily, but these functions run for every object of
every file. `curtmap.wire.hooks` states the rules that they follow.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar, cast

import attrs

from curtmap.errors import InputError
from curtmap.wire.values import Json
from curtmap.wire.writing import describe

# Turns a JSON value into a model, or a model into a JSON value.
Convert = Callable[[Any], Any]

Model = TypeVar("Model")

# The key in `extras` under which an empty model remembers a list item that was no object.
NON_OBJECT_ITEM = "(not an object)"


class Member(NamedTuple):
    """How one attribute of a model is read and written."""

    attribute: str
    wire: str
    required: bool
    plain_types: frozenset[type]
    """The types of value that fit as they are."""
    tags: frozenset[str]
    """The strings that fit, if only some do."""
    structure: Callable[[], Convert] | None
    """Returns the function that builds or refuses any other value. Called on first need."""
    unstructure: Convert | None


_STRUCTURE = """
def hook(raw):
    if type(raw) is not dict:
        raise mismatch("an object", raw)
    self = new(model)
    get = raw.get
    fitted = 0
{members}
    keys = tuple(raw)
    self.key_order = shared_orders.get(keys) or share(keys)
    self.extras = {{}} if fitted == len(keys) else extras_of(self, raw)
    return self
"""
_STRUCTURE_MEMBER = """
    value = get({wire!r})
    if {fits}:
        self.{attribute} = value
        fitted += 1
    else:
{otherwise}"""
_REQUIRED = """\
        try:
            self.{attribute} = convert_{index}(value)
        except InputError as error:
            raise member_error(error, raw, {wire!r}) from None
        fitted += 1"""
_NESTED = """\
        self.{attribute} = None
        if value is not None:
            try:
                self.{attribute} = convert_{index}(value)
                fitted += 1
            except InputError:
                pass"""
_ABSENT = "        self.{attribute} = None"

_UNSTRUCTURE = """
def hook(self):
    raw = {{}}
{members}
    if self.extras:
        return with_extras(raw, self.extras, self.key_order)
    order = self.key_order
    return in_order(raw, order) if order and order != tuple(raw) else raw
"""
_UNSTRUCTURE_MEMBER = """
    value = self.{attribute}
    if value is not None:
        raw[{wire!r}] = {value}"""

_MOST_SHARED_ORDERS = 256


def structurer(model: Any, members: list[Member]) -> Convert:
    attributes = {member.wire: member.attribute for member in members}
    shared_orders: dict[tuple[str, ...], tuple[str, ...]] = {}

    def share(keys: tuple[str, ...]) -> tuple[str, ...]:
        """Let objects with the same keys share one `key_order` tuple, which saves memory."""
        if len(shared_orders) < _MOST_SHARED_ORDERS:
            shared_orders[keys] = keys
        return keys

    def extras_of(self: object, raw: Json) -> dict[str, Json]:
        return {
            key: value
            for key, value in raw.items()
            if key not in attributes or getattr(self, attributes[key]) is None
        }

    scope = {"model": model, "new": object.__new__}
    scope |= {"mismatch": mismatch, "member_error": member_error}
    scope |= {"shared_orders": shared_orders, "share": share, "extras_of": extras_of}
    lines = []
    for index, member in enumerate(members):
        scope[f"fitting_{index}"] = member.tags or member.plain_types
        if member.structure:
            _bind_on_first_call(scope, f"convert_{index}", member.structure)
        names = {"index": index, "attribute": member.attribute, "wire": member.wire}
        otherwise = _REQUIRED if member.required else _NESTED if member.structure else _ABSENT
        fits = "type(value) is str and value" if member.tags else "type(value)"
        fits = f"{'' if member.required else 'value is not None and '}{fits} in fitting_{index}"
        lines.append(
            _STRUCTURE_MEMBER.format(fits=fits, otherwise=otherwise.format(**names), **names)
        )
    renamed = (field.name for field in attrs.fields(model) if field.name.startswith("_"))
    lines += [f"\n    self.{name} = None" for name in renamed]
    return _compile(_STRUCTURE.format(members="".join(lines)), scope)


def unstructurer(members: list[Member]) -> Convert:
    scope: dict[str, Any] = {"with_extras": _with_extras, "in_order": _in_order}
    lines = []
    for index, member in enumerate(members):
        scope[f"convert_{index}"] = member.unstructure
        value = f"convert_{index}(value)" if member.unstructure else "value"
        lines.append(
            _UNSTRUCTURE_MEMBER.format(attribute=member.attribute, wire=member.wire, value=value)
        )
    return _compile(_UNSTRUCTURE.format(members="".join(lines)), scope)


@lru_cache(maxsize=1024)
def any_is_set(attributes: tuple[str, ...]) -> Convert:
    """A function that says whether any of these attributes of a model is not None."""
    tests = " or ".join(f"self.{attribute} is not None" for attribute in attributes)
    return _compile(f"def hook(self): return {tests or False}", {})


@lru_cache(maxsize=64)
def which_are_set(attributes: tuple[str, ...]) -> Convert:
    """A function that says, for each of these attributes of a model, whether it is not None."""
    tests = "".join(f"self.{attribute} is not None, " for attribute in attributes)
    return _compile(f"def hook(self): return ({tests})", {})


def changed(model: Model, **changes: object) -> Model:
    """Copy a generated model with some changes, as `attrs.evolve` does, in a tenth of its time."""
    copy: Model = _copier(cast("Any", type(model)))(model)
    for attribute, value in changes.items():
        setattr(copy, attribute, value)
    return copy


@cache
def _copier(model: Any) -> Convert:
    lines = "".join(f"\n    copy.{name} = self.{name}" for name in attrs.fields_dict(model))
    source = f"def hook(self):\n    copy = new(model){lines}\n    return copy"
    return _compile(source, {"model": model, "new": object.__new__})


def _compile(source: str, scope: dict[str, Any]) -> Convert:
    """Compile a hook. Its source holds names from our schemas, and nothing from an input."""
    scope["InputError"] = InputError
    exec(source, scope)
    hook: Convert = scope["hook"]
    return hook


def _bind_on_first_call(scope: dict[str, Any], name: str, make: Callable[[], Convert]) -> None:
    def first_call(value: Json) -> Any:
        scope[name] = make()
        return scope[name](value)

    scope[name] = first_call


def mismatch(expected: str, value: Json) -> InputError:
    return InputError(f"expected {expected}", path="$", found=describe(value))


def member_error(error: InputError, raw: Json, key: str) -> InputError:
    """Add the member's name to the path of an error, and say so if the member is missing."""
    if key not in raw:
        error.reason, error.found = f"missing; {error.reason}", ""
    return inside(f".{key}", error)


def inside(step: str, error: InputError) -> InputError:
    """Add one level to an error's path as it travels outward, so that valid input pays nothing."""
    error.path = f"${step}{error.path.removeprefix('$')}"
    return error


def _with_extras(raw: Json, extras: Json, order: tuple[str, ...]) -> Json:
    if not order and NON_OBJECT_ITEM in extras and not raw:
        return extras[NON_OBJECT_ITEM]
    for key, value in extras.items():
        raw.setdefault(key, value)
    return _in_order(raw, order) if order else raw


def _in_order(raw: Json, order: tuple[str, ...]) -> Json:
    return {key: raw[key] for key in order if key in raw} | raw
