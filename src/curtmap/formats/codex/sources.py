"""Make a source of each thread, with its title and a stamp for all the files that it reads."""

from collections.abc import Iterator
from functools import partial

from curtmap.context import Context, take_notices
from curtmap.errors import InputError
from curtmap.formats.codex import folders
from curtmap.formats.codex.threads import Thread, threads_of
from curtmap.inputs.files import File, Folder
from curtmap.inputs.stamps import Unit, once_per_folder, stamp_of
from curtmap.interfaces import Source
from curtmap.limits import DEFAULT_MAX_SIZE
from curtmap.wire.hooks import structure
from curtmap.wire.streams import line_objects
from curtmap_models.codex import IndexEntry
from curtmap_models.curt import Envelope


def sources(files: list[File], folder: Folder | None, context: Context) -> Iterator[Unit]:
    titles, damaged = _titles(folder) if folder else ({}, 0)
    context.note("indexUnreadable", damaged)
    for thread in threads_of(files, folder, context):
        title, read = titles.get(thread.id or ""), thread.files
        size, portable = sum(file.size for file in read), all(file.portable for file in read)
        source = Source(read[0].label, partial(_load, thread, title), size, portable, id=thread.id)
        # The index changes with every new thread, so the stamp has the title and not the file.
        yield Unit(source.label, partial(stamp_of, *read, values=title), source)


def _load(thread: Thread, title: str | None, context: Context) -> Iterator[Envelope]:
    from curtmap.formats.codex.to_curt import thread_to_curt

    yield thread_to_curt(thread, title, context)


@once_per_folder
def _titles(folder: Folder) -> tuple[dict[str, str | None], int]:
    """Each thread's title in the store's index, and how many of the index's lines are damaged."""
    if not (index := folders.home_of(folder).file(folders.INDEX_NAME)):
        return {}, 0
    context = Context()
    try:
        values = line_objects(index.read(DEFAULT_MAX_SIZE).split(b"\n"), context)
        entries = [structure(value, IndexEntry) for value in values]
    except InputError:
        return {}, 1
    titles = {entry.id: entry.thread_name for entry in entries if entry.id}
    return titles, sum(notice.count for notice in take_notices(context))
