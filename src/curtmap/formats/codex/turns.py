"""Gather a thread's lines into turns: a prompt, a whole reply, or a tool's result each."""

from collections.abc import Sequence

from attrs import define, field

from curtmap.context import Context
from curtmap.formats.codex import items, prompts
from curtmap.formats.codex.history import Entry
from curtmap.formats.codex.items import CALLS, RESULTS, as_parts, fingerprint, text_of, text_part
from curtmap.importing.set_aside import count_if_ill_typed, keep_if_new, set_aside_all
from curtmap.options import Role
from curtmap.wire.fates import count_left_out
from curtmap.wire.values import Json
from curtmap.wire.writing import digest
from curtmap_models.codex import (
    CompactedLine,
    Event,
    EventLine,
    HeaderLine,
    Item,
    ItemLine,
    LineBase,
    Part,
    SettingsLine,
    TokenCounts,
    UsageLine,
)

_READ_LINES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")


@define
class Turn:
    """The source of one message, as the `Message` hook gets it."""

    role: Role
    id: str
    line: LineBase
    """Its first line."""
    inherited_from: str | None
    parts: list[Part] = field(factory=list)
    """Its text and images."""
    items: list[Item] = field(factory=list)
    """A reply's reasoning and calls, or the one result of a tool."""
    model: str | None = None
    usage: dict[str, Json] | None = None
    tool_name: str | None = None
    is_error: bool = False


def turns_of(entries: Sequence[Entry], context: Context) -> list[Turn]:
    collector = _Collector(prompts.typed_texts(entry.line for entry in entries), context)
    for entry in entries:
        collector.add(entry)
    return collector.turns


class _Usage:
    """Gives each response's tokens to the first message of that response."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._first_reply: Turn | None = None
        self._early: dict[str, Json] | None = None
        self._total: dict[str, Json] | None = None
        self._has_records = False

    def add_reply(self, reply: Turn) -> None:
        self._first_reply = self._first_reply or reply
        reply.usage, self._early = self._early, None

    def start_request(self) -> None:
        self._first_reply = None

    def discard(self) -> None:
        """Forget the response at hand, which gave no message: a compaction's, or a failed one."""
        self._context.note("droppedFields", self._early is not None, "usage")
        self._first_reply = self._early = None

    def add_record(self, usage: dict[str, Json] | None) -> None:
        self._has_records = True
        if self._first_reply:
            self._first_reply.usage, self._first_reply = usage, None
        else:
            self._context.note("droppedFields", name="usage")

    def add_count(self, counts: TokenCounts) -> None:
        last, total, previous = counts.last_token_usage, counts.total_token_usage, self._total
        self._total = total
        if self._has_records or not last or (total and total == previous):
            return
        if not (last.get("input_tokens") or last.get("output_tokens")):
            return  # An estimate of the context's size.
        if self._first_reply and not self._first_reply.usage:
            self._first_reply.usage, self._first_reply = last, None
        elif previous or total in (None, last):  # Or else it repeats a count from another file.
            self.discard()
            self._early = last  # Early versions write the count before the items.


