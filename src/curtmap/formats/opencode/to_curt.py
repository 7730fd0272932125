"""The mapping from an OpenCode session, of either version, to a conversation."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.tokens import count_of
from curtmap.formats.opencode.messages import kind_of, model_name, parts_of, tokens_of
from curtmap.importing.builder import ConversationBuilder, is_blank
from curtmap.importing.set_aside import item_of, keep_if_new
from curtmap.inputs.json_reader import model_of, string_at
from curtmap.wire.values import Json
from curtmap_models.curt import CopiedFrom, Envelope, Message, OtherUsage
from curtmap_models.opencode import ConversationFields, Part, Record, Session

_BOOKKEEPING = ("idle", "agent-switched", "model-switched", "location-switched")
_SUBAGENT_OPENING = "You are a subagent spawned by another session.\n"
_RUN_BY_THE_PERSON = "The following tool was executed by the user"


class Relatives(NamedTuple):
    """What the database tells of a session's relatives, and an export does not."""

    originals: list[Json]
    """The messages of the session that it was forked from."""
    leader_call: str | None


def created_at(value: Json) -> float | None:
    return time_in(value.get("time"))


def time_in(times: Json, name: str = "created") -> float | None:
    return count_of(times.get(name)) if isinstance(times, dict) else None


def session_to_curt(value: Json, context: Context, relatives: Relatives | None = None) -> Envelope:
    session = model_of(_with_flat_messages(value), Session, context)
    info, records = session.info, session.messages
    start = time_in(info.time)
    builder = ConversationBuilder("opencode", context, start=start or 0, drop_if=_is_blank)
    origin, undone_from = string_at(info.fork, "sessionID"), string_at(info.revert, "messageID")
    originals = _by_time_and_kind(relatives.originals if relatives else [])
    undone_part, is_undone = string_at(info.revert, "partID"), False
    for position, record in enumerate(_with_commands(records, context)):
        id_, created = record.id or f"{info.id}-{position}", time_in(record.time)
        time = builder.time_or_previous(created, record, "time")
        same = originals.get((created, kind_of(record) == "user"))
        original = same.pop() if same else None
        is_copy = bool(original or (origin and not relatives and time < (start or 0)))
        is_revert_point = bool(undone_from) and record.id == undone_from
        if is_revert_point and undone_part:
            record = _before_part(record, undone_part, context)
        reason = _left_out(record, is_undone or (is_revert_point and not undone_part), context)
        is_undone = is_undone or is_revert_point
        if reason:
            usage = OtherUsage(id=id_, timestamp=time, model=model_name(record), reason=reason)
            if not is_copy:
                builder.add_usage(evolve(usage, tokens=tokens_of(record), cost=record.cost))
            continue
        if info.parent_id and record.text and record.text.startswith(_SUBAGENT_OPENING):
            context.set_aside("hidden", record, "subagentOpening")
            record = evolve(record, text=record.text.removeprefix(_SUBAGENT_OPENING))
        for suffix, source in (("", record), *_results(record)):
            copy = CopiedFrom(conversation_id=origin, message_id=original and original + suffix)
            ended = _end_of(source) if isinstance(source, Part) else None
            builder.add(source, id_ + suffix, ended or time, copy_of=copy if is_copy else None)
    replies = (message for message in builder.messages if message.provider)
    model = builder.most_used_model()
    return builder.finish(
        session,
        info.id,
        info.title,
        provider=next((reply.provider for reply in replies if reply.model == model), None),
        model=model,
        created=start,
        updated=max(builder.time_span(start)[1], time_in(info.time, "updated") or 0),
        leader=info.parent_id,
        cwd=info.directory or string_at(info.location, "directory"),
        fields=ConversationFields(
            parent_id=origin, leader_tool_call_id=relatives.leader_call if relatives else None
        ),
        counted=[session, info],
    )


def _with_flat_messages(value: Json) -> Json:
    """Join the `info` and `parts` of each message in an export of version 1."""

    def flat(message: Json) -> Json:
        if isinstance(message, dict) and isinstance(message.get("info"), dict):
            return message["info"] | {k: v for k, v in message.items() if k != "info"}
        return message

    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        return value | {"messages": list(map(flat, value["messages"]))}
    return value


def _is_blank(message: Message) -> bool:
    return is_blank(message) and not message.is_error


def _by_time_and_kind(messages: list[Json]) -> dict[tuple[float | None, bool], list[str | None]]:
    """Index ids, latest first, by what a fork's copy keeps: the time, and being a prompt."""
    ids: dict[tuple[float | None, bool], list[str | None]] = {}
    for message in filter(created_at, reversed(messages)):
        key = created_at(message), string_at(message, "type", "role") == "user"
        ids.setdefault(key, []).append(string_at(message, "id"))
    return ids


def _with_commands(records: list[Record], context: Context) -> Iterator[Record]:
    """Make a `shell` record of a command that the person ran, which version 1 logs as a reply."""
    is_command = False
    for record in records:
        parts = record.parts or []
        if is_command and len(parts) == 1 and (state := parts[0].state):
            keep_if_new(record, context)
            command = string_at(state.input, "command")
            output = state.output or string_at(state.metadata, "output")
            yield Record(
                id=record.id, type="shell", time=record.time, command=command, output=output
            )
        else:
            yield record
        is_command = any(part.synthetic and part.text == _RUN_BY_THE_PERSON for part in parts)


def _before_part(record: Record, part_id: str, context: Context) -> Record:
    parts = record.parts or []
    end = next((at for at, part in enumerate(parts) if part.id == part_id), len(parts))
    for part in parts[end:]:
        context.set_aside("branch", part)
    return evolve(record, parts=parts[:end])


def _left_out(record: Record, is_undone: bool, context: Context) -> str | None:
    """Set aside a record that is no turn, and return the reason to give for its usage."""
    kind = kind_of(record)
    if kind in _BOOKKEEPING:
        context.note("bookkeepingLines", name=kind)
    elif is_undone:
        context.set_aside("branch", record)
        return "branch"
    elif kind == "compaction" or (kind == "assistant" and record.summary is True):
        context.set_aside("hidden", record, "compaction")
        return "compaction"
    elif kind in ("synthetic", "system", "skill"):
        context.set_aside("hidden", record, kind)
    elif kind in ("user", "assistant", "shell"):
        return None
    else:
        context.set_aside("unknown", item_of(record), kind)
    return "side"


def _results(record: Record) -> Iterator[tuple[str, Part]]:
    """Yield each call that has a result, with what its id adds to that of the reply."""
    calls = (part for part in parts_of(record) if part.type == "tool")
    for number, call in enumerate(calls, 1):
        state = call.state
        if state and (state.status in ("completed", "error") or state.output or state.content):
            yield f"-result{number}", call


def _end_of(call: Part) -> float | None:
    state_time = call.state.time if call.state else None
    return time_in(call.time, "completed") or time_in(state_time, "end")
