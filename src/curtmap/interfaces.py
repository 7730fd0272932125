"""What a format gives the pipeline: a description, and a reader, a writer or both."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Protocol, Union

from attrs import field, frozen

from curtmap.context import Context
from curtmap.errors import InputError, UsageError
from curtmap.options import Options
from curtmap.outcomes import FromCache, NoConversation
from curtmap_models.curt import Envelope

if TYPE_CHECKING:
    from curtmap.inputs.files import File, Folder
    from curtmap.inputs.probe import Probe
    from curtmap.inputs.stamps import Unit


@frozen(kw_only=True)
class Format:
    """A format, as data. Its reader is imported only for an input that shows one of its signs."""

    name: str
    """What `--from` takes, and the command that writes it."""
    title: str
    """A few words for `--help`."""
    reader: str | None = None
    """Where its reader is, as `module:NAME`."""
    writer: str | None = None
    """Where its writer is."""
    keys: tuple[str, ...] = ()
    """A sign: a JSON object with one of these keys, alone, in an array or on a line."""
    magic: tuple[bytes, ...] = ()
    """A sign: a file that begins with one of these."""
    names: str = ""
    """A sign: this pattern fits the name of a file, of a folder, or of an entry of the folder."""
    suffixes: tuple[str, ...] = ()
    """A file with such a suffix must be valid, or it is a failure."""
    markers: tuple[str, ...] = ()
    """JSON or front matter with such text near its start must be valid, or it is a failure."""
    never_open: str = ""
    """A pattern for the names of account and settings files, which a walk must not open."""
    is_history: bool = False
    """Whether a program logs to it, as opposed to its being a document that people may edit."""
    ids_last: bool = True
    """Whether a message keeps its id, so that two different ids are two messages."""
    reply_ids_change: bool = False
    """Whether a reply is joined from several lines, and so changes its id if the first goes."""
    placeholders: tuple[str, ...] = ()
    """Patterns for what the program writes in place of text that it prunes."""
    file_stubs: tuple[str, ...] = ()
    """Patterns for the start of a placeholder that stands for a file of its own."""
    notices: Mapping[str, tuple[bool, str]] = field(factory=dict)
    """Its own notice codes, each with whether it is a loss and what it counts."""


class Stamp(NamedTuple):
    """Stands for all that loading a source reads. While it is the same, so is the result."""

    key: str
    """Which source it is, from any working folder."""
    state: str
    changed_at: float = 0
    """The latest time of change that `state` relies on, in epoch seconds."""
    shared_files: str = ""
    """The state of each file in a folder that many sources attach files from."""
    make_exact: "Callable[[], Stamp | None] | None" = None
    """If `state` also changes with other sources: makes a slower stamp of this source alone."""


class Source(NamedTuple):
    """A piece of the input that succeeds or fails alone."""

    label: str
    load: Callable[[Context], Iterable[Any]]
    """Yields each conversation: an `Envelope`, or a model that the reader's `to_curt` takes.

    What it notes before a `yield` belongs to that conversation. It may yield a `Skipped` too.
    """
    size: int = 0
    """Roughly how many bytes it will read."""
    portable: bool = True
    """Whether it pickles. If not, it is loaded here before the next source is asked for."""
    id: str | None = None
    """If known without loading: what the id of each of its conversations is, or begins with."""
    aliases: tuple[str, ...] = ()
    """Other names by which `--session` finds all its conversations."""
    stamp: Stamp | None = None
    """None if it must always be read."""
    file: "File | None" = None
    """The file, if the source is all of one."""
    holds_data: bool = False
    """Whether its bytes are in memory already."""
    validate: Callable[[Context, bool], list[InputError]] | None = None
    """Lists what breaks the format's own rules, if those ask more than being readable.

    Its second argument says whether to judge an older version as it would be once upgraded.
    """
    format: str | None = None
    """Filled in by the walk. While it is None, `load` yields sources, not conversations."""

    is_settled: bool = False
    """Whether its outcome is known already."""

    @property
    def effort(self) -> int:
        """Its size, plus what any source costs however small it is."""
        return 0 if self.is_settled else self.size + 8192


class Aliased(NamedTuple):
    """A conversation, with names for `--session` that showed only when it was loaded."""

    curt: Envelope
    aliases: tuple[str, ...]


Found = Iterable[Union[Source, NoConversation, "File", "Folder", "Unit"]]


def settled(outcome: NoConversation | FromCache) -> Source:
    """A source whose outcome is already known, so that it keeps its place in the order."""
    return Source(outcome.source, partial(_load_outcome, outcome), is_settled=True)


def _load_outcome(outcome: object, _: Context) -> list[object]:
    return [outcome]


# Given a label, a stamp and the sources that it covers, yields those or what became of them before.
SkipIfUnchanged = Callable[[str, Stamp, Iterable[Source]], Iterator[Source]]


class Reader(Protocol):
    """Recognises a format. It may also have `make_converter` and `to_curt`."""

    def find(self, entry: "Probe | Folder", context: Context) -> Found | None:
        """What is in a file or folder, or None if it is not in this format.

        A file or folder that is yielded is walked like any other. Sources that a later run may
        skip are yielded within a `Unit`, or each with its `stamp`.
        """


class Packer(Protocol):
    """Makes a binary file of the pieces, for a format in which they cannot simply be joined."""

    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


class Bundle(NamedTuple):
    """How the pieces of a file that holds many conversations are joined."""

    file_name: str
    is_ours: Callable[[bytes], bool]
    """Whether a file that begins and ends so is one that curtmap wrote, and so may be replaced."""
    opening: bytes = b""
    separator: bytes = b""
    closing: bytes = b""
    packer: Callable[[IO[bytes]], Packer] | None = None


class Archived(NamedTuple):
    """A file of an archive, read back."""

    data: bytes
    curt: Any
    """The JSON value of its envelope. None for a rendering, which cannot be read back."""
    id: str
    name_parts: tuple[str, str, str]
    """The date, slug and suffix of the name that the conversation asks for."""
    identity: str
    """The same for all versions of one conversation."""
    version: str = ""
    """What tells this version from the others, in a format that has such a thing."""
    is_text_only: bool = False
    is_signed: bool = False
    is_whole: bool = True
    """Whether the envelope has all that the file has."""


class Index(Protocol):
    """The page that lists a folder of a writer's files."""

    name: str

    def write(self, names: list[str], read: Callable[[str], bytes]) -> bytes: ...

    def with_links(self, page: bytes, index_name: str | None) -> bytes:
        """The page with a link to the index, if that has a name, and with no other."""

    def linked(
        self, names: list[str], read: Callable[[str], bytes], index_name: str | None
    ) -> Iterator[tuple[str, bytes]]:
        """Each of our pages, with its links to the index and to related pages."""

    def is_ours(self, data: bytes) -> bool:
        """Whether a file of that name is such an index, and so may be replaced."""


