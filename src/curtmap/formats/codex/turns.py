"""Gather a thread's lines into turns: a prompt, a whole reply, or a tool's result each.

For a rewind, as in Codex, a review or an agent's message is a turn, and a `!` command or goal is
not.
"""

from collections.abc import Sequence

from curtmap.context import Context
from curtmap.conversation.tokens import count_of
from curtmap.formats.codex import items, prompts
from curtmap.formats.codex.history import Entry
from curtmap.formats.codex.items import Turn, as_parts, text_of, text_part
from curtmap.formats.codex.usage import Unshown, Usage
from curtmap.importing.content import decoded_container
from curtmap.importing.set_aside import count_if_ill_typed, keep_if_new, set_aside_all
from curtmap.options import Role
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import digest, dumps
from curtmap_models import codex as models
from curtmap_models.codex import Event, Item, ItemLine, LineBase, Part

_READ_LINES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")


def turns_of(
    entries: Sequence[Entry], context: Context, task: str | None = None
) -> tuple[list[Turn], list[Unshown]]:
    """Return the turns, and the responses that give none. `task` is as `own_task` returns it."""
    collector = _Collector([entry.line for entry in entries], task, context)
    for entry in entries:
        collector.add(entry)
    collector.usage.finish()
    return collector.turns, collector.usage.unshown


class _Calls:
    """Gives each result its tool's name, and the failure that an event reports."""

    def __init__(self) -> None:
        self._calls: dict[str | None, Item] = {}
        self._results: dict[str | None, Turn] = {}
        self._failed: set[str | None] = set()

    def add_call(self, call: Item) -> None:
        self._calls[call.call_id] = call
        self._results.pop(call.call_id, None)
        self._failed.discard(call.call_id)

    def add_result(self, result: Turn, item: Item) -> None:
        if call := self._calls.get(item.call_id):
            result.tool_name = call.name or items.CALLS[call.type or ""]
        result.items, result.is_error = [item], item.call_id in self._failed
        self._results[item.call_id] = result

    def add_outcome(self, item: dict[str, Json]) -> None:
        has_failed = item.get("status") == "failed" or count_of(item.get("exit_code"))
        if not has_failed or item.get("source") == "user_shell":
            return
        id_ = str(item.get("id"))
        if call_id := id_ if id_ in self._calls else self._script_of(item.get("command")):
            self._failed.add(call_id)
            if result := self._results.get(call_id):
                result.is_error = True

    def _script_of(self, command: Json) -> str | None:
        """Find the running script that began a command, which has an id of its own."""
        scripts = {
            id_: call.input or ""
            for id_, call in self._calls.items()
            if call.name == "exec" and id_ not in self._results
        }
        text = command[-1] if isinstance(command, list) and command else command
        for form in (dumps(text), text, "") if isinstance(text, str) else ():
            found = [id_ for id_, script in scripts.items() if form in script]
            if len(found) == 1 or (found and form == dumps(text)):
                return min(found, key=self._failed.__contains__)
        return None


