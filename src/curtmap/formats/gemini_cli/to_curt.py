"""The mapping from a Gemini CLI session to a conversation."""

from collections.abc import Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.gemini_cli.messages import as_parts, tokens_from
from curtmap.formats.gemini_cli.prompts import is_canned, is_reminder, shell_command
from curtmap.formats.gemini_cli.results import Results, calls_of
from curtmap.importing.builder import ConversationBuilder
from curtmap.importing.set_aside import count_if_ill_typed
from curtmap.inputs.json_reader import model_of
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import structure
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope, OtherUsage
from curtmap_models.gemini_cli import Call, ConversationFields, Record, Session

_CONTENT_MEMBERS = ("content", "displayContent", "thoughts", "toolCalls")


def session_to_curt(
    value: Json,
    rewound: list[Json],
    file_stem: str,
    leader_id: str | None,
    leader_calls: dict[str, str],
    project_root: str | None,
    context: Context,
) -> Envelope:
    """Map a session. Its file's name stands in for a missing id.

    `leader_calls` has the id of the call that started each of the leader's subagents.
    """
    records = list(map(_uniform, value["messages"]))
    session = model_of(value | {"messages": records}, Session, context)
    count_left_out(session, context, keep_private=context.options.keep_private)
    id_ = session.session_id or file_stem or "gemini-cli-session"
    created = parse_date(session.start_time)
    times = (parse_date(record.timestamp) for record in session.messages or ())
    start = created or next(filter(None, times), 0)
    builder = ConversationBuilder("gemini-cli", context, start=start)
    for message_id, source in _sources(session, id_, context):
        time = builder.time_or_previous(parse_date(source.timestamp), source, "timestamp")
        builder.add(source, message_id, time)
    for reply in (structure(_uniform(record), Record) for record in rewound):
        if reply.tokens:
            usage = OtherUsage(
                id=reply.id or f"{id_}-{reply.timestamp}",
                timestamp=parse_date(reply.timestamp) or start,
                model=reply.model,
                tokens=tokens_from(reply.tokens).to_json(),
                reason="branch",
            )
            builder.add_usage(usage)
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
        cwd=project_root or next(iter(session.directories or ()), None),
        fields=ConversationFields(
            directories=session.directories if keep_private else None,
            leader_tool_call_id=leader_calls.get(id_),
        ),
    )


def _uniform(record: Json) -> Json:
    """Turn content that is a lone part, or has bare strings as parts, into lists of objects."""
    record = _with_part_lists(record, "content", "displayContent")
    if record.get("type") == "model":
        record["type"] = "gemini"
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
            owner[key] = list(map(_uniform_part, parts))
    return owner


def _uniform_part(part: Json) -> Json:
    """Move the recordings in a tool's response to where its other files are."""
    match part:
        case str():
            return {"text": part}
        case {
            "functionResponse": {"response": {"__binary_injection__": [*files]} as body} as whole
        }:
            others = whole.get("parts") or []
            if isinstance(others, list) and all(isinstance(file, dict) for file in files):
                body = {key: value for key, value in body.items() if key != "__binary_injection__"}
                moved = {"response": body, "parts": [*others, *files]}
                return part | {"functionResponse": whole | moved}
    return part


def _sources(session: Session, id_: str, context: Context) -> Iterator[tuple[str, Record | Call]]:
    """Yield the id and source of each message, and count all other records."""
    results, is_subagent, has_reply = Results(context), session.kind == "subagent", False
    for position, record in enumerate(session.messages or ()):
        message_id = record.id or f"{id_}-{position}"
        parts = as_parts(record.content)
        if record.type == "info":
            # A recording that a tool read is logged here, and usually in its result too.
            if files := [p for p in parts if p.inline_data and not results.has_file(p)]:
                yield message_id, evolve(record, content=files)
            else:
                context.note("bookkeepingLines", name="info")
            continue
        if record.type not in ("user", "gemini", "error", "warning"):
            context.set_aside("unknown", record, record.type)
            continue
        count_left_out(record, context)
        for member in _CONTENT_MEMBERS:
            count_if_ill_typed(record, member, context)
        text = _only_text(record)
        if record.type == "gemini" and is_canned(text) and not (record.model or record.tokens):
            context.set_aside("hidden", record, "cannedReply")
        elif record.type == "user" and (shell := shell_command(text)):
            context.set_aside("hidden", record, "shellCommand")
            yield message_id, evolve(record, content=f"!{shell[0]}")
            yield f"{message_id}-output", evolve(record, type="output", content=shell[1])
        elif record.type == "gemini":
            has_reply, calls = True, calls_of(record, message_id)
            yield message_id, evolve(record, tool_calls=calls)
            yield from results.of_reply(calls, message_id)
        elif any(part.function_response for part in parts):
            answers, rest = results.of_user_message(record, message_id)
            yield from answers
            if rest:
                yield message_id, evolve(record, content=rest)
        elif is_subagent and has_reply and record.type == "user" and is_reminder(text):
            context.set_aside("hidden", record, "reminder")
        else:
            yield message_id, record


def _only_text(record: Record) -> str:
    """Return the text of a record that has just one part, and no calls."""
    parts = as_parts(record.content)
    return (parts[0].text or "") if len(parts) == 1 and not record.tool_calls else ""
