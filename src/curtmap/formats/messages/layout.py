"""Find the rows of a file, whichever way it holds them."""

import re
from contextlib import suppress
from itertools import islice

from curtmap.errors import InputError
from curtmap.formats.messages.shapes import has_turns, is_row, is_turn
from curtmap.inputs.files import File
from curtmap.inputs.json_reader import Items, array_items, line_items
from curtmap.inputs.probe import Probe
from curtmap.wire import streams
from curtmap.wire.reading import loads

_ARRAY_OF_ARRAYS = re.compile(r"\s*\[\s*\[")
# The first rows can be empty or damaged.
_ROWS_TO_TRY = 20


def rows_in(probe: Probe, limit: int) -> Items | None:
    """The rows, read lazily. None for another format, and for one object, which is a document."""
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
