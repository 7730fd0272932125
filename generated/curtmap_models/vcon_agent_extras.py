# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class EntryExtras:
    """
    What one message adds to its dialog or tool-result event.
    """

    entry_id: str | None = field(default=None, metadata={"wire": "entryId"})
    """
    The entry_id of that dialog or event.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    A tool message's id, when it is not the entry_id.
    """
    role: Literal["user", "assistant", "system", "tool"] | None = field(
        default=None, metadata={"wire": "role"}
    )
    """
    The role, when the party's name does not give it.
    """
    timestamp: float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    The exact time, when a date cannot express it.
    """
    empty: bool | None = field(default=None, metadata={"wire": "empty"})
    """
    True when the message had no text, so that an empty one is no sign of redaction.
    """
    without: list[str] | None = field(default=None, metadata={"wire": "without"})
    """
    The members that the vCon gives the message, but that it lacked or had in another form.
    """
    calls_digest: str | None = field(default=None, metadata={"wire": "callsDigest"})
    """
    A digest of the calls that the events gave, when toolCalls is in without. The item counts only while they are unchanged.
    """
    fields: dict[str, Any] | None = field(default=None, metadata={"wire": "fields"})
    """
    The message's optional members that the vCon does not give exactly.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class AgentExtras:
    """
    The body of the analysis entry whose vendor is curtmap and whose schema is curt-extras/2, which --agent-events writes. It holds what the dialogs and events cannot.
    """

    base: dict[str, Any] = field(metadata={"wire": "base"})
    """
    A body of curt-extras/1, without its messages and dialogCount.
    """
    entries: list[EntryExtras] | None = field(default=None, metadata={"wire": "entries"})
    """
    One item for each message that has anything to add to its dialog or tool-result event.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
