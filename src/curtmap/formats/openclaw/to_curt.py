"""The mapping from one part of a transcript, between resets, to a conversation."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cattrs import BaseConverter

from curtmap.formats.curt.building import Imported, conversation_of, paragraphs
from curtmap.formats.curt.document import envelope_of
from curtmap.formats.openclaw import details
from curtmap.formats.openclaw.branch import is_of_unknown_kind, live_branch
from curtmap.formats.openclaw.echoes import without_echoes
from curtmap.formats.openclaw.messages import Shown, media_beside, text_of
from curtmap.formats.openclaw.titles import title_of
from curtmap.notices import Tally
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_time
from curtmap_models.curt import Envelope, Message
from curtmap_models.openclaw import (
    CustomEntry,
    CustomMessage,
    CustomMessageEntry,
    Link,
    MessageEntry,
    UnknownEntry,
    UnknownMessage,
    UserMessage,
)


class Context(NamedTuple):
    """What mapping a part takes besides its entries."""

    facts: details.Facts
    converter: BaseConverter
    find_image: Callable[[str], str | None]


def part_to_curt(id_: str, entries: Sequence[Link], context: Context, tally: Tally) -> Envelope:
    branch = live_branch(entries)
    _count_entries(entries, branch, context.facts.keep_private, tally)
    shown = without_echoes(list(_shown(branch, tally)), tally)
    messages = _messages(id_, shown, context, tally)
    prompts = [text_of(m) for _, m in shown if isinstance(m, UserMessage) and _is_a_persons(m)]
    conversation = conversation_of(id_, title_of(prompts), messages, tally)
    details.add_to(conversation, branch, context.facts, tally)
    return envelope_of(conversation, ["usage-metadata"])


def _count_entries(
    entries: Sequence[Link], branch: list[Link], keep_private: bool, tally: Tally
) -> None:
    for entry in entries:
        if isinstance(entry, UnknownEntry):
            code = "unknownLines" if is_of_unknown_kind(entry) else "malformedLines"
            tally.add(code, name=entry.type)
        elif isinstance(entry, CustomEntry):
            tally.add("redactedFields", "data" in entry.key_order, "data")
        elif not isinstance(entry, CustomMessageEntry):  # Its hook counts that one.
            count_left_out(entry, tally, keep_private=keep_private)
    stored, live = (
        sum(isinstance(entry, MessageEntry | CustomMessageEntry) for entry in listed)
        for listed in (entries, branch)
    )
    tally.add("skippedBranches", stored - live)


def _shown(branch: list[Link], tally: Tally) -> Iterator[tuple[Link, Shown]]:
    """The messages that the user saw, each with its entry."""
    for entry in branch:
        if not isinstance(entry, MessageEntry | CustomMessageEntry):
            continue
        source = entry.message if isinstance(entry, MessageEntry) else entry
        if isinstance(source, UnknownMessage):
            tally.add("unknownLines", name=source.role)
        elif isinstance(source, CustomMessage | CustomMessageEntry) and not source.display:
            tally.add("hiddenEntries", name="custom")
        else:
            yield entry, source


def _messages(
    id_: str, shown: list[tuple[Link, Shown]], context: Context, tally: Tally
) -> list[Message]:
    to_message, facts = context.converter.get_structure_hook(Message), context.facts
    messages: list[Message] = []
    for entry, source in shown:
        time = parse_time(source.timestamp) or parse_time(entry.timestamp)
        if not time:
            tally.add("unreadableTimes", bool(source.timestamp or entry.timestamp))
            time = parse_time(facts.header.timestamp) or (messages[-1].timestamp if messages else 0)
        imported = Imported(source, f"{id_}-{len(messages) + 1}", time, facts.keep_private, tally)
        message: Message = to_message(imported, Message)
        if isinstance(source, UserMessage) and (paths := media_beside(source)):
            images = list(map(context.find_image, paths))
            tally.add("mediaMissing", images.count(None))
            message.content = paragraphs([message.content, *images])
        elif message.role in ("user", "system") and not message.content:
            tally.add("emptyDropped")
            continue
        messages.append(message)
    return messages


def _is_a_persons(message: UserMessage) -> bool:
    kind = message.provenance.kind if message.provenance else None
    return kind in (None, "external_user") and not message.runtime_context_carrier
