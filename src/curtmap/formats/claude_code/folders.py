"""Recognise Claude Code's folders, and account for everything in them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.claude_code import layout
from curtmap.importing.store_layout import KEPT_CONVERSATIONS, sort_entries
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.outcomes import Failure

# A project's folder is named after its working directory, with dashes for the separators.
_PROJECT_NAME = re.compile(r"-.|[A-Za-z]--")
_SESSION_NAME = re.compile(r"[0-9a-f-]{36}")
_BESIDE_PROJECTS = ("settings.json", ".credentials.json", "history.jsonl", "todos", "statsig")
_NEVER_OPENED = re.compile(r"\..*|(sessions-index|users?|.*\.meta)\.json|journal\.jsonl(\.gz)?")
_MEMORY_FOLDERS = ("memory", "session-memory")
_MOST_FILES_TRIED = 20
_DEEPEST = 6


class Transcript(NamedTuple):
    file: File


# A plain file or folder may be in another format, and goes back to the walk.
Contents = Iterator[Transcript | File | Folder | Failure]


def contents(folder: Folder, context: Context) -> Contents | None:
    """What a home, `projects`, project or session folder holds. None for any other folder."""
    if _is_home(folder):
        return _each(folder, _in_home, context)
    parent = folder.parent
    if folder.name == "projects" and parent and parent.name == ".claude":
        return _each(folder, _in_projects, context)
    is_session = _has_session_parts(folder)
    is_project = _PROJECT_NAME.match(folder.name) or (parent and parent.name == "projects")
    if is_session and parent and layout.has_transcript(parent, folder.name):
        return _each(folder, _in_project, context)
    if (is_project or is_session) and _holds_transcripts(folder):
        return _each(folder, _in_project, context)
    return None


def _is_home(folder: Folder) -> bool:
    if not (projects := folder.folder("projects")):
        return False
    if folder.name == ".claude":  # Even if all its transcripts have expired.
        return True
    if not any(map(folder.entries, _BESIDE_PROJECTS)):
        return False
    if folder.file(".credentials.json") or folder.name == "claude":
        return True
    return any(map(_holds_transcripts, filter(None, map(projects.folder, _names(projects)))))


def _has_session_parts(folder: Folder) -> bool:
    return bool(folder.folder("subagents") or folder.folder("tool-results"))


def _is_part_of_a_project(folder: Folder, parent: Folder) -> bool:
    return bool(
        _SESSION_NAME.fullmatch(folder.name)
        or "subagents" in (folder.name, parent.name)
        or parent.name == "workflows"
        or _has_session_parts(folder)
    )


def _holds_transcripts(folder: Folder) -> bool:
    for file in islice(_files_named_as_transcripts(folder), _MOST_FILES_TRIED):
        with suppress(InputError):
            if file.name.endswith(".gz") or layout.is_transcript(Probe(file)):
                return True
    return False


def _files_named_as_transcripts(folder: Folder, depth: int = 0) -> Iterator[File]:
    for name in _names(folder):
        for entry in folder.entries(name):
            if isinstance(entry, File):
                yield from [entry] if layout.has_usual_name(name.removesuffix(".gz")) else ()
            elif depth < _DEEPEST and _is_part_of_a_project(entry, folder):
                yield from _files_named_as_transcripts(entry, depth + 1)


def _names(folder: Folder) -> list[str]:
    """For looking only. `_each` reports a folder that cannot be listed."""
    with suppress(InputError):
        return folder.names()
    return []


def _each(
    folder: Folder, sort: Callable[[File | Folder, Folder, Context], Contents], context: Context
) -> Contents:
    return sort_entries(folder, sort, _may_hold_transcripts, context)


def _may_hold_transcripts(name: str) -> bool:
    return name.endswith((".jsonl", ".jsonl.gz")) or bool(_PROJECT_NAME.match(name))


def _in_home(entry: File | Folder, _: Folder, context: Context) -> Contents:
    if isinstance(entry, Folder) and entry.name == "projects":
        yield from _each(entry, _in_projects, context)
    elif isinstance(entry, File) and KEPT_CONVERSATIONS.fullmatch(entry.name):
        yield entry
    else:
        context.note("storeFilesUnread")


def _in_projects(entry: File | Folder, parent: Folder, context: Context) -> Contents:
    if isinstance(entry, Folder) and (_PROJECT_NAME.match(entry.name) or entry.folder("memory")):
        return _each(entry, _in_project, context)
    return _in_project(entry, parent, context)


def _in_project(entry: File | Folder, parent: Folder, context: Context, depth: int = 0) -> Contents:
    name = entry.name
    if _NEVER_OPENED.fullmatch(name):
        is_read_with_its_agent = name.endswith(".meta.json") and layout.has_transcript(
            parent, name.removesuffix(".meta.json")
        )
        context.note("storeFilesUnread", not is_read_with_its_agent)
    elif isinstance(entry, File):
        yield Transcript(entry) if layout.has_usual_name(name) else entry
    elif name in _MEMORY_FOLDERS:
        context.note("storeFilesUnread", len(_names(entry)))
    elif name == "tool-results":
        is_read_with_its_session = parent.parent and layout.has_transcript(
            parent.parent, parent.name
        )
        context.note("storeFilesUnread", 0 if is_read_with_its_session else len(_names(entry)))
    elif depth < _DEEPEST and _is_part_of_a_project(entry, parent):
        yield from _each(entry, partial(_in_project, depth=depth + 1), context)
    else:
        yield entry
