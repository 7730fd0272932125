"""Recognise a transcript, and find the files that belong to it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder, Stamp, below
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import (
    once_per_folder,
    shared_file,
    shared_listing,
    shared_stamp,
    stamp_of,
)
from curtmap.wire.reading import decode_text, loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps

USUAL_NAME = re.compile(r"(agent-.*|[0-9a-f-]{36})\.jsonl")
_MOST_FILES_TRIED = 20


def is_transcript(probe: Probe) -> bool:
    return any(map(_is_line, probe.lines))


def _is_line(line: Json) -> bool:
    kind = line.get("type")
    if kind in ("user", "assistant"):
        return isinstance(line.get("message"), dict) and ("uuid" in line or "sessionId" in line)
    if kind == "progress":
        return "uuid" in line and ("parentUuid" in line or "sessionId" in line)
    return kind in ("file-history-snapshot", "queue-operation") or "leafUuid" in line


def has_transcript(folder: Folder, id_: str) -> bool:
    return bool(folder.file(f"{id_}.jsonl") or folder.file(f"{id_}.jsonl.gz"))


def stem(file: File) -> str:
    return file.name[: -len(".jsonl")] if file.name.lower().endswith(".jsonl") else file.name


def session_folder(file: File) -> Folder | None:
    return below(file.folder, stem(file))


def sidecar_file(file: File, session: Folder | None) -> File | None:
    title = session.file("custom-title.json") if session else None
    return title or (file.folder.file(f"{stem(file)}.meta.json") if file.folder else None)


def call_records(session: Folder | None) -> list[File]:
    """Return the files in which a session records its requests that gave no turn."""
    if not (folder := below(session, "subagents", "model-calls")):
        return []
    names = (name for name in folder.names_if_readable() if name.endswith(".jsonl.record"))
    return list(filter(None, map(folder.file, names)))


def leader_id(file: File, session_id: str | None, renamed: Mapping[str, str]) -> str | None:
    """Return the id of a subagent's leader, which is the name of the leader's file."""
    if session := _session_folder_above(file.folder):
        return session.name
    if file.folder and session_id and not has_transcript(file.folder, session_id):
        return renamed.get(session_id, session_id)
    return session_id


def starting_call(file: File, leader: str | None, agent_id: str, limit: int) -> str | None:
    """Return the id of the leader's call whose result names the subagent."""
    session = _session_folder_above(file.folder)
    project = session.parent if session else file.folder
    transcript = project.file(f"{leader}.jsonl") if project else None
    # Parsing the whole leader for each of its subagents would be slow.
    mention = re.compile(rb'"agentId": ?' + re.escape(dumps(agent_id).encode()))
    with suppress(InputError):  # It only adds detail.
        data, end = transcript.read(limit) + b"\n" if transcript else b"", 0
        while found := mention.search(data, end):
            end = data.find(b"\n", found.end())
            line = data[data.rfind(b"\n", 0, found.start()) + 1 : end]
            match b'"toolUseResult"' in line and loads(line):
                case {
                    "toolUseResult": {"agentId": named},
                    "message": {"content": [{"tool_use_id": str(call)}, *_]},
                } if named == agent_id:
                    return call
    return None


def renamed_leaders(file: File) -> Mapping[str, str]:
    """Map the id of each renamed session beside a subagent's file to its conversation's id.

    Call this during the walk: a worker has its own copy of the folder, and would list it anew.
    """
    with suppress(InputError):  # The subagent then names its session's id, which is still true.
        if file.folder and _may_be_a_subagent(file) and not _is_below_a_session(file.folder):
            return _renamed_sessions(file.folder)
    return {}


@once_per_folder
def _renamed_sessions(folder: Folder) -> dict[str, str]:
    ids: dict[str, str] = {}
    for file in _renamed_transcripts(folder):
        for line in Probe(file).lines:
            if isinstance(session_id := line.get("sessionId"), str) and not line.get("isSidechain"):
                ids.setdefault(session_id, stem(file))
    return ids


