"""The arguments of the mappings' hooks, and helpers for building messages and conversations."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from attrs import define, field
from cattrs import BaseConverter, StructureHandlerNotFoundError

from curtmap.context import Context
from curtmap.conversation.naming import title_from
from curtmap.wire.compiled import NON_OBJECT_ITEM
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.curt import Conversation, Message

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
    """The default hook for a whole conversation: return the result unchanged."""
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


def count_unmapped(model: object, imported: Imported[Any]) -> None:
    """Count the private, dropped and unknown members of a source message or of a part of it."""
    count_left_out(model, imported.context, keep_private=imported.keep_private)
    set_aside_if_unread(model, imported.context)


def set_aside_if_unread(model: Any, context: Context) -> None:
    """Set a message or block aside, without counting it, if an unknown member has words."""
    if model.extras and context.options.keep_all and has_words(model.extras):
        context.set_aside("unknown", model, count=0)


def has_words(value: object) -> bool:
    """Whether a JSON value or model has text. One ASCII word alone is taken for an id."""
    values = [unstructure(value)]
    for each in values:
        if isinstance(each, dict | list):
            values += each.values() if isinstance(each, dict) else each
        elif isinstance(each, str) and (len(each.split(maxsplit=1)) > 1 or not each.isascii()):
            return True
    return False


def item_of(model: Any) -> Json:
    """The item of a list that a model stands for, even if that is no object."""
    return model.extras[NON_OBJECT_ITEM] if NON_OBJECT_ITEM in model.extras else unstructure(model)


def keep_unknown(kind: object, content: Json, kept: list[Json], context: Context) -> None:
    """Add content of an unknown kind to `kept`, and count it."""
    context.note("unknownKept", name=kind)
    kept.append(content)


def paragraphs(pieces: Iterable[str | None]) -> str:
    return "\n\n".join(filter(None, pieces))


def count_if_ill_typed(model: object, wire: str, context: Context) -> None:
    """Set a model aside if a member that should hold content has a value of the wrong type."""
    if is_ill_typed(model, wire):
        set_aside_content(model, wire, context)


def set_aside_content(value: object, name: object, context: Context, count: int = 1) -> None:
    """Set aside content of an unknown kind or shape, which is a loss unless it is kept."""
    context.set_aside("unknown", value, name, code="unknownContent", count=count)


def time_or(time: float | None, model: Any, wire: str, fallback: float, context: Context) -> float:
    """Return `time`, or else the fallback. Count a member whose value was not a readable time."""
    if time is None and (getattr(model, wire) is not None or is_ill_typed(model, wire)):
        written = model.extras.get(wire, getattr(model, wire))
        context.note("unreadableTimes", name=wire, about=[own_id(model), written])
    return fallback if time is None else time


def own_id(source: object) -> str | None:
    """The id that the source gives a message, or else its role. Neither changes with a trim."""
    for attribute in ("uuid", "id", "tool_call_id", "role"):
        if isinstance(value := getattr(source, attribute, None), str):
            return value
    return None


def derived_id(opening: Sequence[object]) -> str:
    """Derive a missing conversation id from parts that do not change as messages are added."""
    return digest([unstructure(part) for part in opening])[:32]


def with_fields(part: Message | Conversation, fields: object) -> None:
    """Add a format's own fields, a model from its schema, to the extras of `part`."""
    members: dict[str, Json] = unstructure(fields)
    part.extras |= {name: value for name, value in members.items() if value not in ({}, [])}


def conversation_of(
    id_: str,
    title: str | None,
    messages: list[Message],
    context: Context,
    *,
    created: float | None = None,
    updated: float | None = None,
) -> Conversation:
    """Build a conversation. Its times default to those of its earliest and latest messages."""
    _count_unmatched(messages, context)
    times = [message.timestamp for message in messages]
    created = min(times, default=updated or 0) if created is None else created
    return Conversation(
        id=id_,
        title=title or "Untitled",
        created_at=created,
        updated_at=max(times, default=created) if updated is None else updated,
        messages=messages,
    )


def first_prompt(messages: Iterable[Message]) -> str | None:
    """Make a title from the first text that the user wrote."""
    prompts = (m.content.partition("data:image/")[0] for m in messages if m.role == "user")
    return next(filter(None, map(title_from, prompts)), None)


def is_empty(message: Message) -> bool:
    return not (message.content or message.thinking or message.tool_calls or message.extras)


def _count_unmatched(messages: list[Message], context: Context) -> None:
    calls = [call.id for message in messages for call in message.tool_calls or ()]
    results = [m.tool_call_id for m in messages if m.tool_call_id is not None]
    called, answered = set(calls), set(results)
    context.note("unmatchedToolCalls", sum(call not in answered for call in calls))
    context.note("unmatchedToolResults", sum(result not in called for result in results))
