"""Replay a session's log into the one object that the old shape has.

The program's own replay gives what the model sees next, which after a compression is little.
This one gives what the person saw. It obeys rewinds, but not the rewrites of the model's history.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from attrs import define

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.gemini_cli.prompts import is_canned, is_injected
from curtmap.importing.set_aside import keep_if_new
from curtmap.inputs.json_reader import string_at
from curtmap.wire.compiled import NON_OBJECT_ITEM
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models import gemini_cli as models
from curtmap_models.gemini_cli import MessageLine, Record, Session, SessionLine, SetLine

_CANNED_THANKS = "Got it. Thanks for the additional context!"
# A compression writes its messages in one go, and nobody types a prompt this soon after it.
_COMPRESSION_MILLISECONDS = 1000
_MOST_OPENING_PROMPTS = 50
_REPLY_TYPES = ("gemini", "model")


def by_session(values: Iterable[Json]) -> list[list[Json]]:
    """Group lines by the header above them, since logs may have been joined with `cat`."""
    current: list[Json] = []
    sessions: dict[str, list[Json]] = {}
    for value in values:
        if not isinstance(value, dict):
            raise InputError("expected a Gemini CLI session, which is a JSON object")
        if _is_header(value) and isinstance(id_ := value.get("sessionId"), str):
            current = sessions.setdefault(id_, [] if sessions else current)
        current.append(value)
    known = (_is_header(v) or "$set" in v or v.get("type") in ("user", "gemini") for v in current)
    if current and not sessions and not any(known):
        raise InputError("expected a Gemini CLI session, with sessionId and messages")
    return list(sessions.values()) or [current]


def _is_header(line: Json) -> bool:
    return "type" not in line and ("sessionId" in line or "projectHash" in line)


def _is_only_a_time(value: Json) -> bool:
    fields = value.get("$set") if len(value) == 1 else None
    return isinstance(fields, dict) and fields.keys() == {"lastUpdated"}


def _parse_line(value: Json) -> models.Line | None:
    """Build the model that a line's keys call for, or return None for an unknown line."""
    if "type" in value:
        return structure(value, MessageLine)
    if isinstance(value.get("$rewindTo"), str):
        return structure(value, models.RewindLine)
    if _is_header(value):
        return structure(value, SessionLine)
    if isinstance(value.get("$set"), dict):
        return structure(value, SetLine)
    return structure(value, models.PatchLine) if "$patch" in value else None


def replay(values: list[Json], context: Context) -> tuple[Json, list[Json]]:
    """Return the session that a log's lines add up to, and the messages that were rewound."""
    history = _History(context)
    for value in values:
        if _is_only_a_time(value):  # One follows each message, and does not end their run.
            _keep_if_new(value["$set"], Session, context)
            history.header |= value["$set"]
            continue
        line = _parse_line(value)
        if isinstance(line, MessageLine):
            _keep_if_new(line, Record, context)
            history.batch.append(line)
            continue
        # Any other line ends a run of messages, and a rewrite ends a run of copies.
        is_rewrite = "$patch" in value or (isinstance(line, SetLine) and bool(line.set.messages))
        history.add_batch(ends_in_rewrite=is_rewrite)
        match line:
            case models.RewindLine():
                history.rewind(line.rewind_to)
            case SessionLine():
                history.batch = history.update_header(line)
                history.add_batch(ends_in_rewrite=False)
            case SetLine():
                history.add_rewritten(history.update_header(line.set))
            case models.PatchLine():
                context.note("bookkeepingLines", name="patch")
                keep_if_new(value, context)
            case None:
                context.set_aside("unknown", value, next(iter(value), "").lstrip("$"))
    history.add_batch(ends_in_rewrite=False)
    shown = [unstructure(entry.message) for entry in history.entries if entry.is_shown]
    return history.header | {"messages": shown}, history.rewound


def _keep_if_new(line: object, model: type, context: Context) -> None:
    """With `keep_all`, keep a line whose words a later line writes over or takes for a copy."""
    if context.options.keep_all and (value := unstructure(line)).get("type") != "info":
        keep_if_new(value, context, read_as=structure(value, model))


@define
class _Entry:
    message: MessageLine
    is_shown: bool
    rewinds_to: int
    """Its own position or, for the copy of a prompt, that of the original."""
    prompt: str | None
    """The text, if it is a prompt and no copy."""


