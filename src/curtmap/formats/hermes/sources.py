"""The sessions of a database or an export, each as an export's JSON value and with its parent."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from curtmap.context import Context
from curtmap.errors import InputError, too_large
from curtmap.formats.hermes import layout
from curtmap.formats.hermes.to_curt import inherits_turns, session_to_curt
from curtmap.inputs import sqlite
from curtmap.inputs.files import File
from curtmap.inputs.json_reader import Items, string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, Found, ReadConversation, Source, cached
from curtmap.outcomes import Failure
from curtmap.wire.values import Json

_TYPICAL_ROW_SIZE = 1024
_USAGE_TABLE = "session_model_usage"
_SNAPSHOT_ID = re.compile(r'"session_id":\s*"([^"]+)"')
# The members of a JSON session that the database names otherwise.
_SNAPSHOT_COLUMNS = {
    "session_id": "id",
    "platform": "source",
    "session_start": "started_at",
    "last_updated": "last_active",
    "base_url": "billing_base_url",
}


def without_repeated_snapshots(entries: Found, context: Context, *, is_home: bool) -> Found:
    """Leave out the JSON sessions that the database has too, since only that has their times."""
    stored: dict[str, set[str]] = {}
    for entry in entries:
        if isinstance(entry, File) and (name := layout.SNAPSHOT_NAME.fullmatch(entry.name)):
            home = entry.folder.parent if entry.folder else None
            if home and (database := home.file(layout.DATABASE_NAME)):
                if database.label not in stored:
                    stored[database.label] = _ids_with_rows(database, context.options.max_size)
                with suppress(InputError):  # Reading the whole file reports that.
                    name = _SNAPSHOT_ID.search(Probe(entry).text) or name
                if name[1] in stored[database.label]:
                    context.note("storeFilesUnread" if is_home else "sessionsInDatabase")
                    continue
        yield entry


def _ids_with_rows(database: File, limit: int) -> set[str]:
    with suppress(InputError), sqlite.database_on_disk(database, limit) as copy:
        assert copy.path
        return {str(id_) for id_, rows in _row_counts(copy.path).items() if rows}
    return set()


def of_database(probe: Probe, context: Context) -> Iterator[CachedGroup]:
    file, limit = probe.file, context.options.max_size
    whole = sqlite.database_stamp(file)
    with sqlite.database_on_disk(file, limit) as copy:
        assert copy.path
        row_counts = _row_counts(copy.path)
        if not row_counts:  # The walk says so for a home as a whole.
            is_in_home = not probe.named and file.folder and layout.is_home(file.folder, limit)
            context.note("emptyStore", not is_in_home)
        for id_, rows in row_counts.items():
            label, load = f"{file.label}#{id_}", partial(_load_from_database, copy.path, id_)
            source = Source(label, load, rows * _TYPICAL_ROW_SIZE, copy.portable, id=str(id_))
            read = partial(_session_and_parent, copy.path, id_, limit)
            yield cached(source, partial(sqlite.session_stamp, whole, id_, read))


def _row_counts(path: Path) -> dict[Json, int]:
    """Count each session's rows, oldest first. Rows whose session is gone come last."""
    with sqlite.transaction(path, layout.TABLES) as connection:
        if not layout.has_our_columns(sqlite.columns_of(connection, layout.TABLES)):
            raise InputError("not a Hermes database: it lacks the tables of sessions and messages")
        listed = connection.execute("SELECT id, 0 FROM sessions ORDER BY started_at, id")
        counted = connection.execute("SELECT session_id, count(*) FROM messages GROUP BY 1")
        return dict(listed) | dict(counted)


def _load_from_database(path: Path, id_: Json, context: Context) -> list[ReadConversation]:
    session, parent = _session_and_parent(path, id_, context.options.max_size)
    return [ReadConversation(session_to_curt(session, parent, context))]


