"""One run from inputs to a sink, told to an observer as it goes."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from attrs import evolve

from curtmap import pipeline, registry, selection
from curtmap.archive.sink import ArchiveSink
from curtmap.batch import checks
from curtmap.batch.recall import Recall, from_index
from curtmap.batch.report import Observer
from curtmap.batch.storing import Storer
from curtmap.conversation.fields import leader_id
from curtmap.errors import MIB
from curtmap.inputs.files import Stamp
from curtmap.inputs.sources import CacheGroupMarker, CacheMarker, Job, Source, Work, effort_of
from curtmap.inputs.walk import Input, Walk, label_of
from curtmap.options import Options, makes_shared_copies, redacts, validate_options, without_sharing
from curtmap.outcomes import BatchNotices, Examined, Loaded, NoConversation
from curtmap.outputs.sinks import Sink
from curtmap.pipeline import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from curtmap.archive.cache import Cache

Inputs = Sequence[Input]
T = TypeVar("T")

# Below this, starting workers costs more than they save.
_WORTH_WORKERS = 6 * MIB
_LONGEST_LOOK_AHEAD = 50_000


def read_all(inputs: Inputs, options: Options) -> Iterator[Loaded | NoConversation]:
    _check(options)
    found = Walk(options, None, from_index(inputs, options)).sources(inputs)
    outcomes = (outcome for job in found for outcome in pipeline.read(job, options))
    return checks.checked(outcomes, shown_label(inputs, options), options)


def examine_all(
    inputs: Inputs,
    look: Callable[[Loaded], object],
    options: Options,
    jobs: int | None = None,
    recall: Recall | None = None,
    sift: Callable[[Job], Job] = lambda job: job,
) -> Iterator[Result]:
    """Read everything, in workers if it is much, and give what `look` takes from each.

    Where an input has an index, `recall` gets the same from that.
    """
    _check(options)
    work = partial(pipeline.examine, look=look, options=options)
    sources = map(sift, Walk(options, None, from_index(inputs, options, recall)).sources(inputs))
    produced = results_of(sources, work, options, Observer(), jobs, None)
    with closing(produced):
        outcomes = (result for result in produced if not isinstance(result, CacheMarker))
        yield from checks.checked(outcomes, shown_label(inputs, options), options)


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
    _check(options)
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


def shown_label(inputs: Inputs, options: Options) -> str:
    return "the inputs" if redacts(options) else label_of_all(inputs)


def label_of_all(inputs: Inputs) -> str:
    return label_of(inputs[0]) if len(inputs) == 1 else "the inputs"


def _check(options: Options) -> None:
    if options.from_format:
        registry.reader(options.from_format)
    validate_options(options)
    if options.agent:
        registry.check_agent(options.agent)
    if options.sign_key or options.decrypt_key or options.trust:
        from curtmap.formats.vcon.api import check_keys

        check_keys(options)


def results_of(
    sources: Iterator[Job],
    work: Callable[[Job], list[Result]],
    options: Options,
    observer: Observer,
    jobs: int | None,
    executor: "Executor | None",
) -> Generator[Result, None, None]:
    first, total = _look_ahead(sources, observer.wants_total)
    observer.expect(total)
    if jobs is None:
        effort = list(map(effort_of, first))
        is_big = sum(effort) - max(effort, default=0) >= _WORTH_WORKERS // 2
        jobs = _cores() if executor or (is_big and not options.sample) else 1
    every = chain(_drained(first), sources)
    if executor or (jobs > 1 and total != 1):
        from curtmap.batch.workers import in_parallel

        registry.plug_ins()  # Here, so that their notice codes are known and a warning comes once.
        done = in_parallel(work, every, jobs, executor)
    else:
        done = ((1, work(source)) for source in every)
    for count, results in done:
        markers = sum(isinstance(result, CacheGroupMarker) for result in results)
        yield from _drained(results)
        observer.advance(count - markers)


def _look_ahead(sources: Iterator[Job], wants_total: bool) -> tuple[list[Job], int | None]:
    """Take the first jobs, and return them with their number if there are no more."""
    first: list[Job] = []
    effort = held = first_effort = 0
    for source in sources:
        first.append(source)
        if len(first) > _LONGEST_LOOK_AHEAD:
            return first, None
        if not isinstance(source, Work):
            continue
        # One large source alone gains nothing from workers.
        effort += effort_of(source) if first_effort else 0
        first_effort = first_effort or effort_of(source)
        held += source.size if isinstance(source, Source) and source.holds_data else 0
        is_enough = held > _WORTH_WORKERS or (effort > _WORTH_WORKERS and not wants_total)
        if not source.portable or is_enough:
            return first, None
    return first, sum(not isinstance(job, CacheGroupMarker) for job in first)


def _drained(items: list[T]) -> Iterator[T]:
    """Yield each item and remove it from the list, so that its memory can be freed."""
    items.reverse()
    while items:
        yield items.pop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
