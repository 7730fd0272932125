"""An archive as the output of a run."""

from collections import defaultdict
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from curtmap.archive.forgotten import Forgotten
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import Serialized, Stored
from curtmap.outputs.destination import Destination, on_success, real
from curtmap.outputs.names import family, from_disk
from curtmap.outputs.sinks import Sink
from curtmap.outputs.storage import Storage
from curtmap.writing import ArchiveWriter

if TYPE_CHECKING:
    from curtmap.archive.files import Archive


class ArchiveSink(Sink):
    """A folder or zip with a file for each conversation. It is not made until one arrives."""

    def __init__(self, destination: Destination, writer: ArchiveWriter, options: Options) -> None:
        super().__init__()
        self.destination, self.writer, self._options = destination, writer, options
        self._real = real(destination.path)
        self.notices: list[Notice] = []
        """What there is to say about the whole folder, once the sink is closed."""
        self._new_subagents: dict[str, list[tuple[str, str]]] = defaultdict(list)
        """For each leader, the ids and files of the subagents that this run has added."""

    def put(self, conversation: Serialized) -> Stored:
        stored = self.archive.store(conversation)
        if self._forgotten and conversation.leader and stored.change == "new":
            self._new_subagents[conversation.leader].append((conversation.id, stored.name))
        return stored

    def keep_out(self, fresh: Serialized) -> str | None:
        """Return the marker's name if a conversation is forgotten, as it is if its leader is."""
        forgotten, identity = self._forgotten, self.writer.identity
        if not forgotten:
            return None
        if marker := forgotten.marker_of(fresh.id, identity(fresh.id)):
            return marker
        if fresh.leader and forgotten.marker_of(fresh.leader, identity(fresh.leader)):
            self._forget_subagent(fresh.id, fresh.leader)
        return forgotten.marker_of(fresh.id)

    def _forget_subagent(self, id_: str, leader: str) -> None:
        """Record a late subagent, and take back those of its own that came before it."""
        self._forgotten.add(id_, leader)
        self._forgotten.save(self._storage)
        for follower, name in self._new_subagents.pop(id_, ()):
            self._forget_subagent(follower, id_)
            self.archive.remove(name)

    @cached_property
    def _forgotten(self) -> Forgotten:
        return Forgotten(self._storage.names())

    @cached_property
    def _storage(self) -> Storage:
        storage = self.destination.open_storage(self)
        self.survives_errors = not self.destination.is_zip
        return storage

    def existing_archive(self) -> "Archive | None":
        """Open the archive, if it is there already."""
        return self.archive if self._real.exists() else None

    @cached_property
    def archive(self) -> "Archive":
        from curtmap.archive.files import Archive

        storage, writer = self._storage, self.writer
        if writer.index:
            from curtmap.archive.wrappers import LinkedStorage, write_index

            finish = partial(write_index, storage, writer.index, writer.extensions[0])
            on_success(self, lambda: self.notices.extend(finish()))
            storage = LinkedStorage(storage, writer.index)
        is_input = partial(self._is_input, storage)
        return Archive(storage, self.writer, self._options, is_input)

    def _is_input(self, storage: Storage, name: str) -> bool:
        path, input_paths = storage.path_of(name), self.destination.input_paths
        return input_paths.names(path) or (
            input_paths.names(path.parent) and not self.is_output(path)
        )

    def is_output(self, path: Path) -> bool:
        if not self.destination.input_paths.names(self._real):
            return path.name == self._real.name and real(path) == self._real
        # The folder is an input too, so only names tell our files from the user's.
        has_extension = path.suffix == self.writer.extensions[0]
        return (
            has_extension
            and family(from_disk(path.name)) is not None
            and real(path.parent) == self._real
        )
