"""The mapping from a Gemini CLI session to a conversation."""

from collections.abc import Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.gemini_cli.messages import as_parts
from curtmap.formats.gemini_cli.prompts import is_reminder
from curtmap.formats.gemini_cli.results import Results, calls_of
from curtmap.importing.builder import ConversationBuilder
from curtmap.importing.set_aside import count_if_ill_typed
from curtmap.inputs.json_reader import model_of
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.gemini_cli import Call, ConversationFields, Record, Session

_CONTENT_MEMBERS = ("content", "displayContent", "thoughts", "toolCalls")


def session_to_curt(
    value: Json, file_stem: str, leader_id: str | None, context: Context
) -> Envelope:
    """Map a session. Its file's name stands in for a missing id."""
    session = model_of(
        value | {"messages": list(map(_uniform, value["messages"]))}, Session, context
    )
    count_left_out(session, context, keep_private=context.options.keep_private)
    id_ = session.session_id or file_stem or "gemini-cli-session"
    created = parse_date(session.start_time)
    times = (parse_date(record.timestamp) for record in session.messages or ())
    start = created or next(filter(None, times), 0)
    builder = ConversationBuilder("gemini-cli", context, start=start)
    for message_id, source in _sources(session, id_, context):
        time = builder.time_or_previous(parse_date(source.timestamp), source, "timestamp")
        builder.add(source, message_id, time)
    is_subagent, keep_private = session.kind == "subagent", context.options.keep_private
    return builder.finish(
        session,
        id_,
        session.summary,
        provider="google",
        model=builder.most_used_model(),
        created=created,
        updated=max(builder.time_span(created)[1], parse_date(session.last_updated) or 0),
        leader=leader_id if is_subagent else None,
        agent_id=id_ if is_subagent else None,
        fields=ConversationFields(directories=session.directories if keep_private else None),
    )


def _uniform(record: Json) -> Json:
    """Turn content that is a lone part, or has bare strings as parts, into lists of objects."""
    record = _with_part_lists(record, "content", "displayContent")
    if isinstance(calls := record.get("toolCalls"), list):
        record["toolCalls"] = [
            _with_part_lists(call, "result") if isinstance(call, dict) else call for call in calls
        ]
    return record


def _with_part_lists(owner: Json, *keys: str) -> Json:
    owner = dict(owner)
    for key in keys:
        if isinstance(content := owner.get(key), dict | list):
            parts = content if isinstance(content, list) else [content]
            owner[key] = [{"text": part} if isinstance(part, str) else part for part in parts]
    return owner


def _sources(session: Session, id_: str, context: Context) -> Iterator[tuple[str, Record | Call]]:
    """Yield the id and source of each message, and count all other records."""
    results, has_reply = Results(context), False
    for position, record in enumerate(session.messages or ()):
        if record.type == "info":
            context.note("bookkeepingLines", name="info")
            continue
        if record.type not in ("user", "gemini", "error", "warning"):
            context.set_aside("unknown", record, record.type)
            continue
        count_left_out(record, context)
        for member in _CONTENT_MEMBERS:
            count_if_ill_typed(record, member, context)
        message_id = record.id or f"{id_}-{position}"
        parts = as_parts(record.content)
        if record.type == "gemini":
            has_reply, calls = True, calls_of(record, message_id)
            yield message_id, evolve(record, tool_calls=calls)
            yield from results.of_reply(calls, message_id)
        elif any(part.function_response for part in parts):
            answers, rest = results.of_user_message(record, message_id)
            yield from answers
            if rest:
                yield message_id, evolve(record, content=rest)
        elif has_reply and session.kind == "subagent" and _is_reminder(record):
            context.set_aside("hidden", record, "reminder")
        else:
            yield message_id, record


def _is_reminder(record: Record) -> bool:
    parts = as_parts(record.content)
    return record.type == "user" and len(parts) == 1 and is_reminder(parts[0].text or "")
