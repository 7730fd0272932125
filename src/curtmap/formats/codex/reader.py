"""Codex CLI as an input: its home, any folder of rollout files, or one such file.

Other programs' stores show the same signs, so the models are imported only for a true match.
"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from curtmap.context import Context
from curtmap.formats.codex import rollouts
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, ReadConversation, Reader, Source, cached
from curtmap.inputs.stamps import stamp_of
from curtmap.inputs.store_layout import StoreLayout

if TYPE_CHECKING:
    from curtmap.formats.codex.threads import Thread


class CodexReader(Reader):
    message_hook = "curtmap.formats.codex.messages:message_for"

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            store = rollouts.layout_of(entry)
            return _in_store(store, entry, context) if store else None
        if entry.is_forced or rollouts.is_rollout(entry):
            return _threads([entry.file], entry.file.folder, context)
        return None


def _in_store(store: StoreLayout, folder: Folder, context: Context) -> Found:
    """Gather all the rollouts first, since a thread can have several."""
    files: list[File] = []
    yield from filter(None, store.entries(folder, context, files.append))
    yield from _threads(files, folder, context)


def _threads(files: list[File], folder: Folder | None, context: Context) -> Found:
    from curtmap.formats.codex.threads import threads_of, titles_in

    titles, damaged = titles_in(folder) if folder else ({}, 0)
    context.note("indexUnreadable", damaged)
    for thread in threads_of(files, folder, context):
        title, read = titles.get(thread.id or ""), thread.files
        size = sum(file.size for file in read)
        portable = all(file.portable for file in (*read, *thread.leaders))
        source = Source(read[0].label, partial(_load, thread, title), size, portable, id=thread.id)
        # The index changes with every new thread, so the stamp has the title and not the file.
        yield cached(source, partial(stamp_of, *read, values=title))


def _load(thread: "Thread", title: str | None, context: Context) -> Iterator[ReadConversation]:
    from curtmap.formats.codex.to_curt import thread_to_curt

    yield ReadConversation(thread_to_curt(thread, title, context))


READER = CodexReader()
