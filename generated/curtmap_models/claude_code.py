# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import CopiedFrom as CopiedFrom


@define(kw_only=True, repr=False)
class ForkedFrom:
    """
    A line of the session that this one was forked from.
    """

    session_id: str | None = field(default=None, metadata={"wire": "sessionId"})
    """
    That session.
    """
    message_uuid: str | None = field(default=None, metadata={"wire": "messageUuid"})
    """
    The line's id there.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Origin:
    """
    The sender of a user line.
    """

    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    Such as human, channel, peer, coordinator or task-notification.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class CacheCreation:
    """
    The tokens written to the cache, by how long they last.
    """

    ephemeral_1h_input_tokens: float | str | None = field(
        default=None, metadata={"wire": "ephemeral_1h_input_tokens"}
    )
    """
    Those that last an hour.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ServerToolUse:
    """
    How often the provider ran each tool.
    """

    web_search_requests: float | str | None = field(
        default=None, metadata={"wire": "web_search_requests"}
    )
    """
    Web searches.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Iteration:
    """
    A step of a reply. An advisor's or a compaction's tokens are not in the reply's own counts.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    Such as message, advisor_message or compaction.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model, if it is not the reply's.
    """
    input_tokens: float | str | None = field(default=None, metadata={"wire": "input_tokens"})
    """
    Input that was not cached.
    """
    output_tokens: float | str | None = field(default=None, metadata={"wire": "output_tokens"})
    """
    Output.
    """
    cache_read_input_tokens: float | str | None = field(
        default=None, metadata={"wire": "cache_read_input_tokens"}
    )
    """
    Input read from the cache.
    """
    cache_creation_input_tokens: float | str | None = field(
        default=None, metadata={"wire": "cache_creation_input_tokens"}
    )
    """
    Input written to the cache.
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
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ThinkingBlock:
    """
    The model's reasoning.
    """

    type: Literal["thinking", "redacted_thinking"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    thinking: str | None = field(default=None, metadata={"wire": "thinking"})
    """
    The text.
    """
    signature: str | None = field(
        default=None, metadata={"wire": "signature", "left_out": "dropped"}
    )
    """
    The provider's signature.
    """
    data: str | None = field(default=None, metadata={"wire": "data", "left_out": "dropped"})
    """
    Reasoning that the provider has encrypted.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ToolUse:
    """
    A call of a tool.
    """

    type: Literal["tool_use", "server_tool_use"] = field(metadata={"wire": "type"})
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
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    The arguments.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImageSource:
    """
    The bytes of an image.
    """

    data: str = field(metadata={"wire": "data"})
    """
    The bytes, in base64.
    """
    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    Always base64.
    """
    media_type: str | None = field(default=None, metadata={"wire": "media_type"})
    """
    The media type.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class UnknownBlock:
    """
    A block of any other kind.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of block.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Sidecar:
    """
    The file agent-ID.meta.json of a subagent, or custom-title.json of a session.
    """

    agent_type: str | None = field(default=None, metadata={"wire": "agentType"})
    """
    The kind of subagent.
    """
    tool_use_id: str | None = field(default=None, metadata={"wire": "toolUseId"})
    """
    The call that started it.
    """
    custom_title: str | None = field(default=None, metadata={"wire": "customTitle"})
    """
    The user's own title.
    """
    spawn_depth: float | None = field(
        default=None, metadata={"wire": "spawnDepth", "left_out": "dropped"}
    )
    """
    How deeply it is nested.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from Claude Code has besides the registry's fields.
    """

    cwd: str | None = field(default=None, metadata={"wire": "cwd"})
    """
    The working folder, with --keep-private.
    """
    git_branch: str | None = field(default=None, metadata={"wire": "gitBranch"})
    """
    The git branch, with --keep-private.
    """
    claude_code_version: str | None = field(default=None, metadata={"wire": "claudeCodeVersion"})
    """
    The first version that wrote to the transcript.
    """
    agent_type: str | None = field(default=None, metadata={"wire": "agentType"})
    """
    The kind of subagent.
    """
    leader_tool_call_id: str | None = field(default=None, metadata={"wire": "leaderToolCallId"})
    """
    The leader's tool call that started this subagent.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from Claude Code has besides the registry's fields.
    """

    non_text_content: list[Any] | None = field(default=None, metadata={"wire": "nonTextContent"})
    """
    Content that is neither text nor an image, as the source has it.
    """
    copied_from: CopiedFrom | None = field(default=None, metadata={"wire": "copiedFrom"})
    """
    The original, if the source marks this message as a copy, as in a fork.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Link:
    """
    What any line can have.
    """

    uuid: str | None = field(default=None, metadata={"wire": "uuid"})
    """
    The line's id. A resumed session repeats the ids of the one that it copies.
    """
    parent_uuid: str | None = field(default=None, metadata={"wire": "parentUuid"})
    """
    The line before this one in the tree.
    """
    logical_parent_uuid: str | None = field(default=None, metadata={"wire": "logicalParentUuid"})
    """
    For a compaction, the last line before it.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When the line was written.
    """
    session_id: str | None = field(default=None, metadata={"wire": "sessionId"})
    """
    The session. A subagent's lines have their parent's.
    """
    is_sidechain: bool | None = field(default=None, metadata={"wire": "isSidechain"})
    """
    Whether a subagent wrote the line.
    """
    agent_id: str | None = field(default=None, metadata={"wire": "agentId"})
    """
    The subagent.
    """
    version: str | None = field(default=None, metadata={"wire": "version"})
    """
    The version of Claude Code.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd", "left_out": "unless-kept"})
    """
    The working folder.
    """
    git_branch: str | None = field(
        default=None, metadata={"wire": "gitBranch", "left_out": "unless-kept"}
    )
    """
    The branch that was checked out.
    """
    slug: str | None = field(default=None, metadata={"wire": "slug", "left_out": "private"})
    """
    A generated name for the session.
    """
    user_type: str | None = field(
        default=None, metadata={"wire": "userType", "left_out": "dropped"}
    )
    """
    The kind of account.
    """
    forked_from: ForkedFrom | None = field(default=None, metadata={"wire": "forkedFrom"})
    """
    The line that this one is a copy of.
    """
    curtmap_copied_from: CopiedFrom | None = field(
        default=None, metadata={"wire": "curtmapCopiedFrom"}
    )
    """
    The original, if the source marks this message as a copy, as in a fork.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Usage:
    """
    Token counts.
    """

    input_tokens: float | str | None = field(default=None, metadata={"wire": "input_tokens"})
    """
    Input that was not cached.
    """
    output_tokens: float | str | None = field(default=None, metadata={"wire": "output_tokens"})
    """
    Output.
    """
    cache_read_input_tokens: float | str | None = field(
        default=None, metadata={"wire": "cache_read_input_tokens"}
    )
    """
    Input read from the cache.
    """
    cache_creation_input_tokens: float | str | None = field(
        default=None, metadata={"wire": "cache_creation_input_tokens"}
    )
    """
    Input written to the cache.
    """
    cache_creation: CacheCreation | None = field(default=None, metadata={"wire": "cache_creation"})
    """
    How long the cache keeps what was written.
    """
    server_tool_use: ServerToolUse | None = field(
        default=None, metadata={"wire": "server_tool_use"}
    )
    """
    The tools that the provider ran.
    """
    iterations: list[Iteration] | None = field(default=None, metadata={"wire": "iterations"})
    """
    The steps of the reply, each with its own counts.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SystemLine(Link):
    """
    A status line, or a local command.
    """

    type: Literal["system"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    subtype: str | None = field(default=None, metadata={"wire": "subtype"})
    """
    Such as compact_boundary or local_command.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    level: str | None = field(default=None, metadata={"wire": "level", "left_out": "dropped"})
    """
    How serious it is.
    """


@define(kw_only=True, repr=False)
class ModelCall:
    """
    One half of a request that gave no turn.
    """

    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that was asked.
    """
    request_id: str | None = field(
        default=None, metadata={"wire": "requestId", "left_out": "private"}
    )
    """
    The request's id at the provider.
    """
    usage: Usage | None = field(default=None, metadata={"wire": "usage"})
    """
    The tokens.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Title(Link):
    """
    A name for the session.
    """

    type: Literal["summary", "ai-title", "custom-title"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    custom_title: str | None = field(default=None, metadata={"wire": "customTitle"})
    """
    The user's own title.
    """
    ai_title: str | None = field(default=None, metadata={"wire": "aiTitle"})
    """
    A generated title.
    """
    summary: str | None = field(default=None, metadata={"wire": "summary"})
    """
    An older kind of generated title.
    """
    leaf_uuid: str | None = field(default=None, metadata={"wire": "leafUuid"})
    """
    The line that the summary describes.
    """


@define(kw_only=True, repr=False)
class OtherLine(Link):
    """
    Bookkeeping, or a line of an unknown kind.
    """

    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """


@define(kw_only=True, repr=False)
class ImageBlock:
    """
    An image.
    """

    type: Literal["image"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    source: ImageSource = field(metadata={"wire": "source"})
    """
    Its bytes.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


ResultBlock: TypeAlias = TextBlock | ImageBlock | UnknownBlock


@define(kw_only=True, repr=False)
class ToolResult:
    """
    What a tool gave.
    """

    type: Literal["tool_result"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    tool_use_id: str | None = field(default=None, metadata={"wire": "tool_use_id"})
    """
    The call.
    """
    content: str | list[str | ResultBlock] | None = field(
        default=None, metadata={"wire": "content"}
    )
    """
    Text or blocks.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "is_error"})
    """
    Whether the tool failed.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


Block: TypeAlias = TextBlock | ThinkingBlock | ToolUse | ToolResult | ImageBlock | UnknownBlock


@define(kw_only=True, repr=False)
class Prompt:
    """
    The message of a user line.
    """

    role: str | None = field(default=None, metadata={"wire": "role", "left_out": "dropped"})
    """
    Always user.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    Text or blocks.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Reply:
    """
    The message of an assistant line.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The reply's id.
    """
    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    Always message.
    """
    role: str | None = field(default=None, metadata={"wire": "role", "left_out": "dropped"})
    """
    Always assistant.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model, or `<synthetic>` if none wrote it.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    Text or blocks.
    """
    stop_reason: str | None = field(default=None, metadata={"wire": "stop_reason"})
    """
    Why the model stopped.
    """
    usage: Usage | None = field(default=None, metadata={"wire": "usage"})
    """
    The tokens of the whole reply so far.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Attachment:
    """
    The content of an attachment line.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind.
    """
    prompt: str | list[Block] | None = field(default=None, metadata={"wire": "prompt"})
    """
    The queued prompt.
    """
    origin: Origin | None = field(default=None, metadata={"wire": "origin"})
    """
    Where the queued prompt came from.
    """
    source: str | None = field(default=None, metadata={"wire": "source"})
    """
    What a model_call was for, such as compact.
    """
    sent: ModelCall | None = field(default=None, metadata={"wire": "sent"})
    """
    A model_call's request.
    """
    came: ModelCall | None = field(default=None, metadata={"wire": "came"})
    """
    A model_call's response.
    """
    command_mode: str | None = field(default=None, metadata={"wire": "commandMode"})
    """
    Such as prompt or task-notification.
    """
    is_meta: bool | None = field(default=None, metadata={"wire": "isMeta"})
    """
    Whether it was not typed in the terminal.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class QueueOperation(Link):
    """
    A change to the queue of prompts typed during a reply.
    """

    type: Literal["queue-operation"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    operation: str | None = field(default=None, metadata={"wire": "operation"})
    """
    enqueue, dequeue, popAll, or remove for a prompt that the model was given.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    The prompt.
    """


@define(kw_only=True, repr=False)
class UserLine(Link):
    """
    A prompt, a tool's result, or text that Claude Code adds in the user's name.
    """

    type: Literal["user"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    message: Prompt = field(metadata={"wire": "message"})
    """
    The content.
    """
    is_meta: bool | None = field(default=None, metadata={"wire": "isMeta"})
    """
    Whether it was not typed in the terminal.
    """
    is_compact_summary: bool | None = field(default=None, metadata={"wire": "isCompactSummary"})
    """
    Whether it is the summary of a compaction.
    """
    tool_use_result: Any | None = field(
        default=None, metadata={"wire": "toolUseResult", "left_out": "private"}
    )
    """
    A second, structured copy of a result.
    """
    source_tool_assistant_uuid: str | None = field(
        default=None,
        metadata={"wire": "sourceToolAssistantUUID", "left_out": "dropped"},
    )
    """
    The line that has the call.
    """
    origin: Origin | None = field(default=None, metadata={"wire": "origin"})
    """
    Where the text came from.
    """
    turn_origin: str | None = field(default=None, metadata={"wire": "turnOrigin"})
    """
    What began the turn, such as sdk, scheduled or task_notification.
    """
    prompt_source: str | None = field(default=None, metadata={"wire": "promptSource"})
    """
    How it was entered. `system` means that no person typed it.
    """


@define(kw_only=True, repr=False)
class AssistantLine(Link):
    """
    A part of a reply. The lines of one reply share a message id.
    """

    type: Literal["assistant"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    message: Reply = field(metadata={"wire": "message"})
    """
    The content.
    """
    is_api_error_message: bool | None = field(default=None, metadata={"wire": "isApiErrorMessage"})
    """
    Whether it reports a failed request.
    """
    cost_usd: float | None = field(default=None, metadata={"wire": "costUSD"})
    """
    What the reply cost.
    """
    duration_ms: float | None = field(
        default=None, metadata={"wire": "durationMs", "left_out": "dropped"}
    )
    """
    How long it took.
    """
    request_session_id: str | None = field(default=None, metadata={"wire": "requestSessionId"})
    """
    The session that made the request, if the line is a copy.
    """
    request_id: str | None = field(
        default=None, metadata={"wire": "requestId", "left_out": "private"}
    )
    """
    The request's id at the provider.
    """


@define(kw_only=True, repr=False)
class AttachmentLine(Link):
    """
    Context for the model, or a prompt typed during a reply.
    """

    type: Literal["attachment"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    attachment: Attachment = field(metadata={"wire": "attachment"})
    """
    What is attached.
    """


Line: TypeAlias = (
    UserLine | AssistantLine | SystemLine | AttachmentLine | QueueOperation | Title | OtherLine
)
