"""Made-up Hermes sessions, saved as an export or as a database."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import TIME, read, save_lines

START = TIME // 1000


def row(role, content, second, **members):
    return {"role": role, "content": content, "timestamp": START + second} | members


def chat(*texts, second=1):
    """Prompts and replies in turn, ten seconds apart."""
    roles = ("user", "assistant")
    return [row(roles[n % 2], text, second + 10 * n) for n, text in enumerate(texts)]


def session(rows, id_="s1", **members):
    fixed = {"id": id_, "source": "cli", "model": "m", "started_at": START, "messages": rows}
    return fixed | members


def numbered(sessions):
    numbers = iter(range(1, 10**6))
    return [
        s | {"messages": [{"id": next(numbers), "session_id": s["id"]} | r for r in s["messages"]]}
        for s in sessions
    ]


def save_export(path, *sessions):
    lines = [
        s | {"messages": [r for r in s["messages"] if r.get("active", 1)]}
        for s in numbered(sessions)
    ]
    return save_lines(path, reversed(lines))


def save_database(path, *sessions):
    """The tables get just the columns that the rows have, as in some other schema version."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    tables = {
        "sessions": [{k: v for k, v in s.items() if k != "messages"} for s in sessions],
        "messages": [r for s in numbered(sessions) for r in s["messages"]],
    }
    least = {"sessions": ["source", "started_at"], "messages": ["session_id", "role", "content"]}
    with closing(sqlite3.connect(path)) as connection, connection:
        for table, rows in tables.items():
            names = dict.fromkeys(["id", *least[table], *(name for r in rows for name in r)])
            connection.execute(f"CREATE TABLE {table} ({', '.join(names)})")
            for each in rows:
                insert(connection, table, each)
    return path


def insert(connection, table, values):
    stored = [
        ("\0json:" * (name == "content") + json.dumps(v)) if isinstance(v, list | dict) else v
        for name, v in values.items()
    ]
    marks = ", ".join("?" * len(stored))
    connection.execute(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", stored)


def from_both(*sessions, **options):
    """The conversations, oldest first, and the notices. The database and the export must agree."""
    found, notices = read(save_database("state.db", *sessions), **options)
    exported, export_notices = read(save_export("e.jsonl", *sessions), **options)
    assert (found, notices) == (exported[::-1], export_notices)
    return found, notices


def snapshot(id_, prompt):
    """A session as it is in `sessions/session_ID.json`."""
    return {
        "session_id": id_,
        "base_url": "SECRET",
        "platform": "cli",
        "session_start": "2026-04-20T21:10:00.120000",
        "last_updated": "2026-04-20T21:12:00.500000",
        "system_prompt": "SECRET",
        "tools": [],
        "messages": [{"role": "user", "content": prompt}],
    }
