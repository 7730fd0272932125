"""The rules that concern a batch's outcomes together, not one at a time."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from curtmap import selection
from curtmap.errors import InputError, UsageError
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import (
    BatchNotices,
    Examined,
    Failure,
    Loaded,
    NoConversation,
    PassedOver,
    Serialized,
    Skipped,
    Unchanged,
)
from curtmap.pipeline import Result
from curtmap.wire.writing import dumps

WHOLE_RUN = ""
"""The source of notices that belong to no input."""
Event = TypeVar("Event", Loaded | NoConversation, Result)


def checked(outcomes: Iterable[Event], label: str | None, options: Options) -> Iterator[Event]:
    """Apply the rules, and at the end note each text to redact that no conversation had."""
    unmatched, is_known = set(options.redact_text), False
    for outcome in _sampled(outcomes, label, options):
        if isinstance(outcome, Unchanged):
            unmatched.clear()  # It may have them, and the run that read it has told.
        elif isinstance(outcome, Loaded | Serialized | Examined) and outcome.removed is not None:
            unmatched, is_known = unmatched - outcome.removed.own_texts, True
        yield outcome
    if unmatched and is_known:
        numbers = [f"no.{n}" for n, text in enumerate(options.redact_text, 1) if text in unmatched]
        yield BatchNotices(WHOLE_RUN, (Notice("ownTextUnmatched", len(numbers), tuple(numbers)),))


def _sampled(outcomes: Iterable[Event], label: str | None, options: Options) -> Iterator[Event]:
    """Stop at the sample's size. Fail if nothing was recognised, or a wanted id was not there."""
    unseen = dict.fromkeys(options.sessions)
    conversations, recognised = 0, False
    for outcome in _with_wanted_ids(outcomes, unseen, options) if unseen else outcomes:
        recognised = recognised or not isinstance(outcome, PassedOver)
        if conversations != options.sample:
            yield outcome
            conversations += isinstance(outcome, Loaded | Serialized | Examined)
        if conversations == options.sample and not unseen:
            return
    if label and not recognised:
        yield nothing_recognised(label)
    for wanted in unseen:
        error = InputError("no conversation has the wanted id", found=dumps(wanted))
        yield Failure(label or "the conversations", error)


def _with_wanted_ids(
    outcomes: Iterable[Event], unseen: dict[str, None], options: Options
) -> Iterator[Event]:
    """Hold conversations back until each wanted id is sure, and remove those found from `unseen`.

    A whole id is sure once it is seen, and a part of one only at the end of the inputs.
    """
    ids, known = set(options.sessions), set[selection.Aliases]()
    held: list[Event] = []

    def settled(outcome: Event) -> Event:
        if isinstance(outcome, Loaded | Serialized | Examined) and ids.isdisjoint(outcome.aliases):
            return Skipped.because("notSelected", outcome.source, outcome.aliases)
        return outcome

    for outcome in outcomes:
        held.append(outcome)
        if unseen and isinstance(outcome, Loaded | Serialized | Examined | Skipped):
            known.update(filter(None, [outcome.aliases]))
            for alias in outcome.aliases:
                unseen.pop(alias, None)
        if not unseen:
            yield from map(settled, held)
            held.clear()
    for wanted in list(unseen):
        if (id_ := selection.resolve_id(wanted, known, options)) is not None:
            ids.add(id_)
            del unseen[wanted]
    yield from map(settled, held)


def nothing_recognised(label: str) -> Failure:
    return Failure(label, InputError("nothing here is in a format that curtmap reads"))


def at_most_one(results: Iterable[Result], options: Options) -> Iterator[Result]:
    """Hold a conversation back until it is sure to be the only one."""
    held = None
    for result in results:
        if not isinstance(result, Serialized):
            yield result
        elif held and _is_named(held, options) and not _is_named(result, options):
            # A session's id finds all its conversations, but it is the first one's own.
            yield Skipped.because("notSelected", result.source, result.aliases)
        elif held and held.id == result.id and options.sessions:
            older, held = sorted((held, result), key=lambda each: age(each.updated_at, each.source))
            yield Skipped.because("newerVersionTaken", older.source, older.aliases)
        elif held:
            raise UsageError(
                "there are several conversations: name a folder or a zip with -o, "
                "choose one with --session, or pass --stdout"
            )
        else:
            held = result
    if held:
        yield held


def age(updated_at: float, source: str) -> tuple[float, int, str]:
    """Order versions by their time, and then by the number in their files' names."""
    return updated_at, len(source), source


def _is_named(result: Serialized, options: Options) -> bool:
    """Whether `--session` names this conversation by its own id."""
    id_, *others = result.aliases
    return id_ in options.sessions or any(
        selection.fits_id(wanted, id_)
        and not any(other != id_ and selection.fits_id(wanted, other) for other in others)
        for wanted in options.sessions
    )
