# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import CopiedFrom as CopiedFrom


@define(kw_only=True, repr=False)
class Function:
    """
    What a call runs.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments, as JSON text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from Hermes has besides the registry's fields.
    """

    platform: str | None = field(default=None, metadata={"wire": "platform"})
    """
    Where it was held, such as cli or telegram.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parentId"})
    """
    The conversation that it branched from or continues.
    """
    tokens: dict[str, Any] | None = field(default=None, metadata={"wire": "tokens"})
    """
    The token counts of the whole conversation, with the keys of a message's `tokens`.
    """
    usage: dict[str, Any] | None = field(default=None, metadata={"wire": "usage"})
    """
    The session's counts and costs, as Hermes names them.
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
class MessageFields:
    """
    What a message from Hermes has besides the registry's fields.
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
class Call:
    """
    A tool call.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id.
    """
    call_id: str | None = field(default=None, metadata={"wire": "call_id"})
    """
    The id again.
    """
    function: Function | None = field(default=None, metadata={"wire": "function"})
    """
    The tool and its arguments.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool, in a call without function.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments, in a call without function.
    """
    type: Any | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    Always function.
    """
    response_item_id: Any | None = field(
        default=None, metadata={"wire": "response_item_id", "left_out": "dropped"}
    )
    """
    The provider's id for the item.
    """
    extra_content: Any | None = field(
        default=None, metadata={"wire": "extra_content", "left_out": "dropped"}
    )
    """
    A provider's signature.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Row:
    """
    One row of the messages table.
    """

    id: int | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The row's number, which changes whenever Hermes writes the session anew.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    user, assistant, tool, system, or session_meta for a row that is no message.
    """
    content: Any | None = field(default=None, metadata={"wire": "content"})
    """
    Text, or a list of parts. The database has a list as JSON after a NUL and json:.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was saved, in epoch seconds.
    """
    tool_calls: list[Call] | None = field(default=None, metadata={"wire": "tool_calls"})
    """
    The calls. The database has them as JSON text.
    """
    tool_call_id: str | None = field(default=None, metadata={"wire": "tool_call_id"})
    """
    The call that it answers.
    """
    tool_name: str | None = field(default=None, metadata={"wire": "tool_name"})
    """
    The tool that answers.
    """
    finish_reason: str | None = field(default=None, metadata={"wire": "finish_reason"})
    """
    Why the reply ended.
    """
    reasoning: str | None = field(default=None, metadata={"wire": "reasoning"})
    """
    The reasoning.
    """
    reasoning_content: str | None = field(default=None, metadata={"wire": "reasoning_content"})
    """
    The reasoning, usually a second time.
    """
    reasoning_details: Any | None = field(default=None, metadata={"wire": "reasoning_details"})
    """
    The provider's reasoning blocks. Their text is used if there is no other.
    """
    codex_reasoning_items: Any | None = field(
        default=None, metadata={"wire": "codex_reasoning_items"}
    )
    """
    The same from OpenAI's Responses API.
    """
    active: int | bool | None = field(default=None, metadata={"wire": "active"})
    """
    0 for a row that was undone or compacted.
    """
    compacted: int | bool | None = field(default=None, metadata={"wire": "compacted"})
    """
    1 for history from before a compaction.
    """
    compressed_summary: int | bool | None = field(
        default=None, metadata={"wire": "_compressed_summary"}
    )
    """
    1 for a compaction's summary, in later versions.
    """
    display_kind: str | None = field(default=None, metadata={"wire": "display_kind"})
    """
    In later versions, marks a row that is not an ordinary turn.
    """
    platform_message_id: Any | None = field(
        default=None, metadata={"wire": "platform_message_id", "left_out": "private"}
    )
    """
    The message's id on the platform.
    """
    api_content: Any | None = field(
        default=None, metadata={"wire": "api_content", "left_out": "private"}
    )
    """
    The text as the model got it, with recalled memories.
    """
    session_id: Any | None = field(
        default=None, metadata={"wire": "session_id", "left_out": "dropped"}
    )
    """
    The session's id.
    """
    token_count: Any | None = field(
        default=None, metadata={"wire": "token_count", "left_out": "dropped"}
    )
    """
    A count that the session's totals include.
    """
    effect_disposition: Any | None = field(
        default=None, metadata={"wire": "effect_disposition", "left_out": "dropped"}
    )
    """
    Whether an interrupted tool took effect.
    """
    codex_message_items: Any | None = field(
        default=None, metadata={"wire": "codex_message_items", "left_out": "dropped"}
    )
    """
    The reply again, for replay.
    """
    observed: Any | None = field(default=None, metadata={"wire": "observed", "left_out": "dropped"})
    """
    Whether it was overheard in a group.
    """
    display_metadata: Any | None = field(
        default=None, metadata={"wire": "display_metadata", "left_out": "dropped"}
    )
    """
    How to display the row.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Session:
    """
    One session of Hermes Agent: a line of its export, or the same rows from its database.
    """

    id: str = field(metadata={"wire": "id"})
    """
    The session's id.
    """
    messages: list[Row] = field(metadata={"wire": "messages"})
    """
    Its rows of the messages table. An export has only the active ones.
    """
    source: str | None = field(default=None, metadata={"wire": "source"})
    """
    Where it was held, such as cli or telegram.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title, if it has one.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The one model that the session names.
    """
    model_config: Any | None = field(default=None, metadata={"wire": "model_config"})
    """
    Settings as JSON text, with the marks of a branch or a subagent.
    """
    parent_session_id: str | None = field(default=None, metadata={"wire": "parent_session_id"})
    """
    The session that it branched from, continues or works for.
    """
    started_at: float | str | None = field(default=None, metadata={"wire": "started_at"})
    """
    When it began, in epoch seconds.
    """
    ended_at: float | str | None = field(default=None, metadata={"wire": "ended_at"})
    """
    When it was closed. A child that began earlier is a subagent.
    """
    end_reason: str | None = field(default=None, metadata={"wire": "end_reason"})
    """
    Why it was closed. After branched or compression, a child has copies of its turns.
    """
    input_tokens: float | str | None = field(default=None, metadata={"wire": "input_tokens"})
    """
    Prompt tokens, without the cached ones.
    """
    output_tokens: float | str | None = field(default=None, metadata={"wire": "output_tokens"})
    """
    Reply tokens, with the reasoning.
    """
    cache_read_tokens: float | str | None = field(
        default=None, metadata={"wire": "cache_read_tokens"}
    )
    """
    Prompt tokens read from the cache.
    """
    cache_write_tokens: float | str | None = field(
        default=None, metadata={"wire": "cache_write_tokens"}
    )
    """
    Prompt tokens written to the cache.
    """
    reasoning_tokens: float | str | None = field(
        default=None, metadata={"wire": "reasoning_tokens"}
    )
    """
    The reasoning's share of the output.
    """
    estimated_cost_usd: float | None = field(default=None, metadata={"wire": "estimated_cost_usd"})
    """
    Hermes's estimate of the cost.
    """
    actual_cost_usd: float | None = field(default=None, metadata={"wire": "actual_cost_usd"})
    """
    The cost that the provider stated.
    """
    session_model_usage: Any | None = field(default=None, metadata={"wire": "session_model_usage"})
    """
    Its rows of the table of that name: the counts of each model and side task.
    """
    cwd: str | None = field(default=None, metadata={"wire": "cwd", "left_out": "unless-kept"})
    """
    The working folder.
    """
    git_branch: str | None = field(
        default=None, metadata={"wire": "git_branch", "left_out": "unless-kept"}
    )
    """
    The git branch.
    """
    git_repo_root: Any | None = field(
        default=None, metadata={"wire": "git_repo_root", "left_out": "private"}
    )
    """
    The repository's folder.
    """
    system_prompt: Any | None = field(
        default=None, metadata={"wire": "system_prompt", "left_out": "private"}
    )
    """
    The instructions, with memories about the person.
    """
    user_id: Any | None = field(default=None, metadata={"wire": "user_id", "left_out": "private"})
    """
    The person's id on the platform.
    """
    display_name: Any | None = field(
        default=None, metadata={"wire": "display_name", "left_out": "private"}
    )
    """
    The person's or the chat's name.
    """
    chat_id: Any | None = field(default=None, metadata={"wire": "chat_id", "left_out": "private"})
    """
    The chat's id.
    """
    thread_id: Any | None = field(
        default=None, metadata={"wire": "thread_id", "left_out": "private"}
    )
    """
    The thread's id.
    """
    session_key: Any | None = field(
        default=None, metadata={"wire": "session_key", "left_out": "private"}
    )
    """
    The routing key, made of those ids.
    """
    origin_json: Any | None = field(
        default=None, metadata={"wire": "origin_json", "left_out": "private"}
    )
    """
    Where the first message came from.
    """
    profile_name: Any | None = field(
        default=None, metadata={"wire": "profile_name", "left_out": "private"}
    )
    """
    The profile's name.
    """
    billing_provider: Any | None = field(
        default=None, metadata={"wire": "billing_provider", "left_out": "private"}
    )
    """
    Who is paid.
    """
    billing_base_url: Any | None = field(
        default=None, metadata={"wire": "billing_base_url", "left_out": "private"}
    )
    """
    The provider's address.
    """
    billing_mode: Any | None = field(
        default=None, metadata={"wire": "billing_mode", "left_out": "private"}
    )
    """
    How it is paid.
    """
    tools: Any | None = field(default=None, metadata={"wire": "tools", "left_out": "dropped"})
    """
    The tools on offer, in a JSON session.
    """
    chat_type: Any | None = field(
        default=None, metadata={"wire": "chat_type", "left_out": "dropped"}
    )
    """
    Direct or group.
    """
    expiry_finalized: Any | None = field(
        default=None, metadata={"wire": "expiry_finalized", "left_out": "dropped"}
    )
    """
    Whether its expiry was handled.
    """
    message_count: Any | None = field(
        default=None, metadata={"wire": "message_count", "left_out": "dropped"}
    )
    """
    The number of active rows.
    """
    tool_call_count: Any | None = field(
        default=None, metadata={"wire": "tool_call_count", "left_out": "dropped"}
    )
    """
    The number of calls.
    """
    api_call_count: Any | None = field(
        default=None, metadata={"wire": "api_call_count", "left_out": "dropped"}
    )
    """
    The number of requests.
    """
    rewind_count: Any | None = field(
        default=None, metadata={"wire": "rewind_count", "left_out": "dropped"}
    )
    """
    The number of rewinds.
    """
    cost_status: Any | None = field(
        default=None, metadata={"wire": "cost_status", "left_out": "dropped"}
    )
    """
    How sure the cost is.
    """
    cost_source: Any | None = field(
        default=None, metadata={"wire": "cost_source", "left_out": "dropped"}
    )
    """
    Where the prices came from.
    """
    pricing_version: Any | None = field(
        default=None, metadata={"wire": "pricing_version", "left_out": "dropped"}
    )
    """
    The price list's version.
    """
    handoff_state: Any | None = field(
        default=None, metadata={"wire": "handoff_state", "left_out": "dropped"}
    )
    """
    The state of a move to another platform.
    """
    handoff_platform: Any | None = field(
        default=None, metadata={"wire": "handoff_platform", "left_out": "dropped"}
    )
    """
    That platform.
    """
    handoff_error: Any | None = field(
        default=None, metadata={"wire": "handoff_error", "left_out": "dropped"}
    )
    """
    Why the move failed.
    """
    compression_failure_cooldown_until: Any | None = field(
        default=None,
        metadata={"wire": "compression_failure_cooldown_until", "left_out": "dropped"},
    )
    """
    When to try compacting again.
    """
    compression_failure_error: Any | None = field(
        default=None,
        metadata={"wire": "compression_failure_error", "left_out": "dropped"},
    )
    """
    Why compacting failed.
    """
    compression_fallback_streak: Any | None = field(
        default=None,
        metadata={"wire": "compression_fallback_streak", "left_out": "dropped"},
    )
    """
    How often it failed in a row.
    """
    archived: Any | None = field(default=None, metadata={"wire": "archived", "left_out": "dropped"})
    """
    Whether Hermes hides it from its lists.
    """
    last_active: Any | None = field(
        default=None, metadata={"wire": "last_active", "left_out": "dropped"}
    )
    """
    The last row's time, in an export or a JSON session.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
