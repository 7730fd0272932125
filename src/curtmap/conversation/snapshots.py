"""What an archive compares."""

from curtmap.conversation.document import MESSAGE_CORE, outer_members
from curtmap.conversation.naming import name_parts
from curtmap.interfaces import Snapshot
from curtmap.wire.hooks import count_members, unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.curt import Envelope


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
