"""Hermes Agent as an input: its home folder, its database or an export.

Every SQLite file and every `sessions` folder is shown to this reader, so the modules that convert
are imported only once an input has proved to be Hermes's.
"""

from collections.abc import Callable

from curtmap.context import Context
from curtmap.formats.hermes import layout
from curtmap.importing.builder import Importer
from curtmap.importing.building import Imported
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import Unit
from curtmap.interfaces import Found, Source
from curtmap.wire.values import Json
from curtmap_models.curt import Message


def _message_for(imported: Imported[Json], target: type[Message]) -> Message:
    from curtmap.formats.hermes.messages import message_for

    return message_for(imported, target)


class HermesReader(ValueReader, Importer):
    message_hook = _message_for

    def matches(self, value: Json) -> bool:
        return layout.is_session(value)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        limit = context.options.max_size
        if isinstance(entry, Folder):
            return layout.contents(entry, context)
        if layout.is_database(entry, limit):
            from curtmap.formats.hermes import database

            return database.sources(entry, context)
        if not (
            entry.first_values and (entry.is_forced or any(map(self.matches, entry.first_values)))
        ):
            return None
        from curtmap.formats.hermes import exports

        sources = exports.sources(lambda: self.items(entry, limit), entry.file)
        return [Unit(entry.file.label, lambda: entry.file.stamp, sources)]

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        from curtmap.formats.hermes import exports

        return exports.source_of


READER = HermesReader()
