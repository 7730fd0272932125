"""One conversation as clean text, for a person or a model."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from attrs import field, frozen

from curtmap.conversation import fields, results
from curtmap.conversation.additions import additions_of
from curtmap.errors import UsageError
from curtmap.outcomes import Loaded
from curtmap.wire.reading import decoded
from curtmap.wire.times import format_minute
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models.curt import Conversation, Message

HEADING, CALL, QUOTE = "── ", "▸ ", "  │ "

_AROUND, _RESULT_LINES, _LINE, _LEAST_PAGE = 3, 3, 160, 100
_LIKE_OURS = re.compile(r"^(?=(?:[^\S\n]|[\u200b-\u200f\u2060\ufeff])*+(?:──(?!─)|▸))", re.M)
_DATA_URI = re.compile(r"data:([\w.+-]+/[\w.+-]+)(?:;[\w=.-]+)*?;base64,[A-Za-z0-9+/]+=*")
_BARE_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{1000,}=*")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_PATCHED_FILE = re.compile(r"^\*\*\* ((?:Add|Update|Delete) File: .*)", re.M)
_BEFORE_OUTPUT = re.compile(
    r"\A(?:(?:Chunk ID|Exit code|Wall time|Process exited|Original token|Script completed).*\n)+"
    r"Output:\s*"
)
_TELLING = re.compile(r"command|cmd|pattern|query|url|(file|notebook|absolute|dir)?_?path", re.I)


def _at_least(least: int, name: str, value: int | None) -> None:
    if value is not None and value < least:
        raise UsageError(f"{name} must be {least} or more")


@frozen(kw_only=True)
class View:
    """How much of a conversation to show. `curtmap.show` explains the settings."""

    results: bool = False
    reasoning: bool = False
    around: int | str | None = None
    max_chars: int | None = field(default=None, validator=lambda _, a, v: _at_least(1, a.name, v))
    offset: int | None = field(default=None, validator=lambda _, a, v: _at_least(0, a.name, v))
    has_flags: bool = False
    """Whether a hint names a flag of the command line, instead of an argument."""

    def hint(self, name: str, value: object = None) -> str:
        if self.has_flags:
            return f"--{name}" if value is None else f"--{name} {value}"
        return name if value is None else f"{name}={value}"


def render(loaded: Loaded, view: View, versions: int = 1) -> str:
    """Return a head, the messages that the view asks for, and how to get the rest.

    Raises UsageError if the view names a message or an offset that is not there.
    """
    conversation = loaded.curt.conversation
    target = _number_of(view.around, conversation.messages)
    body = _Body(conversation, view, target)
    head, text = _head(loaded, versions), "".join(body.turns)
    starts = [0, *accumulate(map(len, body.turns))]
    if view.offset and view.offset >= len(text):
        raise UsageError(f"the offset is past the end, which is at {len(text)}")

    def notes(start: int, end: int) -> tuple[str, str]:
        earlier = f"{start:,} characters come before. To read them, add {view.hint('offset', 0)}"
        later = f"{len(text) - end:,} more characters. To read on, add {view.hint('offset', end)}"
        last = [*body.hints(), *[later] * (end < len(text))]
        return _notes([earlier] * bool(start and view.offset is None)), _notes(last)

    room = len(text)
    if view.max_chars:
        # The slack is for longer numbers in the notes, and the marks of a cut line.
        room = max(view.max_chars - len(head + "".join(notes(1, 0))) - 40, _LEAST_PAGE)
    start, end = view.offset or 0, len(text)
    if target and view.offset is None:
        start, end = _window(starts, body.turn_of[target], room)
    if end - start > room:
        end = _cut(text, starts, start, room)
    page = text[start:end]
    # The mark also keeps the middle of a line from passing for a heading.
    page = "…" * (start > 0 and text[start - 1] != "\n") + page
    page += "…\n" * (end > 0 and text[end - 1] != "\n")
    before, after = notes(start, end)
    return head + before + "\n" * (start not in starts) + page + after


def _number_of(wanted: int | str | None, messages: Sequence[Message]) -> int | None:
    if wanted is None:
        return None
    numbers = {message.id: n for n, message in reversed(list(enumerate(messages, 1)))}
    numbers |= {str(n): n for n in range(1, len(messages) + 1)}
    if str(wanted) not in numbers:
        raise UsageError(f"no message {wanted!r}: give an id, or a number up to {len(messages)}")
    return numbers[str(wanted)]


def _window(starts: list[int], turn: int, room: int) -> tuple[int, int]:
    """Return the span of a turn with as many of its neighbours as fit."""
    for reach in range(_AROUND, -1, -1):
        start, end = starts[max(turn - reach, 0)], starts[min(turn + reach + 1, len(starts) - 1)]
        if end - start <= room:
            break
    return start, end


def _cut(text: str, starts: list[int], start: int, room: int) -> int:
    """Return where a page ends: after a turn or a line, unless that leaves it half empty."""
    end = start + room
    places = starts[bisect_right(starts, end) - 1], text.rfind("\n", start, end) + 1
    return next((place for place in places if place > start + room // 2), end)


def _notes(lines: list[str]) -> str:
    return "\n" * bool(lines) + "".join(f"{HEADING}{line}\n" for line in lines)


def _head(loaded: Loaded, versions: int) -> str:
    conversation = loaded.curt.conversation
    facts = {
        "id": conversation.id,
        "agent": loaded.source_format,
        "project": loaded.project,
        "date": format_minute(fields.start_time(conversation))[:10],
        "model": fields.main_model(conversation),
        "messages": str(len(conversation.messages)),
        "subagent of": fields.leader_id(conversation),
        "version": f"the newest of {versions}" * (versions > 1),
    }
    listed = " · ".join(f"{name}: {_one_line(fact)}" for name, fact in facts.items() if fact)
    return f"{_prose(_one_line(conversation.title)) or 'Untitled'}\n{listed}\n"


class _Body:
    """The text of each turn. A result is part of the turn that called for it."""

    def __init__(self, conversation: Conversation, view: View, target: int | None) -> None:
        self._conversation, self._view, self._target = conversation, view, target
        self._model, self._speaker = fields.main_model(conversation), ""
        self._has_cut = False
        self.turn_of: dict[int, int] = {}
        turns: list[list[list[str]]] = []
        self._times = fields.own_times(conversation.messages)
        for number, step in enumerate(results.steps(conversation.messages), 1):
            if step.answers:
                caller, position = step.answers
                turn = self.turn_of[number] = self.turn_of[caller + 1]
                turns[turn][position + 1] += self._result(number, step)
            else:
                self.turn_of[number] = len(turns)
                turns.append([list(self._message(number, step))])
                turns[-1] += [self._call(number, call) for call in step.calls]
        self.turns = ["".join(f"{line}\n" for part in turn for line in part) for turn in turns]

    def hints(self) -> Iterator[str]:
        hint = self._view.hint
        if self._has_cut:
            yield f"Cut short: {hint('around', 'N')} shows [N] whole, and {hint('results')} all"
        if not self._view.reasoning and any(m.thinking for m in self._conversation.messages):
            yield f"Reasoning is left out: add {hint('reasoning')}"

    def _message(self, number: int, step: results.Step) -> Iterator[str]:
        message, time = step.message, self._times[number - 1]
        name = fields.speaker_name(message, self._conversation) or fields.tool_name(message)
        name = name or ("" if message.party is None else f"party {message.party}")
        speaker = message.role.title() + (f" ({_one_line(name)})" if name else "")
        lines = self._result(number, step) if message.role == "tool" else []
        if message.thinking and self._view.reasoning:
            lines += _quoted(f"Reasoning: {message.thinking.strip()}")
        if message.role != "tool":
            lines += filter(None, [_prose(_content(message))])
            for file in fields.files_in(message.extras) if self._is_whole(number) else ():
                lines += _quoted(f"{file.name}:\n{file.text}") if file.text else []
        # A run of calls needs no heading for each.
        if lines or speaker != self._speaker or number == self._target:
            heading = [f"{number} {speaker}"]
            if message.role == "user":
                heading.append("" if time is None else format_minute(time))
            elif message.model and message.model != self._model:
                self._model = message.model
                heading.append(_one_line(message.model))
            yield from ("", HEADING + " · ".join(filter(None, heading)), *lines)
        self._speaker = speaker

    def _is_whole(self, number: int) -> bool:
        return self._view.results or number == self._target

    def _call(self, number: int, call: fields.Call) -> list[str]:
        arguments = decoded(call.arguments)
        gist = _one_line(_gist(arguments))
        line = f"{CALL}{_one_line(call.name or 'tool')}{': ' * bool(gist)}{gist}"
        listed = arguments if isinstance(arguments, dict) else {"input": arguments or ""}
        if self._is_whole(number):
            more = {
                name: text for name, value in listed.items() if (text := as_text(value)) != gist
            }
            whole = "\n".join(f"{name}: {text}" for name, text in more.items())
            return [line, *_quoted(whole, "  ┆ ")]
        self._has_cut |= gist.endswith("…")
        return [line + f" [{number}]" * gist.endswith("…")]

    def _result(self, number: int, step: results.Step) -> list[str]:
        text = _content(step.message)
        if not self._is_whole(number):
            text = _BEFORE_OUTPUT.sub("", results.unwrapped(text)[0])
        text = _COLOUR.sub("", text)
        lines = _quoted("(failed) " * step.has_failed + (text or "(empty)"))
        if self._is_whole(number):
            return lines
        lines = [line for line in lines if line != QUOTE.rstrip()]
        shown = [_shortened(line) for line in lines[:_RESULT_LINES]]
        if shown != lines:
            self._has_cut, more = True, len(lines) - len(shown)
            shown[-1] += f" … +{more:,} line{'s' * (more > 1)}" * bool(more) + f" [{number}]"
        return shown


def _content(message: Message) -> str:
    """Return a message's text, and the names of what came with it."""
    added, text = additions_of(message), message.content
    if message.kind == "image" and re.fullmatch(r"[A-Za-z0-9+/]+=*", text):
        text = "[image]"
    files = (_one_line(f.name or f.mime) or "unnamed" for f in fields.files_in(message.extras))
    parts = [
        text.rstrip().lstrip("\r\n"),
        added.displayed_text,
        *(name if name.startswith("[") else f"[attached: {name}]" for name in files),
        added.non_text_content and "[content that is not text]",
        message.error_message and f"[error: {message.error_message}]",
    ]
    return "\n".join(part for part in parts if isinstance(part, str) and part)


