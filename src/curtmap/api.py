"""Read, write, convert and keep an archive, from Python."""

import os
import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from attrs import evolve

from curtmap import registry
from curtmap.batch.choose_sink import archive_place, path_sink, stream_sink
from curtmap.batch.conversion import Batch, cache_for, convert_all, convert_sources
from curtmap.batch.report import Observer, Report
from curtmap.batch.run import Inputs, read_all
from curtmap.context import Context
from curtmap.conversation.document import checked_copy
from curtmap.errors import InputError, UsageError
from curtmap.inputs.local import archive_or_local, default_archive, with_local
from curtmap.inputs.sources import ReadConversation, Source
from curtmap.notices import NoticeCounter, OnNotice
from curtmap.options import Options
from curtmap.outcomes import Failure, Loaded
from curtmap.outputs.destination import InputPaths
from curtmap.outputs.sinks import Sink
from curtmap_models.curt import Conversation, Envelope

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from curtmap_models.vcon import Vcon

Place = str | os.PathLike[str] | IO[bytes]


def read(
    inputs: Place | Iterable[Place],
    *,
    options: Options | None = None,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Iterator[Envelope]:
    """Yield the conversations of files, folders, zips, stores and binary streams, one at a time.

    A conversation's notices go to `on_notice` just before it is yielded.

    Raises InputError at the first input that is refused, unless `on_error` is there to take it,
    and UsageError for options that make no sense.
    """
    outcomes = read_all(listed_inputs(inputs), options or Options())
    yield from (o.curt for o in reported(outcomes, on_notice, on_error) if isinstance(o, Loaded))


def reported(
    outcomes: Iterable[Any],
    on_notice: OnNotice | None,
    on_error: Callable[[InputError], object] | None,
) -> Iterator[Any]:
    """Send each outcome's notices or error to the caller, and yield those that did not fail."""
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            outcome.error.source = outcome.source
            if on_error is None:
                raise outcome.error
            on_error(outcome.error)
        else:
            NoticeCounter(outcome.notices).send(on_notice)
            yield outcome


def write(
    conversations: "Envelope | Conversation | Vcon | Iterable[Envelope | Conversation | Vcon]",
    to: str,
    output: Place,
    *,
    options: Options | None = None,
) -> Report:
    """Write your own conversations in the format `to`: to a file, folder, zip or binary stream.

    A `Vcon` is treated as its file would be: as vCon it is written whole, and signed if asked.
    One that cannot be read is a failed item of the report, and the others are still written.
    The conversations themselves are not changed, not even by a step.

    Raises UsageError for an unknown format, or if several conversations are meant for one file or
    stream that holds one, and OutputError if the output as a whole cannot be written.
    """
    listed = conversations if isinstance(conversations, Iterable) else [conversations]
    sources = (_given(f"conversations[{index}]", given) for index, given in enumerate(listed))
    options, observer = options or Options(), Observer()
    convert_sources(sources, None, Batch(to, _sink(output, to, [], options), options, observer))
    return observer.report


def _given(label: str, model: "Envelope | Conversation | Vcon") -> Source:
    from curtmap.formats.vcon.reader import load_given_vcon
    from curtmap_models.vcon import Vcon

    if isinstance(model, Vcon):
        return Source(label, partial(load_given_vcon, model), format="vcon")
    return Source(label, partial(_load_given, model), format="curt")


def _load_given(given: Envelope | Conversation, _: Context) -> list[ReadConversation]:
    return [ReadConversation(checked_copy(given))]


def convert(
    inputs: Place | Iterable[Place],
    to: str,
    output: Place,
    *,
    options: Options | None = None,
    jobs: int | None = None,
    executor: "Executor | None" = None,
    cache: bool | str | os.PathLike[str] = False,
) -> Report:
    """Convert a batch to the format `to`, into a file, folder, zip or stream, as the command does.

    An input that fails is an item of the report, and the others are still converted. The work is
    done in this process, unless `jobs` asks for more processes or an `executor` is given. With an
    executor, `jobs` says how many workers to keep busy; the default is this machine's cores.

    With `cache`, the sources that an archive has unchanged are not read. True uses the command's
    cache, and a path one in that folder.

    Raises UsageError for an unknown format, or if several conversations are meant for one file,
    and OutputError if the output as a whole cannot be written.
    """
    check_jobs(jobs, None if executor else options)
    listed, options, observer = listed_inputs(inputs), options or Options(), Observer()
    sink, jobs = _sink(output, to, listed, options), jobs if executor else jobs or 1
    known = cache_for(sink, options, None if cache is True else Path(cache)) if cache else None
    convert_all(listed, Batch(to, sink, options, observer, jobs, executor, known))
    return observer.report


def update_archive(
    inputs: Place | Iterable[Place] | None = None,
    archive: str | os.PathLike[str] | None = None,
    *,
    options: Options | None = None,
    jobs: int | None = None,
    cache: bool | str | os.PathLike[str] = True,
) -> Report:
    """Add the inputs, or every agent's history on this machine, to an archive of .curt files.

    `archive` is a folder or zip, by default `default_archive()`. `keep_all` is always on.

    Raises what `convert` does, and CurtmapError if there are no inputs and no agent has a history.
    """
    options = evolve(options or Options(), keep_all=True)
    if inputs is None:
        inputs = with_local((), options.from_format, lambda _: None, warnings.warn)
    return convert(inputs, "curt", archive_place(archive), options=options, jobs=jobs, cache=cache)


def default_inputs() -> list[Path]:
    """Return what a command reads without INPUT: the user's archive, or else the agents' histories.

    Raises CurtmapError if there is neither.
    """
    return list(map(Path, archive_or_local(None, lambda _: None, warnings.warn)))


def forget(
    ids: str | Iterable[str], archive: str | os.PathLike[str] | None = None, *, undo: bool = False
) -> list[Path]:
    """Delete conversations, with their versions and subagents, and keep them out of the archive.

    Returns the deleted files, and does not ask. `archive` is a folder or zip, by default
    `default_archive()`. With `undo`, the next run may bring the conversations back.

    Raises InputError for an id that fits no conversation, and UsageError for one that fits several
    or cannot be undone; nothing has changed then. Raises OutputError if the archive is not there or
    cannot be written.
    """
    from curtmap.batch import forgetting

    listed, path = [ids] if isinstance(ids, str) else list(ids), Path(archive or default_archive())
    if undo:
        forgetting.undo(listed, path)
        return []
    plan = forgetting.forget(listed, path, lambda _: True)
    return plan.paths if plan else []


def _sink(output: Place, to: str, inputs: Inputs, options: Options) -> Sink:
    if isinstance(output, str | os.PathLike):
        return path_sink(output, registry.writer(to), options, InputPaths(inputs), lambda _: None)
    return stream_sink(
        _binary(output), registry.writer(to), options, several=False, label="the stream"
    )


def check_jobs(jobs: int | None, options: Options | None) -> None:
    if jobs is not None and jobs < 1:
        raise UsageError("jobs must be 1 or more")
    try:
        pickle.dumps(options if jobs and jobs > 1 else None)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UsageError(
            f"workers cannot import the options' converters or steps: {error}"
        ) from None


def listed_inputs(inputs: Place | Iterable[Place]) -> Inputs:
    is_one = isinstance(inputs, str | os.PathLike) or hasattr(inputs, "read")
    listed: list[Place] = [inputs] if is_one else list(inputs)  # type: ignore[list-item, arg-type]
    return [given if isinstance(given, str | os.PathLike) else _binary(given) for given in listed]


def _binary(stream: IO[bytes]) -> IO[bytes]:
    if hasattr(stream, "encoding") or not (hasattr(stream, "read") or hasattr(stream, "write")):
        raise UsageError(f"expected a path or a binary stream, not {type(stream).__name__}")
    return stream
