"""One run from inputs to a sink, told to an observer as it goes."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from curtmap import formats
from curtmap.batch import selection
from curtmap.batch.observer import Observer
from curtmap.batch.report import Item
from curtmap.batch.work import Result, Written, convert_units, read_unit
from curtmap.errors import OutputError
from curtmap.formats.spoke import Outcome, Unit
from curtmap.inputs.finder import Finder
from curtmap.limits import MIB
from curtmap.options import Options
from curtmap.outputs.sinks import Sink

if TYPE_CHECKING:
    from concurrent.futures import Executor

Inputs = Sequence[str | os.PathLike[str]]
T = TypeVar("T")

# Below this, starting workers costs more than they save.
_WORTH_WORKERS = 6 * MIB
_LONGEST_LOOK_AHEAD = 50_000


def read_all(inputs: Inputs, options: Options) -> Iterator[Outcome]:
    _check(options)
    units = Finder(options).units(inputs)
    outcomes = (outcome for unit in units for outcome in read_unit(unit, options))
    return selection.checked(outcomes, label_of(inputs), options)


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
    _check(options)
    units = Finder(options, sink.is_output).units(inputs)
    with sink, closing(_results(units, target, options, observer, jobs, executor)) as produced:
        results = selection.checked(produced, label_of(inputs), options)
        if sink.holds_one:
            results = selection.at_most_one(results, options)
        for result in results:
            if isinstance(result, Written):
                observer.add(_place(result, sink, observer))
            else:
                observer.note(result)


def label_of(inputs: Inputs) -> str:
    return os.fspath(inputs[0]) if len(inputs) == 1 else "the inputs"


def _check(options: Options) -> None:
    if options.from_format:
        formats.reader(options.from_format)
    options._check()


def _results(
    units: Iterator[Unit],
    target: str,
    options: Options,
    observer: Observer,
    jobs: int | None,
    executor: "Executor | None",
) -> Generator[Result, None, None]:
    work = partial(convert_units, target=target, options=options)
    first, total = _look_ahead(units, observer.wants_total)
    observer.expect(total)
    if jobs is None:
        effort = [unit.effort for unit in first]
        is_big = sum(effort) - max(effort, default=0) >= _WORTH_WORKERS // 2
        jobs = _cores() if executor or (is_big and not options.sample) else 1
    every = chain(_drained(first), units)
    if executor or (jobs > 1 and total != 1):
        from curtmap.batch.workers import in_parallel

        done = in_parallel(work, every, jobs, executor)
    else:
        done = ((1, work([unit])) for unit in every)
    for count, results in done:
        yield from _drained(results)
        observer.advance(count)


def _look_ahead(units: Iterator[Unit], wants_total: bool) -> tuple[list[Unit], int | None]:
    """The first units, and their number if they are all."""
    first: list[Unit] = []
    effort = held = 0
    for unit in units:
        first.append(unit)
        effort += unit.effort if len(first) > 1 else 0
        held += unit.size if unit.holds_data else 0
        is_enough = held > _WORTH_WORKERS or len(first) > _LONGEST_LOOK_AHEAD
        if not unit.portable or is_enough or (effort > _WORTH_WORKERS and not wants_total):
            return first, None
    return first, len(first)


def _drained(items: list[T]) -> Iterator[T]:
    """Each item once, with no reference kept to it."""
    items.reverse()
    while items:
        yield items.pop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _place(written: Written, sink: Sink, observer: Observer) -> Item:
    try:
        put = sink.put(written.name_parts, written.data)
    except OutputError as error:
        if not sink.survives_errors:
            raise
        observer.failure(f"{written.source}: {error}")
        return Item(source=written.source, status="failed", id=written.id, error=str(error))
    return Item(
        source=written.source,
        status="converted" if put.is_new else "unchanged",
        id=written.id,
        output=put.output,
        notices=written.notices + put.notices,
    )
