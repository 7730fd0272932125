"""What a format gives the hub: a reader, a writer, or both."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from attrs import frozen
from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.wire.codec import Json
from curtmap_models.curt import Envelope


class Reading(NamedTuple):
    """One conversation, and what reading it cost."""

    source: str
    format: str
    curt: Envelope
    notices: tuple[Notice, ...] = ()
    aliases: tuple[str, ...] = ()
    """Other names by which `--session` finds it. They may be private, so are never shown."""


class Failure(NamedTuple):
    """An input that was refused."""

    source: str
    error: InputError


class PassedOver(NamedTuple):
    """A file of no known format."""

    source: str
    notices: tuple[Notice, ...] = (Notice("passedOver", 1),)


class Skip(NamedTuple):
    """A conversation left out on purpose. The first notice says why."""

    source: str
    notices: tuple[Notice, ...]
    aliases: tuple[str, ...] = ()


class Remark(NamedTuple):
    """Notices that belong to no one conversation."""

    source: str
    notices: tuple[Notice, ...]


Attached = Mapping[str, File]
Outcome = Reading | Failure | PassedOver | Skip | Remark


@frozen
class Unit:
    """A piece of work that succeeds or fails on its own."""

    source: str
    load: Callable[[], Iterable[Outcome]]
    """Does the reading. If the unit is portable, this must pickle."""
    size: int = 0
    """Roughly how many bytes it will read."""
    portable: bool = True
    """If not, it is loaded in this process before the next unit is asked for."""
    document: File | None = None
    """The file, when the unit is one whole file."""
    holds_data: bool = False
    """Whether those bytes are in memory already."""

    @property
    def effort(self) -> int:
        """Its size, plus what any unit costs however small it is."""
        return self.size + 8192

    @classmethod
    def settled(cls, outcome: Outcome) -> "Unit":
        """A unit whose outcome is already known."""
        return cls(outcome.source, (outcome,).__iter__)

    @classmethod
    def remark(cls, source: str, code: str, count: int = 1) -> "Unit":
        return cls.settled(Remark(source, (Notice(code, count),) if count else ()))


class Reader:
    """Recognises a format and reads it. A format overrides the groups that apply to it."""

    name: str

    def make_converter(self) -> BaseConverter:
        """The default hooks of the mapping `NAME-to-curt`."""
        raise NotImplementedError

    def converter(self, options: Options) -> BaseConverter:
        from curtmap.converters import converter_for

        return converter_for(f"{self.name}-to-curt", options)

    skips_empty = False
    """Whether a conversation with no message is a shell of the source's, not worth a file."""

    def outcome(
        self, source: str, curt: Envelope, context: Context, aliases: tuple[str, ...] = ()
    ) -> Outcome:
        if self.skips_empty and not curt.conversation.messages:
            notices = (Notice("noMessages", 1), *context._counter.notices())
            return Skip(source, notices, (curt.conversation.id, *aliases))
        return Reading(source, self.name, curt, context._counter.notices(), aliases)

    # A conversation that is one JSON value

    comes_in_bulk = False
    """Whether files hold many such values, as an array or as JSON Lines."""

    suffixes: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    """A file with such a suffix, or such text near its start, must be valid or it is a failure."""

    def has_its_suffix(self, name: str) -> bool:
        return name.lower().endswith(self.suffixes)

    def claims_value(self, value: Json) -> bool:
        return False

    def read_value(
        self, value: Json, attached: Attached, options: Options, context: Context
    ) -> Envelope:
        raise InputError(f"not in the format {self.name}")

    def attachment_finder(self, file: File) -> Callable[[Json], Attached]:
        """For a value of this file, finds the files beside it that the value refers to."""
        return lambda _: {}

    def refusal(self, value: Json, file: File, named: bool) -> InputError | None:
        """The way out for someone who took this value of no format for an export."""
        return None

    def faults(self, value: Json) -> list[InputError] | None:
        """What breaks the format's own rules, or None if being readable is all that it asks."""
        return None

    # Any other kind of file

    def claims_file(self, probe: Probe) -> bool:
        return False

    def file_units(self, probe: Probe, options: Options) -> Iterator[Unit] | None:
        """The units of a file, or None if the format's files are JSON values as above."""
        return None

    def file_values(self, file: File, options: Options) -> Iterator[Json] | None:
        """The rows of a file that is a table, each a JSON value as above."""
        return None

    # A store or an export, which no other reader may look into

    def claims_folder(self, folder: Folder) -> bool:
        return False

    def folder_units(self, folder: Folder, options: Options, walk: "Walk") -> Iterator[Unit]:
        """The units of a claimed folder. `walk` reads a part of it."""
        raise NotImplementedError

    def shuns(self, name: str) -> bool:
        """Whether a file of this name holds account data, and is not to be opened if met."""
        return False


Walk = Callable[[File | Folder], Iterator[Unit]]


class Snapshot(NamedTuple):
    """What an archive must know of a file to tell whether a new one may replace it."""

    id: str
    name_parts: tuple[str, str, str]
    """The date, slug and suffix of the name that the conversation asks for."""
    turns: list[tuple[str, str]]
    """Each message's role and text. A rendering has none, so it is always replaced."""
    content: Hashable
    """Equal for two files that differ at most in their generator."""
    fields: Mapping[str, str] = MappingProxyType({})
    """The optional members, each with a digest if it is the conversation's own."""
    is_replaceable: bool = True
    """Not if the file holds more than its conversation, which writing it again would destroy."""


class Writer:
    """Writes a format."""

    name: str
    extensions: tuple[str, ...]
    """The first is the one that we write."""

    def make_converter(self) -> BaseConverter:
        """The default hooks of the mapping `curt-to-NAME`."""
        raise NotImplementedError

    def converter(self, options: Options) -> BaseConverter:
        from curtmap.converters import converter_for

        return converter_for(f"curt-to-{self.name}", options)

    def write(self, reading: Reading, options: Options, context: Context) -> bytes:
        raise NotImplementedError

    # A format with one conversation a file

    def snapshot_of(self, data: bytes) -> Snapshot:
        """Read back a file of this format, or raise InputError."""
        raise NotImplementedError

    index_name: str | None = None
    """The name of the index that a folder of several such files gets."""

    def index(self, files: Iterable[tuple[str, bytes]]) -> bytes:
        """The index of these named files."""
        raise NotImplementedError

    def is_own_index(self, data: bytes) -> bool:
        """Whether a file that has the index's name is one, and so may be replaced."""
        raise NotImplementedError

    # A format that holds many: `write` gives one piece of the file

    bundle: "Bundle | None" = None


class Bundle(NamedTuple):
    """How the pieces of a file that holds many conversations are joined."""

    file_name: str
    opening: bytes = b""
    separator: bytes = b""
    closing: bytes = b""
