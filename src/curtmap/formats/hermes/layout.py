"""Recognise Hermes's folders, database and exports, without opening anything else."""

import re
from contextlib import suppress

from curtmap.errors import InputError
from curtmap.inputs import sqlite
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.store_layout import ANY_FOLDER, KEPT_CONVERSATIONS, Row, StoreLayout
from curtmap.wire.values import Json

DATABASE_NAME = "state.db"
# The tables that are read, each with the columns that every version of Hermes has.
TABLES = {"sessions": {"id", "source", "started_at"}, "messages": {"session_id", "role", "content"}}
_SETTINGS = (".env", "auth.json", "config.yaml", "SOUL.md")
# The registry's `names` lists these too, or the reader would not be asked about them.
_OWN_FOLDERS = ("sessions", "logs", "skills", "memories", "cron", "mcp-tokens", "pairing")

SNAPSHOT_NAME = re.compile(r"session_(.+)\.json")

_FILES = (
    Row(r"state\.db/?", "read"),
    Row(r"state\.db-(wal|shm)", "sidecar"),
    Row(r"(?i)state\.db(\.gz)?|(?=.*(export|backup|sessions)).*\.jsonl(\.gz)?", "pass on"),
    Row(KEPT_CONVERSATIONS, "pass on"),
)
_SESSIONS = StoreLayout(Row(SNAPSHOT_NAME.pattern, "pass on"), *_FILES)
_PROFILE = StoreLayout(Row("sessions/", "enter", _SESSIONS), *_FILES)
_PROFILES = StoreLayout(Row(ANY_FOLDER, "enter", _PROFILE), *_PROFILE.rows)
_HOME = StoreLayout(Row("profiles/", "enter", _PROFILES), *_PROFILE.rows)


def is_snapshot(value: Json) -> bool:
    """Whether a JSON value is a session as Hermes saves it in `sessions/session_ID.json`."""
    return isinstance(value, dict) and {"session_id", "session_start", "messages"} <= value.keys()


def is_session(value: Json) -> bool:
    """Whether a JSON value is a session of Hermes, as opposed to some other list of messages."""
    if is_snapshot(value):
        return True
    if not (isinstance(value, dict) and {"id", "source", "started_at", "messages"} <= value.keys()):
        return False
    return "parent_session_id" in value or not isinstance(value["started_at"], str)


def is_database(probe: Probe, limit: int) -> bool:
    """Whether a file is Hermes's database. One that should be, but is damaged, counts too."""
    file = probe.file
    has_own_name = file.name == DATABASE_NAME
    if has_own_name and file.folder and _has_home_entries(file.folder):
        return True
    if not probe.head.startswith(sqlite.MAGIC):
        return False
    try:
        return probe.is_forced or _has_our_tables(file, limit)
    except InputError:
        return has_own_name


def _has_our_tables(file: File, limit: int) -> bool:
    if file.name.startswith("openclaw") or not TABLES.keys() <= sqlite.table_names(file, limit):
        return False
    with sqlite.database_on_disk(file, limit) as copy:
        assert copy.path
        with sqlite.transaction(copy.path, TABLES) as connection:
            return has_our_columns(sqlite.columns_of(connection, TABLES))


def has_our_columns(columns: dict[str, frozenset[str]]) -> bool:
    return all(wanted <= columns.get(table, frozenset()) for table, wanted in TABLES.items())


def layout_of(folder: Folder, limit: int) -> StoreLayout | None:
    """Return the layout of a home, or of one of Hermes's own folders in it."""
    parent = folder.parent
    is_part = folder.name in (*_OWN_FOLDERS, "profiles") and parent and is_home(parent, limit)
    if folder.name == "sessions" and (is_part or _has_snapshots_beside_database(folder, limit)):
        return _SESSIONS
    if not (is_part or is_home(folder, limit)):
        return None
    return _PROFILES if folder.name == "profiles" else _HOME


def _has_snapshots_beside_database(folder: Folder, limit: int) -> bool:
    database = folder.parent.file(DATABASE_NAME) if folder.parent else None
    if database and any(map(SNAPSHOT_NAME.fullmatch, folder.names_if_readable())):
        with suppress(InputError):
            return is_database(Probe(database), limit)
    return False


def is_home(folder: Folder, limit: int) -> bool:
    """Whether a folder is a home. A copy of the database among other files is not enough."""
    if _has_home_entries(folder):
        return True
    database = folder.file(DATABASE_NAME)
    # Any project may have a `.env`, and hidden files are never opened anyway.
    has_settings = any(folder.file(name) for name in _SETTINGS if name != ".env")
    if database and (has_settings or _own_folders(folder) > 1):
        with suppress(InputError):
            return is_database(Probe(database), limit)
    return False


def _has_home_entries(folder: Folder) -> bool:
    """Whether names alone show a home, whatever state its database is in."""
    settings = [name for name in _SETTINGS if folder.file(name)]
    if folder.name == ".hermes":
        return bool(settings or folder.file(DATABASE_NAME))
    if "config.yaml" not in settings:
        return False
    has_database = bool(folder.file(DATABASE_NAME))
    return sum((has_database, "SOUL.md" in settings, _own_folders(folder) > 2)) > 1


def _own_folders(folder: Folder) -> int:
    return sum(folder.folder(name) is not None for name in _OWN_FOLDERS)
