# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class Turn:
    """
    One message.
    """

    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    user or assistant.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The text. A prompt may be empty.
    """
    timestamp: str | float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When a reply came. A prompt borrows its reply's.
    """
    turn_identifier: int | None = field(default=None, metadata={"wire": "turn_identifier"})
    """
    What a prompt shares with its reply.
    """
    language: str | None = field(default=None, metadata={"wire": "language"})
    """
    Its language.
    """
    toxic: bool | None = field(default=None, metadata={"wire": "toxic"})
    """
    Whether it was flagged.
    """
    redacted: bool | None = field(default=None, metadata={"wire": "redacted"})
    """
    Whether personal data was removed.
    """
    usage: dict[str, Any] | None = field(default=None, metadata={"wire": "usage"})
    """
    Token counts, in newer releases.
    """
    openai_id: str | None = field(
        default=None, metadata={"wire": "openai_id", "left_out": "private"}
    )
    """
    The reply's id at the provider.
    """
    created: Any | None = field(default=None, metadata={"wire": "created", "left_out": "dropped"})
    """
    When the provider made the reply.
    """
    temperature: float | None = field(
        default=None, metadata={"wire": "temperature", "left_out": "dropped"}
    )
    """
    A sampling setting.
    """
    top_p: float | None = field(default=None, metadata={"wire": "top_p", "left_out": "dropped"})
    """
    A sampling setting.
    """
    country: str | None = field(
        default=None, metadata={"wire": "country", "left_out": "unless-kept"}
    )
    """
    Where the user was.
    """
    state: str | None = field(default=None, metadata={"wire": "state", "left_out": "unless-kept"})
    """
    The region within that.
    """
    hashed_ip: str | None = field(
        default=None, metadata={"wire": "hashed_ip", "left_out": "unless-kept"}
    )
    """
    A hash of the user's address.
    """
    header: dict[str, Any] | None = field(
        default=None, metadata={"wire": "header", "left_out": "unless-kept"}
    )
    """
    The browser's headers.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Labels:
    """
    What both a conversation and a message from WildChat can have.
    """

    language: str | None = field(default=None, metadata={"wire": "language"})
    """
    The language.
    """
    toxic: bool | None = field(default=None, metadata={"wire": "toxic"})
    """
    Whether it was flagged.
    """
    redacted: bool | None = field(default=None, metadata={"wire": "redacted"})
    """
    Whether personal data was removed.
    """
    country: str | None = field(default=None, metadata={"wire": "country"})
    """
    Where the user was, with --keep-private.
    """
    state: str | None = field(default=None, metadata={"wire": "state"})
    """
    The region, with --keep-private.
    """
    hashed_ip: str | None = field(default=None, metadata={"wire": "hashedIp"})
    """
    A hash of the user's address, with --keep-private.
    """
    header: dict[str, Any] | None = field(default=None, metadata={"wire": "header"})
    """
    The browser's headers, with --keep-private.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields(Labels):
    """
    What a conversation from WildChat has besides the registry's fields.
    """

    turns: int | None = field(default=None, metadata={"wire": "turns"})
    """
    The number of exchanges.
    """
    openai_moderation: list[Any] | None = field(default=None, metadata={"wire": "openaiModeration"})
    """
    Scores, one item for each message.
    """
    detoxify_moderation: list[Any] | None = field(
        default=None, metadata={"wire": "detoxifyModeration"}
    )
    """
    Scores, one item for each message.
    """


@define(kw_only=True, repr=False)
class MessageFields(Labels):
    """
    What a message from WildChat has besides the registry's fields.
    """

    turn_identifier: int | None = field(default=None, metadata={"wire": "turnIdentifier"})
    """
    What a prompt shares with its reply.
    """


@define(kw_only=True, repr=False)
class Row:
    """
    One conversation of the WildChat data sets.
    """

    conversation: list[Turn] = field(metadata={"wire": "conversation"})
    """
    The messages.
    """
    conversation_hash: str | None = field(default=None, metadata={"wire": "conversation_hash"})
    """
    A hash of the content. Equal conversations share it.
    """
    conversation_id: str | None = field(default=None, metadata={"wire": "conversation_id"})
    """
    What the first release has instead.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model.
    """
    timestamp: str | float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When the last reply came: a date, or epoch milliseconds.
    """
    turn: int | None = field(default=None, metadata={"wire": "turn"})
    """
    The number of exchanges.
    """
    language: str | None = field(default=None, metadata={"wire": "language"})
    """
    The main language.
    """
    toxic: bool | None = field(default=None, metadata={"wire": "toxic"})
    """
    Whether any message was flagged.
    """
    redacted: bool | None = field(default=None, metadata={"wire": "redacted"})
    """
    Whether personal data was removed from any.
    """
    openai_moderation: list[Any] | None = field(
        default=None, metadata={"wire": "openai_moderation"}
    )
    """
    Scores, one item for each message.
    """
    detoxify_moderation: list[Any] | None = field(
        default=None, metadata={"wire": "detoxify_moderation"}
    )
    """
    Scores, one item for each message.
    """
    country: str | None = field(
        default=None, metadata={"wire": "country", "left_out": "unless-kept"}
    )
    """
    Where the user was.
    """
    state: str | None = field(default=None, metadata={"wire": "state", "left_out": "unless-kept"})
    """
    The region within that.
    """
    hashed_ip: str | None = field(
        default=None, metadata={"wire": "hashed_ip", "left_out": "unless-kept"}
    )
    """
    A hash of the user's address.
    """
    header: dict[str, Any] | None = field(
        default=None, metadata={"wire": "header", "left_out": "unless-kept"}
    )
    """
    The browser's headers.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
