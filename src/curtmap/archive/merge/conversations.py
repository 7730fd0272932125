"""Merge a fresh conversation with its archived copy: one pure function of two JSON values."""

import re
from heapq import merge as in_order
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from curtmap.archive.merge import pruning
from curtmap.archive.merge.combine import Combiner
from curtmap.archive.merge.match import Matcher, is_positional
from curtmap.conversation.document import GENERATOR
from curtmap.conversation.naming import UUID
from curtmap.wire.values import Json

_HTML_TAG = re.compile(r"</?\w+ ?/?>")
# The members that `merge` decides itself. All others are combined as details.
_OWN_RULES = ("generator", "conversation", "id", "title", "createdAt", "updatedAt", "messages")


class Origin(NamedTuple):
    """What is known of the fresh conversation's source."""

    is_history: bool
    has_abandoned_branches: bool = False
    shares_the_file: bool = False
    """Whether another input of this run is in the archived file already."""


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


def merge(archived: Json, fresh: Json, origin: Origin) -> Merged:
    """Both are the JSON values of envelopes with the same id."""
    if not origin.is_history and fresh.get("generator") == GENERATOR:
        archived = _in_corrected_order(archived, fresh)
    is_other_reader = archived.get("generator") != fresh.get("generator")
    if origin.is_history and is_other_reader:
        archived = _without_misread_reasoning(archived, fresh)
    old, new = archived["conversation"], fresh["conversation"]
    matcher = Matcher(old["messages"], new["messages"])
    if origin.is_history:
        pairs = matcher.in_history(new["id"], is_other_reader=is_other_reader)
    else:
        pairs = matcher.in_document()
    old_end, new_end = max(pairs.values(), default=-1) + 1, max(pairs, default=-1) + 1
    is_second = _has_diverged(archived, fresh, pairs, origin)
    if is_second and origin.is_history and pairs:
        old = old | {"messages": old["messages"][:old_end], "updatedAt": new["updatedAt"]}
    kept_messages = len(old["messages"]) - len(pairs)
    is_poorer = kept_messages or not old.keys() <= new.keys() or origin.shares_the_file
    is_tie = new["updatedAt"] == old["updatedAt"]
    has_grown = new_end < len(new["messages"])
    is_newer = has_grown or new["updatedAt"] > old["updatedAt"]
    combiner = Combiner(fresh_wins=is_newer or (is_tie and not is_poorer))
    if is_newer and origin.is_history:
        old = _with_newer_ids(old, new, pairs)
    messages = _messages(old, new, pairs, combiner)
    # An older source must not bring back an older title.
    may_rename = is_newer or (is_tie and not origin.shares_the_file)
    has_first_message = pairs.get(0) == 0 or _opening(messages) == _opening(new["messages"])
    conversation = _with_details(old, new, combiner) | {
        "title": _title(old, new, may_rename, is_trimmed=not has_first_message),
        "createdAt": min(filter(None, (old["createdAt"], new["createdAt"])), default=0),
        "updatedAt": max(old["updatedAt"], new["updatedAt"]),
        "messages": messages,
    }
    curt = _with_details(archived, fresh, combiner) | {"conversation": conversation}
    if not origin.is_history:
        differs = combiner.differing or old["title"] != new["title"]
        is_rival = origin.shares_the_file and is_tie and differs
        is_second = is_second or combiner.has_conflict or bool(is_rival)
    if is_second and not (origin.is_history and pairs):
        return Merged(fresh, True, len(pairs), 0, Combiner(fresh_wins=True))
    return Merged(curt, is_second, len(pairs), kept_messages, combiner)


def _without_misread_reasoning(archived: Json, fresh: Json) -> Json:
    """Drop a tool message of another release if today's reader has its text as reasoning."""
    new = fresh["conversation"]["messages"]
    ids, reasoning = {m["id"] for m in new}, "\n\n".join(str(m.get("thinking", "")) for m in new)
    messages = [
        m
        for m in archived["conversation"]["messages"]
        if m["role"] != "tool"
        or m["id"] in ids
        or is_positional(m["id"], fresh["conversation"]["id"])
        or not (m["content"].strip() and m["content"].strip() in reasoning)
    ]
    return archived | {"conversation": archived["conversation"] | {"messages": messages}}


def _in_corrected_order(archived: Json, fresh: Json) -> Json:
    """If another release put the same messages in another order, follow today's reader."""
    generator = str(archived.get("generator"))
    if generator == GENERATOR or not generator.startswith("curtmap@"):
        return archived
    old, new = archived["conversation"]["messages"], fresh["conversation"]["messages"]
    pairs = sorted(Matcher(old, new).by_text_in_any_order().items())
    if len(pairs) < len(old) and _is_the_same_read_anew(old, new):
        return archived | {"conversation": archived["conversation"] | {"messages": new}}
    if len(pairs) < len(old) or all(a[1] < b[1] for a, b in pairwise(pairs)):
        return archived
    messages = [old[at] | {"id": new[position]["id"]} for position, at in pairs]
    return archived | {"conversation": archived["conversation"] | {"messages": messages}}


