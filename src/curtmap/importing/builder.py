"""The steps that every importer takes to turn a source's turns into an envelope."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation.document import envelope_of
from curtmap.converters import converter_for
from curtmap.importing.building import (
    Imported,
    call_result_hook,
    is_empty,
    keep_mapped,
    own_id,
    paragraphs,
    time_or,
)
from curtmap_models.curt import Conversation, Envelope, Message


def is_blank(message: Message) -> bool:
    """Whether a message holds nothing. An empty tool result still answers a call, so is not."""
    return is_empty(message) and message.role != "tool" and not message.tokens


class ConversationBuilder:
    """Maps the messages of one conversation with a mapping's hooks. Call `add`, then `finish`.

    `start` is the time for messages before the first readable one. `drop_if` picks the messages
    to drop as empty, and None keeps them all.
    """

    def __init__(
        self,
        mapping: str,
        context: Context,
        *,
        start: float = 0,
        drop_if: Callable[[Message], bool] | None = is_blank,
    ) -> None:
        self.messages: list[Message] = []
        self._context, self._previous_time, self._drop_if = context, start, drop_if
        self._converter = converter_for(mapping, context.options)
        self._to_message = self._converter.get_structure_hook(Message)

    def time_or_previous(self, time: float | None, model: object, wire: str) -> float:
        """Return the time parsed from the model's member `wire`, or else the previous time."""
        self._previous_time = time_or(time, model, wire, self._previous_time, self._context)
        return self._previous_time

    def add(self, source: object, id_: str, time: float, images: Sequence[str | None] = ()) -> None:
        """Map one message. `images` has a data URI for each attached file, or None if missing."""
        self._context._place = [own_id(source), time]  # Not `id_`, which may count positions.
        try:
            self._add(source, id_, time, images)
        finally:
            self._context._place = None

    def _add(self, source: object, id_: str, time: float, images: Sequence[str | None]) -> None:
        context = self._context
        imported = Imported(source, id_, time, context.options.keep_private, context)
        message: Message = self._to_message(imported, Message)
        if images:
            for position, image in enumerate(images):
                context.note("mediaMissing", image is None, about=position)
            message.content = paragraphs([message.content, *images])
        elif self._drop_if and self._drop_if(message):
            context.note("emptyDropped")
            return
        self.messages.append(message)

    def finish(
        self, source: object, conversation: Conversation, extensions: list[str] | None = None
    ) -> Envelope:
        """Call the `Conversation` hook, and put its result in an envelope.

        The envelope declares `extensions`, by default those that the conversation uses.
        """
        conversation = call_result_hook(self._converter, source, conversation, self._context)
        return envelope_of(conversation, extensions or _extensions_used(conversation))


def _extensions_used(conversation: Conversation) -> list[str]:
    messages = conversation.messages
    used = {
        "usage-metadata": any(m.tokens or m.cost is not None for m in messages),
        "tool-linkage": any(m.tool_calls or m.tool_call_id for m in messages),
        "agent-context": bool(conversation.swarm_role),
    }
    return [name for name, is_used in used.items() if is_used]


class Importer:
    message_hook: ClassVar[Any]
    """Maps an `Imported` to a `Message`."""

    def make_converter(self) -> BaseConverter:
        converter = BaseConverter()
        converter.register_structure_hook(Message, type(self).message_hook)
        converter.register_structure_hook(Conversation, keep_mapped)
        return converter
