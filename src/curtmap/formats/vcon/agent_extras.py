"""The messages' part of curt-extras/2: what each adds to its dialog or its result's event."""

from curtmap.conversation.document import MESSAGE_CORE, optional_members
from curtmap.formats.vcon import extras
from curtmap.formats.vcon.dialogs import DialogMapper
from curtmap.formats.vcon.identity import if_inexact
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import digest, dumps
from curtmap_models.curt import Message
from curtmap_models.vcon_agent_extras import AgentExtras, EntryExtras
from curtmap_models.vcon_extras import MessageExtras

_DISCARDED = "extrasDiscarded"


def entry_for(entry_id: str, message: Message, shown: Message) -> EntryExtras | None:
    """What a message has beyond `shown`, which is what its dialog and events alone give."""
    own, given = optional_members(message, MESSAGE_CORE), optional_members(shown, MESSAGE_CORE)
    exact = {name for name in own.keys() & given.keys() if _is_same(own[name], given[name])}
    # A `party` only means that the party's name does not give the role. Restoring that removes it.
    exact.discard("party")
    without = [name for name in given if name not in exact and name != "party"]
    entry = EntryExtras(
        id=None if shown.id == message.id else message.id,
        role=None if shown.party is None else message.role,
        timestamp=if_inexact(message.timestamp),
        without=without or None,
        calls_digest=digest(given["toolCalls"]) if "toolCalls" in without else None,
        fields={name: value for name, value in own.items() if name not in exact} or None,
    )
    if entry == EntryExtras():
        return None
    entry.entry_id, entry.empty = entry_id, None if message.content else True
    return entry


def _is_same(one: Json, other: Json) -> bool:
    return dumps(one, sort_keys=True) == dumps(other, sort_keys=True)  # To Python, true equals 1.


def restore_entries(
    found: extras.Found,
    mapper: DialogMapper,
    by_dialog: dict[int, Message],
    added: dict[int, list[Message]],
) -> None:
    """Replace the messages of dialogs, and those of results in `added`, with restored ones."""
    context, body = mapper.context, structure(found.agent_body, AgentExtras)
    entries = {entry.entry_id: entry for entry in body.entries or [] if entry.entry_id}
    if extras.was_redacted_since(found.extras, mapper.vcon):
        entries = {}
    restored_count = 0

    def restore(entry_id: str | None, message: Message, *, role_is_fixed: bool) -> Message:
        nonlocal restored_count
        entry = entries.pop(entry_id or "", None)
        if entry is None or not _still_fits(entry, message):
            return message
        restored_count += 1
        members = unstructure(message) | ({} if entry.id is None else {"id": entry.id})
        for name in set(entry.without or ()).difference(MESSAGE_CORE):
            members.pop(name, None)
        rest = MessageExtras(
            role=entry.role, timestamp=entry.timestamp, fields=entry.fields, extras=entry.extras
        )
        return extras.restored(structure(members, Message), rest, role_is_fixed, context)

    fixed_roles = mapper.dialogs_with_chosen_role()
    for index, message in by_dialog.items():
        entry_id = mapper.dialogs[index].entry_id
        by_dialog[index] = restore(entry_id, message, role_is_fixed=index in fixed_roles)
    for messages in added.values():
        messages[:] = [restore(message.id, message, role_is_fixed=True) for message in messages]
    unused = len(body.entries or []) - restored_count + len(found.extras.messages or [])
    context.note(_DISCARDED, unused + len(body.extras))


def _still_fits(entry: EntryExtras, message: Message) -> bool:
    """An entry must not bring back what was since edited out of the text or of the calls."""
    has_same_calls = not entry.calls_digest or entry.calls_digest == digest(
        unstructure(message.tool_calls)
    )
    return has_same_calls and bool(message.content or entry.empty)
