"""Select the lines of a transcript that make up its conversations.

Parallel tool calls, hooks and compactions all fork or break the tree, so a walk along it would lose
turns. File order decides instead, and the tree is used only to find what a real rewind left behind.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from curtmap.context import Context
from curtmap.formats.claude_code.prompts import Turn, has_results, typed_text
from curtmap.formats.claude_code.queued import attached_prompt
from curtmap.importing.set_aside import keep_if_new
from curtmap_models.claude_code import Link, QueueOperation, SystemLine, UserLine


def without_repeats(lines: Iterable[Link], context: Context) -> Iterator[Link]:
    """Drop the lines that a compaction appended again, under their old ids or new ones."""
    seen: set[str] = set()
    originals: dict[tuple[str | None, str | None], list[Link]] = {}
    renamed: dict[str | None, str | None] = {}
    for line in lines:
        parent = renamed.get(line.parent_uuid, line.parent_uuid)
        original: Link | None = line if line.uuid in seen else None
        if not original and (isinstance(line, Turn) or attached_prompt(line)) and line.timestamp:
            candidates = originals.setdefault((parent, line.timestamp), [])
            if candidates:  # Comparing with the last few is enough, and avoids quadratic time.
                original = next((other for other in candidates[-8:] if _is_same(other, line)), None)
            candidates.append(line)
        if original and line.uuid:
            renamed[line.uuid] = renamed.get(original.uuid, original.uuid)
            context.note("echoesDropped")
            keep_if_new(line, context)
            continue
        line.parent_uuid = parent
        if line.uuid:
            seen.add(line.uuid)
        yield line


def _is_same(one: Link, other: Link) -> bool:
    """Compare two lines by content only, because a repeated line may lack the usage."""
    if isinstance(one, Turn) and isinstance(other, type(one)):
        return one.message.content == other.message.content
    return attached_prompt(one) is not None and attached_prompt(one) == attached_prompt(other)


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


def split_rewound(lines: Sequence[Link], context: Context) -> tuple[list[Link], list[Link]]:
    """Return the live lines, and those that a rewind left behind, which are set aside."""
    parents = _parents(lines)
    if not (forks := _sibling_prompts(lines, parents)):
        return list(lines), []
    last_below = list(range(len(lines)))
    for position, line in reversed(list(enumerate(lines))):
        # A late status line or result does not show that its branch went on.
        is_turn = isinstance(line, Turn) and not has_results(line)
        if (is_turn or last_below[position] > position) and (up := parents[position]) is not None:
            last_below[up] = max(last_below[up], last_below[position])
    rewound: set[int] = set()
    for siblings in forks:
        kept = lines[max(siblings, key=last_below.__getitem__)]
        rewound.update(other for other in siblings if lines[other].timestamp != kept.timestamp)
    for position, parent in enumerate(parents):
        # The queue's lines have no links, and belong with the line that they follow.
        if (position - 1 if isinstance(lines[position], QueueOperation) else parent) in rewound:
            rewound.add(position)
    left_behind = [lines[position] for position in sorted(rewound)]
    for line in left_behind:
        context.set_aside("branch", line, code="" if isinstance(line, Turn) else "bookkeepingLines")
    return [line for position, line in enumerate(lines) if position not in rewound], left_behind


def _parents(lines: Sequence[Link]) -> list[int | None]:
    """Find the position of each line's parent. Only earlier lines count, which prevents cycles."""
    positions: dict[str | None, int] = {}
    parents = []
    for position, line in enumerate(lines):
        parents.append(positions.get(line.parent_uuid or line.logical_parent_uuid))
        if line.uuid:
            positions[line.uuid] = position
    return parents


def _sibling_prompts(lines: Sequence[Link], parents: list[int | None]) -> list[list[int]]:
    """Group typed prompts that share a parent, unless a compaction between them made the fork."""
    siblings: dict[tuple[int, int], list[int]] = {}
    compactions, children = 0, Counter(parents)
    for position, (line, parent) in enumerate(zip(lines, parents, strict=True)):
        compactions += isinstance(line, SystemLine) and line.subtype == "compact_boundary"
        if parent is None or children[parent] == 1:
            continue
        # A chat channel's messages, which have `isMeta`, cannot be taken back.
        if isinstance(line, UserLine) and not line.is_meta and typed_text(line) is not None:
            siblings.setdefault((parent, compactions), []).append(position)
    return [group for group in siblings.values() if len(group) > 1]
