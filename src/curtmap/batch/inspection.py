"""Look at inputs without converting them: faults and round trips."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from attrs import evolve

from curtmap import formats
from curtmap.batch.run import Inputs, label_of
from curtmap.batch.selection import nothing_recognised
from curtmap.batch.work import read_unit
from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.spoke import Failure, PassedOver, Reading, Unit
from curtmap.inputs import values
from curtmap.inputs.files import File
from curtmap.inputs.finder import Finder
from curtmap.inputs.probe import Probe
from curtmap.options import Options
from curtmap.wire.codec import Json, loads
from curtmap.wire.differences import differences
from curtmap.wire.hooks import unstructure


class Finding(NamedTuple):
    """The verdict on one conversation."""

    source: str
    faults: list[InputError]
    reading: Reading | None = None
    canonical: bool = False
    """Whether writing it again gives the very bytes of its file."""
    differences: tuple[str, ...] = ()
    claimed_format: str | None = None
    """What a file that cannot be read says that it is."""


def _examined(inputs: Inputs, options: Options) -> Iterator[tuple[Unit, Reading | Failure]]:
    recognised = False
    for unit in Finder(options).units(inputs):
        for outcome in read_unit(unit, options):
            recognised = recognised or not isinstance(outcome, PassedOver)
            if isinstance(outcome, Reading | Failure):
                yield unit, outcome
    if not recognised:
        failure = nothing_recognised(label_of(inputs))
        yield Unit.settled(failure), failure


def validate(inputs: Inputs, options: Options) -> Iterator[Finding]:
    for unit, outcome in _examined(inputs, options):
        faults = _own_faults(unit.document, options) if unit.document else None
        if faults is None:
            faults = [outcome.error] if isinstance(outcome, Failure) else []
        yield Finding(outcome.source, faults)


def _own_faults(file: File, options: Options) -> list[InputError] | None:
    """The faults by the format's own rules, for a format that has more than we need to read it."""
    try:
        value = loads(file.read(options.max_size))
        reader = values.claimant(value, options.from_format)
        return reader.faults(value) if reader else None
    except InputError:
        return None


def verify(inputs: Inputs, via: str | None, options: Options) -> Iterator[Finding]:
    for unit, outcome in _examined(inputs, options):
        if isinstance(outcome, Failure):
            yield Finding(outcome.source, [outcome.error], claimed_format=_claimed_format(unit))
            continue
        try:
            canonical = _is_canonical(unit.document, outcome, options)
            changes = _round_trip(outcome, via, options) if via else ()
        except InputError as error:
            yield Finding(outcome.source, [error], outcome)
        else:
            yield Finding(outcome.source, [], outcome, canonical, changes)


def _claimed_format(unit: Unit) -> str | None:
    with suppress(InputError):
        if unit.document and (reader := values.expected_reader(Probe(unit.document), None)):
            return reader.name
    return None


def _written(reading: Reading, target: str, options: Options) -> bytes:
    # Read, any conversation is a .curt, and so may be written in the format that it came from.
    return formats.writer(target).write(reading._replace(format="curt"), options, Context())


def _is_canonical(file: File | None, reading: Reading, options: Options) -> bool:
    if file is None or reading.format not in formats.WRITABLE:
        return False
    return _written(reading, reading.format, options) == file.read(options.max_size)


def _round_trip(reading: Reading, via: str, options: Options) -> tuple[str, ...]:
    bundle = formats.writer(via).bundle
    data = _written(reading, via, options)
    data = bundle.opening + data + bundle.closing if bundle else data
    file = File(label=via, name="", size=len(data), opener=partial(io.BytesIO, data))
    options = evolve(options, from_format=via, max_size=max(options.max_size, len(data)))
    back: Json = None
    for unit in Finder(options).file_units(file):
        for outcome in read_unit(unit, options):
            if isinstance(outcome, Failure):
                raise outcome.error
            back = unstructure(outcome.curt) if isinstance(outcome, Reading) else back
    unread = (f"lost in reading: {notice.message}" for notice in reading.notices if notice.is_loss)
    return (*unread, *differences(unstructure(reading.curt), back, "$"))
