# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class FrontMatter:
    """
    The YAML at the top of a Curtis markdown file. Marker describes the comment before each message.
    """

    curtis: str | None = field(default=None, metadata={"wire": "curtis"})
    """
    Always conversation.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The conversation's id.
    """
    created: float | None = field(default=None, metadata={"wire": "created"})
    """
    Its createdAt.
    """
    updated: float | None = field(default=None, metadata={"wire": "updated"})
    """
    Its updatedAt.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Its provider.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    Its model.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    leader or follower.
    """
    leader_id: str | None = field(default=None, metadata={"wire": "leaderId"})
    """
    The conversation that started this one.
    """
    agent_id: str | None = field(default=None, metadata={"wire": "agentId"})
    """
    The agent that held it.
    """
    skill_ids: list[str] | None = field(default=None, metadata={"wire": "skillIds"})
    """
    The skills that were active.
    """
    curtmap: str | None = field(default=None, metadata={"wire": "curtmap"})
    """
    curtmap's own key: the JSON of a FileExtras.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class FileExtras:
    """
    What the Curtis app's front matter cannot hold.
    """

    v: int = field(metadata={"wire": "v"})
    """
    The version of curtmap's keys, here and in the markers. It is 2 if a marker has runs, renamed or copies, and otherwise 1.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The exact title, if the heading cannot show it. An edited heading wins.
    """
    envelope: dict[str, Any] | None = field(default=None, metadata={"wire": "envelope"})
    """
    The optional members of the envelope.
    """
    conversation: dict[str, Any] | None = field(default=None, metadata={"wire": "conversation"})
    """
    The conversation's other members.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Patch:
    """
    A place where the text differs from the content: white space at an edge, a carriage return, a lone surrogate, a NUL, or what would read as a marker.
    """

    at: int = field(metadata={"wire": "at"})
    """
    Where in the text, in code points.
    """
    cut: int = field(metadata={"wire": "cut"})
    """
    How many code points to take out.
    """
    put: str = field(metadata={"wire": "put"})
    """
    What to put there.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageExtras:
    """
    What the Curtis app's marker and text cannot hold.
    """

    fields: dict[str, Any] | None = field(default=None, metadata={"wire": "fields"})
    """
    The message's other members.
    """
    crc: int | None = field(default=None, metadata={"wire": "crc"})
    """
    The CRC-32 of the UTF-8 text below the marker. If it has been edited, the patches do not apply.
    """
    patches: list[Patch] | None = field(default=None, metadata={"wire": "patches"})
    """
    How to get the exact content from that text.
    """
    runs: str | None = field(default=None, metadata={"wire": "runs"})
    """
    Since version 2. What each LF and U+FFFD of the patched text stands for, in order, such as `1200 CRLF,1 LF,2 CR,3 U+0000`.
    """
    renamed: list[str] | None = field(default=None, metadata={"wire": "renamed"})
    """
    Since version 2. Which of the marker's tool_calls, tool_call_id and tool_error are the message's toolCalls, toolCallId and isError.
    """
    copies: dict[str, Any] | None = field(default=None, metadata={"wire": "copies"})
    """
    Since version 2. The marker's keys that only restate fields for the Curtis app, each with the CRC-32 of its compact JSON with sorted keys. One is read only if it has been edited.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Marker:
    """
    The JSON in the comment that opens a message.
    """

    role: Literal["user", "assistant", "system", "tool"] = field(metadata={"wire": "role"})
    """
    Its role. The heading above is only for the eye.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id.
    """
    ts: float | None = field(default=None, metadata={"wire": "ts"})
    """
    Its timestamp.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Who served the model.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model.
    """
    agent_id: str | None = field(default=None, metadata={"wire": "agentId"})
    """
    The agent that wrote it.
    """
    cost: float | None = field(default=None, metadata={"wire": "cost"})
    """
    What it cost.
    """
    tokens: dict[str, Any] | None = field(default=None, metadata={"wire": "tokens"})
    """
    promptTokens, completionTokens and totalTokens.
    """
    images: list[str] | None = field(default=None, metadata={"wire": "images"})
    """
    Data URIs, or paths in the user's notes.
    """
    attached_notes: list[str] | None = field(default=None, metadata={"wire": "attachedNotes"})
    """
    The notes that were attached.
    """
    tool_calls: list[dict[str, Any]] | None = field(default=None, metadata={"wire": "tool_calls"})
    """
    Tool calls, in the Curtis app's spelling.
    """
    tool_call_id: str | None = field(default=None, metadata={"wire": "tool_call_id"})
    """
    The call that it answers, in that spelling.
    """
    tool_error: bool | None = field(default=None, metadata={"wire": "tool_error"})
    """
    Whether the tool failed.
    """
    mem: list[str] | None = field(default=None, metadata={"wire": "mem"})
    """
    Its memoriesUsedIds.
    """
    curtmap: MessageExtras | None = field(default=None, metadata={"wire": "curtmap"})
    """
    curtmap's own key.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
