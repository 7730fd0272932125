"""The mapping from one Codex thread to a conversation."""

from collections import Counter

from curtmap.context import Context
from curtmap.formats.codex.history import History, read_history
from curtmap.formats.codex.messages import mark_as_copy
from curtmap.formats.codex.threads import Thread
from curtmap.formats.codex.turns import turns_of
from curtmap.importing import building
from curtmap.importing.builder import ConversationBuilder
from curtmap.importing.set_aside import set_aside_all
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.codex import ConversationFields, EventLine, Header, ItemLine
from curtmap_models.curt import Conversation, Envelope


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
    start = building.time_or(created, header, "timestamp", next(filter(None, times), 0), context)
    builder = ConversationBuilder("codex-to-curt", context, start=start)
    for turn, time in zip(turns, times, strict=True):
        position = len(builder.messages)
        builder.add(turn, turn.id, builder.time_or_previous(time, turn.line, "timestamp"))
        if turn.inherited_from and len(builder.messages) > position:
            mark_as_copy(builder.messages[position], turn.inherited_from)
    messages = builder.messages
    id_ = thread.id or building.derived_id([turn.id for turn in turns[:1]])
    prompts = (m for m in messages if not m.content.startswith("!"))
    title = title or _logged_title(history) or building.first_prompt(prompts)
    title = title or header.agent_nickname or building.first_prompt(messages)
    conversation = building.conversation_of(id_, title, messages, context, created=created)
    conversation.updated_at = max(conversation.updated_at, conversation.created_at)
    _add_details(conversation, header, context)
    return builder.finish([entry.line for entry in history.entries], conversation)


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


def _add_details(conversation: Conversation, header: Header, context: Context) -> None:
    models = Counter(filter(None, (message.model for message in conversation.messages)))
    conversation.model = max(models, key=models.__getitem__, default=None)
    conversation.provider = header.model_provider
    fields = ConversationFields(codex_version=header.cli_version)
    if _is_subagent(header):
        conversation.agent_id, conversation.leader_id = conversation.id, _leader_id(header)
        conversation.swarm_role = "follower"
    else:
        fields.forked_from = header.forked_from_id
    if context.options.keep_private:
        fields.cwd, fields.git_branch = header.cwd, header.git.branch if header.git else None
    count_left_out(header, context, keep_private=context.options.keep_private)
    building.with_fields(conversation, fields)
