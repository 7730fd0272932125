"""Hermes Agent as an input: its home folder, its database, an export or a JSON session.

Every SQLite file and every `sessions` folder is shown to this reader, so the modules that convert
are imported only once an input has proved to be Hermes's.
"""

from collections.abc import Callable

from curtmap.context import Context
from curtmap.formats.hermes import layout
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, Found, Source
from curtmap.wire.values import Json


class HermesReader(ValueReader):
    message_hook = "curtmap.formats.hermes.messages:message_for"

    def matches(self, value: Json) -> bool:
        return layout.is_session(value)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        limit = context.options.max_size
        if isinstance(entry, Folder):
            if not (store := layout.layout_of(entry, limit)):
                return None
            from curtmap.formats.hermes.sources import without_repeated_snapshots

            entries = store.entries(entry, context)
            return without_repeated_snapshots(entries, context, is_home=entry.name != "sessions")
        is_database = layout.is_database(entry, limit)
        if not (is_database or any(entry.is_forced or self.matches(v) for v in entry.first_values)):
            return None
        from curtmap.formats.hermes import sources

        if is_database:
            return sources.of_database(entry, context)
        found = sources.of_export(lambda: self.items(entry, limit), entry.file)
        return [CachedGroup(entry.file.label, lambda: entry.file.stamp, found)]

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        from curtmap.formats.hermes import sources

        return sources.source_of


READER = HermesReader()
