"""The mapping from vCon to .curt."""

from collections.abc import Mapping, Set
from operator import itemgetter

from cattrs import BaseConverter

from curtmap.context import Context, tally_of
from curtmap.conversation.document import envelope_of
from curtmap.converters import converter_for
from curtmap.formats.vcon.document import refuse_unsupported
from curtmap.formats.vcon.mapping import extras, parties
from curtmap.formats.vcon.mapping.bodies import count_misplaced
from curtmap.formats.vcon.mapping.dialogs import DialogMapper, message_for
from curtmap.formats.vcon.transcripts.messages import transcript_messages
from curtmap.formats.vcon.transcripts.parsing import transcripts_in
from curtmap.importing.hooks import call_result_hook, keep_mapped
from curtmap.notices import OnNotice
from curtmap.options import Options, Role, validate_options
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import parse_date
from curtmap.wire.writing import digest
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.vcon import Vcon

_MONTH_IN_MILLISECONDS = 31 * 24 * 60 * 60 * 1000

_ARRAYS = {
    "dialog": "unknownDialogs",
    "analysis": "analysesDropped",
    "attachments": "attachmentsDropped",
    "events": "eventsDropped",
    "group": "unknownContent",
}


def make_converter() -> BaseConverter:
    converter = BaseConverter()
    converter.register_structure_hook_func(lambda target: target == Role, parties.role_for)
    converter.register_structure_hook(Message, message_for)
    converter.register_structure_hook(Conversation, keep_mapped)
    return converter


def vcon_to_curt(
    vcon: Vcon,
    *,
    roles: Mapping[str, Role] | None = None,
    transcripts: bool = False,
    keep_private: bool = False,
    converter: BaseConverter | None = None,
    on_notice: OnNotice | None = None,
) -> Envelope:
    """Map a vCon's text and agents' events to a conversation. What is left out gets a notice.

    `roles` gives the role for a party's name or role. `transcripts` turns transcripts into
    messages. `keep_private` keeps who the parties are. `converter` is one from
    `get_converter("vcon-to-curt")`.

    Raises UnsupportedError if the vCon has a critical extension that curtmap lacks, and
    UsageError for a role that .curt does not have.
    """
    options = Options(roles=roles or {}, transcripts=transcripts, keep_private=keep_private)
    validate_options(options)
    context = Context(options)
    curt = map_vcon(vcon, context, converter)
    tally_of(context).counter.send(on_notice)
    return curt


def map_vcon(vcon: Vcon, context: Context, converter: BaseConverter | None = None) -> Envelope:
    """Do the work of `vcon_to_curt`, with the settings in `context.options`."""
    converter = converter or converter_for("vcon-to-curt", context.options)
    refuse_unsupported(vcon)
    mapper = DialogMapper(vcon, converter, context)
    by_dialog = mapper.text_messages()
    found = extras.find_extras(vcon, context)
    read: set[int] = set()
    if found and not found.agent_body:
        fixed_roles = mapper.dialogs_with_chosen_role()
        extras.restore_messages(found.extras, vcon, by_dialog, fixed_roles, context)
        messages = spoken = _spoken_messages(mapper, by_dialog)
    elif found or vcon.events or any(entry.type == "agent_trace" for entry in vcon.analysis or []):
        from curtmap.formats.vcon.agents import reading  # Few vCons need it.

        added, read = reading.read_agents(mapper, by_dialog, found)
        spoken = _spoken_messages(mapper, by_dialog)
        messages = reading.merged(spoken, added, by_dialog)
    else:
        messages = spoken = _spoken_messages(mapper, by_dialog)
    created, updated = _period(mapper, spoken)
    conversation = Conversation(
        id=vcon.uuid or extras.uuid_for(digest(unstructure(vcon))),
        title="Untitled" if vcon.subject is None else vcon.subject,
        created_at=created,
        updated_at=updated,
        messages=messages,
    )
    everyone = vcon.parties or []
    if context.options.redact_personal:
        tally_of(context).parties += map(unstructure, everyone)
    known_names: set[str] = set()
    if found and not all(map(parties.is_anonymous, everyone)):
        known_names = parties.speaker_names(messages, found.extras.conversation or {})
    is_anonymous = all(parties.is_anonymous(party, known_names) for party in everyone)
    if context.options.keep_private and not is_anonymous:
        conversation.extras["vconParties"] = [parties.identity(party) for party in everyone]
    _count_losses(vcon, spoken, read, known_names, context)
    if found:
        curt = extras.restore_conversation(found.extras, vcon, conversation, context)
        curt.conversation = call_result_hook(converter, vcon, curt.conversation, context)
        return curt
    context.note("noMessages", not conversation.messages)
    latest = [*reversed(spoken), *reversed(messages)]
    conversation.provider = next((m.provider for m in latest if m.provider), None)
    conversation.model = next((m.model for m in latest if m.model), None)
    conversation = call_result_hook(converter, vcon, conversation, context)
    return envelope_of(conversation, _extensions(conversation.messages, has_events=bool(read)))


