"""What a reader finds in an input, and what the walk hands to the pipeline."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder, Stamp
from curtmap.inputs.probe import Probe
from curtmap.notices import Notice
from curtmap.outcomes import Examined, NoConversation, Skipped, Unchanged
from curtmap_models.curt import Envelope


class ReadConversation(NamedTuple):
    """One conversation, as its reader gives it."""

    curt: Envelope
    aliases: tuple[str, ...] = ()
    """Names for `--session` that showed only during loading."""
    original: object = None
    """The model that it was mapped from, if a writer of the same format can write that."""
    original_notices: tuple[Notice, ...] = ()
    """The notices of reading `original`, without those of mapping it."""


class RedundantSourceError(Exception):
    """Raised by a `load` that finds all of its conversation in another source."""

    def __init__(self, skipped: Skipped) -> None:
        self.skipped = skipped


class Source(NamedTuple):
    """A piece of the input, of a known format, that succeeds or fails alone."""

    label: str
    load: Callable[[Context], Iterable[ReadConversation]]
    """Yields each conversation. What it notes before a `yield` belongs to that conversation."""
    size: int = 0
    """Roughly how many bytes it will read."""
    portable: bool = True
    """Whether it pickles. If not, it is loaded here before the next source is asked for."""
    holds_data: bool = False
    """Whether its bytes are in memory already."""
    id: str | None = None
    """What the id of each of its conversations is or begins with, if known without loading."""
    aliases: tuple[str, ...] = ()
    """Other names by which `--session` finds all its conversations."""
    file: File | None = None
    """The file, if the source is all of one."""
    validate: Callable[[Context, bool], list[InputError]] | None = None
    """Lists what breaks the format's own rules, if those ask more than being readable.

    Its second argument says whether to judge an older version as it would be once upgraded.
    """
    format: str = ""
    """Filled in by the walk."""


class Document(NamedTuple):
    """A file that is one JSON value. Its format and sources show only once a worker parses it."""

    label: str
    file: File
    size: int
    portable: bool
    named: bool
    """Whether the user named the file, as opposed to its being met in a folder."""


class CachedGroup(NamedTuple):
    """Sources that are skipped together while their stamp stays the same."""

    label: str
    make_stamp: Callable[[], Stamp | None]
    """Called only if the run has a cache. A stamp of None means that the sources must be read."""
    contents: "Iterable[Job]"
    """A list, or a generator that reads nothing until it is iterated."""


def cached(source: Source | Document, make_stamp: Callable[[], Stamp | None]) -> CachedGroup:
    """Return a group of one source."""
    return CachedGroup(source.label, make_stamp, [source])


class CacheGroupMarker(NamedTuple):
    """Comes before the outcomes that the cache files under one key. An empty one ends them."""

    key: str = ""
    stamps: tuple[Stamp, ...] = ()
    """The group's stamps, without those that changed too recently to be trusted."""
    label: str = ""


class SharedFilesMarker(NamedTuple):
    """Tells the cache which files of a shared folder a source looked for."""

    keys: tuple[str, ...]


CacheMarker = CacheGroupMarker | SharedFilesMarker
Work = Source | Document
# The walk yields these. All but `Work` pass through the pipeline as they are, to keep their place.
Job = Work | NoConversation | Unchanged | Examined | CacheGroupMarker
# Given a group's label, stamp and contents, yields those or what became of them before.
SkipIfUnchanged = Callable[[str, Stamp, Iterable[Job]], Iterable[Job]]
Found = Iterable[CachedGroup | NoConversation | File | Folder | Probe]


def effort_of(job: Job) -> int:
    """Return a job's size, plus what any source costs however small it is."""
    return job.size + 8192 if isinstance(job, Work) else 0


class Reader:
    """Recognises a format, and finds its sources."""

    message_hook = ""
    """The default hook from an `Imported` to a `Message`, as `module:NAME`.

    A reader is imported for any input that shows its signs, and the hook only for a true match.
    """

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        """Return what is in a file or folder, or None if it is not in this format.

        A `File` or `Folder` in the result is walked like any other, and a `Probe` as it stands.
        """
        raise NotImplementedError
