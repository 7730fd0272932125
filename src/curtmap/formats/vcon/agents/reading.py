"""Add an agent's tool calls, results and reasoning to the messages of a vCon's dialogs."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from curtmap.conversation.document import MESSAGE_CORE
from curtmap.formats.vcon.agents import events, traces
from curtmap.formats.vcon.agents.events import CALL, REASONING, DialogItem, EventItem, Item
from curtmap.formats.vcon.mapping import extras, parties
from curtmap.formats.vcon.mapping.dialogs import DialogMapper
from curtmap.importing.content import paragraphs
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.times import parse_date
from curtmap.wire.writing import digest
from curtmap_models.curt import Message
from curtmap_models.vcon import Dialog, Event
from curtmap_models.vcon_agent_extras import AgentExtras, EntryExtras
from curtmap_models.vcon_extras import MessageExtras

_BEFORE_ALL = -1

Added = dict[int, list[Message]]
"""The messages that have no dialog, by the index of the dialog before them."""


def read_agents(
    mapper: DialogMapper, by_dialog: dict[int, Message], found: extras.ExtrasEntry | None
) -> tuple[Added, set[int]]:
    """Read the events or else the traces. The messages in `by_dialog` gain their part.

    Return the other messages, and the `id()` of each part of the vCon that was used.
    """
    dialog_items = _dialog_items(mapper, by_dialog)
    event_items = list(_event_items(mapper))
    read = {id(item.event) for item in event_items}
    if event_items:
        _follow_parents(mapper.dialogs, dialog_items, event_items)
    elif not found:
        event_items, read = traces.trace_items(mapper, dialog_items)
    assembler = _Assembler(mapper, is_ours=found is not None)
    for item in events.in_order([*dialog_items, *event_items]):
        assembler.add(item)
    added = assembler.finish()
    if found:
        _restore_entries(found, mapper, by_dialog, added)
        if mapper.vcon.extensions == ["ai_agent"]:
            read.add(id(mapper.vcon.extensions))
    return added, read


def merged(spoken: list[Message], added: Added, by_dialog: dict[int, Message]) -> list[Message]:
    """Put the added messages after their dialogs, and by time among transcripts' turns."""
    dialog_of = {id(message): index for index, message in by_dialog.items()}
    messages, waiting = [], deque(added.get(_BEFORE_ALL, ()))
    for message in spoken:
        dialog = dialog_of.get(id(message))
        while waiting and (dialog is not None or waiting[0].timestamp < message.timestamp):
            messages.append(waiting.popleft())
        messages.append(message)
        if dialog is not None:
            waiting.extend(added.get(dialog, ()))
    return [*messages, *waiting]


def _dialog_items(mapper: DialogMapper, by_dialog: dict[int, Message]) -> list[DialogItem]:
    """The dialogs, linked so that events never change their order."""
    sessions = enumerate(mapper.vcon.sessions or [])
    session_of = {dialog: index for index, session in sessions for dialog in session.dialog or []}
    items, time = [], mapper.created
    for index in sorted(by_dialog, key=mapper.sorting_times.__getitem__):
        dialog = mapper.dialogs[index]
        time = parse_date(dialog.start) or time
        party, session = parties.sender_index(dialog), session_of.get(index)
        message = by_dialog[index]
        items.append(
            DialogItem(time=time, party=party, session=session, dialog=index, message=message)
        )
    for earlier, later in pairwise(items):
        later.follows.append(earlier)
    return items


def _event_items(mapper: DialogMapper) -> Iterator[EventItem]:
    time = mapper.created
    for index, event in enumerate(mapper.vcon.events or []):
        if events.is_agent_event(event):
            events.count_unread(event, mapper.context)
            time = mapper.time(event, "time", time)
            id_, session = event.entry_id or f"event-{index}", _session(event)
            yield EventItem(time=time, party=event.party, session=session, event=event, id=id_)


def _session(event: Event) -> int | None:
    sessions = event.session if event.sessions is None else event.sessions
    return next(iter(sessions), None) if isinstance(sessions, list) else sessions


def _follow_parents(
    dialogs: list[Dialog], dialog_items: list[DialogItem], event_items: list[EventItem]
) -> None:
    sources: list[tuple[Item, Dialog | Event]]
    sources = [(item, dialogs[item.dialog]) for item in dialog_items]
    sources += [(item, item.event) for item in event_items]
    by_id = {source.entry_id: item for item, source in reversed(sources) if source.entry_id}
    parent_ids = {source.parent_id for _, source in sources if source.parent_id}
    for item, source in sources:
        parent = by_id.get(source.parent_id or "")
        if parent is None or (isinstance(item, DialogItem) and isinstance(parent, DialogItem)):
            continue
        # Reasoning that hangs from a reply, and leads nowhere, is a part of that reply.
        is_part = source.type == REASONING and source.entry_id not in parent_ids
        if is_part and isinstance(parent, DialogItem) and parent.party == item.party:
            item.time = parent.time
            item.follows += [one for one in parent.follows[:1] if isinstance(one, DialogItem)]
            parent.follows.append(item)
        else:
            item.follows.append(parent)


