"""Straight-line code for the hooks of one model, compiled on first use as cattrs does its own.

A loop over the members would read more easily, but these two functions run for every object of
every file. `curtmap.wire.hooks` states the rules that they follow.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import attrs

from curtmap.errors import InputError
from curtmap.wire.codec import Json, describe

Step = Callable[[Any], Any]

# The key in `extras` under which an empty model remembers a list item that was no object.
STRAY = "(not an object)"


class Member(NamedTuple):
    """How one attribute of a model is read and written."""

    attribute: str
    wire: str
    required: bool
    plain_types: frozenset[type]
    """The types of value that fit as they are."""
    tags: frozenset[str]
    """The strings that fit, if only some do."""
    structure: Callable[[], Step] | None
    """Makes the step that builds or refuses any other value. Most are never needed."""
    unstructure: Step | None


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
    self.extras = {{}} if fitted == len(keys) else leftovers(self, raw)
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
            self.{attribute} = step_{index}(value)
        except InputError as error:
            raise blame(error, raw, {wire!r}) from None
        fitted += 1"""
_NESTED = """\
        self.{attribute} = None
        if value is not None:
            try:
                self.{attribute} = step_{index}(value)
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


def structurer(model: Any, members: list[Member]) -> Step:
    attributes = {member.wire: member.attribute for member in members}
    shared_orders: dict[tuple[str, ...], tuple[str, ...]] = {}

    def share(keys: tuple[str, ...]) -> tuple[str, ...]:
        """A file has few shapes of object, and one tuple for each saves much memory."""
        if len(shared_orders) < _MOST_SHARED_ORDERS:
            shared_orders[keys] = keys
        return keys

    def leftovers(self: object, raw: Json) -> dict[str, Json]:
        return {
            key: value
            for key, value in raw.items()
            if key not in attributes or getattr(self, attributes[key]) is None
        }

    scope = {"model": model, "new": object.__new__, "mismatch": mismatch, "blame": _blame}
    scope |= {"shared_orders": shared_orders, "share": share, "leftovers": leftovers}
    lines = []
    for index, member in enumerate(members):
        scope[f"fitting_{index}"] = member.tags or member.plain_types
        if member.structure:
            _bind_on_first_call(scope, f"step_{index}", member.structure)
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


def unstructurer(members: list[Member]) -> Step:
    scope: dict[str, Any] = {"with_extras": _with_extras, "in_order": _in_order}
    lines = []
    for index, member in enumerate(members):
        scope[f"step_{index}"] = member.unstructure
        value = f"step_{index}(value)" if member.unstructure else "value"
        lines.append(
            _UNSTRUCTURE_MEMBER.format(attribute=member.attribute, wire=member.wire, value=value)
        )
    return _compile(_UNSTRUCTURE.format(members="".join(lines)), scope)


def _compile(source: str, scope: dict[str, Any]) -> Step:
    """The source holds names from our own schemas, and nothing from an input."""
    scope["InputError"] = InputError
    exec(source, scope)
    hook: Step = scope["hook"]
    return hook


def _bind_on_first_call(scope: dict[str, Any], name: str, make: Callable[[], Step]) -> None:
    def first_call(value: Json) -> Any:
        scope[name] = make()
        return scope[name](value)

    scope[name] = first_call


def mismatch(expected: str, value: Json) -> InputError:
    return InputError(f"expected {expected}", path="$", found=describe(value))


def _blame(error: InputError, raw: Json, key: str) -> InputError:
    if key not in raw:
        error.reason, error.found = f"missing; {error.reason}", ""
    return error._inside(f".{key}")


def _with_extras(raw: Json, extras: Json, order: tuple[str, ...]) -> Json:
    if not order and STRAY in extras and not raw:
        return extras[STRAY]
    for key, value in extras.items():
        raw.setdefault(key, value)
    return _in_order(raw, order) if order else raw


def _in_order(raw: Json, order: tuple[str, ...]) -> Json:
    return {key: raw[key] for key in order if key in raw} | raw
