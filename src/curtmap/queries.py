"""Search, show, resume and sum up any input, from Python."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import tzinfo
from functools import partial
from typing import Any, Literal

from curtmap.analysis.search import Hit, Query
from curtmap.analysis.stats import By, Stats, grouping_for, summed
from curtmap.analysis.transcript import View, render
from curtmap.analysis.usage import usage_of
from curtmap.api import Place, check_jobs, listed_inputs, reported
from curtmap.batch.finding import fitting, newest
from curtmap.batch.index_parts import USAGE
from curtmap.batch.resuming import Resumed, write_session
from curtmap.batch.run import examine_all
from curtmap.batch.searching import searched
from curtmap.errors import InputError
from curtmap.notices import NoticeCounter, OnNotice
from curtmap.options import Options, StrPath
from curtmap.outcomes import Examined


def search(
    text: str,
    inputs: Place | Iterable[Place],
    *,
    regex: bool = False,
    words: bool = False,
    limit: int | None = None,
    options: Options | None = None,
    jobs: int = 1,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Iterator[Hit]:
    """Find text in titles, messages, reasoning and tool calls, whatever its case and accents.

    The hits come newest conversation first, at most one for each message. `words` finds the
    conversations that have all the words or quoted phrases, best first, and gives the three best
    hits of each. `limit` keeps that many conversations. `jobs` is the number of processes, and the
    other arguments are those of `read`.

    Raises what `read` does, and UsageError for an empty text, a wrong regular expression, `regex`
    with `words`, or a limit below 1.
    """
    query = Query(text, regex, words, limit)
    query.check()
    check_jobs(jobs, options)
    outcomes = searched(query, listed_inputs(inputs), options or Options(), jobs)
    return (hit for hits in _values(outcomes, on_notice, on_error) for hit in hits or ())


def show(
    id: str,
    inputs: Place | Iterable[Place],
    *,
    results: bool = False,
    reasoning: bool = False,
    around: int | str | None = None,
    max_chars: int | None = None,
    offset: int | None = None,
    options: Options | None = None,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> str:
    """Return one conversation as clean text, by its id or a unique beginning or end of that.

    `results` shows tool calls and their results whole, and `reasoning` adds the model's. `around`
    keeps the turns around one message, by its number or id. A text that `max_chars` cuts ends with
    the `offset` from which to read on. The other arguments are those of `read`.

    Raises what `read` does, InputError if no conversation has the id, and UsageError if several
    have it, or for a message or an offset that is not there.
    """
    view = View(
        results=results, reasoning=reasoning, around=around, max_chars=max_chars, offset=offset
    )
    outcomes = fitting(id, listed_inputs(inputs), options or Options(), jobs=1)
    if not (chosen := newest(id, _values(outcomes, on_notice, on_error))):
        raise InputError("no conversation has the wanted id")
    return render(chosen[0], view, chosen[1])


def resume(
    id: str,
    inputs: Place | Iterable[Place],
    to: Literal["claude-code", "codex"],
    *,
    cwd: StrPath | None = None,
    output: StrPath | None = None,
    max_chars: int | None = None,
    dry_run: bool = False,
    options: Options | None = None,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Resumed:
    """Write one conversation as a new session of the agent `to`, which is not started.

    The session belongs to `cwd`, by default the current folder. `output` stands in for the agent's
    own folder. Past `max_chars`, by default 400,000, the conversation is shortened. The other
    arguments are those of `show`.

    Raises what `show` does, UsageError for another agent or a `cwd` that is no folder, InputError
    if there is no prompt or reply, and OutputError if the session cannot be written.
    """
    options = options or Options()
    outcomes = fitting(id, listed_inputs(inputs), options, jobs=1)
    if not (chosen := newest(id, _values(outcomes, on_notice, on_error))):
        raise InputError("no conversation has the wanted id")
    session = write_session(*chosen, options, to, cwd, output, max_chars, dry_run)
    NoticeCounter(session.notices).send(on_notice)
    return session


def stats(
    inputs: Place | Iterable[Place],
    *,
    by: By | Sequence[By] = "month",
    timezone: str | tzinfo | None = None,
    estimate: bool = False,
    options: Options | None = None,
    jobs: int = 1,
    on_notice: OnNotice | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Stats:
    """Sum up messages, tokens and cost. A message that several conversations have counts once.

    `by` is one kind of row, or two. The dates of the options select messages, not conversations.
    Those dates and the rows are in `timezone`, by default UTC. `estimate` adds list prices, and
    needs the extra `prices`. `jobs` is the number of processes, and the other arguments are those
    of `read`.

    Raises what `read` does, and UsageError for another `by`, an unknown zone or a missing extra.
    """
    grouping, options = grouping_for(by, timezone, options or Options())
    if estimate:
        from curtmap.analysis.prices import check_installed

        check_installed()
    check_jobs(jobs, options)
    outcomes = examine_all(
        listed_inputs(inputs), partial(usage_of, estimate=estimate), options, jobs, USAGE
    )
    return summed(_values(outcomes, on_notice, on_error), grouping, estimate)


def _values(
    outcomes: Iterable[Any],
    on_notice: OnNotice | None,
    on_error: Callable[[InputError], object] | None,
) -> Iterator[Any]:
    return (o.value for o in reported(outcomes, on_notice, on_error) if isinstance(o, Examined))
