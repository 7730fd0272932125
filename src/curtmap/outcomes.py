"""What can become of a source, at each stage of the pipeline."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from curtmap.errors import InputError
from curtmap.notices import Notice
from curtmap.removed import Removed
from curtmap_models.curt import Envelope


class Loaded(NamedTuple):
    """One conversation, and what reading it cost."""

    source: str
    format: str
    curt: Envelope
    notices: tuple[Notice, ...] = ()
    aliases: tuple[str, ...] = ()
    """The names by which `--session` finds it. They may be private, so are never shown."""
    original: object = None
    """The model as it was read, such as a `Vcon`, unless a step may have changed the result."""
    original_notices: tuple[Notice, ...] = ()
    """Those of `notices` that reading the original cost, before it was mapped to .curt."""
    source_format: str | None = None
    """The format that it first came from, which an archive remembers."""
    project: str | None = None
    """The last part of its working folder, also if `cwd` is withheld, but not if it is redacted."""
    cwd: str | None = None
    """The whole of that folder, for selecting. It is never shown."""
    removed: Removed | None = None


class Serialized(NamedTuple):
    """A conversation in the output format, not yet stored."""

    source: str
    id: str
    name_parts: tuple[str, str, str]
    data: bytes
    notices: tuple[Notice, ...]
    aliases: tuple[str, ...]
    updated_at: float
    format: str
    """The format that it was read from."""
    value: Any = None
    """The JSON value of its envelope, if an archive may have a copy to merge it with."""
    is_rewritten: bool = False
    """Whether it was written from a model of the same format, and so may hold more than a .curt."""
    leader: str | None = None
    removed: Removed | None = None


Change = Literal["new", "grew"]


class Stored(NamedTuple):
    """Where a conversation went."""

    output: Path | None
    change: Change | None = "new"
    """None if its file was left untouched."""
    notices: tuple[Notice, ...] = ()
    name: str = ""
    """Its name in an archive."""
    kept_files: int = 0
    """How many attached files the archive has that the source has lost."""


class Unchanged(NamedTuple):
    """A conversation that was not read, since the cache knows it and its file."""

    source: str
    notices: tuple[Notice, ...]
    id: str | None
    name: str


class Examined(NamedTuple):
    """What a command that only looks, such as `search`, took from one conversation."""

    source: str
    value: Any
    notices: tuple[Notice, ...]
    aliases: tuple[str, ...]
    removed: Removed | None = None


class Failure(NamedTuple):
    """An input that was refused."""

    source: str
    error: InputError


class PassedOver(NamedTuple):
    """A file of no known format."""

    source: str
    notices: tuple[Notice, ...] = (Notice("passedOver", 1),)


class Skipped(NamedTuple):
    """A conversation left out on purpose. The first notice says why."""

    source: str
    notices: tuple[Notice, ...]
    aliases: tuple[str, ...] = ()

    @classmethod
    def because(cls, code: str, source: str, aliases: tuple[str, ...]) -> "Skipped":
        return cls(source, (Notice(code, 1),), aliases)


class BatchNotices(NamedTuple):
    """Notices that belong to no one conversation."""

    source: str
    notices: tuple[Notice, ...]


NoConversation = Failure | PassedOver | Skipped | BatchNotices
