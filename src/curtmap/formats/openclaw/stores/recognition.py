"""Tell OpenClaw's transcripts and sessions folders from those of other programs, by content."""

import re
from functools import partial
from itertools import islice

from attrs import evolve

from curtmap.errors import InputError
from curtmap.formats.openclaw.stores.names import INDEX_NAME, SESSION_KINDS, Kind, kind_of
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.zstd import ZSTD_MAGIC, open_decompressed
from curtmap.wire.values import Json

_MOST_FILES_TRIED = 20
_INDEX_SIGN = re.compile(r'"agent:[^"]+"\s*:\s*\{|"sessionFile"\s*:')


def holds_sessions(folder: Folder, names: list[str]) -> bool:
    """Whether a folder with these names in it is a store of transcript files."""
    index = folder.file(INDEX_NAME)
    if not index and folder.name != "sessions":
        return False
    files = filter(None, (folder.file(name) for name in names if kind_of(name) in SESSION_KINDS))
    if any(map(is_readable_transcript, islice(files, _MOST_FILES_TRIED))):
        return True
    return bool(index and folder.name == "sessions" and _is_index(index))


def _is_index(file: File) -> bool:
    try:
        text = Probe(file).text
    except InputError:
        return False
    return '"sessionId"' in text and bool(_INDEX_SIGN.search(text))


def is_readable_transcript(file: File) -> bool:
    try:
        return is_transcript(Probe(file))
    except InputError:
        return False


def is_transcript(probe: Probe) -> bool:
    if not probe.head.startswith(ZSTD_MAGIC):
        return _opens_transcript(probe.text) or any(map(_is_entry, probe.lines))
    # Only OpenClaw gives such names, so a damaged file that has one is reported as ours.
    if kind_of(probe.file.name) in (Kind.RESET, Kind.DELETED):
        return True
    try:
        return _has_entries_within(probe.file)
    except InputError:
        return False


def is_foreign(file: File) -> bool:
    """Whether a file among the transcripts is another program's, such as a Codex rollout."""
    if file.name.startswith("rollout-"):
        return not is_readable_transcript(file)
    return file.name.endswith(".jsonl.zst") and is_foreign_zstd(file)


def is_foreign_zstd(file: File) -> bool:
    """Whether it is compressed, and can be seen to hold another program's lines."""
    try:
        return file.head(len(ZSTD_MAGIC)) == ZSTD_MAGIC and not _has_entries_within(file)
    except InputError:
        return False


def _has_entries_within(file: File) -> bool:
    inner = Probe(evolve(file, opener=partial(open_decompressed, file), path=None))
    if not inner.head:
        raise InputError("damaged compressed data: it is cut short")
    return _opens_transcript(inner.text) or any(
        _is_entry(line) or _is_cold_event(line) for line in inner.lines
    )


def _opens_transcript(text: str) -> bool:
    """A short cut for the usual case, which spares parsing the first lines."""
    return text.startswith('{"type":"session","version":')


def _is_entry(line: Json) -> bool:
    if line.get("type") == "session":
        return "id" in line and not line.keys().isdisjoint(("cwd", "version", "timestamp"))
    message = line.get("message")
    return line.get("type") == "message" and isinstance(message, dict) and "role" in message


def _is_cold_event(line: Json) -> bool:
    row = line.get("row")
    return line.get("kind") == "event" and isinstance(row, dict) and "event_json" in row
