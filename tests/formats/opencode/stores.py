"""Build OpenCode's messages, exports and databases."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import TIME

SESSION_COLUMNS = "id PRIMARY KEY, title, directory, parent_id, revert, time_created, time_updated"
TABLES = {
    "session": SESSION_COLUMNS,
    "message": "id, session_id, time_created, data",
    "part": "id, message_id, session_id, time_created, data",
    "session_v2": f"{SESSION_COLUMNS}, fork_session_id",
    "session_message": "id, session_id, type, seq, time_created, data",
    "session_part": "message_id, session_id, ordinal, type, time_created, data",
    "blob": "hash, data",
    "credential": "value",
}
TOKENS = {"input": 5, "output": 3, "reasoning": 2, "cache": {"read": 7, "write": 1}}


def text(words, **members):
    return {"type": "text", "text": words} | members


def new(kind, second, **members):
    """A message of version 2."""
    return {
        "id": f"msg_{second}",
        "type": kind,
        "time": {"created": TIME + second * 1000},
    } | members


def old(role, second, *parts, **members):
    """A message of version 1, as it is exported."""
    info = {"id": f"msg_{second}", "role": role, "time": {"created": TIME + second * 1000}}
    return {"info": info | members, "parts": list(parts)}


def export(messages, id_="ses_a", **info):
    return {"info": {"id": id_, "time": {"created": TIME}} | info, "messages": messages}


def old_rows(id_, messages, **columns):
    yield "session", {"id": id_, "time_created": TIME} | columns
    for message in messages:
        info = message["info"]
        link = {"session_id": id_, "time_created": info["time"]["created"]}
        yield "message", link | {"id": info["id"], "data": info}
        for number, part in enumerate(message["parts"]):
            yield "part", link | {"id": f"prt_{number}", "message_id": info["id"], "data": part}


def new_rows(id_, messages, **columns):
    yield "session_v2", {"id": id_, "time_created": TIME} | columns
    for seq, message in enumerate(messages):
        row = {"id": message["id"], "session_id": id_, "type": message["type"], "seq": seq}
        yield "session_message", row | {"data": message}


def database(*rows, path="opencode.db"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        for table, columns in TABLES.items():
            connection.execute(f"CREATE TABLE {table} ({columns})")
        for table, row in rows:
            values = [json.dumps(v) if isinstance(v, dict) else v for v in row.values()]
            marks = ", ".join("?" * len(row))
            connection.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", values)
    return Path(path)
