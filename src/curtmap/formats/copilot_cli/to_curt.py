"""The mapping from one agent's events to a conversation."""

import re

from curtmap.context import Context
from curtmap.conversation.tokens import Tokens, count_of
from curtmap.formats.copilot_cli.log import Session, Thread
from curtmap.formats.copilot_cli.messages import Turn, files_of
from curtmap.importing.builder import ConversationBuilder, is_blank, mark_as_copy
from curtmap.importing.content import paragraphs
from curtmap.importing.set_aside import count_if_ill_typed, keep_if_new, set_aside_if_unread
from curtmap.inputs.json_reader import model_of, string_at
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models import copilot_cli as models
from curtmap_models.curt import Envelope, Message, OtherUsage

_TURNS: dict[str | None, type[Turn]] = {
    "user.message": models.Prompt,
    "assistant.message": models.Reply,
    "tool.execution_complete": models.Result,
    "tool.user_requested": models.Command,
    "session.error": models.Problem,
}
# What the model was told, and the person did not see.
_HIDDEN = re.compile(
    r"system\.(message|notification)|skill\..*|instruction\.update|session\.compaction_complete"
)
# These repeat the conversation or its counts. Those of `session.shutdown` are cumulative.
_REPEATS = re.compile(r"model\..*|assistant\.(turn_.*|usage)|session\.(start|resume|shutdown)")
_BOOKKEEPING = re.compile(
    r"(subagent|hook|permission|sandbox|tool_search|external_tool|mcp|workflow|command)\..*"
    r"|(user_input|elicitation|exit_plan_mode)\.(requested|completed)|human_response\.recorded"
    r"|abort|agent\.interrupted|assistant\.(intent|.*_delta)|tool\.execution_(start|progress)"
    r"|session\.(info|warning|idle|handoff|truncation|binary_asset|task_complete|snapshot_rewind"
    r"|context_cleared|completion_receipt|.*_(changed?|loaded|updated|resolved)"
    r"|(usage|compaction|schedule|autopilot|auto|fusion|mode|model|canvas)[_.].*)"
)
# The senders whose messages start an exchange, as a prompt does.
_RELAYED = ("agent-", "schedule-", "command-")
_COUNTS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")


def thread_to_curt(
    thread: Thread, session: Session, workspace: dict[str, str], context: Context
) -> Envelope:
    """Map the main agent's events or a subagent's. `workspace` is what `workspace.yaml` says."""
    agent, start = thread.agent_id, session.start
    id_, place = _conversation_id(session.id, agent), start.context or models.Place()
    created = None if agent else parse_date(start.start_time)
    times = (parse_date(entry.event.timestamp) for entry in thread.entries)
    turns = _Turns(thread, session, next(filter(None, times), created or 0), context)
    builder = turns.builder
    for position, (event, origin) in enumerate(thread.entries):
        message = turns.add(event, event.id or f"{id_}-{position}")
        if message and origin:
            mark_as_copy(message, _conversation_id(origin, agent))
    turns.add_unclaimed_usage()
    name = None if agent else workspace.get("name") or workspace.get("summary")
    branch = (place.branch or workspace.get("branch")) if context.options.keep_private else None
    return builder.finish(
        [entry.event for entry in thread.entries],
        id_,
        name or thread.title,
        model=builder.most_used_model() or start.selected_model,
        created=created,
        updated=max(builder.time_span(created)),
        leader=_conversation_id(session.id, session.callers.get(thread.call_id)) if agent else None,
        agent_id=agent,
        cwd=place.cwd or workspace.get("cwd"),
        fields=models.ConversationFields(
            git_branch=branch, leader_tool_call_id=thread.call_id if agent else None
        ),
        counted=() if agent else (start, place),
    )


def _conversation_id(session_id: str, agent_id: str | None) -> str:
    """Join both ids for a subagent, since a fork has its parent's subagents again."""
    return f"{session_id}-{agent_id}" if agent_id else session_id


