"""The arguments that a mapping's hooks get, and the call of the hook for a whole conversation."""

from typing import Generic, TypeVar

from attrs import define, field
from cattrs import BaseConverter, StructureHandlerNotFoundError

from curtmap.context import Context

Source = TypeVar("Source")
Result = TypeVar("Result")


@define
class Imported(Generic[Source]):
    """The argument of the `Message` hook in every `FORMAT-to-curt` mapping except vCon's."""

    source: Source
    """The message as the format has it: a model of `curtmap_models`."""
    id: str
    timestamp: float
    keep_private: bool
    context: Context = field(factory=Context, eq=False, repr=False)


@define
class Mapped(Generic[Source, Result]):
    """The argument of the `Conversation` hook, and of the `Vcon` hook in `curt-to-vcon`."""

    source: Source
    """The whole conversation as it was read: a model of `curtmap_models`, or a list of lines."""
    result: Result
    """The result of the mapping and its other hooks. The default hook returns it."""
    context: Context = field(factory=Context, eq=False, repr=False)


def keep_mapped(mapped: Mapped[object, Result], _: object) -> Result:
    """Return the result unchanged. This is the default hook for a whole conversation."""
    return mapped.result


def call_result_hook(
    converter: BaseConverter, source: object, result: Result, context: Context
) -> Result:
    """Pass a finished `Conversation` or `Vcon` through the converter's hook for it, if any."""
    target = type(result)
    # A caller's converter need not have this hook. cattrs then fails, or offers a hook of its own
    # that expects a dict: a method of the converter, or a generated function with `overrides`.
    try:
        hook = converter.get_structure_hook(target)
    except StructureHandlerNotFoundError:
        return result
    generic = (converter.structure_attrs_fromdict, converter.structure_attrs_fromtuple)
    if hook in generic or hasattr(hook, "overrides"):
        return result
    changed: Result = hook(Mapped(source, result, context), target)
    return changed
