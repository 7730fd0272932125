"""Find the one conversation that an id names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from attrs import evolve

from curtmap.batch.checks import age
from curtmap.batch.run import Inputs, examine_all
from curtmap.errors import InputError, UsageError
from curtmap.inputs.sources import Job, Work
from curtmap.options import Options
from curtmap.outcomes import Loaded, Skipped
from curtmap.pipeline import Result
from curtmap.selection import fits_id

# How our own files begin.
_ID_AT_START = re.compile(rb'\{[^{]*"conversation": \{\s*"id": "([\w.:@-]+)",')


def fitting(wanted: str, inputs: Inputs, options: Options, jobs: int | None) -> Iterator[Result]:
    """Read the conversations that an id may name. Each value is a `Loaded`."""
    if not wanted.strip():
        raise UsageError("the id is empty")
    options = evolve(options, sessions=(wanted,))
    results = examine_all(
        inputs, _without_original, options, jobs, sift=partial(_unless_another, wanted)
    )
    # That the others were not chosen goes without saying.
    return (
        r for r in results if not (isinstance(r, Skipped) and r.notices[0].code == "notSelected")
    )


def _without_original(loaded: Loaded) -> Loaded:
    return loaded._replace(original=None)


def _unless_another(wanted: str, job: Job) -> Job:
    """Skip a .curt file whose first lines give another id, so that it is never parsed."""
    if isinstance(job, Work) and job.file and job.file.name.endswith(".curt"):
        with suppress(InputError):  # Reading it will report that.
            if found := _ID_AT_START.match(job.file.head(1024)):
                id_ = found[1].decode()
                if not (fits_id(wanted, id_) or wanted.startswith(id_)):
                    return Skipped.because("notSelected", job.label, ())
    return job


def newest(wanted: str, found: Iterable[Loaded]) -> tuple[Loaded, int] | None:
    """Return the newest version of the conversation, and how many versions there are.

    Raises UsageError, with their ids, if the id fits several conversations.
    """
    by_id: dict[str, list[Loaded]] = {}
    for loaded in found:
        by_id.setdefault(loaded.aliases[0], []).append(loaded)
    # A session's id also finds its branches and subagents, whose own ids are longer.
    own = min((id_ for id_ in by_id if fits_id(wanted, id_)), key=len, default=None)
    groups = list(by_id.values()) if own is None else [by_id[own]]
    if len(groups) > 1:
        listed = ", ".join(group[0].curt.conversation.id for group in groups)
        raise UsageError(f"the id fits {len(groups)} conversations: {listed}")
    if not groups:
        return None
    last = max(groups[0], key=lambda each: age(each.curt.conversation.updated_at, each.source))
    return last, len(groups[0])
