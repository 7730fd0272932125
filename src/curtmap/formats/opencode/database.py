"""Read each session of the database as the JSON value that an export of it would be."""

import re
import sqlite3
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from curtmap.context import Context
from curtmap.conversation.tokens import count_of
from curtmap.errors import InputError, too_large
from curtmap.formats.opencode.to_curt import Relatives, created_at, session_to_curt
from curtmap.importing.content import image_uri
from curtmap.inputs import sqlite
from curtmap.inputs.json_reader import string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, ReadConversation, Source, cached
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json

# SQLite refuses to read any other table, and several of those hold credentials.
_TABLES = ("session", "message", "part", "session_v2", "session_message", "session_part", "blob")
_TYPICAL_SESSION_SIZE = 64 * 1024
_HASH = re.compile(r"[0-9a-f]{32,128}")
_LONGEST_REFERENCE = 300


def sources_of(probe: Probe, context: Context) -> Iterator[CachedGroup]:
    file, limit = probe.file, context.options.max_size
    whole = sqlite.database_stamp(file)
    with sqlite.database_on_disk(file, limit) as copy:
        assert copy.path
        with sqlite.transaction(copy.path, _TABLES) as connection:
            ids = _Database(connection, limit).session_ids()
        context.note("emptyStore", not ids)
        for id_ in ids:
            label, load = f"{file.label}#{id_}", partial(_load, copy.path, id_)
            source = Source(label, load, _TYPICAL_SESSION_SIZE, copy.portable, id=str(id_))
            read = partial(_read, copy.path, id_, limit)
            yield cached(source, partial(sqlite.session_stamp, whole, id_, read))


def _load(path: Path, id_: Json, context: Context) -> list[ReadConversation]:
    session, relatives = _read(path, id_, context.options.max_size)
    return [ReadConversation(session_to_curt(session, context, relatives))]


def _read(path: Path, id_: Json, limit: int) -> tuple[Json, Relatives]:
    with sqlite.transaction(path, _TABLES) as connection:
        database = _Database(connection, limit)
        info, messages = database.info(id_), database.messages(id_)
        origin = string_at(info.get("fork"), "sessionID") or database.origin(info, messages)
        if origin:
            info["fork"] = {"sessionID": origin}
        originals = _Database(connection, limit).messages(origin) if origin else []
        call = database.starting_call(info["parentID"], id_) if "parentID" in info else None
        return {"info": info, "messages": messages}, Relatives(originals, call)


