"""One run from inputs to a sink, told to an observer as it goes."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from curtmap import pipeline, registry
from curtmap.batch import selection
from curtmap.batch.observer import Observer
from curtmap.batch.report import Item
from curtmap.errors import OutputError
from curtmap.inputs.walk import Input, Walk, label_of
from curtmap.interfaces import Source
from curtmap.limits import MIB
from curtmap.options import Options
from curtmap.outcomes import Loaded, NoConversation, Serialized
from curtmap.outputs.sinks import Sink
from curtmap.pipeline import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

Inputs = Sequence[Input]
T = TypeVar("T")

# Below this, starting workers costs more than they save.
_WORTH_WORKERS = 6 * MIB
_LONGEST_LOOK_AHEAD = 50_000


def read_all(inputs: Inputs, options: Options) -> Iterator[Loaded | NoConversation]:
    _check(options)
    sources = Walk(options).sources(inputs)
    outcomes = (outcome for source in sources for outcome in pipeline.read(source, options))
    return selection.checked(outcomes, label_of_all(inputs), options)


def convert_all(
    inputs: Inputs,
    target: str,
    sink: Sink,
    options: Options,
    observer: Observer,
    *,
    jobs: int | None = 1,
    executor: "Executor | None" = None,
) -> None:
    """`jobs` of None means all cores, if the batch is big enough to gain."""
    sources = Walk(options, sink.is_output).sources(inputs)
    convert_sources(sources, label_of_all(inputs), target, sink, options, observer, jobs, executor)


def convert_sources(
    sources: Iterator[Source],
    label: str | None,
    target: str,
    sink: Sink,
    options: Options,
    observer: Observer,
    jobs: int | None = 1,
    executor: "Executor | None" = None,
) -> None:
    """`label` names the inputs, if it is a failure that they hold nothing."""
    _check(options)
    with sink, closing(_results(sources, target, options, observer, jobs, executor)) as produced:
        results = selection.checked(produced, label, options)
        if sink.holds_one:
            results = selection.at_most_one(results, options)
        for result in results:
            if isinstance(result, Serialized):
                observer.add(_store(result, sink, observer))
            else:
                observer.note(result)


def label_of_all(inputs: Inputs) -> str:
    return label_of(inputs[0]) if len(inputs) == 1 else "the inputs"


def _check(options: Options) -> None:
    if options.from_format:
        registry.reader(options.from_format)
    options._check()


def _results(
    sources: Iterator[Source],
    target: str,
    options: Options,
    observer: Observer,
    jobs: int | None,
    executor: "Executor | None",
) -> Generator[Result, None, None]:
    work = partial(pipeline.convert, target=target, options=options)
    first, total = _look_ahead(sources, observer.wants_total)
    observer.expect(total)
    if jobs is None:
        effort = [source.effort for source in first]
        is_big = sum(effort) - max(effort, default=0) >= _WORTH_WORKERS // 2
        jobs = _cores() if executor or (is_big and not options.sample) else 1
    every = chain(_drained(first), sources)
    if executor or (jobs > 1 and total != 1):
        from curtmap.batch.workers import in_parallel

        registry.plug_ins()  # Here, so that their notice codes are known and a warning comes once.
        done = in_parallel(work, every, jobs, executor)
    else:
        done = ((1, work([source])) for source in every)
    for count, results in done:
        yield from _drained(results)
        observer.advance(count)


def _look_ahead(sources: Iterator[Source], wants_total: bool) -> tuple[list[Source], int | None]:
    """The first sources, and their number if they are all."""
    first: list[Source] = []
    effort = held = 0
    for source in sources:
        first.append(source)
        effort += source.effort if len(first) > 1 else 0
        held += source.size if source.holds_data else 0
        is_enough = held > _WORTH_WORKERS or len(first) > _LONGEST_LOOK_AHEAD
        if not source.portable or is_enough or (effort > _WORTH_WORKERS and not wants_total):
            return first, None
    return first, len(first)


def _drained(items: list[T]) -> Iterator[T]:
    """Each item once, with no reference kept to it."""
    items.reverse()
    while items:
        yield items.pop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _store(serialized: Serialized, sink: Sink, observer: Observer) -> Item:
    try:
        put = sink.put(serialized.name_parts, serialized.data)
    except OutputError as error:
        if not sink.survives_errors:
            raise
        observer.failure(f"{serialized.source}: {error}")
        return Item(source=serialized.source, status="failed", id=serialized.id, error=str(error))
    return Item(
        source=serialized.source,
        status="converted" if put.is_new else "unchanged",
        id=serialized.id,
        output=put.output,
        notices=serialized.notices + put.notices,
    )
