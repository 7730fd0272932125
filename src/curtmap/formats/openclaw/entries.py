"""Read the entries of a transcript, and select those that make up its conversations."""

from collections.abc import Iterable, Iterator, Sequence

from curtmap.context import Context, take_notices
from curtmap.notices import NoticeCounter, OnNotice
from curtmap.wire.hooks import structurer
from curtmap.wire.streams import line_objects
from curtmap.wire.times import parse_time
from curtmap_models.openclaw import Header, Leaf, Line, Link, MessageEntry, Reset, UnknownEntry

_ROOT = -1
# Stands for a link that is absent or ill-typed, which is not the same as null.
_NO_LINK = object()


def parse_openclaw(data: str | bytes, *, on_notice: OnNotice | None = None) -> list[Line]:
    """Read all lines of an OpenClaw transcript in stored order, private fields included.

    A line of an unknown kind is an `UnknownEntry`. One that is not JSON is counted in a notice.

    Raises InputError if there are lines, and none is a JSON object.
    """
    context = Context()
    texts = data.split("\n") if isinstance(data, str) else data.split(b"\n")
    lines = list(to_lines(texts, context))
    NoticeCounter(take_notices(context)).send(on_notice)
    return lines


def to_lines(texts: Iterable[str | bytes], context: Context) -> Iterator[Line]:
    return map(structurer(Line), line_objects(texts, context))


def split_at_headers(lines: Iterable[Line]) -> list[tuple[Header, list[Link]]]:
    """Return each session of a file in which transcripts may have been joined.

    A header starts no session if the entries after it go on from earlier ones.
    """
    pieces: list[tuple[Header, list[Link]]] = [(Header(type="session"), [])]
    for line in lines:
        if isinstance(line, Header):
            pieces.append((line, []))
        else:
            pieces[-1][1].append(line)
    sessions = pieces[:1]
    latest: dict[str | None, int] = {}
    for header, entries in pieces[1:]:
        at = latest.get(header.id, -1)
        before, earlier = sessions[at]
        parent = _link(entries[0], "parentId", entries[0].parent_id) if entries else _NO_LINK
        if not earlier and (not before.key_order or before.id == header.id):
            sessions[at] = header, entries
        elif parent is None and before.id == header.id and entries[: len(earlier)] == earlier:
            sessions[at] = before, entries
        elif parent is not None and (
            before.id in (None, header.id) or any(entry.id == parent for entry in earlier)
        ):
            sessions[at] = before if before.key_order else header, earlier + entries
        else:
            sessions.append((header, entries))
            at = -1
        if header.id:
            latest[header.id] = at % len(sessions)
    return sessions


def message_of(entry: Link) -> object:
    return entry.message if isinstance(entry, MessageEntry) else None


def time_of(entry: Link) -> float | None:
    """Return the time of an entry's message, or else its own."""
    own = getattr(entry.message, "timestamp", None) if isinstance(entry, MessageEntry) else None
    return parse_time(own) or parse_time(entry.timestamp)


def split_at_resets(entries: Iterable[Link]) -> list[list[Link]]:
    """Split a transcript at each reset. No link crosses a reset, so each part stands alone."""
    parts: list[list[Link]] = [[]]
    for entry in entries:
        if isinstance(entry, Reset):
            parts.append([])
        parts[-1].append(entry)
    return parts


def live_branch(entries: Sequence[Link], *, any_kind_leads: bool = False) -> list[Link]:
    """Return the entries from the root to the current leaf.

    An id can refer only to an earlier entry, so no input can make a cycle. With `any_kind_leads`,
    an entry of an unknown kind can be the leaf, if it has an id.
    """
    positions: dict[object, int] = {None: _ROOT}
    parents = [_ROOT] * len(entries)
    cursor = _ROOT
    append_point: object = None
    for position, entry in enumerate(entries):
        if isinstance(entry, Leaf):
            target = _link(entry, "targetId", entry.target_id)
            after = _link(entry, "appendParentId", entry.append_parent_id)
            after = target if after is _NO_LINK else after
            if target not in positions or after not in positions:
                continue
            cursor = stands_for = positions[target]
            append_point = after
        else:
            parent = _link(entry, "parentId", entry.parent_id)
            is_side = entry.append_mode == "side"
            goes_on = parent == append_point and not is_side
            parents[position] = cursor if goes_on else positions.get(parent, cursor)
            if not is_side and ((any_kind_leads and entry.id) or not is_of_unknown_kind(entry)):
                cursor = position
            stands_for, append_point = position, entry.id or _NO_LINK
        if entry.id is not None:
            positions[entry.id] = stands_for
    path = []
    while cursor != _ROOT:
        path.append(entries[cursor])
        cursor = parents[cursor]
    return path[::-1]


def is_of_unknown_kind(entry: Link) -> bool:
    """Whether an entry has an unknown type. A damaged message is an `UnknownEntry` too."""
    return isinstance(entry, UnknownEntry) and entry.type != "message"


def _link(entry: Link, wire: str, id_: str | None) -> object:
    return id_ if id_ is not None or entry.extras.get(wire, _NO_LINK) is None else _NO_LINK
