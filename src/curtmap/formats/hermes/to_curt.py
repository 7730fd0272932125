"""The mapping from a Hermes session to .curt."""

from curtmap.context import Context
from curtmap.conversation.tokens import Tokens
from curtmap.errors import InputError
from curtmap.formats.hermes import history, lineage
from curtmap.formats.hermes.messages import as_exported
from curtmap.formats.hermes.prompts import pieces_of
from curtmap.importing.builder import ConversationBuilder, time_or
from curtmap.inputs.json_reader import model_of
from curtmap.wire.times import parse_seconds
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.hermes import ConversationFields, CopiedFrom, Session

_TOKEN_COLUMNS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_USAGE_COLUMNS = (*_TOKEN_COLUMNS, "reasoning_tokens", "estimated_cost_usd", "actual_cost_usd")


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
    first_time = time_or(start, session, "started_at", 0, context)
    builder = ConversationBuilder("hermes", context, start=first_time, reply_model=session.model)
    parent_id = session.parent_session_id
    for turn in turns:
        time = builder.time_or_previous(parse_seconds(turn.row.timestamp), turn.row, "timestamp")
        for suffix, row in pieces_of(turn.row, context):
            original = None
            if original_id := originals.get(turn.id):
                original = CopiedFrom(conversation_id=parent_id, message_id=original_id + suffix)
            builder.add(row, turn.id + suffix, time, copy_of=original)
    fields = _fields(session, context.options.keep_private)
    leader = parent_id if parent_id and lineage.is_subagent(value, parent) else None
    fields.parent_id = None if leader else parent_id
    return builder.finish(
        session,
        session.id,
        session.title,
        model=session.model,
        created=start,
        leader=leader,
        fields=fields,
        counted=[session],
    )


def _session(value: Json, context: Context) -> Session:
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        value = value | {"messages": [as_exported(row) for row in value["messages"]]}
    return model_of(value, Session, context)


def _parent_turns(parent: Json, context: Context) -> list[history.Turn]:
    """Read the parent's turns. Its notices or failure are reported when it is itself converted."""
    unreported = Context(context.options)
    try:
        return history.turns_of(_session(parent, unreported), unreported)
    except InputError:
        return []


def _fields(session: Session, keep_private: bool) -> ConversationFields:
    usage = {name: n for name in _USAGE_COLUMNS if (n := getattr(session, name)) is not None}
    counts = [usage.get(column) for column in _TOKEN_COLUMNS]
    fields = ConversationFields(platform=session.source)
    # Hermes leaves zeros when the provider gives no counts.
    if any(counts):
        fields.tokens = Tokens.from_counts(*counts, input_includes_cache=False).to_json()
    fields.usage = usage if any(usage.values()) else None
    if keep_private:
        fields.cwd, fields.git_branch = session.cwd, session.git_branch
    return fields
