"""Units for the formats whose conversation is one JSON value: alone, in an array or on a line."""

from collections.abc import Iterator
from functools import partial

from curtmap import formats
from curtmap.errors import InputError, LimitError
from curtmap.files import File
from curtmap.formats.probe import Probe
from curtmap.formats.spoke import Failure, Outcome, PassedOver, Reader, Unit
from curtmap.notices import Tally
from curtmap.options import Options
from curtmap.wire import streams
from curtmap.wire.codec import Json, loads


def document_unit(probe: Probe, only: str | None, options: Options) -> Unit:
    file = probe.file
    load = partial(_read_document, file, probe.named, only, options)
    return Unit(file.label, load, file.size, file.portable, document=file)


def _read_document(
    file: File, named: bool, only: str | None, options: Options
) -> Iterator[Outcome]:
    try:
        value = loads(file.read(options.max_size))
    except InputError as error:
        if named or isinstance(error, LimitError) or expected_reader(Probe(file), only):
            raise
        yield PassedOver(file.label)
        return
    reader = claimant(value, only)
    wrapped = value.get("conversations") if isinstance(value, dict) else None
    if not reader and isinstance(wrapped, list) and (reader := bulk_claimant(wrapped, only)):
        for index, item in enumerate(wrapped):
            yield from _read_item(f"{file.label}[{index}]", reader.name, item, file, options)
    elif reader := reader or _named_reader(file, only if named else None):
        outcome = _read_value(file.label, reader, value, file, options)
        del value  # Or it would stay in memory while the outcome is written.
        yield outcome
    elif named:
        raise unknown_format(value)
    else:
        yield PassedOver(file.label)


def claimant(value: Json, only: str | None) -> Reader | None:
    return next((reader for reader in formats.readers(only) if reader.claims_value(value)), None)


def bulk_claimant(values: list[Json], only: str | None) -> Reader | None:
    reader = next(filter(None, (claimant(value, only) for value in values)), None)
    return reader if reader and reader.comes_in_bulk else None


def _named_reader(file: File, only: str | None) -> Reader | None:
    """The reader that the user or the file's name calls for, whose error is the useful one."""
    if only:
        return formats.reader(only)
    return next((r for r in formats.readers() if file.name.lower().endswith(r.suffixes)), None)


def expected_reader(probe: Probe, only: str | None) -> Reader | None:
    """The reader of a file that cannot be parsed, but says by name or content what it is."""
    for reader in formats.readers(only):
        by_content = probe.is_json and any(sign in probe.text for sign in reader.signs)
        if by_content or probe.file.name.lower().endswith(reader.suffixes):
            return reader
    return None


def unknown_format(value: Json) -> InputError:
    if isinstance(value, list) and value and (reader := claimant(value[0], None)):
        return InputError(f"an array of {reader.name} documents; each needs a file of its own")
    return InputError("JSON, but not a .curt, a vCon or any other format that curtmap reads")


def array_units(file: File, reader: Reader, options: Options) -> Iterator[Unit]:
    with file.open() as stream:
        for index, (item, size) in enumerate(streams.ArrayItems(stream, options.max_size)):
            yield item_unit(f"{file.label}[{index}]", reader, item, size, file, options)


def line_units(file: File, reader: Reader, options: Options) -> Iterator[Unit]:
    with file.open() as stream:
        for number, line in streams.lines(stream, options.max_size):
            try:
                item = loads(line)
            except InputError as error:
                item = error
            yield item_unit(f"{file.label}:{number}", reader, item, len(line), file, options)


def item_unit(
    source: str, reader: Reader, item: Json | InputError, size: int, file: File, options: Options
) -> Unit:
    if isinstance(item, InputError):
        return Unit.settled(Failure(source, item))
    needed = file if reader.needs_file(item) else None
    load = partial(_read_item, source, reader.name, item, needed, options)
    return Unit(source, load, size, portable=needed is None or file.portable, holds_data=True)


def _read_item(
    source: str, format_name: str, item: Json, file: File | None, options: Options
) -> list[Outcome]:
    try:
        return [_read_value(source, formats.reader(format_name), item, file, options)]
    except InputError as error:
        return [Failure(source, error)]


def _read_value(
    source: str, reader: Reader, value: Json, file: File | None, options: Options
) -> Outcome:
    tally = Tally()
    curt = reader.read_value(value, file, options, tally)
    return reader.outcome(source, curt, tally)
