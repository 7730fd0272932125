# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class TraceEntry:
    """
    One item of the entries in an agent_trace analysis. They are found under session, under session-trace, or under verifiable-agent-record and then session-trace.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    What it is: user, assistant, tool-call, tool-result, reasoning or system-event.
    """
    kind: str | None = field(default=None, metadata={"wire": "kind"})
    """
    The type, under another name: message, tool_call, tool_result, reasoning or event.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    Who speaks in a message.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    Its id, which a message that is made for it takes.
    """
    entry_id: str | None = field(default=None, metadata={"wire": "entry-id"})
    """
    The id, under another name.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parent-id"})
    """
    The entry before it. Dropped, since the entries are in order.
    """
    timestamp: str | float | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When, as a date or in epoch milliseconds.
    """
    content: Any | None = field(default=None, metadata={"wire": "content"})
    """
    The reasoning, or a turn's text, which only serves to find its dialog.
    """
    text: Any | None = field(default=None, metadata={"wire": "text"})
    """
    The content, under another name.
    """
    subject: str | None = field(default=None, metadata={"wire": "subject"})
    """
    The reasoning's heading.
    """
    encrypted: str | None = field(default=None, metadata={"wire": "encrypted"})
    """
    Reasoning that only the provider can read. Withheld.
    """
    model_id: str | None = field(default=None, metadata={"wire": "model-id"})
    """
    The model that wrote a turn.
    """
    token_usage: dict[str, Any] | None = field(default=None, metadata={"wire": "token-usage"})
    """
    What a turn used, with the keys of a dialog's token_usage.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool that was called.
    """
    tool_name: str | None = field(default=None, metadata={"wire": "tool-name"})
    """
    The name, under another name.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    A call's arguments.
    """
    tool_input: Any | None = field(default=None, metadata={"wire": "tool-input"})
    """
    The input, under another name.
    """
    call_id: str | None = field(default=None, metadata={"wire": "call-id"})
    """
    What links a call to its result.
    """
    tool_use_id: str | None = field(default=None, metadata={"wire": "tool-use-id"})
    """
    The call-id, under another name.
    """
    output: Any | None = field(default=None, metadata={"wire": "output"})
    """
    A tool's result.
    """
    tool_output: Any | None = field(default=None, metadata={"wire": "tool-output"})
    """
    The output, under another name.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "is-error"})
    """
    Whether the call failed.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    How the call ended. Only a failure is kept.
    """
    children: list[Any] | None = field(default=None, metadata={"wire": "children"})
    """
    The entries within this one.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
