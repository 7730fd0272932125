"""The mapping from a Hermes session to .curt."""

from curtmap.context import Context
from curtmap.conversation.fields import total
from curtmap.conversation.tokens import Tokens, count_of
from curtmap.errors import InputError
from curtmap.formats.hermes import history
from curtmap.formats.hermes.messages import as_exported
from curtmap.formats.hermes.prompts import pieces_of
from curtmap.importing.builder import ConversationBuilder, time_or
from curtmap.inputs.json_reader import model_of, string_at
from curtmap.wire.reading import decoded
from curtmap.wire.times import parse_seconds
from curtmap.wire.values import NUMBER_TYPES, Json
from curtmap_models.curt import Envelope, OtherUsage
from curtmap_models.hermes import ConversationFields, CopiedFrom, Session

_TOKEN_COLUMNS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_COST_COLUMNS = ("estimated_cost_usd", "actual_cost_usd")

# Hermes closes the parent and opens its successor at about the same time, in either order.
_HANDOVER_MILLISECONDS = 1000


def session_to_curt(value: Json, parent: Json, context: Context) -> Envelope:
    """Map a session. `parent` is the value of its parent session, if the input has that."""
    session = _session(value, context)
    start = parse_seconds(session.started_at)
    turns = history.turns_of(session, context)
    originals = {}
    if parent and inherits_turns(value, parent):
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
    rows_by_task = _usage_rows(session)
    for (task, model), rows in rows_by_task.items():
        if task:  # The session's own totals leave out its side tasks.
            times = (parse_seconds(count_of(row.get("first_seen"))) for row in rows)
            usage = OtherUsage(
                id=f"{session.id}-{task}-{model}",
                timestamp=min(filter(None, times), default=first_time),
                model=model or None,
                tokens=_tokens(rows),
                reason="compaction" if task == "compression" else "side",
            )
            builder.add_usage(usage)
    shares = {model: _tokens(rows) for (task, model), rows in rows_by_task.items() if not task}
    if shares.keys() - {session.model}:
        fields.usage = (fields.usage or {}) | {"models": shares}
    leader = parent_id if parent_id and _is_subagent(value, parent) else None
    fields.parent_id = None if leader else parent_id
    return builder.finish(
        session,
        session.id,
        session.title,
        model=session.model,
        created=start,
        leader=leader,
        cwd=session.cwd,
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


def _usage_rows(session: Session) -> dict[tuple[str, str], list[Json]]:
    """Group the rows of counts by task and model. The conversation itself has no task."""
    groups: dict[tuple[str, str], list[Json]] = {}
    rows = session.session_model_usage
    for row in rows if isinstance(rows, list) else ():
        if isinstance(row, dict):
            key = string_at(row, "task") or "", string_at(row, "model") or ""
            groups.setdefault(key, []).append(row)
    return groups


def _tokens(rows: list[Json]) -> dict[str, float] | None:
    """Add up the rows' counts. Hermes leaves zeros when the provider gives none."""
    counts = [total([count_of(row.get(column)) for row in rows]) for column in _TOKEN_COLUMNS]
    tokens = Tokens.from_counts(*counts, input_includes_cache=False)
    return tokens.to_json() if any(counts) else None


def _fields(session: Session, keep_private: bool) -> ConversationFields:
    columns = {c: count_of(getattr(session, c)) for c in (*_TOKEN_COLUMNS, "reasoning_tokens")}
    columns |= {name: getattr(session, name) for name in _COST_COLUMNS}
    usage = {name: number for name, number in columns.items() if number is not None}
    fields = ConversationFields(platform=session.source, tokens=_tokens([usage]))
    fields.usage = usage if any(usage.values()) else None
    if keep_private:
        fields.git_branch = session.git_branch
    return fields


def _is_subagent(session: Json, parent: Json) -> bool:
    """Whether a session is marked as a subagent or, unmarked, began while its parent ran.

    Branches and continuations have a parent too.
    """
    marks = _marks(session)
    if "_delegate_from" in marks or session.get("source") == "subagent":
        return True
    if marks or not parent:
        return False
    started, ended = _time(session.get("started_at")), _time(parent.get("ended_at"))
    if ended is None:
        return not _was_handed_over(parent)
    slack = _HANDOVER_MILLISECONDS if _was_handed_over(parent) else 0
    return started is not None and started < ended - slack


def inherits_turns(session: Json, parent: Json) -> bool:
    """Whether the session opens with copies of its parent's rows, which must then be read too."""
    if _is_subagent(session, parent):
        return False
    return "_branched_from" in _marks(session) or _was_handed_over(parent)


def _was_handed_over(parent: Json) -> bool:
    return parent.get("end_reason") in ("branched", "compression")


def _marks(session: Json) -> set[str]:
    config = decoded(session.get("model_config"))
    names = ("_delegate_from", "_branched_from", "_reset_from")
    return {name for name in names if config.get(name)} if isinstance(config, dict) else set()


def _time(value: Json) -> int | None:
    return parse_seconds(value) if type(value) in (str, *NUMBER_TYPES) else None