class _History:
    """The messages so far. Made-up ones stay in the list unshown, as a rewind can name them."""

    def __init__(self, context: Context) -> None:
        self.header: dict[str, Json] = {}
        self.entries: list[_Entry] = []
        self.batch: list[MessageLine] = []
        self.rewound: list[Json] = []
        self._context = context
        self._first_positions: dict[str, int] = {}
        self._positions: dict[str | None, int] = {}
        self._prompt_positions: dict[str, list[int]] = defaultdict(list)
        self._has_turns = self._has_logged_turns = False

    def update_header(self, line: SessionLine) -> list[MessageLine]:
        """Take over the members of a line, apart from its messages, which are returned."""
        items, line.messages = line.messages or [], None
        ill_typed = line.extras.pop("messages", None)
        others = [unstructure(item) for item in items if NON_OBJECT_ITEM in item.extras]
        for other in others if ill_typed is None else [ill_typed]:
            self._context.set_aside("unknown", other, "messages", code="unknownContent")
        messages = [item for item in items if NON_OBJECT_ITEM not in item.extras]
        _keep_if_new(line, Session, self._context)
        for message in messages:
            _keep_if_new(message, Record, self._context)
        # Resuming states these again, and an archive needs them to stay put.
        first = {k: self.header[k] for k in ("sessionId", "startTime") if self.header.get(k)}
        self.header |= unstructure(line) | first
        return messages

    def add_batch(self, *, ends_in_rewrite: bool) -> None:
        """Add the messages that were written one by one since the last batch."""
        messages, self.batch, position = self.batch, [], 0
        while position < len(messages):
            if _is_compression(messages, position):
                end = _end_of_compression(messages, position, ends_in_rewrite=ends_in_rewrite)
                self._add_compression(messages[position:end])
                position = end
            elif self._is_logged_again(messages, position):
                end = _end_of_repeat(messages, position, ends_in_rewrite=ends_in_rewrite)
                self._add_repeat(messages[position:end])
                position = end
            else:
                self._add(messages[position])
                self._has_logged_turns = self._has_logged_turns or _is_turn(messages[position])
                position += 1

    def _is_logged_again(self, messages: list[MessageLine], at: int) -> bool:
        """Whether the history starts over here: known prompts, then a made-up, known reply."""
        first = messages[at]
        if first.type != "user" or not (_text(first) and self._is_known(first)):
            return False
        for message in messages[at + 1 : at + _MOST_OPENING_PROMPTS]:
            if message.type != "user":
                is_copy = _is_made_up_reply(message) and isinstance(message.content, list)
                return is_copy and not is_canned(_text(message)) and self._is_known(message)
            if not _are_written_together(first, message):
                break
        return False

    def _is_known(self, message: MessageLine) -> bool:
        return all(any(n in self._first_positions for n in names) for names in _pieces(message))

    def _add_repeat(self, messages: list[MessageLine]) -> None:
        """Add a history that was logged again. Whatever is new in it is shown."""
        are_known = [True]
        for message in messages:  # A result may be masked, so it goes with its call.
            are_known.append(self._is_known(message) if any(_pieces(message)) else are_known[-1])
        for is_known, run in groupby(zip(are_known[1:], messages, strict=True), lambda x: x[0]):
            self._add_copies([message for _, message in run], are_shown=not is_known)

    def add_rewritten(self, messages: list[MessageLine]) -> None:
        """Add a `$set.messages`. Of its turns, only those that the log lacks are shown."""
        new = [message for message in messages if message.id not in self._positions]
        start = next((at for at in range(len(new)) if _is_compression(new, at)), len(new))
        # `/chat resume` brings in the turns of another session this way.
        are_shown = not self._has_logged_turns or self._are_from_elsewhere(new[:start])
        self._add_copies(new[:start], are_shown=are_shown)
        self._add_compression(new[start:])

    def _are_from_elsewhere(self, messages: list[MessageLine]) -> bool:
        texts = (_text(m) for m in messages if m.type == "user" and _is_turn(m))
        prompts = list(filter(None, texts))
        return bool(prompts) and not any(
            self._prompt_positions.get(text) or "</state_snapshot>" in text for text in prompts
        )

    def rewind(self, id_: str) -> None:
        if id_ not in self._positions:
            # The program would drop everything, but here it means that a line is damaged.
            self._context.note("branchGuessed")
            return
        end = self.entries[self._positions[id_]].rewinds_to
        abandoned, self.entries[end:] = self.entries[end:], []
        for entry in abandoned:
            self._positions.pop(entry.message.id, None)
            if entry.prompt is not None:
                self._prompt_positions[entry.prompt].pop()
            for name in _names(entry.message):
                if self._first_positions.get(name, -1) >= end:
                    del self._first_positions[name]
            if entry.is_shown:
                self.rewound.append(unstructure(entry.message))
            is_counted = entry.is_shown and entry.message.type != "info"
            self._context.set_aside("branch", unstructure(entry.message), count=is_counted)

    def _add(self, message: MessageLine) -> None:
        if (position := self._positions.get(message.id)) is not None:
            # A reply is written again as it gains calls and results.
            entry = self.entries[position]
            old, new = unstructure(entry.message), unstructure(message)
            gained = {k: v for k, v in new.items() if v and not _masks(v, old.get(k))}
            entry.message = structure(old | gained, MessageLine)
            self._remember(entry.message, position)
            return
        prompt = _text(message) if message.type == "user" else None
        if prompt is not None:
            self._prompt_positions[prompt].append(len(self.entries))
        self._has_turns = self._has_turns or _is_turn(message)
        self._append(_Entry(message, True, len(self.entries), prompt))

    def _add_compression(self, messages: list[MessageLine]) -> None:
        """Add a summary, the canned reply to it, and the copies of the latest turns."""
        for message in messages[:2]:
            if self._add_unshown(message, None):
                self._context.set_aside("hidden", unstructure(message), "compression")
        self._add_copies(messages[2:], are_shown=not self._has_turns)

    def _add_copies(self, copies: list[MessageLine], *, are_shown: bool) -> None:
        if are_shown:
            for message in copies:
                self._add(message)
            return
        # The copies are of the latest turns, so the last copy of a text is of its last use.
        texts = [_text(message) if message.type == "user" else None for message in copies]
        remaining = Counter(texts)
        for message, text in zip(copies, texts, strict=True):
            positions = self._prompt_positions.get(text, []) if text else []
            original = positions[-remaining[text]] if remaining[text] <= len(positions) else None
            remaining[text] -= 1
            self._context.note("echoesDropped", self._add_unshown(message, original), "compression")

    def _add_unshown(self, message: MessageLine, original: int | None) -> bool:
        """Add a message unless it is there already. Return whether it was added."""
        if is_new := message.id not in self._positions:
            rewinds_to = len(self.entries) if original is None else original
            self._append(_Entry(message, False, rewinds_to, None))
        return is_new

    def _append(self, entry: _Entry) -> None:
        if entry.message.id:
            self._positions[entry.message.id] = len(self.entries)
        self._remember(entry.message, len(self.entries))
        self.entries.append(entry)

    def _remember(self, message: MessageLine, position: int) -> None:
        for name in _names(message):
            self._first_positions.setdefault(name, position)


