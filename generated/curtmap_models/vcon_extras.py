# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class MessageExtras:
    """
    What one message adds to its dialog.
    """

    dialog: int | None = field(default=None, metadata={"wire": "dialog"})
    """
    The dialog's index.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id, which must equal that dialog's message_id.
    """
    role: Literal["user", "assistant", "system", "tool"] | None = field(
        default=None, metadata={"wire": "role"}
    )
    """
    The role, when the party's name does not give it.
    """
    timestamp: float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    The exact time, when start cannot express it.
    """
    empty: bool | None = field(default=None, metadata={"wire": "empty"})
    """
    True when the message had no text, so that an empty body is no sign of redaction.
    """
    fields: dict[str, Any] | None = field(default=None, metadata={"wire": "fields"})
    """
    The message's optional members.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Extras:
    """
    The body of the analysis entry whose vendor is curtmap and whose schema is curt-extras/1. It holds all of a .curt that the vCon's own parameters cannot, and no message text.
    """

    id: str = field(metadata={"wire": "id"})
    """
    The conversation's id. It counts only while the vCon's uuid is the one derived from it.
    """
    title: Literal[""] | None = field(default=None, metadata={"wire": "title"})
    """
    Present when the title is empty, which a missing subject cannot tell from none.
    """
    created_at: float | None = field(default=None, metadata={"wire": "createdAt"})
    """
    The exact time, when created_at cannot express it.
    """
    updated_at: float | None = field(default=None, metadata={"wire": "updatedAt"})
    """
    The exact time, when updated_at cannot express it.
    """
    envelope: dict[str, Any] | None = field(default=None, metadata={"wire": "envelope"})
    """
    The envelope's members other than curt, version and conversation.
    """
    conversation: dict[str, Any] | None = field(default=None, metadata={"wire": "conversation"})
    """
    The conversation's optional members.
    """
    dialog_count: int | None = field(default=None, metadata={"wire": "dialogCount"})
    """
    How many dialogs were written. Present when message ids repeat, since only the count can then reveal a removed dialog.
    """
    messages: list[MessageExtras] | None = field(default=None, metadata={"wire": "messages"})
    """
    One item for each message that has anything to add to its dialog.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