def _extensions(messages: list[Message], *, has_events: bool) -> list[str]:
    has_usage = any(m.provider or m.tokens or m.cost is not None for m in messages)
    has_tools = has_events and any(m.tool_calls or m.tool_call_id for m in messages)
    return ["usage-metadata"] * has_usage + ["tool-linkage"] * has_tools


def _spoken_messages(mapper: DialogMapper, by_dialog: dict[int, Message]) -> list[Message]:
    """The text messages, and the transcripts' turns if they are wanted."""
    times = mapper.sorting_times
    if not mapper.context.options.transcripts:
        return [by_dialog[index] for index in sorted(by_dialog, key=times.__getitem__)]
    placed = [((times[index], index), message) for index, message in by_dialog.items()]
    placed += transcript_messages(mapper, by_dialog)
    return [message for _, message in sorted(placed, key=itemgetter(0))]


def _period(mapper: DialogMapper, messages: list[Message]) -> tuple[float, float]:
    """When the conversation was created and updated."""
    vcon, times = mapper.vcon, [mapper.created, *mapper.other_times]
    if parse_date(vcon.created_at) is None:
        # A transcript may have dates too. Its mere offsets, with no start, fall in January 1970.
        dated = [int(m.timestamp) for m in messages if m.timestamp > _MONTH_IN_MILLISECONDS]
        times = mapper.other_times + dated or times
    return min(times), mapper.time(vcon, "updated_at", max(times))


def _count_losses(
    vcon: Vcon, messages: list[Message], read: Set[int], known_names: Set[str], context: Context
) -> None:
    """Count the parts of a vCon, other than its dialogs, that the conversation leaves out.

    `read` has the `id()` of each event, analysis and list of extensions that was used.
    `known_names` are the parties' names that the conversation has anyway.
    """
    transcripts = set(map(id, transcripts_in(vcon))) - read
    if not context.options.transcripts:
        context.note("transcriptsDropped", len(transcripts))
    others = [a for a in vcon.analysis or [] if not extras.is_extras_entry(a) and id(a) not in read]
    context.note("analysesDropped", sum(id(a) not in transcripts for a in others))
    attachments = vcon.attachments or []
    context.note("attachmentsDropped", sum(id(a) not in transcripts for a in attachments))
    context.note("eventsDropped", sum(id(event) not in read for event in vcon.events or []))
    sessions = vcon.sessions or []
    context.note("sessionsMerged", len(sessions) if len(sessions) > 1 else 0)
    context.note("redactedFields", len(vcon.redacted_strings or []), "redacted_strings")
    for name, value in vcon.extras.items():
        if value:
            context.note(_ARRAYS.get(name, "unknownFields"), name=name)
    text = None if any(message.content for message in messages) else ""
    count_misplaced({k: v for k, v in vcon.extras.items() if k not in _ARRAYS}, text, context)
    for session in sessions:
        count_misplaced(session.extras, text, context)
        context.note("redactedFields", bool(session.environment), "environment")
    for name in ("vcs", "file_attribution"):
        context.note("redactedFields", bool(getattr(vcon, name)), name)
    for name in ("extensions", "redacted_from", "amended_from", "recording_agent"):
        value = getattr(vcon, name)
        context.note("droppedFields", id(value) not in read and bool(unstructure(value)), name)
    for party in vcon.parties or []:
        count_misplaced(party.extras, None, context)
        if context.options.keep_private:
            count_left_out(party, context, keep_private=True)
        else:
            context.note("partiesWithheld", not parties.is_anonymous(party, known_names))
