"""Transcript lines and stores to test with."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import zstandard

from tests.support import TIME, as_bytes, save, save_lines


def header(id_="s1", **members):
    return {"type": "session", "version": 3, "id": id_, "cwd": "/home/PRIVATE"} | members


def entry(type_, id_, **members):
    """Without a parentId, an entry hangs from the cursor."""
    return {"type": type_, "id": id_, "timestamp": TIME} | members


def said(role, content, id_=None, link=None, **members):
    message = {"role": role, "content": content} | members
    return entry("message", id_ or str(content), message=message) | (link or {})


def user(text, **link):
    return said("user", text, link=link)


def reply(text, **members):
    return said("assistant", [{"type": "text", "text": text}], text, **members)


def file_store(state, transcripts, index=None, agent="main"):
    sessions = Path(state, "agents", agent, "sessions")
    save(sessions / "sessions.json", index or {})
    for name, lines in transcripts.items():
        save_lines(sessions / name, lines)
    return sessions


def packed(lines):
    """One frame that does not state its size, as OpenClaw's archives are."""
    data = b"\n".join(map(as_bytes, lines))
    return zstandard.ZstdCompressor(write_content_size=False).compress(data)


def cold(lines):
    rows = [{"seq": seq, "event_json": json.dumps(line)} for seq, line in enumerate(lines)]
    return packed([{"kind": "header"}, *({"kind": "event", "row": row} for row in rows[::-1])])


TABLES = """
create table transcript_events (session_id, seq, event_json, event_zstd);
create table session_windows (session_id, previous_session_id);
create table session_nodes (session_key, current_session_id, entry_json, label, display_name);
create table session_transcript_archives (session_id, reason, archive_name, archive_blob);
create table session_transcript_cold_archives (session_id, archive_name, archive_blob);
create table auth_profile_store (store_json);
insert into auth_profile_store values ('PRIVATE');
"""


class Database:
    def __init__(self, state):
        self.path = Path(state, "agents/main/agent/openclaw-agent.sqlite")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(self.connect()) as connection:
            connection.executescript(f"pragma journal_mode = wal; {TABLES}")

    def connect(self):
        return sqlite3.connect(self.path, isolation_level=None)

    def run(self, statement, *values):
        with closing(self.connect()) as connection:
            connection.execute(statement, values)

    def insert(self, table, *values):
        self.run(f"insert into {table} values ({', '.join('?' * len(values))})", *values)

    def put(self, id_, lines, *, key=None, previous=None, record=None):
        """Replace a session. Every other row is compressed."""
        self.run("delete from transcript_events where session_id = ?", id_)
        for seq, line in reversed(list(enumerate([header(id_), *lines]))):
            row = (None, packed([line])) if seq % 2 else (json.dumps(line), None)
            self.insert("transcript_events", id_, seq, *row)
        self.insert("session_windows", id_, previous)
        if key:
            self.run("delete from session_nodes where session_key = ?", key)
            self.insert("session_nodes", key, id_, json.dumps(record or {}), "PRIVATE", None)
