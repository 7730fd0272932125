"""Merge a fresh conversation with its archived copy: one pure function of two JSON values."""

from heapq import merge as in_order
from itertools import pairwise
from typing import NamedTuple

from curtmap.archive.merge.check import is_all_kept
from curtmap.archive.merge.combine import Combiner
from curtmap.archive.merge.match import Matcher, Pairs
from curtmap.archive.merge.rules import Age, Facts, details, split_images
from curtmap.conversation.naming import UUID, is_positional
from curtmap.wire.values import Json


class Merged(NamedTuple):
    curt: Json
    """All that either side has. A second version omits the archived turns that were abandoned."""
    is_second_version: bool
    shared: int
    """How many messages both have."""
    kept_messages: int
    """How many only the archive has."""
    combiner: Combiner
    """Has the counts of the fields that were kept, and of those that differed."""
    is_refused: bool = False
    """Whether it is a second version only because the merge failed its check."""


class _Placed(NamedTuple):
    """A message of the result, with its positions on the archived and the fresh side."""

    message: Json
    old: int | None
    new: int | None


def merge(archived: Json, fresh: Json, facts: Facts) -> Merged:
    """Merge the JSON values of two envelopes with the same id."""
    old, new = archived["conversation"], fresh["conversation"]
    is_other_reader = facts.is_history and archived.get("generator") != fresh.get("generator")
    pairs = Matcher(old, new, facts, is_other_reader=is_other_reader).pairs()
    apart = Merged(fresh, True, len(pairs), 0, Combiner(facts, Age.NEWER, prefers_fresh=True))
    is_second = _has_diverged(old, new, pairs, facts, is_other_reader=is_other_reader)
    if is_second and not (facts.is_history and pairs):
        return apart
    if is_second:  # The new file gets the turns before the rewind, which the source may have lost.
        shared = old["messages"][: max(pairs.values()) + 1]
        old = old | {"messages": shared, "updatedAt": new["updatedAt"]}

    age = _age_of_fresh(old, new, pairs)
    kept_messages = len(old["messages"]) - len(pairs)
    # Of two inputs that are equally new, the one that came first in this run is shown.
    is_latest = age is Age.NEWER or (age is Age.SAME and not facts.shares_the_file)
    prefers_fresh = is_latest and (age is Age.NEWER or not kept_messages)
    combiner = Combiner(facts, age, prefers_fresh=prefers_fresh)
    placed = _messages(old, new, pairs, combiner, facts, age)
    messages = [each.message for each in placed]
    in_replies = {name: [m[name] for m in messages if name in m] for name in ("model", "provider")}
    conversation = (
        new
        | combiner.combined(details(old), details(new), in_replies)
        | {
            "title": _title(old, new, is_latest, is_trimmed=bool(placed) and placed[0].new is None),
            "createdAt": min(filter(None, (old["createdAt"], new["createdAt"])), default=0),
            "updatedAt": max(old["updatedAt"], new["updatedAt"]),
            "messages": messages,
        }
    )
    curt = fresh | combiner.combined(details(archived), details(fresh))
    curt["conversation"] = conversation
    if _needs_own_file(old, new, combiner, age, facts):
        return apart

    old_places = [place for place, each in enumerate(placed) if each.old is not None]
    new_places = sorted((each.new, at) for at, each in enumerate(placed) if each.new is not None)
    if not (
        is_all_kept(archived | {"conversation": old}, old_places, curt, age.of_archived, facts)
        and is_all_kept(fresh, [place for _, place in new_places], curt, age, facts)
    ):
        return apart._replace(is_refused=True)
    return Merged(curt, is_second, len(pairs), kept_messages, combiner)


def _age_of_fresh(old: Json, new: Json, pairs: Pairs) -> Age:
    has_grown = max(pairs, default=-1) + 1 < len(new["messages"])
    if has_grown or new["updatedAt"] > old["updatedAt"]:
        return Age.NEWER
    ends_earlier = max(pairs.values(), default=-1) + 1 < len(old["messages"])
    return Age.OLDER if ends_earlier or new["updatedAt"] < old["updatedAt"] else Age.SAME


