"""Combine the archived and the fresh JSON of one message or conversation, so that neither loses.

Where two values differ, one is shown and the other goes in `otherTexts` or `otherValues`.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable

from curtmap.archive.merge.rules import (
    ARGUMENTS,
    GROWING_TEXTS,
    MADE_UP_CALL,
    Age,
    Facts,
    is_count,
    is_empty,
    is_same,
    may_discard,
    split_images,
)
from curtmap.conversation.additions import OTHER_TEXTS, OTHER_VALUES, SET_ASIDE
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text, dumps

_TEXTS = (*GROWING_TEXTS, ARGUMENTS)
# Lists that only collect, so that other items on each side are no sign of an edit.
_COLLECTIONS = (SET_ASIDE, "otherUsage", "extensions")
_DEEPEST_PATH = 8
_NOTE_OF_PRUNING = re.compile(
    r'(?:[\[(<]|"_)[^\[\]()<>\n]{0,120}?(?:removed|cleared|pruned|truncated|trimmed|omitted'
    r"|elided|masked|compacted|redacted|unavailable)|\A\[[\w ]{1,40}\]\Z",
    re.IGNORECASE,
)


class Combiner:
    """Combines parts of one conversation, and counts what it found.

    `age` is that of the fresh side. `prefers_fresh` says which side is shown where two differ.
    """

    def __init__(self, facts: Facts, age: Age, *, prefers_fresh: bool) -> None:
        self._facts, self._age, self._prefers_fresh = facts, age, prefers_fresh
        self._others: dict[str, list[Json]] = {}
        self._known: dict[str, list[Json]] = {}
        self._may_grow = False
        self.kept: Counter[str] = Counter()
        """By member, how often the archive had what the source lacks."""
        self.differing: Counter[str] = Counter()
        """By member, how often the two sides differed."""
        self.edited: set[str] = set()
        """The members in which they differed by more than a count."""
        self.kept_files = 0
        """How many images and stored outputs the archive has, and the source no longer."""

    def combined(
        self, archived: Json, fresh: Json, known: Json = None, *, may_grow: bool = False
    ) -> Json:
        """Combine two objects. `known` lists, by member, values that are kept elsewhere.

        `may_grow` says that the archived one may have been caught half written.
        """
        if is_same(archived, fresh):
            return fresh
        self._others, self._known = defaultdict(list), known or {}
        self._may_grow = may_grow
        old, new = self._without_others(archived), self._without_others(fresh)
        result = {name: self._member(old, new, name, name) for name in new | old}
        shown = [result.get(name) for name in GROWING_TEXTS]
        self._others[OTHER_TEXTS] = [t for t in self._others[OTHER_TEXTS] if t not in shown]
        others = {path: values for path, values in self._others.items() if values}
        members = {OTHER_TEXTS: others.pop(OTHER_TEXTS, []), OTHER_VALUES: others}
        return result | {
            name: value for name, value in members.items() if value or name in fresh | archived
        }

    def _without_others(self, side: Json) -> Json:
        """Collect a side's earlier other values, and return the rest of it."""
        rest = dict(side)
        values = rest.pop(OTHER_VALUES, {})
        by_path = values if isinstance(values, dict) else {OTHER_VALUES: values}
        for path, listed in (*by_path.items(), (OTHER_TEXTS, rest.pop(OTHER_TEXTS, []))):
            for value in listed if isinstance(listed, list) else [listed]:
                self._others[path] += [] if _has(self._others[path], value) else [value]
        return rest

    def _member(self, archived: Json, fresh: Json, key: str, path: str) -> Json:
        if key not in archived:
            return fresh[key]
        if key not in fresh:
            self.kept[_name(path)] += 1
            return archived[key]
        return self._value(archived[key], fresh[key], path)

    def _value(self, archived: Json, fresh: Json, path: str) -> Json:
        if is_same(archived, fresh) or (is_empty(archived) and not is_empty(fresh)):
            return fresh
        # A text that the other begins with is kept too, unless it can be a half-written one.
        as_whole = "" if path in GROWING_TEXTS else path
        facts, age = self._facts, self._age
        if may_discard(path if facts.is_history else as_whole, fresh, archived, age, facts):
            return self._keep_archived(archived, fresh, path)
        if may_discard(
            path if self._may_grow else as_whole, archived, fresh, age.of_archived, facts
        ):
            return fresh
        # Arguments stay whole, since a mix of two sides' is a call that was never made.
        if path != ARGUMENTS and path.count(".") < _DEEPEST_PATH:
            if isinstance(archived, dict) and isinstance(fresh, dict):
                keys = fresh | archived
                return {key: self._member(archived, fresh, key, f"{path}.{key}") for key in keys}
            if isinstance(archived, list) and isinstance(fresh, list):
                return self._items(archived, fresh, path)
        if is_count(path, archived) and is_count(path, fresh):
            self.differing[_name(path)] += 1
            return fresh if fresh and (self._prefers_fresh or not archived) else archived
        return self._keep_both(archived, fresh, path)

    def _keep_archived(self, archived: Json, fresh: Json, path: str) -> Json:
        self.kept[_name(path)] += 1
        if path == "content":
            self.kept_files += max(len(split_images(archived)[1]) - len(split_images(fresh)[1]), 0)
            self.kept_files += any(re.match(stub, fresh) for stub in self._facts.file_stubs)
        return archived

    def _keep_both(self, archived: Json, fresh: Json, path: str) -> Json:
        """Return the value to show, and put the other one with the other texts or values."""
        is_text = path in _TEXTS
        others = self._others[OTHER_TEXTS if is_text else path]
        old, new = (as_text(archived), as_text(fresh)) if is_text else (archived, fresh)
        # A value that has given way once stays where it is, or two inputs would swap every night.
        is_settled = _has(others, new) and self._age is not Age.NEWER
        shows_fresh = not is_settled and self._is_better(fresh, archived)
        shown, hidden = (new, old) if shows_fresh else (old, new)
        if not _has([*others, *self._known.get(path, ())], hidden):
            self.edited.add(_name(path))
            others.append(hidden)
        others[:] = [value for value in others if not is_same(value, shown)]
        self.differing[_name(path)] += not is_settled
        return fresh if shows_fresh else self._keep_archived(archived, fresh, path)

    def _is_better(self, fresh: Json, archived: Json) -> bool:
        """Whether to show the fresh value. The newer one is shown, unless it looks pruned."""
        old, new = as_text(archived), as_text(fresh)
        if _looks_pruned(new, old) != _looks_pruned(old, new):
            return _looks_pruned(old, new)
        if self._age is not Age.NEWER and old.startswith(new):
            return False
        return self._prefers_fresh

    def _items(self, archived: list[Json], fresh: list[Json], path: str) -> Json:
        """Combine the items that both lists have, and keep all others."""
        twins = _twins(archived, fresh)
        order = [at for _, at in sorted(twins.items())]
        if len(archived) == len(fresh) and order != sorted(order) and path not in _COLLECTIONS:
            return self._keep_both(archived, fresh, path)
        combined = [
            self._value(archived[twins[n]], item, path) if n in twins else item
            for n, item in enumerate(fresh)
        ]
        if len(twins) == len(archived):
            return combined
        self.kept[_name(path)] += len(archived) - len(twins)
        added = [
            item
            for n, item in enumerate(fresh)
            if n not in twins and not may_discard(path, item, None, self._age, self._facts)
        ]
        if added and path not in _COLLECTIONS:
            self.edited.add(_name(path))
        at_old_position = {at: combined[n] for n, at in twins.items()}
        return [at_old_position.get(at, item) for at, item in enumerate(archived)] + added