def _renamed_transcripts(folder: Folder) -> list[File]:
    names = (n for n in folder.names() if n.endswith(".jsonl") and not USUAL_NAME.match(n))
    return list(islice(filter(None, map(folder.file, names)), _MOST_FILES_TRIED))


def _session_folder_above(folder: Folder | None) -> Folder | None:
    for _ in range(3):  # A workflow's agents are two levels deeper.
        if folder and folder.name == "subagents":
            return folder.parent
        folder = folder.parent if folder else None
    return None


def tool_output(file: File, path: str, context: Context) -> str | None:
    """Read the output that a stub points to, in its own session or in the one that it copies."""
    results = below(_session_folder_above(file.folder) or session_folder(file), "tool-results")
    found = (results and results.file_named_by_input(path)) or _copied_output(file, path, context)
    try:
        return decode_text(found.read(context.options.max_size)) if found else None
    except InputError:
        return None


def _copied_output(file: File, path: str, context: Context) -> File | None:
    """Look in the session that the path names. It is untrusted, so only its last steps are used."""
    steps, above = re.split(r"[/\\]", path), _session_folder_above(file.folder)
    root = above.parent if above else file.folder
    if not root or len(steps) < 4 or steps[-2] != "tool-results":
        return None
    results = below(root, *steps[-3:-1])
    if not results and root.parent and root.parent.name == "projects":
        root = root.parent
        results = below(root, *steps[-4:-1])
    if results and results.path and root.path:  # A link must not lead out of the store.
        results = results if results.path.resolve().is_relative_to(root.path.resolve()) else None
    return shared_file(results, path, context)


def stamp(file: File) -> Stamp | None:
    """Stamp all that this module's functions may read for the transcript.

    A leader's growth is left out, since its result is written when the subagent starts or ends.
    """
    if not file.folder:
        return file.stamp
    session = session_folder(file)
    sidecar = sidecar_file(file, session)
    parts: list[File | Stamp | None] = [*filter(None, [sidecar]), *call_records(session)]
    try:
        if _is_below_a_session(file.folder):
            parts.append(_results_above_stamp(file.folder))
        else:
            parts += _tool_results(session)
            if _has_renamed_transcripts(file.folder) and _may_be_a_subagent(file):
                parts.append(_leaders_stamp(file.folder))
    except InputError:
        return None
    whole = stamp_of(file, *parts)
    return whole and whole._replace(shared_files=_results_listing(file.folder))


@once_per_folder
def _results_listing(folder: Folder) -> str:
    """List the large outputs of a project's sessions, which their forks read too."""
    names = () if _is_below_a_session(folder) else folder.names_if_readable()
    return shared_listing(below(folder, n, "tool-results") for n in names if ".json" not in n)


def _tool_results(session: Folder | None) -> list[File]:
    results = session.folder("tool-results") if session else None
    return list(filter(None, map(results.file_named_by_input, results.names()))) if results else []


def _may_be_a_subagent(file: File) -> bool:
    """Whether a file may be a subagent's. Only one that was renamed has to be opened."""
    if USUAL_NAME.fullmatch(file.name):
        return file.name.startswith("agent-")
    text = Probe(file).text
    is_sidechain = re.search(r'"isSidechain":\s*true', text)
    return bool(is_sidechain or not re.search(r'"type":\s*"(user|assistant)"', text))


@once_per_folder
def _is_below_a_session(folder: Folder) -> bool:
    return _session_folder_above(folder) is not None


@once_per_folder
def _results_above_stamp(folder: Folder) -> Stamp | None:
    return shared_stamp(_tool_results(_session_folder_above(folder)))


@once_per_folder
def _has_renamed_transcripts(folder: Folder) -> bool:
    return bool(_renamed_transcripts(folder))


@once_per_folder
def _leaders_stamp(folder: Folder) -> Stamp | None:
    names = [name for name in folder.names() if name.endswith((".jsonl", ".jsonl.gz"))]
    return shared_stamp(_renamed_transcripts(folder), values=names)
