"""Tell which format a file or folder is in, importing only the readers that are likely."""

import os
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

from curtmap import registry
from curtmap.context import Context
from curtmap.errors import InputError, LimitError
from curtmap.inputs import refusals
from curtmap.inputs.files import File, Folder, Stamp
from curtmap.inputs.json_reader import (
    ValueReader,
    format_of,
    member_items,
    shows_keys_of,
    value_reader,
)
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Document, Found, Source, cached
from curtmap.options import Options
from curtmap.outcomes import NoConversation, PassedOver
from curtmap.registry import Format
from curtmap.wire import streams
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

# A format's name, which is empty if no reader claims the input, and what was found.
Claim = tuple[str, Found]

_BUNDLE_HEAD_SIZE = 256


def must_not_open(name: str) -> bool:
    """Whether the name is that of some program's account or settings file."""
    if _never_opened_by_built_ins().fullmatch(name):
        return True
    return any(f.never_open and re.fullmatch(f.never_open, name) for f in registry.plug_ins())


@cache
def _never_opened_by_built_ins() -> re.Pattern[str]:
    return re.compile("|".join(f.never_open for f in registry.BUILT_IN if f.never_open))


def claim_folder(folder: Folder, context: Context) -> Claim | None:
    """Find the format that owns a store or an export. No other reader may look into it."""
    # An archive has thousands of .curt files, and they are the sign of no store.
    names = [folder.name, *(n for n in folder.names_if_readable() if not n.endswith(".curt"))]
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
        document = Document(file.label, file, file.size, file.portable, probe.named)
        return "", [cached(document, partial(document_stamp, probe))]
    return "", [PassedOver(file.label)]


def looks_like_document(probe: Probe) -> bool:
    """Whether its name and head show a .curt or a vCon. Making sure can take the whole file."""
    if probe.file.name.endswith(".curt"):
        return True
    is_named_so = any(has_suffix(probe.file.name, format_) for format_ in registry.BUILT_IN)
    return is_named_so and probe.start.startswith(b"{") and b"\n{" not in probe.start


def document_stamp(probe: Probe) -> Stamp | None:
    """Stamp all that any format may read for a document, whose own format is not yet known."""
    from curtmap.inputs.exports import stamp_with_assets
    from curtmap.inputs.stamps import stamp_of

    file = probe.file
    stamp = stamp_with_assets(file)
    for format_ in () if file.name.endswith(".curt") else registry.BUILT_IN:
        is_likely = format_.names_files and any(m in probe.text for m in format_.markers)
        if is_likely and (reader := value_reader(format_.name)):
            if reader.is_read_with_another(file):
                return None if probe.named else stamp_of(stamp, values="read with another")
            stamp = stamp_of(stamp, reader.stamp(file))
    return stamp


def _likely_formats(probe: Probe, only: str | None) -> Iterator[Format]:
    if probe.is_forced:
        yield from registry.readable(only)
        return
    if probe.first_values or not probe.text.lstrip().startswith("{"):
        for format_ in registry.readable(only):
            if (
                probe.start.startswith(format_.magic)
                or any(shows_keys_of(value, format_) for value in probe.first_values)
                or (format_.names and re.fullmatch(format_.names, probe.file.name))
            ):
                yield format_
    # The probe sees no object in an array of bare message lists, or in an empty ShareGPT row.
    if streams.opens_array(probe.text) and not probe.items and only in (None, registry.ASKED_LAST):
        yield registry.named(registry.ASKED_LAST)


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


def open_document(document: Document, options: Options) -> list[Source | NoConversation]:
    """Parse a document, and return its sources."""
    file, named, only = document.file, document.named, options.from_format
    try:
        value = loads(file.read(options.max_size))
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
    if not name:
        from curtmap.inputs.exports import manifest_refusal

        if wrapped := _wrapped_sources(value, file, only):
            return wrapped
        if refusal := manifest_refusal(value, file, named):
            raise refusal
    # The reader that the user or the file's name calls for gives the useful error.
    by_suffix = (f.name for f in registry.readable(only) if has_suffix(file.name, f))
    name = name or (only if named else None) or next(by_suffix, None)
    if name and (reader := value_reader(name)):
        if not named and reader.is_read_with_another(file):
            return []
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
    if not (name and (reader := value_reader(name)) and reader.comes_in_bulk):
        return []
    items = ((f"[{index}]", item, 0) for index, item in enumerate(listed))
    others = member_items(member for member in value.items() if member[0] != "conversations")
    found = reader.sources(chain(items, others), file)
    return [each._replace(format=name) if isinstance(each, Source) else each for each in found]


def is_our_chat_lines(file: File) -> bool:
    """Whether `curtmap jsonl` or `curtmap openai` wrote the file into its folder.

    The lines have no mark of ours, and other programs write the same, so the name must fit.
    """
    stem, extension = os.path.splitext(file.name)
    if extension != ".jsonl":
        return False
    name = re.sub(r"-\d+$", "", stem) + extension
    bundles = (registry.writer(format_).bundle for format_ in registry.READ_BACK_AS)
    return any(
        b and b.file_name == name and b.is_ours(file.head(_BUNDLE_HEAD_SIZE)) for b in bundles
    )


def lone_chat_lines(folder: Folder) -> File | None:
    """Return our file of chat lines, if the folder holds nothing else."""
    names = [name for name in folder.names() if not name.startswith(".")]
    file = folder.file(names[0]) if len(names) == 1 else None
    return file if file and is_our_chat_lines(file) else None
