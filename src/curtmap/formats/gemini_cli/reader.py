"""Gemini CLI as an input: its home, any folder of sessions within it, or one session.

`cwd` comes from `.project_root` or `projects.json`, or else is the first workspace folder.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader, string_at
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, Found, ReadConversation, Source, cached
from curtmap.inputs.stamps import stamp_of
from curtmap.inputs.store_layout import ANY_FOLDER, HIDDEN, KEPT_CONVERSATIONS, Row, StoreLayout
from curtmap.wire.reading import BOM, loads
from curtmap.wire.streams import line_objects
from curtmap.wire.values import Json

_SESSION_NAME = re.compile(r"session-\d{4}-\d\d-\d\dT\d\d-\d\d-.*\.jsonl?")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PROJECT_HASH = re.compile(r"[0-9a-f]{64}")
_SIGNS_OF_A_HOME = ("oauth_creds.json", "installation_id", "projects.json", "settings.json")
_SIGNS_OF_A_PROJECT = ("logs.json", ".project_root")

_SUBAGENTS = StoreLayout(Row(rf"{_UUID.pattern}\.jsonl", "read"), otherwise="pass on")
_CHATS = StoreLayout(
    Row(HIDDEN, "never open"),
    Row(f"{_UUID.pattern}/", "enter", _SUBAGENTS),
    Row(r"session-.*\.json", "sidecar", when=lambda file: _is_continued(file.folder, file.name)),
    Row(_SESSION_NAME.pattern, "read"),
    otherwise="pass on",
)
_STRAYS = (Row(KEPT_CONVERSATIONS, "pass on"), Row(f"{_SESSION_NAME.pattern}.*", "pass on"))
_PROJECT = StoreLayout(Row("chats/", "enter", _CHATS), *_STRAYS)
_TMP = StoreLayout(Row(ANY_FOLDER, "enter", _PROJECT), *_STRAYS)
_HOME = StoreLayout(Row("tmp/", "enter", _TMP), *_STRAYS)


class GeminiCliReader(ValueReader):
    message_hook = "curtmap.formats.gemini_cli.messages:message_for"

    def matches(self, value: Json) -> bool:
        return isinstance(value, dict) and "sessionId" in value and "projectHash" in value

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            store = _layout_of(entry)
            return store.entries(entry, context, _source_in_store) if store else None
        if entry.items and all("messages" in item for item in entry.items):
            return super().find(entry, context)
        is_ours = any(self.matches(line) or _is_reply(line) for line in entry.first_values)
        return [_source(entry.file)] if is_ours or entry.is_forced else None

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        convert = partial(_convert, name=file.name, leader_id=_leader_id(file), leader_calls={})
        return lambda label, value: Source(label, partial(convert, [value]))


def _is_reply(line: Json) -> bool:
    """Whether a line is a model's reply, which shows a log even if its header is damaged."""
    return line.get("type") == "gemini" and "id" in line and "content" in line


def _source_in_store(file: File) -> CachedGroup:
    older = file.name.removesuffix("l")
    folder = file.folder if older != file.name else None
    older_file = folder.file(older) if folder and _is_continued(folder, older) else None
    return _source(file, older_file, _leader_logs(file))


def _source(file: File, older: File | None = None, leader_logs: Sequence[File] = ()) -> CachedGroup:
    root_file = _project_root_file(file)
    load = partial(_load, file, older, _leader_id(file), leader_logs, root_file)
    stamp = partial(stamp_of, file, *filter(None, [older, root_file]), *leader_logs)
    return cached(Source(file.label, load, file.size, file.portable), stamp)


def _load(
    file: File,
    older: File | None,
    leader_id: str | None,
    leader_logs: Sequence[File],
    root_file: File | None,
    context: Context,
) -> Iterator[ReadConversation]:
    earlier: list[Json] = []
    if older:  # The log should repeat all of it, but the program may have stopped half-way.
        try:
            earlier = list(_values(older, context))
        except InputError:
            context.note("malformedLines", name="older.json", about=older.name)
    values = chain(earlier, _values(file, context))
    calls = dict(_subagent_calls(leader_logs, context))
    root = _project_root(file, root_file, context) if root_file else None
    return _convert(
        values, context, name=file.name, leader_id=leader_id, leader_calls=calls, root=root
    )


def _project_folder(file: File) -> Folder | None:
    chats = file.folder.parent if file.folder and _leader_id(file) else file.folder
    return chats.parent if chats and chats.name == "chats" else None


def _project_root_file(file: File) -> File | None:
    """Find the file with the project's path: its own, or else the home's list of projects."""
    if not (project := _project_folder(file)):
        return None
    home = project.parent.parent if project.parent and project.parent.name == "tmp" else None
    return project.file(".project_root") or (home.file("projects.json") if home else None)


