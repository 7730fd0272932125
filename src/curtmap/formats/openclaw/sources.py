"""From the sessions of a store to sources, and the loading of one."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, partial

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.images import image_from
from curtmap.errors import InputError
from curtmap.formats.openclaw.branch import split_at_resets
from curtmap.formats.openclaw.details import Facts
from curtmap.formats.openclaw.stores.layout import Agent
from curtmap.formats.openclaw.stores.merging import sessions_of
from curtmap.formats.openclaw.stores.session import Session, entry_ids, read_entries
from curtmap.formats.openclaw.to_curt import part_to_curt
from curtmap.interfaces import Aliased, Found, Source
from curtmap.options import Options
from curtmap.outcomes import Skipped
from curtmap.wire.times import parse_time
from curtmap_models.openclaw import IndexEntry, Link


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
        beginnings = cache(lambda name: _beginnings(by_name[name], options.max_size))
        for session in sessions:
            if session.record.spawned_by in by_name:
                session.spawners = beginnings(session.record.spawned_by)
            yield session_source(session, options)


def session_source(session: Session, options: Options) -> Source | Skipped:
    if session.is_archived and not options.archived:
        return Skipped.because("archivedSessions", session.source, _aliases(session))
    return Source(
        session.source,
        partial(_load, session),
        session.size,
        session.portable,
        id=None if session.id_is_a_guess else session.id,
        aliases=_aliases(session),
    )


def _aliases(session: Session) -> tuple[str, ...]:
    return (session.id, *session.aliases, *filter(None, [session.key]))


def _conversation_id(session_id: str, resets: int) -> str:
    return f"{session_id}-r{resets}" if resets else session_id


def _beginnings(session: Session, limit: int) -> list[tuple[float, str]]:
    """When each conversation of a session began, and its id."""
    try:
        _, entries = read_entries(session.transcript, limit, Context())
    except InputError:
        return []
    found = []
    for resets, part in enumerate(split_at_resets(entries)):
        time = next(filter(None, (parse_time(entry.timestamp) for entry in part)), None)
        found += [(time, _conversation_id(session.id, resets))] if time else []
    return found


def _load(session: Session, context: Context) -> Iterator[Aliased | Skipped]:
    options = context.options
    header, entries = read_entries(session.transcript, options.max_size, context)
    if session.id_is_a_guess and header.id:
        session = evolve(session, id=header.id)
    if code := _redundancy(session, entries, options):
        yield Skipped.because(code, session.source, _aliases(session))
        return

    def find_image(path: str) -> str | None:
        file = session.media.file_named_by_input(path) if session.media else None
        return image_from(file, options.max_size)

    parts = split_at_resets(entries)
    for resets, part in enumerate(parts):
        record = session.record if part is parts[-1] else IndexEntry()
        facts = Facts(header, record, session.spawners if record.spawned_by else ())
        id_ = _conversation_id(session.id, resets)
        curt = part_to_curt(id_, part, facts, find_image, context)
        # The id of the session, which may be known only now, finds all its conversations.
        yield Aliased(curt, (session.id,))


def _redundancy(session: Session, entries: list[Link], options: Options) -> str | None:
    """The notice code for skipping a session, if its successor has all of it."""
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
