"""The work on one unit, which may happen in another process: read, select, write to bytes."""

import gc
from collections.abc import Iterator
from typing import NamedTuple

from curtmap import formats
from curtmap.context import Context
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.formats.spoke import Failure, Outcome, PassedOver, Reading, Remark, Skip, Unit
from curtmap.limits import out_of_memory
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.wire.times import milliseconds_of


class Written(NamedTuple):
    """A conversation in the output format, not yet in its place."""

    source: str
    id: str
    name_parts: tuple[str, str, str]
    data: bytes
    notices: tuple[Notice, ...]
    aliases: tuple[str, ...]


Result = Written | Failure | PassedOver | Skip | Remark


def read_unit(unit: Unit, options: Options) -> Iterator[Outcome]:
    try:
        for outcome in unit.load():
            yield _selected(outcome, options) if isinstance(outcome, Reading) else outcome
    except InputError as error:
        yield Failure(unit.source, error)
    except MemoryError:
        yield Failure(unit.source, out_of_memory())


def _selected(reading: Reading, options: Options) -> Reading | Skip:
    conversation = reading.curt.conversation
    aliases = (conversation.id, *reading.aliases)
    is_named = not options.sessions or any(alias in options.sessions for alias in aliases)
    is_recent = not options.since or conversation.updated_at >= milliseconds_of(options.since)
    if is_named and is_recent:
        return reading._replace(aliases=aliases)
    return not_selected(reading.source, aliases)


def not_selected(source: str, aliases: tuple[str, ...]) -> Skip:
    return Skip(source, (Notice("notSelected", 1),), aliases)


def convert_units(units: list[Unit], target: str, options: Options) -> list[Result]:
    results: list[Result] = []
    for unit in units:
        try:
            results.extend(
                _write(outcome, target, options) if isinstance(outcome, Reading) else outcome
                for outcome in read_unit(unit, options)
            )
        except Exception as error:  # A fault of ours, or of a hook, also costs only its own input.
            results.append(unexpected(unit, error))
        # Templates leave a few cycles that hold whole conversations. The collector counts objects,
        # not bytes, so it would come too late.
        gc.collect(0)
    return results


def unexpected(unit: Unit, error: BaseException) -> Failure:
    reason = f"could not be converted: {type(error).__name__}"
    return Failure(unit.source, InputError(reason, found=str(error)[:200]))


def _write(reading: Reading, target: str, options: Options) -> Written | Failure:
    context = Context(options)
    context._counter.extend(reading.notices)
    try:
        data = formats.writer(target).write(reading, options, context)
    except InputError as error:
        return Failure(reading.source, error)
    conversation = reading.curt.conversation
    parts = name_parts(conversation)
    return Written(
        reading.source, conversation.id, parts, data, context._counter.notices(), reading.aliases
    )