class _Collector:
    def __init__(self, lines: list[LineBase], task: str | None, context: Context) -> None:
        self.turns: list[Turn] = []
        self.usage, self._calls = Usage(), _Calls()
        self._typed, self._task, self._context = prompts.typed_texts(lines), task, context
        compactions = (line.payload for line in lines if isinstance(line, models.CompactedLine))
        self._compaction_ids = {each.compaction_response_id for each in compactions} - {None}
        self._open_reply: Turn | None = None
        self._lines: list[LineBase] = []
        self._reply_lines: dict[str, list[LineBase]] = {}
        # Where each turn that a rollback counts begins, among the turns and among the lines.
        self._boundaries: list[tuple[int, int]] = []
        self._ids: set[str] = set()
        self._model: str | None = None
        self._first_thread: str | None = None
        self._item_count = self._count_number = 0

    def add(self, entry: Entry) -> None:
        line, note = entry.line, self._context.note
        kind = getattr(line, "type", None)
        self._lines.append(line)
        if isinstance(line, ItemLine):
            self._item_count += 1
            self._add_item(entry, line)
        elif isinstance(line, models.EventLine):
            self._add_event(entry, line.payload)
        elif isinstance(line, models.UsageLine):
            id_ = line.payload.response_id
            stand_in = self._stand_in(entry, line.payload.usage, id_)
            stand_in.model = line.payload.model or self._model
            self.usage.add_record(id_, stand_in, is_compaction=id_ in self._compaction_ids)
            self._open_reply = None
        elif isinstance(line, models.SettingsLine):
            note("bookkeepingLines", name=kind)
            self._model, self._open_reply = line.payload.model or self._model, None
            self.usage.start_request()
        elif isinstance(line, models.CompactedLine):
            keep_if_new(line, self._context)
            self._drop_summary(line.payload.message or "")
        elif isinstance(line, models.HeaderLine):
            if not self._item_count:
                self._first_thread = line.payload.forked_from_id or line.payload.id
        elif kind == "inter_agent_communication" and (text := _mail(getattr(line, "payload", 0))):
            keep_if_new(unstructure(line), self._context)
            self._add_mail(entry, Item(type=kind, content=text), [text_part(text)])
        elif kind in items.BOOKKEEPING_LINES:
            note("bookkeepingLines", name=kind)
        else:
            self._context.set_aside("damaged" if kind in _READ_LINES else "unknown", line, kind)

    def _add_item(self, entry: Entry, line: ItemLine) -> None:
        item, context = line.payload, self._context
        kind, role = item.type or "", item.role if item.type == "message" else None
        if kind in items.BOOKKEEPING_ITEMS:
            context.note("bookkeepingLines", name=kind)
            return
        if line.metadata and line.metadata.compaction_output:
            context.set_aside("hidden", line, "compaction")
            self.usage.end_request()
            return
        if role in ("developer", "system"):
            context.set_aside("hidden", line, role)
            return
        if role == "user":
            self._add_prompt(entry, line)
        elif item.role == "assistant" and (mail := _mail(text_of(as_parts(item.content)))):
            self._add_mail(entry, item, [text_part(mail)])
        elif kind in items.CALLS or kind == "reasoning" or role == "assistant":
            self._add_to_reply(entry, item)
        elif kind in items.RESULTS:
            self._calls.add_result(self._start("tool", entry, item), item)
        elif kind == "agent_message":
            self._add_mail(entry, item, as_parts(item.content))
        else:
            context.set_aside("unknown", line, kind)
            return
        keep_if_new(line, context)
        count_left_out(item, context)
        for member in ("content", "summary", "output", "input", "result"):
            count_if_ill_typed(item, member, context)

    def _add_prompt(self, entry: Entry, line: ItemLine) -> None:
        if prompts.is_boundary(line.payload):
            self._mark_boundary()
            self.usage.end_request()
        if self._task == "guardian":  # Its requests quote the turns of its leader.
            self._context.set_aside("hidden", line, self._task)
            self._open_reply = None
            return
        for piece in prompts.split_prompt(line, self._typed, self._context):
            role = "system" if self._task else piece.role
            self._start(role, entry, line.payload).parts = piece.parts

    def _add_mail(self, entry: Entry, item: Item, parts: list[Part]) -> None:
        """Add a message from another agent."""
        self._mark_boundary()
        self._start("system", entry, item).parts = parts

    def _mark_boundary(self) -> None:
        self._boundaries.append((len(self.turns), len(self._lines) - 1))

    def _add_to_reply(self, entry: Entry, item: Item) -> None:
        reply, is_call = self._open_reply, item.type in items.CALLS
        has_ended = reply and reply.parts and not is_call
        if not reply or has_ended or reply.inherited_from != entry.inherited_from:
            reply = self._open_reply = self._start("assistant", entry, item)
            reply.model = self._model
            self.usage.add_reply(reply)
        self._reply_lines.setdefault(reply.id, []).append(entry.line)
        if item.type == "message":
            reply.parts = as_parts(item.content)
        else:
            reply.items.append(item)
        if is_call:
            self._calls.add_call(item)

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
            self.usage.add_count(event.info, self._stand_in(entry, event.info.last_token_usage))
        elif event.type == "item_completed" and event.item:
            self._calls.add_outcome(event.item)
        elif event.type in ("task_complete", "turn_complete", "turn_aborted"):
            self.usage.end_turn()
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
        if count > 0 and self._boundaries:
            start, first_line = self._boundaries[-count:][0]
            cancelled = self._lines[first_line:]
            set_aside_all("branch", cancelled, self._context, count=len(self.turns) - start)
            self.usage.leave_out(self.turns[start:], "branch")
            del self.turns[start:], self._lines[first_line:], self._boundaries[-count:]
            self._open_reply = None
            self.usage.end_request("branch")

    def _drop_summary(self, summary: str) -> None:
        """Set aside a compaction's summary, which some versions also log as an unmarked reply."""
        self._context.note("bookkeepingLines", name="compacted")
        if len(self.turns) > 1 and self.turns[-1].role == "assistant":
            before, last = self.turns[-2:]
            text = text_of(last.parts).strip()
            if text and before.role != "user" and summary.rstrip().endswith(text):
                lines = self._reply_lines[last.id]
                set_aside_all("hidden", lines, self._context, "compaction", count=1)
                self.usage.leave_out([self.turns.pop()], "compaction")
        self._open_reply = None
        self.usage.end_request("compaction")

    def _stand_in(
        self, entry: Entry, usage: dict[str, Json] | None, id_: str | None = None
    ) -> Turn:
        """Make the turn that holds a response's tokens if no reply takes them."""
        self._count_number += 1
        id_ = id_ or digest([self._first_thread, self._item_count, self._count_number, usage])[:32]
        return Turn(
            "assistant", id_, entry.line, entry.inherited_from, model=self._model, usage=usage
        )

    def _start(self, role: Role, entry: Entry, item: Item) -> Turn:
        """Begin a turn. An id that we derive is the same in a fork's copy of the item."""
        id_ = item.id
        if not id_ or id_ in self._ids:
            id_ = digest([self._first_thread, self._item_count, *items.fingerprint(item)])[:32]
        if id_ in self._ids:  # One item can give several messages.
            id_ = f"{id_}-{len(self._ids)}"
        self._ids.add(id_)
        self._open_reply = None
        self.turns.append(Turn(role, id_, entry.line, entry.inherited_from))
        return self.turns[-1]


def _mail(value: Json) -> str | None:
    """Return the text of another agent's message, which some versions log as JSON in a reply."""
    if isinstance(value, str) and '"trigger_turn"' in value:
        value = decoded_container(value)
    is_mail = isinstance(value, dict) and {"author", "recipient", "content"} <= value.keys()
    return str(value["content"]) or f"From {value['author']}" if is_mail else None
