"""Read tool calls, results and reasoning from the traces of the `agent_session` extension.

A body is an object or JSON text, with `entries` under `session`, `session-trace`, or
`verifiable-agent-record` and then `session-trace`.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.converters import wire_converter
from curtmap.errors import InputError
from curtmap.formats.vcon.agents import events
from curtmap.formats.vcon.agents.events import DialogItem, EventItem, Item, content_text
from curtmap.formats.vcon.mapping import parties
from curtmap.formats.vcon.mapping.bodies import count_misplaced, read_body
from curtmap.formats.vcon.mapping.dialogs import DialogMapper, set_usage
from curtmap.formats.vcon.mapping.extras import is_redacted
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.times import date_milliseconds, parse_time
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.vcon import Analysis, Event, Party, TokenUsage
from curtmap_models.vcon_agent_trace import TraceEntry

_LAYOUTS = (("session",), ("session-trace",), ("verifiable-agent-record", "session-trace"))
_TURNS = ("user", "assistant", "message")
_PRIVATE = ("environment", "vcs", "file-attribution")


def trace_items(
    mapper: DialogMapper, dialogs: list[DialogItem]
) -> tuple[list[EventItem], set[int]]:
    """The events in the traces, linked to the dialogs, and the `id()` of each trace used."""
    items: list[EventItem] = []
    read: set[int] = set()
    earlier_digests: set[str] = set()
    analyses = [] if is_redacted(mapper.vcon) else mapper.vcon.analysis or []
    for index, analysis in enumerate(analyses):
        levels = _levels(analysis) if analysis.type == "agent_trace" else []
        agents = _agents(analysis, mapper.vcon.parties or []) if levels else set()
        if not (speaking := agents.intersection(item.party for item in dialogs)):
            continue  # Such a trace is of a model that only analysed the dialogs.
        entries = list(_flattened(levels[-1]["entries"], wire_converter(mapper.context.options)))
        turns = [entry for entry in entries if _kind(entry) in _TURNS and _text(entry)]
        covered = _covered(analysis, dialogs)
        dialog_of = _matched(turns, covered, speaking)
        if turns and not dialog_of:
            continue
        read.add(id(analysis))
        _count_outer_members(levels, mapper.context)
        # An entry without a time gets that of the dialogs that the trace covers.
        covered = covered or dialogs
        start = next((d for d in covered if d.party in speaking and not turns), covered[0]).time
        reader = _TraceReader(mapper.context, f"trace-{index}", speaking, earlier_digests, start)
        for number, entry in enumerate(entries):
            reader.add(number, entry, dialog_of.get(id(entry)))
        items += reader.items
        earlier_digests.update(_digest(item.event) for item in reader.items if item.event.call_id)
    return items, read


def _levels(analysis: Analysis) -> list[dict[str, Json]]:
    """The objects from the body down to the one with the entries. Empty for an unknown layout."""
    body = analysis.body
    if isinstance(body, str):
        decoded = read_body(analysis, Context())  # If it fails, the analysis is counted whole.
        try:
            body = loads(decoded.text) if decoded else None
        except InputError:
            return []
    for layout in _LAYOUTS:
        levels: list[Json] = [body]
        for name in (*layout, "entries"):
            levels.append(levels[-1].get(name) if isinstance(levels[-1], dict) else None)
        if isinstance(levels.pop(), list):
            return levels
    return []


def _count_outer_members(levels: list[dict[str, Json]], context: Context) -> None:
    for level, inner in zip(levels, [*levels[1:], levels[-1]["entries"]], strict=True):
        others = {name: value for name, value in level.items() if value and value is not inner}
        for name in others:
            context.note("redactedFields" if name in _PRIVATE else "droppedFields", name=name)
        count_misplaced({k: v for k, v in others.items() if k not in _PRIVATE}, None, context)


def _agents(analysis: Analysis, everyone: list[Party]) -> set[int | None]:
    """The parties whose trace this can be, by the best evidence that there is."""
    models = {
        index: party.meta.agent_session.model_id
        for index, party in enumerate(everyone)
        if party.meta and party.meta.agent_session
    }
    by_model = [index for index, model in models.items() if model and model == analysis.product]
    by_role = [i for i, party in enumerate(everyone) if "agent" in parties.labels(party)]
    machines = [index for index, party in enumerate(everyone) if parties.is_machine(party)]
    return set(by_model or models or machines or by_role)


def _covered(analysis: Analysis, dialogs: list[DialogItem]) -> list[DialogItem]:
    listed = {analysis.dialog} if isinstance(analysis.dialog, int) else set(analysis.dialog or ())
    return [item for item in dialogs if not listed or item.dialog in listed]


def _flattened(values: list[Json], wire: BaseConverter) -> Iterator[TraceEntry]:
    """Each entry, after the reasoning among its children and before the others."""
    for value in values:
        entry = structure(value, TraceEntry, wire) if isinstance(value, dict) else TraceEntry()
        children = list(_flattened(entry.children or [], wire))
        is_reply = _kind(entry) in _TURNS
        first = [c for c in children if is_reply and _kind(c) == events.REASONING]
        moved = set(map(id, first))
        yield from (*first, entry, *(child for child in children if id(child) not in moved))


def _kind(entry: TraceEntry) -> str:
    return (entry.type or entry.kind or "").replace("_", "-")


def _text(entry: TraceEntry) -> str:
    return content_text(_either(entry.content, entry.text)).strip()


def _either(value: Json, other_spelling: Json) -> Json:
    return other_spelling if value is None else value


def _matched(
    turns: list[TraceEntry], dialogs: list[DialogItem], agents: set[int | None]
) -> dict[int, DialogItem]:
    """The dialog of each turn, by the turn's `id()`. Their times often differ, so are not used."""
    texts, bodies = list(map(_text, turns)), [item.message.content.strip() for item in dialogs]
    by_agent = ["assistant" in (turn.type, turn.role) for turn in turns]
    if texts == bodies or by_agent == [item.party in agents for item in dialogs]:
        return dict(zip(map(id, turns), dialogs, strict=True))
    blocks = SequenceMatcher(None, texts, bodies).get_matching_blocks()
    return {id(turns[a + step]): dialogs[b + step] for a, b, size in blocks for step in range(size)}


