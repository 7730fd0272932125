"""Find the whole ids that `--session` means, in a pass of its own over the inputs."""

from attrs import evolve

from curtmap import selection
from curtmap.batch.run import Inputs, examine_all
from curtmap.conversation import fields
from curtmap.options import Options
from curtmap.outcomes import Examined, Loaded


def resolve_ids(
    inputs: Inputs, options: Options, *, with_subagents: bool = False, jobs: int | None = None
) -> list[str]:
    """Return the whole id for each of `options.sessions`, and then those of their subagents.

    An id that fits nothing is returned as it is. Raises UsageError if one fits several.
    """
    # Without the steps and the redacting, which could change an id.
    plain = evolve(
        options, steps=(), redact=False, redact_personal=False, redact_text=(), omit=(), sample=None
    )
    outcomes = examine_all(inputs, _leader_of, evolve(plain, sessions=()), jobs)
    known: list[selection.Aliases] = []
    followers: dict[str | None, list[str]] = {}
    for outcome in outcomes:
        known += filter(None, [getattr(outcome, "aliases", ())])
        if isinstance(outcome, Examined):
            followers.setdefault(outcome.value, []).append(outcome.aliases[0])
    ids = [selection.resolve_id(wanted, known, options) or wanted for wanted in options.sessions]
    if with_subagents:
        leaders = [aliases[0] for aliases in known if not set(ids).isdisjoint(aliases)]
        for leader in leaders:  # The list grows, since a subagent can have its own.
            found = followers.pop(leader, [])
            leaders += found
            ids += found
    return list(dict.fromkeys(ids))


def _leader_of(loaded: Loaded) -> str | None:
    return fields.leader_id(loaded.curt.conversation)
