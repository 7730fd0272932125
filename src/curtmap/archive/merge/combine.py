"""Combine the archived and the fresh JSON of one message or field, so that neither loses."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable

from curtmap.archive.merge import pruning
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text, dumps

# When a message has had two conflicting texts, this member of it keeps the shorter.
OTHER_TEXTS = "otherTexts"
# Facts about a message, which can be corrected. All its other members hold content.
_DETAILS = frozenset(
    {"role", "timestamp", "model", "provider", "stopReason", "usage", "tokens", "cost"}
    | {"isError", "kind", "party", "toolName", "toolCallId"}
)
_EMPTY: tuple[object, ...] = (None, "", [], {}, 0)


class Combiner:
    """Keeps the fuller content. Where a detail differs, `fresh_wins` says which side is kept."""

    def __init__(self, *, fresh_wins: bool) -> None:
        self.fresh_wins = fresh_wins
        self.kept: Counter[str] = Counter()
        """By member, how often the archive had what the source lacks."""
        self.differing: Counter[str] = Counter()
        """By member, how often a detail differed."""
        self.kept_files = 0
        """How many images and stored outputs the archive has, and the source no longer."""
        self.has_conflict = False
        """Whether some content was changed, as opposed to pruned or extended."""
        self._set_aside: list[str] = []

    def message(self, archived: Json, fresh: Json) -> Json:
        fresh = fresh | {"id": archived["id"]}
        if archived == fresh:
            return fresh
        combined: dict[str, Json] = {}
        for name in fresh | archived:
            if name == "content":
                combined[name] = self._content(archived[name], fresh[name])
            else:
                combined[name] = self._member(archived, fresh, name, name, name not in _DETAILS)
        if self._set_aside:
            earlier = combined.get(OTHER_TEXTS, [])
            earlier = earlier if isinstance(earlier, list) else [earlier]
            combined[OTHER_TEXTS] = earlier + [t for t in self._set_aside if t not in earlier]
            self._set_aside = []
        return combined

    def details(self, archived: Json, fresh: Json) -> Json:
        """The members of an envelope or a conversation."""
        return {name: self._member(archived, fresh, name, name, False) for name in fresh | archived}

    def _content(self, archived: str, fresh: str) -> str:
        (old_text, old_images), (new_text, new_images) = map(
            pruning.split_images, (archived, fresh)
        )
        gone = set(old_images) - set(new_images)
        self.kept_files += len(gone) + (
            fresh != archived and fresh.startswith("<persisted-output>")
        )
        if gone and pruning.fuller(archived, fresh) is None:
            self.kept["images"] += len(gone)
            images = old_images + [image for image in new_images if image not in old_images]
            return "\n\n".join(filter(None, [self._text(old_text, new_text, "content"), *images]))
        return self._text(archived, fresh, "content")

    def _member(self, archived: Json, fresh: Json, key: str, name: str, is_content: bool) -> Json:
        if key not in archived:
            return fresh[key]
        if key not in fresh:
            self.kept[name] += 1
            return archived[key]
        if key == "arguments" and archived[key] and fresh[key]:
            return self._arguments(archived[key], fresh[key], name)
        return self._value(archived[key], fresh[key], name, is_content)

    def _arguments(self, archived: Json, fresh: Json, name: str) -> Json:
        """Keep one side's arguments whole: a mix of both is a call that was never made."""
        trial = Combiner(fresh_wins=True)
        mixed = trial._value(archived, fresh, name, True)
        if mixed in (archived, fresh) and not (trial.has_conflict or trial.differing):
            is_fresh_fuller = mixed == fresh
        elif _is_placeholder_for(fresh, archived) or _is_placeholder_for(archived, fresh):
            is_fresh_fuller = not _is_placeholder_for(fresh, archived)
        else:
            old, new = as_text(archived), as_text(fresh)
            is_fresh_fuller = self._longer(old, new) == new
        self.kept[name] += not is_fresh_fuller
        return fresh if is_fresh_fuller else archived

    def _value(self, archived: Json, fresh: Json, name: str, is_content: bool) -> Json:
        if archived == fresh or (archived in _EMPTY and fresh not in _EMPTY):
            return fresh
        is_emptied = fresh in _EMPTY and not isinstance(fresh, bool)
        if is_emptied or (not is_content and _is_note(fresh)):
            self.kept[name] += 1
            return archived
        if isinstance(archived, dict) and isinstance(fresh, dict):
            return {k: self._member(archived, fresh, k, name, is_content) for k in fresh | archived}
        if isinstance(archived, list) and isinstance(fresh, list):
            return self._items(archived, fresh, name, is_content)
        if is_content and str in (type(archived), type(fresh)):
            old, new = as_text(archived), as_text(fresh)
            return archived if self._text(old, new, name) == old else fresh
        self.differing[name] += 1
        return fresh if self.fresh_wins else archived

    def _text(self, archived: str, fresh: str, name: str) -> str:
        text = pruning.fuller(archived, fresh)
        if text is None:
            text = self._longer(archived, fresh)
        self.kept[name] += text != fresh
        return text

    def _longer(self, archived: str, fresh: str) -> str:
        """Choose between texts that conflict, and set the other aside for `otherTexts`."""
        self.has_conflict = True
        text, other = sorted((archived, fresh), key=len, reverse=True)
        self._set_aside += [] if pruning.has_all_words(text, other) else [other]
        return text

    def _items(self, archived: list[Json], fresh: list[Json], name: str, is_content: bool) -> Json:
        positions: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, item in enumerate(archived):
            positions[_identity(item)].append(position)
        in_old_order, in_new_order = list(archived), []
        for item in fresh:
            if twins := positions[_identity(item)]:
                position = twins.popleft()
                item = self._value(archived[position], item, name, is_content)
                in_old_order[position] = item
            elif not (isinstance(item, str) and pruning.is_stub(item)):
                in_old_order.append(item)
            in_new_order.append(item)
        missing = sum(map(len, positions.values()))
        self.kept[name] += missing
        return in_old_order if missing else in_new_order


def _is_note(value: Json) -> bool:
    return isinstance(value, str) and pruning.is_stub(value) and pruning.says_removed(value)


def _is_placeholder_for(arguments: Json, original: Json) -> bool:
    """Whether the arguments have a mark of pruning that the others lack: {"_pruned": true}."""
    members = arguments.items() if isinstance(arguments, dict) else ()
    known = original if isinstance(original, dict) else {}
    return any(
        (pruning.says_removed(key) and key not in known)
        or (_is_note(value) and value != known.get(key))
        for key, value in members
    )


def _identity(item: Json) -> Hashable:
    """What stays the same in an item of a list, such as a call or a file, when it is pruned."""
    for key in ("id", "name", "type") if isinstance(item, dict) else ():
        if item.get(key) and isinstance(item[key], str):
            return key, item[key]
    return dumps(item, sort_keys=True)
