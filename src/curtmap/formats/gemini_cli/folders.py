"""Recognise Gemini CLI's folders, and account for everything in them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.importing.store_layout import KEPT_CONVERSATIONS, sort_entries
from curtmap.inputs.files import File, Folder
from curtmap.outcomes import Failure

_SESSION_NAME = re.compile(r"session-\d{4}-\d\d-\d\dT\d\d-\d\d-.*\.jsonl?")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PROJECT_HASH = re.compile(r"[0-9a-f]{64}")
_SIGNS_OF_A_HOME = ("oauth_creds.json", "installation_id", "projects.json", "settings.json")
_SIGNS_OF_A_PROJECT = ("logs.json", ".project_root")


class SessionFile(NamedTuple):
    file: File
    older: File | None = None
    """The .json that this .jsonl continues."""


# A plain file or folder may be in another format, and goes back to the walk.
Contents = Iterator[SessionFile | File | Folder | Failure]
Sorter = Callable[[File | Folder, Folder, Context], Contents]


def contents(folder: Folder, context: Context) -> Contents | None:
    """What a home, `tmp`, project or `chats` folder holds. None for any other folder."""
    if _is_home(folder):
        return _each(folder, _in_home, context)
    if _is_tmp_of_a_home(folder):
        return _each(folder, _in_tmp, context)
    if _is_project(folder):
        return _each(folder, _in_project, context)
    if _has_sessions(folder) and (folder.name == "chats" or _has_both_shapes(folder)):
        return _each(folder, _in_chats, context)
    return None


def leader_id(file: File) -> str | None:
    """A subagent's file lies in a folder that is named after its parent session."""
    folder = file.folder
    if folder and (_UUID.fullmatch(folder.name) or _is_in(folder, "chats")):
        return folder.name
    return None


def _is_in(folder: Folder, parent_name: str) -> bool:
    parent = folder.parent
    return parent is not None and parent.name == parent_name


def _is_home(folder: Folder) -> bool:
    tmp = folder.folder("tmp")
    if folder.name == ".gemini":  # A repository has one too, with only settings.
        return bool(tmp or folder.file("oauth_creds.json"))
    if not (tmp and any(map(folder.file, _SIGNS_OF_A_HOME))):
        return False
    return any(map(_has_chats, filter(None, map(tmp.folder, _names(tmp)))))


def _is_tmp_of_a_home(folder: Folder | None) -> bool:
    parent = folder.parent if folder and folder.name == "tmp" else None
    return parent is not None and _is_home(parent)


def _is_project(folder: Folder) -> bool:
    """Lying in some `tmp` is no sign: people gather copies of all sorts in `/tmp/backup`."""
    return _has_chats(folder) and (
        any(map(folder.file, _SIGNS_OF_A_PROJECT))
        or bool(_PROJECT_HASH.fullmatch(folder.name))
        or _is_tmp_of_a_home(folder.parent)
    )


def _has_chats(folder: Folder) -> bool:
    chats = folder.folder("chats")
    return chats is not None and _has_sessions(chats)


def _has_sessions(folder: Folder) -> bool:
    return any(_SESSION_NAME.match(name) for name in _names(folder))


def _has_both_shapes(folder: Folder) -> bool:
    names = set(filter(_SESSION_NAME.fullmatch, _names(folder)))
    return any(f"{name}l" in names for name in names)


def _names(folder: Folder) -> list[str]:
    """For looking only. `_each` reports a folder that cannot be listed."""
    with suppress(InputError):
        return folder.names()
    return []


def _each(folder: Folder, sort: Sorter, context: Context) -> Contents:
    return sort_entries(folder, sort, _may_hold_sessions, context)


def _may_hold_sessions(name: str) -> bool:
    return name in ("tmp", "chats") or bool(_SESSION_NAME.match(name))


def _in_home(entry: File | Folder, _: Folder, context: Context) -> Contents:
    if isinstance(entry, Folder) and entry.name == "tmp":
        return _each(entry, _in_tmp, context)
    return _outside_chats(entry, context)


def _in_tmp(entry: File | Folder, _: Folder, context: Context) -> Contents:
    if isinstance(entry, Folder):
        return _each(entry, _in_project, context)
    return _outside_chats(entry, context)


def _in_project(entry: File | Folder, _: Folder, context: Context) -> Contents:
    if isinstance(entry, Folder) and entry.name == "chats":
        return _each(entry, _in_chats, context)
    return _outside_chats(entry, context)


def _outside_chats(entry: File | Folder, context: Context) -> Contents:
    name = entry.name
    if isinstance(entry, File) and (
        KEPT_CONVERSATIONS.fullmatch(name) or _SESSION_NAME.match(name)
    ):
        yield entry
    else:
        context.note("storeFilesUnread")


def _in_chats(entry: File | Folder, parent: Folder, context: Context) -> Contents:
    name = entry.name
    if name.startswith("."):
        context.note("storeFilesUnread")
    elif isinstance(entry, Folder) and _UUID.fullmatch(name):
        yield from _each(entry, _in_subagents, context)
    elif isinstance(entry, Folder) or not _SESSION_NAME.fullmatch(name):
        yield entry
    elif name.endswith(".jsonl"):
        yield SessionFile(entry, parent.file(name.removesuffix("l")))
    elif not parent.file(f"{name}l"):
        yield SessionFile(entry)


def _in_subagents(entry: File | Folder, _: Folder, __: Context) -> Contents:
    is_log = entry.name.endswith(".jsonl") and _UUID.fullmatch(entry.name.removesuffix(".jsonl"))
    yield SessionFile(entry) if isinstance(entry, File) and is_log else entry
