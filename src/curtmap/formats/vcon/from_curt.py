"""The mapping from .curt to vCon."""

import re
from operator import ne

from attrs import define, field
from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation.building import call_result_hook, keep_mapped
from curtmap.conversation.document import (
    MESSAGE_CORE,
    envelope_of,
    optional_members,
    outer_members,
)
from curtmap.conversation.losses import count_dropped
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.conversation.spellings import has_more_content
from curtmap.converters import converter_for
from curtmap.formats.vcon.identity import EXTRAS_SCHEMA, EXTRAS_VENDOR, uuid_for, written_time
from curtmap.notices import OnNotice
from curtmap.options import LATEST_VCON, Options, VconVersion
from curtmap.roles import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.writing import dumps, encode_text
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.vcon import Analysis, Dialog, Party, RedactedFrom, Session, Vcon
from curtmap_models.vcon_extras import Extras, MessageExtras

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


@define
class Speaker:
    """The argument of the `Party` hook in `curt-to-vcon`."""

    role: Role
    conversation: Conversation
    context: Context = field(factory=Context, eq=False, repr=False)


@define
class Turn:
    """The argument of the `Dialog` hook in `curt-to-vcon`."""

    message: Message
    party: int
    """The index of the party that has the message's role."""
    context: Context = field(factory=Context, eq=False, repr=False)


def party_for(speaker: Speaker, _: type[Party]) -> Party:
    kind = "person" if speaker.role == "user" else "bot"
    return Party(name=speaker.role, type=kind, validation="none")


def dialog_for(turn: Turn, _: type[Dialog]) -> Dialog:
    return Dialog(
        type="text",
        start=format_date(written_time(turn.message.timestamp)),
        parties=[turn.party],
        mediatype="text/plain",
        body=turn.message.content,
        encoding="none",
        message_id=turn.message.id,
    )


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
    converter: BaseConverter | None = None,
    on_notice: OnNotice | None = None,
) -> Vcon:
    """Map a conversation to a vCon: a party for each role and a text dialog for each message.

    Everything else is stored in one analysis entry, unless `text_only` leaves that out.
    `converter` is one from `get_converter("curt-to-vcon")`.

    Raises UsageError for another `vcon_version`, and InputError if a model holds something that
    is not JSON.
    """
    context = Context(Options(text_only=text_only, vcon_version=vcon_version))
    context.options._check()
    vcon = map_curt(curt, context, converter)
    context._counter.send(on_notice)
    return vcon


def map_curt(
    curt: Envelope | Conversation, context: Context, converter: BaseConverter | None = None
) -> Vcon:
    """Do the work of `curt_to_vcon`, with the settings in `context.options`."""
    converter = converter or converter_for("curt-to-vcon", context.options)
    curt = envelope_of(curt)
    vcon = _core(curt.conversation, converter, context)
    if context.options.text_only:
        _count_dropped(curt, context)
    else:
        extras = _extras(curt, vcon)
        vcon.analysis = [_entry(extras, len(curt.conversation.messages))]
        sensitive = (has_more_content(m.fields or ()) for m in extras.messages or [])
        context.note("extrasCarried", sum(sensitive))
    return call_result_hook(converter, curt, vcon, context)


def _core(conversation: Conversation, converter: BaseConverter, context: Context) -> Vcon:
    version = context.options.vcon_version
    roles = dict.fromkeys(message.role for message in conversation.messages)
    party_of = {role: index for index, role in enumerate(roles)}
    to_dialog = converter.get_structure_hook(Dialog)
    dialogs = [to_dialog(Turn(m, party_of[m.role], context), Dialog) for m in conversation.messages]
    created = format_date(written_time(conversation.created_at))
    updated = date_milliseconds(conversation.updated_at)
    # A dialog outside its session's period would not count as part of it.
    times = [message.timestamp for message in conversation.messages]
    start = format_date(_earliest_written(times)) if times else created
    session = Session(start=start, parties=[*party_of.values()], dialog=[*range(len(dialogs))])
    return Vcon(
        vcon=version,
        uuid=uuid_for(conversation.id),
        created_at=created,
        updated_at=None if updated is None else format_date(updated),
        subject=conversation.title or None,
        redacted_from=_redacted_from(conversation),
        sessions=None if version == "0.4.0" else [session],
        parties=[converter.structure(Speaker(r, conversation, context), Party) for r in roles],
        dialog=dialogs,
    )


def _redacted_from(conversation: Conversation) -> RedactedFrom | None:
    """A shared copy points to the vCon of its original."""
    if not conversation.id.endswith(SHARED_SUFFIX):
        return None
    original = conversation.id.removesuffix(SHARED_SUFFIX)
    was_vcon = conversation.extras.get("redactedFrom") == original and _UUID.fullmatch(original)
    return RedactedFrom(type="UNSPECIFIED", uuid=original if was_vcon else uuid_for(original))


def _earliest_written(times: list[float]) -> int:
    earliest = date_milliseconds(min(times))
    if earliest is None or date_milliseconds(max(times)) is None:
        return min(map(written_time, times))
    return earliest


def _extras(curt: Envelope, vcon: Vcon) -> Extras:
    """Collect everything that cannot be restored from the vCon's own parameters."""
    conversation, messages = curt.conversation, curt.conversation.messages
    of_envelope, of_conversation = outer_members(curt)
    roles = dict.fromkeys(message.role for message in messages)
    unnamed = {r for r, party in zip(roles, vcon.parties or [], strict=True) if party.name != r}
    entries = []
    for index, message in enumerate(messages):
        fields = optional_members(message, MESSAGE_CORE) or None
        role = message.role if message.role in unnamed else None
        time = _if_inexact(message.timestamp)
        if fields or role or time is not None:
            empty = None if message.content else True
            entries.append(
                MessageExtras(
                    dialog=index,
                    id=message.id,
                    role=role,
                    timestamp=time,
                    empty=empty,
                    fields=fields,
                )
            )
    ids_repeat = len({message.id for message in messages}) < len(messages)
    return Extras(
        id=conversation.id,
        title=None if conversation.title else "",
        created_at=_if_inexact(conversation.created_at),
        updated_at=_if_inexact(conversation.updated_at),
        envelope=of_envelope or None,
        conversation=of_conversation or None,
        dialog_count=len(messages) if ids_repeat else None,
        messages=entries or None,
    )


def _if_inexact(time: float) -> float | None:
    return None if date_milliseconds(time) == time else time


def _entry(extras: Extras, dialog_count: int) -> Analysis:
    # A string body was legal in every draft, and keeps other libraries from rounding its numbers.
    return Analysis(
        type="report",
        vendor=EXTRAS_VENDOR,
        schema=EXTRAS_SCHEMA,
        dialog=[*range(dialog_count)],
        mediatype="application/json",
        encoding="none",
        body=encode_text(dumps(unstructure(extras))).decode(),
    )


def _count_dropped(curt: Envelope, context: Context) -> None:
    conversation = curt.conversation
    count_dropped(curt, conversation.messages, (), context)
    context.note("droppedFields", name="id")  # The uuid is only a hash of the id.
    context.note("droppedFields", not conversation.title, "title")
    times = [conversation.created_at, conversation.updated_at]
    times += [message.timestamp for message in conversation.messages]
    context.note("extrasDropped", sum(map(ne, map(date_milliseconds, times), times)), "timestamp")
