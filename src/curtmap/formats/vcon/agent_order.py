"""Put an agent's events in order among the dialogs."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush

from attrs import define, field

from curtmap.formats.vcon.agent_events import CALL, REASONING, RESULT
from curtmap_models.curt import Message
from curtmap_models.vcon import Event

_ORDER_IN_A_TIE = {REASONING: 0, CALL: 2, RESULT: 3}
_DIALOG_IN_A_TIE = 1


@define(eq=False, kw_only=True)
class Item:
    """A text dialog or an event."""

    time: int
    party: int | None
    session: int | None = None
    follows: list["Item"] = field(factory=list, repr=False)
    """The items that come before this one, whatever their times."""


@define(eq=False, kw_only=True)
class Said(Item):
    dialog: int
    message: Message


@define(eq=False, kw_only=True)
class Done(Item):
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
    return _ORDER_IN_A_TIE[item.event.type or ""] if isinstance(item, Done) else _DIALOG_IN_A_TIE
