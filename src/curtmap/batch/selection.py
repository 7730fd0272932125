"""The rules that concern a batch's outcomes together, not one at a time."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from curtmap.batch.work import Result, Written, not_selected
from curtmap.errors import InputError, UsageError
from curtmap.formats.spoke import Failure, Outcome, PassedOver, Reading, Skip
from curtmap.options import Options
from curtmap.wire.codec import dumps

Event = TypeVar("Event", Outcome, Result)


def checked(outcomes: Iterable[Event], label: str, options: Options) -> Iterator[Event]:
    """Stop at the sample's size. Fail if nothing was recognised, or a wanted id was not there."""
    unseen = dict.fromkeys(options.sessions)
    conversations, recognised = 0, False
    for outcome in outcomes:
        recognised = recognised or not isinstance(outcome, PassedOver)
        if unseen and isinstance(outcome, Reading | Written | Skip):
            for alias in outcome.aliases:
                unseen.pop(alias, None)
        if conversations != options.sample:
            yield outcome
            conversations += isinstance(outcome, Reading | Written)
        if conversations == options.sample and not unseen:
            return
    if not recognised:
        yield nothing_recognised(label)
    for wanted in unseen:
        yield Failure(label, InputError("no conversation has the wanted id", found=dumps(wanted)))


def nothing_recognised(label: str) -> Failure:
    return Failure(label, InputError("nothing here is in a format that curtmap reads"))


def at_most_one(results: Iterable[Result], options: Options) -> Iterator[Result]:
    """Hold a conversation back until it is sure to be the only one."""
    held = None
    for result in results:
        if not isinstance(result, Written):
            yield result
        elif held and held.id in options.sessions and result.id not in options.sessions:
            # A session's id finds all its conversations, but it is the first one's own.
            yield not_selected(result.source, result.aliases)
        elif held:
            raise UsageError(
                "there are several conversations: name a folder or a zip with -o, "
                "choose one with --session, or pass --stdout"
            )
        else:
            held = result
    if held:
        yield held
