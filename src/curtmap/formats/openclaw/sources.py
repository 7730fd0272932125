"""Make sources of a store's sessions, and load each with its images."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, cached_property, partial
from itertools import chain, islice

from attrs import evolve

from curtmap.context import Context, LeftOut, take_left_out, tally_of
from curtmap.conversation.naming import UUID
from curtmap.errors import InputError
from curtmap.formats.openclaw.blocks import text_of
from curtmap.formats.openclaw.details import Facts
from curtmap.formats.openclaw.entries import (
    live_branch,
    message_of,
    split_at_headers,
    split_at_resets,
    time_of,
    to_lines,
)
from curtmap.formats.openclaw.stores.layout import Agent
from curtmap.formats.openclaw.stores.merging import sessions_of
from curtmap.formats.openclaw.stores.session import Session, Transcript, entry_ids, read_entries
from curtmap.formats.openclaw.to_curt import part_to_curt
from curtmap.importing.builder import derived_id
from curtmap.importing.content import image_from
from curtmap.inputs.files import File, Folder, Stamp, below
from curtmap.inputs.sources import (
    CachedGroup,
    Found,
    ReadConversation,
    RedundantSourceError,
    Source,
    cached,
)
from curtmap.inputs.stamps import once_per_folder, shared_file, shared_listing, stamp_of
from curtmap.options import Options
from curtmap.outcomes import Skipped
from curtmap.wire.reading import loads
from curtmap.wire.times import parse_time
from curtmap.wire.writing import dumps
from curtmap_models.curt import Envelope
from curtmap_models.openclaw import (
    AssistantMessage,
    Header,
    IndexEntry,
    Line,
    Link,
    ToolResultMessage,
    UserMessage,
)

_INBOUND, _RECORDS, _ORIGINALS = ("inbound",), ("outgoing", "records"), ("outgoing", "originals")
# `tool_call` runs another tool, and quotes its result.
_SPAWNING_TOOLS = ("sessions_spawn", "tool_call")
_CHILD = re.compile(r'childSessionKey\\*": ?\\*"([^"\\]+)')
_SENT = re.compile(r"/api/chat/media/outgoing/[^/]+/([^/]+)/full")


def store_sources(agents: list[Agent], context: Context) -> Found:
    options, sessions = context.options, []
    with ExitStack() as stack:
        for agent in agents:
            found, failures = sessions_of(agent, options.max_size, stack, context)
            sessions += found
            yield from failures
        by_name = {
            name: s for s in sessions for name in (s.id, s.key) if name and not s.is_archived
        }
        spawner_named = cache(lambda name: _Spawner(by_name[name], options.max_size))
        for session in sessions:
            name = session.record.spawned_by or ""
            # A UUID is the spawning conversation's id as it stands.
            must_look_up = name in by_name and not UUID.fullmatch(name)
            yield session_source(session, options, spawner_named(name) if must_look_up else None)


class _Spawner:
    """A session that started others. It is read only if one of those is loaded."""

    def __init__(self, session: Session, limit: int) -> None:
        self.session, self._limit = session, limit

    @cached_property
    def _read(self) -> tuple[list[tuple[float, str]], dict[str, str | None]]:
        try:
            _, entries = read_entries(self.session.transcript, self._limit, Context())
        except InputError:
            entries = []
        found = []
        for resets, part in enumerate(split_at_resets(entries)):
            time = next(filter(None, (parse_time(entry.timestamp) for entry in part)), None)
            found += [(time, _conversation_id(self.session.id, resets))] if time else []
        calls: dict[str, str | None] = {}
        for result in map(message_of, entries):
            if isinstance(result, ToolResultMessage) and result.tool_name in _SPAWNING_TOOLS:
                for key in _CHILD.findall(text_of(result) + dumps(result.details)):
                    calls.setdefault(key, result.tool_call_id)
        return found, calls

    def facts_of(self, child: Session, header: Header) -> Facts:
        """Return a child's facts, with this session's conversations and its spawning call."""
        beginnings, calls = self._read
        return Facts(header, child.record, beginnings, calls.get(child.key or ""))


def session_source(
    session: Session,
    options: Options,
    spawner: _Spawner | None = None,
    to_curt: Callable[..., Envelope] = part_to_curt,
) -> CachedGroup | Skipped:
    if session.is_archived and not options.archived:
        return Skipped.because("archivedSessions", session.source, _aliases(session))
    source = Source(
        session.source,
        partial(_load, session, spawner, to_curt),
        session.size,
        session.portable and (not spawner or spawner.session.portable),
        id=None if session.id_is_a_guess else session.id,
        aliases=_aliases(session),
    )
    return cached(source, partial(_stamp, session, spawner))


def _stamp(session: Session, spawner: _Spawner | None) -> Stamp | None:
    transcripts = [session.transcript]
    values = [session.id, session.id_is_a_guess, session.key, session.stored_record]
    if session.successor:
        transcripts.append(session.successor[0])
        values.append(session.successor[1])
    if spawner:
        transcripts.append(spawner.session.transcript)
        values.append(spawner.session.id)
    stamp = stamp_of(*(transcript.stamp() for transcript in transcripts), values=values)
    if stamp and session.media:
        return stamp._replace(shared_files=_media_listing(session.media))
    return stamp


def _aliases(session: Session) -> tuple[str, ...]:
    return (session.id, *session.aliases, *filter(None, [session.key]))


def _conversation_id(session_id: str, resets: int) -> str:
    return f"{session_id}-r{resets}" if resets else session_id


def _load(
    session: Session, spawner: _Spawner | None, to_curt: Callable[..., Envelope], context: Context
) -> Iterator[ReadConversation]:
    options = context.options
    sessions, left_out = _sessions_and_left_out(session.transcript, context)
    ids = [header.id for header, _ in sessions]
    if session.id_is_a_guess:
        session = evolve(session, id=next(filter(None, ids), session.id))
    if code := _redundancy(session, [e for _, entries in sessions for e in entries], options):
        tally_of(context).left_out += chain(*left_out.values())
        raise RedundantSourceError(Skipped.because(code, session.source, _aliases(session)))

    find_image = partial(_find_image, session.media, context)
    own = max((at for at, id_ in enumerate(ids) if id_ == session.id), default=0)
    for at, (header, entries) in enumerate(sessions):
        session_id = session.id if at == own else header.id or derived_id([header, *entries[:1]])
        parts = split_at_resets(entries)
        for resets, part in enumerate(parts):
            facts = Facts(header, IndexEntry())
            if at == own and part is parts[-1]:
                facts = Facts(header, session.record)
                if spawner and session.record.spawned_by:
                    facts = spawner.facts_of(session, header)
                facts = facts._replace(joined_at=_joined_at(sessions, own))
            lines = chain([header] * (not resets), part, [None] * (at == own))
            for line in lines if left_out else ():
                tally_of(context).left_out += left_out.pop(id(line), ())
            id_ = _conversation_id(session_id, resets)
            # The id of the session, which may be known only now, finds all its conversations.
            yield ReadConversation(to_curt(id_, part, facts, find_image, context), (session_id,))


def _sessions_and_left_out(
    transcript: Transcript, context: Context
) -> tuple[list[tuple[Header, list[Link]]], dict[int, list[LeftOut]]]:
    """Read a file's sessions, and by the `id()` of a line what was set aside just after it."""
    tally = tally_of(context)
    lines: list[Line] = []
    taken: dict[int, list[LeftOut]] = {}  # By the number of lines before.
    for line in to_lines(transcript.lines(context.options.max_size, context), context):
        if tally.left_out:
            taken[len(lines)] = take_left_out(context)
        lines.append(line)
    if tally.left_out:
        taken[len(lines)] = take_left_out(context)
    sessions = split_at_headers(lines)
    if not taken and len(sessions) == 1 and len(sessions[0][1]) == len(lines) - 1:
        return sessions, {}  # The usual file: one header, and no damage.
    used = {id(line) for header, entries in sessions for line in (header, *entries)}
    left_out, place = {id(None): taken.get(0, [])}, id(None)
    for number, line in enumerate(lines, 1):
        after = taken.get(number, [])
        if id(line) in used:
            place = id(line)
        elif isinstance(line, Header):
            context.set_aside("branch", line, count=0)
            after += take_left_out(context)
        if after:
            left_out.setdefault(place, []).extend(after)
    return sessions, left_out


