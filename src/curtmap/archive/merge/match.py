"""Find which messages of a fresh conversation are those of its archived copy.

This is a guess. A wrong one costs tidiness and no words: messages that are not paired are both
kept, and so are both values wherever a pair differs.
"""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import NamedTuple

from curtmap.archive.merge.rules import (
    GROWING_TEXTS,
    MADE_UP_CALL,
    Facts,
    placeholder_pattern,
    split_images,
)
from curtmap.conversation.additions import OTHER_TEXTS
from curtmap.conversation.naming import is_positional
from curtmap.wire.values import Json

Pairs = dict[int, int]
"""Maps the position of a fresh message to the position of its archived copy."""


class _Turn(NamedTuple):
    """What pairing looks at in a message."""

    id: str
    """Empty if the id is only a position, which a trim gives to another message."""
    role: str
    time: float
    calls: frozenset[str]
    """The ids of the calls that it makes or answers."""
    texts: tuple[str, ...]
    """Its text and its reasoning, without images."""
    other_texts: frozenset[str]


class Matcher:
    """Pairs messages. `is_other_reader` says that another release wrote the archived copy."""

    def __init__(self, archived: Json, fresh: Json, facts: Facts, *, is_other_reader: bool) -> None:
        self._old, self._new = _turns(archived), _turns(fresh)
        self._facts, self._is_other_reader = facts, is_other_reader
        self._pairs: Pairs = {}
        self._taken: set[int] = set()
        self._positions: dict[Hashable, list[int]] = defaultdict(list)
        self._pruned_starts: dict[str, str | None] = {}

    def pairs(self) -> Pairs:
        # An id can repeat, so the messages that are equal in all else go first.
        self._pair_by_id(attrgetter("id", "time", "texts"))
        if self._facts.ids_last:
            self._pair_by_id(attrgetter("id"))
        if len(self._pairs) not in (len(self._old), len(self._new)):
            self._pair_by_likeness()
            self._pair_by_id(attrgetter("id"))  # An id that does not last is still a hint.
            self._pair_edited()
        return self._pairs

    def _pair(self, position: int, at: int) -> None:
        self._pairs[position] = at
        self._taken.add(at)

    def _pair_by_id(self, key: Callable[[_Turn], Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, turn in enumerate(self._old):
            if turn.id and at not in self._taken:
                waiting[key(turn)].append(at)
        for position, turn in enumerate(self._new):
            if position not in self._pairs and (queue := waiting.get(key(turn))):
                self._pair(position, queue.popleft())

    def _pair_by_likeness(self) -> None:
        """Pair by call id, or by role, time and text, where the ids do not rule it out."""
        for at, turn in enumerate(self._old):
            for key in self._keys(turn) if at not in self._taken else ():
                self._positions[key].append(at)
        previous = -1
        for position, turn in enumerate(self._new):
            if position not in self._pairs:
                # A file that has lost its head begins just before its first known message.
                place = previous + 1 if position else min(self._taken, default=len(self._old)) - 1
                for at in self._candidates(turn, previous, place):
                    if self._is_alike(at, position, is_in_place=at == place or not position):
                        self._pair(position, at)
                        break
            previous = self._pairs.get(position, previous)

    def _pair_edited(self) -> None:
        """Pair by role and time alone. A pair must follow, or this could hide a rewind."""
        last_position, last_at = max(self._pairs, default=-1), max(self._taken, default=-1)
        previous = -1
        for position, turn in enumerate(self._new):
            at = None if position in self._pairs else self._next((turn.role, turn.time), previous)
            if at is not None and not self._has_other_id(self._old[at], turn):
                is_followed = position < last_position and at < last_at
                if (is_followed or self._is_other_reader) and _calls_agree(self._old[at], turn):
                    self._pair(position, at)
            previous = self._pairs.get(position, previous)

    def _keys(self, turn: _Turn) -> list[Hashable]:
        """The keys by which a message's copy is looked up, the surest first."""
        time = None if self._may_change_id(turn) else turn.time
        by_call = [(turn.role, time, call) for call in sorted(turn.calls)]
        return [*by_call, (turn.time, turn.texts), (turn.role, turn.time)]

    def _candidates(self, turn: _Turn, previous: int, place: int) -> Iterator[int]:
        found = [self._next(key, previous) for key in self._keys(turn)]
        found.insert(0 if previous >= 0 else len(found), place)
        return (
            at
            for at in found
            if at is not None and 0 <= at < len(self._old)
            if at not in self._taken
        )

    def _next(self, key: Hashable, previous: int) -> int | None:
        """Return the first unpaired archived message with this key that follows `previous`.

        An earlier one will do if its time tells it apart, since a reader's order can change.
        """
        positions = self._positions.get(key, [])
        index = bisect_right(positions, previous)
        while index < len(positions) and positions[index] in self._taken:
            del positions[index]
        if index < len(positions):
            return positions[index]
        is_moved = len(positions) == 1 and self._old[positions[0]].time != self._old[previous].time
        return positions[0] if is_moved and positions[0] not in self._taken else None

    def _is_alike(self, at: int, position: int, *, is_in_place: bool) -> bool:
        old, new = self._old[at], self._new[position]
        is_renamed_reply = is_in_place and self._may_change_id(old) and self._may_change_id(new)
        if not _calls_agree(old, new) or (self._has_other_id(old, new) and not is_renamed_reply):
            return False
        if old.role == new.role and (old.time == new.time or is_renamed_reply):
            # A trim inside a reply leaves its end.
            is_end = (
                not position and any(new.texts) and all(map(str.endswith, old.texts, new.texts))
            )
            if old.calls & new.calls or (is_renamed_reply and is_end):
                return True
            return self._is_same_text(at, position)
        # A corrected reader can give the same message another role or time.
        if old.role != new.role:
            is_corrected = old.time == new.time and is_in_place
        else:
            is_corrected = at == position and (self._is_other_reader or not (old.time and new.time))
        return is_corrected and any(old.texts) and (old.texts, old.calls) == (new.texts, new.calls)

    def _is_same_text(self, at: int, position: int) -> bool:
        """Whether the texts are equal, or one side's were pruned or caught half written."""
        old, new = self._old[at], self._new[position]
        old_is_last, new_is_last = at == len(self._old) - 1, position == len(self._new) - 1
        may_grow = old.role != "user"
        return old.time == new.time and all(
            one == other
            or other in old.other_texts
            or self._is_part(one, other, may_grow and old_is_last)
            or self._is_part(other, one, may_grow and new_is_last)
            for one, other in zip(old.texts, new.texts, strict=True)
        )

    def _is_part(self, part: str, whole: str, may_grow: bool) -> bool:
        if part not in self._pruned_starts:  # A long text may be compared with thousands.
            pieces = placeholder_pattern(self._facts).split(part, maxsplit=1)
            self._pruned_starts[part] = pieces[0].strip() if len(pieces) > 1 else None
        start = self._pruned_starts[part]
        if start is not None:
            return whole.startswith(start)
        has_more_lines = whole.startswith("\n", len(part))
        return not part or ((may_grow or has_more_lines) and whole.startswith(part))

    def _has_other_id(self, old: _Turn, new: _Turn) -> bool:
        return self._facts.ids_last and bool(old.id and new.id) and old.id != new.id

    def _may_change_id(self, turn: _Turn) -> bool:
        return self._facts.reply_ids_change and turn.role == "assistant"


def _calls_agree(old: _Turn, new: _Turn) -> bool:
    return not (old.calls and new.calls) or not old.calls.isdisjoint(new.calls)


def _turns(conversation: Json) -> list[_Turn]:
    return [
        _Turn(
            "" if is_positional(message["id"], conversation["id"]) else message["id"],
            message["role"],
            message["timestamp"],
            _call_ids(message),
            tuple(split_images(message.get(name))[0] for name in GROWING_TEXTS),
            frozenset(split_images(text)[0] for text in _listed(message, OTHER_TEXTS)),
        )
        for message in conversation["messages"]
    ]


def _listed(message: Json, name: str) -> list[Json]:
    return value if isinstance(value := message.get(name), list) else []


def _call_ids(message: Json) -> frozenset[str]:
    ids = [call.get("id") for call in _listed(message, "toolCalls") if isinstance(call, dict)]
    made_up = message["id"] + MADE_UP_CALL  # Such an id changes with the message's own.
    ids.append(message.get("toolCallId"))
    return frozenset(i for i in ids if i and isinstance(i, str) and not i.startswith(made_up))
