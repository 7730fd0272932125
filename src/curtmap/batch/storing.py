"""Hand each result to the output, the cache and the report."""

from typing import TYPE_CHECKING

from curtmap.archive.forgotten import Forgotten
from curtmap.archive.losses import without_kept_files
from curtmap.archive.sink import ArchiveSink
from curtmap.batch.checks import WHOLE_RUN
from curtmap.batch.report import Item, Observer
from curtmap.errors import InputError, OutputError
from curtmap.inputs.sources import CacheMarker
from curtmap.notices import Notice, combined
from curtmap.outcomes import (
    BatchNotices,
    Examined,
    Failure,
    PassedOver,
    Serialized,
    Skipped,
    Stored,
    Unchanged,
)
from curtmap.outputs.sinks import Sink
from curtmap.pipeline import Result

if TYPE_CHECKING:
    from curtmap.archive.cache import Cache, Kind


class Storer:
    def __init__(self, sink: Sink, observer: Observer, cache: "Cache | None") -> None:
        self._sink, self._observer, self._cache = sink, observer, cache
        self._forgotten_beside = Forgotten.beside(sink.output)

    def take(self, result: Result) -> None:
        if isinstance(result, Serialized):
            self._store(result)
        elif isinstance(result, Unchanged):
            self._observer.add(self._unchanged(result))
        elif isinstance(result, Failure) or (
            isinstance(result, BatchNotices) and result.source == WHOLE_RUN
        ):
            self._observer.note(result)
        elif isinstance(result, Skipped):
            id_ = result.aliases[0] if result.aliases else None
            notices = self._news("skipped", result.source, id_, result.notices)
            self._observer.note(result._replace(notices=notices))
        elif not isinstance(result, CacheMarker | Examined):
            kind: Kind = "passedOver" if isinstance(result, PassedOver) else "notices"
            notices = self._news(kind, result.source, None, result.notices)
            self._observer.note(result._replace(notices=notices))

    def _store(self, fresh: Serialized) -> None:
        try:
            if self._keep_out(fresh):
                return
            stored = self._sink.put(fresh)
        except (OutputError, InputError) as error:
            if not self._sink.survives_errors and isinstance(error, OutputError):
                raise
            if self._cache:
                self._cache.distrust()
            self._observer.failure(f"{fresh.source}: {error}")
            item = Item(source=fresh.source, status="failed", id=fresh.id, error=str(error))
        else:
            if fresh.removed:
                self._observer.explain(fresh.source, fresh.removed)
            item = Item(
                source=fresh.source,
                status="converted" if stored.change else "unchanged",
                id=fresh.id,
                output=stored.output,
                notices=self._notices(fresh, stored),
                change=stored.change,
            )
        self._observer.add(item)

    def _keep_out(self, fresh: Serialized) -> bool:
        """Skip a conversation if it is forgotten where it would go, and return whether it is."""
        sink = self._sink
        if isinstance(sink, ArchiveSink):
            marker = sink.keep_out(fresh)
        else:
            marker = self._forgotten_beside.marker_of(fresh.id, fresh.leader)
        if marker:
            self.take(Skipped.because("forgotten", fresh.source, (fresh.id,)))
            if self._cache and isinstance(sink, ArchiveSink):
                self._cache.record_output(sink.archive, marker)  # Without it, read the source anew.
        return bool(marker)

    def _notices(self, fresh: Serialized, stored: Stored) -> tuple[Notice, ...]:
        if not isinstance(self._sink, ArchiveSink):
            return fresh.notices + stored.notices
        notices = combined(fresh.notices, stored.notices)
        if not self._cache:
            return without_kept_files(notices, stored.kept_files)
        notices = self._cache.record("stored", fresh.source, fresh.id, notices, stored.kept_files)
        self._cache.record_output(self._sink.archive, stored.name)
        return notices

    def _news(
        self, kind: "Kind", source: str, id_: str | None, notices: tuple[Notice, ...]
    ) -> tuple[Notice, ...]:
        return self._cache.record(kind, source, id_, notices) if self._cache else notices

    def _unchanged(self, known: Unchanged) -> Item:
        assert isinstance(self._sink, ArchiveSink)
        archive, id_ = self._sink.archive, known.id
        archive.claimed.add(known.name)
        if id_ is None and self._observer.keeps_items:  # The cache holds no ids.
            id_ = archive.id_in(known.name)
        output = archive.storage.path_of(known.name)
        return Item(
            source=known.source, status="unchanged", id=id_, output=output, notices=known.notices
        )
