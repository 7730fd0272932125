"""Tell which format a file or folder is in, importing only the readers that are likely."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from curtmap import registry
from curtmap.context import Context
from curtmap.errors import InputError, LimitError
from curtmap.inputs import exports, refusals
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader, member_items
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import Unit, stamp_of
from curtmap.interfaces import Format, Found, Source, Stamp
from curtmap.outcomes import NoConversation, PassedOver
from curtmap.wire import streams
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

# A format's name, and what its reader found.
Claim = tuple[str | None, Found]


def must_not_open(name: str) -> bool:
    return any(f.never_open and re.fullmatch(f.never_open, name) for f in registry.formats())


def claim_folder(folder: Folder, context: Context) -> Claim | None:
    """The format that owns a store or an export. No other reader may look into it."""
    names = [folder.name]
    with suppress(InputError):  # The walk reports a folder that cannot be listed.
        names += folder.names()
    for format_ in registry.readable():
        if format_.names and any(map(re.compile(format_.names).fullmatch, names)):
            found = registry.reader(format_.name).find(folder, context)
            if found is not None:
                return format_.name, found
    return None


def claim_file(probe: Probe, context: Context) -> Claim:
    file, only = probe.file, context.options.from_format
    for format_ in _likely_formats(probe, only):
        reader = registry.reader(format_.name)
        if (found := reader.find(probe, context)) is not None:
            return format_.name, found
        if isinstance(reader, ValueReader) and any(map(reader.matches, probe.first_values)):
            break
    if probe.named and (refusal := refusals.of_other_container(probe)):
        raise refusal
    if probe.is_json or probe.named or probe.is_blank or claimed_format(probe, only):
        load = partial(_open_document, file, probe.named)
        source = Source(file.label, load, file.size, file.portable, file=file)
        return None, [Unit(file.label, partial(document_stamp, probe), source)]
    return None, [PassedOver(file.label)]


def looks_like_document(probe: Probe) -> bool:
    """Whether its name and head show a .curt or a vCon. Making sure can take the whole file."""
    is_named_so = any(has_suffix(probe.file.name, format_) for format_ in registry.BUILT_IN)
    return is_named_so and probe.start.startswith(b"{") and b"\n{" not in probe.start


def document_stamp(probe: Probe) -> Stamp | None:
    """A document's format shows only when it is parsed, so this covers what any format reads."""
    file, has_downloads = probe.file, False
    if file.folder and not probe.named:
        has_downloads = refusals.has_downloads(file.folder)
    return stamp_of(exports.stamp_with_assets(file), values=has_downloads)


def _likely_formats(probe: Probe, only: str | None) -> Iterator[Format]:
    if probe.is_forced:
        yield from registry.readable(only)
    elif streams.opens_array(probe.text) and not probe.items:
        # The probe sees no object in an array of bare message lists, or in an empty ShareGPT row.
        yield from _formats_by_signs(probe, only)
        if only in (None, registry.ASKED_LAST):
            yield registry.named(registry.ASKED_LAST)
    else:
        yield from _formats_by_signs(probe, only)


def _formats_by_signs(probe: Probe, only: str | None) -> Iterator[Format]:
    if probe.first_values or not probe.text.lstrip().startswith("{"):
        for format_ in registry.readable(only):
            if (
                probe.start.startswith(format_.magic)
                or any(_has_key(value, format_) for value in probe.first_values)
                or (format_.names and re.fullmatch(format_.names, probe.file.name))
            ):
                yield format_


def _has_key(value: Json, format_: Format) -> bool:
    """A format that states no sign at all is always worth asking."""
    if not (format_.keys or format_.magic or format_.names):
        return True
    if isinstance(value, dict):
        return any(key in value for key in format_.keys)
    return isinstance(value, str) and b'"' in format_.magic


def claimed_format(probe: Probe, only: str | None) -> str | None:
    """The format that a file says it is in, by its name or its start, even if it is damaged."""
    # In UTF-16, which is refused, the markers show once the zero bytes are gone.
    text = probe.text.replace("\0", "").lstrip("\ufffd \t\r\n")
    for format_ in registry.readable(only):
        by_content = text.startswith(("{", "[", '"', "---")) and any(
            marker in text for marker in format_.markers
        )
        if by_content or has_suffix(probe.file.name, format_):
            return format_.name
    return None


def has_suffix(name: str, format_: Format) -> bool:
    return name.lower().endswith(format_.suffixes)


def _open_document(file: File, named: bool, context: Context) -> list[Source | NoConversation]:
    """Parse a file that is one JSON value, since only then its format shows."""
    only = context.options.from_format
    try:
        value = loads(file.read(context.options.max_size))
    except InputError as error:
        probe = Probe(file)
        is_transcript = ".jsonl" in file.name and not probe.lines
        if "Extra data" in error.reason and (named or is_transcript):
            first = next(filter(None, (format_of(line, None) for line in probe.lines)), None)
            raise refusals.of_several_values(probe, first, error) from None
        is_export = file.name.startswith("conversations") and ".json" in file.name
        is_damaged_export = is_export and not probe.lines
        if (
            named
            or isinstance(error, LimitError)
            or is_damaged_export
            or (only in (None, registry.ASKED_LAST) and refusals.is_damaged_message_list(probe))
            or claimed_format(probe, only)
        ):
            raise
        return [PassedOver(file.label)]
    name = format_of(value, only)
    if not name and (wrapped := _wrapped_sources(value, file, only)):
        return wrapped
    if not name and (refusal := refusals.of_download_manifest(value, file, named)):
        raise refusal
    # The reader that the user or the file's name calls for gives the useful error.
    by_suffix = (f.name for f in registry.readable(only) if has_suffix(file.name, f))
    name = name or (only if named else None) or next(by_suffix, None)
    if name and (reader := _value_reader(name)):
        return [reader.source_maker(file)(file.label, value)._replace(format=name, file=file)]
    if named:
        first = format_of(value[0], None) if isinstance(value, list) and value else None
        raise refusals.of_unknown_json(value, first)
    return [PassedOver(file.label)]


def _wrapped_sources(value: Json, file: File, only: str | None) -> list[Source | NoConversation]:
    """The sources of an object that lists conversations under the key `conversations`."""
    listed = value.get("conversations") if isinstance(value, dict) else None
    if not isinstance(listed, list):
        return []
    name = next(filter(None, (format_of(item, only) for item in listed)), None)
    if not (name and (reader := _value_reader(name)) and reader.comes_in_bulk):
        return []
    items = ((f"[{index}]", item, 0) for index, item in enumerate(listed))
    others = member_items(member for member in value.items() if member[0] != "conversations")
    found = reader.sources(chain(items, others), file)
    return [each._replace(format=name) if isinstance(each, Source) else each for each in found]


def format_of(value: Json, only: str | None) -> str | None:
    for format_ in registry.readable(only):
        reader = _value_reader(format_.name) if _has_key(value, format_) else None
        if reader and reader.matches(value):
            return format_.name
    return None


def _value_reader(name: str) -> ValueReader | None:
    reader = registry.reader(name)
    return reader if isinstance(reader, ValueReader) else None
