"""OpenClaw as an input: a state, agent or sessions folder, a database, or one transcript."""

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.openclaw.sources import session_source, store_sources
from curtmap.formats.openclaw.stores import layout, recognition
from curtmap.formats.openclaw.stores.database import is_agent_database
from curtmap.formats.openclaw.stores.recognition import is_left_out
from curtmap.formats.openclaw.stores.session import Index
from curtmap.inputs import sqlite
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, Reader
from curtmap.outcomes import BatchNotices, PassedOver


class OpenClawReader(Reader):
    message_hook = "curtmap.formats.openclaw.messages:message_for"

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            survey = layout.survey_of(entry, context.options.max_size)
            return _store(entry.label, survey, context) if survey else None
        if entry.head.startswith(sqlite.MAGIC):
            return _database(entry, context) if _is_our_database(entry, context) else None
        if ".trajectory.jsonl" in entry.file.name:
            raise InputError("an OpenClaw runtime trace, not a transcript")
        is_ours = entry.is_forced or recognition.is_transcript(entry)
        return _transcript(entry, context) if is_ours else None


def _store(label: str, survey: layout.Survey, context: Context) -> Found:
    yield BatchNotices(label, ())  # Even a store without sessions was recognised.
    context.note("storeFilesUnread", survey.unread)
    yield from survey.failures
    yield from store_sources(survey.agents, context)
    yield from survey.loose_files


def _is_our_database(probe: Probe, context: Context) -> bool:
    try:
        return probe.is_forced or is_agent_database(probe.file, context.options.max_size)
    except InputError:
        # Whose it is cannot be told. Reading it gives the error, for one that may well be ours.
        return probe.named or "openclaw-agent" in probe.file.name


def _database(probe: Probe, context: Context) -> Found:
    file, is_empty = probe.file, True
    for found in store_sources([layout.Agent(_home(file), [file])], context):
        is_empty = False
        yield found
    if is_empty and probe.named:
        raise InputError("a database without OpenClaw sessions; name the agent's folder")
    if is_empty:
        yield PassedOver(file.label)


def _transcript(probe: Probe, context: Context) -> Found:
    file = probe.file
    if not probe.named and ".jsonl" in file.name and is_left_out(file.name, context):
        return
    index = Index(file.folder if probe.named else None, context.options.max_size, context)
    session = index.session(file)
    session.is_archived &= not probe.named
    session.media = layout.Agent(_home(file)).media
    yield session_source(session, context.options)


def _home(file: File) -> Folder | None:
    return file.folder.parent if file.folder else None


READER = OpenClawReader()
