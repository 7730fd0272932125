"""Read the events that hold a tool call, a result or reasoning, and order them among dialogs.

Events are placed by time, but after their `parent_id`. In a tie the order is reasoning, dialog,
call, result. The session's key may be `session` or `sessions`.
"""

from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush

from attrs import define, field

from curtmap.context import Context
from curtmap.formats.vcon.mapping.bodies import count_misplaced
from curtmap.importing.content import paragraphs
from curtmap.wire.fates import count_left_out
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Message, ToolCall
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

_ORDER_IN_A_TIE = (REASONING, "dialog", CALL, RESULT)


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
    is_mapped = has_failed(event) or (event.status or "success") in ("success", "completed")
    context.note("droppedFields", not is_mapped, "status")


def call_of(event: Event) -> ToolCall:
    return ToolCall(id=event.call_id, name=event.tool_name or None, arguments=event.input)


def reasoning_of(event: Event) -> str:
    return paragraphs([event.subject, content_text(event.content)])


def has_failed(event: Event) -> bool | None:
    if event.is_error is None and (event.status or "").lower() in _FAILURES:
        return True
    return event.is_error


def content_text(content: Json) -> str:
    """A string as it is, a list of plain text blocks as paragraphs, and anything else as JSON."""
    if content is None or isinstance(content, str):
        return content or ""
    if content and isinstance(content, list) and all(map(_is_text_block, content)):
        return paragraphs(block["text"] for block in content)
    return dumps(content)


def _is_text_block(block: Json) -> bool:
    has_shape = isinstance(block, Mapping) and block.keys() == {"type", "text"}
    return has_shape and isinstance(block["text"], str)


@define(eq=False, kw_only=True)
class Item:
    """A text dialog or an event."""

    time: int
    party: int | None
    session: int | None = None
    follows: list["Item"] = field(factory=list, repr=False)
    """The items that come before this one, whatever their times."""


@define(eq=False, kw_only=True)
class DialogItem(Item):
    dialog: int
    message: Message


@define(eq=False, kw_only=True)
class EventItem(Item):
    event: Event
    id: str
    """The id for a message that is made for it."""


def in_order(items: list[Item]) -> Iterator[Item]:
    """Order by time, but put each item after those that it follows. None is ever left out."""
    keys = [(item.time, _rank(item), index) for index, item in enumerate(items)]
    waits_for = [len(item.follows) for item in items]
    followers: dict[Item, list[int]] = {item: [] for item in items}
    for index, item in enumerate(items):
        for earlier in item.follows:
            followers[earlier].append(index)
    ready = [key for key in keys if not waits_for[key[2]]]
    heapify(ready)
    by_time = iter(sorted(keys))
    placed: set[int] = set()
    while len(placed) < len(items):
        # Nothing is ready only if the links form a circle, which the earliest item then breaks.
        index = (heappop(ready) if ready else next(by_time))[2]
        if index not in placed:
            placed.add(index)
            yield items[index]
            for follower in followers[items[index]]:
                waits_for[follower] -= 1
                if not waits_for[follower]:
                    heappush(ready, keys[follower])


def _rank(item: Item) -> int:
    return _ORDER_IN_A_TIE.index(item.event.type if isinstance(item, EventItem) else "dialog")