def _has_diverged(
    old: Json, new: Json, pairs: Pairs, facts: Facts, *, is_other_reader: bool
) -> bool:
    """Whether each side has turns in place of the other's, as after a rewind."""
    if not facts.is_history:
        anchors = [(-1, -1), *sorted(pairs.items()), (len(new["messages"]), len(old["messages"]))]
        steps = ((b[0] - a[0], b[1] - a[1]) for a, b in pairwise(anchors))
        return any(in_old < 0 or (in_new > 1 and in_old > 1) for in_new, in_old in steps)
    old_tail = old["messages"][max(pairs.values(), default=-1) + 1 :]
    new_tail = new["messages"][max(pairs, default=-1) + 1 :]
    if not new_tail or not old_tail:
        return False
    if facts.has_abandoned_branches:
        return True
    if not pairs:
        return not _is_another_part(old, new, facts)
    # No branch was abandoned. The turns that it lacks still mean a rewind, unless a corrected
    # reader or pruning could have removed them.
    return not is_other_reader and not all(map(_may_be_pruned_away, old_tail))


def _is_another_part(old: Json, new: Json, facts: Facts) -> bool:
    """Whether two sides with no turn in common are the start and the rest of one session."""
    # An id that is only a file's name, such as `chat`, recurs in unrelated conversations.
    is_own_id = UUID.search(new["id"]) or is_positional(new["messages"][0]["id"], new["id"])
    earlier, later = sorted([m["timestamp"] for m in side["messages"]] for side in (old, new))
    return bool(is_own_id) and not facts.shares_the_file and max(earlier) <= min(later)


def _may_be_pruned_away(message: Json) -> bool:
    """Whether a message has no words, and so vanishes when its image or reasoning is pruned."""
    return message["role"] != "tool" and not split_images(message["content"])[0].strip()


def _needs_own_file(old: Json, new: Json, combiner: Combiner, age: Age, facts: Facts) -> bool:
    """Whether the sides differ in a way that one file should not hold, or cannot."""
    if facts.is_history:
        return facts.is_text_only and "content" in combiner.edited
    differs = combiner.differing.total() or old["title"] != new["title"]
    return bool(combiner.edited or (facts.shares_the_file and age is Age.SAME and differs))


def _messages(
    old: Json, new: Json, pairs: Pairs, combiner: Combiner, facts: Facts, age: Age
) -> list[_Placed]:
    """Keep the archived order, and put each new message after the one that it follows."""
    added_after: dict[int, list[_Placed]] = {}
    combined: dict[int, _Placed] = {}
    anchor, ids = -1, {message["id"] for message in old["messages"]}
    number = len(ids)
    for position, message in enumerate(new["messages"]):
        id_, is_position = message["id"], is_positional(message["id"], new["id"])
        if (at := pairs.get(position)) is not None:
            anchor, twin = max(anchor, at), old["messages"][at]
            # The last reply may have been half written, and have another id now that it is whole.
            was_open = age is Age.NEWER and at == len(old["messages"]) - 1
            takes_id = not is_position and (was_open or is_positional(twin["id"], new["id"]))
            named = {"id": id_ if takes_id else twin["id"]}
            may_grow = twin["role"] != "user" and (facts.is_history or was_open)
            both = combiner.combined(twin | named, message | named, may_grow=may_grow)
            combined[at] = _Placed(both, at, position)
            continue
        while id_ and is_position and id_ in ids:
            number += 1
            id_ = f"{new['id']}-{number}"
        ids.add(id_)
        added_after.setdefault(anchor, []).append(_Placed(message | {"id": id_}, None, position))

    placed: list[_Placed] = []
    for anchor, end in pairwise([-1, *sorted(combined), len(old["messages"])]):
        only_archived = [_Placed(old["messages"][at], at, None) for at in range(anchor + 1, end)]
        added = added_after.get(anchor, [])
        placed += in_order(only_archived, added, key=lambda each: each.message["timestamp"])
        placed += [combined[end]] if end in combined else []
    return placed


def _title(old: Json, new: Json, may_rename: bool, *, is_trimmed: bool) -> str:
    title: str = new["title"]
    if old["title"] in ("", "Untitled", title):
        return title if title not in ("", "Untitled") or may_rename else str(old["title"])
    # A title that is made of the first prompt changes when that prompt is trimmed away.
    prompts = (" ".join(m["content"].split()) for m in new["messages"] if m["role"] == "user")
    is_made_up = title in ("", "Untitled") or (
        is_trimmed and any(title.rstrip("…") in prompt for prompt in prompts)
    )
    return title if may_rename and not is_made_up else str(old["title"])
