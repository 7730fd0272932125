"""What can become of a source, at each stage of the pipeline."""

from typing import NamedTuple

from curtmap.errors import InputError
from curtmap.notices import Notice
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


class Serialized(NamedTuple):
    """A conversation in the output format, not yet stored."""

    source: str
    id: str
    name_parts: tuple[str, str, str]
    data: bytes
    notices: tuple[Notice, ...]
    aliases: tuple[str, ...]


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
