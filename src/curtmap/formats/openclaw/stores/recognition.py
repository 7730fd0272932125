"""Tell OpenClaw's transcripts and sessions folders by their names and their content."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Literal

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import ZSTD_MAGIC, File, Folder, damaged, unzstd_for_peeking
from curtmap.inputs.probe import Probe
from curtmap.wire.values import Json

INDEX_NAME = "sessions.json"
_PUT_ASIDE = re.compile(r"[^.]+\.(.+\.jsonl.*)\.imported-\d.*")
# This takes the key's place for a transcript that was put aside without being imported.
_NOT_IMPORTED = "archive-tier."
_MOST_FILES_TRIED = 20
_INDEX_SIGN = re.compile(r'"agent:[^"]+"\s*:\s*\{|"sessionFile"\s*:')

Kind = Literal["live", "reset", "deleted", "before trim", "copy", "no session"]
# The first pattern that is found in a file's name gives its kind.
_KINDS: list[tuple[str, Kind]] = [
    (r"\.trajectory(\.jsonl|-path\.json)|\.(lock|tmp)$|^\.", "no session"),
    (r"\.jsonl\.bak\.\d", "before trim"),
    (r"\.checkpoint\..*jsonl|\.jsonl\.(.*\.)?(corrupt|bak|pre-doctor|migrated|imported)", "copy"),
    (r"\.jsonl\.reset\.", "reset"),
    (r"\.jsonl\.deleted\.", "deleted"),
    (r"\.jsonl(\.zst)?$", "live"),
]
# The notice code for each kind of file that is no session of its own.
_LEFT_OUT = {
    "before trim": "trimmedBackups",
    "copy": "copiesSkipped",
    "no session": "storeFilesUnread",
}


@lru_cache(maxsize=65_536)  # Each name is asked about several times.
def kind_of(name: str) -> Kind:
    name = name_before_import(name) if name.startswith(_NOT_IMPORTED) else name
    return next((kind for pattern, kind in _KINDS if re.search(pattern, name)), "no session")


def is_left_out(name: str, context: Context) -> bool:
    """Whether a file is no session of its own, in which case it is counted."""
    code = _LEFT_OUT.get(kind_of(name))
    if code:
        context.note(code)
    return code is not None


def name_before_import(name: str) -> str:
    """Return NAME from KEY.NAME.imported-TIME, which the move to SQLite makes. KEY is private."""
    found = _PUT_ASIDE.fullmatch(name)
    return found[1] if found else name


def holds_sessions(folder: Folder, names: list[str]) -> bool:
    """Whether a folder with these names in it is a store of transcript files."""
    index = folder.file(INDEX_NAME)
    if not index and folder.name != "sessions":
        return False
    files = filter(None, (folder.file(name) for name in names if kind_of(name) not in _LEFT_OUT))
    if any(map(is_readable_transcript, islice(files, _MOST_FILES_TRIED))):
        return True
    return bool(index and folder.name == "sessions" and _is_index(index))


def _is_index(file: File) -> bool:
    with suppress(InputError):
        text = Probe(file).text
        return '"sessionId"' in text and bool(_INDEX_SIGN.search(text))
    return False


def is_readable_transcript(file: File) -> bool:
    with suppress(InputError):
        return is_transcript(Probe(file))
    return False


def is_transcript(probe: Probe) -> bool:
    if not probe.head.startswith(ZSTD_MAGIC):
        return _opens_transcript(probe.text) or any(map(_is_entry, probe.lines))
    # Only OpenClaw gives such names, so a damaged file that has one is reported as ours.
    if kind_of(probe.file.name) in ("reset", "deleted"):
        return True
    with suppress(InputError):
        return _has_entries_within(probe.file)
    return False


def is_foreign(file: File) -> bool:
    """Whether a file among the transcripts is another program's, such as a Codex rollout."""
    if file.name.startswith("rollout-"):
        return not is_readable_transcript(file)
    with suppress(InputError):  # A damaged file is reported as ours.
        if file.name.endswith(".jsonl.zst") and file.head(len(ZSTD_MAGIC)) == ZSTD_MAGIC:
            return not _has_entries_within(file)
    return False


def _has_entries_within(file: File) -> bool:
    inner = Probe(unzstd_for_peeking(file))
    if not inner.head:
        raise damaged("it is cut short")
    return _opens_transcript(inner.text) or any(
        _is_entry(line) or _is_cold_event(line) for line in inner.lines
    )


def _opens_transcript(text: str) -> bool:
    """Whether the text opens with the usual header, which spares parsing the first lines."""
    return text.startswith('{"type":"session","version":')


def _is_entry(line: Json) -> bool:
    if line.get("type") == "session":
        return "id" in line and not line.keys().isdisjoint(("cwd", "version", "timestamp"))
    message = line.get("message")
    return line.get("type") == "message" and isinstance(message, dict) and "role" in message


def _is_cold_event(line: Json) -> bool:
    row = line.get("row")
    return line.get("kind") == "event" and isinstance(row, dict) and "event_json" in row
