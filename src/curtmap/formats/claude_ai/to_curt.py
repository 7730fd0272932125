"""The mapping from a Claude.ai conversation to .curt."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby, pairwise

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.importing.branches import TreeNode, has_links, visible_branch
from curtmap.importing.builder import ConversationBuilder, derived_id
from curtmap.importing.set_aside import item_of, set_aside_if_unread
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.times import parse_date
from curtmap.wire.writing import describe
from curtmap_models import claude_ai as models
from curtmap_models.curt import Envelope

_NO_PARENT = "00000000-0000-4000-8000-000000000000"
_STAND_IN = "This block is not supported on your current device yet."


def chat_to_curt(chat: models.Chat, context: Context) -> Envelope:
    if is_ill_typed(chat, "chat_messages"):
        found = describe(chat.extras["chat_messages"])
        raise InputError("expected an array", path="$.chat_messages", found=found)
    branch = _branch(chat, context)
    id_ = chat.uuid or derived_id([chat.created_at, *branch[:1]])
    created = parse_date(chat.created_at)
    builder = ConversationBuilder("claude-ai", context, start=created or 0)
    for position, turn in enumerate(branch, 1):
        time = builder.time_or_previous(parse_date(turn.created_at), turn, "created_at")
        turn_id = turn.uuid or f"{id_}-{position}"
        count_left_out(turn, context)
        if context.options.keep_all and _text_says_more(turn):
            context.set_aside("hidden", turn, count=0)
        else:
            set_aside_if_unread(turn, context)
        for number, piece in enumerate(_split_at_results(turn, turn_id), 1):
            builder.add(piece, turn_id if number == 1 else f"{turn_id}-{number}", time)
    return builder.finish(
        chat,
        id_,
        chat.name,
        provider="claude",
        model=chat.model,
        created=created,
        updated=parse_date(chat.updated_at),
        counted=[chat],
    )


def _branch(chat: models.Chat, context: Context) -> list[models.Turn]:
    turns = [turn for turn in chat.chat_messages or () if turn.key_order]
    for turn in chat.chat_messages or ():
        if not turn.key_order:
            context.set_aside("damaged", item_of(turn), "message", code="unknownContent")
    tree: list[TreeNode] = []
    for before, turn in zip([None, *turns], turns, strict=False):
        earlier = before.uuid if before and _predates_links(turn, before) else None
        parent = None if turn.parent_message_uuid == _NO_PARENT else turn.parent_message_uuid
        tree.append(TreeNode(turn, turn.uuid, parent or earlier, parse_date(turn.created_at) or 0))
    if any(turn.parent_message_uuid for turn in turns) and has_links(tree):
        return [turns[i] for i in visible_branch(tree, chat.current_leaf_message_uuid, context)]
    context.note("possibleRetries", sum(a.sender == b.sender for a, b in pairwise(turns)))
    return turns


def _text_says_more(turn: models.Turn) -> bool:
    """Whether `text`, which is taken for a repeat of the blocks, has a line that they lack."""
    blocks = turn.content if isinstance(turn.content, list) else []
    texts = [block.text for block in blocks if isinstance(block, models.TextBlock)]
    texts += [block.thinking or "" for block in blocks if isinstance(block, models.ThinkingBlock)]
    held = "".join(texts)
    lines = (line.strip("` ") for line in (turn.text or "").splitlines())
    return bool(turn.content) and any(line not in held and line != _STAND_IN for line in lines)


def _predates_links(turn: models.Turn, before: models.Turn) -> bool:
    """Whether a message has no parent because it is older than links, and is not a new root."""
    if turn.parent_message_uuid:
        return False
    if "parent_message_uuid" not in turn.key_order or turn.sender == "assistant":
        return True
    return before.sender != turn.sender and not before.parent_message_uuid


def _split_at_results(turn: models.Turn, turn_id: str) -> Iterator[models.Turn | models.ToolResult]:
    """Split a reply at each tool result in it, so that messages keep the order the user saw."""
    blocks = turn.content if isinstance(turn.content, list) else []
    _pair_calls(blocks, turn_id)
    if not any(isinstance(block, models.ToolResult) for block in blocks):
        yield turn
        return
    rest = evolve(turn, text=None)
    for is_result, run in groupby(blocks, lambda block: isinstance(block, models.ToolResult)):
        if is_result:
            yield from (block for block in run if isinstance(block, models.ToolResult))
        else:
            yield evolve(rest, content=list(run))
            rest = evolve(rest, attachments=None, files=None)
    if rest.attachments or rest.files:
        yield evolve(rest, content=None)


def _pair_calls(blocks: list[models.Block], turn_id: str) -> None:
    """Fill in missing call ids. A result without one answers the first open call of its name."""
    open_calls: dict[str | None, deque[str]] = defaultdict(deque)
    for number, block in enumerate(blocks, 1):
        if isinstance(block, models.ToolUse):
            block.id = block.id or f"{turn_id}-call-{number}"
            open_calls[block.name].append(block.id)
        elif isinstance(block, models.ToolResult):
            earliest = open_calls[block.name].popleft() if open_calls[block.name] else None
            block.tool_use_id = block.tool_use_id or earliest