def _is_the_same_read_anew(old: list[Json], new: list[Json]) -> bool:
    """Whether the fresh messages have every word of the archived ones, however they are cut."""
    ids = {message["id"] for message in new}
    if not all(m["id"] in ids or m["id"].startswith("dialog-") for m in old):
        return False
    said = [v for m in old for k, v in m.items() if k not in ("id", "role", "timestamp", "party")]
    return pruning.has_vocabulary(_as_text(new), _HTML_TAG.sub(" ", _as_text(said)))


def _as_text(value: Json) -> str:
    if isinstance(value, dict | list):
        return " ".join(map(_as_text, value.values() if isinstance(value, dict) else value))
    return str(value)


def _with_newer_ids(old: Json, new: Json, pairs: dict[int, int]) -> Json:
    """A reply that was archived half-written can have another id once it is complete."""
    messages = list(old["messages"])
    taken = {message["id"] for message in messages}
    for position, at in pairs.items():
        id_ = new["messages"][position]["id"]
        if id_ not in taken and not is_positional(id_, new["id"]):
            messages[at] = messages[at] | {"id": id_}
    return old | {"messages": messages}


def _has_diverged(archived: Json, fresh: Json, pairs: dict[int, int], origin: Origin) -> bool:
    """Whether each side has turns in place of the other's, as after a rewind or an edit."""
    old, new = archived["conversation"]["messages"], fresh["conversation"]["messages"]
    if not origin.is_history:
        anchors = [(-1, -1), *sorted(pairs.items()), (len(new), len(old))]
        steps = ((b[0] - a[0], b[1] - a[1]) for a, b in pairwise(anchors))
        return any(in_old < 0 or (in_new > 1 and in_old > 1) for in_new, in_old in steps)
    old_tail = old[max(pairs.values(), default=-1) + 1 :]
    new_tail = new[max(pairs, default=-1) + 1 :]
    if not new_tail or not old_tail:
        return False
    if origin.has_abandoned_branches:
        return True
    if not pairs:
        return not _is_another_part(archived["conversation"], fresh["conversation"], origin)
    # No branch was abandoned. The turns that it lacks still mean a rewind, unless a corrected
    # reader or pruning could have removed them.
    is_other_reader = archived.get("generator") != fresh.get("generator")
    return not is_other_reader and not all(map(_may_be_pruned_away, old_tail))


def _is_another_part(old: Json, new: Json, origin: Origin) -> bool:
    """Whether two sides with no turn in common are the start and the rest of one session."""
    # An id that is only a file's name, such as `chat`, recurs in unrelated conversations.
    is_own_id = UUID.search(new["id"]) or is_positional(new["messages"][0]["id"], new["id"])
    earlier, later = sorted([m["timestamp"] for m in side["messages"]] for side in (old, new))
    return bool(is_own_id) and not origin.shares_the_file and max(earlier) <= min(later)


def _may_be_pruned_away(message: Json) -> bool:
    """A message that has no words vanishes when its image or reasoning is pruned."""
    return message["role"] != "tool" and not pruning.split_images(message["content"])[0].strip()


def _messages(old: Json, new: Json, pairs: dict[int, int], combiner: Combiner) -> list[Json]:
    """The archived order, with each new message between the two that it follows and precedes."""
    added_after: dict[int, list[Json]] = {}
    combined: dict[int, Json] = {}
    anchor, ids = -1, {message["id"] for message in old["messages"]}
    number = len(ids)
    for position, message in enumerate(new["messages"]):
        if position in pairs:
            anchor = max(anchor, pairs[position])
            combined[pairs[position]] = combiner.message(old["messages"][pairs[position]], message)
            continue
        while message["id"] in ids and is_positional(message["id"] or "no id", new["id"]):
            number += 1
            message = message | {"id": f"{new['id']}-{number}"}
        ids.add(message["id"])
        added_after.setdefault(anchor, []).append(message)
    messages: list[Json] = []
    anchor, only_archived = -1, []
    for position, message in enumerate([*old["messages"], None]):
        if message is not None and position not in combined:
            only_archived.append(message)
            continue
        added = added_after.get(anchor, [])
        messages += in_order(only_archived, added, key=itemgetter("timestamp"))
        messages += [combined[position]] if message else []
        anchor, only_archived = position, []
    return messages


def _with_details(archived: Json, fresh: Json, combiner: Combiner) -> Json:
    old, new = (
        {k: v for k, v in side.items() if k not in _OWN_RULES} for side in (archived, fresh)
    )
    return fresh | combiner.details(old, new)


def _opening(messages: list[Json]) -> list[tuple[Json, Json]]:
    return [(message["timestamp"], message["content"]) for message in messages[:1]]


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
