"""Check `stats` against sums that are worked out from the sources, with none of our readers."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import zstandard

import curtmap
from tools.schemas import load

Sums = tuple[float, ...]
_OPENCLAW = ("input", "cacheRead", "cacheWrite", "output")
_CLAUDE_CODE = (
    "input_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
    "output_tokens",
)


def check_usage(corpus: Path) -> Iterator[str]:
    for path in sorted(corpus.glob("openclaw/*/expected.json")):
        with tempfile.TemporaryDirectory() as scratch:
            store = shutil.copytree(path.parent, Path(scratch, "s"), copy_function=shutil.copyfile)
            yield from _compared(path.parent.name, store, _openclaw_sums(store, load(path)))
    for path in sorted(corpus.glob("**/imports/claude-code/**/*.jsonl")):
        yield from _compared(path.name, path, _claude_code_sums(path))


def _compared(label: str, path: Path, wanted: Sums) -> Iterator[str]:
    # Given twice, every reply has a copy, which must not count.
    row = curtmap.stats([path, path], options=curtmap.Options(archived=True)).total
    got = (row.input_tokens, row.cache_read_tokens, row.cache_write_tokens, row.output_tokens)
    if got != wanted:
        yield f"{label}: stats gives {got}, and the source {wanted}"


def _openclaw_sums(store: Path, expected: Any) -> Sums:
    """Of the entries on a live branch. A fork's copies have their originals' ids."""
    live = {turn["entry_id"] for s in expected["sessions"].values() for turn in s["live"]}
    entries = {entry.get("id"): entry for entry in _objects(_openclaw_lines(store))}
    return _summed((entries[id_].get("message", {}).get("usage") for id_ in live), _OPENCLAW)


def _openclaw_lines(store: Path) -> Iterator[bytes]:
    for path in store.rglob("*.jsonl*"):
        data = path.read_bytes()
        lines = (_unpacked(data) if path.suffix == ".zst" else data).split(b"\n")
        if path.parent.name == "cold":  # Its lines are rows of the database.
            rows = (line["row"] for line in _objects(lines) if line["kind"] == "event")
            lines = [row["event_json"].encode() for row in rows]
        yield from lines
    for path in store.rglob("openclaw-agent.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            tables = {name for (name,) in database.execute("select name from sqlite_master")}
            query = "select event_json, event_zstd from transcript_events"
            for text, packed in database.execute(query) if "transcript_events" in tables else ():
                yield text.encode() if text else _unpacked(packed)


def _unpacked(data: bytes) -> bytes:
    return zstandard.ZstdDecompressor().stream_reader(data).read()


def _claude_code_sums(path: Path) -> Sums:
    """A reply is split over several lines, and the last has its whole usage. Rewound ones count."""
    lines = [x for x in _objects(path.read_bytes().split(b"\n")) if "message" in x]
    replies = {line["message"].get("id") or line.get("uuid"): line["message"] for line in lines}
    return _summed((reply.get("usage") for reply in replies.values()), _CLAUDE_CODE)


def _objects(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        with suppress(ValueError):
            if isinstance(value := json.loads(line), dict):
                yield value


def _summed(usages: Iterable[Any], names: tuple[str, ...]) -> Sums:
    given = list(filter(None, usages))
    return tuple(sum(usage.get(name) or 0 for usage in given) for name in names)
