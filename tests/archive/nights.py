"""Archive a small store night after night, and look at the result."""

import os
from pathlib import Path

import curtmap
from tests.formats.openclaw.lines import file_store, header, said
from tests.support import TIME, read


def at(second, text, role="user", **members):
    return said(role, text, f"e{second}", {"timestamp": TIME + second * 1000}, **members)


def night(lines, index=None, to="curt"):
    file_store("state", {"s.jsonl": [header("s"), *lines]}, index)
    return curtmap.convert("state", to, "out")


def archived():
    (conversation,) = read("out")[0]
    return conversation


def line(uuid, kind, content, **members):
    body = {"role": kind, "content": content} | members
    return {"type": kind, "uuid": uuid, "timestamp": "2026-01-01T00:00:00Z", "message": body}


def settle():
    """Make the store's files old enough for the cache to trust their times."""
    for path in Path("state").rglob("*"):
        os.utime(path, (9, 9)) if path.stat().st_mtime > 9 else None


def cron(cli, *flags):
    settle()
    result = cli("curt", "state", "-o", "out", "-q", "--strict", *flags)
    return result.exit_code, result.stderr