def _joined_at(sessions: list[tuple[Header, list[Link]]], own: int) -> list[float]:
    """Return the time of the first prompt or reply that each other session does not share."""
    header, entries = sessions[own]
    others = [each for other, each in sessions if other.id != header.id]
    known = set(map(time_of, entries)) if others else set()
    times: list[float] = []
    for other in others:
        said = (e for e in live_branch(split_at_resets(other)[0]) if _has_text(e))
        times += islice((time for time in map(time_of, said) if time and time not in known), 1)
    return times


def _has_text(entry: Link) -> bool:
    message = message_of(entry)
    return isinstance(message, UserMessage | AssistantMessage) and bool(text_of(message))


def _redundancy(session: Session, entries: list[Link], options: Options) -> str | None:
    """Return the notice code for skipping a session, if its successor has all of it."""
    if not session.successor:
        return None
    transcript, code = session.successor
    if options.archived and code == "archivedSessions":
        return None
    try:
        ids = entry_ids(transcript, options.max_size)
    except InputError:
        return None
    return code if all(entry.id in ids for entry in entries) else None


def _find_image(media: Folder | None, context: Context, address: str) -> str | None:
    """Return the data URI of the image at a message's path or address, if the store has it."""
    if address.startswith("data:image/"):
        return address
    if sent := _SENT.search(address):
        file = _sent_file(media, sent[1], context)
    else:
        file = shared_file(below(media, *_INBOUND), address, context)
    return image_from(file, context.options.max_size)


def _sent_file(media: Folder | None, id_: str, context: Context) -> File | None:
    """Find a sent image by its record. Newer versions keep that where credentials are, unread."""
    record = shared_file(below(media, *_RECORDS), f"{id_}.json", context)
    with suppress(InputError):
        match record and loads(record.read(context.options.max_size)):
            case {"original": {"path": str(path)}}:
                return shared_file(below(media, *_ORIGINALS), path, context)
    return None


@once_per_folder
def _media_listing(media: Folder) -> str:
    """List the state of each file that `_find_image` may read."""
    return shared_listing(below(media, *place) for place in (_INBOUND, _RECORDS, _ORIGINALS))
