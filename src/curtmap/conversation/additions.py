"""Read the members that curtmap adds to .curt. schemas/curt.schema.json defines them."""

from functools import cache
from typing import overload

from curtmap.wire.hooks import structurer
from curtmap_models.curt import Conversation, ConversationAdditions, Message, MessageAdditions

__all__ = [
    "OTHER_TEXTS",
    "OTHER_VALUES",
    "SET_ASIDE",
    "SOURCE_FORMAT",
    "ConversationAdditions",
    "MessageAdditions",
    "additions_of",
]

# The wire names, for code that writes these members or works on a conversation's JSON.
OTHER_TEXTS = "otherTexts"
OTHER_VALUES = "otherValues"
SET_ASIDE = "setAside"
SOURCE_FORMAT = "sourceFormat"

_structurer_for = cache(structurer)


@overload
def additions_of(part: Message) -> MessageAdditions: ...
@overload
def additions_of(part: Conversation) -> ConversationAdditions: ...
def additions_of(part: Message | Conversation) -> MessageAdditions | ConversationAdditions:
    """Return what curtmap adds to a message or a conversation, as typed attributes.

    The values come from `part.extras`, and setting an attribute of the result does not change
    them. A member that is absent or has another type is None. Raises nothing.
    """
    model = MessageAdditions if isinstance(part, Message) else ConversationAdditions
    additions: MessageAdditions | ConversationAdditions = _structurer_for(model)(part.extras)
    return additions
