"""Recognise Codex's folders by the names in them, and account for everything that they hold."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.codex.rollouts import parse_name
from curtmap.inputs.files import File, Folder
from curtmap.inputs.stamps import once_per_folder
from curtmap.outcomes import Failure

INDEX_NAME = "session_index.jsonl"
_SESSION_FOLDERS = ("sessions", "archived_sessions")
_DATE_FOLDER = re.compile(r"\d\d|\d{4}")
_DEEPEST = 4  # sessions/YYYY/MM/DD
# Not `config.toml`, which any project may have, and which is never opened anyway.
_ONLY_IN_A_HOME = re.compile(
    r"auth\.json|(history|session_index)\.jsonl|(state|logs)_\d+\.sqlite"
    r"|models_cache\.json|shell_snapshots"
)
# The rest of a home is settings, credentials and caches, under names that keep changing.
_OPENED_IN_A_HOME = re.compile(
    r"(?i).*\.(curt|vcon|vcon\.json)|conversations.*\.(json|gz|zip)|rollout-.*"
)

# The names that lead from a folder to a file below it.
Steps = tuple[str, ...]


def is_store(folder: Folder) -> bool:
    return _has_home_name(folder) or _is_unused_home(folder) or any(_rollouts_below(folder))


def _is_unused_home(folder: Folder) -> bool:
    """Whether it is a home, under any name, whose sessions are all gone or yet to come."""
    if not (folder.file("config.toml") and (sessions := folder.folder("sessions"))):
        return False
    with suppress(InputError):
        has_only_dates = all(map(_DATE_FOLDER.fullmatch, sessions.names()))
        return has_only_dates and _is_home(folder, folder.names())
    return False


def _has_home_name(folder: Folder) -> bool:
    return folder.name == ".codex" or (folder.name == "codex" and bool(folder.file("auth.json")))


def _is_home(folder: Folder, names: list[str]) -> bool:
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
    with suppress(InputError):  # `contents` reports a folder that cannot be listed.
        for name in folder.names():
            if parse_name(name):
                yield (*steps, name)
            elif len(steps) < _DEEPEST and _holds_rollouts(name) and (inner := folder.folder(name)):
                yield from _rollouts_below(inner, (*steps, name))


def contents(
    folder: Folder, context: Context, steps: Steps = ()
) -> Iterator[File | Folder | Failure]:
    """The rollout files of a store, and whatever else in it may be in another format."""
    try:
        names = folder.names()
    except InputError as error:
        yield Failure(folder.label, error)
        return
    is_home = _is_home(folder, names)
    for name in names:
        entries = folder.entries(name)
        if not entries and (parse_name(name) or _holds_rollouts(name)):
            yield Failure(os.path.join(folder.label, name), InputError("cannot be read"))
        elif not entries:
            context.note("storeFilesUnread")
        for entry in entries:
            if isinstance(entry, Folder) and len(steps) < _DEEPEST and _holds_rollouts(name):
                if any(_rollouts_below(entry, (*steps, name))):
                    yield from contents(entry, context, (*steps, name))
                else:
                    yield entry  # It may be another program's store or export, or another home.
            elif name == INDEX_NAME:
                continue  # It is read for the titles.
            elif _is_left_unopened(entry, is_home=is_home):
                context.note("storeFilesUnread")
            else:
                yield entry


def _is_left_unopened(entry: File | Folder, *, is_home: bool) -> bool:
    if is_home:
        return not _OPENED_IN_A_HOME.fullmatch(entry.name)
    # As in any walk, a hidden folder is read only in a zip, where it may be another store.
    is_zipped_folder = isinstance(entry, Folder) and not entry.path
    return entry.name == "__MACOSX" or (entry.name.startswith(".") and not is_zipped_folder)


def home_of(folder: Folder) -> Folder:
    """The top of the store that a folder is part of. It can be the folder itself."""
    if _has_session_folders(folder):
        return folder
    while _DATE_FOLDER.fullmatch(folder.name) and (parent := folder.parent):
        if not _holds_rollouts(parent.name):
            return folder
        folder = parent
    return (folder.parent if folder.name in _SESSION_FOLDERS else None) or folder


def find_rollout(folder: Folder, file_id: str) -> File | None:
    """The file with that id, anywhere in the store that the folder is part of."""
    if not (steps := _rollouts_by_id(folder).get(file_id)):
        return None
    place: Folder | None = home_of(folder)
    for name in steps[:-1]:
        place = place and place.folder(name)
    return place.file(steps[-1]) if place else None


@once_per_folder
def _rollouts_by_id(folder: Folder) -> dict[str, Steps]:
    found: dict[str, Steps] = {}
    for steps in _rollouts_below(home_of(folder)):
        # Names come sorted, so a plain file is met before its compressed twin.
        if name := parse_name(steps[-1]):
            found.setdefault(name.file_id, steps)
    return found
