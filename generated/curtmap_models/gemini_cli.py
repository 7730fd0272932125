# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class Thought:
    """
    One step of reasoning.
    """

    subject: str | None = field(default=None, metadata={"wire": "subject"})
    """
    Its heading.
    """
    description: str | None = field(default=None, metadata={"wire": "description"})
    """
    Its text.
    """
    timestamp: str | None = field(
        default=None, metadata={"wire": "timestamp", "left_out": "dropped"}
    )
    """
    When it arrived.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Tokens:
    """
    The token counts of one reply.
    """

    input: float | str | None = field(default=None, metadata={"wire": "input"})
    """
    The prompt, with its cached part.
    """
    output: float | str | None = field(default=None, metadata={"wire": "output"})
    """
    The reply, without reasoning.
    """
    cached: float | str | None = field(default=None, metadata={"wire": "cached"})
    """
    The cached part of the prompt.
    """
    thoughts: float | str | None = field(default=None, metadata={"wire": "thoughts"})
    """
    The reasoning.
    """
    tool: float | str | None = field(default=None, metadata={"wire": "tool"})
    """
    Further input, from tools that the server ran.
    """
    total: float | str | None = field(default=None, metadata={"wire": "total"})
    """
    The sum.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class InlineData:
    """
    The bytes of a file.
    """

    mime_type: str | None = field(default=None, metadata={"wire": "mimeType"})
    """
    The media type.
    """
    data: str | None = field(default=None, metadata={"wire": "data"})
    """
    The bytes, in base64.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class FunctionCall:
    """
    A tool call within content.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    args: Any | None = field(default=None, metadata={"wire": "args"})
    """
    The arguments.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class FunctionResponse:
    """
    A tool's result.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    response: Any | None = field(default=None, metadata={"wire": "response"})
    """
    An object, usually with either output or error.
    """
    parts: list[dict[str, Any]] | None = field(default=None, metadata={"wire": "parts"})
    """
    Files that belong to the result.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageLine:
    """
    A line with `type`: one version of a Record, with its parts as they were written. A later version adds to an earlier one.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id, which its versions share.
    """
    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of message.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was first written.
    """
    content: Any | None = field(default=None, metadata={"wire": "content"})
    """
    A string, a part, or a list of those.
    """
    display_content: Any | None = field(default=None, metadata={"wire": "displayContent"})
    """
    What was typed, if the model got something else.
    """
    thoughts: Any | None = field(default=None, metadata={"wire": "thoughts"})
    """
    Summaries of the reasoning.
    """
    tool_calls: Any | None = field(default=None, metadata={"wire": "toolCalls"})
    """
    The calls so far, with their results.
    """
    model: Any | None = field(default=None, metadata={"wire": "model"})
    """
    Absent from a reply that the program made up.
    """
    tokens: Any | None = field(default=None, metadata={"wire": "tokens"})
    """
    Absent from a reply that the program made up.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class RewindLine:
    """
    A line that takes back a message and all that follow it.
    """

    rewind_to: str = field(metadata={"wire": "$rewindTo"})
    """
    The message's id.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SessionLine:
    """
    A line with `sessionId` or `projectHash`. It has any of a Session's members.
    """

    messages: list[MessageLine] | None = field(default=None, metadata={"wire": "messages"})
    """
    The messages so far.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SetLine:
    """
    A line that changes members of the session. Its messages are the model's rewritten history.
    """

    set: SessionLine = field(metadata={"wire": "$set"})
    """
    The new values.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class PatchLine:
    """
    A line that edits the model's history, and ends a compression.
    """

    patch: Any | None = field(default=None, metadata={"wire": "$patch"})
    """
    The edit, which is not applied.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from Gemini CLI has besides the registry's fields.
    """

    directories: list[str] | None = field(default=None, metadata={"wire": "directories"})
    """
    The folders of the workspace, with --keep-private.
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
    What a message from Gemini CLI has besides the registry's fields.
    """

    non_text_content: list[Any] | None = field(default=None, metadata={"wire": "nonTextContent"})
    """
    Content that is neither text nor an image, as the source has it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Part:
    """
    A piece of content.
    """

    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    Text.
    """
    thought: bool | None = field(default=None, metadata={"wire": "thought"})
    """
    Whether the text is reasoning.
    """
    thought_signature: str | None = field(
        default=None, metadata={"wire": "thoughtSignature", "left_out": "dropped"}
    )
    """
    Encrypted reasoning.
    """
    inline_data: InlineData | None = field(default=None, metadata={"wire": "inlineData"})
    """
    An attached file.
    """
    function_call: FunctionCall | None = field(default=None, metadata={"wire": "functionCall"})
    """
    A tool call, as the model gave it.
    """
    function_response: FunctionResponse | None = field(
        default=None, metadata={"wire": "functionResponse"}
    )
    """
    A tool's result.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


Line: TypeAlias = MessageLine | RewindLine | SessionLine | SetLine | PatchLine


@define(kw_only=True, repr=False)
class Call:
    """
    A tool call.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    args: Any | None = field(default=None, metadata={"wire": "args"})
    """
    The arguments.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    Such as scheduled, success, error or cancelled.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it reached that status.
    """
    result: str | list[Part] | None = field(default=None, metadata={"wire": "result"})
    """
    What the model got back.
    """
    result_display: Any | None = field(default=None, metadata={"wire": "resultDisplay"})
    """
    The result as the terminal showed it.
    """
    display_name: str | None = field(
        default=None, metadata={"wire": "displayName", "left_out": "dropped"}
    )
    """
    The tool's name in the terminal.
    """
    description: str | None = field(
        default=None, metadata={"wire": "description", "left_out": "dropped"}
    )
    """
    A caption for the call.
    """
    render_output_as_markdown: bool | None = field(
        default=None, metadata={"wire": "renderOutputAsMarkdown", "left_out": "dropped"}
    )
    """
    How the terminal shows the result.
    """
    agent_id: str | None = field(default=None, metadata={"wire": "agentId", "left_out": "dropped"})
    """
    The subagent that the call started.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Record:
    """
    A prompt, a reply or a status message.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was first written.
    """
    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    user, gemini (or model), error, warning or info.
    """
    content: str | list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    What the model got or gave.
    """
    display_content: str | list[Part] | None = field(
        default=None, metadata={"wire": "displayContent"}
    )
    """
    What was typed, if the model got something else.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that replied.
    """
    thoughts: list[Thought] | None = field(default=None, metadata={"wire": "thoughts"})
    """
    Summaries of the reasoning.
    """
    tokens: Tokens | None = field(default=None, metadata={"wire": "tokens"})
    """
    The reply's token counts.
    """
    tool_calls: list[Call] | None = field(default=None, metadata={"wire": "toolCalls"})
    """
    The reply's calls, with their results.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Session:
    """
    A Gemini CLI session. A .json file holds this object, and the lines of a .jsonl file add up to it.
    """

    session_id: str | None = field(default=None, metadata={"wire": "sessionId"})
    """
    The session's id.
    """
    project_hash: str | None = field(
        default=None, metadata={"wire": "projectHash", "left_out": "private"}
    )
    """
    A hash of the working folder, which confirms a guessed path.
    """
    start_time: str | None = field(default=None, metadata={"wire": "startTime"})
    """
    When the session began.
    """
    last_updated: str | None = field(default=None, metadata={"wire": "lastUpdated"})
    """
    When it was last written.
    """
    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    main or subagent.
    """
    summary: str | None = field(default=None, metadata={"wire": "summary"})
    """
    The title.
    """
    directories: list[str] | None = field(
        default=None, metadata={"wire": "directories", "left_out": "unless-kept"}
    )
    """
    The folders of the workspace.
    """
    messages: list[Record] | None = field(default=None, metadata={"wire": "messages"})
    """
    The messages, oldest first.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