def _as_event(entry: TraceEntry) -> Event:
    return Event(
        type=_kind(entry),
        tool_name=_either(entry.name, entry.tool_name),
        input=_either(entry.input, entry.tool_input),
        output=_either(entry.output, entry.tool_output),
        call_id=_either(entry.call_id, entry.tool_use_id),
        content=_either(entry.content, entry.text),
        subject=entry.subject,
        encrypted=entry.encrypted,
        is_error=entry.is_error,
        status=entry.status,
        extras=entry.extras,
    )


def _digest(event: Event) -> str:
    return digest([event.type, event.call_id, event.tool_name, event.input, event.output])


class _TraceReader:
    """Takes one trace's entries in order, and links each to the one before it."""

    def __init__(
        self,
        context: Context,
        label: str,
        agents: set[int | None],
        earlier_digests: set[str],
        start: int,
    ) -> None:
        self._context, self._label, self._earlier_digests = context, label, earlier_digests
        self._agents, self._party = agents, next(iter(agents)) if len(agents) == 1 else None
        self._previous: Item | None = None
        self._time = start
        self.items: list[EventItem] = []

    def add(self, number: int, entry: TraceEntry, dialog: DialogItem | None) -> None:
        event = _as_event(entry)
        for name in ("children", "name", "tool-name", "call-id", "tool-use-id", "is-error"):
            self._context.note("unknownContent", entry.extras.get(name) is not None, name)
        if event.type in _TURNS:
            self._add_turn(entry, event, dialog)
        elif not events.is_agent_event(event):
            is_known = event.type in ("system-event", "event")
            self._context.note("eventsDropped" if is_known else "unknownContent", name=event.type)
        elif event.call_id and _digest(event) in self._earlier_digests:
            self._context.note("echoesDropped")
        else:
            events.count_unread(event, self._context)
            self._context.note("eventsDropped", bool(entry.token_usage), "token-usage")
            id_ = entry.id or entry.entry_id or f"{self._label}-{number}"
            item = EventItem(time=self._time_of(entry), party=self._party, event=event, id=id_)
            self.items.append(item)
            self._link(item)

    def _add_turn(self, entry: TraceEntry, event: Event, dialog: DialogItem | None) -> None:
        """The text comes from the dialog alone, so a turn adds only its place, model and usage."""
        is_missing = _text(entry) not in (dialog.message.content if dialog else "")
        has_more = (event.input, event.output) != (None, None)
        self._context.note("unknownContent", is_missing or has_more, "agent_trace")
        count_misplaced(entry.extras, _text(entry), self._context)
        if dialog is None:
            self._context.note("eventsDropped", bool(entry.token_usage), "token-usage")
            return
        self._link(dialog)
        message = dialog.message
        message.model = message.model or entry.model_id
        self._context.note("droppedFields", entry.model_id not in (None, message.model), "model-id")
        if entry.token_usage and (message.tokens, message.cost) == (None, None):
            set_usage(message, structure(entry.token_usage, TokenUsage))

    def _link(self, item: Item) -> None:
        if self._previous:
            item.follows.append(self._previous)
        self._previous, self._time = item, item.time

    def _time_of(self, entry: TraceEntry) -> int:
        stated = parse_time(entry.timestamp)
        time = None if stated is None else date_milliseconds(stated)
        if time is None and (entry.timestamp or entry.extras.get("timestamp")):
            self._context.note("unreadableTimes", name="timestamp")
        return self._time if time is None else time
