"""Replay a session's log into the one object that the old shape has.

The program's own replay gives what the model sees next, which after a compression is little.
This one gives what the person saw. It obeys rewinds, but not the rewrites of the model's history.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import define

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.gemini_cli.prompts import is_injected
from curtmap.importing.set_aside import keep_if_new
from curtmap.wire.hooks import structure
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.gemini_cli import Record, Session

_CANNED_THANKS = "Got it. Thanks for the additional context!"
# A compression writes its messages in one go, and nobody types a prompt this soon after it.
_COMPRESSION_MILLISECONDS = 1000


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
    if current and not sessions and not any(map(_is_known, current)):
        raise InputError("expected a Gemini CLI session, with sessionId and messages")
    return list(sessions.values()) or [current]


def _is_header(line: Json) -> bool:
    return "type" not in line and ("sessionId" in line or "projectHash" in line)


def _is_known(line: Json) -> bool:
    return _is_header(line) or "$set" in line or line.get("type") in ("user", "gemini")


def replay(lines: list[Json], context: Context) -> Json:
    """The header's fields and `messages`."""
    history = _History(context)
    header: dict[str, Json] = {}
    batch: list[Json] = []
    for line in lines:
        if "type" in line:
            _keep_if_new(line, Record, context)
            batch.append(line)
            continue
        # These end a run of messages, and a `$patch` is what ends those of a compression.
        if not _is_only_a_time(line):
            history.add_logged(batch, ends_in_patch="$patch" in line)
            batch = []
        if isinstance(target := line.get("$rewindTo"), str):
            history.rewind(target)
        elif isinstance(fields := line if _is_header(line) else line.get("$set"), dict):
            messages = _objects(fields.get("messages"), context)
            _keep_if_new({k: v for k, v in fields.items() if k != "messages"}, Session, context)
            for message in messages:
                _keep_if_new(message, Record, context)
            if fields is line:
                history.add_logged(messages, ends_in_patch=False)
            else:
                history.add_rewritten(messages)
            # Resuming states these again, and an archive needs them to stay put.
            first = {key: header[key] for key in ("sessionId", "startTime") if header.get(key)}
            header |= fields | first
        elif "$patch" in line:
            context.note("bookkeepingLines", name="patch")
            keep_if_new(line, context)
        else:
            context.set_aside("unknown", line, next(iter(line), "").lstrip("$"))
    history.add_logged(batch, ends_in_patch=False)
    return header | {"messages": [entry.message for entry in history.entries if entry.is_shown]}


def _keep_if_new(value: Json, model: type, context: Context) -> None:
    """Any value may be written over later, or be taken for a copy."""
    if context.options.keep_all and value.get("type") != "info":
        keep_if_new(value, context, read_as=structure(value, model))


def _is_only_a_time(line: Json) -> bool:
    return isinstance(fields := line.get("$set"), dict) and fields.keys() == {"lastUpdated"}


def _objects(messages: Json, context: Context) -> list[Json]:
    if isinstance(messages, list):
        objects = [message for message in messages if isinstance(message, dict)]
        others = [message for message in messages if not isinstance(message, dict)]
    else:
        objects, others = [], [] if messages is None else [messages]
    for other in others:
        context.set_aside("unknown", other, "messages", code="unknownContent")
    return objects


@define
class _Entry:
    message: Json
    is_shown: bool
    rewinds_to: int
    """Its own position or, for the copy of a prompt, that of the original."""
    prompt: str | None
    """The text, if it is a prompt and no copy."""


