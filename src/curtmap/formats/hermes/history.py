"""Choose the rows that make up a conversation, each once.

To compact a session, Hermes marks all its rows `compacted` and then writes, in one batch, copies
of the first turns, a summary, and copies of the last turns. The copies have no mark, their tool
output may be cut, and they have either their original's time or that of the batch.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.hermes.messages import split_content, text_of, with_text
from curtmap.importing.set_aside import keep_if_new
from curtmap.wire.times import parse_seconds
from curtmap_models.hermes import Row, Session

_SUMMARY_OPENINGS = (
    "[CONTEXT COMPACTION — REFERENCE ONLY]",
    "[CONTEXT COMPACTION] ",
    "[CONTEXT SUMMARY]:",
)
_SUMMARY_END = "--- END OF CONTEXT SUMMARY"
_TURN_BEFORE_SUMMARY = ("[PRIOR CONTEXT — ", "[END OF PRIOR CONTEXT — ")
_BATCH_MILLISECONDS = 1000


class Turn(NamedTuple):
    row: Row
    is_summary: bool = False
    id: str = ""
    source: Row | None = None
    """The row as it is stored, if `row` is only a part of it."""

    @property
    def time(self) -> int:
        return parse_seconds(self.row.timestamp) or 0

    @property
    def key(self) -> Hashable:
        """Return what a copy has in common with its original."""
        row = self.row
        calls = tuple(filter(None, (row.tool_call_id, *(c.id for c in row.tool_calls or ()))))
        return row.role, calls or text_of(row).strip() or repr((row.content, row.tool_calls))


class _Index:
    """A list of turns that can be searched by key."""

    def __init__(self, turns: Iterable[Turn] = ()) -> None:
        self.turns: list[Turn] = []
        self._positions: dict[Hashable, list[int]] = {}
        for turn in turns:
            self.append(turn)

    def append(self, turn: Turn) -> None:
        self._positions.setdefault(turn.key, []).append(len(self.turns))
        self.turns.append(turn)

    def pop(self) -> None:
        self._positions[self.turns.pop().key].pop()

    def first_after(self, turn: Turn, position: int) -> int | None:
        positions = self._positions.get(turn.key, [])
        at = bisect_right(positions, position)
        return positions[at] if at < len(positions) else None

    def last_before(self, turn: Turn, position: int) -> int | None:
        positions = self._positions.get(turn.key, [])
        at = bisect_left(positions, position)
        return positions[at - 1] if at else None


def turns_of(session: Session, context: Context) -> list[Turn]:
    turns = []
    for row in _with_carried_rows_marked(session.messages):
        if row.role == "session_meta":
            context.note("bookkeepingLines", name="session_meta")
        elif _is_undone(row):
            context.set_aside("branch", row)
        else:
            keep_if_new(row, context)
            turns += _with_summary_apart(row)
    if any(turn.row.compacted for turn in turns):
        turns = _without_compactions(turns, context)
    return list(_with_ids(turns, session.id))


def _is_undone(row: Row) -> bool:
    return row.active == 0 and not row.compacted


def _with_carried_rows_marked(rows: list[Row]) -> list[Row]:
    """Mark as compacted the originals of the last turns, which later versions mark as undone."""
    if not any(map(_is_undone, rows)):
        return rows
    turns = [(at, turn) for at, row in enumerate(rows) for turn in _with_summary_apart(row)]
    first_row = {turn.key: at for at, turn in reversed(turns)}
    carried: set[int] = set()
    copies: set[tuple[Hashable, int]] = set()
    after_summary: list[Turn] = []
    batch: list[Hashable] = []  # The copies that lost their own time, and so match by their order.
    for at, turn in reversed(turns):
        is_next = batch[-1:] == [turn.key]
        if is_next:
            batch.pop()
        if _is_undone(rows[at]):
            if not (is_next or (turn.time and (turn.key, turn.time) in copies)):
                continue
            carried.add(at)
        if turn.is_summary:
            copies.update((each.key, each.time) for each in after_summary)
            in_batch = (t for t in after_summary if abs(t.time - turn.time) <= _BATCH_MILLISECONDS)
            batch = [each.key for each in in_batch if first_row[each.key] < at][::-1]
            after_summary = []
        after_summary.append(turn)
    return [evolve(row, compacted=1) if at in carried else row for at, row in enumerate(rows)]


def _with_ids(turns: list[Turn], session_id: str) -> Iterator[Turn]:
    """Derive each id from the turns up to that one.

    A row's own id will not do. For `/retry`, and in editors, Hermes deletes a session's rows and
    writes them again with new ids and often new times, and an archive would get them twice.
    """
    so_far = blake2b(ascii(session_id).encode(), digest_size=16)
    for turn in turns:
        row = turn.row
        # A tool's output can be cut later, or gain a prompt that was typed during the reply.
        text = "" if row.role == "tool" else text_of(row).strip()
        calls = [call.id for call in row.tool_calls or ()]
        so_far.update(ascii((row.role, row.tool_call_id, calls, text)).encode())
        yield turn._replace(id=so_far.hexdigest())


def _with_summary_apart(row: Row) -> list[Turn]:
    """Split off a summary that Hermes put into the row of a turn, to keep roles alternating."""
    text = text_of(row) if row.role != "tool" else ""
    header, delimiter = _TURN_BEFORE_SUMMARY
    if text.startswith(header) and delimiter in text:
        before, _, after = text.rpartition(delimiter)
        said, summary = before.partition("\n")[2], after.partition("\n")[2]
    elif text.startswith(_SUMMARY_OPENINGS) or row.compressed_summary:
        summary, _, after = text.partition(_SUMMARY_END)
        said = after.partition("\n")[2]
    else:
        return [Turn(row)]
    alone = Row(
        role="system", content=summary.strip(), timestamp=row.timestamp, compacted=row.compacted
    )
    has_turn = said.strip() or row.tool_calls or split_content(row.content)[1]
    rest = [Turn(with_text(row, said.strip()))] if has_turn else []
    return [Turn(alone, is_summary=True, source=row), *rest]


def _without_compactions(turns: list[Turn], context: Context) -> list[Turn]:
    """Leave out the summaries and the copies. A repeat that the person typed is kept."""
    kept = _Index()
    compacted_at: dict[tuple[Hashable, int], int] = {}
    batch_end, history_end, previous = None, 0, -1
    for position, turn in enumerate(turns):
        if turn.is_summary:
            context.set_aside("hidden", turn.source, "summary")
            context.note("echoesDropped", _drop_opening_copies(kept, turn))
            batch_end, history_end = turn.time + _BATCH_MILLISECONDS, len(kept.turns)
            # The copies are of the last turns, so no earlier turn may be taken for an original.
            previous = history_end - _batch_size(turns, position + 1, batch_end) - 1
            continue
        original = compacted_at.get((turn.key, turn.time)) if turn.time else None
        if batch_end and turn.time <= batch_end:
            found = kept.first_after(turn, previous) if original is None else original
            original = found if found is not None and found < history_end else None
        else:
            batch_end = None
            if turn.row.compacted:  # Not in a batch, so this may be the history's own repeat.
                original = None
        if original is not None:
            previous = original
            context.note("echoesDropped")
            continue
        if turn.row.compacted:
            compacted_at.setdefault((turn.key, turn.time), len(kept.turns))
        kept.append(turn)
    return kept.turns


def _batch_size(turns: list[Turn], start: int, end_time: int) -> int:
    end = start
    while end < len(turns) and turns[end].time <= end_time and not turns[end].is_summary:
        end += 1
    return end - start


def _drop_opening_copies(kept: _Index, summary: Turn) -> int:
    """Remove the copies of the first turns, which come just before the summary, and count them."""
    count = len(kept.turns)
    before = count - 1
    while kept.turns:
        turn = kept.turns[-1]
        original = kept.last_before(turn, before)
        if original is None or (turn.row.compacted and not summary.row.compacted):
            break
        is_in_batch = abs(summary.time - turn.time) <= _BATCH_MILLISECONDS
        if not (turn.time and (is_in_batch or kept.turns[original].time == turn.time)):
            break
        kept.pop()
        before = original
    return count - len(kept.turns)


def originals_in_parent(
    turns: list[Turn], parent_turns: list[Turn], start: float
) -> dict[str, str]:
    """Map each inherited turn's id to that of its original. `start` is when the child began."""
    inherited = _Index(turn for turn in parent_turns if turn.time <= start)
    originals, previous = {}, -1
    for turn in turns:
        position = None if turn.is_summary else inherited.first_after(turn, previous)
        if position is not None:
            originals[turn.id], previous = inherited.turns[position].id, position
        elif not turn.is_summary and turn.time > start + _BATCH_MILLISECONDS:
            break
    return originals
