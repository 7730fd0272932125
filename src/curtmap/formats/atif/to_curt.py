"""The mapping from an ATIF trajectory to .curt."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.additions import SOURCE_FORMAT
from curtmap.conversation.document import with_outer_members
from curtmap.conversation.fields import first_number, is_inline_image
from curtmap.conversation.tokens import Tokens
from curtmap.formats.atif.kept import Members, kept_in, others_in, restored
from curtmap.importing.builder import ConversationBuilder, derived_id
from curtmap.importing.content import Content, add_fields
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped, set_aside_content
from curtmap.options import Role
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.times import parse_date
from curtmap.wire.writing import digest
from curtmap_models import atif as models
from curtmap_models.curt import Conversation, Envelope, Message

ROLES: dict[str, Role] = {"system": "system", "user": "user", "agent": "assistant"}
CACHE_WRITES = ("cache_creation_input_tokens", "cache_write_input_tokens")

Turn = models.Step | models.Result


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    given, kept = given_by(imported), kept_in(imported.source)
    members = restored(given, kept) if kept else given
    required = {"id": imported.id, "role": "system", "content": "", "timestamp": imported.timestamp}
    return structure(required | members, Message)


def given_by(imported: Imported[Turn]) -> Members:
    """Return the members of a message that ATIF's own fields give."""
    turn, content = imported.source, Content(imported)
    message = (
        _of_step(turn, content) if isinstance(turn, models.Step) else _of_result(turn, content)
    )
    add_fields(message, models.MessageFields(atif_extra=others_in(turn)))
    count_unmapped(turn, imported)
    members: Members = unstructure(message)
    del members["id"], members["timestamp"]
    if isinstance(turn, models.Step) and (time := parse_date(turn.timestamp)) is not None:
        members["timestamp"] = time
    return members


def _of_step(step: models.Step, content: Content) -> Message:
    _add_parts(step.message, content)
    for wire in ("message", "tool_calls", "observation", "reasoning_content"):
        count_if_ill_typed(step, wire, content.context)
    if step.observation:
        count_if_ill_typed(step.observation, "results", content.context)
        count_unmapped(step.observation, content.imported)
    if step.source not in ROLES:
        set_aside_content(step, "source", content.context)
    content.thoughts.append(step.reasoning_content)
    for call in step.tool_calls or ():
        added = content.add_call(call.tool_call_id, call.function_name, call.arguments)
        added.extras |= {"atifExtra": call.extra} if call.extra else {}
        count_unmapped(call, content.imported)
    metrics = step.metrics or models.Metrics()
    count_unmapped(metrics, content.imported)
    fields = models.MessageFields(
        reasoning_effort=step.reasoning_effort,
        llm_call_count=step.llm_call_count,
        metrics_extra=metrics.extra,
    )
    message = content.to_message(ROLES.get(step.source, "system"), fields)
    message.model = step.model_name
    if step.is_copied_context:
        message.extras |= {"copiedFrom": {}} | ({"weight": 0} if step.source == "agent" else {})
        counts = evolve(metrics, prompt_token_ids=None, completion_token_ids=None, logprobs=None)
        add_fields(message, models.MessageFields(copied_metrics=unstructure(counts)))
    else:
        message.tokens, message.cost = _tokens(metrics), metrics.cost_usd
    return message


def _of_result(result: models.Result, content: Content) -> Message:
    _add_parts(result.content, content)
    count_if_ill_typed(result, "content", content.context)
    message = content.to_message(
        "tool", models.MessageFields(subagents=result.subagent_trajectory_ref)
    )
    message.tool_call_id = result.source_call_id
    flags = map((result.extra or {}).get, ("is_error", "tool_result_is_error"))
    message.is_error = any(flag is True for flag in flags) or None
    return message


def _add_parts(parts: str | list[models.Part] | None, content: Content) -> None:
    for part in [models.Part(type="text", text=parts)] if isinstance(parts, str) else parts or ():
        if part.type == "text" and part.text is not None:
            content.texts.append(part.text)
            count_unmapped(part, content.imported)
        elif part.type == "image" and part.source and is_inline_image(part.source.path):
            content.texts.append(part.source.path)
        else:
            content.add_unknown(part.type, unstructure(part))


def _tokens(metrics: models.Metrics) -> dict[str, float] | None:
    written = first_number(metrics.extra or {}, CACHE_WRITES)
    counts = metrics.prompt_tokens, metrics.completion_tokens, metrics.cached_tokens, written
    return Tokens.from_counts(*counts, input_includes_cache=True).to_json()


def outer_given_by(root: models.Trajectory, keep_private: bool) -> Members:
    """Return the members of a conversation that ATIF's own fields give."""
    fields = models.ConversationFields(
        agent_name=root.agent.name,
        agent_version=root.agent.version,
        agent_extra=root.agent.extra if keep_private else None,
        notes=root.notes,
        atif_extra=others_in(root),
    )
    own = {"model": root.agent.model_name, "tools": root.agent.tool_definitions}
    members: Members = unstructure(fields)
    return members | {name: value for name, value in own.items() if value}


