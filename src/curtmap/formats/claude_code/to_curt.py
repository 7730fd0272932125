"""The mapping from one thread of a Claude Code transcript to a conversation."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from curtmap.context import Context
from curtmap.conversation.tokens import count_of
from curtmap.formats.claude_code import messages, prompts, queued, threads, titles
from curtmap.formats.claude_code.prompts import Turn, as_blocks, plain_text
from curtmap.importing.builder import UNTITLED, ConversationBuilder
from curtmap.importing.set_aside import count_if_ill_typed, keep_if_new, set_aside_all
from curtmap.wire.compiled import changed
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_date
from curtmap_models import claude_code as models
from curtmap_models.claude_code import (
    AssistantLine,
    ForkedFrom,
    Link,
    Prompt,
    SystemLine,
    ToolResult,
    UserLine,
)
from curtmap_models.curt import Envelope

# Subagents that Claude Code starts for its own needs, by the start of their ids.
_INTERNAL_AGENTS = {"acompact-": "Compaction", "aprompt_suggestion-": "Prompt suggestion"}
_STUB = re.compile(r"<persisted-output>.{0,200}?saved to: ([^\n]+)", re.DOTALL)
# The kinds of lines that are known to hold no conversation.
_STATUS_LINES = frozenset(
    {"agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob"}
    | {"api-request-route", "api-request-shape", "artifact-autoreact-ledger"}
    | {"artifact-comment-monitor", "atis-latch", "attribution-snapshot", "bridge-session"}
    | {"content-replacement", "continued-in", "cost-state", "ended-by-model", "file-history-delta"}
    | {"file-history-snapshot", "fork-context-ref", "frame-link", "history-suppression"}
    | {"isolation-latch", "last-prompt", "marble-origami-commit", "marble-origami-snapshot"}
    | {"memory-mode", "mode", "observer-ref", "permission-mode", "pr-link", "progress"}
    | {"relocated", "session-owner", "speculation-accept", "tag", "task-summary", "tools-used"}
    | {"worktree-state"}
)


class Subagent(NamedTuple):
    id: str
    leader_id: str | None
    call_id: str | None
    type: str | None = None


def thread_to_curt(
    id_: str,
    lines: Sequence[Link],
    subagent: Subagent | None,
    find_output: Callable[[str], str | None],
    context: Context,
    custom_title: str | None = None,
    records: Sequence[Link] = (),
) -> Envelope:
    """Map one thread. `find_output` reads a large tool result, given the path in its stub.

    `records` are the lines of the session's requests that gave no turn.
    """
    live, rewound = threads.split_rewound(lines, context)
    shown = list(_turns(queued.with_queued_prompts(live, context), context))
    turns = _with_joined_replies(shown)
    if subagent and _is_warmup(shown):
        set_aside_all("hidden", shown, context, "warmup", count=len(turns))
        turns = []
    if title := _internal_agent_title(subagent):
        for position, turn in enumerate(turns):
            if isinstance(turn, UserLine):
                turns[position] = changed(turn, origin=None, prompt_source="system")
    title = title or titles.given_title(lines, custom_title) or titles.title_from_task(turns)
    start = next(filter(None, (parse_date(turn.timestamp) for turn in turns)), 0)
    builder = ConversationBuilder("claude-code", context, start=start)
    _add_turns(builder, turns, id_, find_output, context)
    for turn in _with_joined_replies([line for line in rewound if isinstance(line, Turn)]):
        if isinstance(turn, AssistantLine):
            builder.add_usage(messages.usage_of_rewound(turn))
    for usage in messages.usage_of_model_calls(records, lines) if records else ():
        builder.add_usage(usage)
    for line in records:
        context.note("bookkeepingLines", name="model-calls")
        keep_if_new(line, context)
    branch = next((line.git_branch for line in lines if line.git_branch), None)
    fields = models.ConversationFields(
        claude_code_version=next((line.version for line in lines if line.version), None),
        git_branch=branch if context.options.keep_private else None,
        agent_type=subagent.type if subagent else None,
        leader_tool_call_id=subagent.call_id if subagent else None,
    )
    return builder.finish(
        lines,
        id_,
        title or UNTITLED,
        provider="anthropic",
        model=builder.most_used_model(),
        leader=subagent.leader_id if subagent else None,
        agent_id=subagent.id if subagent else None,
        cwd=next((line.cwd for line in lines if line.cwd), None),
        fields=fields,
    )


def _add_turns(
    builder: ConversationBuilder,
    turns: Sequence[Turn],
    id_: str,
    find_output: Callable[[str], str | None],
    context: Context,
) -> None:
    tool_names: dict[str | None, str | None] = {}
    for turn, fork in zip(turns, _forks(turns, id_), strict=True):
        time = builder.time_or_previous(parse_date(turn.timestamp), turn, "timestamp")
        for suffix, source in _sources(turn, find_output, context):
            turn_id = turn.uuid or f"{id_}-{len(builder.messages)}"
            original = turn.curtmap_copied_from or (_original(fork, suffix) if fork else None)
            if message := builder.add(source, turn_id + suffix, time, copy_of=original):
                for call in message.tool_calls or ():
                    tool_names[call.id] = call.name
                if message.tool_call_id:
                    message.tool_name = message.tool_name or tool_names.get(message.tool_call_id)


def _is_warmup(turns: Sequence[Turn]) -> bool:
    typed = (prompts.typed_text(turn) for turn in turns if isinstance(turn, UserLine))
    return list(filter(None, typed)) == ["Warmup"]


def _internal_agent_title(subagent: Subagent | None) -> str | None:
    for prefix, purpose in _INTERNAL_AGENTS.items():
        if subagent and subagent.id.startswith(prefix):
            return f"{purpose} {subagent.id.removeprefix(prefix)}"
    return None


def _forks(turns: Sequence[Turn], id_: str) -> list[ForkedFrom | None]:
    """Find the original of each turn that is a copy.

    In a newer fork only replies name their session. A prompt goes with the reply after it, and a
    result with the reply before it.
    """
    sessions: list[str | None] = [None] * len(turns)
    waiting: list[int] = []
    session = None
    for position, turn in enumerate(turns):
        waiting.append(position)
        if isinstance(turn, AssistantLine) and turn.message.model != "<synthetic>":
            is_copy = turn.request_session_id not in (turn.session_id, id_)
            session = turn.request_session_id if is_copy else None
        elif not prompts.has_results(turn):
            continue
        while waiting:
            sessions[waiting.pop()] = session
    return [
        turn.forked_from
        or (ForkedFrom(session_id=session, message_uuid=turn.uuid) if session else None)
        for turn, session in zip(turns, sessions, strict=True)
    ]


def _original(fork: ForkedFrom, id_suffix: str) -> models.CopiedFrom:
    message_id = fork.message_uuid + id_suffix if fork.message_uuid else None
    return models.CopiedFrom(conversation_id=fork.session_id, message_id=message_id)


def _turns(lines: Iterator[tuple[Link, Link]], context: Context) -> Iterator[Turn]:
    """Yield the lines that the user saw, and account for all others."""
    timers: set[str | None] = set()
    for written, line in lines:
        if isinstance(line, SystemLine) and line.subtype == "scheduled_task_fire" and line.uuid:
            timers.add(line.uuid)
        elif isinstance(line, UserLine) and line.parent_uuid in timers and not line.origin:
            line = changed(line, origin=models.Origin(kind="scheduled-trigger"))
        if isinstance(line, UserLine) and prompts.is_hidden(line):
            context.set_aside("hidden", written, "isMeta" if line.is_meta else "isCompactSummary")
            continue
        if isinstance(line, Turn):
            count_if_ill_typed(line.message, "content", context)
            count_left_out(line, context, keep_private=context.options.keep_private)
            turn = line
        elif isinstance(line, SystemLine) and line.subtype == "local_command":
            prompt = Prompt(content=line.content)
            turn = UserLine(type="user", message=prompt, uuid=line.uuid, timestamp=line.timestamp)
        else:
            _leave_out(line, context)
            continue
        if isinstance(turn, UserLine) and (notes := prompts.count_notes(turn)):
            context.set_aside("hidden", written, "note", count=notes)
        keep_if_new(written, context)
        yield turn


def _leave_out(line: Link, context: Context) -> None:
    kind = getattr(line, "type", None)
    if isinstance(line, models.OtherLine) and kind not in _STATUS_LINES and kind != "attachment":
        context.set_aside("damaged" if kind in ("user", "assistant") else "unknown", line, kind)
        return
    context.note("bookkeepingLines", name=kind)
    # These have many subtypes, and any new one may hold something that was said.
    is_boundary = isinstance(line, SystemLine) and line.subtype == "compact_boundary"
    if kind in ("attachment", "queue-operation", "system") and not is_boundary:
        keep_if_new(line, context)


def _with_joined_replies(turns: list[Turn]) -> list[Turn]:
    """Join the lines of each reply. Claude Code writes one line, with usage, for each block."""
    groups: list[UserLine | list[AssistantLine]] = []
    open_replies: dict[str | None, list[AssistantLine]] = {}
    for turn in turns:
        if isinstance(turn, UserLine):
            # Some gateways give all replies one id, so a prompt ends the open replies. A queued
            # prompt, which has no parent, arrives during a reply and does not end it.
            if turn.parent_uuid and prompts.has_user_input(turn):
                open_replies.clear()
            groups.append(turn)
        elif turn.message.id and turn.message.id in open_replies:
            open_replies[turn.message.id].append(turn)
        else:
            open_replies[turn.message.id] = reply = [turn]
            groups.append(reply)
    return [_joined(group) if isinstance(group, list) else group for group in groups]


def _joined(lines: list[AssistantLine]) -> AssistantLine:
    """Make one line of a reply's. They stay unchanged, since they may yet be set aside."""
    first, *later = lines
    if not later and isinstance(first.message.content, list):
        return first
    blocks = [block for line in lines for block in as_blocks(line.message.content)]
    reply = changed(first.message, content=blocks)
    cost = first.cost_usd
    for line in later:
        more, cost = line.message, line.cost_usd or cost
        reply.stop_reason = more.stop_reason or reply.stop_reason
        if more.usage and not (reply.usage and _progress(reply.usage) > _progress(more.usage)):
            reply.usage = more.usage
    return changed(first, message=reply, cost_usd=cost)


