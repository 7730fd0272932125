"""The mapping from one part of a transcript, between resets, to a conversation."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation.building import Imported, conversation_of, paragraphs
from curtmap.conversation.document import envelope_of
from curtmap.converters import converter_for
from curtmap.formats.openclaw import details
from curtmap.formats.openclaw.branch import is_of_unknown_kind, live_branch
from curtmap.formats.openclaw.messages import Shown, media_beside, text_of
from curtmap.formats.openclaw.mirrors import without_mirrored_replies
from curtmap.formats.openclaw.titles import title_of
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


class Surroundings(NamedTuple):
    """What mapping a part takes besides its entries."""

    facts: details.Facts
    converter: BaseConverter
    find_image: Callable[[str], str | None]


def part_to_curt(
    id_: str,
    entries: Sequence[Link],
    facts: details.Facts,
    find_image: Callable[[str], str | None],
    context: Context,
) -> Envelope:
    surroundings = Surroundings(
        facts, converter_for("openclaw-to-curt", context.options), find_image
    )
    branch = live_branch(entries)
    _count_entries(entries, branch, surroundings.facts.keep_private, context)
    shown = without_mirrored_replies(list(_shown(branch, context)), context)
    messages = _messages(id_, shown, surroundings, context)
    prompts = [text_of(m) for _, m in shown if isinstance(m, UserMessage) and _is_a_persons(m)]
    conversation = conversation_of(id_, title_of(prompts), messages, context)
    details.add_to(conversation, branch, surroundings.facts, context)
    return envelope_of(conversation, ["usage-metadata"])


def _count_entries(
    entries: Sequence[Link], branch: list[Link], keep_private: bool, context: Context
) -> None:
    for entry in entries:
        if isinstance(entry, UnknownEntry):
            code = "unknownLines" if is_of_unknown_kind(entry) else "malformedLines"
            context.note(code, name=entry.type)
        elif isinstance(entry, CustomEntry):
            context.note("redactedFields", "data" in entry.key_order, "data")
        elif not isinstance(entry, CustomMessageEntry):  # Its hook counts that one.
            count_left_out(entry, context, keep_private=keep_private)
    stored, live = (
        sum(isinstance(entry, MessageEntry | CustomMessageEntry) for entry in listed)
        for listed in (entries, branch)
    )
    context.note("skippedBranches", stored - live)


def _shown(branch: list[Link], context: Context) -> Iterator[tuple[Link, Shown]]:
    """The messages that the user saw, each with its entry."""
    for entry in branch:
        if not isinstance(entry, MessageEntry | CustomMessageEntry):
            continue
        source = entry.message if isinstance(entry, MessageEntry) else entry
        if isinstance(source, UnknownMessage):
            context.note("unknownLines", name=source.role)
        elif isinstance(source, CustomMessage | CustomMessageEntry) and not source.display:
            context.note("hiddenEntries", name="custom")
        else:
            yield entry, source


def _messages(
    id_: str, shown: list[tuple[Link, Shown]], surroundings: Surroundings, context: Context
) -> list[Message]:
    to_message, facts = surroundings.converter.get_structure_hook(Message), surroundings.facts
    messages: list[Message] = []
    for entry, source in shown:
        time = parse_time(source.timestamp) or parse_time(entry.timestamp)
        if not time:
            context.note("unreadableTimes", bool(source.timestamp or entry.timestamp))
            time = parse_time(facts.header.timestamp) or (messages[-1].timestamp if messages else 0)
        imported = Imported(source, f"{id_}-{len(messages) + 1}", time, facts.keep_private, context)
        message: Message = to_message(imported, Message)
        if isinstance(source, UserMessage) and (paths := media_beside(source)):
            images = list(map(surroundings.find_image, paths))
            context.note("mediaMissing", images.count(None))
            message.content = paragraphs([message.content, *images])
        elif message.role in ("user", "system") and not message.content:
            context.note("emptyDropped")
            continue
        messages.append(message)
    return messages


def _is_a_persons(message: UserMessage) -> bool:
    kind = message.provenance.kind if message.provenance else None
    return kind in (None, "external_user") and not message.runtime_context_carrier
