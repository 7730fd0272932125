"""Plain message lists as an input: OpenAI's, Anthropic's and ShareGPT's."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.messages.shapes import has_turns, is_row, is_turn
from curtmap.formats.messages.to_curt import row_to_curt
from curtmap.inputs.detect import is_our_chat_lines
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import (
    Items,
    ValueReader,
    array_items,
    line_items,
    model_of,
    value_source,
)
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, Source
from curtmap.notices import Notice
from curtmap.outcomes import PassedOver
from curtmap.wire import streams
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.curt import Envelope
from curtmap_models.messages import Row

_ID_LENGTH = 32

_ARRAY_OF_ARRAYS = re.compile(r"\s*\[\s*\[")
# The first rows can be empty or damaged.
_ROWS_TO_TRY = 20


class MessagesReader(ValueReader):
    message_hook = "curtmap.formats.messages.messages:message_for"

    def matches(self, value: Json) -> bool:
        return is_row(value)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not isinstance(entry, Probe):
            return None
        if not entry.named and is_our_chat_lines(entry.file):
            # It repeats other conversations under new ids, so each night would add more copies.
            return [PassedOver(entry.file.label, (Notice("ownBundles", 1),))]
        rows = _rows_in(entry, context.options.max_size)
        return None if rows is None else [self.group(rows, entry.file)]

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        """A row's id comes from its content alone, so moving the row or the file keeps it.

        Equal rows of a file are numbered, so that an archive has as many as the file.
        """
        copies: Counter[str] = Counter()

        def source_of(label: str, value: Json) -> Source:
            row = {"messages": value} if isinstance(value, list) else value
            id_ = digest(_without_padding(row))[:_ID_LENGTH]
            copies[id_] += 1
            if copies[id_] > 1:
                id_ = digest([id_, copies[id_]])[:_ID_LENGTH]
            return value_source(label, row, partial(_read_row, id_), id_)

        return source_of


def _read_row(id_: str, value: Json, context: Context) -> Envelope:
    row = model_of(value, Row, context)
    if row.messages is None and row.conversations is None:
        raise InputError("expected an array of messages", path="$.messages")
    return row_to_curt(row, id_, context)


def _without_padding(row: Json) -> Json:
    """Tools for tables give each row and message a null for each member that only others have."""
    if not isinstance(row, dict):
        return row
    return {
        key: list(map(_without_nulls, member)) if isinstance(member, list) else member
        for key, member in _without_nulls(row).items()
    }


def _without_nulls(value: Json) -> Json:
    if not isinstance(value, dict):
        return value
    return {key: member for key, member in value.items() if member is not None}


def _rows_in(probe: Probe, limit: int) -> Items | None:
    """Return the rows, read lazily. Return None for another format, and for a single object."""
    file = probe.file
    if any(map(is_row, probe.items)):
        return array_items(file, limit)
    if any(map(is_row, probe.lines)):
        return line_items(file, limit)
    if _ARRAY_OF_ARRAYS.match(probe.text):
        return array_items(file, limit) if _has_row(array_items(file, limit)) else None
    # The probe takes `{"conversations": [` for the start of an array too, and then sees no lines.
    if streams.opens_array(probe.text) and (has_turns(probe.items) or not probe.items):
        if _has_row_after_first_line(probe, limit):
            return line_items(file, limit)
        is_bare = probe.start.startswith(b"[") and probe.items
        return _whole_file(file, limit) if is_bare else None
    # Many programs log a message a line, so a file that was only met in a folder is left alone.
    if probe.named and len(probe.lines) > 1 and all(map(is_turn, probe.lines)):
        return _lines_as_one_row(file, limit)
    if probe.is_forced and probe.first_values:
        return (array_items if probe.items else line_items)(file, limit)
    return None


def _has_row(items: Items) -> bool:
    with suppress(InputError):
        return any(is_row(item) for _, item, _ in islice(items, _ROWS_TO_TRY))
    return False


def _has_row_after_first_line(probe: Probe, limit: int) -> bool:
    if probe.text.lstrip().partition("\n")[0].rstrip().endswith(("[", "{")):
        return False  # It is pretty-printed.
    with suppress(InputError), probe.file.open() as stream:
        for _, line in islice(streams.lines(stream, limit), 1, _ROWS_TO_TRY):
            with suppress(InputError):
                if is_row(loads(line)):
                    return True
    return False


def _whole_file(file: File, limit: int) -> Items:
    data = file.read(limit)
    yield "", loads(data), len(data)


def _lines_as_one_row(file: File, limit: int) -> Items:
    data, turns = file.read(limit), []
    for number, line in enumerate(data.split(b"\n"), 1):
        try:
            turns += [loads(line)] if line.strip() else []
        except InputError as error:
            yield f":{number}", error, len(line)
    yield "", turns, len(data)


READER = MessagesReader()
