"""Recognise rollout files, which are Codex's transcripts, and the folders that hold them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from curtmap.errors import InputError
from curtmap.inputs import files
from curtmap.inputs.files import ZSTD_MAGIC, File, Folder, below
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import once_per_folder
from curtmap.inputs.store_layout import ANY_FOLDER, KEPT_CONVERSATIONS, Row, StoreLayout
from curtmap.wire.values import Json

_NAME = re.compile(
    r"(rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([0-9a-f-]+)(?:_([0-9a-f-]+))?)\.jsonl(?:\.zst|\.gz)?"
)
_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_BARE_HEADER_KEYS = {"id", "timestamp", "instructions", "git", "cwd", "model"}
INDEX_NAME = "session_index.jsonl"
_SESSION_FOLDERS = ("sessions", "archived_sessions")
_DATE_FOLDER = re.compile(r"\d\d|\d{4}")
_DEEPEST = 4  # sessions/YYYY/MM/DD
# Not `config.toml`, which any project may have, and which is never opened anyway.
_ONLY_IN_A_HOME = re.compile(
    r"auth\.json|(history|session_index)\.jsonl|(state|logs)_\d+\.sqlite"
    r"|models_cache\.json|shell_snapshots"
)

# The names that lead from a folder to a file below it.
Steps = tuple[str, ...]

_ON_THE_WAY = rf"({'|'.join(_SESSION_FOLDERS)}|{_DATE_FOLDER.pattern})/"
_ROLLOUTS = StoreLayout(
    Row(_ON_THE_WAY, "enter", when=lambda folder: any(_rollouts_below(folder, (folder.name,)))),
    Row(_ON_THE_WAY, "pass on"),  # It may be another program's store or export, or another home.
    Row(_NAME.pattern, "read"),
    Row(INDEX_NAME, "sidecar"),
    # As in any walk, a hidden folder is read only in a zip, where it may be another store.
    Row(ANY_FOLDER, "pass on", when=lambda folder: not folder.path and folder.name != "__MACOSX"),
    Row(r"(\..*|__MACOSX)/?", "never open"),
    otherwise="pass on",
)
_HOME = StoreLayout(
    Row(f"{KEPT_CONVERSATIONS}/?", "pass on"),
    *(row for row in _ROLLOUTS.rows if row.pattern != ANY_FOLDER),
    Row("(?i)rollout-.*/?", "pass on"),
)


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
        if probe.head.startswith(ZSTD_MAGIC):
            probe = Probe(files.unzstd_for_peeking(probe.file))
        return any(map(_is_line, probe.lines))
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


def read_lines(file: File, limit: int) -> list[bytes]:
    data = file.read(limit)
    plain = files.decompress_zstd(data, limit) if data.startswith(ZSTD_MAGIC) else data
    return plain.split(b"\n")


def layout_of(folder: Folder) -> StoreLayout | None:
    """Return the layout of a home, or of any other folder that has rollouts in or below it."""
    if not (_has_home_name(folder) or _is_unused_home(folder) or any(_rollouts_below(folder))):
        return None
    return _HOME if _is_home(folder) else _ROLLOUTS


def _is_unused_home(folder: Folder) -> bool:
    """Whether a folder is a home, under any name, whose sessions are all gone or yet to come."""
    if not (folder.file("config.toml") and (sessions := folder.folder("sessions"))):
        return False
    with suppress(InputError):
        has_only_dates = all(map(_DATE_FOLDER.fullmatch, sessions.names()))
        return has_only_dates and _is_home(folder)
    return False


def _has_home_name(folder: Folder) -> bool:
    return folder.name == ".codex" or (folder.name == "codex" and bool(folder.file("auth.json")))


def _is_home(folder: Folder) -> bool:
    names = folder.names_if_readable()
    has_sessions = any(name in _SESSION_FOLDERS for name in names)
    return _has_home_name(folder) or (has_sessions and any(map(_ONLY_IN_A_HOME.fullmatch, names)))


def _holds_rollouts(name: str) -> bool:
    return name in _SESSION_FOLDERS or bool(_DATE_FOLDER.fullmatch(name))


def _has_session_folders(folder: Folder) -> bool:
    return any(map(folder.folder, _SESSION_FOLDERS))


def _rollouts_below(folder: Folder, steps: Steps = ()) -> Iterator[Steps]:
    if folder.file("sessions.json"):  # OpenClaw's, whose index must stay with its transcripts.
        return
    if steps and _has_session_folders(folder):  # A backup of a home, filed under its date.
        return
    for name in folder.names_if_readable():
        if parse_name(name):
            yield (*steps, name)
        elif len(steps) < _DEEPEST and _holds_rollouts(name) and (inner := folder.folder(name)):
            yield from _rollouts_below(inner, (*steps, name))


def home_of(folder: Folder) -> Folder:
    """Return the top of the store that a folder is part of. It can be the folder itself."""
    if _has_session_folders(folder):
        return folder
    while _DATE_FOLDER.fullmatch(folder.name) and (parent := folder.parent):
        if not _holds_rollouts(parent.name):
            return folder
        folder = parent
    return (folder.parent if folder.name in _SESSION_FOLDERS else None) or folder


def find_rollout(folder: Folder, file_id: str) -> File | None:
    """Return the file with that id, anywhere in the store that the folder is part of."""
    if not (steps := _rollouts_by_id(folder).get(file_id)):
        return None
    place = below(home_of(folder), *steps[:-1])
    return place.file(steps[-1]) if place else None


@once_per_folder
def _rollouts_by_id(folder: Folder) -> dict[str, Steps]:
    found: dict[str, Steps] = {}
    for steps in _rollouts_below(home_of(folder)):
        # Names come sorted, so a plain file is met before its compressed twin.
        if name := parse_name(steps[-1]):
            found.setdefault(name.file_id, steps)
    return found
