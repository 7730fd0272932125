"""What the readers of other programs' histories share when they make a conversation."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from attrs import define, field

from curtmap.context import Context
from curtmap.conversation.document import envelope_of
from curtmap.conversation.naming import title_from
from curtmap.wire.codec import Json, digest
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Conversation, Envelope, Message

Source = TypeVar("Source")
Result = TypeVar("Result")


@define
class Imported(Generic[Source]):
    """What the hook for `Message` is given in each `FORMAT-to-curt` mapping but vCon's."""

    source: Source
    """The message as the format has it: a model of `curtmap_models`."""
    id: str
    timestamp: float
    keep_private: bool
    context: Context = field(factory=Context, eq=False, repr=False)

    def _count(self, model: object) -> None:
        """Count what is left out of the source, or of a part of it."""
        count_left_out(model, self.context, keep_private=self.keep_private)

    def _keep_unknown(self, kind: object, content: Json, kept: list[Json]) -> None:
        self.context.note("unknownKept", name=kind)
        kept.append(content)


@define
class Mapped(Generic[Source, Result]):
    """What the hook for `Conversation`, or in `curt-to-vcon` for `Vcon`, is given."""

    source: Source
    """The whole conversation as it was read: a model of `curtmap_models`, or a list of lines."""
    result: Result
    """What curtmap made of it, with the other hooks. The default hook returns this."""
    context: Context = field(factory=Context, eq=False, repr=False)


def paragraphs(pieces: Iterable[str | None]) -> str:
    return "\n\n".join(filter(None, pieces))


def count_if_ill_typed(model: object, wire: str, context: Context) -> None:
    """Count a member that should have held content as a loss, not as one more unknown field."""
    if is_ill_typed(model, wire):
        context.note("unknownContent", name=wire)


def time_or(
    time: float | None, model: object, wire: str, fallback: float, context: Context
) -> float:
    """The time that was read from a member, or the fallback, counted if the member had a value."""
    if time is None and (getattr(model, wire) is not None or is_ill_typed(model, wire)):
        context.note("unreadableTimes", name=wire)
    return fallback if time is None else time


def derived_id(opening: Sequence[object]) -> str:
    """An id for a conversation that lacks one, from parts that stay the same as it grows."""
    return digest([unstructure(part) for part in opening])[:32]


def with_fields(part: Message | Conversation, fields: object) -> None:
    """Add the members that only one format gives, which that format's schema defines."""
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
    """A conversation whose times, unless given, are those of its messages."""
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
    """A title from the first thing that the user wrote."""
    prompts = (m.content.partition("data:image/")[0] for m in messages if m.role == "user")
    return next(filter(None, map(title_from, prompts)), None)


def is_empty(message: Message) -> bool:
    return not (message.content or message.thinking or message.tool_calls or message.extras)


def envelope_with_extensions(conversation: Conversation) -> Envelope:
    """An envelope that declares the extensions which the conversation uses."""
    messages = conversation.messages
    used = {
        "usage-metadata": any(m.tokens or m.cost is not None for m in messages),
        "tool-linkage": any(m.tool_calls or m.tool_call_id for m in messages),
        "agent-context": bool(conversation.swarm_role),
    }
    return envelope_of(conversation, [name for name, is_used in used.items() if is_used])


def _count_unmatched(messages: list[Message], context: Context) -> None:
    calls = [call.id for message in messages for call in message.tool_calls or ()]
    results = [m.tool_call_id for m in messages if m.tool_call_id is not None]
    called, answered = set(calls), set(results)
    context.note("unmatchedToolCalls", sum(call not in answered for call in calls))
    context.note("unmatchedToolResults", sum(result not in called for result in results))


def keep_mapped(mapped: Mapped[object, Result], _: object) -> Result:
    """The default hook for a whole conversation."""
    return mapped.result