class _Turns:
    """Adds one agent's events to a builder, and gives each reply what was logged before it."""

    def __init__(self, thread: Thread, session: Session, start: float, context: Context) -> None:
        self.builder = ConversationBuilder("copilot-cli", context, start=start, drop_if=None)
        self._thread, self._session, self._context = thread, session, context
        self._model = session.start.selected_model
        self._tool_names: dict[str | None, str | None] = {}
        self._commands: set[str | None] = set()
        self._records: dict[str | None, tuple[OtherUsage, Json]] = {}
        """The usage records that wait for their reply, by request."""
        self._thought: str | None = None

    def add(self, event: models.Event, id_: str) -> Message | None:
        context, kind = self._context, event.type or ""
        time = self.builder.time_or_previous(parse_date(event.timestamp), event, "timestamp")
        if kind in _TURNS:
            count_left_out(event, context)
            set_aside_if_unread(event, context)
            count_if_ill_typed(event, "data", context)
            turn = model_of(event.data or {}, _TURNS[kind], context)
            if self._prepare(turn):
                return self._add_turn(turn, id_, time)
            context.set_aside("hidden", event, "injectedPrompt")
            return None
        match kind, event.data:
            case "session.usage_record", {"usage": dict(counts)}:
                # The last event's reply may be on its way, and an archive would count it twice.
                if event is not self._thread.entries[-1].event:
                    request = string_at(counts, "apiCallId")
                    self._add_unclaimed(request)
                    self._records[request] = _usage(counts, id_, time, "noReply"), counts
                    return None
            case "session.compaction_complete", {"compactionTokensUsed": dict(counts)}:
                self.builder.add_usage(_usage(counts, id_, time, "compaction"))
            case "session.model_change", {"newModel": str(model)}:
                self._model = model
            case "session.resume", {"selectedModel": str(model)}:
                self._model = model
            case "assistant.reasoning", {"content": str(thought)}:
                # Older versions log it on its own, and newer ones again after its reply.
                known = [self._thought, *(last.thinking for last in self.builder.messages[-1:])]
                if thought not in paragraphs(known):
                    self._thought = paragraphs([self._thought, thought])
                context.note("bookkeepingLines", name=kind)
                keep_if_new(event, context)
                return None
        _leave_out(event, context)
        return None

    def _prepare(self, turn: Turn) -> bool:
        """Fill in what other events know about a turn. Return whether it is a message."""
        for file in files_of(turn):
            if asset := self._session.assets.get(file.asset_id):
                file.data, file.mime_type = asset.data, file.mime_type or asset.mime_type
        match turn:
            case models.Prompt():
                self._thought, sender = None, turn.source or ""
                if sender == "user" or (self._thread.agent_id and sender.startswith("agent-")):
                    turn.source = None  # A subagent's task is its prompt.
                is_shown = not turn.source or sender.startswith(_RELAYED)
                return is_shown and not turn.is_autopilot_continuation
            case models.Reply():
                turn.reasoning_text, self._thought = turn.reasoning_text or self._thought, None
            case models.Command():
                self._commands.add(turn.tool_call_id)
            case models.Result() if turn.tool_call_id in self._commands:
                turn.is_user_requested = True
        return True

    def _add_turn(self, turn: Turn, id_: str, time: float) -> Message | None:
        message = self.builder.add(turn, id_, time)
        assert message  # The builder drops none, since a reply gets its tokens only here.
        if isinstance(turn, models.Reply):
            if record := self._records.pop(turn.api_call_id, None):
                usage, counts = record
                message.model, message.tokens = message.model or usage.model, usage.tokens
                names = (*_COUNTS, "reasoningTokens")
                message.usage = {name: counts[name] for name in names if name in counts} or None
            message.model = message.model or self._model
        self._tool_names |= {call.id: call.name for call in message.tool_calls or ()}
        if message.tool_call_id:
            message.tool_name = message.tool_name or self._tool_names.get(message.tool_call_id)
        if is_blank(message):
            self._context.note("emptyDropped")
            self.builder.messages.pop()
        return message

    def add_unclaimed_usage(self) -> None:
        for request in list(self._records):
            self._add_unclaimed(request)

    def _add_unclaimed(self, request: str | None) -> None:
        if record := self._records.pop(request, None):
            self.builder.add_usage(record[0])


def _usage(counts: Json, id_: str, time: float, reason: str) -> OtherUsage:
    """Convert a request's counts. Its `cost` is a billing multiplier, not money."""
    prompt, output, read, written = (count_of(counts.get(name)) for name in _COUNTS)
    tokens = Tokens.from_counts(prompt, output, read, written, input_includes_cache=True)
    model = string_at(counts, "model")
    return OtherUsage(id=id_, timestamp=time, model=model, tokens=tokens.to_json(), reason=reason)


def _leave_out(event: models.Event, context: Context) -> None:
    kind = event.type or ""
    if _HIDDEN.fullmatch(kind):
        context.set_aside("hidden", event, kind)
    elif _REPEATS.fullmatch(kind):
        context.note("bookkeepingLines", name=kind)
    elif _BOOKKEEPING.fullmatch(kind):
        context.note("bookkeepingLines", name=kind)
        keep_if_new(event, context)
    else:
        context.set_aside("unknown", event, kind)