def _gist(arguments: Json) -> str:
    """Return what tells most about a call: its command, its path, or else all its values."""
    if isinstance(arguments, dict):
        telling = [value for name, value in arguments.items() if _TELLING.fullmatch(name)]
        return " · ".join(filter(None, map(_gist, telling or arguments.values())))
    if isinstance(arguments, list):
        is_script = arguments[1:-1] in (["-c"], ["-lc"])  # The shell that runs it tells nothing.
        return " ".join(map(_gist, arguments[-1:] if is_script else arguments))
    text = "" if arguments is None else as_text(arguments)
    is_patch = text.startswith("*** Begin Patch")
    return ", ".join(_PATCHED_FILE.findall(text)) if is_patch else text


def _without_data(text: str) -> str:
    text = _BARE_BASE64.sub(_named_if_data, _DATA_URI.sub(r"[\1]", text))
    return text.encode(errors="replace").decode()  # Half a surrogate pair cannot be printed.


def _named_if_data(found: re.Match[str]) -> str:
    # A gene or a long number has few different characters.
    return f"[base64, {len(found[0]):,} characters]" if len(set(found[0])) > 32 else found[0]


def _prose(text: str) -> str:
    """Return a text with a backslash before each line that begins like one of ours."""
    return _LIKE_OURS.sub(r"\\", "\n".join(_without_data(text).splitlines()))


def _quoted(text: str, mark: str = QUOTE) -> list[str]:
    return [(mark + line).rstrip() for line in _without_data(text).splitlines()]


def _one_line(text: str) -> str:
    return _shortened(" ".join(_without_data(text).split()))


def _shortened(line: str) -> str:
    return line if len(line) <= _LINE else f"{line[: _LINE - 1]}…"