def _progress(usage: models.Usage) -> tuple[float, int]:
    return count_of(usage.output_tokens) or 0, len(usage.iterations or ())


def _sources(
    turn: Turn, find_output: Callable[[str], str | None], context: Context
) -> Iterator[tuple[str, messages.Source]]:
    """Split a line into one source for each message, and yield each with its id suffix."""
    if isinstance(turn, AssistantLine):
        yield "", turn
        return
    blocks = as_blocks(turn.message.content)
    results = [block for block in blocks if isinstance(block, ToolResult)]
    for number, result in enumerate(results, 1):
        count_if_ill_typed(result, "content", context)
        inner = result.content if isinstance(result.content, str) else as_blocks(result.content)
        stub = _STUB.match(plain_text(inner))
        if stub and len(as_blocks(inner)) == 1:
            output = find_output(stub[1].strip())
            context.note("mediaMissing", output is None, "tool-results", about=stub[1])
            result = changed(result, content=output or result.content)
        yield "-tool" if number == 1 else f"-tool-{number}", result
    if len(blocks) > len(results) or not results:
        *before, last = prompts.split_prompt(turn)
        rest: list[models.Block] = [b for b in blocks if not isinstance(b, ToolResult)]
        for number, text in enumerate(before, 1):
            yield f"-part-{number}", changed(turn, message=Prompt(content=text))
        if before:
            rest = as_blocks(last) + [b for b in rest if not isinstance(b, models.TextBlock)]
        yield "", changed(turn, message=Prompt(content=rest))