class Seal(Protocol):
    """A signature, or a signature and encryption, around a writer's bytes."""

    def applied(self, data: bytes) -> bytes: ...

    def is_as_asked(self, held: bytes) -> bool:
        """Whether a file is sealed just as this run would seal it."""

    def holds(self, held: bytes, data: bytes) -> bool:
        """Whether a file is sealed as asked, and around these bytes."""

    def opened(self, held: bytes) -> bytes | None:
        """What is in a file that is plain or has our seal. None for any other."""


class Writer:
    """Writes a format. It has either a `bundle` or a `read_back`."""

    name: str
    extensions: tuple[str, ...]
    """The first is the one that we write."""
    bundle: Bundle | None = None
    """If the format holds many conversations, `write` gives one piece of its file."""
    index: Index | None = None

    def check(self, options: Options) -> None:
        """Raise UsageError if this run cannot write the format."""
        if options.sign_key and not self.seal(options):
            raise UsageError("only a vCon can be signed")

    def write(self, curt: Envelope, context: Context) -> bytes:
        """Nothing, in a bundle, skips the conversation."""
        raise NotImplementedError

    def seal(self, options: Options) -> Seal | None:
        return None

    def rewrites(self, options: Options) -> bool:
        """Whether an input of this same format goes to `rewrite`, and not by way of .curt."""
        return True

    def rewrite(self, original: Any, context: Context) -> bytes:
        """Write a model that was read from this same format."""
        return self.write(original, context)

    # The rest serves archives. A format with a bundle needs none of it.

    is_rendering = False
    """Whether its files are written afresh, as opposed to merged."""

    def read_back(self, data: bytes) -> Archived:
        """Read a file of this format, or raise InputError."""
        raise NotImplementedError

    def identity(self, conversation_id: str) -> str:
        return conversation_id

    def is_text_only(self, options: Options) -> bool:
        return False

    def has_all_of(self, archived: Archived, curt: Any, options: Options) -> bool:
        """Whether writing this JSON value of an envelope would add nothing to the file."""
        return bool(archived.curt == curt)

    def can_rewrite(self, archived: Archived, options: Options) -> bool:
        """Whether writing its envelope again would keep all that the file has."""
        return archived.is_whole

    def is_all_in(self, part: Archived, whole: Archived) -> bool:
        """For files that hold more than their envelopes: whether one has all of the other."""
        return part.data == whole.data

    def new_version(self, conversation_id: str, taken: Collection[str]) -> str:
        return ""

    def write_version(self, curt: Envelope, version: str, context: Context) -> bytes:
        return self.write(curt, context)