class _History:
    """The messages so far. Made-up ones stay in the list unshown, as a rewind can name them."""

    def __init__(self, context: Context) -> None:
        self.entries: list[_Entry] = []
        self._context = context
        self._positions: dict[str, int] = {}
        self._prompt_positions: dict[str, list[int]] = defaultdict(list)
        self._has_turns = self._has_logged_turns = False

    def add_logged(self, messages: list[Json], *, ends_in_patch: bool) -> None:
        """Add messages that were written one by one."""
        position = 0
        while position < len(messages):
            if _is_compression(messages, position):
                end = _end_of_compression(messages, position, ends_in_patch=ends_in_patch)
                self._add_compression(messages[position:end])
                position = end
            else:
                self._add(messages[position])
                self._has_logged_turns = self._has_logged_turns or _is_turn(messages[position])
                position += 1

    def add_rewritten(self, messages: list[Json]) -> None:
        """Add a `$set.messages`. Of its turns, only those that the log lacks are shown."""
        new = [message for message in messages if _id(message) not in self._positions]
        start = next((at for at in range(len(new)) if _is_compression(new, at)), len(new))
        # `/chat resume` brings in the turns of another session this way.
        are_shown = not self._has_logged_turns or self._are_from_elsewhere(new[:start])
        self._add_copies(new[:start], are_shown=are_shown)
        self._add_compression(new[start:])

    def _are_from_elsewhere(self, messages: list[Json]) -> bool:
        texts = (_text(m) for m in messages if m.get("type") == "user" and _is_turn(m))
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
            self._positions.pop(_id(entry.message), None)
            if entry.prompt is not None:
                self._prompt_positions[entry.prompt].pop()
            is_counted = entry.is_shown and entry.message.get("type") != "info"
            self._context.set_aside("branch", entry.message, count=is_counted)

    def _add(self, message: Json) -> None:
        if (position := self._positions.get(_id(message))) is not None:
            # A reply is written again as it gains calls and results.
            entry = self.entries[position]
            entry.message = entry.message | {k: v for k, v in message.items() if v}
            return
        prompt = _text(message) if message.get("type") == "user" else None
        if prompt is not None:
            self._prompt_positions[prompt].append(len(self.entries))
        self._has_turns = self._has_turns or _is_turn(message)
        self._append(_Entry(message, True, len(self.entries), prompt))

    def _add_compression(self, messages: list[Json]) -> None:
        """Add a summary, the canned reply to it, and the copies of the latest turns."""
        for message in messages[:2]:
            if self._add_unshown(message, None):
                self._context.set_aside("hidden", message, "compression")
        self._add_copies(messages[2:], are_shown=not self._has_turns)

    def _add_copies(self, copies: list[Json], *, are_shown: bool) -> None:
        if are_shown:
            for message in copies:
                self._add(message)
            return
        # The copies are of the latest turns, so the last copy of a text is of its last use.
        texts = [_text(message) if message.get("type") == "user" else None for message in copies]
        remaining = Counter(texts)
        for message, text in zip(copies, texts, strict=True):
            positions = self._prompt_positions.get(text, []) if text else []
            original = positions[-remaining[text]] if remaining[text] <= len(positions) else None
            remaining[text] -= 1
            self._context.note("echoesDropped", self._add_unshown(message, original), "compression")

    def _add_unshown(self, message: Json, original: int | None) -> bool:
        """Add a message unless it is there already. Return whether it was added."""
        if is_new := _id(message) not in self._positions:
            rewinds_to = len(self.entries) if original is None else original
            self._append(_Entry(message, False, rewinds_to, None))
        return is_new

    def _append(self, entry: _Entry) -> None:
        if id_ := _id(entry.message):
            self._positions[id_] = len(self.entries)
        self.entries.append(entry)


def _id(message: Json) -> str:
    return id_ if isinstance(id_ := message.get("id"), str) else ""


def _text(message: Json) -> str:
    return "".join(_texts(message.get("content")))


def _texts(content: Json) -> Iterator[str]:
    for part in content if isinstance(content, list) else [content]:
        text = part.get("text") if isinstance(part, dict) else part
        if isinstance(text, str):
            yield text


def _is_turn(message: Json) -> bool:
    kind = message.get("type")
    return kind == "gemini" or (kind == "user" and not is_injected(_text(message)))


def _is_made_up_reply(message: Json) -> bool:
    return message.get("type") == "gemini" and not (message.get("model") or message.get("tokens"))


def _is_compression(messages: list[Json], at: int) -> bool:
    """Whether a summary is here. A typed prompt may look like one, but gets a model's reply."""
    if at + 1 == len(messages) or not _is_made_up_reply(messages[at + 1]):
        return False
    return messages[at].get("type") == "user" and (
        _text(messages[at + 1]) == _CANNED_THANKS or "</state_snapshot>" in _text(messages[at])
    )


def _end_of_compression(messages: list[Json], start: int, *, ends_in_patch: bool) -> int:
    """The copies run to the `$patch`. If that line is damaged, their times tell."""
    end = start + 2
    if ends_in_patch and _are_all_copies(messages, end):
        return len(messages)
    began = _time(messages[start])
    while end < len(messages) and _may_be_a_copy(messages[end]):
        time = _time(messages[end])
        if began is None or time is None or abs(time - began) > _COMPRESSION_MILLISECONDS:
            break
        end += 1
    return end


def _are_all_copies(messages: list[Json], start: int) -> bool:
    # Stopping at the next summary keeps the work linear.
    rest = range(start, len(messages))
    return all(_may_be_a_copy(messages[at]) and not _is_compression(messages, at) for at in rest)


def _may_be_a_copy(message: Json) -> bool:
    return message.get("type") == "user" or _is_made_up_reply(message)


def _time(message: Json) -> int | None:
    return parse_date(time) if isinstance(time := message.get("timestamp"), str) else None