class _Database:
    def __init__(self, connection: sqlite3.Connection, limit: int) -> None:
        self._connection, self._limit, self._size = connection, limit, 0
        self._tables = sqlite.columns_of(connection, _TABLES)

    def _rows(self, table: str, rest: str, *values: Json) -> list[dict[str, Json]]:
        """Select rows with whichever columns they have. A table that is missing has none."""
        if table not in self._tables:
            return []
        cursor = self._connection.execute(f"SELECT * FROM {table} WHERE {rest}", values)
        names, rows = [column[0] for column in cursor.description], []
        for row in cursor:
            self._size += sum(len(value) for value in row if isinstance(value, str | bytes))
            if self._size > self._limit:
                raise too_large(self._limit)
            is_text = table != "blob"
            texts = (v.decode(errors="replace") if is_text and type(v) is bytes else v for v in row)
            rows.append(dict(zip(names, texts, strict=True)))
        return rows

    def session_ids(self) -> list[Json]:
        """List the sessions of both versions, oldest first, and then those that lost their row."""
        if not self._tables.keys() & {"session", "session_v2"}:
            raise InputError("not an OpenCode database: it has no table of sessions")
        ids: list[Json] = []
        for column, time, tables in (
            ("id", "time_created", ("session", "session_v2")),
            ("session_id", "0", ("message", "session_message")),
        ):
            selects = [f"SELECT {column}, {time} FROM {t}" for t in tables if t in self._tables]
            if selects:
                ids += self._connection.execute(" UNION ".join(selects) + " ORDER BY 2, 1")
        return list(dict.fromkeys(id_ for id_, _ in ids))

    def info(self, id_: Json) -> dict[str, Json]:
        rows = self._rows("session_v2", "id IS ?", id_) or self._rows("session", "id IS ?", id_)
        row = rows[0] if rows else {}
        info = {
            "id": str(id_),
            "time": {"created": row.get("time_created"), "updated": row.get("time_updated")},
            "parentID": row.get("parent_id"),
            "fork": row.get("fork_session_id") and {"sessionID": row["fork_session_id"]},
            "revert": decoded(row.get("revert")),
            "projectID": row.get("project_id"),
            "share": row.get("share_url"),
            "summary": row.get("summary_diffs"),
        }
        same = ("title", "directory", "path", "slug", "version", "permission", "metadata", "cost")
        return {k: v for k, v in (info | {name: row.get(name) for name in same}).items() if v}

    def messages(self, id_: Json) -> list[Json]:
        upgraded = self._rows("session_v2", "id IS ?", id_)
        if not upgraded:
            return self._old_messages(id_) or self._new_messages(id_)
        messages = self._new_messages(id_)
        # The old rows are stale, unless version 1 went on with the session after it was copied.
        since = (count_of(upgraded[0].get("time_updated")) or 0) if messages else 0
        if self._rows("session", "id IS ? AND time_updated > ?", id_, since):
            known = {string_at(message, "id") for message in messages}
            later = (m for m in self._old_messages(id_) if (created_at(m) or 0) > since)
            messages += [message for message in later if string_at(message, "id") not in known]
        return messages

    def _old_messages(self, id_: Json) -> list[Json]:
        parts: dict[Json, list[Json]] = {}
        for row in self._rows("part", "session_id IS ? ORDER BY id", id_):
            parts.setdefault(row.get("message_id"), []).append(_data(row, "id"))
        messages = [
            _data(row, "id") | {"parts": parts.pop(row.get("id"), [])}
            for row in self._rows("message", "session_id IS ? ORDER BY time_created, id", id_)
        ]
        return messages + [{"id": lost, "parts": each} for lost, each in parts.items()]

    def _new_messages(self, id_: Json) -> list[Json]:
        order = "seq" if "seq" in self._tables.get("session_message", ()) else "time_created, id"
        messages = []
        for row in self._rows("session_message", f"session_id IS ? ORDER BY {order}", id_):
            message = _data(row, "id", "type")
            if row.get("type") == "assistant" and not message.get("content"):
                parts = self._rows("session_part", "message_id IS ? ORDER BY ordinal", row["id"])
                message["content"] = [_data(part, "type") for part in parts]
            if "blob" in self._tables:
                self._fill_in_files(message)
            messages.append(message)
        return messages

    def _fill_in_files(self, message: Json) -> None:
        """Give each file that names a row of `blob` by its hash that row's bytes."""
        parts = [message]
        for part in parts:
            inner = [part.get("state"), *_listed(part.get("files")), *_listed(part.get("content"))]
            parts += [each for each in inner if isinstance(each, dict)]
            for key, value in list(part.items()) if "mime" in part else ():
                is_short = len(text := str(value)) < _LONGEST_REFERENCE
                found = _HASH.search(text) if is_short and key != "name" else None
                if not found:
                    continue
                whole = string_at(value, "hash") or text
                for row in self._rows("blob", "hash IN (?, ?)", found[0], whole):
                    data = row.get("data")
                    data = b64encode(data).decode() if isinstance(data, bytes) else data
                    if isinstance(data, str):
                        part.pop(key, None)
                        part["uri"] = image_uri(string_at(part, "mime"), data)

    def origin(self, info: Json, messages: list[Json]) -> str | None:
        """Find what version 1 forked a session from. Only the times of the copies show that."""
        first, start = created_at(messages[0]) if messages else None, created_at(info)
        if not (first and start and first < start and "message" in self._tables):
            return None
        has_it = "SELECT 1 FROM message m WHERE m.session_id = session.id AND m.time_created = ?"
        rest = f"time_created <= ? AND EXISTS ({has_it}) ORDER BY time_created LIMIT 1"
        rows = self._rows("session", rest, float(first), float(first))
        return string_at(rows[0], "id") if rows else None

    def starting_call(self, leader: Json, id_: Json) -> str | None:
        """Find the leader's first call whose details name a subagent."""
        for table in ("session_message", "session_part", "part"):
            rest = "session_id IS ? AND instr(data, ?) ORDER BY time_created"
            for data in map(_data, self._rows(table, rest, leader, id_)):
                for part in (data, *_listed(data.get("content"))):
                    match part:
                        case {"state": {"metadata": details}}:
                            if string_at(details, "sessionID", "sessionId") == id_:
                                return string_at(part, "callID", "id")
        return None


def _data(row: Json, *columns: str) -> dict[str, Json]:
    """Decode a row's JSON, and add some columns. A damaged row gets a type that no reader knows."""
    data = decoded(row.get("data"))
    if not isinstance(data, dict):
        return {"type": "damaged", "text": row.get("data")}
    return {column: row.get(column) for column in columns} | data


def _listed(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []
