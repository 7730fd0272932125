"""Add an agent's tool calls, results and reasoning to the messages of a vCon's dialogs."""

from collections import deque
from itertools import pairwise

from attrs import define, field

from curtmap.formats.vcon import agent_events, agent_extras, agent_traces, parties, timeline
from curtmap.formats.vcon.agent_events import CALL, REASONING
from curtmap.formats.vcon.agent_order import Done, Item, Said, in_order
from curtmap.formats.vcon.dialogs import DialogMapper
from curtmap.formats.vcon.extras import Found
from curtmap.importing.building import paragraphs
from curtmap.wire.fates import is_ill_typed
from curtmap.wire.times import parse_date
from curtmap_models.curt import Message
from curtmap_models.vcon import Dialog, Event

_BEFORE_ALL = -1


@define
class Activity:
    read: set[int] = field(factory=set)
    """The `id()` of each part of the vCon that was used."""
    added: dict[int, list[Message]] = field(factory=dict)
    """The messages that have no dialog, by the index of the dialog before them."""

    def merged_with(self, spoken: list[Message], by_dialog: dict[int, Message]) -> list[Message]:
        """Put the added messages after their dialogs, and by time among transcripts' turns."""
        dialog_of = {id(message): index for index, message in by_dialog.items()}
        merged, waiting = [], deque(self.added.get(_BEFORE_ALL, ()))
        for message in spoken:
            dialog = dialog_of.get(id(message))
            while waiting and (dialog is not None or waiting[0].timestamp < message.timestamp):
                merged.append(waiting.popleft())
            merged.append(message)
            if dialog is not None:
                waiting.extend(self.added.get(dialog, ()))
        return [*merged, *waiting]


def read_agents(
    mapper: DialogMapper, by_dialog: dict[int, Message], found: Found | None
) -> Activity:
    """Read the events or else the traces. The messages in `by_dialog` gain their part."""
    said = _dialog_items(mapper, by_dialog)
    done = _event_items(mapper)
    read = {id(item.event) for item in done}
    if done:
        _follow_parents(mapper.dialogs, said, done)
    elif not found:
        done, read = agent_traces.trace_items(mapper, said)
    assembler = _Assembler(mapper, is_ours=found is not None)
    for item in in_order([*said, *done]):
        assembler.add(item)
    added = assembler.finish()
    if found:
        agent_extras.restore_entries(found, mapper, by_dialog, added)
        if mapper.vcon.extensions == ["ai_agent"]:
            read.add(id(mapper.vcon.extensions))
    return Activity(read, added)


def _dialog_items(mapper: DialogMapper, by_dialog: dict[int, Message]) -> list[Said]:
    """The dialogs, linked so that events never change their order."""
    sessions = enumerate(mapper.vcon.sessions or [])
    session_of = {dialog: index for index, session in sessions for dialog in session.dialog or []}
    sorting_times = timeline.sorting_times(mapper.vcon)
    said, time = [], mapper.created
    for index in sorted(by_dialog, key=sorting_times.__getitem__):
        dialog = mapper.dialogs[index]
        time = parse_date(dialog.start) or time
        party, session = parties.sender_index(dialog), session_of.get(index)
        said.append(
            Said(time=time, party=party, session=session, dialog=index, message=by_dialog[index])
        )
    for earlier, later in pairwise(said):
        later.follows.append(earlier)
    return said


def _event_items(mapper: DialogMapper) -> list[Done]:
    done, time = [], mapper.created
    for index, event in enumerate(mapper.vcon.events or []):
        if agent_events.is_agent_event(event):
            agent_events.count_unread(event, mapper.context)
            stated = parse_date(event.time)
            if stated is None and (event.time or is_ill_typed(event, "time")):
                mapper.context.note("unreadableTimes", name="time")
            time = time if stated is None else stated
            id_ = event.entry_id or f"event-{index}"
            done.append(
                Done(time=time, party=event.party, session=_session(event), event=event, id=id_)
            )
    return done


def _session(event: Event) -> int | None:
    sessions = event.session if event.sessions is None else event.sessions
    return next(iter(sessions), None) if isinstance(sessions, list) else sessions


