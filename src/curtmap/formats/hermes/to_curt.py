"""The mapping from a Hermes session to .curt."""

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.hermes import history, lineage
from curtmap.formats.hermes.prompts import pieces_of
from curtmap.formats.hermes.rows import as_exported
from curtmap.importing import building
from curtmap.importing.builder import ConversationBuilder
from curtmap.inputs.json_reader import model_of
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_seconds
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.hermes import ConversationFields, CopiedFrom, MessageFields, Session

_TOKEN_COLUMNS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cacheRead": "cache_read_tokens",
    "cacheWrite": "cache_write_tokens",
}
_USAGE_COLUMNS = (
    *_TOKEN_COLUMNS.values(),
    "reasoning_tokens",
    "estimated_cost_usd",
    "actual_cost_usd",
)


def session_to_curt(value: Json, parent: Json, context: Context) -> Envelope:
    """Map a session. `parent` is the value of its parent session, if the input has that."""
    session = _session(value, context)
    start = parse_seconds(session.started_at)
    turns = history.turns_of(session, context)
    originals = {}
    if parent and lineage.inherits_turns(value, parent):
        originals = history.originals_in_parent(turns, _parent_turns(parent, context), start or 0)
    if not session.parent_session_id and any(turn.is_summary for turn in turns):
        context.note("compactedTurnsAbsent")
    first_time = building.time_or(start, session, "started_at", 0, context)
    builder = ConversationBuilder("hermes-to-curt", context, start=first_time)
    for turn in turns:
        _add(turn, originals.get(turn.id), session, builder, context)
    messages = builder.messages
    title = session.title or building.first_prompt(messages)
    conversation = building.conversation_of(session.id, title, messages, context, created=start)
    conversation.model = session.model
    fields = _fields(session, context.options.keep_private)
    if session.parent_session_id and lineage.is_subagent(value, parent):
        conversation.swarm_role, conversation.leader_id = "follower", session.parent_session_id
    else:
        fields.parent_id = session.parent_session_id
    building.with_fields(conversation, fields)
    count_left_out(session, context, keep_private=context.options.keep_private)
    return builder.finish(session, conversation)


def _session(value: Json, context: Context) -> Session:
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        value = value | {"messages": [as_exported(row) for row in value["messages"]]}
    return model_of(value, Session, context)


def _parent_turns(parent: Json, context: Context) -> list[history.Turn]:
    """The parent's notices, and its failure, are reported when it is converted itself."""
    unreported = Context(context.options)
    try:
        return history.turns_of(_session(parent, unreported), unreported)
    except InputError:
        return []


def _add(
    turn: history.Turn,
    original_id: str | None,
    session: Session,
    builder: ConversationBuilder,
    context: Context,
) -> None:
    time = builder.time_or_previous(parse_seconds(turn.row.timestamp), turn.row, "timestamp")
    for suffix, row in pieces_of(turn.row, context):
        count = len(builder.messages)
        builder.add(row, turn.id + suffix, time)
        for message in builder.messages[count:]:
            if message.role == "assistant":
                message.model = message.model or session.model
            if original_id:
                original = CopiedFrom(
                    conversation_id=session.parent_session_id, message_id=original_id + suffix
                )
                building.with_fields(message, MessageFields(copied_from=original))


def _fields(session: Session, keep_private: bool) -> ConversationFields:
    usage = {name: n for name in _USAGE_COLUMNS if (n := getattr(session, name)) is not None}
    tokens = {name: usage[column] for name, column in _TOKEN_COLUMNS.items() if column in usage}
    fields = ConversationFields(platform=session.source)
    # Hermes leaves zeros when the provider gives no counts.
    fields.tokens = tokens if any(tokens.values()) else None
    fields.usage = usage if any(usage.values()) else None
    if keep_private:
        fields.cwd, fields.git_branch = session.cwd, session.git_branch
    return fields
