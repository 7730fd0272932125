""".curt as an input and an output."""

from curtmap.context import Context
from curtmap.conversation.document import MESSAGE_CORE, curt_bytes, outer_members, parse_curt
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.formats.spoke import Attached, Reader, Reading, Snapshot, Writer
from curtmap.options import Options
from curtmap.wire.codec import Json, digest
from curtmap.wire.hooks import count_members, structure, unstructure
from curtmap_models.curt import Envelope


class CurtReader(Reader):
    name = "curt"
    suffixes = (".curt",)
    signs = ('"curtis-conversation"',)

    def claims_value(self, value: Json) -> bool:
        return isinstance(value, dict) and "curt" in value

    def read_value(
        self, value: Json, attached: Attached, options: Options, context: Context
    ) -> Envelope:
        return structure(value, Envelope)


class CurtWriter(Writer):
    name = "curt"
    extensions = (".curt",)

    def write(self, reading: Reading, options: Options, context: Context) -> bytes:
        data = curt_bytes(reading.curt)
        if reading.format != self.name:
            try:
                parse_curt(data)
            except InputError as error:
                error.reason = f"the result would not be valid .curt: {error.reason}"
                raise
        return data

    def snapshot_of(self, data: bytes) -> Snapshot:
        return snapshot_of(parse_curt(data))


def snapshot_of(curt: Envelope, also: Json = None) -> Snapshot:
    """The snapshot of a conversation. `also` is what its file holds besides the conversation."""
    members = unstructure(curt)
    members.pop("generator", None)
    conversation = curt.conversation
    turns = [(str(message.role), message.content) for message in conversation.messages]
    of_messages = count_members(conversation.messages).items()
    fields = {
        f"messages.{name}": "" for name, count in of_messages if count and name not in MESSAGE_CORE
    }
    fields |= {name: digest(value) for name, value in outer_members(curt)[1].items()}
    return Snapshot(
        conversation.id, name_parts(conversation), turns, digest([members, also]), fields
    )


READER = CurtReader()
WRITER = CurtWriter()
