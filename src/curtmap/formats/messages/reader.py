"""Plain message lists as an input: OpenAI's, Anthropic's and ShareGPT's."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.messages import layout, shapes
from curtmap.formats.messages.to_curt import row_to_curt
from curtmap.inputs.detect import is_our_chat_lines
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader, model_of, value_source
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, Source
from curtmap.notices import Notice
from curtmap.outcomes import PassedOver
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.curt import Envelope
from curtmap_models.messages import Row

_ID_LENGTH = 32


class MessagesReader(ValueReader):
    message_hook = "curtmap.formats.messages.messages:message_for"

    def matches(self, value: Json) -> bool:
        return shapes.is_row(value)

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if not isinstance(entry, Probe):
            return None
        if not entry.named and is_our_chat_lines(entry.file):
            # It repeats other conversations under new ids, so each night would add more copies.
            return [PassedOver(entry.file.label, (Notice("ownBundles", 1),))]
        rows = layout.rows_in(entry, context.options.max_size)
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


READER = MessagesReader()
