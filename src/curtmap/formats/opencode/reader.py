"""OpenCode as an input: its data folder, its database, or an export of either version."""

import re

from curtmap.context import Context
from curtmap.errors import InputError, UnsupportedError
from curtmap.inputs import sqlite
from curtmap.inputs.files import Folder
from curtmap.inputs.json_reader import ValueReader, string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found
from curtmap.inputs.store_layout import KEPT_CONVERSATIONS, Row, StoreLayout
from curtmap.outcomes import Failure
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope

_DATABASE_NAME = re.compile(r"opencode(-.+)?\.db")
_TABLES_OF_A_VERSION = ({"session", "message", "part"}, {"session_v2", "session_message"})
_HOME = StoreLayout(
    Row(r".*\.db-(wal|shm)", "sidecar"),
    Row(r".*\.db|(?!service).*(export|ses_|session).*\.json", "pass on"),
    Row(KEPT_CONVERSATIONS, "pass on"),
)
_JSON_TREE = (
    "the JSON files of OpenCode 1.1 or older, which curtmap does not read; "
    "convert the opencode.db that a newer OpenCode makes of them, or `opencode export ID`"
)


class OpenCodeReader(ValueReader):
    message_hook = "curtmap.formats.opencode.messages:message_for"

    def matches(self, value: Json) -> bool:
        return (self.id_of(value) or "").startswith("ses") and "messages" in value

    def id_of(self, value: Json) -> str | None:
        return string_at(value.get("info"), "id") if isinstance(value, dict) else None

    def read(self, value: Json, context: Context) -> Envelope:
        from curtmap.formats.opencode.to_curt import session_to_curt

        return session_to_curt(value, context)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            return _in_folder(entry, context)
        if not _is_database(entry, context.options.max_size):
            return super().find(entry, context)
        from curtmap.formats.opencode.database import sources_of

        return sources_of(entry, context)


def _is_database(probe: Probe, limit: int) -> bool:
    """Whether a file is OpenCode's database. One that has its name and is damaged counts too."""
    if _DATABASE_NAME.fullmatch(probe.file.name):
        return True
    if not probe.head.startswith(sqlite.MAGIC):
        return False
    try:
        tables = sqlite.table_names(probe.file, limit)
    except InputError:
        return probe.is_forced
    return probe.is_forced or any(wanted <= tables for wanted in _TABLES_OF_A_VERSION)


def _in_folder(folder: Folder, context: Context) -> Found | None:
    storage = folder.folder("storage")
    has_tree = bool(storage and _is_json_tree(storage))
    if any(map(_DATABASE_NAME.fullmatch, folder.names_if_readable())):
        # A copy of the database among other files does not make a data folder.
        is_home = folder.name == "opencode" or has_tree or folder.file("auth.json")
        return _HOME.entries(folder, context) if is_home else None
    if _is_json_tree(folder):
        return [Failure(folder.label, UnsupportedError(_JSON_TREE))]
    if storage and has_tree:
        return [storage, *_HOME.entries(folder, context)]
    return None


def _is_json_tree(folder: Folder) -> bool:
    messages = folder.folder("message") if folder.folder("session") else None
    return bool(messages and any(n.startswith("ses_") for n in messages.names_if_readable()))


READER = OpenCodeReader()