def _session_and_parent(path: Path, id_: Json, limit: int) -> tuple[Json, Json]:
    """Read both in one transaction, so the totals fit the rows even while Hermes is writing."""
    with sqlite.transaction(path, {*layout.TABLES, _USAGE_TABLE}) as connection:
        session = _session(connection, id_) or {"id": id_}
        session["messages"] = _messages(connection, id_, limit)
        if "session_id" in sqlite.columns_of(connection, [_USAGE_TABLE]).get(_USAGE_TABLE, ()):
            query = "SELECT * FROM session_model_usage WHERE session_id IS ?"
            session[_USAGE_TABLE] = list(_objects(connection.execute(query, (id_,))))
        parent_id = session.get("parent_session_id")
        parent = _session(connection, parent_id) if parent_id else None
        if parent:
            is_needed = inherits_turns(session, parent)
            parent["messages"] = _messages(connection, parent_id, limit) if is_needed else []
        return session, parent


def _session(connection: sqlite3.Connection, id_: Json) -> Json:
    return next(_objects(connection.execute("SELECT * FROM sessions WHERE id IS ?", (id_,))), None)


def _messages(connection: sqlite3.Connection, id_: Json, limit: int) -> list[Json]:
    query = "SELECT * FROM messages WHERE session_id IS ? ORDER BY rowid"
    rows, size = [], 0
    for row in _objects(connection.execute(query, (id_,))):
        size += sum(len(value) for value in row.values() if isinstance(value, str))
        if size > limit:
            raise too_large(limit)
        rows.append(row)
    return rows


def _objects(cursor: sqlite3.Cursor) -> Iterator[dict[str, Json]]:
    """Yield the rows, with whichever columns this version of the schema has."""
    names = [column[0] for column in cursor.description]
    for row in cursor:
        yield {
            name: value.decode(errors="replace") if isinstance(value, bytes) else value
            for name, value in zip(names, row, strict=True)
        }


def of_export(read_items: Callable[[], Items], file: File) -> Iterator[Source | Failure]:
    parents = _parents(read_items)
    for place, item, size in read_items():
        if isinstance(item, InputError):
            yield Failure(file.label + place, item)
        else:
            parent = parents.get(string_at(item, "parent_session_id"))
            if parent and not inherits_turns(item, parent):
                parent = parent | {"messages": []}
            yield source_of(file.label + place, item, parent)._replace(size=size, holds_data=True)


def source_of(label: str, value: Json, parent: Json = None) -> Source:
    """Make a source of a session, or of a lineage whose `segments` are its sessions."""
    if layout.is_snapshot(value):
        value = {_SNAPSHOT_COLUMNS.get(key, key): member for key, member in value.items()}
    segments = value.get("segments") if isinstance(value, dict) else None
    if segments and isinstance(segments, list):
        return Source(label, partial(_load, segments, None))
    return Source(label, partial(_load, [value], parent), id=string_at(value, "id"))


def _load(sessions: list[Json], parent: Json, context: Context) -> Iterator[ReadConversation]:
    for session in sessions:
        yield ReadConversation(session_to_curt(session, parent, context))
        parent = session


def _parents(read_items: Callable[[], Items]) -> dict[str | None, Json]:
    """Find the sessions that have children, in advance, since Hermes exports the newest first."""
    children: dict[str | None, list[Json]] = {}
    for session in _sessions(read_items):
        if parent_id := string_at(session, "parent_session_id"):
            children.setdefault(parent_id, []).append(session | {"messages": []})
    parents = {}
    for session in _sessions(read_items) if children else ():
        if (id_ := string_at(session, "id")) in children:
            is_needed = any(inherits_turns(child, session) for child in children[id_])
            parents[id_] = session if is_needed else session | {"messages": []}
    return parents


def _sessions(read_items: Callable[[], Items]) -> Iterator[Json]:
    with suppress(InputError):  # The pass that converts reports any damage.
        yield from (item for _, item, _ in read_items() if isinstance(item, dict))
