"""Recognise a rollout file, which is Codex's name for a transcript, and get at its lines."""

import re
from functools import partial
from typing import NamedTuple

from attrs import evolve

from curtmap.errors import InputError
from curtmap.inputs.files import File
from curtmap.inputs.probe import Probe
from curtmap.inputs.zstd import ZSTD_MAGIC, decompress, open_decompressed
from curtmap.wire.values import Json

_NAME = re.compile(
    r"(rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([0-9a-f-]+)(?:_([0-9a-f-]+))?)\.jsonl(?:\.zst|\.gz)?"
)
_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_BARE_HEADER_KEYS = {"id", "timestamp", "instructions", "git", "cwd", "model"}


class Name(NamedTuple):
    stem: str
    thread_id: str
    rewind_id: str | None
    """Each rewind of a paginated thread begins a file that has a second id."""

    @property
    def file_id(self) -> str:
        """What another file's `history_base` calls this one."""
        return self.rewind_id or self.thread_id


def parse_name(name: str) -> Name | None:
    match = _NAME.fullmatch(name)
    return Name(*match.groups()) if match else None


def is_rollout(probe: Probe) -> bool:
    if parse_name(probe.file.name) and not probe.items:
        return True
    try:
        is_compressed = probe.head.startswith(ZSTD_MAGIC)
        return any(
            map(_is_line, (Probe(for_peeking(probe.file)) if is_compressed else probe).lines)
        )
    except InputError:
        return False


def _is_line(line: Json) -> bool:
    if "type" in line:
        return line["type"] in _LINE_TYPES and isinstance(line.get("payload"), dict)
    has_only_header_keys = "instructions" in line and line.keys() <= _BARE_HEADER_KEYS
    return line == {"record_type": "state"} or (has_only_header_keys and _is_bare_header(line))


def _is_bare_header(line: Json) -> bool:
    return "id" in line and "timestamp" in line


def wrapped(line: Json) -> Json:
    """Give a line of the oldest generation the wrapper that later ones have."""
    if "payload" in line:
        return line
    if "record_type" in line:
        return line | {"type": line["record_type"]}
    if "type" in line:
        return line if line["type"] in _LINE_TYPES else {"type": "response_item", "payload": line}
    return {"type": "session_meta", "payload": line} if _is_bare_header(line) else line


def for_peeking(file: File) -> File:
    """The file without compression. Use `read_lines` for all of it, which notices a lost end."""
    if file.head(len(ZSTD_MAGIC)) != ZSTD_MAGIC:
        return file
    return evolve(file, opener=partial(open_decompressed, file), path=None)


def read_lines(file: File, limit: int) -> list[bytes]:
    data = file.read(limit)
    return (decompress(data, limit) if data.startswith(ZSTD_MAGIC) else data).split(b"\n")
