"""The mapping from one part of a transcript, between resets, to a conversation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from curtmap.context import Context, Reason
from curtmap.formats.openclaw import details
from curtmap.formats.openclaw.blocks import FindImage, attached_images, text_of
from curtmap.formats.openclaw.entries import is_of_unknown_kind, live_branch, time_of
from curtmap.formats.openclaw.messages import Shown
from curtmap.formats.openclaw.mirrors import without_mirrored_replies
from curtmap.formats.openclaw.titles import title_of
from curtmap.formats.openclaw.usage import other_usage
from curtmap.importing.builder import UNTITLED, ConversationBuilder
from curtmap.importing.set_aside import set_aside_if_unread
from curtmap.importing.words import has_words
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_time
from curtmap_models.curt import Envelope, Message
from curtmap_models.openclaw import (
    BashExecution,
    BranchSummary,
    Compaction,
    CustomEntry,
    CustomMessage,
    CustomMessageEntry,
    Header,
    Label,
    Link,
    MessageEntry,
    SessionInfo,
    UnknownEntry,
    UnknownMessage,
    UserMessage,
)


def part_to_curt(
    id_: str,
    entries: Sequence[Link],
    facts: details.Facts,
    find_image: FindImage,
    context: Context,
) -> Envelope:
    branch = live_branch(entries)
    count_entries(entries, branch, context)
    shown = without_mirrored_replies(list(shown_in(branch, context)), context)
    builder = new_builder("openclaw", context)
    messages = builder.messages
    add_turns(builder, id_, shown, facts.header, find_image, context)
    prompts = [text_of(m) for _, m in shown if isinstance(m, UserMessage) and _is_from_person(m)]
    # A conversation without messages is written if it has something set aside.
    times = chain((entry.timestamp for entry in entries), [facts.header.timestamp])
    created = None if messages else next(filter(None, map(parse_time, times)), None)
    began, ended = builder.time_span(created)
    for usage in other_usage(entries, branch, parse_time(facts.header.timestamp) or began):
        builder.add_usage(usage)
    provider, model = details.provider_and_model(messages, branch, facts.record)
    envelope = builder.finish(
        entries,
        id_,
        title_of(prompts) or UNTITLED,
        provider=provider,
        model=model,
        created=min(began, facts.record.started_at or began),
        updated=max(ended, facts.record.ended_at or ended),
        cwd=facts.header.cwd,
        fields=details.fields_of(branch, facts, began, context.options.keep_private),
        extensions=["usage-metadata"],
    )
    details.count_withheld(facts, began, context)
    return envelope


def new_builder(format_name: str, context: Context) -> ConversationBuilder:
    return ConversationBuilder(format_name, context, drop_if=_is_empty_prompt)


def add_turns(
    builder: ConversationBuilder,
    id_: str,
    shown: Iterable[tuple[Link, Shown]],
    header: Header,
    find_image: FindImage,
    context: Context,
) -> list[tuple[Link, Message]]:
    """Map the messages, and return those that are kept, each with its entry."""
    messages, turns = builder.messages, []
    for entry, source in shown:
        time = time_of(entry)
        if not time:
            written = source.timestamp or entry.timestamp
            context.note("unreadableTimes", bool(written), about=[entry.id, written])
            time = parse_time(header.timestamp) or (messages[-1].timestamp if messages else 0)
        images = () if isinstance(source, BashExecution) else attached_images(source, find_image)
        if message := builder.add(source, f"{id_}-{len(messages) + 1}", time, images=images):
            turns.append((entry, message))
        elif source.extras or has_words(source):
            context.set_aside("hidden", entry, count=0)
    return turns


def count_entries(entries: Sequence[Link], branch: list[Link], context: Context) -> None:
    """Count what is left out of the entries, and set aside those that cannot be shown."""
    live = set(map(id, branch))
    for entry in entries:
        is_live = id(entry) in live
        if is_live and isinstance(entry, MessageEntry) and not entry.extras:
            continue  # All that it leaves out is within its message.
        if isinstance(entry, UnknownEntry):
            reason: Reason = "unknown" if is_of_unknown_kind(entry) else "damaged"
            context.set_aside(reason, entry, entry.type)
            continue
        if isinstance(entry, MessageEntry | CustomMessageEntry):
            if not is_live:
                context.set_aside("branch", entry)
            elif isinstance(entry, MessageEntry):
                set_aside_if_unread(entry, context)
        elif context.options.keep_all and _says_something(entry, is_live):
            context.set_aside("hidden", entry, count=0)
        if isinstance(entry, CustomEntry):
            context.note("redactedFields", "data" in entry.key_order, "data")
        elif not isinstance(entry, CustomMessageEntry):  # The Message hook counts those.
            count_left_out(entry, context, keep_private=context.options.keep_private)


def _says_something(entry: Link, is_live: bool) -> bool:
    """Whether an entry that is no message has text that the conversation will lack."""
    if isinstance(entry, SessionInfo):
        return not is_live
    return isinstance(entry, Compaction | BranchSummary | Label) or has_words(entry)


def shown_in(branch: list[Link], context: Context) -> Iterator[tuple[Link, Shown]]:
    """Yield each message to keep, with its entry, and set the others aside."""
    for entry in branch:
        if not isinstance(entry, (MessageEntry, CustomMessageEntry)):
            continue
        source = entry.message if isinstance(entry, MessageEntry) else entry
        if isinstance(source, UnknownMessage):
            context.set_aside("unknown", entry, source.role)
        elif isinstance(source, (CustomMessage, CustomMessageEntry)) and not source.display:
            context.set_aside("hidden", entry, "custom")
        else:
            yield entry, source


def _is_empty_prompt(message: Message) -> bool:
    return not message.content and message.role in ("user", "system")


def _is_from_person(message: UserMessage) -> bool:
    kind = message.provenance.kind if message.provenance else None
    is_machine_made = message.runtime_context_carrier or message.display is False
    return kind in (None, "external_user") and not is_machine_made
