"""The mapping from one Codex thread to a conversation."""

from curtmap.context import Context
from curtmap.formats.codex.history import Entry, History, read_history
from curtmap.formats.codex.subagents import is_subagent, own_task, spawning_call
from curtmap.formats.codex.threads import Thread, spawn_detail
from curtmap.formats.codex.turns import turns_of
from curtmap.formats.codex.usage import Unshown, tokens_in
from curtmap.importing.builder import ConversationBuilder, derived_id, first_prompt, time_or
from curtmap.importing.set_aside import set_aside_all
from curtmap.wire.times import parse_date
from curtmap_models.codex import ConversationFields, EventLine, ItemLine
from curtmap_models.curt import Envelope, OtherUsage


def thread_to_curt(thread: Thread, title: str | None, context: Context) -> Envelope:
    history = read_history(thread, context)
    header, task = history.header, own_task(history.header)
    turns, unshown = turns_of(history.entries, context, task)
    for branch in history.abandoned:
        unshown += _set_aside_branch(branch, context)
    # A subagent is given its parent's history as context. Drop it, unless its end is a guess.
    if is_subagent(header) and (thread.original or not thread.chain[0].copy_of):
        echoes = [turn.line for turn in turns if turn.inherited_from]
        inherited = (entry.line for entry in history.entries if entry.inherited_from)
        lines = [*(line for line in inherited if isinstance(line, ItemLine)), *echoes]
        set_aside_all("hidden", lines, context, code="echoesDropped", count=len(echoes))
        turns = [turn for turn in turns if not turn.inherited_from]
    times = [parse_date(turn.line.timestamp) for turn in turns]
    created = parse_date(header.timestamp)
    start = time_or(created, header, "timestamp", next(filter(None, times), 0), context)
    builder = ConversationBuilder("codex", context, start=start)
    for turn, time in zip(turns, times, strict=True):
        known_time = builder.time_or_previous(time, turn.line, "timestamp")
        original = turn.line.curtmap_copied_from or turn.inherited_from
        builder.add(turn, turn.id, known_time, copy_of=original)
    for reply, reason in unshown:
        if not reply.inherited_from:
            time, tokens = parse_date(reply.line.timestamp), tokens_in(reply.usage).to_json()
            builder.add_usage(
                OtherUsage(
                    id=reply.id, timestamp=time, model=reply.model, tokens=tokens, reason=reason
                )
            )
    fields = ConversationFields(
        codex_version=header.cli_version,
        forked_from=None if is_subagent(header) else header.forked_from_id,
        git_branch=header.git.branch if header.git and context.options.keep_private else None,
    )
    if thread.chain[0].spawned_by:
        fields.leader_tool_call_id = spawning_call(thread, history, context)
    id_ = thread.id or derived_id([turn.id for turn in turns[:1]])
    prompts = (m for m in builder.messages if not m.content.startswith("!"))
    began, latest = builder.time_span(created)
    return builder.finish(
        [entry.line for entry in history.entries],
        id_,
        title or _logged_title(history) or first_prompt(prompts) or header.agent_nickname or task,
        provider=header.model_provider,
        model=builder.most_used_model(),
        created=began,
        updated=max(latest, began),
        leader=spawn_detail(header, "parent_thread_id") or header.parent_thread_id,
        agent_id=id_ if is_subagent(header) else None,
        cwd=header.cwd,
        fields=fields,
        counted=[header],
    )


def _set_aside_branch(branch: list[Entry], context: Context) -> list[Unshown]:
    """Set aside the lines after a rewind's cut, and return their responses."""
    turns, unshown = turns_of(branch, Context())
    own = [turn for turn in turns if not turn.inherited_from]
    lines = (entry.line for entry in branch if not entry.inherited_from)
    set_aside_all("branch", lines, context, count=len(own))
    return [*(Unshown(turn, "branch") for turn in own), *unshown]


def _logged_title(history: History) -> str | None:
    own = (entry.line for entry in reversed(history.entries) if not entry.inherited_from)
    names = (line.payload.thread_name for line in own if isinstance(line, EventLine))
    return next(filter(None, names), None)
