"""The mapping from .curt to vCon."""

from collections.abc import Iterator
from operator import ne

from attrs import define, field
from cattrs import BaseConverter

from curtmap.context import Context, tally_of
from curtmap.conversation.additions import additions_of
from curtmap.conversation.document import MESSAGE_CORE, envelope_of, optional_members, outer_members
from curtmap.conversation.fields import has_more_content
from curtmap.conversation.losses import count_dropped, without_set_aside
from curtmap.conversation.naming import SHARED_SUFFIX, UUID
from curtmap.converters import converter_for
from curtmap.formats.vcon.mapping import extras
from curtmap.formats.vcon.mapping.extras import if_inexact, uuid_for, written_time
from curtmap.formats.vcon.mapping.parties import PartyAssignment, assign_parties
from curtmap.importing.hooks import call_result_hook, keep_mapped
from curtmap.notices import OnNotice
from curtmap.options import LATEST_VCON, Options, Role, VconVersion, redacts, validate_options
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import LateArray, dump_compact
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.vcon import Analysis, Dialog, Party, RedactedFrom, Session, Vcon
from curtmap_models.vcon_extras import Extras, MessageExtras


@define
class Speaker:
    """The argument of the `Party` hook in `curt-to-vcon`."""

    role: Role
    conversation: Conversation
    context: Context = field(factory=Context, eq=False, repr=False)
    name: str | None = None
    """The name that tells this speaker from others, if a role has several."""


@define
class Turn:
    """The argument of the `Dialog` hook in `curt-to-vcon`."""

    message: Message
    party: int
    """The index of the party that sent the message."""
    context: Context = field(factory=Context, eq=False, repr=False)


def party_for(speaker: Speaker, _: type[Party]) -> Party:
    kind = "person" if speaker.role == "user" else "bot"
    return Party(name=speaker.name or speaker.role, type=kind, validation="none")


def dialog_for(turn: Turn, _: type[Dialog]) -> Dialog:
    return Dialog(**_dialog_members(turn.message, turn.party))


def _dialog_members(message: Message, party: int) -> dict[str, Json]:
    """Return a message's dialog as JSON, with its members in the order of the model's."""
    return {
        "type": "text",
        "start": format_date(written_time(message.timestamp)),
        "parties": [party],
        "mediatype": "text/plain",
        "body": message.content,
        "encoding": "none",
        "message_id": message.id,
    }


def make_converter() -> BaseConverter:
    converter = BaseConverter()
    converter.register_structure_hook(Party, party_for)
    converter.register_structure_hook(Dialog, dialog_for)
    converter.register_structure_hook(Vcon, keep_mapped)
    return converter


def curt_to_vcon(
    curt: Envelope | Conversation,
    *,
    text_only: bool = False,
    vcon_version: VconVersion = LATEST_VCON,
    agent_events: bool = False,
    keep_all: bool = False,
    converter: BaseConverter | None = None,
    on_notice: OnNotice | None = None,
) -> Vcon:
    """Map a conversation to a vCon: a party for each speaker, a text dialog for each message.

    Everything else is stored in one analysis entry, unless `text_only` leaves that out.
    `agent_events` shows tool calls, results and reasoning as events of the `ai_agent` extension.
    `keep_all` also stores the conversation's `setAside`.
    `converter` is one from `get_converter("curt-to-vcon")`.

    Raises UsageError for another `vcon_version` or for options that exclude each other, and
    InputError if a model holds something that is not JSON.
    """
    options = Options(text_only=text_only, vcon_version=vcon_version, agent_events=agent_events)
    validate_options(options)
    context = Context(options)
    curt = curt if keep_all else without_set_aside(envelope_of(curt), context)
    vcon = map_curt(curt, context, converter)
    tally_of(context).counter.send(on_notice)
    return vcon


def map_curt(
    curt: Envelope | Conversation,
    context: Context,
    converter: BaseConverter | None = None,
    *,
    one_party_per_role: bool = False,
    only_to_write: bool = False,
) -> Vcon:
    """Do the work of `curt_to_vcon`, with the settings in `context.options`.

    `one_party_per_role` merges the speakers of each role, as older releases did in their archives.
    `only_to_write` allows a result that only `vcon_bytes` takes, whose dialogs are never models.
    """
    converter = converter or converter_for("curt-to-vcon", context.options)
    curt = envelope_of(curt)
    spoken = curt.conversation.messages
    if context.options.agent_events:
        spoken = [message for message in spoken if message.role != "tool"]
    assigned = assign_parties(spoken, curt.conversation, one_party_per_role=one_party_per_role)
    has_agent = any(role == "assistant" for role, _ in assigned.speakers)
    if len(spoken) < len(curt.conversation.messages) and not has_agent:
        assigned.speakers.append(("assistant", None))  # A result's event must name an agent.
    vcon = _vcon_without_dialogs(curt.conversation, assigned, converter, context)
    if only_to_write and not _needs_dialog_models(context.options):
        vcon.dialog = _late_dialogs(spoken, assigned.senders)  # type: ignore[assignment]
    else:
        to_dialog = converter.get_structure_hook(Dialog)
        turns = zip(spoken, assigned.senders, strict=True)
        vcon.dialog = [to_dialog(Turn(message, party, context), Dialog) for message, party in turns]
    if context.options.text_only:
        _count_dropped(curt, context)
    else:
        _add_extras(curt, vcon, assigned, context)
    if context.options.vcon_version != LATEST_VCON:
        from curtmap.formats.vcon.versions import members, steps  # Few runs need them.

        document = members.copied(unstructure(vcon))
        vcon = steps.downgraded_model(document, context.options.vcon_version, context)
    return call_result_hook(converter, curt, vcon, context)


