""".curt as an input and an output."""

from curtmap.context import Context
from curtmap.conversation.document import as_archived, curt_bytes, parse_curt
from curtmap.converters import wire_converter
from curtmap.errors import InputError
from curtmap.inputs.json_reader import ValueReader, model_of
from curtmap.wire.hooks import are_surely_valid, unstructure
from curtmap.wire.javascript import dump_tabbed
from curtmap.wire.values import MAX_DEPTH, Json
from curtmap.writing import Archived, ArchiveWriter
from curtmap_models.curt import Envelope


class CurtReader(ValueReader):
    comes_in_bulk = False

    def matches(self, value: Json) -> bool:
        return isinstance(value, dict) and "curt" in value

    def read(self, value: Json, context: Context) -> Envelope:
        return model_of(value, Envelope, context)


class CurtWriter(ArchiveWriter):
    name = "curt"
    extensions = (".curt",)

    def write(self, curt: Envelope, context: Context) -> bytes:
        data = self.rewrite(curt, context)
        is_shallow = b"\t" * MAX_DEPTH not in data  # Its depth shows in its indentation.
        if is_shallow and not context.options.converters and are_surely_valid([curt], Envelope):
            return data
        try:
            parse_curt(data)
        except InputError as error:
            error.reason = f"the result would not be valid .curt: {error.reason}"
            raise
        return data

    def rewrite(self, original: Envelope, context: Context) -> bytes:
        if not context.options.converters:
            return curt_bytes(original)
        return dump_tabbed(unstructure(original, wire_converter(context.options)))

    def read_back(self, data: bytes) -> Archived:
        return as_archived(parse_curt(data), data)


READER = CurtReader()
WRITER = CurtWriter()
