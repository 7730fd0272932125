# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import CopiedFrom as CopiedFrom


@define(kw_only=True, repr=False)
class LineBase:
    """
    What any line can have.
    """

    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When the line was written.
    """
    ordinal: int | None = field(default=None, metadata={"wire": "ordinal"})
    """
    Its number in a paginated thread. Numbers run on across the thread's files.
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
class OtherLine(LineBase):
    """
    Bookkeeping, or a line of an unknown kind.
    """

    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    The kind of line.
    """
    payload: Any | None = field(default=None, metadata={"wire": "payload", "left_out": "private"})
    """
    What it records, such as the state of the working folder.
    """


@define(kw_only=True, repr=False)
class Git:
    """
    The state of the repository.
    """

    branch: str | None = field(default=None, metadata={"wire": "branch", "left_out": "unless-kept"})
    """
    The branch.
    """
    commit_hash: Any | None = field(
        default=None, metadata={"wire": "commit_hash", "left_out": "private"}
    )
    """
    The commit.
    """
    repository_url: Any | None = field(
        default=None, metadata={"wire": "repository_url", "left_out": "private"}
    )
    """
    The remote.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class HistoryBase:
    """
    Where a rewound or forked thread goes on from.
    """

    thread_id: str | None = field(default=None, metadata={"wire": "thread_id"})
    """
    A file, by the last id in its name.
    """
    end_ordinal_exclusive: int | None = field(
        default=None, metadata={"wire": "end_ordinal_exclusive"}
    )
    """
    The first line of that file which is left out.
    """
    end_byte_offset: Any | None = field(
        default=None, metadata={"wire": "end_byte_offset", "left_out": "dropped"}
    )
    """
    The same place, in bytes.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Settings:
    """
    Settings. All but the model are left out.
    """

    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model.
    """
    cwd: Any | None = field(default=None, metadata={"wire": "cwd", "left_out": "private"})
    """
    The working folder.
    """
    user_instructions: Any | None = field(
        default=None, metadata={"wire": "user_instructions", "left_out": "private"}
    )
    """
    The person's instructions.
    """
    timezone: Any | None = field(default=None, metadata={"wire": "timezone", "left_out": "private"})
    """
    The person's time zone.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ItemMetadata:
    """
    Notes about an item.
    """

    compaction_output: bool | None = field(default=None, metadata={"wire": "compaction_output"})
    """
    Whether it is a compaction's summary.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Labels:
    """
    Where the parts of a message came from.
    """

    content_item_kinds: list[str] | None = field(
        default=None, metadata={"wire": "content_item_kinds"}
    )
    """
    A label for each part. Those of typed parts begin with user.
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

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of part.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    Text.
    """
    image_url: str | None = field(default=None, metadata={"wire": "image_url"})
    """
    An image, as a data URI.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TokenCounts:
    """
    Token counts, which are often written twice.
    """

    last_token_usage: dict[str, Any] | None = field(
        default=None, metadata={"wire": "last_token_usage"}
    )
    """
    Those of the latest response.
    """
    total_token_usage: dict[str, Any] | None = field(
        default=None, metadata={"wire": "total_token_usage"}
    )
    """
    The running total. If it is unchanged, the event is a repeat.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class UsageRecord:
    """
    The tokens of one response.
    """

    usage: dict[str, Any] | None = field(default=None, metadata={"wire": "usage"})
    """
    The counts.
    """
    response_id: str | None = field(default=None, metadata={"wire": "response_id"})
    """
    The response.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that answered.
    """
    turn_token_usage: Any | None = field(
        default=None, metadata={"wire": "turn_token_usage", "left_out": "dropped"}
    )
    """
    The turn's running total.
    """
    thread_token_usage: Any | None = field(
        default=None, metadata={"wire": "thread_token_usage", "left_out": "dropped"}
    )
    """
    The thread's running total.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Compaction:
    """
    What replaced the model's context.
    """

    message: str | None = field(default=None, metadata={"wire": "message"})
    """
    The summary. A reply that only repeats it is left out.
    """
    compaction_response_id: str | None = field(
        default=None, metadata={"wire": "compaction_response_id"}
    )
    """
    The response that wrote the summary.
    """
    replacement_history: Any | None = field(
        default=None, metadata={"wire": "replacement_history", "left_out": "dropped"}
    )
    """
    Repeats of earlier prompts.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class IndexEntry:
    """
    A line of session_index.jsonl. The last one for a thread counts.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The thread.
    """
    thread_name: str | None = field(default=None, metadata={"wire": "thread_name"})
    """
    Its title.
    """
    updated_at: Any | None = field(
        default=None, metadata={"wire": "updated_at", "left_out": "dropped"}
    )
    """
    When it was named.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from Codex has besides the registry's fields.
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
class ConversationFields:
    """
    What a conversation from Codex has besides the registry's fields.
    """

    codex_version: str | None = field(default=None, metadata={"wire": "codexVersion"})
    """
    The version of Codex that began it.
    """
    forked_from: str | None = field(default=None, metadata={"wire": "forkedFrom"})
    """
    The conversation that it is a fork of.
    """
    leader_tool_call_id: str | None = field(default=None, metadata={"wire": "leaderToolCallId"})
    """
    The leader's tool call that started this subagent.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd"})
    """
    The working folder, with --keep-private.
    """
    git_branch: str | None = field(default=None, metadata={"wire": "gitBranch"})
    """
    The git branch, with --keep-private.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class SettingsLine(LineBase):
    """
    The settings of the replies that follow.
    """

    type: Literal["turn_context"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    payload: Settings = field(metadata={"wire": "payload"})
    """
    What the line records.
    """


@define(kw_only=True, repr=False)
class UsageLine(LineBase):
    """
    The tokens of one response.
    """

    type: Literal["token_usage_record"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    payload: UsageRecord = field(metadata={"wire": "payload"})
    """
    What the line records.
    """


@define(kw_only=True, repr=False)
class CompactedLine(LineBase):
    """
    A compaction. The history before it stays in the file.
    """

    type: Literal["compacted"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    payload: Compaction = field(metadata={"wire": "payload"})
    """
    What the line records.
    """


@define(kw_only=True, repr=False)
class Header:
    """
    A thread's details.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The thread.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When the file was begun.
    """
    cli_version: str | None = field(default=None, metadata={"wire": "cli_version"})
    """
    The version of Codex.
    """
    model_provider: str | None = field(default=None, metadata={"wire": "model_provider"})
    """
    Who serves the model.
    """
    source: str | dict[str, Any] | None = field(default=None, metadata={"wire": "source"})
    """
    What started the thread. For a subagent, an object with the key subagent.
    """
    parent_thread_id: str | None = field(default=None, metadata={"wire": "parent_thread_id"})
    """
    A subagent's parent.
    """
    agent_nickname: str | None = field(default=None, metadata={"wire": "agent_nickname"})
    """
    A subagent's name.
    """
    forked_from_id: str | None = field(default=None, metadata={"wire": "forked_from_id"})
    """
    The thread that this one began as a copy of.
    """
    history_base: HistoryBase | None = field(default=None, metadata={"wire": "history_base"})
    """
    The file that holds the earlier lines.
    """
    subagent_history_start_ordinal: int | None = field(
        default=None, metadata={"wire": "subagent_history_start_ordinal"}
    )
    """
    A subagent's first line of its own.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd", "left_out": "unless-kept"})
    """
    The working folder.
    """
    git: Git | None = field(default=None, metadata={"wire": "git", "left_out": "unless-kept"})
    """
    The repository.
    """
    instructions: Any | None = field(
        default=None, metadata={"wire": "instructions", "left_out": "private"}
    )
    """
    The person's instructions.
    """
    base_instructions: Any | None = field(
        default=None, metadata={"wire": "base_instructions", "left_out": "private"}
    )
    """
    The system prompt.
    """
    runtime_workspace_roots: Any | None = field(
        default=None,
        metadata={"wire": "runtime_workspace_roots", "left_out": "private"},
    )
    """
    The folders that tools may use.
    """
    timezone: Any | None = field(default=None, metadata={"wire": "timezone", "left_out": "private"})
    """
    The person's time zone.
    """
    creator_user_id: Any | None = field(
        default=None, metadata={"wire": "creator_user_id", "left_out": "private"}
    )
    """
    The person's id.
    """
    creator_account_id: Any | None = field(
        default=None, metadata={"wire": "creator_account_id", "left_out": "private"}
    )
    """
    Their account.
    """
    session_id: Any | None = field(
        default=None, metadata={"wire": "session_id", "left_out": "dropped"}
    )
    """
    The thread, or a subagent's parent.
    """
    originator: Any | None = field(
        default=None, metadata={"wire": "originator", "left_out": "dropped"}
    )
    """
    The program that ran Codex.
    """
    thread_source: Any | None = field(
        default=None, metadata={"wire": "thread_source", "left_out": "dropped"}
    )
    """
    Whether a person or an agent began the thread.
    """
    history_mode: Any | None = field(
        default=None, metadata={"wire": "history_mode", "left_out": "dropped"}
    )
    """
    How the history is stored.
    """
    agent_path: Any | None = field(
        default=None, metadata={"wire": "agent_path", "left_out": "dropped"}
    )
    """
    A subagent's address.
    """
    account_scoped: Any | None = field(
        default=None, metadata={"wire": "account_scoped", "left_out": "dropped"}
    )
    """
    A storage flag.
    """
    context_window: Any | None = field(
        default=None, metadata={"wire": "context_window", "left_out": "dropped"}
    )
    """
    The id of the model's context.
    """
    multi_agent_version: Any | None = field(
        default=None, metadata={"wire": "multi_agent_version", "left_out": "dropped"}
    )
    """
    The version of the subagent tools.
    """
    forked_from_ordinal_exclusive: Any | None = field(
        default=None,
        metadata={"wire": "forked_from_ordinal_exclusive", "left_out": "dropped"},
    )
    """
    It repeats history_base.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Item:
    """
    An item of the Responses API. Its type decides which members it has.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of item.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    Its id.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    user, assistant or developer.
    """
    content: str | list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    The parts of a message, or raw reasoning.
    """
    summary: list[Part] | None = field(default=None, metadata={"wire": "summary"})
    """
    A summary of reasoning.
    """
    call_id: str | None = field(default=None, metadata={"wire": "call_id"})
    """
    What a call shares with its result.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    namespace: str | None = field(default=None, metadata={"wire": "namespace"})
    """
    The tool's group.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    A function's arguments, usually as JSON in a string.
    """
    input: str | None = field(default=None, metadata={"wire": "input"})
    """
    A custom tool's free text.
    """
    action: Any | None = field(default=None, metadata={"wire": "action"})
    """
    The arguments of a web search or a local shell call.
    """
    output: str | list[Part] | dict[str, Any] | None = field(
        default=None, metadata={"wire": "output"}
    )
    """
    A tool's result.
    """
    tools: Any | None = field(default=None, metadata={"wire": "tools"})
    """
    The tools that a tool search found.
    """
    revised_prompt: str | None = field(default=None, metadata={"wire": "revised_prompt"})
    """
    The prompt of a generated image.
    """
    result: str | None = field(default=None, metadata={"wire": "result"})
    """
    A generated image, in base64.
    """
    internal_chat_message_metadata_passthrough: Labels | None = field(
        default=None, metadata={"wire": "internal_chat_message_metadata_passthrough"}
    )
    """
    Where each part came from.
    """
    encrypted_content: Any | None = field(
        default=None, metadata={"wire": "encrypted_content", "left_out": "dropped"}
    )
    """
    Reasoning that only the provider can read.
    """
    phase: Any | None = field(default=None, metadata={"wire": "phase", "left_out": "dropped"})
    """
    Whether a text is the final answer.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether a call was completed.
    """
    author: Any | None = field(default=None, metadata={"wire": "author", "left_out": "dropped"})
    """
    The agent that sent a message.
    """
    recipient: Any | None = field(
        default=None, metadata={"wire": "recipient", "left_out": "dropped"}
    )
    """
    The agent that got it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Event:
    """
    An event. Its type decides which members it has.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of event.
    """
    message: str | None = field(default=None, metadata={"wire": "message"})
    """
    A typed prompt, or an error.
    """
    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    In early versions, plain for a prompt that was typed.
    """
    item: dict[str, Any] | None = field(default=None, metadata={"wire": "item"})
    """
    A finished item. A UserMessage was typed, and a CommandExecution has an exit code.
    """
    num_turns: int | None = field(default=None, metadata={"wire": "num_turns"})
    """
    How many turns a rewind cancels.
    """
    info: TokenCounts | None = field(default=None, metadata={"wire": "info"})
    """
    Token counts.
    """
    error: str | dict[str, Any] | None = field(default=None, metadata={"wire": "error"})
    """
    Why a turn failed, with a message.
    """
    thread_name: str | None = field(default=None, metadata={"wire": "thread_name"})
    """
    A new title.
    """
    rate_limits: Any | None = field(
        default=None, metadata={"wire": "rate_limits", "left_out": "private"}
    )
    """
    The account's limits.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class HeaderLine(LineBase):
    """
    The first line. Later ones are copies of a parent's.
    """

    type: Literal["session_meta"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    payload: Header = field(metadata={"wire": "payload"})
    """
    What the line records.
    """


@define(kw_only=True, repr=False)
class ItemLine(LineBase):
    """
    A prompt, a part of a reply, or a tool's result.
    """

    type: Literal["response_item"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    payload: Item = field(metadata={"wire": "payload"})
    """
    What the line records.
    """
    metadata: ItemMetadata | None = field(default=None, metadata={"wire": "metadata"})
    """
    Notes about the item.
    """


@define(kw_only=True, repr=False)
class EventLine(LineBase):
    """
    Something that the interface was told. Most events repeat an item.
    """

    type: Literal["event_msg"] = field(metadata={"wire": "type"})
    """
    The kind of line.
    """
    payload: Event = field(metadata={"wire": "payload"})
    """
    What the line records.
    """


Line: TypeAlias = (
    HeaderLine | SettingsLine | ItemLine | EventLine | UsageLine | CompactedLine | OtherLine
)
