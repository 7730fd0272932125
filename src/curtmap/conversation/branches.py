"""The branch that a user saw, in an export that keeps every edit and regeneration."""

from collections.abc import Sequence
from typing import NamedTuple

from curtmap.context import Context


class Place(NamedTuple):
    """Where one node hangs."""

    id: str | None
    parent: str | None
    time: float
    is_message: bool = True


def has_links(places: Sequence[Place]) -> bool:
    ids = {place.id for place in places} - {None}
    return any(place.parent in ids for place in places)


def visible_branch(places: Sequence[Place], leaf: str | None, context: Context) -> list[int]:
    """The positions of the messages from the root down to `leaf`, or else to the newest leaf.

    Links give the order. Clocks can put a reply before its prompt, so only mend a broken link.
    """
    # A node without a time is taken to be as old as the one listed before it.
    times: list[float] = []
    for place in places:
        times.append(place.time or (times[-1] if times else 0))
    by_time = sorted(range(len(places)), key=times.__getitem__)
    if not has_links(places):
        return [position for position in by_time if places[position].is_message]
    positions: dict[str | None, int] = {p.id: i for i, p in enumerate(places) if p.id is not None}
    parents = [positions.get(place.parent) for place in places]
    _mend(parents, places, by_time)
    with_children = set(parents)
    leaves = [position for position in by_time if position not in with_children] or by_time
    at = positions.get(leaf)
    if at is None or (parents[at] is None and not places[at].is_message):
        at = leaves[-1]
        context.note("branchGuessed", len(leaves) > 1)
    path: dict[int, None] = {}
    while at is not None and at not in path:
        path[at] = None
        at = parents[at]
    shown = [position for position in reversed(path) if places[position].is_message]
    context.note("skippedBranches", sum(place.is_message for place in places) - len(shown))
    return shown


def _mend(parents: list[int | None], places: Sequence[Place], by_time: list[int]) -> None:
    """Hang a node whose parent is gone from the latest earlier node that is not below it."""
    children: dict[int | None, list[int]] = {}
    for position, parent in enumerate(parents):
        children.setdefault(parent, []).append(position)
    reached: set[int] = set()
    latest = None
    for position in by_time:
        if parents[position] is None:
            parents[position] = latest if places[position].parent else None
            below = [position]
            for node in below:
                below += children.get(node, [])
            reached.update(below)
        latest = position if position in reached else latest
