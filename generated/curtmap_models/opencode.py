# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import CopiedFrom as CopiedFrom
from curtmap_models.curt import Upload as Upload


@define(kw_only=True, repr=False)
class Info:
    """
    What is known of a session as a whole.
    """

    id: str = field(metadata={"wire": "id"})
    """
    The session's id.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    Its title.
    """
    time: dict[str, Any] | None = field(default=None, metadata={"wire": "time"})
    """
    When it began and last changed.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parentID"})
    """
    The session that started this subagent.
    """
    fork: dict[str, Any] | None = field(default=None, metadata={"wire": "fork"})
    """
    The session that this one was forked from, as sessionID.
    """
    revert: dict[str, Any] | None = field(default=None, metadata={"wire": "revert"})
    """
    The first message that was undone, as messageID.
    """
    directory: str | None = field(
        default=None, metadata={"wire": "directory", "left_out": "unless-kept"}
    )
    """
    The working folder.
    """
    location: dict[str, Any] | None = field(
        default=None, metadata={"wire": "location", "left_out": "private"}
    )
    """
    Where it runs. Its directory is read as the working folder.
    """
    path: Any | None = field(default=None, metadata={"wire": "path", "left_out": "private"})
    """
    The folder within the project.
    """
    subpath: Any | None = field(default=None, metadata={"wire": "subpath", "left_out": "private"})
    """
    The folder within the project, in version 2.
    """
    project_id: Any | None = field(
        default=None, metadata={"wire": "projectID", "left_out": "private"}
    )
    """
    The project's id.
    """
    workspace_id: Any | None = field(
        default=None, metadata={"wire": "workspaceID", "left_out": "private"}
    )
    """
    The workspace's id.
    """
    share: Any | None = field(default=None, metadata={"wire": "share", "left_out": "private"})
    """
    The link under which it was shared.
    """
    summary: Any | None = field(default=None, metadata={"wire": "summary", "left_out": "private"})
    """
    The changes to files.
    """
    permission: Any | None = field(
        default=None, metadata={"wire": "permission", "left_out": "private"}
    )
    """
    What the tools may do.
    """
    permissions: Any | None = field(
        default=None, metadata={"wire": "permissions", "left_out": "private"}
    )
    """
    What the tools may do, in version 2.
    """
    metadata: Any | None = field(default=None, metadata={"wire": "metadata", "left_out": "private"})
    """
    What plug-ins and clients recorded.
    """
    slug: Any | None = field(default=None, metadata={"wire": "slug", "left_out": "dropped"})
    """
    A made-up name.
    """
    version: Any | None = field(default=None, metadata={"wire": "version", "left_out": "dropped"})
    """
    OpenCode's version.
    """
    agent: Any | None = field(default=None, metadata={"wire": "agent", "left_out": "dropped"})
    """
    The agent in use.
    """
    model: Any | None = field(default=None, metadata={"wire": "model", "left_out": "dropped"})
    """
    The model in use. Each reply names its own.
    """
    cost: Any | None = field(default=None, metadata={"wire": "cost", "left_out": "dropped"})
    """
    The total cost. Each reply has its own.
    """
    tokens: Any | None = field(default=None, metadata={"wire": "tokens", "left_out": "dropped"})
    """
    The total counts. Each reply has its own.
    """
    outcome: Any | None = field(default=None, metadata={"wire": "outcome", "left_out": "dropped"})
    """
    How the last turn ended.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class State:
    """
    A tool call's input and result.
    """

    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    completed or error, once there is a result.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    The arguments.
    """
    output: str | None = field(default=None, metadata={"wire": "output"})
    """
    The result, in version 1.
    """
    content: list[Any] | None = field(default=None, metadata={"wire": "content"})
    """
    The parts of the result, in version 2.
    """
    attachments: list[Any] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The result's files, in version 1.
    """
    error: Any | None = field(default=None, metadata={"wire": "error"})
    """
    Why the call failed.
    """
    metadata: dict[str, Any] | None = field(default=None, metadata={"wire": "metadata"})
    """
    The tool's details, of which the exit code and a subagent's id are read.
    """
    title: Any | None = field(default=None, metadata={"wire": "title", "left_out": "dropped"})
    """
    A label.
    """
    raw: Any | None = field(default=None, metadata={"wire": "raw", "left_out": "dropped"})
    """
    The arguments so far.
    """
    time: Any | None = field(default=None, metadata={"wire": "time", "left_out": "dropped"})
    """
    When it ran.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from OpenCode has besides the registry's fields.
    """

    parent_id: str | None = field(default=None, metadata={"wire": "parentId"})
    """
    The conversation that it was forked from.
    """
    leader_tool_call_id: str | None = field(default=None, metadata={"wire": "leaderToolCallId"})
    """
    The leader's tool call that started this subagent.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd"})
    """
    The working folder, with --keep-private.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from OpenCode has besides the registry's fields.
    """

    attachments: list[Upload] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that came with the message, apart from inline images.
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
class Part:
    """
    A text, a thought, a file, or a tool call with its result.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    Its kind. A prompt's file has none in version 2.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id in version 2, and the part's own in version 1.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The text or thought.
    """
    synthetic: bool | None = field(default=None, metadata={"wire": "synthetic"})
    """
    Whether OpenCode wrote the text.
    """
    prompt: str | None = field(default=None, metadata={"wire": "prompt"})
    """
    The task that a command gives to a subagent.
    """
    call_id: str | None = field(default=None, metadata={"wire": "callID"})
    """
    The call's id, in version 1.
    """
    tool: str | None = field(default=None, metadata={"wire": "tool"})
    """
    The tool, in version 1.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool or the file's name, in version 2.
    """
    state: State | None = field(default=None, metadata={"wire": "state"})
    """
    The call's input and result.
    """
    mime: str | None = field(default=None, metadata={"wire": "mime"})
    """
    The file's media type.
    """
    data: str | None = field(default=None, metadata={"wire": "data"})
    """
    The file, in base64.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    The file as a data URI. No other address is followed or kept.
    """
    uri: str | None = field(default=None, metadata={"wire": "uri"})
    """
    The same, in version 2.
    """
    filename: str | None = field(default=None, metadata={"wire": "filename"})
    """
    The file's name, in version 1.
    """
    source: Any | None = field(default=None, metadata={"wire": "source", "left_out": "private"})
    """
    Where the file came from.
    """
    metadata: Any | None = field(default=None, metadata={"wire": "metadata", "left_out": "private"})
    """
    The provider's own data.
    """
    session_id: Any | None = field(
        default=None, metadata={"wire": "sessionID", "left_out": "dropped"}
    )
    """
    The session's id.
    """
    message_id: Any | None = field(
        default=None, metadata={"wire": "messageID", "left_out": "dropped"}
    )
    """
    The message's id.
    """
    time: Any | None = field(default=None, metadata={"wire": "time", "left_out": "dropped"})
    """
    When it was written.
    """
    native: Any | None = field(default=None, metadata={"wire": "native", "left_out": "dropped"})
    """
    The provider's form of it.
    """
    provider_state: Any | None = field(
        default=None, metadata={"wire": "providerState", "left_out": "dropped"}
    )
    """
    The provider's own data.
    """
    executed: Any | None = field(default=None, metadata={"wire": "executed", "left_out": "dropped"})
    """
    Whether the provider ran the tool.
    """
    ignored: Any | None = field(default=None, metadata={"wire": "ignored", "left_out": "dropped"})
    """
    Whether the model was spared the text.
    """
    mention: Any | None = field(default=None, metadata={"wire": "mention", "left_out": "dropped"})
    """
    Where the prompt names the file.
    """
    description: Any | None = field(
        default=None, metadata={"wire": "description", "left_out": "dropped"}
    )
    """
    A label.
    """
    agent: Any | None = field(default=None, metadata={"wire": "agent", "left_out": "dropped"})
    """
    A task's subagent.
    """
    model: Any | None = field(default=None, metadata={"wire": "model", "left_out": "dropped"})
    """
    A task's model.
    """
    command: Any | None = field(default=None, metadata={"wire": "command", "left_out": "dropped"})
    """
    A task's command.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Record:
    """
    A prompt, a reply or an event.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id.
    """
    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    Its kind, in version 2.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    user or assistant, in version 1.
    """
    time: dict[str, Any] | None = field(default=None, metadata={"wire": "time"})
    """
    Its times, of which created is read.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The text of a prompt or a notice.
    """
    files: list[Part] | None = field(default=None, metadata={"wire": "files"})
    """
    A prompt's files.
    """
    content: list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    A reply's parts, in version 2.
    """
    parts: list[Part] | None = field(default=None, metadata={"wire": "parts"})
    """
    The parts, in version 1.
    """
    model: dict[str, Any] | None = field(default=None, metadata={"wire": "model"})
    """
    The model's id and providerID.
    """
    model_id: str | None = field(default=None, metadata={"wire": "modelID"})
    """
    The model, in version 1.
    """
    provider_id: str | None = field(default=None, metadata={"wire": "providerID"})
    """
    The provider, in version 1.
    """
    tokens: dict[str, Any] | None = field(default=None, metadata={"wire": "tokens"})
    """
    The token counts.
    """
    cost: float | None = field(default=None, metadata={"wire": "cost"})
    """
    The cost in dollars.
    """
    finish: str | None = field(default=None, metadata={"wire": "finish"})
    """
    Why the reply ended.
    """
    error: Any | None = field(default=None, metadata={"wire": "error"})
    """
    Why it failed. Only the message is read, without the response's headers and address.
    """
    command: str | None = field(default=None, metadata={"wire": "command"})
    """
    A command that the person ran.
    """
    output: Any | None = field(default=None, metadata={"wire": "output"})
    """
    That command's output.
    """
    exit: float | None = field(default=None, metadata={"wire": "exit"})
    """
    Its exit code.
    """
    summary: Any | None = field(default=None, metadata={"wire": "summary", "left_out": "private"})
    """
    A prompt's changes to files, or the mark or text of a compaction.
    """
    path: Any | None = field(default=None, metadata={"wire": "path", "left_out": "private"})
    """
    The working folder.
    """
    metadata: Any | None = field(default=None, metadata={"wire": "metadata", "left_out": "private"})
    """
    What plug-ins and clients recorded.
    """
    system: Any | None = field(default=None, metadata={"wire": "system", "left_out": "private"})
    """
    An addition to the system prompt.
    """
    snapshot: Any | None = field(default=None, metadata={"wire": "snapshot", "left_out": "private"})
    """
    The state of the files.
    """
    session_id: Any | None = field(
        default=None, metadata={"wire": "sessionID", "left_out": "dropped"}
    )
    """
    The session's id.
    """
    parent_id: Any | None = field(
        default=None, metadata={"wire": "parentID", "left_out": "dropped"}
    )
    """
    The prompt that a reply answers.
    """
    agent: Any | None = field(default=None, metadata={"wire": "agent", "left_out": "dropped"})
    """
    The agent in use.
    """
    agents: Any | None = field(default=None, metadata={"wire": "agents", "left_out": "dropped"})
    """
    The agents that a prompt mentions.
    """
    mode: Any | None = field(default=None, metadata={"wire": "mode", "left_out": "dropped"})
    """
    The agent's older name.
    """
    variant: Any | None = field(default=None, metadata={"wire": "variant", "left_out": "dropped"})
    """
    The model's variant.
    """
    tools: Any | None = field(default=None, metadata={"wire": "tools", "left_out": "dropped"})
    """
    Which tools were on offer.
    """
    raw_finish: Any | None = field(
        default=None, metadata={"wire": "rawFinish", "left_out": "dropped"}
    )
    """
    The provider's word for why the reply ended.
    """
    provider_state: Any | None = field(
        default=None, metadata={"wire": "providerState", "left_out": "dropped"}
    )
    """
    The provider's own data.
    """
    retry: Any | None = field(default=None, metadata={"wire": "retry", "left_out": "dropped"})
    """
    The last attempt that failed.
    """
    shell_id: Any | None = field(default=None, metadata={"wire": "shellID", "left_out": "dropped"})
    """
    A command's id.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    A command's state.
    """
    description: Any | None = field(
        default=None, metadata={"wire": "description", "left_out": "dropped"}
    )
    """
    A notice's label.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Session:
    """
    One session of OpenCode: an export, or the same rows from its database.
    """

    info: Info = field(metadata={"wire": "info"})
    """
    The session itself.
    """
    messages: list[Record] = field(metadata={"wire": "messages"})
    """
    The messages, oldest first. Version 1 exports each as info and parts, which are read as one object.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
