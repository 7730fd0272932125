# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import CopiedFrom as CopiedFrom
from curtmap_models.curt import Upload as Upload


@define(kw_only=True, repr=False)
class Event:
    """
    A line of a GitHub Copilot CLI session's events.jsonl.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of event, which decides the shape of data.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The event's id. A fork keeps it.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was written.
    """
    agent_id: str | None = field(default=None, metadata={"wire": "agentId"})
    """
    The subagent whose event it is.
    """
    data: dict[str, Any] | None = field(default=None, metadata={"wire": "data"})
    """
    The event's own members.
    """
    parent_id: Any | None = field(
        default=None, metadata={"wire": "parentId", "left_out": "dropped"}
    )
    """
    The event before it, which may be absent. The order of the file is used.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Place:
    """
    The working folder and its repository.
    """

    cwd: str | None = field(default=None, metadata={"wire": "cwd", "left_out": "unless-kept"})
    """
    The working folder.
    """
    branch: str | None = field(default=None, metadata={"wire": "branch", "left_out": "unless-kept"})
    """
    The git branch.
    """
    git_root: str | None = field(default=None, metadata={"wire": "gitRoot", "left_out": "private"})
    """
    The repository's folder.
    """
    repository: str | None = field(
        default=None, metadata={"wire": "repository", "left_out": "private"}
    )
    """
    The repository's owner and name.
    """
    repository_host: str | None = field(
        default=None, metadata={"wire": "repositoryHost", "left_out": "private"}
    )
    """
    The repository's host.
    """
    host_type: str | None = field(
        default=None, metadata={"wire": "hostType", "left_out": "private"}
    )
    """
    The kind of host.
    """
    head_commit: str | None = field(
        default=None, metadata={"wire": "headCommit", "left_out": "private"}
    )
    """
    The commit.
    """
    base_commit: str | None = field(
        default=None, metadata={"wire": "baseCommit", "left_out": "private"}
    )
    """
    The commit that the branch started from.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Attachment:
    """
    A file of a prompt or a result, or the data of session.binary_asset.
    """

    asset_id: str | None = field(default=None, metadata={"wire": "assetId"})
    """
    The id of the asset that has its bytes.
    """
    data: str | None = field(default=None, metadata={"wire": "data"})
    """
    Its bytes, in base64.
    """
    mime_type: str | None = field(default=None, metadata={"wire": "mimeType"})
    """
    Its media type.
    """
    display_name: str | None = field(default=None, metadata={"wire": "displayName"})
    """
    Its name.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title of an issue or pull request.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    The address of an issue or pull request.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The text that was selected in an editor.
    """
    byte_length: float | None = field(default=None, metadata={"wire": "byteLength"})
    """
    Its size.
    """
    path: str | None = field(default=None, metadata={"wire": "path", "left_out": "private"})
    """
    Its path.
    """
    file_path: str | None = field(
        default=None, metadata={"wire": "filePath", "left_out": "private"}
    )
    """
    The path of a selection's file.
    """
    description: str | None = field(
        default=None, metadata={"wire": "description", "left_out": "private"}
    )
    """
    A caption, which can name its path.
    """
    type: Any | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    Such as file, directory, selection or image.
    """
    omitted_reason: Any | None = field(
        default=None, metadata={"wire": "omittedReason", "left_out": "dropped"}
    )
    """
    Why its bytes were not stored.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Call:
    """
    A tool call.
    """

    tool_call_id: str | None = field(default=None, metadata={"wire": "toolCallId"})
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
    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    function, or custom for a tool that takes free text.
    """
    intention_summary: Any | None = field(
        default=None, metadata={"wire": "intentionSummary", "left_out": "dropped"}
    )
    """
    A caption for the call.
    """
    tool_title: Any | None = field(
        default=None, metadata={"wire": "toolTitle", "left_out": "dropped"}
    )
    """
    The tool's name in the terminal.
    """
    mcp_server_name: Any | None = field(
        default=None, metadata={"wire": "mcpServerName", "left_out": "dropped"}
    )
    """
    The tool's MCP server.
    """
    mcp_tool_name: Any | None = field(
        default=None, metadata={"wire": "mcpToolName", "left_out": "dropped"}
    )
    """
    The tool's name on that server.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Output:
    """
    What a tool gave.
    """

    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    What the model got.
    """
    binary_results_for_llm: list[Attachment] | None = field(
        default=None, metadata={"wire": "binaryResultsForLlm"}
    )
    """
    The images and files that the model got.
    """
    detailed_content: Any | None = field(
        default=None, metadata={"wire": "detailedContent", "left_out": "dropped"}
    )
    """
    The result as the terminal showed it.
    """
    contents: Any | None = field(default=None, metadata={"wire": "contents", "left_out": "dropped"})
    """
    The result as an MCP server gave it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Problem:
    """
    A tool's error, or the data of session.error.
    """

    message: str | None = field(default=None, metadata={"wire": "message"})
    """
    What went wrong.
    """
    code: Any | None = field(default=None, metadata={"wire": "code", "left_out": "dropped"})
    """
    The kind of a tool's error.
    """
    error_type: Any | None = field(
        default=None, metadata={"wire": "errorType", "left_out": "dropped"}
    )
    """
    The kind of a session's error.
    """
    status_code: Any | None = field(
        default=None, metadata={"wire": "statusCode", "left_out": "dropped"}
    )
    """
    The HTTP status.
    """
    originating_message_id: Any | None = field(
        default=None, metadata={"wire": "originatingMessageId", "left_out": "dropped"}
    )
    """
    The prompt that failed.
    """
    stack: str | None = field(default=None, metadata={"wire": "stack", "left_out": "private"})
    """
    The stack trace.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Command:
    """
    The data of tool.user_requested: a command that the person ran.
    """

    tool_call_id: str | None = field(default=None, metadata={"wire": "toolCallId"})
    """
    The id that its result has.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments, with the command in command.
    """
    tool_name: Any | None = field(
        default=None, metadata={"wire": "toolName", "left_out": "dropped"}
    )
    """
    local_shell.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from Copilot CLI has besides the registry's fields.
    """

    git_branch: str | None = field(default=None, metadata={"wire": "gitBranch"})
    """
    The git branch, with --keep-private.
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
    What a message from Copilot CLI has besides the registry's fields.
    """

    attachments: list[Upload] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that came with the message, apart from inline images.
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
class Start:
    """
    The data of session.start.
    """

    session_id: str | None = field(default=None, metadata={"wire": "sessionId"})
    """
    The session's id.
    """
    start_time: str | None = field(default=None, metadata={"wire": "startTime"})
    """
    When the session or fork began.
    """
    selected_model: str | None = field(default=None, metadata={"wire": "selectedModel"})
    """
    The model at the start.
    """
    context: Place | None = field(
        default=None, metadata={"wire": "context", "left_out": "unless-kept"}
    )
    """
    Where it ran.
    """
    version: Any | None = field(default=None, metadata={"wire": "version", "left_out": "dropped"})
    """
    The version of the log.
    """
    producer: Any | None = field(default=None, metadata={"wire": "producer", "left_out": "dropped"})
    """
    copilot-agent.
    """
    copilot_version: Any | None = field(
        default=None, metadata={"wire": "copilotVersion", "left_out": "dropped"}
    )
    """
    The program's version.
    """
    context_tier: Any | None = field(
        default=None, metadata={"wire": "contextTier", "left_out": "dropped"}
    )
    """
    The size of the context.
    """
    reasoning_effort: Any | None = field(
        default=None, metadata={"wire": "reasoningEffort", "left_out": "dropped"}
    )
    """
    How hard the model thinks.
    """
    already_in_use: Any | None = field(
        default=None, metadata={"wire": "alreadyInUse", "left_out": "dropped"}
    )
    """
    Whether another process had the session.
    """
    remote_steerable: Any | None = field(
        default=None, metadata={"wire": "remoteSteerable", "left_out": "dropped"}
    )
    """
    Whether it can be steered remotely.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Prompt:
    """
    The data of user.message.
    """

    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    What was typed.
    """
    attachments: list[Attachment] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The attached files.
    """
    source: str | None = field(default=None, metadata={"wire": "source"})
    """
    The sender, if it was not typed.
    """
    is_autopilot_continuation: bool | None = field(
        default=None, metadata={"wire": "isAutopilotContinuation"}
    )
    """
    Whether the program wrote it to keep the model going.
    """
    parent_tool_call_id: str | None = field(default=None, metadata={"wire": "parentToolCallId"})
    """
    The call that started the subagent whose event this is.
    """
    transformed_content: Any | None = field(
        default=None, metadata={"wire": "transformedContent", "left_out": "dropped"}
    )
    """
    The prompt with the program's additions.
    """
    message_id: Any | None = field(
        default=None, metadata={"wire": "messageId", "left_out": "dropped"}
    )
    """
    Another id.
    """
    agent_mode: Any | None = field(
        default=None, metadata={"wire": "agentMode", "left_out": "dropped"}
    )
    """
    Such as plan or autopilot.
    """
    delivery: Any | None = field(default=None, metadata={"wire": "delivery", "left_out": "dropped"})
    """
    Whether it was queued.
    """
    supported_native_document_mime_types: Any | None = field(
        default=None,
        metadata={"wire": "supportedNativeDocumentMimeTypes", "left_out": "dropped"},
    )
    """
    The documents that the model takes.
    """
    parent_agent_task_id: Any | None = field(
        default=None, metadata={"wire": "parentAgentTaskId", "left_out": "dropped"}
    )
    """
    An id for telemetry.
    """
    interaction_id: Any | None = field(
        default=None, metadata={"wire": "interactionId", "left_out": "dropped"}
    )
    """
    The prompt's exchange.
    """
    turn_id: Any | None = field(default=None, metadata={"wire": "turnId", "left_out": "dropped"})
    """
    The step within the exchange.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Reply:
    """
    The data of assistant.message.
    """

    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that replied.
    """
    reasoning_text: str | None = field(default=None, metadata={"wire": "reasoningText"})
    """
    The reasoning.
    """
    tool_requests: list[Call] | None = field(default=None, metadata={"wire": "toolRequests"})
    """
    The calls.
    """
    api_call_id: str | None = field(default=None, metadata={"wire": "apiCallId"})
    """
    The request, whose usage record has the same id.
    """
    output_tokens: float | None = field(default=None, metadata={"wire": "outputTokens"})
    """
    The reply's tokens, used if it has no usage record.
    """
    parent_tool_call_id: str | None = field(default=None, metadata={"wire": "parentToolCallId"})
    """
    The call that started the subagent whose event this is.
    """
    message_id: Any | None = field(
        default=None, metadata={"wire": "messageId", "left_out": "dropped"}
    )
    """
    Another id.
    """
    originating_message_id: Any | None = field(
        default=None, metadata={"wire": "originatingMessageId", "left_out": "dropped"}
    )
    """
    The prompt that it answers.
    """
    reasoning_opaque: Any | None = field(
        default=None, metadata={"wire": "reasoningOpaque", "left_out": "dropped"}
    )
    """
    The reasoning's signature.
    """
    reasoning_blocks: Any | None = field(
        default=None, metadata={"wire": "reasoningBlocks", "left_out": "dropped"}
    )
    """
    The reasoning as the provider gave it.
    """
    encrypted_content: Any | None = field(
        default=None, metadata={"wire": "encryptedContent", "left_out": "dropped"}
    )
    """
    Encrypted reasoning.
    """
    phase: Any | None = field(default=None, metadata={"wire": "phase", "left_out": "dropped"})
    """
    Such as commentary.
    """
    request_id: Any | None = field(
        default=None, metadata={"wire": "requestId", "left_out": "dropped"}
    )
    """
    The provider's id of the request.
    """
    service_request_id: Any | None = field(
        default=None, metadata={"wire": "serviceRequestId", "left_out": "dropped"}
    )
    """
    GitHub's id of the request.
    """
    interaction_id: Any | None = field(
        default=None, metadata={"wire": "interactionId", "left_out": "dropped"}
    )
    """
    The prompt's exchange.
    """
    turn_id: Any | None = field(default=None, metadata={"wire": "turnId", "left_out": "dropped"})
    """
    The step within the exchange.
    """
    rte: Any | None = field(default=None, metadata={"wire": "rte", "left_out": "dropped"})
    """
    A flag of the request.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Result:
    """
    The data of tool.execution_complete.
    """

    tool_call_id: str | None = field(default=None, metadata={"wire": "toolCallId"})
    """
    The call that it answers.
    """
    success: bool | None = field(default=None, metadata={"wire": "success"})
    """
    Whether the tool ran. A failing command counts as a success.
    """
    shell_execution: dict[str, Any] | None = field(
        default=None, metadata={"wire": "shellExecution"}
    )
    """
    How a command ended, in exitCode.
    """
    result: Output | None = field(default=None, metadata={"wire": "result"})
    """
    What the tool gave.
    """
    error: Problem | None = field(default=None, metadata={"wire": "error"})
    """
    Why it failed.
    """
    is_user_requested: bool | None = field(default=None, metadata={"wire": "isUserRequested"})
    """
    Whether the person ran it.
    """
    parent_tool_call_id: str | None = field(default=None, metadata={"wire": "parentToolCallId"})
    """
    The call that started the subagent whose event this is.
    """
    model: Any | None = field(default=None, metadata={"wire": "model", "left_out": "dropped"})
    """
    The model that called.
    """
    file_edits: Any | None = field(
        default=None, metadata={"wire": "fileEdits", "left_out": "dropped"}
    )
    """
    The files that it changed.
    """
    tool_telemetry: Any | None = field(
        default=None, metadata={"wire": "toolTelemetry", "left_out": "dropped"}
    )
    """
    Measurements.
    """
    interaction_id: Any | None = field(
        default=None, metadata={"wire": "interactionId", "left_out": "dropped"}
    )
    """
    The prompt's exchange.
    """
    turn_id: Any | None = field(default=None, metadata={"wire": "turnId", "left_out": "dropped"})
    """
    The step within the exchange.
    """
    rte: Any | None = field(default=None, metadata={"wire": "rte", "left_out": "dropped"})
    """
    A flag of the request.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
