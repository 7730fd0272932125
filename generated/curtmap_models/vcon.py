# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class RedactedFrom:
    """
    A pointer to the less redacted vCon.
    """

    uuid: str | None = field(default=None, metadata={"wire": "uuid", "left_out": "dropped"})
    """
    Its uuid.
    """
    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    What kind of data was removed.
    """
    url: str | None = field(default=None, metadata={"wire": "url", "left_out": "dropped"})
    """
    Where it is kept.
    """
    content_hash: str | list[str] | None = field(
        default=None, metadata={"wire": "content_hash", "left_out": "dropped"}
    )
    """
    Its digest.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class AmendedFrom:
    """
    A pointer to the earlier vCon.
    """

    uuid: str | None = field(default=None, metadata={"wire": "uuid", "left_out": "dropped"})
    """
    Its uuid.
    """
    url: str | None = field(default=None, metadata={"wire": "url", "left_out": "dropped"})
    """
    Where it is kept.
    """
    content_hash: str | list[str] | None = field(
        default=None, metadata={"wire": "content_hash", "left_out": "dropped"}
    )
    """
    Its digest.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SessionReference:
    """
    A link from one session to another.
    """

    session: int | None = field(default=None, metadata={"wire": "session", "left_out": "dropped"})
    """
    The other session.
    """
    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    How the two relate.
    """
    description: str | None = field(
        default=None, metadata={"wire": "description", "left_out": "dropped"}
    )
    """
    The relation in words.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SessionId:
    """
    The two halves of a session identifier.
    """

    local: str | None = field(default=None, metadata={"wire": "local", "left_out": "dropped"})
    """
    This end's UUID.
    """
    remote: str | None = field(default=None, metadata={"wire": "remote", "left_out": "dropped"})
    """
    The far end's UUID.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Event:
    """
    Something that happened at a point in time.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    What happened.
    """
    time: str | None = field(default=None, metadata={"wire": "time"})
    """
    When.
    """
    sessions: int | list[int] | None = field(default=None, metadata={"wire": "sessions"})
    """
    The sessions in which it happened.
    """
    party: int | None = field(default=None, metadata={"wire": "party"})
    """
    The party that acted.
    """
    dialog: int | None = field(default=None, metadata={"wire": "dialog", "left_out": "dropped"})
    """
    The recording concerned.
    """
    channel: int | None = field(default=None, metadata={"wire": "channel", "left_out": "dropped"})
    """
    The recording's channel.
    """
    contributors: int | list[int] | None = field(
        default=None, metadata={"wire": "contributors", "left_out": "dropped"}
    )
    """
    The parties heard on that channel from now on.
    """
    button: str | None = field(default=None, metadata={"wire": "button", "left_out": "dropped"})
    """
    The key pressed or released.
    """
    transferee: int | None = field(
        default=None, metadata={"wire": "transferee", "left_out": "dropped"}
    )
    """
    The party being transferred.
    """
    transfer_target: int | None = field(
        default=None, metadata={"wire": "transfer_target", "left_out": "dropped"}
    )
    """
    The party transferred to.
    """
    consultation: int | None = field(
        default=None, metadata={"wire": "consultation", "left_out": "dropped"}
    )
    """
    The session in which the transfer was discussed.
    """
    target_session: int | None = field(
        default=None, metadata={"wire": "target_session", "left_out": "dropped"}
    )
    """
    The session that the transfer created.
    """
    session: int | list[int] | None = field(default=None, metadata={"wire": "session"})
    """
    The session, as the AI-agent draft spells it.
    """
    entry_id: str | None = field(default=None, metadata={"wire": "entry_id"})
    """
    Its id among the dialogs and events.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parent_id"})
    """
    The entry_id of the dialog or event before it.
    """
    call_id: str | None = field(default=None, metadata={"wire": "call_id"})
    """
    What links a call to its result.
    """
    tool_name: str | None = field(default=None, metadata={"wire": "tool_name"})
    """
    The tool that was called.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    A call's arguments.
    """
    output: Any | None = field(default=None, metadata={"wire": "output"})
    """
    A tool's result.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    How the call ended.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "is_error"})
    """
    Whether the call failed.
    """
    content: Any | None = field(default=None, metadata={"wire": "content"})
    """
    The reasoning.
    """
    subject: str | None = field(default=None, metadata={"wire": "subject"})
    """
    The reasoning's heading.
    """
    encrypted: str | None = field(
        default=None, metadata={"wire": "encrypted", "left_out": "private"}
    )
    """
    Reasoning that only the provider can read.
    """
    event_type: str | None = field(
        default=None, metadata={"wire": "event_type", "left_out": "dropped"}
    )
    """
    What a system-event reports.
    """
    data: dict[str, Any] | None = field(
        default=None, metadata={"wire": "data", "left_out": "dropped"}
    )
    """
    A system-event's details.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class CivicAddress:
    """
    A postal address.
    """

    country: str | None = field(
        default=None, metadata={"wire": "country", "left_out": "unless-kept"}
    )
    """
    The country code.
    """
    a1: str | None = field(default=None, metadata={"wire": "a1", "left_out": "unless-kept"})
    """
    The state or region.
    """
    a2: str | None = field(default=None, metadata={"wire": "a2", "left_out": "unless-kept"})
    """
    The county.
    """
    a3: str | None = field(default=None, metadata={"wire": "a3", "left_out": "unless-kept"})
    """
    The city.
    """
    a4: str | None = field(default=None, metadata={"wire": "a4", "left_out": "unless-kept"})
    """
    The city division.
    """
    a5: str | None = field(default=None, metadata={"wire": "a5", "left_out": "unless-kept"})
    """
    The neighbourhood.
    """
    a6: str | None = field(default=None, metadata={"wire": "a6", "left_out": "unless-kept"})
    """
    The street.
    """
    prd: str | None = field(default=None, metadata={"wire": "prd", "left_out": "unless-kept"})
    """
    The direction before the street name.
    """
    pod: str | None = field(default=None, metadata={"wire": "pod", "left_out": "unless-kept"})
    """
    The direction after the street name.
    """
    sts: str | None = field(default=None, metadata={"wire": "sts", "left_out": "unless-kept"})
    """
    The street suffix.
    """
    hno: str | None = field(default=None, metadata={"wire": "hno", "left_out": "unless-kept"})
    """
    The house number.
    """
    hns: str | None = field(default=None, metadata={"wire": "hns", "left_out": "unless-kept"})
    """
    The house number's suffix.
    """
    lmk: str | None = field(default=None, metadata={"wire": "lmk", "left_out": "unless-kept"})
    """
    A landmark.
    """
    loc: str | None = field(default=None, metadata={"wire": "loc", "left_out": "unless-kept"})
    """
    Further details of the place.
    """
    flr: str | None = field(default=None, metadata={"wire": "flr", "left_out": "unless-kept"})
    """
    The floor.
    """
    nam: str | None = field(default=None, metadata={"wire": "nam", "left_out": "unless-kept"})
    """
    The name of the residence or business.
    """
    pc: str | None = field(default=None, metadata={"wire": "pc", "left_out": "unless-kept"})
    """
    The postal code.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class AgentSession:
    """
    The model behind an AI agent.
    """

    model_id: str | None = field(default=None, metadata={"wire": "model_id"})
    """
    The model.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Who served it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class AgentMeta:
    """
    The model behind an AI agent.
    """

    model_id: str | None = field(default=None, metadata={"wire": "model_id"})
    """
    The model.
    """
    model_provider: str | None = field(default=None, metadata={"wire": "model_provider"})
    """
    Who served it.
    """
    models: list[str] | None = field(
        default=None, metadata={"wire": "models", "left_out": "dropped"}
    )
    """
    All the models that it used.
    """
    cli_name: str | None = field(default=None, metadata={"wire": "cli_name", "left_out": "dropped"})
    """
    The agent's program.
    """
    cli_version: str | None = field(
        default=None, metadata={"wire": "cli_version", "left_out": "dropped"}
    )
    """
    That program's version.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TokenUsage:
    """
    What one reply used.
    """

    input: float | None = field(default=None, metadata={"wire": "input"})
    """
    Tokens read.
    """
    output: float | None = field(default=None, metadata={"wire": "output"})
    """
    Tokens written.
    """
    cached: float | None = field(default=None, metadata={"wire": "cached"})
    """
    Tokens read from a cache.
    """
    reasoning: float | None = field(default=None, metadata={"wire": "reasoning"})
    """
    Tokens of reasoning.
    """
    total: float | None = field(default=None, metadata={"wire": "total"})
    """
    All tokens.
    """
    cost: float | None = field(default=None, metadata={"wire": "cost"})
    """
    The cost.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class RedactedSegment:
    """
    A part of a recording that was removed.
    """

    start: str | None = field(default=None, metadata={"wire": "start", "left_out": "dropped"})
    """
    Where it begins.
    """
    end: str | None = field(default=None, metadata={"wire": "end", "left_out": "dropped"})
    """
    Where it ends.
    """
    parties: list[int] | None = field(
        default=None, metadata={"wire": "parties", "left_out": "dropped"}
    )
    """
    Whose sound was removed.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Attachment:
    """
    A document that accompanies the conversation.
    """

    purpose: str | None = field(default=None, metadata={"wire": "purpose"})
    """
    What it is for, as free text.
    """
    start: str | None = field(default=None, metadata={"wire": "start", "left_out": "dropped"})
    """
    When it was supplied.
    """
    party: int | None = field(default=None, metadata={"wire": "party", "left_out": "dropped"})
    """
    Who supplied it.
    """
    dialog: int | None = field(default=None, metadata={"wire": "dialog"})
    """
    The dialog that it belongs to.
    """
    session: int | list[int] | None = field(
        default=None, metadata={"wire": "session", "left_out": "dropped"}
    )
    """
    The sessions that it belongs to.
    """
    mediatype: str | None = field(default=None, metadata={"wire": "mediatype"})
    """
    The media type of the content.
    """
    filename: str | None = field(default=None, metadata={"wire": "filename", "left_out": "dropped"})
    """
    Its original file name.
    """
    body: Any | None = field(default=None, metadata={"wire": "body"})
    """
    The content, inline.
    """
    encoding: str | None = field(default=None, metadata={"wire": "encoding"})
    """
    How the body is encoded.
    """
    url: str | None = field(default=None, metadata={"wire": "url", "left_out": "dropped"})
    """
    Where external content is kept.
    """
    content_hash: str | list[str] | None = field(
        default=None, metadata={"wire": "content_hash", "left_out": "dropped"}
    )
    """
    The digest of external content.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Analysis:
    """
    Something derived from the conversation.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    What kind of analysis it is.
    """
    vendor: str | None = field(default=None, metadata={"wire": "vendor"})
    """
    Who made it.
    """
    product: str | None = field(default=None, metadata={"wire": "product", "left_out": "dropped"})
    """
    The vendor's product.
    """
    schema: str | None = field(default=None, metadata={"wire": "schema"})
    """
    A label for the body's format.
    """
    dialog: int | list[int] | None = field(default=None, metadata={"wire": "dialog"})
    """
    The dialogs analysed.
    """
    sessions: int | list[int] | None = field(
        default=None, metadata={"wire": "sessions", "left_out": "dropped"}
    )
    """
    The sessions analysed.
    """
    attachment: int | list[int] | None = field(
        default=None, metadata={"wire": "attachment", "left_out": "dropped"}
    )
    """
    The attachments analysed.
    """
    analysis: int | list[int] | None = field(
        default=None, metadata={"wire": "analysis", "left_out": "dropped"}
    )
    """
    The other analyses that it builds on.
    """
    mediatype: str | None = field(default=None, metadata={"wire": "mediatype"})
    """
    The media type of the content.
    """
    filename: str | None = field(default=None, metadata={"wire": "filename", "left_out": "dropped"})
    """
    Its original file name.
    """
    body: Any | None = field(default=None, metadata={"wire": "body"})
    """
    The content, inline.
    """
    encoding: str | None = field(default=None, metadata={"wire": "encoding"})
    """
    How the body is encoded.
    """
    url: str | None = field(default=None, metadata={"wire": "url", "left_out": "dropped"})
    """
    Where external content is kept.
    """
    content_hash: str | list[str] | None = field(
        default=None, metadata={"wire": "content_hash", "left_out": "dropped"}
    )
    """
    The digest of external content.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class RedactedString:
    """
    What one redaction marker stands for.
    """

    ref: int | None = field(default=None, metadata={"wire": "ref", "left_out": "private"})
    """
    The number in the marker.
    """
    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "private"})
    """
    What kind of data it was.
    """
    orig: str | None = field(default=None, metadata={"wire": "orig", "left_out": "private"})
    """
    The unredacted value.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Session:
    """
    A stretch of conversation among a set of parties.
    """

    start: str | None = field(default=None, metadata={"wire": "start", "left_out": "dropped"})
    """
    When it began.
    """
    duration: float | None = field(
        default=None, metadata={"wire": "duration", "left_out": "dropped"}
    )
    """
    Its length in seconds.
    """
    parties: list[int] | None = field(
        default=None, metadata={"wire": "parties", "left_out": "dropped"}
    )
    """
    The receivers. The first is the originator.
    """
    originator: int | None = field(
        default=None, metadata={"wire": "originator", "left_out": "dropped"}
    )
    """
    The party that began it, if not the first.
    """
    session_id: SessionId | None = field(
        default=None, metadata={"wire": "session_id", "left_out": "dropped"}
    )
    """
    Its identifier in the signalling protocol.
    """
    sessions: list[SessionReference] | None = field(
        default=None, metadata={"wire": "sessions", "left_out": "dropped"}
    )
    """
    Related sessions.
    """
    dialog: list[int] | None = field(default=None, metadata={"wire": "dialog"})
    """
    Its dialogs.
    """
    agent_session_id: str | None = field(
        default=None, metadata={"wire": "agent_session_id", "left_out": "dropped"}
    )
    """
    The session's id in the agent's own log.
    """
    format: str | None = field(default=None, metadata={"wire": "format", "left_out": "dropped"})
    """
    Whether the agent was interactive or autonomous.
    """
    environment: dict[str, Any] | None = field(
        default=None, metadata={"wire": "environment", "left_out": "private"}
    )
    """
    The agent's working folder, repository and sandboxes.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class PartyMeta:
    """
    Facts that tools add to a party.
    """

    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    The part played.
    """
    agent_session: AgentSession | None = field(default=None, metadata={"wire": "agent_session"})
    """
    Marks the party as an AI agent.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Dialog:
    """
    One text, recording or failed attempt. An empty object is a placeholder that keeps indices stable.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    What kind of dialog it is.
    """
    start: str | None = field(default=None, metadata={"wire": "start"})
    """
    When it began.
    """
    duration: float | None = field(
        default=None, metadata={"wire": "duration", "left_out": "dropped"}
    )
    """
    Its length in seconds.
    """
    parties: int | list[int | list[int] | None] | None = field(
        default=None, metadata={"wire": "parties"}
    )
    """
    The contributors. For a recording, one item for each channel.
    """
    originator: int | None = field(default=None, metadata={"wire": "originator"})
    """
    The sender, when not the first of parties. It left the dialog in syntax 0.5.0.
    """
    mediatype: str | None = field(default=None, metadata={"wire": "mediatype"})
    """
    The media type of the content.
    """
    filename: str | None = field(default=None, metadata={"wire": "filename", "left_out": "dropped"})
    """
    The content's original file name.
    """
    body: Any | None = field(default=None, metadata={"wire": "body"})
    """
    The content, inline.
    """
    encoding: str | None = field(default=None, metadata={"wire": "encoding"})
    """
    How the body is encoded.
    """
    url: str | None = field(default=None, metadata={"wire": "url", "left_out": "dropped"})
    """
    Where external content is kept.
    """
    content_hash: str | list[str] | None = field(
        default=None, metadata={"wire": "content_hash", "left_out": "dropped"}
    )
    """
    The digest of external content.
    """
    disposition: str | None = field(
        default=None, metadata={"wire": "disposition", "left_out": "dropped"}
    )
    """
    Why an incomplete dialog failed.
    """
    session_id: SessionId | list[SessionId | list[SessionId]] | None = field(
        default=None, metadata={"wire": "session_id", "left_out": "dropped"}
    )
    """
    Identifiers in the signalling protocol.
    """
    application: str | None = field(
        default=None, metadata={"wire": "application", "left_out": "dropped"}
    )
    """
    The program or service that carried it.
    """
    message_id: str | None = field(default=None, metadata={"wire": "message_id"})
    """
    The message's identifier in its own system.
    """
    redacted_segments: list[RedactedSegment] | None = field(
        default=None, metadata={"wire": "redacted_segments", "left_out": "dropped"}
    )
    """
    The parts of a recording that were removed.
    """
    model_id: str | None = field(default=None, metadata={"wire": "model_id"})
    """
    The model that wrote this text.
    """
    token_usage: TokenUsage | None = field(default=None, metadata={"wire": "token_usage"})
    """
    What this text used.
    """
    entry_id: str | None = field(default=None, metadata={"wire": "entry_id"})
    """
    Its id among the dialogs and events.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parent_id"})
    """
    The entry_id of the dialog or event before it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Party:
    """
    A participant.
    """

    tel: str | None = field(default=None, metadata={"wire": "tel", "left_out": "unless-kept"})
    """
    A telephone number.
    """
    sip: str | None = field(default=None, metadata={"wire": "sip", "left_out": "unless-kept"})
    """
    A SIP address.
    """
    stir: str | None = field(default=None, metadata={"wire": "stir", "left_out": "private"})
    """
    A signed token that vouches for the caller.
    """
    mailto: str | None = field(default=None, metadata={"wire": "mailto", "left_out": "unless-kept"})
    """
    An e-mail address.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The name, as free text.
    """
    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    What kind of participant it is.
    """
    did: str | None = field(default=None, metadata={"wire": "did", "left_out": "unless-kept"})
    """
    A decentralised identifier.
    """
    validation: str | None = field(
        default=None, metadata={"wire": "validation", "left_out": "unless-kept"}
    )
    """
    How the identity was checked; `none` if it was not.
    """
    gmlpos: str | None = field(default=None, metadata={"wire": "gmlpos", "left_out": "unless-kept"})
    """
    Latitude and longitude.
    """
    civicaddress: CivicAddress | None = field(
        default=None, metadata={"wire": "civicaddress", "left_out": "unless-kept"}
    )
    """
    A postal address.
    """
    uuid: str | None = field(default=None, metadata={"wire": "uuid", "left_out": "unless-kept"})
    """
    An identifier that stays the same across vCons.
    """
    org: str | None = field(default=None, metadata={"wire": "org", "left_out": "unless-kept"})
    """
    The organisation.
    """
    dept: str | None = field(default=None, metadata={"wire": "dept", "left_out": "unless-kept"})
    """
    The department.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    The part played, such as agent or customer. It left the core in syntax 0.3.0.
    """
    meta: PartyMeta | None = field(default=None, metadata={"wire": "meta"})
    """
    Facts that tools add.
    """
    agent_meta: AgentMeta | None = field(default=None, metadata={"wire": "agent_meta"})
    """
    The model behind an AI agent.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Vcon:
    """
    The unsigned form of a vCon, after draft-ietf-vcon-vcon-core-05. Real files often lack required parameters, so every attribute of the models is optional.
    """

    vcon: str | None = field(default=None, metadata={"wire": "vcon", "left_out": "dropped"})
    """
    The syntax version.
    """
    uuid: str | None = field(default=None, metadata={"wire": "uuid"})
    """
    The vCon's globally unique identity.
    """
    extensions: list[str] | None = field(
        default=None, metadata={"wire": "extensions", "left_out": "dropped"}
    )
    """
    The extensions in use.
    """
    critical: list[str] | None = field(default=None, metadata={"wire": "critical"})
    """
    The extensions without which the vCon must not be read.
    """
    created_at: str | None = field(default=None, metadata={"wire": "created_at"})
    """
    When the vCon was created.
    """
    updated_at: str | None = field(default=None, metadata={"wire": "updated_at"})
    """
    When it last changed.
    """
    subject: str | None = field(default=None, metadata={"wire": "subject"})
    """
    The topic.
    """
    redacted_from: RedactedFrom | None = field(
        default=None, metadata={"wire": "redacted_from", "left_out": "dropped"}
    )
    """
    The vCon that this one is a redaction of.
    """
    amended_from: AmendedFrom | None = field(
        default=None, metadata={"wire": "amended_from", "left_out": "dropped"}
    )
    """
    The vCon that this one adds to.
    """
    sessions: list[Session] | None = field(default=None, metadata={"wire": "sessions"})
    """
    The sessions that group the dialogs.
    """
    parties: list[Party] | None = field(default=None, metadata={"wire": "parties"})
    """
    The participants.
    """
    events: list[Event] | None = field(default=None, metadata={"wire": "events"})
    """
    What happened besides the dialogs.
    """
    dialog: list[Dialog] | None = field(default=None, metadata={"wire": "dialog"})
    """
    The texts and recordings, in order of insertion.
    """
    analysis: list[Analysis] | None = field(default=None, metadata={"wire": "analysis"})
    """
    What was derived from the conversation.
    """
    attachments: list[Attachment] | None = field(default=None, metadata={"wire": "attachments"})
    """
    Documents that accompany the conversation.
    """
    redacted_strings: list[RedactedString] | None = field(
        default=None, metadata={"wire": "redacted_strings", "left_out": "private"}
    )
    """
    What the redaction markers stand for.
    """
    recording_agent: dict[str, Any] | None = field(
        default=None, metadata={"wire": "recording_agent", "left_out": "dropped"}
    )
    """
    The program that wrote the vCon.
    """
    vcs: dict[str, Any] | None = field(
        default=None, metadata={"wire": "vcs", "left_out": "private"}
    )
    """
    The repository that the agent worked in.
    """
    file_attribution: Any | None = field(
        default=None, metadata={"wire": "file_attribution", "left_out": "private"}
    )
    """
    Which parts of which files the agent wrote.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


SessionReferenceType = Literal["child", "peer", "precursor", "breakout"]
EventType = Literal[
    "join",
    "drop",
    "hold",
    "unhold",
    "mute",
    "unmute",
    "keydown",
    "keyup",
    "consultation-start",
    "blind-transfer",
    "consultative-transfer",
    "transfer-abandoned",
    "channel-contributors",
]
PartyType = Literal["person", "bot", "organization"]
DialogType = Literal["text", "recording", "incomplete"]
DialogEncoding = Literal["none", "base64url", "json"]
DialogDisposition = Literal[
    "no-answer", "congestion", "failed", "busy", "hung-up", "voicemail-no-message"
]
AttachmentEncoding = Literal["none", "base64url", "json"]
AnalysisType = Literal["report", "sentiment", "summary", "transcript", "translation", "tts"]
AnalysisEncoding = Literal["none", "base64url", "json"]
RedactedStringType = Literal[
    "GOVT_ID_NUM",
    "FIN_ID_NUM",
    "MED_ID_NUM",
    "BIOMETRIC",
    "AUTH_DATA",
    "CONTACT_INFO",
    "LOC_INFO",
    "EMPL_INFO",
    "BELIEF_INFO",
    "UNSPECIFIED",
]
