"""Build one conversation from a source's turns: the steps that all history readers share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from curtmap.context import Context, tally_of
from curtmap.conversation.document import envelope_of
from curtmap.conversation.naming import title_from
from curtmap.converters import converter_for
from curtmap.importing.content import add_fields, paragraphs
from curtmap.importing.hooks import Imported, call_result_hook
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.writing import digest
from curtmap_models import curt
from curtmap_models.curt import Conversation, CopiedFrom, Envelope, Message, OtherUsage

UNTITLED = "Untitled"


def is_empty(message: Message) -> bool:
    return not (message.content or message.thinking or message.tool_calls or message.extras)


def is_blank(message: Message) -> bool:
    """Whether a message is empty, and neither answers a call nor has token counts."""
    return is_empty(message) and message.role != "tool" and not message.tokens


class ConversationBuilder:
    """Maps one conversation with the hooks of a format's mapping. Call `add`, then `finish`.

    `start` is the time for messages before the first readable one. `reply_model` is the model of
    replies that name none. `drop_if` picks the messages to drop as empty, and None keeps them all.
    """

    def __init__(
        self,
        format_name: str,
        context: Context,
        *,
        start: float = 0,
        reply_model: str | None = None,
        drop_if: Callable[[Message], bool] | None = is_blank,
    ) -> None:
        self.messages: list[Message] = []
        self._other_usage: list[OtherUsage] = []
        self._context, self._tally, self._previous_time = context, tally_of(context), start
        self._reply_model, self._drop_if = reply_model, drop_if
        self._converter = converter_for(f"{format_name}-to-curt", context.options)
        self._to_message = self._converter.get_structure_hook(Message)

    def time_or_previous(self, time: float | None, model: object, wire: str) -> float:
        """Return the time parsed from the model's member `wire`, or else the previous time."""
        self._previous_time = time_or(time, model, wire, self._previous_time, self._context)
        return self._previous_time

    def add(
        self,
        source: object,
        id_: str,
        time: float,
        *,
        copy_of: CopiedFrom | str | None = None,
        images: Sequence[str | None] = (),
    ) -> Message | None:
        """Map one message with the `Message` hook. Return it, or None if it is dropped as empty.

        `copy_of` is the original of an inherited message, as `mark_as_copy` takes it. `images` has
        a data URI for each attached file, or None for a file that is missing.
        """
        context = self._context
        self._tally.place = [_own_id(source), time]  # Not `id_`, which may count positions.
        try:
            imported = Imported(source, id_, time, context.options.keep_private, context)
            message: Message = self._to_message(imported, Message)
            for position, image in enumerate(images):
                context.note("mediaMissing", image is None, about=position)
        finally:
            self._tally.place = None
        if images:
            message.content = paragraphs([message.content, *images])
        elif self._drop_if and self._drop_if(message):
            context.note("emptyDropped")
            return None
        if message.role == "assistant" and self._reply_model is not None:
            message.model = message.model or self._reply_model
        if copy_of:
            mark_as_copy(message, copy_of)
        self.messages.append(message)
        return message

    def add_usage(self, usage: OtherUsage) -> None:
        """Record a request that was paid for and gave no turn, unless it has no counts or cost."""
        if any((usage.tokens or {}).values()) or usage.cost:
            self._other_usage.append(usage)

    def most_used_model(self) -> str | None:
        models = Counter(filter(None, (message.model for message in self.messages)))
        return max(models, key=models.__getitem__, default=None)

    def time_span(
        self, created: float | None = None, updated: float | None = None
    ) -> tuple[float, float]:
        """Return both times. They default to those of the earliest and the latest message."""
        times = [message.timestamp for message in self.messages]
        created = min(times, default=updated or 0) if created is None else created
        return created, max(times, default=created) if updated is None else updated

    def finish(
        self,
        source: object,
        id_: str,
        title: str | None = None,
        *,
        provider: str | None = None,
        model: str | None = None,
        created: float | None = None,
        updated: float | None = None,
        leader: str | None = None,
        agent_id: str | None = None,
        cwd: str | None = None,
        fields: object = None,
        counted: Iterable[object] = (),
        extensions: list[str] | None = None,
    ) -> Envelope:
        """Build the conversation, call the `Conversation` hook, and put its result in an envelope.

        The title defaults to the first prompt. A subagent gives its `leader`'s id, its `agent_id`
        or both. `cwd`, the working folder, gives the project, and is kept only with `keep_private`.
        `fields` are the format's own, as `add_fields` takes them. The private, dropped and unknown
        members of the models in `counted` are counted. The envelope declares `extensions`, by
        default those that the conversation uses.
        """
        context = self._context
        created, updated = self.time_span(created, updated)
        conversation = Conversation(
            id=id_,
            title=title or first_prompt(self.messages) or UNTITLED,
            created_at=created,
            updated_at=updated,
            messages=self.messages,
            provider=provider,
            model=model,
        )
        if leader or agent_id is not None:
            conversation.swarm_role = "follower"
            conversation.leader_id, conversation.agent_id = leader, agent_id
        if fields:
            add_fields(conversation, fields)
        if cwd is not None and context.options.keep_private:
            add_fields(conversation, curt.ConversationAdditions(cwd=cwd))
        if self._other_usage:
            add_fields(conversation, curt.ConversationAdditions(other_usage=self._other_usage))
        _count_unmatched(self.messages, context)
        for part in filter(None, counted):
            count_left_out(part, context, keep_private=context.options.keep_private)
        conversation = call_result_hook(self._converter, source, conversation, context)
        if cwd and not context.options.keep_private:
            self._tally.working_folders[conversation.id] = cwd
        return envelope_of(conversation, extensions or _extensions_used(conversation))


