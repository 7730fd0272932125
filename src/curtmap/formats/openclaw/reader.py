"""OpenClaw as an input: a state, agent or sessions folder, a database, or one transcript."""

from collections.abc import Iterator

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.curt.importer import Importer
from curtmap.formats.openclaw.messages import message_for
from curtmap.formats.openclaw.stores import file_store, layout
from curtmap.formats.openclaw.units import session_unit, store_units
from curtmap.formats.spoke import PassedOver, Remark, Unit, Walk
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.options import Options

_SQLITE_MAGIC = b"SQLite format 3\0"
_NEVER_OPENED = (*layout.SETTINGS_NAMES, "auth-profiles.json", "openclaw.sqlite")


class OpenClawReader(Importer):
    name = "openclaw"
    message_hook = message_for

    def claims_folder(self, folder: Folder) -> bool:
        return layout.agents_in(folder) is not None

    def folder_units(self, folder: Folder, options: Options, walk: Walk) -> Iterator[Unit]:
        return store_units(folder.label, layout.agents_in(folder) or [], self, options)

    def shuns(self, name: str) -> bool:
        return (
            name.startswith(_NEVER_OPENED) or ".trajectory.json" in name or ".trajectory-" in name
        )

    def claims_file(self, probe: Probe) -> bool:
        if probe.head.startswith(_SQLITE_MAGIC):
            return probe.named or "openclaw-agent" in probe.file.name
        return _is_trace(probe.file) or layout.is_transcript(probe)

    def file_units(self, probe: Probe, options: Options) -> Iterator[Unit]:
        if _is_trace(probe.file):
            raise InputError("an OpenClaw runtime trace, not a transcript")
        if probe.head.startswith(_SQLITE_MAGIC):
            return self._database_units(probe, options)
        return self._transcript_units(probe, options)

    def _database_units(self, probe: Probe, options: Options) -> Iterator[Unit]:
        file = probe.file
        agent = layout.Agent(None, file, _home(file))
        count = 0
        for unit in store_units(file.label, [agent], self, options):
            count += 1
            yield unit
        if count > 1:  # Every store gets one remark.
            return
        if probe.named:
            raise InputError("a database without OpenClaw sessions; name the agent's folder")
        yield Unit.settled(PassedOver(file.label))

    def _transcript_units(self, probe: Probe, options: Options) -> Iterator[Unit]:
        file, context = probe.file, Context()
        is_in_store = not probe.named and ".jsonl" in file.name
        if not (is_in_store and file_store.is_left_out(file.name, context)):
            index = file_store.Index(
                file.folder if probe.named else None, options.max_size, context
            )
            session = index.session(file)
            session.is_archived &= not probe.named
            session.media = layout.Agent(None, None, _home(file)).media
            yield session_unit(session, self, options)
        yield Unit.settled(Remark(file.label, context._counter.notices()))


def _is_trace(file: File) -> bool:
    return ".trajectory.jsonl" in file.name


def _home(file: File) -> Folder | None:
    return file.folder.parent if file.folder else None


READER = OpenClawReader()