class _Assembler:
    """Takes the dialogs and events in order, and gives each event to a message."""

    def __init__(self, mapper: DialogMapper, *, is_ours: bool) -> None:
        self._mapper, self._is_ours = mapper, is_ours
        self._added: Added = {}
        self._dialog = _BEFORE_ALL
        self._latest: tuple[Item, Message] | None = None
        self._reasoning: dict[tuple[int | None, int | None], list[EventItem]] = {}
        self._tool_names: dict[str | None, str | None] = {}

    def add(self, item: Item) -> None:
        if isinstance(item, DialogItem):
            self._dialog, self._latest = item.dialog, None
            # Our events name their dialog's party, whose role a hook or --role may have changed.
            if self._is_ours or item.message.role == "assistant":
                self._begin_reply(item, item.message)
        elif isinstance(item, EventItem) and item.event.type == REASONING:
            if events.reasoning_of(item.event):
                self._reasoning.setdefault((item.party, item.session), []).append(item)
        elif isinstance(item, EventItem) and item.event.type == CALL:
            self._add_call(item)
        elif isinstance(item, EventItem):
            self._add_result(item)

    def finish(self) -> Added:
        while self._reasoning:
            self._new_reply(next(iter(self._reasoning.values()))[0])
        return self._added

    def _add_call(self, item: EventItem) -> None:
        if self._latest and _is_same_agent(self._latest[0], item) and not self._waiting(item):
            reply = self._latest[1]
        else:
            reply = self._new_reply(item)
        call = events.call_of(item.event)
        reply.tool_calls = reply.tool_calls or []
        reply.tool_calls.append(call)
        if call.id is not None:
            self._tool_names[call.id] = call.name

    def _add_result(self, item: EventItem) -> None:
        event, text = item.event, events.content_text(item.event.output)
        result = self._mapper.message(Dialog(), item.id, text, item.time, None, "tool")
        result.tool_call_id, result.is_error = event.call_id, events.has_failed(event)
        result.tool_name = event.tool_name or self._tool_names.get(event.call_id)
        self._added.setdefault(self._dialog, []).append(result)
        self._latest = None

    def _new_reply(self, item: EventItem) -> Message:
        reply = self._mapper.message(Dialog(), item.id, "", item.time, item.party, "assistant")
        self._added.setdefault(self._dialog, []).append(reply)
        self._begin_reply(item, reply)
        return reply

    def _begin_reply(self, item: Item, reply: Message) -> None:
        self._latest = item, reply
        thoughts = [thought for key in self._waiting(item) for thought in self._reasoning.pop(key)]
        if thoughts:
            texts = (events.reasoning_of(thought.event) for thought in thoughts)
            reply.thinking = paragraphs([reply.thinking, *texts])

    def _waiting(self, item: Item) -> list[tuple[int | None, int | None]]:
        """The keys of the reasoning that waits for a reply by this item's agent."""
        return [key for key, waiting in self._reasoning.items() if _is_same_agent(waiting[0], item)]


def _is_same_agent(one: Item, other: Item) -> bool:
    pairs = (one.party, other.party), (one.session, other.session)
    return all(None in pair or pair[0] == pair[1] for pair in pairs)


def _restore_entries(
    found: extras.ExtrasEntry, mapper: DialogMapper, by_dialog: dict[int, Message], added: Added
) -> None:
    """Replace the messages of dialogs, and those of results in `added`, with restored ones."""
    context, body = mapper.context, structure(found.agent_body, AgentExtras)
    entries = {entry.entry_id: entry for entry in body.entries or [] if entry.entry_id}
    if extras.was_redacted_since(found.extras, mapper.vcon):
        entries = {}
    restored_count = 0

    def restore(entry_id: str | None, message: Message, *, role_is_fixed: bool) -> Message:
        nonlocal restored_count
        entry = entries.pop(entry_id or "", None)
        if entry is None or not _still_fits(entry, message):
            return message
        restored_count += 1
        members = unstructure(message) | ({} if entry.id is None else {"id": entry.id})
        for name in set(entry.without or ()).difference(MESSAGE_CORE):
            members.pop(name, None)
        rest = MessageExtras(
            role=entry.role, timestamp=entry.timestamp, fields=entry.fields, extras=entry.extras
        )
        return extras.restored_message(structure(members, Message), rest, role_is_fixed, context)

    fixed_roles = mapper.dialogs_with_chosen_role()
    for index, message in by_dialog.items():
        entry_id = mapper.dialogs[index].entry_id
        by_dialog[index] = restore(entry_id, message, role_is_fixed=index in fixed_roles)
    for messages in added.values():
        messages[:] = [restore(message.id, message, role_is_fixed=True) for message in messages]
    unused = len(body.entries or []) - restored_count + len(found.extras.messages or [])
    context.note(extras.DISCARDED, unused + len(body.extras))


def _still_fits(entry: EntryExtras, message: Message) -> bool:
    """Whether the text and calls are still there. An entry must not restore what was edited out."""
    if entry.calls_digest and entry.calls_digest != digest(unstructure(message.tool_calls)):
        return False
    return bool(message.content or entry.empty)
