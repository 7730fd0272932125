"""What either kind of store yields: a session's entries and its index record."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from itertools import islice
from typing import IO, Protocol, cast

from attrs import define, field

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.openclaw.document import to_lines
from curtmap.inputs.files import File, Folder
from curtmap.interfaces import Stamp
from curtmap.limits import too_large
from curtmap.wire.hooks import structure
from curtmap.wire.streams import line_objects
from curtmap.wire.values import Json
from curtmap_models.openclaw import ColdRecord, Header, IndexEntry, Link

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# Zstandard can expand its input some 30,000 times, and the size is checked between pieces.
_ZSTD_PIECE = 2048


class Transcript(Protocol):
    """The lines of one session, wherever they are. It pickles, and opens nothing until asked."""

    def lines(self, limit: int, context: Context) -> Iterable[bytes]: ...

    def stamp(self) -> Stamp | None: ...


@define(kw_only=True)
class Session:
    source: str
    id: str
    id_is_a_guess: bool = False
    """Whether the id is only the file's name, so that the header knows better."""
    transcript: Transcript
    size: int
    portable: bool
    record: IndexEntry = field(factory=IndexEntry)
    stored_record: object = None
    """What `record` was made of, for the stamp."""
    key: str | None = None
    aliases: tuple[str, ...] = ()
    is_archived: bool = False
    successor: tuple[Transcript, str] | None = None
    """What makes this session redundant if it has all its entries, and the notice code for that."""
    media: Folder | None = None


def read_entries(
    transcript: Transcript, limit: int, context: Context, most_lines: int | None = None
) -> tuple[Header, list[Link]]:
    lines = list(islice(to_lines(transcript.lines(limit, context), context), most_lines))
    header = next((line for line in lines if isinstance(line, Header)), Header(type="session"))
    return header, [line for line in lines if not isinstance(line, Header)]


def entry_ids(transcript: Transcript, limit: int) -> set[str]:
    return {entry.id for entry in read_entries(transcript, limit, Context())[1] if entry.id}


def index_record(value: Json, context: Context) -> IndexEntry | None:
    if isinstance(value, dict):
        return structure(value, IndexEntry)
    context.note("indexUnreadable")
    return None


def stored_lines(data: bytes, limit: int, context: Context) -> list[bytes]:
    """The lines of a transcript's file or archive, be it plain, compressed or in cold storage."""
    lines = (decompress(data, limit) if data.startswith(ZSTD_MAGIC) else data).split(b"\n")
    if not lines[1:] and lines[0].startswith(b'{"type":"session"') and b"}" not in lines[0]:
        context.note("malformedLines")  # A gateway is writing the header of a new session.
        return []
    if not lines[0].startswith(b'{"kind"'):
        return lines
    records = [structure(value, ColdRecord) for value in line_objects(lines, context)]
    rows = [record.row for record in records if record.kind == "event"]
    context.note("malformedLines", rows.count(None))
    in_order = sorted(filter(None, rows), key=lambda row: row.seq)
    return [row.event_json.encode(errors="backslashreplace") for row in in_order]


@contextmanager
def open_decompressed(file: File) -> Iterator[IO[bytes]]:
    """For a look at a file's start. It does not notice that the end is missing."""
    import zstandard

    try:
        with file.opener() as stream:
            reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            yield BufferedReader(cast("RawIOBase", reader))
    except zstandard.ZstdError as error:
        raise InputError(f"damaged compressed data: {error}") from None


def decompress(data: bytes, limit: int) -> bytes:
    """The library's stream reader would take a frame that is cut short for a whole one."""
    import zstandard

    pieces: list[bytes] = []
    size, frame, rest = 0, None, memoryview(data)
    try:
        while rest:
            frame = frame or zstandard.ZstdDecompressor().decompressobj()
            piece = rest[:_ZSTD_PIECE]
            pieces.append(frame.decompress(piece))
            size += len(pieces[-1])
            if size > limit:
                raise too_large(limit)
            rest = rest[len(piece) - len(frame.unused_data) :]
            frame = None if frame.eof else frame
    except zstandard.ZstdError as error:
        raise InputError(f"damaged compressed data: {error}") from None
    if frame:
        raise InputError("damaged compressed data: it is cut short")
    return b"".join(pieces)
