"""Look at inputs without converting them: faults and round trips."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from attrs import evolve

from curtmap import pipeline, registry
from curtmap.batch.checks import nothing_recognised
from curtmap.batch.run import Inputs, label_of_all
from curtmap.context import Context, take_notices, tally_of
from curtmap.errors import InputError
from curtmap.formats.vcon.api import SignatureVerdict, check_keys, verdict_in
from curtmap.inputs.detect import claimed_format
from curtmap.inputs.files import File
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import ReadConversation, Source, Work
from curtmap.inputs.walk import Walk
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import Failure, Loaded, NoConversation, PassedOver
from curtmap.wire.differences import differences
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json


class Finding(NamedTuple):
    """The verdict on one conversation."""

    source: str
    faults: list[InputError]
    loaded: Loaded | None = None
    canonical: bool = False
    """Whether writing it again gives the very bytes of its file."""
    differences: tuple[str, ...] = ()
    claimed_format: str | None = None
    """What a file that cannot be read says that it is."""
    notices: tuple[Notice, ...] = ()

    @property
    def signature(self) -> SignatureVerdict | None:
        """None unless it is a signed vCon."""
        return verdict_in(self.notices)

    @property
    def is_valid(self) -> bool:
        return not self.faults and not (self.signature and self.signature.status == "broken")


def _identified(
    inputs: Inputs, options: Options
) -> Iterator[tuple[Source | NoConversation, File | None]]:
    """Yield each source or outcome with its file, or a failure if nothing is recognised."""
    check_keys(options)
    recognised = False
    for job in Walk(options).sources(inputs):
        assert isinstance(job, Work | NoConversation)
        for found in pipeline.identify(job, options) if isinstance(job, Work) else [job]:
            recognised = recognised or not isinstance(found, PassedOver)
            if options.trust and isinstance(found, Source) and found.format != "vcon":
                found = Failure(found.label, InputError("refused by --trust: not a signed vCon"))
            owner = found if isinstance(found, Source) else job
            yield found, owner.file if isinstance(owner, Work) else None
    if not recognised:
        yield nothing_recognised(label_of_all(inputs)), None


def validate(inputs: Inputs, options: Options, any_version: bool = False) -> Iterator[Finding]:
    for source, _ in _identified(inputs, options):
        if isinstance(source, Source) and source.validate:
            context = Context(options)
            try:
                faults = source.validate(context, any_version)
            except InputError as error:
                faults = [error]
            yield Finding(source.label, faults, notices=take_notices(context))
            continue
        for outcome in pipeline.read(source, options):
            if isinstance(outcome, Loaded | Failure):
                faults = [outcome.error] if isinstance(outcome, Failure) else []
                yield Finding(outcome.source, faults)


def verify(inputs: Inputs, via: str | None, options: Options) -> Iterator[Finding]:
    for source, file in _identified(inputs, options):
        # A failure has no notices, but the verdict on its signature must still be said.
        noted: list[Notice] = []
        if isinstance(source, Source):
            source = source._replace(load=partial(_load_and_keep_notices, source, noted))
        for outcome in pipeline.read(source, options):
            if isinstance(outcome, Failure):
                claimed = _claimed(file)
                yield Finding(
                    outcome.source, [outcome.error], claimed_format=claimed, notices=tuple(noted)
                )
            elif isinstance(outcome, Loaded):
                finding = _verified(outcome, file, via, options)
                yield finding._replace(notices=outcome.notices)


def _load_and_keep_notices(
    source: Source, noted: list[Notice], context: Context
) -> Iterable[ReadConversation]:
    try:
        return source.load(context)
    finally:
        noted.extend(tally_of(context).counter.notices())


def _claimed(file: File | None) -> str | None:
    with suppress(InputError):
        return claimed_format(Probe(file), None) if file else None
    return None


def _verified(loaded: Loaded, file: File | None, via: str | None, options: Options) -> Finding:
    try:
        canonical = False
        if file and registry.named(loaded.format).writer:
            written = registry.writer(loaded.format).write(loaded.curt, Context(options))
            canonical = written == file.read(options.max_size)
        changes = _round_trip(loaded, via, options) if via else ()
    except InputError as error:
        return Finding(loaded.source, [error], loaded)
    return Finding(loaded.source, [], loaded, canonical, changes)


def _round_trip(loaded: Loaded, via: str, options: Options) -> tuple[str, ...]:
    writer = registry.writer(via)
    data = writer.write(loaded.curt, Context(options))
    data = writer.bundle.opening + data + writer.bundle.closing if writer.bundle else data
    file = File(label=via, name="", size=len(data), opener=partial(io.BytesIO, data))
    # What was just written is unsigned, whatever the input was.
    options = evolve(options, from_format=via, max_size=max(options.max_size, len(data)), trust=())
    back: Json = None
    for source in Walk(options).file(file):
        for outcome in pipeline.read(source, options):
            if isinstance(outcome, Failure):
                raise outcome.error
            back = unstructure(outcome.curt) if isinstance(outcome, Loaded) else back
    unread = (f"lost in reading: {notice.message}" for notice in loaded.notices if notice.is_loss)
    return (*unread, *differences(unstructure(loaded.curt), back, "$"))