def _needs_dialog_models(options: Options) -> bool:
    return bool(options.converters or options.agent_events or options.vcon_version != LATEST_VCON)


def _late_dialogs(spoken: list[Message], senders: list[int]) -> LateArray:
    """Map each message only as it is written. Models would be a fifth of a large file's time."""
    return LateArray(
        range(len(spoken)),
        lambda indexes: [_dialog_members(spoken[i], senders[i]) for i in indexes],
    )


def _vcon_without_dialogs(
    conversation: Conversation,
    assigned: PartyAssignment,
    converter: BaseConverter,
    context: Context,
) -> Vcon:
    speakers = [Speaker(role, conversation, context, name) for role, name in assigned.speakers]
    created = format_date(written_time(conversation.created_at))
    updated = date_milliseconds(conversation.updated_at)
    # A dialog outside its session's period would not count as part of it.
    times = [message.timestamp for message in conversation.messages]
    start = format_date(_earliest_written(times)) if times else created
    parties, dialogs = [*range(len(speakers))], [*range(len(assigned.senders))]
    return Vcon(
        vcon=LATEST_VCON,
        uuid=uuid_for(conversation.id),
        created_at=created,
        updated_at=None if updated is None else format_date(updated),
        subject=conversation.title or None,
        redacted_from=_redacted_from(conversation),
        sessions=[Session(start=start, parties=parties, dialog=dialogs)],
        parties=[converter.structure(speaker, Party) for speaker in speakers],
    )


def _add_extras(curt: Envelope, vcon: Vcon, assigned: PartyAssignment, context: Context) -> None:
    """Store everything that cannot be restored from the vCon's own parameters."""
    rest, messages = _outer_extras(curt), curt.conversation.messages
    if context.options.agent_events:
        from curtmap.formats.vcon.agents.writing import add_events  # Few runs need it.

        entries = add_events(vcon, curt.conversation, assigned)
        body = {"base": unstructure(rest), "entries": unstructure(entries)}
        schema, carried = extras.AGENT_EXTRAS_SCHEMA, [entry.fields for entry in entries]
    else:
        ids_repeat = len({message.id for message in messages}) < len(messages)
        rest.dialog_count = len(messages) if ids_repeat else None
        rest.messages = [*_message_extras(messages, vcon, assigned)] or None
        body = unstructure(rest)
        schema, carried = extras.EXTRAS_SCHEMA, [entry.fields for entry in rest.messages or []]
    # A string body was legal in every draft, and keeps other libraries from rounding its numbers.
    entry = Analysis(
        type="report",
        vendor=extras.EXTRAS_VENDOR,
        schema=schema,
        dialog=[*range(len(assigned.senders))],
        mediatype="application/json",
        encoding="none",
        body=dump_compact(body).decode(),
    )
    vcon.analysis = [entry]
    if not redacts(context.options):  # A shared copy's entry is redacted with the rest.
        context.note("extrasCarried", sum(map(has_more_content, filter(None, carried))))


def _redacted_from(conversation: Conversation) -> RedactedFrom | None:
    """Return the pointer from a shared copy to the vCon of its original."""
    if not conversation.id.endswith(SHARED_SUFFIX):
        return None
    original = conversation.id.removesuffix(SHARED_SUFFIX)
    was_vcon = additions_of(conversation).redacted_from == original and UUID.fullmatch(original)
    return RedactedFrom(type="UNSPECIFIED", uuid=original if was_vcon else uuid_for(original))


def _earliest_written(times: list[float]) -> int:
    earliest = date_milliseconds(min(times))
    if earliest is None or date_milliseconds(max(times)) is None:
        return min(map(written_time, times))
    return earliest


def _message_extras(
    messages: list[Message], vcon: Vcon, assigned: PartyAssignment
) -> Iterator[MessageExtras]:
    names = [party.name for party in vcon.parties or []]
    for index, message in enumerate(messages):
        fields = optional_members(message, MESSAGE_CORE) or None
        role = None if names[assigned.senders[index]] == message.role else message.role
        time = if_inexact(message.timestamp)
        if fields or role or time is not None:
            empty = None if message.content else True
            yield MessageExtras(
                dialog=index, id=message.id, role=role, timestamp=time, empty=empty, fields=fields
            )


def _outer_extras(curt: Envelope) -> Extras:
    conversation = curt.conversation
    of_envelope, of_conversation = outer_members(curt)
    return Extras(
        id=conversation.id,
        title=None if conversation.title else "",
        created_at=if_inexact(conversation.created_at),
        updated_at=if_inexact(conversation.updated_at),
        envelope=of_envelope or None,
        conversation=of_conversation or None,
    )


def _count_dropped(curt: Envelope, context: Context) -> None:
    conversation = curt.conversation
    count_dropped(curt, conversation.messages, (), context)
    context.note("droppedFields", name="id")  # The uuid is only a hash of the id.
    context.note("droppedFields", not conversation.title, "title")
    times = [conversation.created_at, conversation.updated_at]
    times += [message.timestamp for message in conversation.messages]
    context.note("extrasDropped", sum(map(ne, map(date_milliseconds, times), times)), "timestamp")
