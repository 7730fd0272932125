"""Read, write and make .curt documents."""

from typing import TypeVar

from attrs import evolve

from curtmap._version import __version__
from curtmap.conversation.fields import leader_id
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.javascript import dump_tabbed
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import LateArray, dumps
from curtmap.writing import Archived
from curtmap_models.curt import Conversation, Envelope, Message

Part = TypeVar("Part", Envelope, Conversation, Message)

GENERATOR = f"curtmap@{__version__}"

# The members that the format requires. All others are a part's optional members.
ENVELOPE_CORE = ("curt", "version", "conversation")
CONVERSATION_CORE = ("id", "title", "createdAt", "updatedAt", "messages")
MESSAGE_CORE = ("id", "role", "content", "timestamp")


def parse_curt(data: str | bytes) -> Envelope:
    """Read a .curt file's text or bytes, with everything in it.

    Raises InputError, with the JSON path of the fault, if the file is not valid .curt, and
    LimitError if it is nested too deeply.
    """
    return structure(loads(data), Envelope)


def serialize_curt(curt: Envelope | Conversation, generator: str | None = None) -> str:
    """The text of a .curt file, spelled as the reference writer does, with no final newline.

    `generator` names the program that wrote the file, such as `my-app@1.2`. Without it an
    envelope keeps its own, and a bare conversation gets curtmap's. The text can always be encoded
    as UTF-8, since lone surrogates are escaped. The model is not validated; `parse_curt` does that.

    Raises InputError if a model holds something that is not JSON, such as NaN.
    """
    envelope = envelope_of(curt)
    if generator is not None:
        envelope = evolve(envelope, generator=generator)
    return curt_bytes(envelope).decode()


def curt_bytes(curt: Envelope) -> bytes:
    if type(getattr(curt.conversation, "messages", None)) is not list:  # A caller's mistake.
        return dump_tabbed(unstructure(curt))
    value = unstructure(evolve(curt, conversation=evolve(curt.conversation, messages=[])))
    value["conversation"]["messages"] = LateArray(curt.conversation.messages, unstructure)
    return dump_tabbed(value)


def checked_copy(curt: object) -> Envelope:
    """Copy a model that a caller made or changed. Raises InputError if it is not valid."""
    curt = envelope_of(curt) if isinstance(curt, Conversation) else curt
    if not isinstance(curt, Envelope):
        raise InputError(f"expected a Conversation or an Envelope, not {type(curt).__name__}")
    return structure(loads(dumps(unstructure(curt))), Envelope)


def as_archived(curt: Envelope, data: bytes) -> Archived:
    id_, leader = curt.conversation.id, leader_id(curt.conversation)
    return Archived(data, unstructure(curt), id_, name_parts(curt), identity=id_, leader=leader)


def envelope_of(curt: Envelope | Conversation, extensions: list[str] | None = None) -> Envelope:
    """Wrap a conversation in an envelope that names curtmap. Return an envelope as it is."""
    if isinstance(curt, Envelope):
        return curt
    return Envelope(
        curt="curtis-conversation",
        version=1,
        conversation=curt,
        generator=GENERATOR,
        extensions=extensions or None,
    )


def optional_members(part: Part, core: tuple[str, ...]) -> dict[str, Json]:
    """Return the JSON of an envelope, conversation or message, less its required members."""
    members: dict[str, Json] = unstructure(part)
    for name in core:
        del members[name]
    return members


def outer_members(curt: Envelope) -> tuple[dict[str, Json], dict[str, Json]]:
    """Return the optional members of the envelope and of the conversation."""
    conversation = evolve(curt.conversation, messages=[])
    return (
        optional_members(evolve(curt, conversation=conversation), ENVELOPE_CORE),
        optional_members(conversation, CONVERSATION_CORE),
    )


def with_members(part: Part, members: dict[str, Json], core: tuple[str, ...]) -> Part:
    """Copy a part and add optional members. They can never replace a required one."""
    if not members.keys().isdisjoint(core):
        members = {name: value for name, value in members.items() if name not in core}
    return structure(unstructure(part) | members, type(part))


def with_outer_members(
    conversation: Conversation, of_envelope: dict[str, Json], of_conversation: dict[str, Json]
) -> Envelope:
    """Wrap a conversation with the members that `outer_members` gave, and add no generator."""
    bare = evolve(conversation, messages=[])
    curt = with_members(evolve(envelope_of(bare), generator=None), of_envelope, ENVELOPE_CORE)
    curt.conversation = with_members(bare, of_conversation, CONVERSATION_CORE)
    curt.conversation.messages = conversation.messages
    return curt
