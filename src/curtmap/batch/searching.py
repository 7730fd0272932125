"""Search many conversations, and put those with hits in order."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from curtmap import pipeline
from curtmap.analysis.search import Hits, Query, hits_in, score_of
from curtmap.batch.recall import MustRead, Recall
from curtmap.batch.run import Inputs, examine_all
from curtmap.inputs.sources import Job
from curtmap.options import Options
from curtmap.outcomes import Examined, Failure
from curtmap.pipeline import Result

if TYPE_CHECKING:
    from curtmap.archive.index import Row

# Such a file can still be read after the walk has passed it, unlike one in a zip or a database.
_PLAIN_FILES = (".curt", ".vcon", ".jsonl", ".md")


class _Unread(NamedTuple):
    """A conversation that the index has ranked. It is read only if the limit leaves room for it."""

    rank: tuple[float, float]
    jobs: Iterable[Job]


def searched(query: Query, inputs: Inputs, options: Options, jobs: int | None) -> Iterator[Result]:
    """Yield each outcome without its value, and then each conversation's list of hits in order.

    If nothing is found, an empty list says that a search by words would find something.
    """
    look = partial(hits_in, query=query)
    recall = Recall(
        partial(_recalled, query, query.terms), ["said"] * bool(query.limit), query.text
    )
    found: list[Hits | _Unread] = []
    for outcome in examine_all(inputs, look, options, jobs, None if query.regex else recall):
        if isinstance(outcome, Examined) and outcome.value:
            found.append(outcome.value)
            outcome = outcome._replace(value=None)
        yield outcome
    count, has_words = 0, False
    for each in sorted(found, key=lambda each: each.rank, reverse=True):
        hits = each if isinstance(each, Hits) else None
        for job in each.jobs if isinstance(each, _Unread) else ():
            for result in pipeline.examine(job, look, options):
                hits = result.value if isinstance(result, Examined) else hits
                if isinstance(result, Failure):
                    yield result
        has_words = has_words or bool(hits)
        if hits and hits.packed:
            yield Examined("", hits.unpacked(), (), ())
            if (count := count + 1) == query.limit:
                return
    if has_words and not count:
        yield Examined("", [], (), ())


def _recalled(
    query: Query, terms: list[str], row: "Row", source: str, jobs: Iterable[Job]
) -> _Unread | None:
    if not row.may_match:
        return None
    if not (query.limit and jobs and source.endswith(_PLAIN_FILES) and os.path.isfile(source)):
        raise MustRead
    updated_at, _, said = row.part("said").partition(b"\n")
    return _Unread((score_of(said, terms) if query.words else 0, float(updated_at)), jobs)
