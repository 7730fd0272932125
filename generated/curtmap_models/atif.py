# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class Agent:
    """
    The program that ran.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    Its name.
    """
    version: str | None = field(default=None, metadata={"wire": "version"})
    """
    Its version.
    """
    model_name: str | None = field(default=None, metadata={"wire": "model_name"})
    """
    The model of steps that name none.
    """
    tool_definitions: list[Any] | None = field(default=None, metadata={"wire": "tool_definitions"})
    """
    The tools on offer.
    """
    extra: dict[str, Any] | None = field(
        default=None, metadata={"wire": "extra", "left_out": "unless-kept"}
    )
    """
    The writer's own members, such as working folders.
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

    tool_call_id: str | None = field(default=None, metadata={"wire": "tool_call_id"})
    """
    Its id.
    """
    function_name: str | None = field(default=None, metadata={"wire": "function_name"})
    """
    The tool.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments, as an object.
    """
    extra: dict[str, Any] | None = field(default=None, metadata={"wire": "extra"})
    """
    The writer's own members.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Media:
    """
    A file or a web address.
    """

    media_type: str | None = field(default=None, metadata={"wire": "media_type"})
    """
    Its media type.
    """
    path: str | None = field(default=None, metadata={"wire": "path"})
    """
    Where it is.
    """
    duration_sec: float | None = field(default=None, metadata={"wire": "duration_sec"})
    """
    The length of audio.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Metrics:
    """
    What one step used.
    """

    prompt_tokens: float | None = field(default=None, metadata={"wire": "prompt_tokens"})
    """
    The prompt's tokens, with the cached ones.
    """
    completion_tokens: float | None = field(default=None, metadata={"wire": "completion_tokens"})
    """
    The reply's tokens.
    """
    cached_tokens: float | None = field(default=None, metadata={"wire": "cached_tokens"})
    """
    The tokens read from the cache.
    """
    cost_usd: float | None = field(default=None, metadata={"wire": "cost_usd"})
    """
    The cost in dollars.
    """
    prompt_token_ids: list[Any] | None = field(
        default=None, metadata={"wire": "prompt_token_ids", "left_out": "dropped"}
    )
    """
    The prompt, as token ids.
    """
    completion_token_ids: list[Any] | None = field(
        default=None, metadata={"wire": "completion_token_ids", "left_out": "dropped"}
    )
    """
    The reply, as token ids.
    """
    logprobs: list[Any] | None = field(
        default=None, metadata={"wire": "logprobs", "left_out": "dropped"}
    )
    """
    The log probability of each token.
    """
    extra: dict[str, Any] | None = field(default=None, metadata={"wire": "extra"})
    """
    The writer's own members, such as cache writes.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Kept:
    """
    What curtmap writes under `curtmap/1` in an `extra`, so that the file reads back whole.
    """

    members: dict[str, Any] | None = field(default=None, metadata={"wire": "members"})
    """
    The members of the message or conversation that ATIF's fields do not give.
    """
    shown: dict[str, Any] | None = field(default=None, metadata={"wire": "shown"})
    """
    A digest of each member that ATIF's fields give inexactly. If it no longer fits, a person has edited the field, and the field wins.
    """
    envelope: dict[str, Any] | None = field(default=None, metadata={"wire": "envelope"})
    """
    The optional members of the envelope.
    """
    is_filler: bool | None = field(default=None, metadata={"wire": "isFiller"})
    """
    Whether the step is there only because ATIF needs one.
    """
    steps_later: int | None = field(default=None, metadata={"wire": "stepsLater"})
    """
    For a result, how many steps came between its call and it.
    """
    rank: int | None = field(default=None, metadata={"wire": "rank"})
    """
    For such a result, how many results came directly before it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from ATIF has besides the registry's fields.
    """

    reasoning_effort: str | float | None = field(default=None, metadata={"wire": "reasoningEffort"})
    """
    The step's reasoning_effort.
    """
    llm_call_count: int | None = field(default=None, metadata={"wire": "llmCallCount"})
    """
    The step's llm_call_count.
    """
    subagents: list[dict[str, Any]] | None = field(default=None, metadata={"wire": "subagents"})
    """
    The result's subagent_trajectory_ref.
    """
    metrics_extra: dict[str, Any] | None = field(default=None, metadata={"wire": "metricsExtra"})
    """
    The extra of the step's metrics.
    """
    copied_metrics: dict[str, Any] | None = field(default=None, metadata={"wire": "copiedMetrics"})
    """
    The counts and cost of a copied step, which are in no sum.
    """
    atif_extra: dict[str, Any] | None = field(default=None, metadata={"wire": "atifExtra"})
    """
    The step's or result's extra.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from ATIF has besides the registry's fields.
    """

    agent_name: str | None = field(default=None, metadata={"wire": "agentName"})
    """
    The agent's name.
    """
    agent_version: str | None = field(default=None, metadata={"wire": "agentVersion"})
    """
    The agent's version.
    """
    agent_extra: dict[str, Any] | None = field(default=None, metadata={"wire": "agentExtra"})
    """
    The agent's extra, with --keep-private.
    """
    notes: str | None = field(default=None, metadata={"wire": "notes"})
    """
    The trajectory's notes.
    """
    final_metrics: dict[str, Any] | None = field(default=None, metadata={"wire": "finalMetrics"})
    """
    The totals of its last file.
    """
    atif_extra: dict[str, Any] | None = field(default=None, metadata={"wire": "atifExtra"})
    """
    The trajectory's extra.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Part:
    """
    Text, an image or audio.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    text, image or audio.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The text.
    """
    source: Media | None = field(default=None, metadata={"wire": "source"})
    """
    The image or audio.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Result:
    """
    A call's result, or other feedback.
    """

    source_call_id: str | None = field(default=None, metadata={"wire": "source_call_id"})
    """
    The call of this step that it answers.
    """
    content: str | list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    The text, or its parts.
    """
    subagent_trajectory_ref: list[dict[str, Any]] | None = field(
        default=None, metadata={"wire": "subagent_trajectory_ref"}
    )
    """
    The subagents that ran, each with a trajectory_id or a trajectory_path.
    """
    extra: dict[str, Any] | None = field(default=None, metadata={"wire": "extra"})
    """
    The writer's own members.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Observation:
    """
    What a step got back.
    """

    results: list[Result] | None = field(default=None, metadata={"wire": "results"})
    """
    Each becomes a message.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Step:
    """
    One turn, with the results of its calls.
    """

    source: str = field(metadata={"wire": "source"})
    """
    system, user or agent.
    """
    step_id: int | None = field(default=None, metadata={"wire": "step_id"})
    """
    Its number, from 1.
    """
    timestamp: str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it began, in ISO 8601.
    """
    model_name: str | None = field(default=None, metadata={"wire": "model_name"})
    """
    The model.
    """
    reasoning_effort: str | float | None = field(
        default=None, metadata={"wire": "reasoning_effort"}
    )
    """
    How hard the model was asked to think.
    """
    message: str | list[Part] | None = field(default=None, metadata={"wire": "message"})
    """
    The text, or its parts.
    """
    reasoning_content: str | None = field(default=None, metadata={"wire": "reasoning_content"})
    """
    The reasoning.
    """
    tool_calls: list[Call] | None = field(default=None, metadata={"wire": "tool_calls"})
    """
    The calls.
    """
    observation: Observation | None = field(default=None, metadata={"wire": "observation"})
    """
    What came back.
    """
    metrics: Metrics | None = field(default=None, metadata={"wire": "metrics"})
    """
    What the step used.
    """
    is_copied_context: bool | None = field(default=None, metadata={"wire": "is_copied_context"})
    """
    Whether it repeats an earlier trajectory's step.
    """
    llm_call_count: int | None = field(default=None, metadata={"wire": "llm_call_count"})
    """
    How many requests it took.
    """
    extra: dict[str, Any] | None = field(default=None, metadata={"wire": "extra"})
    """
    The writer's own members.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Trajectory:
    """
    A trajectory in the Agent Trajectory Interchange Format, 1.0 to 1.8.
    """

    schema_version: str = field(metadata={"wire": "schema_version"})
    """
    ATIF-v1.0 to ATIF-v1.8.
    """
    agent: Agent = field(metadata={"wire": "agent"})
    """
    The agent.
    """
    steps: list[Step] = field(metadata={"wire": "steps"})
    """
    The turns.
    """
    session_id: str | None = field(default=None, metadata={"wire": "session_id"})
    """
    The run. Subagents and continuations may share it.
    """
    trajectory_id: str | None = field(default=None, metadata={"wire": "trajectory_id"})
    """
    The trajectory's own id.
    """
    notes: str | None = field(default=None, metadata={"wire": "notes"})
    """
    Remarks.
    """
    final_metrics: dict[str, Any] | None = field(default=None, metadata={"wire": "final_metrics"})
    """
    The totals, with those of subagents.
    """
    continued_trajectory_ref: str | None = field(
        default=None, metadata={"wire": "continued_trajectory_ref"}
    )
    """
    The file that goes on from here.
    """
    subagent_trajectories: list[dict[str, Any]] | None = field(
        default=None, metadata={"wire": "subagent_trajectories"}
    )
    """
    Whole trajectories, each read as a conversation.
    """
    extra: dict[str, Any] | None = field(default=None, metadata={"wire": "extra"})
    """
    The writer's own members.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