def mark_as_copy(message: Message, original: CopiedFrom | str) -> None:
    """Set `copiedFrom`. A string is the id of a conversation where the message has the same id."""
    if isinstance(original, str):
        original = CopiedFrom(conversation_id=original, message_id=message.id)
    add_fields(message, curt.MessageAdditions(copied_from=original))


def first_prompt(messages: Iterable[Message]) -> str | None:
    """Make a title from the first text that the user wrote."""
    prompts = (m.content.partition("data:image/")[0] for m in messages if m.role == "user")
    return next(filter(None, map(title_from, prompts)), None)


def derived_id(opening: Sequence[object]) -> str:
    """Derive a missing conversation id from parts that do not change as messages are added."""
    return digest([unstructure(part) for part in opening])[:32]


def time_or(time: float | None, model: Any, wire: str, fallback: float, context: Context) -> float:
    """Return `time`, or else the fallback. Count a member whose value was not a readable time."""
    if time is None and (getattr(model, wire) is not None or is_ill_typed(model, wire)):
        written = model.extras.get(wire, getattr(model, wire))
        context.note("unreadableTimes", name=wire, about=[_own_id(model), written])
    return fallback if time is None else time


def _own_id(source: object) -> str | None:
    """Return the id that the source gives a message, or else its role. A trim changes neither."""
    for attribute in ("uuid", "id", "tool_call_id", "role"):
        if isinstance(value := getattr(source, attribute, None), str):
            return value
    return None


def _count_unmatched(messages: list[Message], context: Context) -> None:
    calls = [call.id for message in messages for call in message.tool_calls or ()]
    results = [m.tool_call_id for m in messages if m.tool_call_id is not None]
    called, answered = set(calls), set(results)
    context.note("unmatchedToolCalls", sum(call not in answered for call in calls))
    context.note("unmatchedToolResults", sum(result not in called for result in results))


def _extensions_used(conversation: Conversation) -> list[str]:
    messages = conversation.messages
    used = {
        "usage-metadata": any(m.tokens or m.cost is not None for m in messages),
        "tool-linkage": any(m.tool_calls or m.tool_call_id for m in messages),
        "agent-context": bool(conversation.swarm_role),
    }
    return [name for name, is_used in used.items() if is_used]
