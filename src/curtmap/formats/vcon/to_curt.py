"""The mapping from vCon to .curt."""

from collections.abc import Mapping
from operator import itemgetter

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation.building import call_result_hook, keep_mapped
from curtmap.conversation.document import envelope_of
from curtmap.converters import converter_for
from curtmap.formats.vcon import extras, parties, timeline
from curtmap.formats.vcon.dialogs import DialogMapper, message_for
from curtmap.formats.vcon.dialogs import DialogText as DialogText
from curtmap.formats.vcon.document import refuse_unsupported
from curtmap.formats.vcon.identity import uuid_for
from curtmap.formats.vcon.losses import count_losses
from curtmap.formats.vcon.transcript_messages import transcript_messages
from curtmap.notices import OnNotice
from curtmap.options import Options
from curtmap.roles import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import parse_date
from curtmap.wire.writing import digest
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.vcon import Vcon

_A_MONTH = 31 * 24 * 60 * 60 * 1000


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
    """Map a vCon's inline text to a conversation. Each kind of thing left out gets a notice.

    `roles` gives the role for a party's name or role. `transcripts` turns transcripts into
    messages. `keep_private` keeps who the parties are. `converter` is one from
    `get_converter("vcon-to-curt")`.

    Raises UnsupportedError if the vCon has a critical extension that curtmap lacks, and
    UsageError for a role that .curt does not have.
    """
    options = Options(roles=roles or {}, transcripts=transcripts, keep_private=keep_private)
    options._check()
    context = Context(options)
    curt = map_vcon(vcon, context, converter)
    context._counter.send(on_notice)
    return curt


def map_vcon(vcon: Vcon, context: Context, converter: BaseConverter | None = None) -> Envelope:
    """Do the work of `vcon_to_curt`, with the settings in `context.options`."""
    converter = converter or converter_for("vcon-to-curt", context.options)
    refuse_unsupported(vcon)
    mapper = DialogMapper(vcon, converter, context)
    by_dialog = mapper.text_messages()
    if found := extras.find_extras(vcon, context):
        extras.restore_messages(found, vcon, by_dialog, mapper.dialogs_with_chosen_role(), context)
    messages = _in_order(mapper, by_dialog)
    created, updated = _period(mapper, messages)
    conversation = Conversation(
        id=vcon.uuid or uuid_for(digest(unstructure(vcon))),
        title="Untitled" if vcon.subject is None else vcon.subject,
        created_at=created,
        updated_at=updated,
        messages=messages,
    )
    if context.options.keep_private and not all(map(parties.is_anonymous, vcon.parties or [])):
        conversation.extras["vconParties"] = [parties.identity(p) for p in vcon.parties or []]
    count_losses(vcon, messages, context)
    if found:
        curt = extras.restore_conversation(found, vcon, conversation, context)
        curt.conversation = call_result_hook(converter, vcon, curt.conversation, context)
        return curt
    context.note("noMessages", not conversation.messages)
    latest = conversation.messages[::-1]
    conversation.provider = next((m.provider for m in latest if m.provider), None)
    conversation.model = next((m.model for m in latest if m.model), None)
    conversation = call_result_hook(converter, vcon, conversation, context)
    has_usage = any(m.provider or m.tokens or m.cost is not None for m in conversation.messages)
    return envelope_of(conversation, ["usage-metadata"] if has_usage else None)


def _in_order(mapper: DialogMapper, by_dialog: dict[int, Message]) -> list[Message]:
    """The text messages, and the transcripts' turns if they are wanted."""
    times = timeline.sorting_times(mapper.vcon)
    placed = [((times[index], index), message) for index, message in by_dialog.items()]
    if mapper.context.options.transcripts:
        placed += transcript_messages(mapper, by_dialog, times)
    return [message for _, message in sorted(placed, key=itemgetter(0))]


def _period(mapper: DialogMapper, messages: list[Message]) -> tuple[float, float]:
    """When the conversation was created and updated."""
    vcon, times = mapper.vcon, [mapper.created, *mapper.other_times]
    if parse_date(vcon.created_at) is None:
        # A transcript may have dates too. Its mere offsets, with no start, fall in January 1970.
        dated = [int(message.timestamp) for message in messages if message.timestamp > _A_MONTH]
        times = mapper.other_times + dated or times
    return min(times), mapper.time(vcon, "updated_at", vcon.updated_at, max(times))
