"""The mapping from one part of a transcript, between resets, to a conversation."""

from collections.abc import Callable, Iterator, Sequence

from curtmap.context import Context
from curtmap.conversation.building import conversation_of
from curtmap.conversation.images import image_uri
from curtmap.conversation.importing import ConversationBuilder
from curtmap.formats.openclaw import details
from curtmap.formats.openclaw.blocks import attached_paths, blocks_of, text_of
from curtmap.formats.openclaw.branch import is_of_unknown_kind, live_branch
from curtmap.formats.openclaw.messages import Shown
from curtmap.formats.openclaw.mirrors import without_mirrored_replies
from curtmap.formats.openclaw.titles import title_of
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_time
from curtmap_models.curt import Envelope, Message
from curtmap_models.openclaw import (
    BashExecution,
    CustomEntry,
    CustomMessage,
    CustomMessageEntry,
    ImageBlock,
    Link,
    MessageEntry,
    UnknownEntry,
    UnknownMessage,
    UserMessage,
)


def part_to_curt(
    id_: str,
    entries: Sequence[Link],
    facts: details.Facts,
    find_image: Callable[[str], str | None],
    context: Context,
) -> Envelope:
    branch = live_branch(entries)
    _count_entries(entries, branch, context)
    shown = without_mirrored_replies(list(_shown(branch, context)), context)
    builder = ConversationBuilder("openclaw-to-curt", context, drop_if=_is_empty_prompt)
    messages = builder.messages
    for entry, source in shown:
        time = parse_time(source.timestamp) or parse_time(entry.timestamp)
        if not time:
            context.note("unreadableTimes", bool(source.timestamp or entry.timestamp))
            time = parse_time(facts.header.timestamp) or (messages[-1].timestamp if messages else 0)
        builder.add(source, f"{id_}-{len(messages) + 1}", time, _attached(source, find_image))
    prompts = [text_of(m) for _, m in shown if isinstance(m, UserMessage) and _is_from_person(m)]
    conversation = conversation_of(id_, title_of(prompts), messages, context)
    details.add_to(conversation, branch, facts, context)
    return builder.finish(entries, conversation, ["usage-metadata"])


def _attached(source: Shown, find_image: Callable[[str], str | None]) -> list[str | None]:
    """A data URI for each attached file, or None if the store lacks it or it is no image."""
    if isinstance(source, BashExecution) or not (paths := attached_paths(source)):
        return []
    images = [block for block in blocks_of(source) if isinstance(block, ImageBlock)]
    inline = {image_uri(image.mime_type, image.data) for image in images if image.data}
    return [uri for uri in map(find_image, paths) if uri not in inline]


def _count_entries(entries: Sequence[Link], branch: list[Link], context: Context) -> None:
    for entry in entries:
        if isinstance(entry, UnknownEntry):
            code = "unknownLines" if is_of_unknown_kind(entry) else "malformedLines"
            context.note(code, name=entry.type)
        elif isinstance(entry, CustomEntry):
            context.note("redactedFields", "data" in entry.key_order, "data")
        elif not isinstance(entry, CustomMessageEntry):  # The Message hook counts those.
            count_left_out(entry, context, keep_private=context.options.keep_private)
    stored, live = (
        sum(isinstance(entry, MessageEntry | CustomMessageEntry) for entry in listed)
        for listed in (entries, branch)
    )
    context.note("skippedBranches", stored - live)


def _shown(branch: list[Link], context: Context) -> Iterator[tuple[Link, Shown]]:
    """Yield each message to keep, with its entry, and count the others."""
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


def _is_empty_prompt(message: Message) -> bool:
    return not message.content and message.role in ("user", "system")


def _is_from_person(message: UserMessage) -> bool:
    kind = message.provenance.kind if message.provenance else None
    is_machine_made = message.runtime_context_carrier or message.display is False
    return kind in (None, "external_user") and not is_machine_made
