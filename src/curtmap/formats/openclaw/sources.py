"""Make sources of a store's sessions, and load each with its images."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, cached_property, partial
from itertools import chain

from attrs import evolve

from curtmap.context import Context, LeftOut, take_left_out, tally_of
from curtmap.conversation.naming import UUID
from curtmap.errors import InputError
from curtmap.formats.openclaw.details import Facts
from curtmap.formats.openclaw.entries import split_at_resets
from curtmap.formats.openclaw.stores.layout import Agent
from curtmap.formats.openclaw.stores.merging import sessions_of
from curtmap.formats.openclaw.stores.session import (
    Session,
    Transcript,
    entry_ids,
    header_and_entries,
    read_entries,
    read_lines,
)
from curtmap.formats.openclaw.to_curt import part_to_curt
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
from curtmap_models.openclaw import Header, IndexEntry, Line, Link, Reset

_INBOUND, _RECORDS, _ORIGINALS = ("inbound",), ("outgoing", "records"), ("outgoing", "originals")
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
    def beginnings(self) -> list[tuple[float, str]]:
        """When each of its conversations began, and that conversation's id."""
        try:
            _, entries = read_entries(self.session.transcript, self._limit, Context())
        except InputError:
            return []
        found = []
        for resets, part in enumerate(split_at_resets(entries)):
            time = next(filter(None, (parse_time(entry.timestamp) for entry in part)), None)
            found += [(time, _conversation_id(self.session.id, resets))] if time else []
        return found


def session_source(
    session: Session, options: Options, spawner: _Spawner | None = None
) -> CachedGroup | Skipped:
    if session.is_archived and not options.archived:
        return Skipped.because("archivedSessions", session.source, _aliases(session))
    source = Source(
        session.source,
        partial(_load, session, spawner),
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
    session: Session, spawner: _Spawner | None, context: Context
) -> Iterator[ReadConversation]:
    options = context.options
    lines, left_out = _lines_and_left_out(session.transcript, context)
    header, entries = header_and_entries(lines)
    if session.id_is_a_guess and header.id:
        session = evolve(session, id=header.id)
    if code := _redundancy(session, entries, options):
        tally_of(context).left_out += chain(*left_out)
        raise RedundantSourceError(Skipped.because(code, session.source, _aliases(session)))

    find_image = partial(_find_image, session.media, context)
    parts = split_at_resets(entries)
    for resets, part in enumerate(parts):
        record = session.record if part is parts[-1] else IndexEntry()
        facts = Facts(header, record, spawner.beginnings if spawner and record.spawned_by else ())
        id_ = _conversation_id(session.id, resets)
        tally_of(context).left_out += left_out[resets]
        curt = part_to_curt(id_, part, facts, find_image, context)
        # The id of the session, which may be known only now, finds all its conversations.
        yield ReadConversation(curt, (session.id,))


def _lines_and_left_out(
    transcript: Transcript, context: Context
) -> tuple[list[Line], list[list[LeftOut]]]:
    """Read all lines, and return apart what that set aside in each part between resets."""
    lines: list[Line] = []
    left_out: list[list[LeftOut]] = [[]]
    has_header = False
    for line in read_lines(transcript, context.options.max_size, context):
        lines.append(line)
        if isinstance(line, Reset):
            left_out[-1] += take_left_out(context)
            left_out.append([])
        elif isinstance(line, Header):
            if has_header:  # Transcripts were joined.
                context.set_aside("branch", line, count=0)
            has_header = True
    left_out[-1] += take_left_out(context)
    return lines, left_out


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
    sent = _SENT.search(address)
    if sent:
        file = _sent_file(media, sent[1], context)
    else:
        file = shared_file(below(media, *_INBOUND), address, context)
    return image_from(file, context.options.max_size)


def _sent_file(media: Folder | None, id_: str, context: Context) -> File | None:
    """Find a sent image by its record. Newer versions keep that where credentials are, unread."""
    record = shared_file(below(media, *_RECORDS), f"{id_}.json", context)
    try:
        value = loads(record.read(context.options.max_size)) if record else None
    except InputError:
        return None
    original = value.get("original") if isinstance(value, dict) else None
    path = original.get("path") if isinstance(original, dict) else None
    return shared_file(below(media, *_ORIGINALS), path, context) if isinstance(path, str) else None


@once_per_folder
def _media_listing(media: Folder) -> str:
    """List the state of each file that `_find_image` may read."""
    return shared_listing(below(media, *place) for place in (_INBOUND, _RECORDS, _ORIGINALS))
