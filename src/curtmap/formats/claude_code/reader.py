"""Claude Code as an input: its home, a project's folder, or one transcript."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.claude_code import layout
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, Found, ReadConversation, Reader, Source, cached
from curtmap.inputs.store_layout import ANY_FOLDER, KEPT_CONVERSATIONS, Row, StoreLayout

# A project's folder is named after its working directory, with dashes for the separators.
_PROJECT_NAME = re.compile(r"(?s)(-.|[A-Za-z]--).*")
_SESSION_PART = re.compile(r"([0-9a-f-]{36}|subagents)")
_BESIDE_PROJECTS = ("settings.json", ".credentials.json", "history.jsonl", "todos", "statsig")
_MOST_FILES_TRIED = 20
_DEEPEST = 6


class ClaudeCodeReader(Reader):
    message_hook = "curtmap.formats.claude_code.messages:message_for"

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            store = _layout_of(entry)
            return store.entries(entry, context, _source) if store else None
        return [_source(entry.file)] if entry.is_forced or layout.is_transcript(entry) else None


def _source(file: File) -> CachedGroup:
    load = partial(_load, file, layout.renamed_leaders(file))
    source = Source(file.label, load, file.size, file.portable, id=layout.stem(file) or None)
    return cached(source, partial(layout.stamp, file))


def _load(file: File, renamed: Mapping[str, str], context: Context) -> Iterator[ReadConversation]:
    from curtmap.formats.claude_code.loading import load  # An unchanged night needs no model.

    return load(file, renamed, context)


def _layout_of(folder: Folder) -> StoreLayout | None:
    """Return the layout of a home, `projects`, project or session folder."""
    if _is_home(folder):
        return _HOME
    parent = folder.parent
    if folder.name == "projects" and parent and parent.name == ".claude":
        return _PROJECTS
    is_session = _has_session_parts(folder)
    is_project = _PROJECT_NAME.fullmatch(folder.name) or (parent and parent.name == "projects")
    if is_session and _has_transcript_beside(folder):
        return _PROJECT
    return _PROJECT if (is_project or is_session) and _holds_transcripts(folder) else None


def _is_home(folder: Folder) -> bool:
    if not (projects := folder.folder("projects")):
        return False
    if folder.name == ".claude":  # Even if all its transcripts have expired.
        return True
    if not any(map(folder.entries, _BESIDE_PROJECTS)):
        return False
    if folder.file(".credentials.json") or folder.name == "claude":
        return True
    return any(map(_holds_transcripts, projects.subfolders()))


def _has_session_parts(folder: Folder) -> bool:
    return bool(folder.folder("subagents") or folder.folder("tool-results"))


def _has_transcript_beside(session: Folder | None) -> bool:
    return bool(session and session.parent and layout.has_transcript(session.parent, session.name))


def _has_its_session(record: File) -> bool:
    subagents = record.folder and record.folder.name == "model-calls" and record.folder.parent
    return bool(subagents and _has_transcript_beside(subagents.parent))


def _has_its_agent(meta: File) -> bool:
    agent = meta.name.removesuffix(".meta.json")
    return bool(meta.folder and layout.has_transcript(meta.folder, agent))


def _is_part_of_a_project(folder: Folder) -> bool:
    return bool(
        _SESSION_PART.fullmatch(folder.name)
        or (folder.parent and folder.parent.name in ("subagents", "workflows"))
        or _has_session_parts(folder)
    )


def _holds_transcripts(folder: Folder) -> bool:
    for file in islice(_files_named_as_transcripts(folder), _MOST_FILES_TRIED):
        with suppress(InputError):
            if file.name.endswith(".gz") or layout.is_transcript(Probe(file)):
                return True
    return False


def _files_named_as_transcripts(folder: Folder, depth: int = 0) -> Iterator[File]:
    for name in folder.names_if_readable():
        for entry in folder.entries(name):
            if isinstance(entry, File):
                yield from [entry] if layout.USUAL_NAME.fullmatch(name.removesuffix(".gz")) else ()
            elif depth < _DEEPEST and _is_part_of_a_project(entry):
                yield from _files_named_as_transcripts(entry, depth + 1)


_UNOPENED = StoreLayout()
_PROJECT = StoreLayout(
    Row(r".*\.meta\.json", "sidecar", when=_has_its_agent),
    Row(r"custom-title\.json", "sidecar", when=lambda file: _has_transcript_beside(file.folder)),
    Row(r".*\.jsonl\.record", "sidecar", when=_has_its_session),
    Row(r"custom-title\.json|.*\.jsonl\.record", "never open"),
    Row(r"(\..*|(sessions-index|users?|.*\.meta)\.json|journal\.jsonl(\.gz)?)/?", "never open"),
    Row(layout.USUAL_NAME.pattern, "read"),
    Row(r".*\.jsonl(\.gz)?", "pass on"),
    Row("tool-results/", "sidecar", when=lambda folder: _has_transcript_beside(folder.parent)),
    Row("(memory|session-memory|tool-results)/", "enter", _UNOPENED),
    Row(f"{_SESSION_PART.pattern}/", "enter"),
    Row(ANY_FOLDER, "enter", when=_is_part_of_a_project),
    otherwise="pass on",
)
_PROJECTS = StoreLayout(
    Row(f"{_PROJECT_NAME.pattern}/", "enter", _PROJECT),
    Row(ANY_FOLDER, "enter", _PROJECT, when=lambda folder: folder.folder("memory")),
    *_PROJECT.rows,
    otherwise="pass on",
)
_HOME = StoreLayout(Row("projects/", "enter", _PROJECTS), Row(KEPT_CONVERSATIONS, "pass on"))


READER = ClaudeCodeReader()
