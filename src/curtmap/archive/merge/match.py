"""Find which messages of a fresh conversation are those of its archived copy.

Ids are not enough. Some readers number messages by position, so a trim or a rewind gives an old
id to another message. Two messages that are not matched are both kept, so no text is lost.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from itertools import islice

from curtmap.archive.merge import pruning
from curtmap.wire.values import Json

Key = Callable[[int, Json], Hashable]
Test = Callable[[Json, Json], bool]

# A message is compared with only this many, so time stays linear when thousands look alike.
_MOST_TRIED = 16


def is_positional(id_: str, conversation_id: str) -> bool:
    """Whether a reader made the id from the message's position."""
    return bool(_POSITION.fullmatch(id_.removeprefix(conversation_id)))


_POSITION = re.compile(r"(queued|dialog|node)?-\d+(-\D.*)?|")


class Matcher:
    def __init__(self, archived: list[Json], fresh: list[Json]) -> None:
        self._archived, self._fresh = archived, fresh
        self.pairs: dict[int, int] = {}
        """Maps the position of a fresh message to the position of its archived copy."""

    def in_history(self, conversation_id: str, *, is_other_reader: bool) -> dict[int, int]:
        """A history never edits a message, but may prune it. A corrected reader may alter it."""

        def lasting_id(_: int, message: Json) -> Hashable:
            return None if is_positional(message["id"], conversation_id) else message["id"]

        self._match(lambda _, m: (m["id"], m["timestamp"], m["role"], _all_text(m)))
        self._match(lambda _, m: (m["timestamp"], _all_text(m)))
        self._match(lasting_id)
        self._match(lambda _, m: _calls(m) and (m["timestamp"], m["role"], _calls(m)[0]))
        self._match(_role_and_time, _is_pruned_copy)
        may_differ: Test = (lambda *_: True) if is_other_reader else _lacks_time
        self._match(lambda _, m: m["content"] and (m["id"], m["role"], m["content"]), may_differ)
        self._match_by_time_alone()
        has_one_time = len({message["timestamp"] for message in self._fresh}) == 1
        if has_one_time and not any(lasting_id(0, message) for message in self._fresh):
            self._require_same_order()
        return self.pairs

    def in_document(self) -> dict[int, int]:
        """A document may have been edited, so the text must be the same."""
        self._match(lambda _, m: (m["id"], m["role"], m["content"]))
        self._match(lambda _, m: (m["timestamp"], m["role"], m["content"]))
        self._match(lambda position, m: (position, m["role"], m["content"]))
        self._match(lambda _, m: (m["id"], m["role"]), _lost_only_files_or_output)
        return self.pairs

    def by_text_in_any_order(self) -> dict[int, int]:
        self._match(lambda _, m: (m["timestamp"], m["role"], m["content"]))
        self._match(lambda _, m: (m["role"], m["content"]))
        return self.pairs

    def _require_same_order(self) -> None:
        """Without ids or times, only its place tells a repeated text from the earlier one."""
        positions: dict[Hashable, list[int]] = defaultdict(list)
        for position, message in enumerate(self._archived):
            positions[_all_text(message)].append(position)
        pairs, self.pairs, previous = self.pairs, {}, -1
        for position, at in sorted(pairs.items()):
            twins = positions[_all_text(self._archived[at])]
            if (first := bisect_left(twins, max(at, previous + 1))) < len(twins):
                self.pairs[position] = previous = twins[first]

    def _match(self, key: Key, test: Test = lambda *_: True) -> None:
        """Pair the unmatched messages that have the same key, in order."""
        if len(self.pairs) in (len(self._archived), len(self._fresh)):
            return
        taken = set(self.pairs.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, message in enumerate(self._archived):
            if position not in taken and (found := key(position, message)):
                waiting[found].append(position)
        previous = -1
        for position, message in enumerate(self._fresh):
            if position not in self.pairs and (queue := waiting.get(key(position, message))):
                # Of several candidates, take the first that comes after the previous match.
                while len(queue) > 1 and queue[0] < previous:
                    queue.popleft()
                fits = (
                    at for at in islice(queue, _MOST_TRIED) if test(self._archived[at], message)
                )
                if (at := next(fits, None)) is not None:
                    queue.remove(at)
                    self.pairs[position] = at
            previous = self.pairs.get(position, previous)

    def _match_by_time_alone(self) -> None:
        """A time that only one message has identifies it, unless a rewind could explain it."""
        if len(self.pairs) in (len(self._archived), len(self._fresh)):
            return
        times = Counter(_role_and_time(0, m) for m in (*self._archived, *self._fresh))
        last_match = max(self.pairs, default=-1)
        before_it = {id(message) for message in self._fresh[: max(last_match, 0)]}
        self._match(
            lambda _, m: times[_role_and_time(0, m)] == 2 and _role_and_time(0, m),
            lambda old, new: id(new) in before_it or _one_begins_the_other(old, new),
        )


def _role_and_time(_: int, message: Json) -> Hashable:
    return message["role"], message["timestamp"]


def _calls(message: Json) -> tuple[str, ...]:
    """The ids of the calls that a message makes or answers."""
    calls = message.get("toolCalls")
    ids = [c.get("id") for c in calls if isinstance(c, dict)] if isinstance(calls, list) else []
    return tuple(id_ for id_ in (*ids, message.get("toolCallId")) if id_ and isinstance(id_, str))


def _all_text(message: Json) -> Hashable:
    return message["content"], str(message.get("thinking", "")), _calls(message)


def _lacks_time(archived: Json, fresh: Json) -> bool:
    return not (archived["timestamp"] and fresh["timestamp"])


def _one_begins_the_other(archived: Json, fresh: Json) -> bool:
    shorter, longer = sorted((archived["content"], fresh["content"]), key=len)
    return bool(shorter) and longer.startswith(shorter.rstrip(".… "))


def _is_pruned_copy(archived: Json, fresh: Json) -> bool:
    if _calls(archived) and _calls(fresh) and set(_calls(archived)).isdisjoint(_calls(fresh)):
        return False
    texts = ((str(archived.get(k) or ""), str(fresh.get(k) or "")) for k in ("content", "thinking"))
    return all(
        pruning.covers_whole_lines(old, new) or pruning.covers_whole_lines(new, old)
        for old, new in texts
    )


def _lost_only_files_or_output(archived: Json, fresh: Json) -> bool:
    (old_text, old_images), (new_text, new_images) = (
        pruning.split_images(message["content"]) for message in (archived, fresh)
    )
    if archived["role"] == "tool" and (pruning.is_stub(new_text) or pruning.is_stub(old_text)):
        return True
    return old_text == new_text and (
        set(new_images) <= set(old_images) or set(old_images) <= set(new_images)
    )
