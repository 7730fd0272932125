"""Read the `ai_agent` events that hold a tool call, a result or reasoning."""

from collections.abc import Mapping

from curtmap.context import Context
from curtmap.formats.vcon.misplaced import count_misplaced
from curtmap.importing.building import paragraphs
from curtmap.wire.fates import count_left_out
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import ToolCall
from curtmap_models.vcon import Event

CALL, RESULT, REASONING = "tool-call", "tool-result", "reasoning"

# The members that each type of event is read from. The first is its main content.
_MEMBERS = {
    CALL: ("input", "tool_name", "call_id"),
    RESULT: ("output", "tool_name", "call_id", "is_error", "status"),
    REASONING: ("content", "subject"),
}
_ALL_MEMBERS = dict.fromkeys(name for names in _MEMBERS.values() for name in names)
_FAILURES = frozenset({"error", "failed", "failure"})
_EMPTY: tuple[Json, ...] = (None, "", [], {})


def is_agent_event(event: Event) -> bool:
    # The `tool-invocation` extension has a `tool-result` too, with other members.
    return event.type in _MEMBERS and "operation_id" not in event.extras


def count_unread(event: Event, context: Context) -> None:
    """Count the members of an agent's event that its message will not have."""
    used = _MEMBERS[event.type or ""]
    count_left_out(event, context)
    for name in (*_ALL_MEMBERS, "data"):
        is_unused = name not in used and getattr(event, name) not in _EMPTY
        is_ill_typed = event.extras.get(name) not in _EMPTY
        context.note("unknownContent", is_ill_typed or (is_unused and name != "status"), name)
    unknown = {name: value for name, value in event.extras.items() if name not in _ALL_MEMBERS}
    if getattr(event, used[0]) is None and not event.encrypted:
        # The content is probably there under a name that we do not know.
        for name, value in unknown.items():
            context.note("unknownContent", value not in _EMPTY, name)
    else:
        count_misplaced(unknown, None, context)
    is_told = has_failed(event) or (event.status or "success") in ("success", "completed")
    context.note("droppedFields", not is_told, "status")


def call_of(event: Event) -> ToolCall:
    return ToolCall(id=event.call_id, name=event.tool_name or None, arguments=event.input)


def reasoning_of(event: Event) -> str:
    return paragraphs([event.subject, as_text(event.content)])


def has_failed(event: Event) -> bool | None:
    if event.is_error is None and (event.status or "").lower() in _FAILURES:
        return True
    return event.is_error


def as_text(content: Json) -> str:
    """A string as it is, a list of plain text blocks as paragraphs, and anything else as JSON."""
    if content is None or isinstance(content, str):
        return content or ""
    if content and isinstance(content, list) and all(map(_is_text_block, content)):
        return paragraphs(block["text"] for block in content)
    return dumps(content)


def _is_text_block(block: Json) -> bool:
    return (
        isinstance(block, Mapping)
        and block.keys() == {"type", "text"}
        and isinstance(block["text"], str)
    )
