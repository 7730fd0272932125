"""ATIF as an input: a trajectory, with the continuations, subagents and images that it names."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from curtmap.context import Context
from curtmap.conversation.fields import is_inline_image
from curtmap.errors import DEFAULT_MAX_SIZE, InputError, UnsupportedError
from curtmap.formats.atif.images import URI, media_in, objects_at, results_of
from curtmap.formats.atif.kept import kept_in
from curtmap.formats.atif.to_curt import chain_to_curt, id_of
from curtmap.importing.content import image_from
from curtmap.inputs.detect import must_not_open
from curtmap.inputs.files import File, Folder, Stamp
from curtmap.inputs.json_reader import ValueReader, model_of, string_at
from curtmap.inputs.sources import ReadConversation, Source
from curtmap.inputs.stamps import once_per_folder, stamp_of
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.atif import Trajectory

_NAMES_A_FILE = re.compile(rb'"(?:continued_trajectory_ref|trajectory_path|path)"\s*:\s*"')


class AtifReader(ValueReader):
    message_hook = "curtmap.formats.atif.to_curt:message_for"
    comes_in_bulk = False

    def matches(self, value: Json) -> bool:
        return _is_trajectory(value)

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        return lambda label, value: Source(label, partial(_load, value, file))

    def is_read_with_another(self, file: File) -> bool:
        return _first_file(file) is not file

    def stamp(self, file: File) -> Stamp | None:
        """Stamp a trajectory with all the files that reading it comes to."""
        files, images, seen = [file], list[File](), {_key(file)}
        for each in files:
            if each.size > DEFAULT_MAX_SIZE:
                return None
            for trajectory in _trajectories_in(each):
                paths = (media["path"] for media in media_in(trajectory))
                images += _files_within(each.folder, (p for p in paths if not is_inline_image(p)))
                for other in _files_within(each.folder, _paths(trajectory)):
                    if _key(other) not in seen:
                        seen.add(_key(other))
                        files.append(other)
        return stamp_of(*files, *images)


def _is_trajectory(value: Json) -> bool:
    return (string_at(value, "schema_version") or "").startswith("ATIF-v")


def _load(value: Json, file: File, context: Context) -> Iterator[ReadConversation]:
    if (first := _first_file(file)) is not file:
        value, file = loads(first.read(context.options.max_size)), first
    seen = {_key(file)}
    # Each trajectory with its file, whether it is embedded there, its leader and the leader's call.
    waiting = deque[tuple[Json, File, bool, str | None, str | None]]()
    waiting.append((value, file, False, None, None))
    while waiting:
        value, file, is_embedded, leader, call = waiting.popleft()
        parts = [(value, file)]
        for part, its_file in parts:
            parts += _follow(string_at(part, "continued_trajectory_ref"), its_file, seen, context)
        chain = [_model(part, its_file.folder, context) for part, its_file in parts]
        id_ = id_of(chain[0])
        if is_embedded and not kept_in(chain[0]):  # Its id is unique only within its leader.
            id_ = f"{leader}-{id_}"
        for part, its_file in parts:
            calls = {}
            for reference, call_id in _references(part):
                calls[string_at(reference, "trajectory_id")] = call_id
                found = _follow(string_at(reference, "trajectory_path"), its_file, seen, context)
                waiting += ((*each, False, id_, call_id) for each in found)
            for inner in objects_at(part, "subagent_trajectories"):
                call_id = calls.get(string_at(inner, "trajectory_id"))
                waiting.append((inner, its_file, True, id_, call_id))
        curt = chain_to_curt(chain, id_, context, leader)
        if call:
            curt.conversation.extras.setdefault("leaderToolCallId", call)
        yield ReadConversation(curt, tuple(filter(None, [chain[0].session_id])))


def _model(value: Json, folder: Folder | None, context: Context) -> Trajectory:
    """Put a trajectory's images inline, and build its model."""
    for media in media_in(value):
        path = media["path"]
        if is_inline_image(path) or re.match("https?://", path):
            continue
        if image := image_from(_file_within(folder, path), context.options.max_size):
            stated = f"data:{media.get('media_type')};base64,{image.partition(',')[2]}"
            media["path"] = stated if URI.fullmatch(stated) else image
        context.note("mediaMissing", not image, about=path)
    trajectory = model_of(value, Trajectory, context)
    if not trajectory.schema_version.startswith("ATIF-v1."):
        raise UnsupportedError("only version 1 of ATIF can be read", path="$.schema_version")
    return trajectory


