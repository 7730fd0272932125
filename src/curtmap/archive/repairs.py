"""Repair what an earlier release misread, so that today's reading joins the same file.

Each repair is for one release and one source format. It moves text, and never deletes it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable

from curtmap.archive.merge.check import has_values
from curtmap.archive.merge.combine import Combiner
from curtmap.archive.merge.rules import Age, Facts
from curtmap.conversation.document import GENERATOR, MESSAGE_CORE
from curtmap.importing.content import paragraphs
from curtmap.wire.values import Json

Messages = list[Json]

_HTML_TAG = re.compile(r"</?\w+ ?/?>")
_KEEP_BOTH = Facts(is_history=True)


def repaired(archived: Json, fresh: Json, source_format: str) -> Json:
    """Return the archived envelope, with its messages repaired if its release misread them."""
    repair = _REPAIRS.get((str(archived.get("generator")), source_format))
    # A vCon with curtmap's extras entry carries its own generator, and was never misread.
    if not repair or fresh.get("generator") != GENERATOR:
        return archived
    conversation = archived["conversation"]
    messages = repair(conversation["messages"], fresh["conversation"]["messages"])
    return archived | {"conversation": conversation | {"messages": messages}}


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
