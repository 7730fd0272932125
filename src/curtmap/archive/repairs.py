"""Repair what an earlier release misread, so that today's reading joins the same file.

Each repair is for one release and one source format. It moves text, and never deletes it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from curtmap.archive.merge.check import has_values
from curtmap.archive.merge.combine import Combiner
from curtmap.archive.merge.rules import Age, Facts
from curtmap.conversation.additions import SET_ASIDE
from curtmap.conversation.document import GENERATOR, MESSAGE_CORE
from curtmap.importing.content import paragraphs
from curtmap.notices import Notice
from curtmap.wire.values import Json

Messages = list[Json]

_HTML_TAG = re.compile(r"</?\w+ ?/?>")
_KEEP_BOTH = Facts(is_history=True)
_OF_SPEAKER = ("party", "role", "model", "provider")
_MIXED_JOINED_SESSIONS = (("curtmap@0.1.0", "openclaw"), ("curtmap@0.2.0", "openclaw"))


def repaired(archived: Json, fresh: Json, source_format: str, notices: Iterable[Notice]) -> Json:
    """Return the archived envelope, with its messages repaired if its release misread them."""
    key = (str(archived.get("generator")), source_format)
    # A vCon with curtmap's extras entry carries its own generator, and was never misread.
    if fresh.get("generator") != GENERATOR:
        return archived
    old, new = archived["conversation"], fresh["conversation"]
    if key in _MIXED_JOINED_SESSIONS:
        old = _set_aside_other_sessions(old, new)
    # Without this sign, another party or role is an edit.
    if key == ("curtmap@0.2.0", "vcon") and any(n.code == "speakersMatched" for n in notices):
        old = old | {"messages": _follow_todays_speakers(old["messages"], new["messages"])}
    if repair := _REPAIRS.get(key):
        old = old | {"messages": repair(old["messages"], new["messages"])}
    return archived | {"conversation": old}


def _set_aside_other_sessions(old: Json, new: Json) -> Json:
    """Releases up to 0.2.0 put the last of several joined sessions under the id of the first."""
    if not (joined_at := new.get("openclawJoinedAt")):
        return old
    own, messages = {(m["timestamp"], m["content"]) for m in new["messages"]}, old["messages"]
    shared = (n for n, m in enumerate(messages, 1) if (m["timestamp"], m["content"]) in own)
    end = max(shared, default=0)
    if {m["timestamp"] for m in messages[end:]}.isdisjoint(joined_at):
        return old
    # Those turns now have a file of their own.
    other = {name: old[name] for name in old.keys() - {"id", SET_ASIDE}}
    entry = {
        "reason": "branch",
        "value": dict(sorted(other.items())) | {"messages": messages[end:]},
    }
    return new | {"messages": messages[:end], SET_ASIDE: [*old.get(SET_ASIDE, ()), entry]}


def _follow_todays_speakers(old: Messages, new: Messages) -> Messages:
    """Release 0.2.0 did not read the speakers in a transcript's metadata, and added parties."""
    turns = {m["id"]: m for m in new if "-turn-" in m["id"]}
    pairs = {(m.get("party"), turns[m["id"]].get("party")) for m in old if m["id"] in turns}
    # Naming gives each voice a lower number, and keeps the voices apart.
    moved = {was for was, now in pairs if was != now and was is not None and (now or 0) <= was}
    if not len(pairs) == len(dict(pairs)) == len({now for _, now in pairs}):
        return old
    combiner = Combiner(_KEEP_BOTH, Age.NEWER, prefers_fresh=True)
    return [
        combiner.combined(m, m | {key: turn[key] for key in _OF_SPEAKER if key in turn})
        if (turn := turns.get(m["id"])) and m.get("party") in moved
        else m
        for m in old
    ]


def _move_reasoning_to_replies(old: Messages, new: Messages) -> Messages:
    """Release 0.1.0 gave the reasoning of ChatGPT's older models as tool messages."""
    reasoning = {m["id"]: str(m.get("thinking", "")) for m in new}
    messages: Messages = []
    waiting: Messages = []
    for message in old:
        is_plain = message.keys() <= {*MESSAGE_CORE, "toolName", "model"}
        if message["role"] == "tool" and is_plain and message["id"] not in reasoning:
            waiting.append(message)
            continue
        if moved := [
            m for m in waiting if m["content"].strip() in reasoning.get(message["id"], "")
        ]:
            texts = [*(m["content"] for m in moved), message.get("thinking")]
            message = message | {"thinking": paragraphs(texts)}
        messages += [*(m for m in waiting if m not in moved), message]
        waiting = []
    return messages + waiting


def _follow_todays_turns(old: Messages, new: Messages) -> Messages:
    """Release 0.1.0 cut, timed and ordered a vCon's turns otherwise, and left HTML in mails."""
    # A speaker's label can have moved from the text to a field.
    fields = " ".join(str(value) for message in new for value in message.values())
    texts = " ".join(_HTML_TAG.sub(" ", message["content"]) for message in old)
    if not new or not _words(texts) <= _words(fields):
        return old  # The vCon itself has changed.
    by_text: dict[str, deque[int]] = defaultdict(deque)
    for position, message in enumerate(new):
        by_text[message["content"]].append(position)
    by_id = {message["id"]: position for position, message in enumerate(new)}
    messages, combiner = list(new), Combiner(_KEEP_BOTH, Age.NEWER, prefers_fresh=True)
    for message in old:
        twins = by_text[message["content"]]
        place = twins.popleft() if twins else by_id.get(message["id"], 0)
        renamed = message | {"id": new[place]["id"]}
        messages[place] = combiner.combined(renamed, messages[place])
        if not has_values(renamed, [messages[place]], Age.OLDER, _KEEP_BOTH):
            return old
    return messages


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


_REPAIRS: dict[tuple[str, str], Callable[[Messages, Messages], Messages]] = {
    ("curtmap@0.1.0", "chatgpt"): _move_reasoning_to_replies,
    ("curtmap@0.1.0", "vcon"): _follow_todays_turns,
}