def _follow_parents(dialogs: list[Dialog], said: list[Said], done: list[Done]) -> None:
    sources: list[tuple[Item, Dialog | Event]] = [(item, dialogs[item.dialog]) for item in said]
    sources += [(item, item.event) for item in done]
    by_id = {source.entry_id: item for item, source in reversed(sources) if source.entry_id}
    parent_ids = {source.parent_id for _, source in sources if source.parent_id}
    for item, source in sources:
        parent = by_id.get(source.parent_id or "")
        if parent is None or (isinstance(item, Said) and isinstance(parent, Said)):
            continue
        # Reasoning that hangs from a reply, and leads nowhere, is a part of that reply.
        is_part = source.type == REASONING and source.entry_id not in parent_ids
        if is_part and isinstance(parent, Said) and parent.party == item.party:
            item.time = parent.time
            item.follows += [earlier for earlier in parent.follows[:1] if isinstance(earlier, Said)]
            parent.follows.append(item)
        else:
            item.follows.append(parent)


class _Assembler:
    """Takes the dialogs and events in order, and gives each event to a message."""

    def __init__(self, mapper: DialogMapper, *, is_ours: bool) -> None:
        self._mapper, self._is_ours = mapper, is_ours
        self._added: dict[int, list[Message]] = {}
        self._dialog = _BEFORE_ALL
        self._latest: tuple[Item, Message] | None = None
        self._reasoning: dict[tuple[int | None, int | None], list[Done]] = {}
        self._tool_names: dict[str | None, str | None] = {}

    def add(self, item: Item) -> None:
        if isinstance(item, Said):
            self._dialog, self._latest = item.dialog, None
            # Our events name their dialog's party, whose role a hook or --role may have changed.
            if self._is_ours or item.message.role == "assistant":
                self._begin_reply(item, item.message)
        elif isinstance(item, Done) and item.event.type == REASONING:
            if agent_events.reasoning_of(item.event):
                self._reasoning.setdefault((item.party, item.session), []).append(item)
        elif isinstance(item, Done) and item.event.type == CALL:
            self._add_call(item)
        elif isinstance(item, Done):
            self._add_result(item)

    def finish(self) -> dict[int, list[Message]]:
        while self._reasoning:
            self._new_reply(next(iter(self._reasoning.values()))[0])
        return self._added

    def _add_call(self, item: Done) -> None:
        if self._latest and _is_same_agent(self._latest[0], item) and not self._waiting(item):
            reply = self._latest[1]
        else:
            reply = self._new_reply(item)
        call = agent_events.call_of(item.event)
        reply.tool_calls = reply.tool_calls or []
        reply.tool_calls.append(call)
        if call.id is not None:
            self._tool_names[call.id] = call.name

    def _add_result(self, item: Done) -> None:
        event, text = item.event, agent_events.as_text(item.event.output)
        result = self._mapper.message(Dialog(), item.id, text, item.time, None, "tool")
        result.tool_call_id, result.is_error = event.call_id, agent_events.has_failed(event)
        result.tool_name = event.tool_name or self._tool_names.get(event.call_id)
        self._added.setdefault(self._dialog, []).append(result)
        self._latest = None

    def _new_reply(self, item: Done) -> Message:
        reply = self._mapper.message(Dialog(), item.id, "", item.time, item.party, "assistant")
        self._added.setdefault(self._dialog, []).append(reply)
        self._begin_reply(item, reply)
        return reply

    def _begin_reply(self, item: Item, reply: Message) -> None:
        self._latest = item, reply
        thoughts = [thought for key in self._waiting(item) for thought in self._reasoning.pop(key)]
        if thoughts:
            texts = (agent_events.reasoning_of(thought.event) for thought in thoughts)
            reply.thinking = paragraphs([reply.thinking, *texts])

    def _waiting(self, item: Item) -> list[tuple[int | None, int | None]]:
        """The keys of the reasoning that waits for a reply by this item's agent."""
        return [key for key, waiting in self._reasoning.items() if _is_same_agent(waiting[0], item)]


def _is_same_agent(one: Item, other: Item) -> bool:
    pairs = (one.party, other.party), (one.session, other.session)
    return all(None in pair or pair[0] == pair[1] for pair in pairs)