def _pieces(message: MessageLine) -> Iterator[list[str]]:
    """Yield for a message's text, and for each call, the names by which a copy is recognised."""
    parts = message.content if isinstance(message.content, list) else []
    if text := _text(message, with_thoughts=False).strip():
        yield [text if message.type == "user" else f"\0{text}"]
    calls = message.tool_calls if isinstance(message.tool_calls, list) else []
    for call in (*calls, *(part.get("functionCall") for part in parts if isinstance(part, dict))):
        if isinstance(call, dict):
            id_ = string_at(call, "id")
            yield [repr((call.get("name"), call.get("args"))), *([f"\1{id_}"] if id_ else [])]


def _names(message: MessageLine) -> list[str]:
    return [name for names in _pieces(message) for name in names]


def _masks(new: Json, old: Json) -> bool:
    """Whether a member's new value has a masked result, and the old one a result."""
    return bool(old) and "<tool_output_masked>" in str(new) and "functionResponse" in str(old)


def _text(message: MessageLine, *, with_thoughts: bool = True) -> str:
    parts = message.content if isinstance(message.content, list) else [message.content]
    if not with_thoughts:
        parts = [part for part in parts if not (isinstance(part, dict) and part.get("thought"))]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "".join(text for text in texts if isinstance(text, str))


def _is_turn(message: MessageLine) -> bool:
    return message.type in _REPLY_TYPES or (
        message.type == "user" and not is_injected(_text(message))
    )


def _is_made_up_reply(message: MessageLine) -> bool:
    return message.type == "gemini" and not (message.model or message.tokens)


def _is_compression(messages: list[MessageLine], at: int) -> bool:
    """Whether a summary is here. A typed prompt may look like one, but gets a model's reply."""
    if at + 1 == len(messages) or not _is_made_up_reply(messages[at + 1]):
        return False
    return messages[at].type == "user" and (
        _text(messages[at + 1]) == _CANNED_THANKS or "</state_snapshot>" in _text(messages[at])
    )


def _end_of_compression(messages: list[MessageLine], start: int, *, ends_in_rewrite: bool) -> int:
    """Return where a compression's copies end: at the rewrite, or else where the time jumps."""
    end = start + 2
    # Stopping at the next summary keeps the work linear.
    rest = range(end, len(messages))
    copies = (_may_be_a_copy(messages[at]) and not _is_compression(messages, at) for at in rest)
    if ends_in_rewrite and all(copies):
        return len(messages)
    while end < len(messages) and _may_be_a_copy(messages[end]):
        if not _are_written_together(messages[start], messages[end]):
            break
        end += 1
    return end


def _end_of_repeat(messages: list[MessageLine], start: int, *, ends_in_rewrite: bool) -> int:
    """Return where a repeated history ends: at the rewrite, or else after its last reply."""
    end = start + 1
    for at in range(end, len(messages)):
        if not _may_be_a_copy(messages[at]) or _is_compression(messages, at):
            return end
        end = end if messages[at].type == "user" else at + 1
    return len(messages) if ends_in_rewrite else end


def _are_written_together(first: MessageLine, second: MessageLine) -> bool:
    began, time = parse_date(first.timestamp), parse_date(second.timestamp)
    return began is not None and time is not None and abs(time - began) <= _COMPRESSION_MILLISECONDS


def _may_be_a_copy(message: MessageLine) -> bool:
    return message.type == "user" or _is_made_up_reply(message)
