"""Search many conversations, and put those with hits in order."""

from collections.abc import Iterator
from functools import partial

from curtmap.analysis.search import Query, hits_in
from curtmap.batch.run import Inputs, examine_all
from curtmap.options import Options
from curtmap.outcomes import Examined
from curtmap.pipeline import Result


def searched(query: Query, inputs: Inputs, options: Options, jobs: int | None) -> Iterator[Result]:
    """Yield each outcome without its value, and then each conversation's list of hits in order.

    If nothing is found, an empty list says that a search by words would find something.
    """
    found = []
    for outcome in examine_all(inputs, partial(hits_in, query=query), options, jobs):
        if isinstance(outcome, Examined) and outcome.value:
            found.append(outcome.value)
            outcome = outcome._replace(value=None)
        yield outcome
    ranked = sorted((h for h in found if h.packed), key=lambda hits: hits.rank, reverse=True)
    for hits in ranked[: query.limit]:
        yield Examined("", hits.unpacked(), (), ())
    if found and not ranked:
        yield Examined("", [], (), ())
