"""Count what a writer that keeps only a part of a conversation leaves out."""

import re
from itertools import chain

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.additions import SET_ASIDE, SOURCE_FORMAT
from curtmap.conversation.document import MESSAGE_CORE, outer_members
from curtmap.wire.hooks import count_members
from curtmap_models.curt import Envelope, Message

# These describe the .curt file, not the conversation.
_ABOUT_THE_FILE = ("generator", "extensions", SOURCE_FORMAT)
_SURROGATE = re.compile("[\ud800-\udfff]")


def count_dropped(
    curt: Envelope,
    kept: list[Message],
    fields: tuple[str, ...],
    context: Context,
    *,
    conversation_fields: tuple[str, ...] = (),
) -> None:
    """Count the messages that are not in `kept`, and all optional members but the named fields."""
    if len(kept) < len(curt.conversation.messages):
        kept_ones = set(map(id, kept))
        for message in curt.conversation.messages:
            context.note("messagesDropped", id(message) not in kept_ones, message.role)
    of_envelope, of_conversation = outer_members(curt)
    for name in chain(of_envelope, (n for n in of_conversation if n not in conversation_fields)):
        context.note("droppedFields" if name in _ABOUT_THE_FILE else "extrasDropped", name=name)
    for name, count in count_members(kept).items():
        if name not in MESSAGE_CORE + fields:
            context.note("extrasDropped", count, name)


def count_dropped_ids(messages: list[Message], context: Context) -> None:
    """Count the title, and the ids and times of a conversation and its messages, as dropped."""
    for name in ("title", "id", "timestamp"):
        context.note("droppedFields", 1 if name == "title" else len(messages) + 1, name)


def without_set_aside(curt: Envelope, context: Context) -> Envelope:
    """Return the envelope without its conversation's `setAside`, and count that as withheld."""
    if SET_ASIDE not in curt.conversation.extras:
        return curt
    context.note("redactedFields", name=SET_ASIDE)
    extras = {name: value for name, value in curt.conversation.extras.items() if name != SET_ASIDE}
    return evolve(curt, conversation=evolve(curt.conversation, extras=extras))


def without_surrogates(text: str, context: Context) -> str:
    """Replace lone surrogates, since one makes pyarrow and DuckDB refuse a whole file."""
    if text.isascii():
        return text
    text, count = _SURROGATE.subn("\ufffd", text)
    context.note("charactersReplaced", count)
    return text
