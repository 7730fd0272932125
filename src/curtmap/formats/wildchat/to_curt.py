"""The mapping from a WildChat row to .curt."""

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.importing.builder import ConversationBuilder, time_or
from curtmap.importing.content import Content
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped, set_aside_content
from curtmap.options import ROLES
from curtmap.wire.times import parse_time
from curtmap_models.curt import Envelope, Message
from curtmap_models.wildchat import ConversationFields, Labels, MessageFields, Row, Turn


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    turn, content = imported.source, Content(imported)
    content.texts.append(turn.content)
    fields = MessageFields(turn_identifier=turn.turn_identifier)
    _add_labels(fields, turn, imported.keep_private)
    message = content.to_message(ROLES.get(turn.role, "system"), fields)
    message.usage = turn.usage
    count_if_ill_typed(turn, "content", imported.context)
    if turn.role not in ROLES:
        set_aside_content(turn, "role", imported.context)
    count_unmapped(turn, imported)
    return message


def row_to_curt(row: Row, context: Context) -> Envelope:
    """Map a row. Empty turns are kept, because the moderation lists have an item for each turn."""
    id_ = _id(row)
    builder = ConversationBuilder("wildchat", context, reply_model=row.model, drop_if=None)
    timed_turns = zip(row.conversation, _times(row, context), strict=True)
    for number, (turn, time) in enumerate(timed_turns, 1):
        builder.add(turn, f"{id_}-{number}", time)
    fields = ConversationFields(
        turns=row.turn,
        openai_moderation=row.openai_moderation,
        detoxify_moderation=row.detoxify_moderation,
    )
    _add_labels(fields, row, context.options.keep_private)
    return builder.finish(
        row, id_, provider="openai", model=row.model, fields=fields, counted=[row]
    )


def _times(row: Row, context: Context) -> list[float]:
    """Return the time of each turn. A prompt has none, and takes that of its reply."""
    own = [parse_time(turn.timestamp) for turn in row.conversation]
    last_known = next((time for time in reversed(own) if time is not None), None)
    time = time_or(parse_time(row.timestamp), row, "timestamp", 0, context)
    if last_known is not None:
        # The row's time is that of its last reply, so says nothing of a prompt that has no reply.
        ends_in_reply = row.conversation[-1].role == "assistant"
        time = max(time, last_known) if ends_in_reply else last_known
    times = []
    for turn, own_time in zip(reversed(row.conversation), reversed(own), strict=True):
        time = time_or(own_time, turn, "timestamp", time, context)
        times.append(time)
    return times[::-1]


def _id(row: Row) -> str:
    """Make a unique id. The row's hash covers only content, so two conversations can share it."""
    hash_ = row.conversation_hash or row.conversation_id
    if not hash_:
        raise InputError("missing; expected a string", path="$.conversation_hash")
    first = row.conversation[0].turn_identifier if row.conversation else None
    distinction = parse_time(row.timestamp) if first is None else first
    return hash_ if distinction is None else f"{hash_}-{distinction}"


def _add_labels(fields: Labels, source: Row | Turn, keep_private: bool) -> None:
    fields.language, fields.toxic, fields.redacted = source.language, source.toxic, source.redacted
    if keep_private:
        fields.country, fields.state = source.country, source.state
        fields.hashed_ip, fields.header = source.hashed_ip, source.header