def _project_root(file: File, root_file: File, context: Context) -> str | None:
    with suppress(InputError):  # The session is whole without it.
        data, project = root_file.read(context.options.max_size), _project_folder(file)
        if root_file.name == ".project_root":
            return data.decode(errors="replace").strip()
        match loads(data):
            case {"projects": dict(names)} if project:
                return next((path for path, name in names.items() if name == project.name), None)
    return None


def _leader_logs(file: File) -> list[File]:
    """Find the logs of a subagent's leader, whose names end in the start of its id."""
    leader_id, chats = _leader_id(file), file.folder.parent if file.folder else None
    if not (leader_id and chats and chats.name == "chats"):
        return []
    names = (n for n in chats.names_if_readable() if n.endswith(f"-{leader_id[:8]}.jsonl"))
    return list(filter(None, map(chats.file, names)))


def _subagent_calls(logs: Sequence[File], context: Context) -> Iterator[tuple[str, str]]:
    """Yield the id of each subagent, and that of the call that started it."""
    for log in logs:
        with suppress(InputError):  # The log's own source reports that.
            lines = log.read(context.options.max_size).split(b"\n")
            mentions = (line for line in lines if b'"agentId"' in line)
            for line in line_objects(mentions, Context(context.options)):
                calls = line.get("toolCalls")
                for call in calls if isinstance(calls, list) else ():
                    if (agent := string_at(call, "agentId")) and (id_ := string_at(call, "id")):
                        yield agent, id_


def _values(file: File, context: Context) -> Iterable[Json]:
    """Read the one object of a file in the old shape, or the lines of a log, even in an array."""
    data = file.read(context.options.max_size)
    first_line = data[:4096].removeprefix(BOM.encode()).lstrip().partition(b"\n")[0].rstrip()
    is_one_value = first_line == b"{" or first_line.startswith(b"[") or first_line.endswith(b"[")
    if is_one_value or file.name.endswith(".json"):
        try:
            value = loads(data)
            return value if isinstance(value, list) else [value]
        except InputError:
            if is_one_value:
                raise
    return line_objects(data.split(b"\n"), context)


def _convert(
    values: Iterable[Json],
    context: Context,
    *,
    name: str,
    leader_id: str | None,
    leader_calls: dict[str, str],
    root: str | None = None,
) -> Iterator[ReadConversation]:
    from curtmap.formats.gemini_cli import log
    from curtmap.formats.gemini_cli.to_curt import session_to_curt

    stem = name.partition(".")[0]
    for lines in log.by_session(values):
        session, rewound = log.replay(lines, context)
        curt = session_to_curt(session, rewound, stem, leader_id, leader_calls, root, context)
        yield ReadConversation(curt)


def _layout_of(folder: Folder) -> StoreLayout | None:
    """Return the layout of a home, `tmp`, project or `chats` folder."""
    if _is_home(folder):
        return _HOME
    if _is_tmp_of_a_home(folder):
        return _TMP
    if _is_project(folder):
        return _PROJECT
    is_chats = _has_sessions(folder) and (folder.name == "chats" or _has_both_shapes(folder))
    return _CHATS if is_chats else None


def _leader_id(file: File) -> str | None:
    """Return the id of a subagent's parent session, which is the name of its file's folder."""
    folder = file.folder
    parent = folder.parent if folder else None
    if folder and (_UUID.fullmatch(folder.name) or (parent and parent.name == "chats")):
        return folder.name
    return None


def _is_home(folder: Folder) -> bool:
    tmp = folder.folder("tmp")
    if folder.name == ".gemini":  # A repository has one too, with only settings.
        return bool(tmp or folder.file("oauth_creds.json"))
    if not (tmp and any(map(folder.file, _SIGNS_OF_A_HOME))):
        return False
    return any(map(_has_chats, tmp.subfolders()))


def _is_tmp_of_a_home(folder: Folder | None) -> bool:
    parent = folder.parent if folder and folder.name == "tmp" else None
    return parent is not None and _is_home(parent)


def _is_project(folder: Folder) -> bool:
    """Whether a folder is a project's. Lying in `tmp` is not enough, as `/tmp/backup` does."""
    return _has_chats(folder) and (
        any(map(folder.file, _SIGNS_OF_A_PROJECT))
        or bool(_PROJECT_HASH.fullmatch(folder.name))
        or _is_tmp_of_a_home(folder.parent)
    )


def _has_chats(folder: Folder) -> bool:
    chats = folder.folder("chats")
    return chats is not None and _has_sessions(chats)


def _has_sessions(folder: Folder) -> bool:
    return any(_SESSION_NAME.match(name) for name in folder.names_if_readable())


def _has_both_shapes(folder: Folder) -> bool:
    return any(_is_continued(folder, name) for name in folder.names_if_readable())


def _is_continued(folder: Folder, name: str) -> bool:
    """Whether a session's .json has a .jsonl beside it, in which the program went on."""
    return bool(
        name.endswith(".json") and _SESSION_NAME.fullmatch(name) and folder.file(f"{name}l")
    )


READER = GeminiCliReader()
