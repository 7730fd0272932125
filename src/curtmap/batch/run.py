"""Work on every source of the inputs: here, or in workers if they are many."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from curtmap import pipeline, registry
from curtmap.batch import checks
from curtmap.batch.recall import Recall, from_index
from curtmap.batch.report import Observer
from curtmap.errors import MIB
from curtmap.inputs.sources import CacheGroupMarker, CacheMarker, Job, Source, Work, effort_of
from curtmap.inputs.walk import Input, Walk, label_of
from curtmap.options import Options, redacts, validate_options
from curtmap.outcomes import Loaded, NoConversation
from curtmap.pipeline import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor


Inputs = Sequence[Input]
T = TypeVar("T")

# Below this, starting workers costs more than they save.
_WORTH_WORKERS = 6 * MIB
_LONGEST_LOOK_AHEAD = 50_000


def read_all(inputs: Inputs, options: Options) -> Iterator[Loaded | NoConversation]:
    check_options(options)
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
    check_options(options)
    work = partial(pipeline.examine, look=look, options=options)
    sources = map(sift, Walk(options, None, from_index(inputs, options, recall)).sources(inputs))
    produced = results_of(sources, work, options, Observer(), jobs, None)
    with closing(produced):
        outcomes = (result for result in produced if not isinstance(result, CacheMarker))
        yield from checks.checked(outcomes, shown_label(inputs, options), options)


def shown_label(inputs: Inputs, options: Options) -> str:
    return "the inputs" if redacts(options) else label_of_all(inputs)


def label_of_all(inputs: Inputs) -> str:
    return label_of(inputs[0]) if len(inputs) == 1 else "the inputs"


def check_options(options: Options) -> None:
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
        markers = list(map(type, results)).count(CacheGroupMarker)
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
