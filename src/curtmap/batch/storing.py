"""Hand each result to the output, the cache and the report."""

from typing import TYPE_CHECKING

from attrs import evolve

from curtmap.archive.sink import ArchiveSink
from curtmap.batch.observer import Observer
from curtmap.batch.report import Item
from curtmap.errors import InputError, OutputError
from curtmap.notices import Notice, combined, without_reported
from curtmap.outcomes import (
    Boundary,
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

_ABOUT_ONE_WRITE = ("nameTaken", "titleChanged", "fieldsReplaced")


class Storer:
    def __init__(self, sink: Sink, observer: Observer, cache: "Cache | None") -> None:
        self._sink, self._observer, self._cache = sink, observer, cache

    def take(self, result: Result) -> None:
        if isinstance(result, Serialized):
            self._store(result)
        elif isinstance(result, Unchanged):
            self._observer.add(self._unchanged(result))
        elif isinstance(result, Failure):
            self._observer.note(result)
        elif isinstance(result, Skipped):
            id_ = result.aliases[0] if result.aliases else None
            notices = self._news("skipped", result.source, id_, result.notices)
            self._observer.note(result._replace(notices=notices))
        elif not isinstance(result, Boundary | Examined):
            kind: Kind = "passedOver" if isinstance(result, PassedOver) else "notices"
            notices = self._news(kind, result.source, None, result.notices)
            self._observer.note(result._replace(notices=notices))

    def _store(self, fresh: Serialized) -> None:
        try:
            stored = self._sink.put(fresh)
        except (OutputError, InputError) as error:
            if not self._sink.survives_errors and isinstance(error, OutputError):
                raise
            if self._cache:
                self._cache.distrust()
            self._observer.failure(f"{fresh.source}: {error}")
            item = Item(source=fresh.source, status="failed", id=fresh.id, error=str(error))
        else:
            item = Item(
                source=fresh.source,
                status="converted" if stored.change else "unchanged",
                id=fresh.id,
                output=stored.output,
                notices=self._notices(fresh, stored),
                change=stored.change,
            )
        self._observer.add(item)

    def _notices(self, fresh: Serialized, stored: Stored) -> tuple[Notice, ...]:
        """A loss is reported by the run that first meets it, not on every later night."""
        if not isinstance(self._sink, ArchiveSink):
            return fresh.notices + stored.notices
        # A file that is gone from the source is no loss while the archive has it.
        counted = (
            evolve(n, count=max(n.count - stored.kept_files, 0)) if n.code == "mediaMissing" else n
            for n in fresh.notices
        )
        notices, earlier = combined(counted, stored.notices), None
        if self._cache:
            earlier = self._cache.earlier_counts(fresh.id)
            lasting = (notice for notice in notices if notice.code not in _ABOUT_ONE_WRITE)
            self._cache.record("stored", fresh.source, fresh.id, lasting)
            self._cache.record_output(self._sink.archive, stored.name)
        if earlier is None and not stored.change:
            earlier = {notice.code: notice.count for notice in notices}
        # After a trim, an equal count can stand for other losses.
        is_comparable = not stored.change or (stored.change == "grew" and not stored.is_shortened)
        return without_reported(notices, earlier) if earlier and is_comparable else notices

    def _news(
        self, kind: "Kind", source: str, id_: str | None, notices: tuple[Notice, ...]
    ) -> tuple[Notice, ...]:
        if not self._cache:
            return notices
        self._cache.record(kind, source, id_, notices)
        return without_reported(notices, self._cache.earlier_counts(id_) or {})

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
