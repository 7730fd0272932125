"""The extras entry, which holds what vCon has no place for, and the uuid and dates it completes.

Where the entry disagrees with the rest of the vCon, the vCon wins.
"""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID, uuid5

from curtmap.context import Context
from curtmap.conversation import document
from curtmap.conversation.additions import SET_ASIDE
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.errors import InputError
from curtmap.options import ROLES
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.times import date_milliseconds
from curtmap.wire.values import MAX_DEPTH, Json
from curtmap.wire.writing import dump_compact
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.vcon import Analysis, Vcon
from curtmap_models.vcon_extras import Extras, MessageExtras

DISCARDED = "extrasDiscarded"

EXTRAS_VENDOR = "curtmap"
EXTRAS_SCHEMA = "curt-extras/1"
AGENT_EXTRAS_SCHEMA = "curt-extras/2"
# curt-vcon's namespace, so that both tools give one conversation one identity.
_NAMESPACE = UUID("3d1a2f6e-8c47-4b9d-9a55-0f2e6d7c1b40")
_VERSION_DIGITS = 6


class ExtrasEntry(NamedTuple):
    extras: Extras
    agent_body: Json = None
    """The whole body, if it is of curt-extras/2. `agents.reading` restores its messages."""


def uuid_for(conversation_id: str) -> str:
    # As in JavaScript, a lone surrogate counts as U+FFFD.
    whole = conversation_id.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return str(uuid5(_NAMESPACE, f"curt:{whole}"))


def uuid_prefix(uuid: str) -> str:
    """The part of a uuid that all versions of one conversation have in common."""
    return uuid.lower()[:-_VERSION_DIGITS]


def uuid_of_version(conversation_id: str, number: int) -> str:
    """The uuid of another version. Its start still shows which conversation it is."""
    first = uuid_for(conversation_id)
    ending = int(first[-_VERSION_DIGITS:], 16) ^ number
    return f"{uuid_prefix(first)}{ending:0{_VERSION_DIGITS}x}"


def written_time(time: float) -> int:
    """The time that a vCon date shows for a .curt time: the epoch, if no date can hold it."""
    return date_milliseconds(time) or 0


def if_inexact(time: float) -> float | None:
    """The time, if a vCon date cannot express it exactly."""
    return None if date_milliseconds(time) == time else time


def is_extras_entry(entry: Analysis) -> bool:
    return entry.vendor == EXTRAS_VENDOR and (entry.schema or "").startswith("curt-extras/")


def find_extras(vcon: Vcon, context: Context) -> ExtrasEntry | None:
    """Return the first readable extras entry, and count the others as discarded."""
    found = None
    for entry in filter(is_extras_entry, vcon.analysis or []):
        parsed = None if found else _parse(entry)
        context.note(DISCARDED, len(parsed.extras.extras) if parsed else 1)
        found = found or parsed
    return found


def _body(entry: Analysis) -> Json:
    # The envelope's members lie deeper here than in the .curt that they came from.
    depth = MAX_DEPTH + (1 if entry.schema == EXTRAS_SCHEMA else 2)
    return loads(entry.body, max_depth=depth) if isinstance(entry.body, str) else entry.body


def _parse(entry: Analysis) -> ExtrasEntry | None:
    if entry.schema not in (EXTRAS_SCHEMA, AGENT_EXTRAS_SCHEMA):
        return None
    try:
        body = _body(entry)
        if entry.schema == EXTRAS_SCHEMA:
            return ExtrasEntry(structure(body, Extras))
        base = body.get("base") if isinstance(body, dict) else None
        return ExtrasEntry(structure(base, Extras), body)
    except InputError:
        return None


def remove_set_aside(vcon: Vcon) -> None:
    """Take the conversation's `setAside` out of the extras entry, and change nothing else."""
    for entry in filter(is_extras_entry, vcon.analysis or []):
        found = _parse(entry)
        if found and SET_ASIDE in (found.extras.conversation or {}):
            body = _body(entry)
            base = body["base"] if found.agent_body else body
            del base["conversation"][SET_ASIDE]
            if not base["conversation"]:
                del base["conversation"]
            entry.body = dump_compact(body).decode() if isinstance(entry.body, str) else body


