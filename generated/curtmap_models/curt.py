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
class Upload:
    """
    A file that came with a message.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The file's name.
    """
    mime: str | None = field(default=None, metadata={"wire": "mime"})
    """
    Its media type.
    """
    bytes: float | None = field(default=None, metadata={"wire": "bytes"})
    """
    Its size.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    Its web address or data URI.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    Its text, where the source has that.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class CopiedFrom:
    """
    The original of a copied message.
    """

    conversation_id: str | None = field(default=None, metadata={"wire": "conversationId"})
    """
    Its conversation.
    """
    message_id: str | None = field(default=None, metadata={"wire": "messageId"})
    """
    Its id there.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class OtherUsage:
    """
    A request that gave no message, such as a compaction.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The id of the request or its reply.
    """
    timestamp: float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was made, in epoch milliseconds.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that answered.
    """
    tokens: dict[str, Any] | None = field(default=None, metadata={"wire": "tokens"})
    """
    Its token counts, with the keys of a message's `tokens`.
    """
    cost: float | None = field(default=None, metadata={"wire": "cost"})
    """
    What it cost.
    """
    reason: str | None = field(default=None, metadata={"wire": "reason"})
    """
    Why it gave no message.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SetAsideEntry:
    """
    One thing that a reader left out.
    """

    reason: str | None = field(default=None, metadata={"wire": "reason"})
    """
    Why it was left out.
    """
    value: Any | None = field(default=None, metadata={"wire": "value"})
    """
    The record or content, as the source has it.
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
class MessageAdditions:
    """
    The members that curtmap adds to a message. They are in its `extras`, and `curtmap.additions_of` reads them.
    """

    attachments: list[Upload] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that came with the message, apart from inline images.
    """
    citations: list[Any] | None = field(default=None, metadata={"wire": "citations"})
    """
    The sources of the text. Their shape depends on the source format.
    """
    non_text_content: list[Any] | None = field(default=None, metadata={"wire": "nonTextContent"})
    """
    Content that is neither text nor an image, as the source has it.
    """
    copied_from: CopiedFrom | None = field(default=None, metadata={"wire": "copiedFrom"})
    """
    The original, if the source marks this message as a copy, as in a fork.
    """
    displayed_text: str | None = field(default=None, metadata={"wire": "displayedText"})
    """
    The text of a reply as it was displayed, if that says something that `content` does not.
    """
    sender_name: str | None = field(default=None, metadata={"wire": "senderName"})
    """
    The sender's name, with --keep-private.
    """
    weight: float | bool | None = field(default=None, metadata={"wire": "weight"})
    """
    0 or false leaves a reply out of training.
    """
    other_texts: list[str] | None = field(default=None, metadata={"wire": "otherTexts"})
    """
    Other versions of the text, reasoning and tool arguments, which a merge kept.
    """
    other_values: dict[str, Any] | None = field(default=None, metadata={"wire": "otherValues"})
    """
    Other values of the remaining fields, which a merge kept: a list for each field.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationAdditions:
    """
    The members that curtmap adds to a conversation. They are in its `extras`, and `curtmap.additions_of` reads them.
    """

    source_format: str | None = field(default=None, metadata={"wire": "sourceFormat"})
    """
    The name of the format that the conversation was imported from, if that is another program's history or export.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd"})
    """
    The working folder, with --keep-private.
    """
    git_branch: str | None = field(default=None, metadata={"wire": "gitBranch"})
    """
    The git branch, with --keep-private.
    """
    leader_tool_call_id: str | None = field(default=None, metadata={"wire": "leaderToolCallId"})
    """
    The leader's tool call that started this subagent.
    """
    tools: list[Any] | None = field(default=None, metadata={"wire": "tools"})
    """
    The tools on offer, as the source defines them.
    """
    tokens: dict[str, Any] | None = field(default=None, metadata={"wire": "tokens"})
    """
    The token counts of the whole conversation, with the keys of a message's `tokens`.
    """
    other_usage: list[OtherUsage] | None = field(default=None, metadata={"wire": "otherUsage"})
    """
    Requests that were paid for but gave no message. No built-in reader sets it yet.
    """
    other_values: dict[str, Any] | None = field(default=None, metadata={"wire": "otherValues"})
    """
    Other values of the conversation's fields, which a merge kept: a list for each field.
    """
    set_aside: list[SetAsideEntry] | None = field(default=None, metadata={"wire": "setAside"})
    """
    What the reader left out, with --keep-all.
    """
    redacted_from: str | None = field(default=None, metadata={"wire": "redactedFrom"})
    """
    In a shared copy, the UUID of the vCon that it was made from.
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