def _references(trajectory: Json) -> Iterator[tuple[Json, str | None]]:
    """Yield each reference to a subagent, with the call that started it."""
    for result in (each for step in objects_at(trajectory, "steps") for each in results_of(step)):
        for reference in objects_at(result, "subagent_trajectory_ref"):
            yield reference, string_at(result, "source_call_id")


def _follow(
    path: str | None, by: File, seen: set[str], context: Context
) -> list[tuple[Json, File]]:
    """Return the trajectory that a path names, unless it is read already, or missing."""
    file = _file_within(by.folder, path) if path else None
    if not path or (file and _key(file) in seen):
        return []
    with suppress(InputError):
        if file and _is_trajectory(value := loads(file.read(context.options.max_size))):
            seen.add(_key(file))
            return [(value, file)]
    context.note("trajectoriesMissing", about=path)
    return []


def _file_within(folder: Folder | None, path: str) -> File | None:
    """Find a file by an untrusted path, which may neither leave the folder nor pass a link."""
    if folder and folder.path:
        path = path.removeprefix(f"{folder.path.as_posix()}/")
    *steps, name = posixpath.normpath(path.replace("\\", "/")).split("/")
    for step in steps:
        folder = folder.folder(step) if folder and step not in ("", "..") else None
        if folder and folder.path and folder.path.is_symlink():
            return None
    return folder.file_named_by_input(name) if folder and not must_not_open(name) else None


def _files_within(folder: Folder | None, paths: Iterable[str]) -> list[File]:
    return [file for path in paths if (file := _file_within(folder, path))]


def _first_file(file: File) -> File:
    """Return the trajectory from which reading comes to this file, or else the file itself."""
    trail = {_key(file): file}
    while (by := _naming(file)) and _key(by) not in trail:
        file = trail[_key(by)] = by
    keys = list(trail)
    return trail[min(keys[keys.index(_key(by)) :])] if by else file  # A loop has no start.


def _naming(file: File) -> File | None:
    """Find a trajectory that names the file, beside it or higher up within the input."""
    folder = file.folder
    while folder:
        if name := _named_by(folder).get(_key(file)):
            return folder.file(name)
        folder = folder.walked_from
    return None


def _key(file: File) -> str:
    return os.path.abspath(file.label)


@once_per_folder
def _named_by(folder: Folder) -> dict[str, str]:
    """For each file that a trajectory in the folder names, the name of that trajectory's file."""
    found: dict[str, str] = {}
    names = (name for name in folder.names_if_readable() if re.fullmatch(r"[^.].*\.json", name))
    for file in _files_within(folder, names):
        with suppress(InputError):
            for trajectory in _trajectories_in(file) if b"ATIF-v" in file.head(8192) else ():
                for other in _files_within(folder, _paths(trajectory)):
                    found.setdefault(_key(other), file.name)
    return found


def _trajectories_in(file: File) -> list[Json]:
    """Return a file's trajectory and those embedded in it, unless it plainly names no file."""
    found = []
    with suppress(InputError):
        data = file.read(DEFAULT_MAX_SIZE)
        if _NAMES_A_FILE.search(data) and _is_trajectory(value := loads(data)):
            found.append(value)
    for trajectory in found:
        found += objects_at(trajectory, "subagent_trajectories")
    return found


def _paths(trajectory: Json) -> Iterator[str]:
    """Yield the paths of a trajectory's continuation and subagents."""
    paths = (string_at(reference, "trajectory_path") for reference, _ in _references(trajectory))
    return filter(None, (string_at(trajectory, "continued_trajectory_ref"), *paths))


READER = AtifReader()
