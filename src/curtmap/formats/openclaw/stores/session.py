"""A session as either kind of store yields it, and the store of files with its `sessions.json`."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, Protocol

from attrs import define, field

from curtmap.context import Context
from curtmap.conversation.naming import UUID
from curtmap.errors import InputError
from curtmap.formats.openclaw.entries import to_lines
from curtmap.formats.openclaw.stores.recognition import INDEX_NAME, kind_of, name_before_import
from curtmap.inputs.files import ZSTD_MAGIC, File, Folder, Stamp, base_name, decompress_zstd
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.streams import line_objects
from curtmap.wire.values import Json
from curtmap_models.openclaw import ColdRecord, Header, IndexEntry, Link


class Transcript(Protocol):
    """The lines of one session, wherever they are. It pickles, and opens nothing until asked."""

    def lines(self, limit: int, context: Context) -> Iterable[bytes]:
        """Return the lines. An empty one at the end shows that the one before it is finished."""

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
    if data.startswith(ZSTD_MAGIC):
        # A compressed file is finished, so its last line is whole even without a newline.
        data = decompress_zstd(data, limit) + b"\n"
    lines = data.split(b"\n")
    if len(lines) == 1 and lines[0].startswith(b'{"type":"session"') and b"}" not in lines[0]:
        # A gateway is writing the header of a new session.
        context.note("malformedLines", about=lines[0].decode(errors="replace"))
        return []
    if not lines[0].startswith(b'{"kind"'):
        return lines
    records = [structure(value, ColdRecord) for value in line_objects(lines, context)]
    rows = [record.row for record in records if record.kind == "event"]
    for record in records:
        if record.kind == "event" and record.row is None:
            context.set_aside("damaged", record)
    in_order = sorted(filter(None, rows), key=lambda row: row.seq)
    return [row.event_json.encode(errors="backslashreplace") for row in in_order] + [b""]


class FileTranscript(NamedTuple):
    file: File

    def lines(self, limit: int, context: Context) -> list[bytes]:
        return stored_lines(self.file.read(limit), limit, context)

    def stamp(self) -> Stamp | None:
        return self.file.stamp


class Index:
    """The entries of `sessions.json`, each with its session key."""

    def __init__(self, folder: Folder | None, limit: int, context: Context) -> None:
        self._by_file: dict[str, tuple[str, IndexEntry, Json]] = {}
        self._by_id: dict[str, tuple[str, IndexEntry, Json]] = {}
        file = folder.file(INDEX_NAME) if folder else None
        try:
            entries = loads(file.read(limit)) if file else {}
        except InputError:
            entries = None
        if not isinstance(entries, dict):
            context.note("indexUnreadable", name=INDEX_NAME)
            return
        for key, value in entries.items():
            if record := index_record(value, context):
                self._by_file.setdefault(base_name(record.session_file or ""), (key, record, value))
                self._by_id.setdefault(record.session_id or "", (key, record, value))

    @property
    def ids(self) -> set[str]:
        return self._by_id.keys() - {""}

    def session(self, file: File) -> Session:
        stem = name_before_import(file.name).partition(".jsonl")[0]
        ids = UUID.findall(stem.partition(".checkpoint.")[0].partition("-topic-")[0])
        named_id = ids[-1] if ids else stem.partition("-topic-")[0] or "openclaw-session"
        found = self._by_file.get(file.name) if file.name else None
        if not found and kind_of(file.name) == "live":
            found = self._by_id.get(named_id)
        key, record, stored_record = found or (None, IndexEntry(), None)
        return Session(
            source=file.label,
            id=record.session_id or named_id,
            id_is_a_guess=not record.session_id,
            transcript=FileTranscript(file),
            size=file.size,
            portable=file.portable,
            record=record,
            stored_record=stored_record,
            key=key,
            aliases=(stem,),
            is_archived=kind_of(file.name) == "deleted",
        )
