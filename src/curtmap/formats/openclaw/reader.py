"""OpenClaw as an input: a state, agent or sessions folder, a database, or one transcript."""

from curtmap.context import Context
from curtmap.conversation.importer import Importer
from curtmap.errors import InputError
from curtmap.formats.openclaw.messages import message_for
from curtmap.formats.openclaw.sources import session_unit, store_sources
from curtmap.formats.openclaw.stores import file_store, layout
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.interfaces import Found
from curtmap.outcomes import BatchNotices, PassedOver

_SQLITE_MAGIC = b"SQLite format 3\0"


class OpenClawReader(Importer):
    message_hook = message_for

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            agents = layout.agents_in(entry)
            return None if agents is None else _store(entry.label, agents, context)
        if entry.head.startswith(_SQLITE_MAGIC):
            is_ours = entry.named or "openclaw-agent" in entry.file.name
            return _database(entry, context) if is_ours else None
        if ".trajectory.jsonl" in entry.file.name:
            raise InputError("an OpenClaw runtime trace, not a transcript")
        is_ours = entry.is_forced or layout.is_transcript(entry)
        return _transcript(entry, context) if is_ours else None


def _store(label: str, agents: list[layout.Agent], context: Context) -> Found:
    yield BatchNotices(label, ())  # Even a store without sessions was recognised.
    yield from store_sources(agents, context)


def _database(probe: Probe, context: Context) -> Found:
    file, is_empty = probe.file, True
    for found in store_sources([layout.Agent(None, file, _home(file))], context):
        is_empty = False
        yield found
    if is_empty and probe.named:
        raise InputError("a database without OpenClaw sessions; name the agent's folder")
    if is_empty:
        yield PassedOver(file.label)


def _transcript(probe: Probe, context: Context) -> Found:
    file = probe.file
    if not probe.named and ".jsonl" in file.name and file_store.is_left_out(file.name, context):
        return
    index = file_store.Index(
        file.folder if probe.named else None, context.options.max_size, context
    )
    session = index.session(file)
    session.is_archived &= not probe.named
    session.media = layout.Agent(None, None, _home(file)).media
    yield session_unit(session, context.options)


def _home(file: File) -> Folder | None:
    return file.folder.parent if file.folder else None


READER = OpenClawReader()
