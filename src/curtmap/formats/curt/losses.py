"""Count what a writer that keeps only a part of a conversation leaves out."""

from itertools import chain

from curtmap.formats.curt.document import MESSAGE_CORE, outer_members
from curtmap.notices import Tally
from curtmap.wire.hooks import count_members
from curtmap_models.curt import Envelope, Message

# These describe the .curt file, not the conversation.
_ABOUT_THE_FILE = ("generator", "extensions")


def count_dropped(
    curt: Envelope, kept: list[Message], fields: tuple[str, ...], tally: Tally
) -> None:
    """For a writer that keeps these messages, and of all optional members only their `fields`."""
    if len(kept) < len(curt.conversation.messages):
        kept_ones = set(map(id, kept))
        for message in curt.conversation.messages:
            tally.add("messagesDropped", id(message) not in kept_ones, message.role)
    for name in chain(*outer_members(curt)):
        tally.add("droppedFields" if name in _ABOUT_THE_FILE else "extrasDropped", name=name)
    for name, count in count_members(kept).items():
        if name not in MESSAGE_CORE + fields:
            tally.add("extrasDropped", count, name)
