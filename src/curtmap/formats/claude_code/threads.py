"""Select the lines of a transcript that make up its conversations.

Parallel tool calls, hooks and compactions all fork or break the tree, so a walk along it would lose
turns. File order decides instead, and the tree is used only to find what a real rewind left behind.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from curtmap.context import Context
from curtmap.formats.claude_code.prompts import Content, has_results, plain_text, typed_text
from curtmap_models.claude_code import (
    AssistantLine,
    AttachmentLine,
    Link,
    Prompt,
    QueueOperation,
    SystemLine,
    UserLine,
)


def without_repeats(lines: Iterable[Link], context: Context) -> Iterator[Link]:
    """Drop the lines that a compaction appended again, under their old ids or new ones."""
    seen: set[str] = set()
    originals: dict[tuple[str | None, str | None], list[Link]] = {}
    renamed: dict[str | None, str | None] = {}
    for line in lines:
        line.parent_uuid = renamed.get(line.parent_uuid, line.parent_uuid)
        original: Link | None = line if line.uuid in seen else None
        if not original and (_is_turn(line) or _queued(line)) and line.timestamp:
            candidates = originals.setdefault((line.parent_uuid, line.timestamp), [])
            # Comparing with the last few is enough, and avoids quadratic time.
            original = next((other for other in candidates[-8:] if _is_same(other, line)), None)
            candidates.append(line)
        if original and line.uuid:
            renamed[line.uuid] = renamed.get(original.uuid, original.uuid)
            context.note("echoesDropped")
            continue
        seen.update(filter(None, [line.uuid]))
        yield line


def _is_same(one: Link, other: Link) -> bool:
    """Compare two lines by content only, because a repeated line may lack the usage."""
    if isinstance(one, UserLine | AssistantLine) and isinstance(other, type(one)):
        return one.message.content == other.message.content
    return _queued(one) is not None and _queued(one) == _queued(other)


def by_agent(lines: Sequence[Link]) -> dict[str | None, list[Link]]:
    """Group lines by subagent id, or else by their first line's id. None is the main thread."""
    threads: dict[str | None, list[Link]] = {None: []}
    owners: dict[str | None, str] = {}
    latest = "sidechain"
    for line in lines:
        owner = None
        if line.is_sidechain:
            first = latest if line.parent_uuid else line.uuid
            owner = latest = line.agent_id or owners.get(line.parent_uuid) or first or latest
            owners |= {line.uuid: owner} if line.uuid else {}
        threads.setdefault(owner, []).append(line)
    return threads


def without_rewound(lines: Sequence[Link], context: Context) -> list[Link]:
    parents = _parents(lines)
    last_below = list(range(len(lines)))
    for position in reversed(range(len(lines))):
        # A late status line or result does not show that its branch went on.
        line = lines[position]
        is_result = isinstance(line, UserLine) and has_results(line)
        leads_to_turn = (_is_turn(line) and not is_result) or last_below[position] > position
        if leads_to_turn and (parent := parents[position]) is not None:
            last_below[parent] = max(last_below[parent], last_below[position])
    rewound: set[int] = set()
    for siblings in _sibling_prompts(lines, parents):
        kept = lines[max(siblings, key=last_below.__getitem__)]
        rewound.update(other for other in siblings if lines[other].timestamp != kept.timestamp)
    for position, parent in enumerate(parents):
        # The queue's lines have no links, and belong with the line that they follow.
        if (position - 1 if isinstance(lines[position], QueueOperation) else parent) in rewound:
            rewound.add(position)
    context.note("skippedBranches", sum(_is_turn(lines[position]) for position in rewound))
    context.note("bookkeepingLines", sum(not _is_turn(lines[position]) for position in rewound))
    return [line for position, line in enumerate(lines) if position not in rewound]


def _is_turn(line: Link) -> bool:
    return isinstance(line, UserLine | AssistantLine)


def _parents(lines: Sequence[Link]) -> list[int | None]:
    """Find the position of each line's parent. Only earlier lines count, which prevents cycles."""
    positions: dict[str | None, int] = {}
    parents = []
    for position, line in enumerate(lines):
        parents.append(positions.get(line.parent_uuid or line.logical_parent_uuid))
        if line.uuid:
            positions[line.uuid] = position
    return parents


def _sibling_prompts(lines: Sequence[Link], parents: list[int | None]) -> Iterable[list[int]]:
    """Group typed prompts that share a parent, unless a compaction between them made the fork."""
    siblings: dict[tuple[int, int], list[int]] = {}
    compactions = 0
    for position, (line, parent) in enumerate(zip(lines, parents, strict=True)):
        compactions += isinstance(line, SystemLine) and line.subtype == "compact_boundary"
        if parent is not None and isinstance(line, UserLine) and typed_text(line) is not None:
            siblings.setdefault((parent, compactions), []).append(position)
    return (group for group in siblings.values() if len(group) > 1)


def with_queued_prompts(lines: Sequence[Link]) -> Iterator[Link]:
    """Turn each prompt typed during a reply (an attachment or a queue line) into a user line."""
    attached = Counter(plain_text(_queued(line)) for line in lines if _queued(line))
    queue: deque[Content] = deque()
    prompts = count(1)
    for line in lines:
        content = _queued(line)
        if isinstance(line, QueueOperation):
            content = _consumed(line, queue)
            if content and attached[plain_text(content)] > 0:
                attached[plain_text(content)] -= 1
                content = None
        if not content:
            yield line
            continue
        id_ = line.uuid or f"queued-{next(prompts)}"
        prompt = Prompt(content=content)
        yield UserLine(type="user", message=prompt, uuid=id_, timestamp=line.timestamp)


def _queued(line: Link) -> Content:
    if isinstance(line, AttachmentLine) and line.attachment.type == "queued_command":
        return line.attachment.prompt
    return None


def _consumed(line: QueueOperation, queue: deque[Content]) -> Content:
    """Apply an operation to the queue. Return the prompt that it sends during a reply, if any."""
    if line.operation == "enqueue":
        queue.append(line.content)
        return None
    taken = line.content or (queue[0] if queue else None)
    if line.operation == "popAll":
        queue.clear()
    elif queue:
        queue.remove(taken if taken in queue else queue[0])
    return taken if line.operation == "remove" else None
