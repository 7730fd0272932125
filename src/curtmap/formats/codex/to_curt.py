"""The mapping from one Codex thread to a conversation."""

from curtmap.context import Context
from curtmap.formats.codex.history import History, read_history
from curtmap.formats.codex.threads import Thread
from curtmap.formats.codex.turns import turns_of
from curtmap.importing.builder import ConversationBuilder, derived_id, first_prompt, time_or
from curtmap.importing.set_aside import set_aside_all
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.codex import ConversationFields, EventLine, Header, ItemLine
from curtmap_models.curt import Envelope


def thread_to_curt(thread: Thread, title: str | None, context: Context) -> Envelope:
    history = read_history(thread, context)
    header, turns = history.header, turns_of(history.entries, context)
    count = len(turns_of(history.abandoned, Context()))
    set_aside_all("branch", (entry.line for entry in history.abandoned), context, count=count)
    # A subagent is given its parent's history as context. Drop it, unless its end is a guess.
    if _is_subagent(header) and (thread.original or not thread.chain[0].copy_of):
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
        builder.add(turn, turn.id, known_time, copy_of=turn.inherited_from)
    id_ = thread.id or derived_id([turn.id for turn in turns[:1]])
    prompts = (m for m in builder.messages if not m.content.startswith("!"))
    began, latest = builder.time_span(created)
    return builder.finish(
        [entry.line for entry in history.entries],
        id_,
        title or _logged_title(history) or first_prompt(prompts) or header.agent_nickname,
        provider=header.model_provider,
        model=builder.most_used_model(),
        created=began,
        updated=max(latest, began),
        leader=_leader_id(header),
        agent_id=id_ if _is_subagent(header) else None,
        fields=_fields(header, context),
        counted=[header],
    )


def _logged_title(history: History) -> str | None:
    own = (entry.line for entry in reversed(history.entries) if not entry.inherited_from)
    names = (line.payload.thread_name for line in own if isinstance(line, EventLine))
    return next(filter(None, names), None)


def _is_subagent(header: Header) -> bool:
    has_source = isinstance(header.source, dict) and "subagent" in header.source
    return has_source or bool(header.parent_thread_id)


def _leader_id(header: Header) -> str | None:
    value: Json = header.source
    for key in ("subagent", "thread_spawn", "parent_thread_id"):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else header.parent_thread_id


def _fields(header: Header, context: Context) -> ConversationFields:
    fields = ConversationFields(codex_version=header.cli_version)
    if not _is_subagent(header):
        fields.forked_from = header.forked_from_id
    if context.options.keep_private:
        fields.cwd, fields.git_branch = header.cwd, header.git.branch if header.git else None
    return fields
