"""The mapping from a WildChat row to .curt."""

from curtmap.context import Context
from curtmap.conversation import building
from curtmap.conversation.building import Imported
from curtmap.converters import converter_for
from curtmap.errors import InputError
from curtmap.roles import ROLES
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_time
from curtmap_models.curt import Envelope, Message
from curtmap_models.wildchat import ConversationFields, Labels, MessageFields, Row, Turn


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    turn = imported.source
    message = Message(
        id=imported.id,
        role=ROLES.get(turn.role, "system"),
        content=turn.content or "",
        timestamp=imported.timestamp,
        usage=turn.usage,
    )
    fields = MessageFields(turn_identifier=turn.turn_identifier)
    building.with_fields(message, _labelled(fields, turn, imported.keep_private))
    building.count_if_ill_typed(turn, "content", imported.context)
    imported.context.note("unknownContent", turn.role not in ROLES, "role")
    imported._count(turn)
    return message


def row_to_curt(row: Row, context: Context) -> Envelope:
    """Every turn is kept, even an empty one, since the moderation lists line up with them."""
    converter, keep_private = (
        converter_for("wildchat-to-curt", context.options),
        context.options.keep_private,
    )
    id_, to_message = _id(row), converter.get_structure_hook(Message)
    messages: list[Message] = [
        to_message(Imported(turn, f"{id_}-{number}", time, keep_private, context), Message)
        for number, (turn, time) in enumerate(
            zip(row.conversation, _times(row, context), strict=True), 1
        )
    ]
    for message in messages:
        if message.role == "assistant":
            message.model = message.model or row.model
    conversation = building.conversation_of(id_, building.first_prompt(messages), messages, context)
    conversation.provider, conversation.model = "openai", row.model
    fields = ConversationFields(
        turns=row.turn,
        openai_moderation=row.openai_moderation,
        detoxify_moderation=row.detoxify_moderation,
    )
    building.with_fields(conversation, _labelled(fields, row, keep_private))
    count_left_out(row, context, keep_private=keep_private)
    return building.envelope_with_extensions(conversation)


def _id(row: Row) -> str:
    """The hash is of the content alone, so two people's conversations can share it."""
    hash_ = row.conversation_hash or row.conversation_id
    if not hash_:
        raise InputError("missing; expected a string", path="$.conversation_hash")
    first = row.conversation[0].turn_identifier if row.conversation else None
    distinction = parse_time(row.timestamp) if first is None else first
    return hash_ if distinction is None else f"{hash_}-{distinction}"


def _times(row: Row, context: Context) -> list[float]:
    """A prompt has no time, and takes its reply's. The row's own is that of the last reply."""
    time = building.time_or(parse_time(row.timestamp), row, "timestamp", 0, context)
    times = []
    for turn in reversed(row.conversation):
        time = building.time_or(parse_time(turn.timestamp), turn, "timestamp", time, context)
        times.append(time)
    return times[::-1]


def _labelled(fields: Labels, source: Row | Turn, keep_private: bool) -> Labels:
    fields.language, fields.toxic, fields.redacted = source.language, source.toxic, source.redacted
    if keep_private:
        fields.country, fields.state = source.country, source.state
        fields.hashed_ip, fields.header = source.hashed_ip, source.header
    return fields