class _Collector:
    def __init__(self, typed: set[str], context: Context) -> None:
        self.turns: list[Turn] = []
        self._typed, self._context, self._usage = typed, context, _Usage(context)
        self._open_reply: Turn | None = None
        self._lines: list[LineBase] = []
        self._reply_lines: dict[str, list[LineBase]] = {}
        # Where each prompt is among the turns, and among the lines.
        self._prompt_positions: list[tuple[int, int]] = []
        self._tool_names: dict[str | None, str] = {}
        self._ids: set[str] = set()
        self._model: str | None = None
        self._first_thread: str | None = None
        self._item_count = 0

    def add(self, entry: Entry) -> None:
        line, note = entry.line, self._context.note
        kind = getattr(line, "type", None)
        self._lines.append(line)
        if isinstance(line, ItemLine):
            self._item_count += 1
            self._add_item(entry, line)
        elif isinstance(line, EventLine):
            self._add_event(entry, line.payload)
        elif isinstance(line, UsageLine):
            self._usage.add_record(line.payload.usage)
            self._open_reply = None
        elif isinstance(line, SettingsLine):
            note("bookkeepingLines", name=kind)
            self._model, self._open_reply = line.payload.model or self._model, None
            self._usage.start_request()
        elif isinstance(line, CompactedLine):
            keep_if_new(line, self._context)
            self._drop_summary(line.payload.message or "")
        elif isinstance(line, HeaderLine):
            if not self._item_count:
                self._first_thread = line.payload.forked_from_id or line.payload.id
        elif kind in items.BOOKKEEPING_LINES:
            note("bookkeepingLines", name=kind)
        else:
            self._context.set_aside("damaged" if kind in _READ_LINES else "unknown", line, kind)

    def _add_item(self, entry: Entry, line: ItemLine) -> None:
        item, context = line.payload, self._context
        kind = item.type or ""
        if kind in items.BOOKKEEPING_ITEMS:
            context.note("bookkeepingLines", name=kind)
            return
        if line.metadata and line.metadata.compaction_output:
            context.set_aside("hidden", line, "compaction")
            self._usage.discard()
            return
        if kind == "message" and item.role in ("developer", "system"):
            context.set_aside("hidden", line, item.role)
            return
        if kind == "message" and item.role == "user":
            self._add_prompt(entry, line)
        elif kind in CALLS or kind == "reasoning" or (kind, item.role) == ("message", "assistant"):
            self._add_to_reply(entry, item)
        elif kind in RESULTS:
            result = self._start("tool", entry, item)
            result.items, result.tool_name = [item], self._tool_names.get(item.call_id)
        elif kind == "agent_message":
            self._start("system", entry, item).parts = as_parts(item.content)
        else:
            context.set_aside("unknown", line, kind)
            return
        keep_if_new(line, context)
        count_left_out(item, context)
        for member in ("content", "summary", "output", "input", "result"):
            count_if_ill_typed(item, member, context)

    def _add_prompt(self, entry: Entry, line: ItemLine) -> None:
        pieces = prompts.split_prompt(line, self._typed, self._context)
        if any(piece.is_prompt for piece in pieces):
            self._prompt_positions.append((len(self.turns), len(self._lines) - 1))
            self._usage.discard()
        for piece in pieces:
            self._start(piece.role, entry, line.payload).parts = piece.parts

    def _add_to_reply(self, entry: Entry, item: Item) -> None:
        reply, is_call = self._open_reply, item.type in CALLS
        if (
            not reply
            or (reply.parts and not is_call)
            or reply.inherited_from != entry.inherited_from
        ):
            reply = self._open_reply = self._start("assistant", entry, item)
            reply.model = self._model
            self._usage.add_reply(reply)
        self._reply_lines.setdefault(reply.id, []).append(entry.line)
        if item.type == "message":
            reply.parts = as_parts(item.content)
        else:
            reply.items.append(item)
        if is_call:
            self._tool_names[item.call_id] = item.name or CALLS[item.type or ""]

    def _add_event(self, entry: Entry, event: Event) -> None:
        error = event.error.get("message") if isinstance(event.error, dict) else event.error
        if event.type == "error":
            self._add_error(entry, event.message)
        elif event.type in ("task_complete", "turn_complete") and isinstance(error, str):
            self._add_error(entry, error)
        elif items.BOOKKEEPING_EVENTS.fullmatch(event.type or ""):
            self._context.note("bookkeepingLines", name=event.type)
        else:
            self._context.set_aside("unknown", entry.line, event.type)
        if event.type not in items.EVENTS_WITHOUT_TALK:
            keep_if_new(entry.line, self._context)
        if event.type == "token_count" and event.info:
            self._usage.add_count(event.info)
        elif event.type == "thread_rolled_back":
            self._rewind(event.num_turns or 0)
        elif event.type in ("task_started", "turn_started"):
            self._open_reply = None

    def _add_error(self, entry: Entry, text: str | None) -> None:
        parts = [text_part(text or "")]
        if self.turns and self.turns[-1].is_error and self.turns[-1].parts == parts:
            self._context.note("echoesDropped")
        else:
            turn = self._start("system", entry, Item(type="error", content=text))
            turn.parts, turn.is_error = parts, True

    def _rewind(self, count: int) -> None:
        if count > 0 and self._prompt_positions:
            start, first_line = self._prompt_positions[-count:][0]
            cancelled = self._lines[first_line:]
            set_aside_all("branch", cancelled, self._context, count=len(self.turns) - start)
            del self.turns[start:], self._lines[first_line:], self._prompt_positions[-count:]
            self._open_reply = None
            self._usage.discard()

    def _drop_summary(self, summary: str) -> None:
        """Set aside a compaction's summary, which some versions also log as an unmarked reply."""
        self._context.note("bookkeepingLines", name="compacted")
        if len(self.turns) > 1 and self.turns[-1].role == "assistant":
            before, last = self.turns[-2:]
            text = text_of(last.parts).strip()
            if text and before.role != "user" and summary.rstrip().endswith(text):
                lines = self._reply_lines[last.id]
                set_aside_all("hidden", lines, self._context, "compaction", count=1)
                self.turns.pop()
        self._open_reply = None
        self._usage.discard()

    def _start(self, role: Role, entry: Entry, item: Item) -> Turn:
        """Begin a turn. An id that we derive is the same in a fork's copy of the item."""
        id_ = item.id
        if not id_ or id_ in self._ids:
            id_ = digest([self._first_thread, self._item_count, *fingerprint(item)])[:32]
        if id_ in self._ids:  # One item can give several messages.
            id_ = f"{id_}-{len(self._ids)}"
        self._ids.add(id_)
        self._open_reply = None
        self.turns.append(Turn(role, id_, entry.line, entry.inherited_from))
        return self.turns[-1]
