"""Find the branch that a user saw, in an export that keeps every edit and regeneration."""

from collections.abc import Sequence
from typing import NamedTuple

from curtmap.context import Context


class TreeNode(NamedTuple):
    """One node of a conversation's tree as the source has it, with its id, parent and time."""

    source: object
    id: str | None
    parent: str | None
    time: float
    is_message: bool = True


def has_links(nodes: Sequence[TreeNode]) -> bool:
    ids = {node.id for node in nodes} - {None}
    return any(node.parent in ids for node in nodes)


def visible_branch(nodes: Sequence[TreeNode], leaf: str | None, context: Context) -> list[int]:
    """Return the messages' positions from the root down to `leaf`, or else to the newest leaf.

    Parent links give the order. Times can put a reply before its prompt, so they are used only
    where a link is missing. The other messages are set aside.
    """
    # A node without a time is taken to be as old as the one listed before it.
    times: list[float] = []
    for node in nodes:
        times.append(node.time or (times[-1] if times else 0))
    by_time = sorted(range(len(nodes)), key=times.__getitem__)
    if not has_links(nodes):
        return [position for position in by_time if nodes[position].is_message]
    positions: dict[str | None, int] = {p.id: i for i, p in enumerate(nodes) if p.id is not None}
    parents = [positions.get(node.parent) for node in nodes]
    _repair_links(parents, nodes, by_time)
    with_children = set(parents)
    leaves = [position for position in by_time if position not in with_children] or by_time
    at = positions.get(leaf)
    if at is None or (parents[at] is None and not nodes[at].is_message):
        at = leaves[-1]
        context.note("branchGuessed", len(leaves) > 1)
    path: dict[int, None] = {}
    while at is not None and at not in path:
        path[at] = None
        at = parents[at]
    shown = [position for position in reversed(path) if nodes[position].is_message]
    for position, node in enumerate(nodes):
        if node.is_message and position not in path:
            context.set_aside("branch", node.source)
    return shown


def _repair_links(parents: list[int | None], nodes: Sequence[TreeNode], by_time: list[int]) -> None:
    """Attach a node whose parent is missing to the latest earlier node outside its subtree."""
    children: dict[int | None, list[int]] = {}
    for position, parent in enumerate(parents):
        children.setdefault(parent, []).append(position)
    reached: set[int] = set()
    latest = None
    for position in by_time:
        if parents[position] is None:
            parents[position] = latest if nodes[position].parent else None
            below = [position]
            for descendant in below:
                below += children.get(descendant, [])
            reached.update(below)
        latest = position if position in reached else latest
