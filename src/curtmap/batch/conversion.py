"""One run from inputs to a sink, told to an observer as it goes."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from curtmap import pipeline, registry, selection
from curtmap.archive.sink import ArchiveSink
from curtmap.batch import checks
from curtmap.batch.recall import from_index
from curtmap.batch.report import Observer
from curtmap.batch.run import Inputs, check_options, examine_all, results_of, shown_label
from curtmap.batch.storing import Storer
from curtmap.conversation.fields import leader_id
from curtmap.inputs.files import Stamp
from curtmap.inputs.sources import Job
from curtmap.inputs.walk import Walk
from curtmap.options import Options, makes_shared_copies, without_sharing
from curtmap.outcomes import BatchNotices, Examined, Loaded
from curtmap.outputs.sinks import Sink

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from curtmap.archive.cache import Cache


class Batch(NamedTuple):
    """Where a run's conversations go, and how."""

    target: str
    sink: Sink
    options: Options
    observer: Observer
    jobs: int | None = 1
    """None means all cores, if the batch is big enough to gain."""
    executor: "Executor | None" = None
    cache: "Cache | None" = None
    is_dry: bool = False
    show_report: Callable[[], bool] | None = None
    """Called at the end, and returns whether it showed the losses. None if the caller gets them."""


def convert_all(inputs: Inputs, batch: Batch) -> None:
    if _brings_subagents(inputs, batch):
        ids = _ids_with_subagents(inputs, batch.options, batch.jobs)
        batch = batch._replace(options=evolve(batch.options, sessions=ids))
    skip = recall = from_index(inputs, batch.options)
    if cache := batch.cache:

        def skip(label: str, stamp: Stamp, jobs: Iterable[Job]) -> Iterable[Job]:
            return cache.skip_if_unchanged(
                label, stamp, recall(label, stamp, jobs) if recall else jobs
            )

    sources = Walk(batch.options, batch.sink.is_output, skip).sources(inputs)
    convert_sources(sources, shown_label(inputs, batch.options), batch)


def _brings_subagents(inputs: Inputs, batch: Batch) -> bool:
    """Whether chosen pages can link to their subagents'. Finding those reads the inputs twice."""
    sink = batch.sink
    has_links = isinstance(sink, ArchiveSink) and sink.writer.index
    return bool(has_links and batch.options.sessions) and all(
        isinstance(given, str | os.PathLike) and (os.path.isdir(given) or os.path.isfile(given))
        for given in inputs
    )


def _ids_with_subagents(inputs: Inputs, options: Options, jobs: int | None) -> list[str]:
    """Return the whole id for each of `options.sessions`, and then those of their subagents."""
    # Steps and redacting could change an id.
    plain = evolve(without_sharing(options), steps=(), sample=None, sessions=())
    known: list[selection.Aliases] = []
    followers: dict[str | None, list[str]] = {}
    for outcome in examine_all(inputs, _leader_of, plain, jobs):
        known += filter(None, [getattr(outcome, "aliases", ())])
        if isinstance(outcome, Examined):
            followers.setdefault(outcome.value, []).append(outcome.aliases[0])
    ids = [selection.resolve_id(wanted, known, options) or wanted for wanted in options.sessions]
    leaders = [aliases[0] for aliases in known if not set(ids).isdisjoint(aliases)]
    for leader in leaders:  # The list grows, since a subagent can have its own.
        found = followers.pop(leader, [])
        leaders += found
        ids += found
    return list(dict.fromkeys(ids))


def _leader_of(loaded: Loaded) -> str | None:
    return leader_id(loaded.curt.conversation)


def convert_sources(sources: Iterator[Job], label: str | None, batch: Batch) -> None:
    """Convert and store the sources. Finding none is a failure only if there is a `label`."""
    sink, options, cache = batch.sink, batch.options, batch.cache
    check_options(options)
    registry.writer(batch.target).check(options)
    with sink:
        archive = sink.existing_archive() if isinstance(sink, ArchiveSink) else None
        if archive and cache:
            cache.use(archive)
        may_merge = bool(archive and archive.names) and not (
            getattr(registry.writer(batch.target), "is_rendering", False)
            or makes_shared_copies(options)
        )
        work = partial(pipeline.convert, target=batch.target, options=options, may_merge=may_merge)
        produced = results_of(sources, work, options, batch.observer, batch.jobs, batch.executor)
        with closing(produced):
            results = checks.checked(cache.watch(produced) if cache else produced, label, options)
            storer = Storer(sink, batch.observer, cache)
            for result in checks.at_most_one(results, options) if sink.holds_one else results:
                storer.take(result)
    if isinstance(sink, ArchiveSink) and sink.notices:
        batch.observer.note(BatchNotices(label or "", tuple(sink.notices)))
    are_losses_shown = batch.show_report() if batch.show_report else True
    if cache and not batch.is_dry:
        cache.save(are_losses_shown=are_losses_shown)


def cache_for(
    sink: Sink, options: Options, folder: Path | None, *, is_trusted: bool = True
) -> "Cache | None":
    """The cache of an archive, in the folder or else the user's. Other outputs have none."""
    if not isinstance(sink, ArchiveSink):
        return None
    from curtmap.archive.cache import Cache, default_folder

    path, writer = sink.destination.path, sink.writer
    try:
        return Cache(folder or default_folder(), path, writer.name, options, is_trusted=is_trusted)
    except (RuntimeError, KeyError):  # The user has no home folder.
        return None
