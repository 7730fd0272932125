"""Count what a writer that keeps only a part of a conversation leaves out."""

from collections import Counter
from collections.abc import Collection, Iterable

from curtmap.formats.curt.document import MESSAGE_CORE, optional_members, outer_members
from curtmap.notices import Tally
from curtmap_models.curt import Envelope, Message

# These describe the .curt file, not the conversation.
_ABOUT_THE_FILE = ("generator", "extensions")


def count_dropped_fields(curt: Envelope, of_messages: Iterable[str], tally: Tally) -> None:
    """Count all optional members above the messages, and the named ones of messages."""
    of_envelope, of_conversation = outer_members(curt)
    for name, count in Counter([*of_envelope, *of_conversation, *of_messages]).items():
        tally.add("droppedFields" if name in _ABOUT_THE_FILE else "extrasDropped", count, name)


def count_dropped(
    curt: Envelope, kept: list[Message], fields: Collection[str], tally: Tally
) -> None:
    """For a writer that keeps some messages, and of their optional members only `fields`."""
    kept_ones = set(map(id, kept))
    for message in curt.conversation.messages:
        tally.add("messagesDropped", id(message) not in kept_ones, message.role)
    names = (name for message in kept for name in optional_members(message, MESSAGE_CORE))
    count_dropped_fields(curt, (name for name in names if name not in fields), tally)
