"""Units for the formats whose conversation is one JSON value: alone, in an array or on a line."""

from collections.abc import Iterator
from functools import partial

from curtmap import formats
from curtmap.context import Context
from curtmap.errors import InputError, LimitError
from curtmap.formats.spoke import Attached, Failure, Outcome, PassedOver, Reader, Unit
from curtmap.inputs.files import File
from curtmap.inputs.probe import Probe
from curtmap.options import Options
from curtmap.wire import streams
from curtmap.wire.codec import Json, loads

# Each item's place in its file, its value or why it has none, and its size.
Items = Iterator[tuple[str, Json | InputError, int]]
_TYPICAL_ROW_SIZE = 16_384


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
        items = ((f"[{index}]", item, 0) for index, item in enumerate(wrapped))
        for unit in item_units(items, file, reader, options):
            yield from unit.load()
    elif not reader and (refusal := _refusal(value, file, named)):
        raise refusal
    elif reader := reader or _named_reader(file, named, only):
        outcome = _read_value(
            file.label, reader, value, reader.attachment_finder(file)(value), options
        )
        del value  # Or it would stay in memory while the outcome is written.
        yield outcome
    elif named:
        raise unknown_format(value)
    else:
        yield PassedOver(file.label)


def _refusal(value: Json, file: File, named: bool) -> InputError | None:
    return next(filter(None, (r.refusal(value, file, named) for r in formats.readers())), None)


def claimant(value: Json, only: str | None) -> Reader | None:
    return next((reader for reader in formats.readers(only) if reader.claims_value(value)), None)


def bulk_claimant(values: list[Json], only: str | None) -> Reader | None:
    reader = next(filter(None, (claimant(value, only) for value in values)), None)
    return reader if reader and reader.comes_in_bulk else None


def _named_reader(file: File, named: bool, only: str | None) -> Reader | None:
    """The reader that the user or the file's name calls for, whose error is the useful one."""
    if named and only:
        return formats.reader(only)
    return next((r for r in formats.readers(only) if r.has_its_suffix(file.name)), None)


def expected_reader(probe: Probe, only: str | None) -> Reader | None:
    """The reader of a file that cannot be parsed, but says by name or content what it is."""
    for reader in formats.readers(only):
        by_content = probe.is_json and any(sign in probe.text for sign in reader.signs)
        if by_content or reader.has_its_suffix(probe.file.name):
            return reader
    return None


def unknown_format(value: Json) -> InputError:
    if value == []:
        return InputError("an empty array: there is no conversation in it")
    if isinstance(value, list) and (reader := claimant(value[0], None)):
        return InputError(f"an array of {reader.name} documents; each needs a file of its own")
    return InputError("JSON, but not a .curt, a vCon or any other format that curtmap reads")


def items_of(probe: Probe, reader: Reader, options: Options) -> Items | None:
    """The values of a file that holds many, or None if it is one document."""
    if (rows := reader.file_values(probe.file, options)) is not None:
        return ((f"[{index}]", row, _TYPICAL_ROW_SIZE) for index, row in enumerate(rows))
    if probe.items:
        return _array_items(probe.file, options.max_size)
    return _line_items(probe.file, options.max_size) if probe.lines else None


def _array_items(file: File, limit: int) -> Items:
    with file.open() as stream:
        for index, (item, size) in enumerate(streams.ArrayItems(stream, limit)):
            yield f"[{index}]", item, size


def _line_items(file: File, limit: int) -> Items:
    with file.open() as stream:
        for number, line in streams.lines(stream, limit):
            try:
                item = loads(line)
            except InputError as error:
                item = error
            yield f":{number}", item, len(line)


def item_units(items: Items, file: File, reader: Reader, options: Options) -> Iterator[Unit]:
    find_attached = reader.attachment_finder(file)
    for place, item, size in items:
        source = file.label + place
        if isinstance(item, InputError):
            yield Unit.settled(Failure(source, item))
            continue
        attached = find_attached(item)
        load = partial(_read_item, source, reader, item, attached, options)
        portable = all(file.portable for file in attached.values())
        yield Unit(source, load, size, portable, holds_data=True)


def _read_item(
    source: str, reader: Reader, item: Json, attached: Attached, options: Options
) -> list[Outcome]:
    try:
        return [_read_value(source, reader, item, attached, options)]
    except InputError as error:
        return [Failure(source, error)]


def _read_value(
    source: str, reader: Reader, value: Json, attached: Attached, options: Options
) -> Outcome:
    context = Context(options)
    curt = reader.read_value(value, attached, options, context)
    return reader.outcome(source, curt, context)