def restore_messages(
    extras: Extras,
    vcon: Vcon,
    messages: dict[int, Message],
    fixed_roles: set[int],
    context: Context,
) -> None:
    """Add each entry to the message of its dialog. `fixed_roles` are dialogs with a chosen role."""
    entries = extras.messages or []
    dialogs_were_removed = len(vcon.dialog or []) < (extras.dialog_count or 0)
    if dialogs_were_removed or was_redacted_since(extras, vcon):
        context.note(DISCARDED, len(entries))
        return
    for entry in entries:
        index = -1 if entry.dialog is None else entry.dialog
        message = messages.get(index)
        if message and message.id == entry.id and (message.content or entry.empty):
            messages[index] = restored_message(message, entry, index in fixed_roles, context)
        else:
            context.note(DISCARDED)


def was_redacted_since(extras: Extras, vcon: Vcon) -> bool:
    """Whether the entry may hold what someone has since removed from the rest of the vCon."""
    # curtmap redacts a shared copy's entry with the rest. Further redacting gives a new uuid.
    has_own_uuid = uuid_prefix(uuid_for(extras.id)) == uuid_prefix(vcon.uuid or "")
    is_our_copy = extras.id.endswith(SHARED_SUFFIX) and has_own_uuid and not vcon.redacted_strings
    return is_redacted(vcon) and not is_our_copy


def is_redacted(vcon: Vcon) -> bool:
    # Most real files have an empty `redacted` without being so.
    pointer = vcon.redacted_from
    has_pointer = pointer is not None and pointer != type(pointer)()
    ill_typed = (vcon.extras.get(n) for n in ("redacted_from", "redacted", "redacted_strings"))
    return has_pointer or bool(vcon.redacted_strings) or any(ill_typed)


def restored_message(
    message: Message, entry: MessageExtras, role_is_fixed: bool, context: Context
) -> Message:
    if entry.extras:
        context.note(DISCARDED, len(entry.extras))
    # A message has a `party` just when the party's name did not give its role.
    if entry.role and message.party is not None and not role_is_fixed:
        message.role, message.party = ROLES[entry.role], None
    message.timestamp = _exact(message.timestamp, entry.timestamp, context)
    if not entry.fields:
        return message
    _count_forbidden(entry.fields, document.MESSAGE_CORE, context)
    return document.with_members(message, entry.fields, document.MESSAGE_CORE)


def restore_conversation(
    extras: Extras, vcon: Vcon, conversation: Conversation, context: Context
) -> Envelope:
    if uuid_prefix(uuid_for(extras.id)) == uuid_prefix(conversation.id):
        conversation.id = extras.id
    else:
        context.note(DISCARDED, name="id")
    if extras.title is not None and not vcon.subject:
        conversation.title = extras.title
    if vcon.updated_at is None and extras.updated_at is not None:
        conversation.updated_at = 0  # A time that no date can hold was left out.
    conversation.created_at = _exact(conversation.created_at, extras.created_at, context)
    conversation.updated_at = _exact(conversation.updated_at, extras.updated_at, context)
    of_envelope, of_conversation = extras.envelope or {}, extras.conversation or {}
    _count_forbidden(of_envelope, document.ENVELOPE_CORE, context)
    _count_forbidden(of_conversation, document.CONVERSATION_CORE, context)
    return document.with_outer_members(conversation, of_envelope, of_conversation)


def _exact(shown: float, exact: float | None, context: Context) -> float:
    """The exact time, as long as the vCon still shows the date that was written for it."""
    if exact is None:
        return shown
    if written_time(exact) == shown:
        return exact
    context.note(DISCARDED, name="timestamp")
    return shown


def _count_forbidden(members: Mapping[str, Json], core: tuple[str, ...], context: Context) -> None:
    for name in core:
        if name in members:
            context.note(DISCARDED, name=name)
