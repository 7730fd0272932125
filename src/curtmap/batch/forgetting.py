"""Delete conversations from an archive for good."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from curtmap import registry, selection
from curtmap.archive import index
from curtmap.archive.beside import BesideStorage
from curtmap.archive.forgotten import Forgotten
from curtmap.archive.wrappers import write_index
from curtmap.batch.indexing import keep_index
from curtmap.conversation.naming import SHARED_SUFFIX, name_parts
from curtmap.errors import InputError, OutputError
from curtmap.options import Options
from curtmap.outputs import names
from curtmap.outputs.storage import Storage, folder_storage
from curtmap.outputs.zip_storage import zip_storage
from curtmap.wire.writing import dumps
from curtmap.writing import ArchiveWriter


class Held(NamedTuple):
    """A file of the archive, and the conversation in it."""

    name: str
    writer: ArchiveWriter
    id: str
    identity: str
    leader: str | None = None


class Plan(NamedTuple):
    """What forgetting deletes."""

    ids: list[str]
    paths: list[Path]
    unread: list[str]
    """The names that could not be read as a conversation, and so are left."""


def forget(ids: Sequence[str], archive: Path, confirm: Callable[[Plan], bool]) -> Plan | None:
    """Record the ids, and then delete their files. Return None if `confirm` declines."""
    with _opened(archive) as storage:
        forgotten = Forgotten(storage.names())
        files, unread = _read(storage)
        for typed in ids:
            files += _unreadable_files_of(typed, unread, storage)
            # Once its conversation is gone, a short id could come to fit another.
            if not forgotten.named_by(typed):
                _add_named(typed, files, forgotten)
        doomed = _with_relatives(files, forgotten)
        for id_ in {file.id for file in doomed}:
            doomed += _unreadable_files_of(id_, unread, storage)
        whole_ids = list(dict.fromkeys(file.id for file in doomed))
        plan = Plan(whole_ids, [storage.path_of(file.name) for file in doomed], list(unread))
        if doomed and not confirm(plan):
            return None
        forgotten.save(storage)
        for file in doomed:
            storage.remove(file.name)
        _remove_traces(storage)
    # SQLite can leave deleted words in its file, so each index that may have them is made anew.
    place = Path(os.path.realpath(archive))
    for folder in [folder for folder in (place, *place.parents) if index.remove(folder)]:
        keep_index(archive if folder == place else folder)
    return plan


def undo(ids: Sequence[str], archive: Path) -> None:
    with _opened(archive) as storage:
        for name in Forgotten(storage.names()).markers_to_undo(ids):
            storage.remove(name)


def _remove_traces(storage: Storage) -> None:
    """Bring up to date all that is made from the archive's files and holds their text.

    This runs even if no file was deleted, so that it finishes an interrupted run.
    """
    for extension, writer in _writers().items():
        if writer.beside:
            BesideStorage(storage, writer.beside, extension).remove_unused()
        pages = (storage.read(name) or b"" for name in storage.names() if name.endswith(extension))
        if writer.index and any(map(writer.index.is_ours, pages)):
            write_index(storage, writer.index, extension)


def _opened(archive: Path) -> AbstractContextManager[Storage]:
    if archive.is_dir():
        return folder_storage(archive, lambda _: None)
    if archive.is_file() and archive.suffix.lower() == ".zip":
        return zip_storage(archive, lambda _: None)
    raise OutputError(f"{archive}: is no archive, which is a folder or a zip")


def _writers() -> dict[str, ArchiveWriter]:
    writers = [registry.writer(format_.name) for format_ in registry.writable()]
    return {w.extensions[0]: w for w in reversed(writers) if isinstance(w, ArchiveWriter)}


def _read(storage: Storage) -> tuple[list[Held], dict[str, ArchiveWriter | None]]:
    """Return the files that hold a conversation, and the other names with their likely writer."""
    files: list[Held] = []
    unread: dict[str, ArchiveWriter | None] = {}
    writers = _writers()
    for name in (name for name in storage.names() if not name.startswith(".")):
        writer = next((each for end, each in writers.items() if name.endswith(end)), None)
        data = (writer and storage.read(name)) or b""
        if writer and writer.index and writer.index.is_ours(data):
            continue
        with suppress(InputError):
            if writer:
                found = writer.read_back(data)
                files.append(Held(name, writer, found.id, found.identity, found.leader))
                continue
        if not any(w.beside and w.beside.names.fullmatch(name) for w in writers.values()):
            unread[name] = writer
    return files, unread


def _unreadable_files_of(
    id_: str, unread: dict[str, ArchiveWriter | None], storage: Storage
) -> Iterator[Held]:
    """Take from `unread` the encrypted or damaged files that are named for an id and state it."""
    family = names.family(names.safe_stem(name_parts({"id": id_})) + ".curt")
    for name, writer in list(unread.items()):
        if writer and names.family(name) == family:
            identity = writer.identity(id_)
            if f'"{identity}'.encode(errors="replace") in (storage.read(name) or b""):
                del unread[name]
                yield Held(name, writer, id_, identity)


def _add_named(typed: str, files: list[Held], forgotten: Forgotten) -> None:
    known = {(file.id.removesuffix(SHARED_SUFFIX),) for file in files}
    id_ = typed.removesuffix(SHARED_SUFFIX)
    # A text-only vCon does not hold its id, but its uuid is made from it.
    if not any(file.identity == file.writer.identity(id_) for file in files):
        id_ = selection.resolve_id(id_, known, Options()) or ""
    if not id_:
        raise InputError("no conversation in the archive has this id", found=dumps(typed))
    forgotten.add(id_, typed)
    for file in files:
        if file.identity == file.writer.identity(id_):
            forgotten.add(file.id, id_)


def _with_relatives(files: list[Held], forgotten: Forgotten) -> list[Held]:
    """Return the files of all that is forgotten, and add their versions and subagents to it."""
    doomed: dict[Held, None] = {}
    versions: dict[tuple[str, str | None], str] = {}
    while True:
        before = len(doomed)
        for file in (file for file in files if file not in doomed):
            version = (file.identity, names.family(file.name))
            if forgotten.marker_of(file.id):
                cause = file.id
            elif file.leader and forgotten.marker_of(file.leader):
                cause = file.leader
            elif not (cause := versions.get(version, "")):
                continue
            forgotten.add(file.id, cause)
            forgotten.add(file.identity, file.id)
            doomed[file], versions[version] = None, file.id
        if len(doomed) == before:
            return list(doomed)