def id_of(root: models.Trajectory) -> str:
    """Return the trajectory's id. A session's id is no key, so the first steps are added to it."""
    if root.trajectory_id is not None:
        return root.trajectory_id
    opening: list[object] = [root.agent.name]
    for step in root.steps:
        text = step.message if isinstance(step.message, str) else None
        opening += [step.timestamp, text, step.tool_calls]
        if step.source == "agent" and not step.is_copied_context:
            break
    return f"{root.session_id or 'atif'}-{derived_id(opening)[:12]}"


def chain_to_curt(
    chain: list[models.Trajectory], id_: str, context: Context, leader: str | None = None
) -> Envelope:
    """Map a trajectory and its continuations to one conversation."""
    root, keep_private = chain[0], context.options.keep_private
    times = (parse_date(step.timestamp) for each in chain for step in each.steps)
    start = next((time for time in times if time is not None), None)
    builder = ConversationBuilder("atif", context, start=start or 0, drop_if=None)
    for turn, step, place in _turns(chain, context):
        time = builder.time_or_previous(parse_date(step.timestamp), step, "timestamp")
        message = builder.add(turn, f"{id_}-{place}", time)
        if message and turn is not step and not kept_in(turn):
            # Feedback in a step of the system, such as a compaction's summary, is from no tool.
            message.role = "system" if step.source == "system" else message.role
            message.extras |= {"copiedFrom": {}} if step.is_copied_context else {}
    for part in (part for each in chain for part in (each, each.agent)):
        count_left_out(part, context, keep_private=keep_private)
    given = outer_given_by(root, keep_private)
    if kept := kept_in(root):
        return _our_envelope(restored(given, kept), kept, id_, builder)
    context.note("timesMissing", start is None)
    for later in chain[1:]:
        context.note("droppedFields", later.notes not in (None, root.notes), "notes")
        context.note("droppedFields", later.extra not in (None, root.extra), "extra")
    totals = next((each.final_metrics for each in reversed(chain) if each.final_metrics), None)
    given |= unstructure(models.ConversationFields(final_metrics=totals))
    model = given.pop("model", None) or builder.most_used_model()
    fields = given | {SOURCE_FORMAT: "atif"} | _totals(chain, builder.messages)
    return builder.finish(root, id_, model=model, leader=leader, fields=fields)


def _our_envelope(
    members: Members, kept: models.Kept, id_: str, builder: ConversationBuilder
) -> Envelope:
    created, updated = builder.time_span()
    required = {"title": "", "createdAt": created, "updatedAt": updated}
    conversation = structure(required | members | {"id": id_, "messages": []}, Conversation)
    conversation.messages = builder.messages
    return with_outer_members(conversation, kept.envelope or {}, {})


def _totals(chain: list[models.Trajectory], messages: list[Message]) -> Members:
    """Return the conversation's `tokens`, if only the totals have counts and none a subagent's."""
    if any(m.tokens or "subagents" in m.extras for m in messages) or chain[0].subagent_trajectories:
        return {}
    totals = {k.removeprefix("total_"): v for k, v in (chain[-1].final_metrics or {}).items()}
    return {"tokens": _tokens(structure(totals, models.Metrics)) or {}}


def _turns(
    chain: list[models.Trajectory], context: Context
) -> Iterator[tuple[Turn, models.Step, str]]:
    """Yield the steps and results in reading order, each with its step and place."""
    earlier: set[str] = set()
    for index, trajectory in enumerate(chain):
        late: dict[int, list[tuple[int, tuple[Turn, models.Step, str]]]] = defaultdict(list)
        for number, step in enumerate(trajectory.steps, 1):
            if step.is_copied_context and _words(step) in earlier:
                context.set_aside("hidden", step, "is_copied_context")
                continue
            place = (f"{index}." if index else "") + str(step.step_id or number)
            if step.source == "agent":
                step.model_name = step.model_name or trajectory.agent.model_name
            if step.message or step.tool_calls or not (kept_in(step) or models.Kept()).is_filler:
                yield step, step, place
            results: list[tuple[Turn, models.Step, str]] = []
            for at, result in enumerate((step.observation and step.observation.results) or (), 1):
                kept, item = kept_in(result) or models.Kept(), (result, step, f"{place}-{at}")
                if (later := kept.steps_later or 0) > 0:
                    late[number + later].append((kept.rank or 0, item))
                else:
                    results.append(item)
            for rank, moved in sorted(late.pop(number, ()), key=lambda pair: pair[0]):
                results.insert(min(max(rank, 0), len(results)), moved)
            yield from results
        yield from (moved for rest in late.values() for _, moved in rest)
        if index + 1 < len(chain):
            earlier.update(map(_words, trajectory.steps))


def _words(step: models.Step) -> str:
    return digest(unstructure([step.source, step.message, step.tool_calls, step.observation]))
