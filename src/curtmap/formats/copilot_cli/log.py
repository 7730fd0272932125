"""Sort a log's events by session and by agent, and find those that a fork copied."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import Factory, define

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.copilot_cli.reader import UUID
from curtmap.inputs.json_reader import model_of, string_at
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.copilot_cli import Attachment, Event, Start

# The parent's title comes before its id, and may hold an id too.
_FORKED_FROM = re.compile(rf'Forked from (?:".*" \(|.*?)({UUID})', re.DOTALL)


class Entry(NamedTuple):
    event: Event
    origin: str | None
    """The session that a fork copied the event from."""


@define
class Thread:
    """The events of the main agent, whose `agent_id` is None, or of one subagent."""

    agent_id: str | None
    entries: list[Entry] = Factory(list)
    call_id: str | None = None
    """The call that started the subagent."""
    title: str | None = None


@define
class Session:
    id: str
    start: Start
    threads: dict[str | None, Thread] = Factory(lambda: {None: Thread(None)})
    assets: dict[str | None, Attachment] = Factory(dict)
    callers: dict[str | None, str | None] = Factory(dict)
    """For each call's id, the agent that made it."""


def sessions(lines: Iterable[Json], name: str, context: Context) -> Iterator[Session]:
    """Yield each session, since logs may have been joined. `name` stands in for a missing id."""
    current: list[Event] = []
    by_id: dict[str, list[Event]] = {}
    for line in lines:
        if line.get("type") == "session.start" and (
            id_ := string_at(line.get("data"), "sessionId")
        ):
            current = by_id.setdefault(id_, [] if by_id else current)
        current.append(model_of(line, Event, context))
    if current and not by_id and not any(event.type and event.data for event in current):
        raise InputError("expected a Copilot CLI session, whose lines have type and data")
    for id_, events in (by_id or {name: current}).items():
        yield _session(id_, list(_without_repeats(events, context)), context)


def _without_repeats(events: list[Event], context: Context) -> Iterator[Event]:
    seen: dict[str | None, Event] = {}
    for event in events:
        if event.id and seen.get(event.id) == event:
            context.note("echoesDropped", name="event")
        else:
            seen[event.id] = event
            yield event


def _session(id_: str, events: list[Event], context: Context) -> Session:
    header = next((e.data for e in events if e.type == "session.start" and e.data), {})
    session = Session(id_, model_of(header, Start, context))
    started_by: dict[str, str] = {}
    for event, origin in zip(events, _origins(events, session), strict=True):
        data = event.data or {}
        # Older versions mark a subagent's events only by the call that started it.
        call_id = string_at(data, "parentToolCallId")
        agent = event.agent_id or (started_by.get(call_id, call_id) if call_id else None)
        thread = session.threads.setdefault(agent, Thread(agent, call_id=call_id))
        thread.entries.append(Entry(event, origin))
        match event.type, data:
            case "subagent.started", {"toolCallId": str(call_id)} if agent:
                started_by[call_id] = agent
                thread.call_id = thread.call_id or call_id
                thread.title = thread.title or string_at(data, "agentDisplayName")
            case "session.title_changed", {"title": str(title)}:
                thread.title = title
            case "session.binary_asset", {"assetId": str(asset_id)}:
                session.assets[asset_id] = model_of(data, Attachment, context)
            case "assistant.message", {"toolRequests": [*calls]}:
                session.callers |= {string_at(call, "toolCallId"): agent for call in calls}
    return session


def _origins(events: list[Event], session: Session) -> list[str | None]:
    """Return for each event the session that it was copied from, or None.

    A fork's copies end at a line that names the parent. A rewind can cut that line off, and then
    only the usage records from before the fork began tell whose exchange it was.
    """
    origins: list[str | None] = []
    payer, began = None, parse_date(session.start.start_time) or 0
    for position, event in enumerate(events):
        parent = None
        match event.type, event.data:
            case "session.info", {"infoType": "fork", "message": str(sentence)}:
                parent = found[1] if (found := _FORKED_FROM.match(sentence)) else payer
            case "session.usage_record", {"usage": {"accounting": {"sourceSessionId": str(id_)}}}:
                if not event.agent_id and (parse_date(event.timestamp) or began) < began:
                    payer = id_
            case (("user.message" | "session.resume"), _) if not event.agent_id:
                parent = payer
        if parent:
            origins += [parent] * (position - len(origins))
            payer = None
    origins += [payer] * (len(events) - len(origins))
    return [None if origin == session.id else origin for origin in origins]