def _twins(archived: list[Json], fresh: list[Json]) -> dict[int, int]:
    """Pair equal items of two lists, and then those with the same id or name."""
    twins: dict[int, int] = {}
    for key_of in (_whole_item, _id_or_name, _all_but_made_up_id):
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at in sorted(set(range(len(archived))) - set(twins.values())):
            waiting[key_of(archived[at])].append(at)
        for n, item in enumerate(fresh):
            if n not in twins and (key := key_of(item)) and waiting.get(key):
                twins[n] = waiting[key].popleft()
    return twins


def _whole_item(item: Json) -> Hashable:
    return dumps(item, sort_keys=True)


def _id_or_name(item: Json) -> Hashable:
    keys = ("id", "name") if isinstance(item, dict) else ()
    return next(((k, item[k]) for k in keys if item.get(k) and isinstance(item[k], str)), None)


def _all_but_made_up_id(item: Json) -> Hashable:
    is_made_up = isinstance(item, dict) and MADE_UP_CALL in str(item.get("id"))
    return _whole_item(item | {"id": ""}) if is_made_up else None


def _looks_pruned(text: str, other: str) -> bool:
    """Guess whether a text is what pruning left of the other. This only decides what is shown."""
    if len(split_images(text)[1]) < len(split_images(other)[1]):
        return True
    if _NOTE_OF_PRUNING.search(text) and not _NOTE_OF_PRUNING.search(other):
        return True
    return set(text.split("\n\n")) < set(other.split("\n\n"))


def _has(values: list[Json], value: Json) -> bool:
    return any(is_same(each, value) for each in values)


def _name(path: str) -> str:
    return path.partition(".")[0]
