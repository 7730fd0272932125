# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class Header:
    """
    The first line of a transcript. A trimmed transcript may lack it.
    """

    type: Literal["session"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    version: int | None = field(default=None, metadata={"wire": "version", "left_out": "dropped"})
    """
    The version of the transcript format.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The session's id.
    """
    timestamp: str | float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When the session began.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd", "left_out": "unless-kept"})
    """
    The agent's working folder.
    """
    parent_session: str | None = field(
        default=None, metadata={"wire": "parentSession", "left_out": "private"}
    )
    """
    The path of the transcript that this one was forked from.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Link:
    """
    What every line but the header has: its place in the tree.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The entry's id within the session.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parentId"})
    """
    The entry before it. Null starts a tree; if absent, the entry follows the live tip.
    """
    timestamp: str | float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When the line was written.
    """
    append_mode: str | bool | None = field(default=None, metadata={"wire": "appendMode"})
    """
    `side` for an entry that stays off the live branch.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ModelChange(Link):
    """
    The model that the session starts with.
    """

    type: Literal["model_change"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Who serves it.
    """
    model_id: str | None = field(default=None, metadata={"wire": "modelId"})
    """
    The model.
    """


@define(kw_only=True, repr=False)
class ThinkingLevelChange(Link):
    """
    A change of the reasoning effort.
    """

    type: Literal["thinking_level_change"] = field(metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """
    thinking_level: str | None = field(
        default=None, metadata={"wire": "thinkingLevel", "left_out": "dropped"}
    )
    """
    The new level.
    """


@define(kw_only=True, repr=False)
class CustomData:
    """
    A custom entry's payload.
    """

    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    In a model-snapshot, who serves the model.
    """
    model_id: str | None = field(default=None, metadata={"wire": "modelId"})
    """
    In a model-snapshot, the model.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Reset(Link):
    """
    A new conversation begins within the session.
    """

    type: Literal["reset"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    reason: str | None = field(default=None, metadata={"wire": "reason", "left_out": "dropped"})
    """
    What caused it.
    """
    first_kept_entry_id: str | None = field(
        default=None, metadata={"wire": "firstKeptEntryId", "left_out": "dropped"}
    )
    """
    The first earlier entry that is still shown.
    """


@define(kw_only=True, repr=False)
class Leaf(Link):
    """
    The live tip moves.
    """

    type: Literal["leaf"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    target_id: str | None = field(default=None, metadata={"wire": "targetId"})
    """
    The new tip. Null empties the conversation.
    """
    append_parent_id: str | None = field(default=None, metadata={"wire": "appendParentId"})
    """
    The parent that the next line will name.
    """


@define(kw_only=True, repr=False)
class Label(Link):
    """
    A bookmark.
    """

    type: Literal["label"] = field(metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """
    target_id: str | None = field(
        default=None, metadata={"wire": "targetId", "left_out": "dropped"}
    )
    """
    The entry marked.
    """
    label: str | None = field(default=None, metadata={"wire": "label", "left_out": "private"})
    """
    The bookmark's text.
    """


@define(kw_only=True, repr=False)
class SessionInfo(Link):
    """
    The session was named.
    """

    type: Literal["session_info"] = field(metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """
    name: str | None = field(default=None, metadata={"wire": "name", "left_out": "unless-kept"})
    """
    The name.
    """


@define(kw_only=True, repr=False)
class UnknownEntry(Link):
    """
    A line of another kind, or a damaged one. It can still be a link in the tree.
    """

    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """


@define(kw_only=True, repr=False)
class Provenance:
    """
    Where a user turn came from.
    """

    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    The kind of source.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Media:
    """
    A file in the state folder's media/inbound.
    """

    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    Its address, as media://inbound/NAME.
    """
    path: str | None = field(default=None, metadata={"wire": "path"})
    """
    Its path.
    """
    content_type: str | None = field(
        default=None, metadata={"wire": "contentType", "left_out": "dropped"}
    )
    """
    Its media type.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Cost:
    """
    The cost of one reply in US dollars.
    """

    input: float | None = field(default=None, metadata={"wire": "input"})
    """
    Of the tokens read.
    """
    output: float | None = field(default=None, metadata={"wire": "output"})
    """
    Of the tokens written.
    """
    cache_read: float | None = field(default=None, metadata={"wire": "cacheRead"})
    """
    Of reading the cache.
    """
    cache_write: float | None = field(default=None, metadata={"wire": "cacheWrite"})
    """
    Of writing to the cache.
    """
    total: float | None = field(default=None, metadata={"wire": "total"})
    """
    In all.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class BashExecution:
    """
    A shell command that the user ran.
    """

    role: Literal["bashExecution"] = field(metadata={"wire": "role"})
    """
    Who speaks.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch milliseconds.
    """
    command: str | None = field(default=None, metadata={"wire": "command"})
    """
    The command.
    """
    output: str | None = field(default=None, metadata={"wire": "output"})
    """
    What it printed.
    """
    exit_code: int | None = field(default=None, metadata={"wire": "exitCode"})
    """
    Its exit code.
    """
    cancelled: bool | None = field(default=None, metadata={"wire": "cancelled"})
    """
    Whether it was stopped.
    """
    truncated: bool | None = field(
        default=None, metadata={"wire": "truncated", "left_out": "dropped"}
    )
    """
    Whether the output was cut.
    """
    full_output_path: str | None = field(
        default=None, metadata={"wire": "fullOutputPath", "left_out": "private"}
    )
    """
    Where the whole output was saved.
    """
    openclaw: dict[str, Any] | None = field(
        default=None, metadata={"wire": "__openclaw", "left_out": "private"}
    )
    """
    Facts about the sender and the run.
    """
    display: bool | None = field(default=None, metadata={"wire": "display"})
    """
    False if OpenClaw hides the message.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class UnknownMessage:
    """
    A message of another role.
    """

    role: str | None = field(default=None, metadata={"wire": "role", "left_out": "dropped"})
    """
    Who speaks.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TextBlock:
    """
    Text.
    """

    type: Literal["text"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    text: str = field(metadata={"wire": "text"})
    """
    The text.
    """
    text_signature: str | None = field(
        default=None, metadata={"wire": "textSignature", "left_out": "dropped"}
    )
    """
    The provider's note on the text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ThinkingBlock:
    """
    Reasoning.
    """

    type: Literal["thinking"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    thinking: str = field(metadata={"wire": "thinking"})
    """
    The reasoning.
    """
    thinking_signature: str | None = field(
        default=None, metadata={"wire": "thinkingSignature", "left_out": "dropped"}
    )
    """
    The provider's seal on it.
    """
    redacted: bool | None = field(default=None, metadata={"wire": "redacted"})
    """
    Whether the provider withheld it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ToolCallBlock:
    """
    A call to a tool.
    """

    type: Literal["toolCall"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments.
    """
    thought_signature: str | None = field(
        default=None, metadata={"wire": "thoughtSignature", "left_out": "dropped"}
    )
    """
    The provider's seal on the call.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    The arguments, as the Codex runtime repeats them.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImageBlock:
    """
    An image, inline or by its address.
    """

    type: Literal["image"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    data: str | None = field(default=None, metadata={"wire": "data"})
    """
    The image in base64.
    """
    mime_type: str | None = field(default=None, metadata={"wire": "mimeType"})
    """
    Its media type.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    The address of an image that is not inline.
    """
    open_url: str | None = field(default=None, metadata={"wire": "openUrl", "left_out": "private"})
    """
    The address at which it opens.
    """
    artifact_id: str | None = field(
        default=None, metadata={"wire": "artifactId", "left_out": "private"}
    )
    """
    The gateway's id for it.
    """
    alt: str | None = field(default=None, metadata={"wire": "alt", "left_out": "private"})
    """
    Its file name.
    """
    width: float | None = field(default=None, metadata={"wire": "width", "left_out": "dropped"})
    """
    Its width in pixels.
    """
    height: float | None = field(default=None, metadata={"wire": "height", "left_out": "dropped"})
    """
    Its height in pixels.
    """
    size_bytes: float | None = field(
        default=None, metadata={"wire": "sizeBytes", "left_out": "dropped"}
    )
    """
    Its size.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class UnknownBlock:
    """
    A block of another kind, or a damaged one.
    """

    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of block.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Origin:
    """
    Where a session came from.
    """

    surface: str | None = field(default=None, metadata={"wire": "surface"})
    """
    The kind of channel, such as discord.
    """
    label: Any | None = field(default=None, metadata={"wire": "label", "left_out": "private"})
    """
    The sender's or group's name.
    """
    from_: Any | None = field(default=None, metadata={"wire": "from", "left_out": "private"})
    """
    The sender's id.
    """
    to: Any | None = field(default=None, metadata={"wire": "to", "left_out": "private"})
    """
    The recipient's id.
    """
    account_id: Any | None = field(
        default=None, metadata={"wire": "accountId", "left_out": "private"}
    )
    """
    The account used.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Delivery:
    """
    Routing, in current versions.
    """

    origin: Origin | None = field(default=None, metadata={"wire": "origin"})
    """
    Where the session came from.
    """
    route: Any | None = field(default=None, metadata={"wire": "route", "left_out": "private"})
    """
    Where replies go.
    """
    context: Any | None = field(default=None, metadata={"wire": "context", "left_out": "private"})
    """
    Where the last reply went.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ColdRow:
    """
    An archived row of transcript_events.
    """

    seq: int = field(metadata={"wire": "seq"})
    """
    Its position in the transcript.
    """
    event_json: str = field(metadata={"wire": "event_json"})
    """
    The line, as JSON text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    The members that a message from OpenClaw has besides those of .curt.
    """

    sender_name: str | None = field(default=None, metadata={"wire": "senderName"})
    """
    The sender's name, with --keep-private.
    """
    hidden: bool | None = field(default=None, metadata={"wire": "hidden"})
    """
    True if OpenClaw does not display the message.
    """
    displayed_text: str | None = field(default=None, metadata={"wire": "displayedText"})
    """
    The text of a reply as it was displayed, if that says something that `content` does not.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Surface:
    """
    The kind of session.
    """

    surface: str | None = field(default=None, metadata={"wire": "surface"})
    """
    The kind of channel.
    """
    chat_type: str | None = field(default=None, metadata={"wire": "chatType"})
    """
    Direct, group or channel.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    How the last run ended.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class RunTokens:
    """
    The tokens of the last run.
    """

    input_tokens: float | None = field(default=None, metadata={"wire": "inputTokens"})
    """
    Read.
    """
    output_tokens: float | None = field(default=None, metadata={"wire": "outputTokens"})
    """
    Written.
    """
    cache_read: float | None = field(default=None, metadata={"wire": "cacheRead"})
    """
    Read from the cache.
    """
    cache_write: float | None = field(default=None, metadata={"wire": "cacheWrite"})
    """
    Written to the cache.
    """
    total_tokens: float | None = field(default=None, metadata={"wire": "totalTokens"})
    """
    The size of the context.
    """
    total_tokens_fresh: bool | None = field(default=None, metadata={"wire": "totalTokensFresh"})
    """
    Whether totalTokens is up to date.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Subagent:
    """
    A subagent's place.
    """

    spawn_depth: float | None = field(default=None, metadata={"wire": "spawnDepth"})
    """
    How many agents stand above it.
    """
    spawned_by: str | None = field(default=None, metadata={"wire": "spawnedBy"})
    """
    The id of the conversation that started it.
    """
    subagent_role: str | None = field(default=None, metadata={"wire": "subagentRole"})
    """
    Its role.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Compactions:
    """
    How often the context was summarised.
    """

    count: int = field(metadata={"wire": "count"})
    """
    The number of compactions.
    """
    tokens_before: list[float] = field(metadata={"wire": "tokensBefore"})
    """
    The size of the context before each one in the transcript.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class CustomEntry(Link):
    """
    State that the gateway or a plugin keeps for itself.
    """

    type: Literal["custom"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    custom_type: str | None = field(default=None, metadata={"wire": "customType"})
    """
    What it records.
    """
    data: CustomData | None = field(default=None, metadata={"wire": "data"})
    """
    The payload.
    """


@define(kw_only=True, repr=False)
class UserFacts:
    """
    What the gateway knows about a user turn.
    """

    media: list[Media] | None = field(default=None, metadata={"wire": "media"})
    """
    The attached files.
    """
    sender_id: str | None = field(
        default=None, metadata={"wire": "senderId", "left_out": "private"}
    )
    """
    The sender's id on the channel.
    """
    sender_name: str | None = field(
        default=None, metadata={"wire": "senderName", "left_out": "unless-kept"}
    )
    """
    The sender's name.
    """
    sender_username: str | None = field(
        default=None, metadata={"wire": "senderUsername", "left_out": "private"}
    )
    """
    The sender's handle.
    """
    sender_identity: Any | None = field(
        default=None, metadata={"wire": "senderIdentity", "left_out": "private"}
    )
    """
    The sender's profile.
    """
    sender_is_owner: bool | None = field(
        default=None, metadata={"wire": "senderIsOwner", "left_out": "private"}
    )
    """
    Whether the sender owns the gateway.
    """
    transport: Any | None = field(
        default=None, metadata={"wire": "transport", "left_out": "private"}
    )
    """
    The client that was used.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Usage:
    """
    What one reply used.
    """

    input: float | None = field(default=None, metadata={"wire": "input"})
    """
    Tokens read, without those from the cache.
    """
    output: float | None = field(default=None, metadata={"wire": "output"})
    """
    Tokens written.
    """
    cache_read: float | None = field(default=None, metadata={"wire": "cacheRead"})
    """
    Tokens read from the cache.
    """
    cache_write: float | None = field(default=None, metadata={"wire": "cacheWrite"})
    """
    Tokens written to the cache.
    """
    reasoning_tokens: float | None = field(default=None, metadata={"wire": "reasoningTokens"})
    """
    Tokens of reasoning.
    """
    total_tokens: float | None = field(default=None, metadata={"wire": "totalTokens"})
    """
    All tokens.
    """
    cost: Cost | None = field(default=None, metadata={"wire": "cost"})
    """
    The cost in US dollars.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ToolResultBlock:
    """
    A tool's output, as the Codex runtime writes it.
    """

    type: Literal["toolResult", "tool_result"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The output.
    """
    content: str | list[TextBlock | ImageBlock | UnknownBlock] | None = field(
        default=None, metadata={"wire": "content"}
    )
    """
    The output, which usually repeats `text`.
    """
    tool_call_id: str | None = field(default=None, metadata={"wire": "toolCallId"})
    """
    The call that it answers.
    """
    id: str | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The call's id again.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "isError"})
    """
    Whether the tool failed.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class IndexEntry:
    """
    What the index says about a key's current session. The key itself is private.
    """

    session_id: str | None = field(default=None, metadata={"wire": "sessionId"})
    """
    The session's id.
    """
    session_file: str | None = field(default=None, metadata={"wire": "sessionFile"})
    """
    The transcript's path on the gateway's host.
    """
    started_at: float | None = field(default=None, metadata={"wire": "startedAt"})
    """
    When the last run began.
    """
    ended_at: float | None = field(default=None, metadata={"wire": "endedAt"})
    """
    When the last run ended.
    """
    session_started_at: float | None = field(
        default=None, metadata={"wire": "sessionStartedAt", "left_out": "dropped"}
    )
    """
    When the session began.
    """
    created_at: float | None = field(
        default=None, metadata={"wire": "createdAt", "left_out": "dropped"}
    )
    """
    When the key was first used.
    """
    updated_at: float | None = field(
        default=None, metadata={"wire": "updatedAt", "left_out": "dropped"}
    )
    """
    When the entry last changed.
    """
    last_interaction_at: float | None = field(
        default=None, metadata={"wire": "lastInteractionAt", "left_out": "dropped"}
    )
    """
    When the user last wrote.
    """
    runtime_ms: float | None = field(
        default=None, metadata={"wire": "runtimeMs", "left_out": "dropped"}
    )
    """
    How long the last run took.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    How the last run ended.
    """
    chat_type: str | None = field(default=None, metadata={"wire": "chatType"})
    """
    Direct, group or channel.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model.
    """
    model_provider: str | None = field(default=None, metadata={"wire": "modelProvider"})
    """
    Who serves it.
    """
    thinking_level: str | None = field(
        default=None, metadata={"wire": "thinkingLevel", "left_out": "dropped"}
    )
    """
    The reasoning effort.
    """
    input_tokens: float | None = field(default=None, metadata={"wire": "inputTokens"})
    """
    Tokens that the last run read.
    """
    output_tokens: float | None = field(default=None, metadata={"wire": "outputTokens"})
    """
    Tokens that the last run wrote.
    """
    cache_read: float | None = field(default=None, metadata={"wire": "cacheRead"})
    """
    Tokens that the last run read from the cache.
    """
    cache_write: float | None = field(default=None, metadata={"wire": "cacheWrite"})
    """
    Tokens that the last run wrote to the cache.
    """
    total_tokens: float | None = field(default=None, metadata={"wire": "totalTokens"})
    """
    The size of the context.
    """
    total_tokens_fresh: bool | None = field(default=None, metadata={"wire": "totalTokensFresh"})
    """
    Whether totalTokens is up to date.
    """
    estimated_cost_usd: float | None = field(default=None, metadata={"wire": "estimatedCostUsd"})
    """
    What the last run cost.
    """
    compaction_count: int | None = field(default=None, metadata={"wire": "compactionCount"})
    """
    How often the session was compacted.
    """
    spawn_depth: float | None = field(default=None, metadata={"wire": "spawnDepth"})
    """
    How many agents stand above this one.
    """
    spawned_by: str | None = field(default=None, metadata={"wire": "spawnedBy"})
    """
    The key of the session that started this one.
    """
    subagent_role: str | None = field(default=None, metadata={"wire": "subagentRole"})
    """
    The subagent's role.
    """
    label: str | None = field(default=None, metadata={"wire": "label", "left_out": "unless-kept"})
    """
    The name that the user gave the session.
    """
    display_name: str | None = field(
        default=None, metadata={"wire": "displayName", "left_out": "unless-kept"}
    )
    """
    A group's name, or a generated title.
    """
    subject: str | None = field(
        default=None, metadata={"wire": "subject", "left_out": "unless-kept"}
    )
    """
    A group's subject.
    """
    origin: Origin | None = field(default=None, metadata={"wire": "origin"})
    """
    Where the session came from.
    """
    delivery: Delivery | None = field(default=None, metadata={"wire": "delivery"})
    """
    All routing, in current versions.
    """
    route: Any | None = field(default=None, metadata={"wire": "route", "left_out": "private"})
    """
    Where replies go.
    """
    delivery_context: Any | None = field(
        default=None, metadata={"wire": "deliveryContext", "left_out": "private"}
    )
    """
    Where the last reply went.
    """
    last_to: Any | None = field(default=None, metadata={"wire": "lastTo", "left_out": "private"})
    """
    The last recipient.
    """
    last_account_id: Any | None = field(
        default=None, metadata={"wire": "lastAccountId", "left_out": "private"}
    )
    """
    The last account used.
    """
    parent_session_key: Any | None = field(
        default=None, metadata={"wire": "parentSessionKey", "left_out": "private"}
    )
    """
    The key of the session that this one came from.
    """
    created_actor: Any | None = field(
        default=None, metadata={"wire": "createdActor", "left_out": "private"}
    )
    """
    Who created the session.
    """
    skills_snapshot: Any | None = field(
        default=None, metadata={"wire": "skillsSnapshot", "left_out": "private"}
    )
    """
    The skills and their prompts.
    """
    system_prompt_report: Any | None = field(
        default=None, metadata={"wire": "systemPromptReport", "left_out": "private"}
    )
    """
    What the system prompt held.
    """
    spawned_workspace_dir: Any | None = field(
        default=None, metadata={"wire": "spawnedWorkspaceDir", "left_out": "private"}
    )
    """
    A subagent's working folder.
    """
    fork_source: Any | None = field(
        default=None, metadata={"wire": "forkSource", "left_out": "private"}
    )
    """
    The session and entry that this one was forked from.
    """
    compaction_checkpoints: Any | None = field(
        default=None, metadata={"wire": "compactionCheckpoints", "left_out": "private"}
    )
    """
    Summaries from past compactions.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ColdRecord:
    """
    One line of a cold-storage archive.
    """

    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    Only `event` lines hold the transcript.
    """
    row: ColdRow | None = field(default=None, metadata={"wire": "row"})
    """
    The archived row.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    The members that a conversation from OpenClaw has besides those of .curt.
    """

    openclaw: Surface | None = field(default=None, metadata={"wire": "openclaw"})
    """
    The kind of session.
    """
    openclaw_tokens: RunTokens | None = field(default=None, metadata={"wire": "openclawTokens"})
    """
    The tokens of the last run, not of the whole conversation.
    """
    openclaw_cost_usd: float | None = field(default=None, metadata={"wire": "openclawCostUsd"})
    """
    The cost of the last run, not of the whole conversation.
    """
    openclaw_subagent: Subagent | None = field(default=None, metadata={"wire": "openclawSubagent"})
    """
    Present for a subagent.
    """
    openclaw_compactions: Compactions | None = field(
        default=None, metadata={"wire": "openclawCompactions"}
    )
    """
    Present once the session was compacted.
    """
    pi_compactions: Compactions | None = field(default=None, metadata={"wire": "piCompactions"})
    """
    The same, for a session of Pi.
    """
    openclaw_names: list[str] | None = field(default=None, metadata={"wire": "openclawNames"})
    """
    The session's names. Only with --keep-private.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd"})
    """
    The working folder, with --keep-private.
    """
    leader_tool_call_id: str | None = field(default=None, metadata={"wire": "leaderToolCallId"})
    """
    The leader's tool call that started this subagent.
    """
    openclaw_joined_at: list[float] | None = field(
        default=None, metadata={"wire": "openclawJoinedAt"}
    )
    """
    In a file of several sessions, when each of the others first says something of its own.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Compaction(Link):
    """
    Earlier turns were summarised for the model. They stay in the transcript.
    """

    type: Literal["compaction"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    summary: str | None = field(default=None, metadata={"wire": "summary", "left_out": "private"})
    """
    The summary.
    """
    first_kept_entry_id: str | None = field(
        default=None, metadata={"wire": "firstKeptEntryId", "left_out": "dropped"}
    )
    """
    The first entry that the model still sees.
    """
    tokens_before: float | None = field(default=None, metadata={"wire": "tokensBefore"})
    """
    The size of the context before.
    """
    tokens_after: float | None = field(
        default=None, metadata={"wire": "tokensAfter", "left_out": "dropped"}
    )
    """
    Its size after.
    """
    details: Any | None = field(default=None, metadata={"wire": "details", "left_out": "private"})
    """
    The files that were read and changed.
    """
    from_hook: bool | None = field(
        default=None, metadata={"wire": "fromHook", "left_out": "dropped"}
    )
    """
    Whether a plugin made the summary.
    """
    usage: Usage | None = field(default=None, metadata={"wire": "usage"})
    """
    What writing the summary used.
    """


@define(kw_only=True, repr=False)
class BranchSummary(Link):
    """
    A summary of an abandoned branch.
    """

    type: Literal["branch_summary"] = field(metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """
    from_id: str | None = field(default=None, metadata={"wire": "fromId", "left_out": "dropped"})
    """
    The tip of that branch.
    """
    summary: str | None = field(default=None, metadata={"wire": "summary", "left_out": "private"})
    """
    The summary.
    """
    details: Any | None = field(default=None, metadata={"wire": "details", "left_out": "private"})
    """
    The files that were read and changed.
    """
    from_hook: bool | None = field(
        default=None, metadata={"wire": "fromHook", "left_out": "dropped"}
    )
    """
    Whether a plugin made the summary.
    """
    usage: Usage | None = field(default=None, metadata={"wire": "usage"})
    """
    What writing the summary used.
    """


Block: TypeAlias = (
    TextBlock | ThinkingBlock | ToolCallBlock | ToolResultBlock | ImageBlock | UnknownBlock
)


@define(kw_only=True, repr=False)
class CustomMessageEntry(Link):
    """
    Text that a plugin put before the model.
    """

    type: Literal["custom_message"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    custom_type: str | None = field(
        default=None, metadata={"wire": "customType", "left_out": "dropped"}
    )
    """
    What kind of text.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    display: bool | None = field(default=None, metadata={"wire": "display"})
    """
    Whether the user saw it.
    """
    details: Any | None = field(default=None, metadata={"wire": "details", "left_out": "private"})
    """
    The plugin's own data.
    """


@define(kw_only=True, repr=False)
class UserMessage:
    """
    What the user sent, or the gateway in the user's place.
    """

    role: Literal["user"] = field(metadata={"wire": "role"})
    """
    Who speaks.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch milliseconds.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    The text and images.
    """
    idempotency_key: str | None = field(
        default=None, metadata={"wire": "idempotencyKey", "left_out": "private"}
    )
    """
    Guards against double delivery.
    """
    provenance: Provenance | None = field(default=None, metadata={"wire": "provenance"})
    """
    Where the turn came from.
    """
    runtime_context_carrier: bool | None = field(
        default=None, metadata={"wire": "runtimeContextCarrier"}
    )
    """
    Marks a turn that only carries context.
    """
    openclaw: UserFacts | None = field(default=None, metadata={"wire": "__openclaw"})
    """
    Facts about the sender.
    """
    media_path: str | None = field(default=None, metadata={"wire": "MediaPath"})
    """
    The path of an attached file.
    """
    media_paths: list[str] | None = field(default=None, metadata={"wire": "MediaPaths"})
    """
    The paths of the attached files.
    """
    media_type: str | None = field(
        default=None, metadata={"wire": "MediaType", "left_out": "private"}
    )
    """
    The attached file's media type.
    """
    media_types: list[str] | None = field(
        default=None, metadata={"wire": "MediaTypes", "left_out": "private"}
    )
    """
    The attached files' media types.
    """
    display: bool | None = field(default=None, metadata={"wire": "display"})
    """
    False if OpenClaw hides the message.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class AssistantMessage:
    """
    A reply from the model, or one that the gateway wrote.
    """

    role: Literal["assistant"] = field(metadata={"wire": "role"})
    """
    Who speaks.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch milliseconds.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    Text, reasoning and tool calls.
    """
    api: str | None = field(default=None, metadata={"wire": "api", "left_out": "private"})
    """
    The protocol used.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Who served the model; `openclaw` for the gateway.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model.
    """
    usage: Usage | None = field(default=None, metadata={"wire": "usage"})
    """
    What the reply used.
    """
    stop_reason: str | None = field(default=None, metadata={"wire": "stopReason"})
    """
    Why it ended.
    """
    error_message: str | None = field(default=None, metadata={"wire": "errorMessage"})
    """
    The provider's error.
    """
    response_id: str | None = field(
        default=None, metadata={"wire": "responseId", "left_out": "private"}
    )
    """
    The provider's id for the reply.
    """
    idempotency_key: str | None = field(
        default=None, metadata={"wire": "idempotencyKey", "left_out": "private"}
    )
    """
    Guards against double delivery.
    """
    response_model: str | None = field(
        default=None, metadata={"wire": "responseModel", "left_out": "dropped"}
    )
    """
    The model as the provider named it.
    """
    error_code: Any | None = field(
        default=None, metadata={"wire": "errorCode", "left_out": "dropped"}
    )
    """
    The error's code.
    """
    error_type: str | None = field(
        default=None, metadata={"wire": "errorType", "left_out": "dropped"}
    )
    """
    The error's kind.
    """
    error_body: Any | None = field(
        default=None, metadata={"wire": "errorBody", "left_out": "private"}
    )
    """
    The provider's raw response.
    """
    diagnostics: Any | None = field(
        default=None, metadata={"wire": "diagnostics", "left_out": "private"}
    )
    """
    Details of a failure.
    """
    provider_replay: Any | None = field(
        default=None, metadata={"wire": "providerReplay", "left_out": "private"}
    )
    """
    State for sending the turn again.
    """
    openclaw_abort: Any | None = field(
        default=None, metadata={"wire": "openclawAbort", "left_out": "dropped"}
    )
    """
    Marks the gateway's copy of an aborted reply.
    """
    openclaw_display_content: list[Block] | None = field(
        default=None, metadata={"wire": "openclawDisplayContent"}
    )
    """
    The content as it was displayed, with the files that the agent sent.
    """
    openclaw_delivery: Any | None = field(
        default=None, metadata={"wire": "openclawDelivery", "left_out": "private"}
    )
    """
    Where the reply was sent.
    """
    turn_id: str | None = field(default=None, metadata={"wire": "turnId", "left_out": "private"})
    """
    The turn's id.
    """
    openclaw: dict[str, Any] | None = field(
        default=None, metadata={"wire": "__openclaw", "left_out": "private"}
    )
    """
    Facts about the sender and the run.
    """
    display: bool | None = field(default=None, metadata={"wire": "display"})
    """
    False if OpenClaw hides the message.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ToolResultMessage:
    """
    What a tool returned.
    """

    role: Literal["toolResult"] = field(metadata={"wire": "role"})
    """
    Who speaks.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch milliseconds.
    """
    tool_call_id: str | None = field(default=None, metadata={"wire": "toolCallId"})
    """
    The call that it answers.
    """
    tool_name: str | None = field(default=None, metadata={"wire": "toolName"})
    """
    The tool.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    The text and images.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "isError"})
    """
    Whether the tool failed.
    """
    details: Any | None = field(default=None, metadata={"wire": "details", "left_out": "private"})
    """
    Paths, session keys and other state.
    """
    openclaw: dict[str, Any] | None = field(
        default=None, metadata={"wire": "__openclaw", "left_out": "private"}
    )
    """
    Facts about the sender and the run.
    """
    display: bool | None = field(default=None, metadata={"wire": "display"})
    """
    False if OpenClaw hides the message.
    """
    usage: Usage | None = field(default=None, metadata={"wire": "usage"})
    """
    What the tool's own requests used.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class CustomMessage:
    """
    Text from the gateway or a plugin.
    """

    role: Literal["custom", "hookMessage"] = field(metadata={"wire": "role"})
    """
    Who speaks.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch milliseconds.
    """
    custom_type: str | None = field(
        default=None, metadata={"wire": "customType", "left_out": "dropped"}
    )
    """
    What kind of text.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    display: bool | None = field(default=None, metadata={"wire": "display"})
    """
    Whether the user saw it.
    """
    exclude_from_context: bool | None = field(
        default=None, metadata={"wire": "excludeFromContext", "left_out": "dropped"}
    )
    """
    Whether it was kept from the model.
    """
    details: Any | None = field(default=None, metadata={"wire": "details", "left_out": "private"})
    """
    The plugin's own data.
    """
    openclaw: dict[str, Any] | None = field(
        default=None, metadata={"wire": "__openclaw", "left_out": "private"}
    )
    """
    Facts about the sender and the run.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageEntry(Link):
    """
    A message.
    """

    type: Literal["message"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    message: (
        UserMessage
        | AssistantMessage
        | ToolResultMessage
        | CustomMessage
        | BashExecution
        | UnknownMessage
    ) = field(metadata={"wire": "message"})
    """
    The message.
    """


Line: TypeAlias = (
    Header
    | MessageEntry
    | ModelChange
    | ThinkingLevelChange
    | CustomEntry
    | Compaction
    | Reset
    | Leaf
    | CustomMessageEntry
    | BranchSummary
    | Label
    | SessionInfo
    | UnknownEntry
)
