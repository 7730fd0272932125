"""What a format's writer gives the pipeline and the archive."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import IO, Any, NamedTuple, Protocol

from curtmap.context import Context
from curtmap.errors import UsageError
from curtmap.options import Options
from curtmap_models.curt import Envelope


class Packer(Protocol):
    """Joins the pieces of a bundle in the main process, where it sees all conversations."""

    def write(self, data: bytes, conversation_id: str) -> bool:
        """Take a piece. Return False if it only repeats, or replaces, an earlier one."""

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
    is_binary: bool = False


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
    leader: str | None = None


class Index(Protocol):
    """The page that lists a folder of a writer's files."""

    name: str

    def write(self, names: list[str], read: Callable[[str], bytes]) -> bytes: ...

    def is_shared(self, page: bytes) -> bool | None:
        """Whether a page shows a shared copy. None if it is no page of ours."""

    def with_links(self, page: bytes, index_name: str | None) -> bytes:
        """Return the page with no links but one to the index, if the index has a name."""

    def linked(
        self, names: list[str], read: Callable[[str], bytes], index_name: str | None
    ) -> Iterator[tuple[str, bytes]]:
        """Yield each page whose links to the index or related pages have changed, with them."""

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
        """Return the content of a file that is plain or has our seal, or else None."""


class Beside(Protocol):
    """The files that a format keeps beside a conversation's own. `write` gives them inline."""

    names: re.Pattern[str]

    def detached(self, data: bytes) -> tuple[bytes, dict[str, bytes]]:
        """Return the conversation with names in place of the files, and the files by name."""

    def attached(self, data: bytes, read: Callable[[str], bytes | None]) -> bytes:
        """Undo `detached`, for each file that can be read."""


class Writer:
    """Writes a format. A writer either has a `bundle`, or is an `ArchiveWriter`."""

    name: str
    extensions: tuple[str, ...]
    """The first is the one that we write."""
    bundle: Bundle | None = None
    """If the format holds many conversations, `write` gives one piece of its file."""
    beside: Beside | None = None

    def check(self, options: Options) -> None:
        """Raise UsageError if this run cannot write the format."""
        if options.sign_key and not self.seal(options):
            raise UsageError("only a vCon can be signed")
        if options.keep_structure and self.name != "vcon":
            raise UsageError("only a vCon can keep its structure")

    def write(self, curt: Envelope, context: Context) -> bytes:
        """Return the conversation's bytes. A bundle writer returns `b""` to skip it."""
        raise NotImplementedError

    def seal(self, options: Options) -> Seal | None:
        return None

    def rewrites(self, options: Options) -> bool:
        """Whether an input of this same format goes to `rewrite`, and not by way of .curt."""
        return True

    def rewrite(self, original: Any, context: Context) -> bytes:
        """Write a model that was read from this same format."""
        return self.write(original, context)


class ArchiveWriter(Writer):
    """Writes one file for each conversation, and answers what an archive asks about such files."""

    index: Index | None = None
    is_rendering = False
    """Whether the files are written afresh, as opposed to merged."""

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
        """Whether writing the file's envelope again would keep all that the file has."""
        return archived.is_whole

    def is_all_in(self, part: Archived, whole: Archived) -> bool:
        """For files that hold more than their envelopes: whether one has all of the other."""
        return part.data == whole.data

    def new_version(self, conversation_id: str, taken: Collection[str]) -> str:
        return ""

    def write_version(self, curt: Envelope, version: str, context: Context) -> bytes:
        return self.write(curt, context)
