"""Sessions that are files: `sessions.json` and the transcripts beside it."""

from typing import NamedTuple

from curtmap.context import Context
from curtmap.conversation.naming import UUID
from curtmap.errors import InputError
from curtmap.formats.openclaw.stores.names import INDEX_NAME, Kind, kind_of, name_before_import
from curtmap.formats.openclaw.stores.session import Session, index_record, stored_lines
from curtmap.inputs.files import File, Folder, base_name
from curtmap.interfaces import Stamp
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.openclaw import IndexEntry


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
        if not found and kind_of(file.name) is Kind.LIVE:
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
            is_archived=kind_of(file.name) is Kind.DELETED,
        )
