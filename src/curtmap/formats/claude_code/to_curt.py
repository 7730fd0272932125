"""The mapping from one thread of a Claude Code transcript to a conversation."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve
from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation import building
from curtmap.conversation.naming import title_from
from curtmap.converters import converter_for
from curtmap.formats.claude_code import threads
from curtmap.formats.claude_code.messages import Source
from curtmap.formats.claude_code.prompts import (
    as_blocks,
    is_the_users,
    pieces,
    plain_text,
    typed_text,
)
from curtmap.wire.fates import count_left_out
from curtmap.wire.times import parse_date
from curtmap_models.claude_code import (
    AssistantLine,
    Block,
    ConversationFields,
    Link,
    OtherLine,
    Prompt,
    Sidecar,
    SystemLine,
    TextBlock,
    Title,
    ToolResult,
    UserLine,
)
from curtmap_models.curt import Conversation, Envelope, Message

BOOKKEEPING = frozenset(
    {"progress", "file-history-snapshot", "last-prompt", "permission-mode", "mode", "agent-name"}
    | {"pr-link", "cost-state", "attachment", "tag", "agent-color", "agent-setting"}
)
_STUB = re.compile(r"<persisted-output>.{0,200}?saved to: ([^\n]+)", re.DOTALL)


class Subagent(NamedTuple):
    id: str
    leader_id: str | None
    sidecar: Sidecar


class Surroundings(NamedTuple):
    converter: BaseConverter
    keep_private: bool
    find_output: Callable[[str], str | None]
    """The text of a large tool result, by the path in its stub."""


def thread_to_curt(
    id_: str,
    lines: Sequence[Link],
    subagent: Subagent | None,
    find_output: Callable[[str], str | None],
    context: Context,
) -> Envelope:
    converter, keep_private = (
        converter_for("claude-code-to-curt", context.options),
        context.options.keep_private,
    )
    surroundings = Surroundings(converter, keep_private, find_output)
    live = threads.without_rewound(lines, context)
    turns = _with_joined_replies(
        list(_turns(threads.with_queued_prompts(live), surroundings, context))
    )
    prompts = [text for turn in turns if isinstance(turn, UserLine) and (text := typed_text(turn))]
    if subagent and prompts == ["Warmup"]:
        context.note("hiddenEntries", len(turns), "warmup")
        turns = []
    title = _given_title(lines) or next(filter(None, map(title_from, prompts)), None)
    conversation = building.conversation_of(
        id_, title, _messages(id_, turns, surroundings, context), context
    )
    _add_details(conversation, lines, subagent, surroundings.keep_private)
    return building.envelope_with_extensions(conversation)


def _turns(
    lines: Iterator[Link], surroundings: Surroundings, context: Context
) -> Iterator[UserLine | AssistantLine]:
    """The lines that the user saw. Every other is counted."""
    for line in lines:
        if isinstance(line, UserLine) and (line.is_meta or line.is_compact_summary):
            context.note("hiddenEntries", name="isMeta" if line.is_meta else "isCompactSummary")
        elif isinstance(line, UserLine | AssistantLine):
            building.count_if_ill_typed(line.message, "content", context)
            count_left_out(line, context, keep_private=surroundings.keep_private)
            yield line
        elif isinstance(line, SystemLine) and line.subtype == "local_command":
            prompt = Prompt(content=line.content)
            yield UserLine(type="user", message=prompt, uuid=line.uuid, timestamp=line.timestamp)
        elif isinstance(line, OtherLine) and line.type not in BOOKKEEPING:
            is_damaged = line.type in ("user", "assistant")
            context.note("malformedLines" if is_damaged else "unknownLines", name=line.type)
        else:
            context.note("bookkeepingLines", name=getattr(line, "type", None))


def _with_joined_replies(turns: list[UserLine | AssistantLine]) -> list[UserLine | AssistantLine]:
    """A reply has a line for each block. Each repeats the usage, whose output can grow."""
    joined: list[UserLine | AssistantLine] = []
    replies: dict[str, AssistantLine] = {}
    for turn in turns:
        if isinstance(turn, UserLine):
            # Some gateways give all replies one id. A queued prompt has no parent, and ends none.
            if turn.parent_uuid and is_the_users(turn):
                replies.clear()
            joined.append(turn)
        elif first := replies.get(turn.message.id or ""):
            _extend(first, turn)
        else:
            turn.message.content = as_blocks(turn.message.content)
            replies |= {turn.message.id: turn} if turn.message.id else {}
            joined.append(turn)
    return joined


def _extend(first: AssistantLine, later: AssistantLine) -> None:
    reply, more = first.message, later.message
    if isinstance(reply.content, list):
        reply.content += as_blocks(more.content)
    reply.stop_reason = more.stop_reason or reply.stop_reason
    first.cost_usd = later.cost_usd or first.cost_usd
    usages = filter(None, (more.usage, reply.usage))
    reply.usage = max(usages, key=lambda usage: usage.output_tokens or 0, default=None)


def _messages(
    id_: str, turns: list[UserLine | AssistantLine], surroundings: Surroundings, context: Context
) -> list[Message]:
    to_message = surroundings.converter.get_structure_hook(Message)
    messages: list[Message] = []
    time: float = next(filter(None, (parse_date(turn.timestamp) for turn in turns)), 0)
    for turn in turns:
        time = building.time_or(parse_date(turn.timestamp), turn, "timestamp", time, context)
        for suffix, source in _sources(turn, surroundings, context):
            own_id = (turn.uuid or f"{id_}-{len(messages)}") + suffix
            imported = building.Imported(source, own_id, time, surroundings.keep_private, context)
            message: Message = to_message(imported, Message)
            if message.role != "tool" and building.is_empty(message) and not message.tokens:
                context.note("emptyDropped")
            else:
                messages.append(message)
    return messages


def _sources(
    turn: UserLine | AssistantLine, surroundings: Surroundings, context: Context
) -> Iterator[tuple[str, Source]]:
    """Each result on a user line is a message of its own, with a suffix for its id."""
    blocks = as_blocks(turn.message.content) if isinstance(turn, UserLine) else []
    results = [block for block in blocks if isinstance(block, ToolResult)]
    for number, result in enumerate(results, 1):
        building.count_if_ill_typed(result, "content", context)
        inner = as_blocks(result.content)
        if len(inner) == 1 and (stub := _STUB.match(plain_text(inner))):
            output = surroundings.find_output(stub[1].strip())
            context.note("mediaMissing", output is None, "tool-results")
            result.content = output or result.content
        yield "-tool" if number == 1 else f"-tool-{number}", result
    if not isinstance(turn, UserLine):
        yield "", turn
    elif len(blocks) > len(results) or not results:
        *before, last = pieces(plain_text(blocks))
        rest: list[Block] = [block for block in blocks if not isinstance(block, ToolResult)]
        for number, text in enumerate(before, 1):
            yield f"-part-{number}", evolve(turn, message=Prompt(content=text))
        if before:
            rest = [*as_blocks(last), *(b for b in rest if not isinstance(b, TextBlock))]
        yield "", evolve(turn, message=Prompt(content=rest))


def _given_title(lines: Sequence[Link]) -> str | None:
    titles = [line for line in reversed(lines) if isinstance(line, Title)]
    ids = {line.uuid for line in lines} - {None}
    candidates = [title.custom_title for title in titles] + [title.ai_title for title in titles]
    # A summary can describe another session.
    candidates += [title.summary for title in titles if title.leaf_uuid in ids]
    return next(filter(None, candidates), None)


def _add_details(
    conversation: Conversation, lines: Sequence[Link], subagent: Subagent | None, keep_private: bool
) -> None:
    models = Counter(filter(None, (message.model for message in conversation.messages)))
    conversation.provider = "anthropic"
    conversation.model = max(models, key=models.__getitem__, default=None)
    fields = ConversationFields(
        claude_code_version=next((x.version for x in lines if x.version), None)
    )
    if keep_private:
        fields.cwd = next((line.cwd for line in lines if line.cwd), None)
        fields.git_branch = next((line.git_branch for line in lines if line.git_branch), None)
    if subagent:
        conversation.agent_id, conversation.leader_id = subagent.id, subagent.leader_id
        conversation.swarm_role = "follower"
        fields.agent_type = subagent.sidecar.agent_type
        fields.leader_tool_call_id = subagent.sidecar.tool_use_id
    building.with_fields(conversation, fields)
