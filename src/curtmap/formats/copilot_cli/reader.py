"""Copilot CLI as an input: its home, `session-state`, one session's folder, or one log."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, Found, ReadConversation, Reader, Source, cached
from curtmap.inputs.stamps import stamp_of
from curtmap.inputs.store_layout import ANY_FOLDER, HIDDEN, KEPT_CONVERSATIONS, Row, StoreLayout
from curtmap.wire.streams import line_objects
from curtmap.wire.values import Json

UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_LOG, _WORKSPACE = "events.jsonl", "workspace.yaml"
_SIGNS_OF_A_HOME = ("config.json", "settings.json", "mcp-config.json", "session-store.db")
_SIGNS_OF_A_LOG = ("user.message", "assistant.message", "tool.execution_complete")

_KEPT = Row(KEPT_CONVERSATIONS, "pass on")
_SESSION = StoreLayout(
    Row(r"events\.jsonl", "read"),
    Row(r"events\.jsonl\.gz", "pass on"),
    Row(r"workspace\.yaml", "sidecar"),
    _KEPT,
)
_STATE = StoreLayout(
    Row(HIDDEN, "never open"),
    Row(f"{UUID}/", "enter", _SESSION),
    Row(ANY_FOLDER, "enter", _SESSION, when=lambda folder: _is_session(folder)),
    Row(rf"{UUID}\.jsonl", "read"),  # Early versions had no folder for a session.
    otherwise="pass on",
)
_HOME = StoreLayout(Row("session-state/", "enter", _STATE), _KEPT)


class CopilotCliReader(Reader):
    message_hook = "curtmap.formats.copilot_cli.messages:message_for"

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            store = _layout_of(entry)
            return store.entries(entry, context, _source) if store else None
        return [_source(entry.file)] if entry.is_forced or any(map(_is_ours, entry.lines)) else None


def _is_ours(line: Json) -> bool:
    """Whether a line shows a log. A turn does too, since the first line may be damaged."""
    if line.get("type") == "session.start":
        return bool(string_at(line.get("data"), "sessionId"))
    return line.get("type") in _SIGNS_OF_A_LOG and line.keys() >= {"data", "parentId"}


def _layout_of(folder: Folder) -> StoreLayout | None:
    has_settings = any(map(folder.file, _SIGNS_OF_A_HOME))
    has_sessions = "session-state" in folder.names_if_readable()
    if sum((has_settings, has_sessions, folder.name == ".copilot")) > 1:
        return _HOME
    if folder.name == "session-state" and any(map(_is_session, folder.subfolders())):
        return _STATE
    return _SESSION if _is_session(folder) else None


def _is_session(folder: Folder) -> bool:
    """Whether a folder is a session's. Other programs write an `events.jsonl` too."""
    log = folder.file(_LOG)
    if log and folder.file(_WORKSPACE) and re.fullmatch(UUID, folder.name):
        return True
    with suppress(InputError):
        return bool(log and any(map(_is_ours, Probe(log).lines)))
    return False


def _source(file: File) -> CachedGroup:
    folder = file.folder if file.name.startswith(_LOG) else None
    workspace = folder.file(_WORKSPACE) if folder else None
    name = folder.name if folder else file.name.partition(".")[0]
    source = Source(file.label, partial(_load, file, workspace, name), file.size, file.portable)
    return cached(source, partial(stamp_of, file, *filter(None, [workspace])))


def _load(
    file: File, workspace: File | None, name: str, context: Context
) -> Iterator[ReadConversation]:
    from curtmap.formats.copilot_cli import log, to_curt

    lines = line_objects(file.read(context.options.max_size).split(b"\n"), context)
    facts = _facts_in(workspace, context) if workspace else {}
    for session in log.sessions(lines, name or "copilot-cli-session", context):
        own_facts = facts if facts.get("id", session.id) == session.id else {}
        for thread in session.threads.values():
            yield ReadConversation(to_curt.thread_to_curt(thread, session, own_facts, context))


def _facts_in(workspace: File, context: Context) -> dict[str, str]:
    """Read the strings of `workspace.yaml`. Each stays as written, even a title such as 007."""
    import yaml

    try:
        root = yaml.compose(workspace.read(context.options.max_size), yaml.SafeLoader)
    except (InputError, yaml.YAMLError, ValueError, OverflowError, RecursionError):
        context.note("malformedLines", name=_WORKSPACE)
        return {}
    return {
        key.value: value.value
        for key, value in (root.value if isinstance(root, yaml.MappingNode) else ())
        if isinstance(key.value, str) and isinstance(value.value, str) and "null" not in value.tag
    }


READER = CopilotCliReader()
