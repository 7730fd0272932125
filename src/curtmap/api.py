"""Read and convert any input."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from curtmap import formats
from curtmap.batch.observer import Observer
from curtmap.batch.report import Report
from curtmap.batch.run import Inputs, convert_all, read_all
from curtmap.errors import InputError, UsageError
from curtmap.formats.spoke import Failure, Reading
from curtmap.notices import NoticeCounter, OnNotice
from curtmap.options import Options
from curtmap.outputs.destination import Sources
from curtmap.outputs.sinks import path_sink
from curtmap_models.curt import Envelope

if TYPE_CHECKING:
    from concurrent.futures import Executor

StrPath = str | os.PathLike[str]


def read(
    inputs: StrPath | Iterable[StrPath],
    *,
    options: Options | None = None,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Iterator[Envelope]:
    """Yield the conversations of files, folders, zips and stores, one at a time.

    A conversation's notices go to `on_notice` just before it is yielded.

    Raises InputError at the first input that is refused, unless `on_error` is there to take it,
    and UsageError for options that make no sense.
    """
    for outcome in read_all(_listed(inputs), options or Options()):
        if isinstance(outcome, Failure):
            outcome.error.source = outcome.source
            if on_error is None:
                raise outcome.error
            on_error(outcome.error)
            continue
        NoticeCounter(outcome.notices).send(on_notice)
        if isinstance(outcome, Reading):
            yield outcome.curt


def convert(
    inputs: StrPath | Iterable[StrPath],
    to: str,
    output: StrPath,
    *,
    options: Options | None = None,
    jobs: int | None = None,
    executor: "Executor | None" = None,
) -> Report:
    """Convert a batch to the format `to`, into a file, a folder or a zip, as the command does.

    An input that fails is an item of the report, and the others are still converted. The work is
    done in this process, unless `jobs` asks for more processes or an `executor` is given. With an
    executor, `jobs` says how many workers to keep busy; the default is this machine's cores.

    Raises UsageError for an unknown format, or if several conversations are meant for one file,
    and OutputError if the output as a whole cannot be written.
    """
    if jobs is not None and jobs < 1:
        raise UsageError("jobs must be 1 or more")
    if options and jobs and jobs > 1 and not executor:
        _check_picklable(options)
    listed, observer = _listed(inputs), Observer()
    sink = path_sink(output, formats.writer(to), Sources(listed), lambda _: None)
    jobs = jobs if executor else jobs or 1
    convert_all(listed, to, sink, options or Options(), observer, jobs=jobs, executor=executor)
    return observer.report


def _check_picklable(options: Options) -> None:
    try:
        pickle.dumps(options)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UsageError(f"workers cannot import the options' converters: {error}") from None


def _listed(inputs: StrPath | Iterable[StrPath]) -> Inputs:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
