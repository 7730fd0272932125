# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class ToolCall:
    """
    A model's request to run a tool.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    What the result's toolCallId refers to.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments: any JSON value.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConsensusReceipt:
    """
    Signed data, which must pass through unchanged.
    """

    payload: Any | None = field(default=None, metadata={"wire": "payload"})
    """
    What was signed.
    """
    algorithm: str | None = field(default=None, metadata={"wire": "algorithm"})
    """
    The signature algorithm.
    """
    public_key: str | None = field(default=None, metadata={"wire": "public_key"})
    """
    The signer's key.
    """
    signature: str | None = field(default=None, metadata={"wire": "signature"})
    """
    The signature.
    """
    payload_hash: str | None = field(default=None, metadata={"wire": "payload_hash"})
    """
    The payload's digest.
    """
    signed_at: str | float | None = field(default=None, metadata={"wire": "signed_at"})
    """
    When it was signed.
    """
    metadata: dict[str, Any] | None = field(default=None, metadata={"wire": "metadata"})
    """
    Anything else that the signer recorded.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConsensusTranscript:
    """
    A transcript that a receipt covers.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The transcript's id.
    """
    sha256: str | None = field(default=None, metadata={"wire": "sha256"})
    """
    Its digest.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Message:
    """
    One turn.
    """

    id: str = field(metadata={"wire": "id"})
    """
    The message's identity. It may be empty or repeat.
    """
    role: Literal["user", "assistant", "system", "tool"] = field(metadata={"wire": "role"})
    """
    Who speaks.
    """
    content: str = field(metadata={"wire": "content"})
    """
    The text. Inline images are data URIs, set off by blank lines.
    """
    timestamp: float = field(metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch milliseconds.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that wrote it.
    """
    thinking: str | None = field(default=None, metadata={"wire": "thinking"})
    """
    The model's reasoning.
    """
    tool_calls: list[ToolCall] | None = field(default=None, metadata={"wire": "toolCalls"})
    """
    The tools that the model called, in order.
    """
    usage: dict[str, Any] | None = field(default=None, metadata={"wire": "usage"})
    """
    Usage exactly as the source recorded it.
    """
    tokens: dict[str, Any] | None = field(default=None, metadata={"wire": "tokens"})
    """
    Token counts. The keys are not fixed; input and output are the usual ones.
    """
    cost: float | None = field(default=None, metadata={"wire": "cost"})
    """
    What the message cost. The format fixes no currency.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Who served the model.
    """
    stop_reason: str | None = field(default=None, metadata={"wire": "stopReason"})
    """
    Why the model stopped.
    """
    error_message: str | None = field(default=None, metadata={"wire": "errorMessage"})
    """
    The provider's error, for a turn that failed.
    """
    tool_call_id: str | None = field(default=None, metadata={"wire": "toolCallId"})
    """
    The call that this tool message answers.
    """
    tool_name: str | None = field(default=None, metadata={"wire": "toolName"})
    """
    The tool that gave this result.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "isError"})
    """
    Whether the message reports a failure.
    """
    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    `image` when the whole content is an image.
    """
    party: int | None = field(default=None, metadata={"wire": "party"})
    """
    The speaker's index among the parties of the vCon that the message came from.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Conversation:
    """
    One conversation.
    """

    id: str = field(metadata={"wire": "id"})
    """
    The conversation's identity. Any string.
    """
    title: str = field(metadata={"wire": "title"})
    """
    The title. May be empty.
    """
    created_at: float = field(metadata={"wire": "createdAt"})
    """
    When it began, in epoch milliseconds.
    """
    updated_at: float = field(metadata={"wire": "updatedAt"})
    """
    When it last changed, in epoch milliseconds.
    """
    messages: list[Message] = field(metadata={"wire": "messages"})
    """
    The messages, in reading order.
    """
    provider: str | None = field(default=None, metadata={"wire": "provider"})
    """
    Who served the model.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that the conversation mainly used.
    """
    agent_id: str | None = field(default=None, metadata={"wire": "agentId"})
    """
    The agent that held the conversation.
    """
    swarm_role: str | None = field(default=None, metadata={"wire": "swarmRole"})
    """
    The agent's place among others, such as leader or follower.
    """
    leader_id: str | None = field(default=None, metadata={"wire": "leaderId"})
    """
    The id of the conversation that started this one.
    """
    skill_ids: list[str] | None = field(default=None, metadata={"wire": "skillIds"})
    """
    The skills that were active.
    """
    consensus_receipt: ConsensusReceipt | None = field(
        default=None, metadata={"wire": "consensusReceipt"}
    )
    """
    A signed record of a decision among agents.
    """
    consensus_transcripts: list[ConsensusTranscript] | None = field(
        default=None, metadata={"wire": "consensusTranscripts"}
    )
    """
    The transcripts that the receipt covers.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Envelope:
    """
    A .curt file: one conversation, and the facts that identify the format. A reader enforces the required members only. An optional member of another type never rejects a file.
    """

    curt: Literal["curtis-conversation"] = field(metadata={"wire": "curt", "left_out": "dropped"})
    """
    The magic string.
    """
    version: Literal[1] = field(metadata={"wire": "version", "left_out": "dropped"})
    """
    The version of the format.
    """
    conversation: Conversation = field(metadata={"wire": "conversation"})
    """
    The conversation.
    """
    generator: str | None = field(default=None, metadata={"wire": "generator"})
    """
    The program that wrote the file, as name@version.
    """
    extensions: list[str] | None = field(default=None, metadata={"wire": "extensions"})
    """
    Names from the extension registry that the writer declares.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
