"""Search and sum up any input, from Python."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, get_args

from curtmap.analysis.search import Hit, hits_in, newest_first
from curtmap.analysis.stats import Stats, summed
from curtmap.analysis.usage import By, usage_of
from curtmap.api import Place, check_jobs, listed_inputs, reported
from curtmap.batch.run import examine_all
from curtmap.conversation.text_search import finder_for
from curtmap.errors import InputError, UsageError
from curtmap.notices import OnNotice
from curtmap.options import Options
from curtmap.outcomes import Examined, Loaded


def search(
    text: str,
    inputs: Place | Iterable[Place],
    *,
    regex: bool = False,
    options: Options | None = None,
    jobs: int = 1,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Iterator[Hit]:
    """Find text in titles, messages, reasoning and tool calls, whatever its case and accents.

    The hits come newest conversation first, at most one for each message. `jobs` is the number of
    processes, and the other arguments are those of `read`.

    Raises what `read` does, and UsageError for an empty text or a wrong regular expression.
    """
    finder_for(text, regex)
    examine = partial(hits_in, text=text, regex=regex)
    return newest_first(_values(inputs, examine, options, jobs, on_notice, on_error))


def stats(
    inputs: Place | Iterable[Place],
    *,
    by: By = "month",
    estimate: bool = False,
    options: Options | None = None,
    jobs: int = 1,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Stats:
    """Sum up messages, tokens and cost. A message that several conversations have counts once.

    `estimate` adds list prices, and needs the extra `prices`. `jobs` is the number of processes,
    and the other arguments are those of `read`.

    Raises what `read` does, and UsageError for another `by` or a missing extra.
    """
    if by not in get_args(By):
        raise UsageError(f"by must be one of {', '.join(get_args(By))}")
    if estimate:
        from curtmap.analysis.prices import check_installed

        check_installed()
    examine = partial(usage_of, by=by, estimate=estimate)
    return summed(_values(inputs, examine, options, jobs, on_notice, on_error), by, estimate)


def _values(
    inputs: Place | Iterable[Place],
    examine: Callable[[Loaded], object],
    options: Options | None,
    jobs: int,
    on_notice: OnNotice | None,
    on_error: Callable[[InputError], object] | None,
) -> Iterator[Any]:
    check_jobs(jobs, options)
    outcomes = examine_all(listed_inputs(inputs), examine, options or Options(), jobs)
    return (o.value for o in reported(outcomes, on_notice, on_error) if isinstance(o, Examined))
