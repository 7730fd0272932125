"""Separate what a person typed from the text that Claude Code adds to user lines."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from curtmap.formats.claude_code import relayed
from curtmap.importing.content import paragraphs
from curtmap.options import Role
from curtmap_models.claude_code import AssistantLine, Block, Link, TextBlock, ToolResult, UserLine

Turn = UserLine | AssistantLine
Body = str | list[Block] | None
# Who a line's own fields say wrote it. Older releases do not say.
Sender = Literal["person", "channel", "program"] | None

_PROGRAM_ORIGIN = re.compile(
    "task.notification|auto.continuation|coordinator|projects.relay|system|(peer|observer|scheduled).*"
)
_PASTE = (
    r'<pasted_content id="(?P<id>[^"\n]*)">(?P<pasted>.*?)'
    r'(?P<end></pasted_content id="(?P=id)">|\Z)'
)
_PASTED = re.compile(_PASTE, re.DOTALL)
# A reminder can be anywhere. The editor's notes come before the prompt.
_NOTE = "system-reminder|ide_opened_file|ide_selection|ide_diagnostics|local-command-caveat"
# A paste matches too, so that a note which it quotes is not cut out of it.
_FOR_THE_MODEL = re.compile(rf"<({_NOTE})>.*?(</\1>|\Z)|{_PASTE}", re.DOTALL)
_LEADING_NOTES = re.compile(rf"(?:\s*+<({_NOTE})>(?>.*?</\1>))*+", re.DOTALL)
_COMMAND_TAG = "command-(?:name|message|args|contents)|skill-format"
_TAG = rf"{_COMMAND_TAG}|bash-(?:input|exit-code)|(?:local-command|bash)-std(?:out|err)"
_TAGGED = re.compile(rf"<({_TAG})>(.*?)(?:</\1>|\Z)", re.DOTALL)
# A command, an output or a marker, with any notes before it. No prose follows on its line.
_PROGRAM_PIECE = re.compile(
    rf"(?:\s*+<({_NOTE})>(?>.*?</\1>))*+\s*+"
    rf"(?:<(?P<tag>{_TAG})>(?>.*?</(?P=tag)>)|\[Request interrupted by user[^\]\n]*\])"
    r"(?=[ \t]*(?:[\r\n<]|\Z))",
    re.DOTALL,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_INTERRUPTION = "[Request interrupted by user"
_FROM_THE_PROGRAM = (
    *(_INTERRUPTION, "<user-prompt-submit-hook>", "[Cross-session idle notice]"),
    *("<<autonomous-loop", "Stop hook feedback:\n"),
    "This session is being continued from a previous conversation that ran out of context",
)


class Displayed(NamedTuple):
    role: Role
    text: str
    is_typed: bool = False
    """Whether it is a person's prompt, as opposed to a command."""
    hidden: int = 0
    """How many notes for the model were cut out of it."""
    is_slash_command: bool = False
    withheld: int = 0
    """How many wrappers with identifiers were cut off."""
    missing_files: int = 0
    task: str = ""
    """The name of the scheduled task, if it is one."""


def as_blocks(content: str | Sequence[str | Block] | None) -> list[Block]:
    pieces = [content] if isinstance(content, str) else content or ()
    if str not in map(type, pieces):
        return list(pieces)  # type: ignore[arg-type]
    return [TextBlock(type="text", text=p) if isinstance(p, str) else p for p in pieces]


def has_results(line: Link) -> bool:
    content = line.message.content if isinstance(line, UserLine) else None
    return isinstance(content, list) and ToolResult in map(type, content)


def plain_text(content: Body) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join([block.text for block in content or () if isinstance(block, TextBlock)])


def sender_of(line: UserLine) -> Sender:
    kind = line.origin.kind if line.origin else None
    if kind in ("human", "channel"):
        return "person" if kind == "human" else "channel"
    origins = filter(None, (kind, line.turn_origin, line.prompt_source))
    return "program" if line.is_meta or any(map(_PROGRAM_ORIGIN.fullmatch, origins)) else None


def is_hidden(line: UserLine) -> bool:
    """Whether only the model saw it. Messages from outside have `isMeta` too, but are shown."""
    if line.is_compact_summary or not line.is_meta:
        return bool(line.is_compact_summary)
    if line.origin and line.origin.kind not in (None, "human", "auto-continuation"):
        return False
    return not _relayed_at(plain_text(line.message.content), 0, sender_of(line))


def displayed(text: str, sender: Sender = None) -> Displayed:
    """Return what the terminal showed for the text of a user line."""
    has_tags = "<" in text
    if has_tags and (message := _relayed_at(text, 0, sender)):
        rest = _without_notes(text[message.end :])[0].strip()
        return Displayed(
            message.role,
            paragraphs([message.text, rest]),
            is_typed=message.role == "user",
            hidden=_without_notes(text[: _after_notes(text, 0)] + text[message.end :])[1],
            withheld=message.withheld,
            missing_files=message.missing_files,
            task=message.task,
        )
    shown, hidden = _without_notes(text) if has_tags else (text, 0)
    if has_tags and _TAGGED.match(shown.lstrip()) and not _TAGGED.sub("", shown).strip():
        command = _command_or_output(shown, hidden)
        return command._replace(role="system") if sender == "program" else command
    is_typed = sender != "program" and not shown.startswith(_FROM_THE_PROGRAM)
    is_typed = is_typed or (sender == "person" and not shown.startswith(_INTERRUPTION))
    shown = _without_paste_tags(shown) if has_tags else shown
    return Displayed("user" if is_typed else "system", shown, is_typed, hidden)


def _after_notes(text: str, start: int) -> int:
    notes = _LEADING_NOTES.match(text, start)
    return notes.end() if notes else start


def _relayed_at(text: str, start: int, sender: Sender) -> relayed.Relayed | None:
    message = relayed.unwrap(text, _after_notes(text, start))
    if message and sender == "person":  # The desktop app sends a scheduled task as the person.
        return message if message.task and not _is_followed_by_prose(text, message) else None
    if message and message.role == "user" and not sender and _is_followed_by_prose(text, message):
        return None  # Nothing says that it came through a channel, so a person is quoting one.
    return message


def _is_followed_by_prose(text: str, message: relayed.Relayed) -> bool:
    return not message.owns_the_rest and bool(text[_after_notes(text, message.end) :].strip())


def _without_notes(text: str) -> tuple[str, int]:
    """Cut out the notes for the model, and count them."""
    hidden = 0

    def cut(note: re.Match[str]) -> str:
        nonlocal hidden
        hidden += bool(note[2])
        return "" if note[2] else note[0]  # A tag that is never closed is the person's own text.

    shown = _FOR_THE_MODEL.sub(cut, text)
    return shown.strip() if hidden else shown, hidden


def _without_paste_tags(text: str) -> str:
    def unwrap(paste: re.Match[str]) -> str:
        return paste["pasted"].removeprefix("\n").removesuffix("\n") if paste["end"] else paste[0]

    unwrapped = _PASTED.sub(unwrap, text)
    return text if unwrapped == text else unwrapped.strip("\n")


def _command_or_output(shown: str, hidden: int) -> Displayed:
    tags = {name: _COLOUR.sub("", inner).strip() for name, inner in _TAGGED.findall(shown)}
    if "command-name" in tags:
        command = f"{tags['command-name']} {tags.get('command-args', '')}".strip()
        return Displayed("user", _without_paste_tags(command), hidden=hidden, is_slash_command=True)
    if "bash-input" in tags:
        return Displayed("user", f"! {_without_paste_tags(tags['bash-input'])}", hidden=hidden)
    if (code := tags.pop("bash-exit-code", "0")) != "0":
        tags["bash-exit-code"] = f"Exit code {code}"
    return Displayed("system", "\n".join(filter(None, tags.values())), hidden=hidden)


def split_prompt(line: UserLine) -> list[str]:
    """Split a user line's text into its commands, their output, markers, notices and prompt."""
    text = plain_text(line.message.content)
    if "<" not in text and _INTERRUPTION not in text:
        return [text]
    found: list[str] = []
    at, last_kind, sender = 0, None, sender_of(line)
    while piece := _PROGRAM_PIECE.match(text, at):
        tag = piece["tag"] or "marker"
        kind = "command" if re.fullmatch(_COMMAND_TAG, tag) else tag
        kind = "output" if tag.endswith(("-stdout", "-stderr", "-exit-code")) else kind
        if kind == last_kind != "marker" and f"<{tag}>" not in found[-1]:
            found[-1] += piece[0]
        else:
            found.append(piece[0].lstrip())
        at, last_kind = piece.end(), kind
    # A person's words can share a line with the notices that were waiting when they were sent.
    while message := _relayed_at(text, at, sender):
        is_last = not relayed.unwrap(text, _after_notes(text, message.end))
        if is_last and (sender or not _is_followed_by_prose(text, message)):
            break
        found.append(text[at : message.end].lstrip())
        at = message.end
    rest = text[at:].lstrip()
    return [*found, *filter(None, [rest])] if found else [text]


def _displayed_pieces(line: UserLine) -> list[Displayed]:
    return [displayed(piece, sender_of(line)) for piece in split_prompt(line)]


def has_user_input(line: UserLine) -> bool:
    """Whether the line has a prompt, a command, or a request from an agent or a schedule."""
    return not has_results(line) and (
        any(piece.role == "user" for piece in _displayed_pieces(line))
        or relayed.is_a_request(plain_text(line.message.content))
    )


def count_notes(line: UserLine) -> int:
    """Count the notes for the model that are cut out of a prompt."""
    has_tags = "</" in plain_text(line.message.content)
    return sum(piece.hidden for piece in _displayed_pieces(line)) if has_tags else 0


def typed_text(line: UserLine) -> str | None:
    """Return the typed prompt, or None if the line has none. An image alone gives empty text."""
    if has_results(line) or is_hidden(line):
        return None
    last = _displayed_pieces(line)[-1]
    has_more = any(not isinstance(block, TextBlock) for block in as_blocks(line.message.content))
    return last.text if last.is_typed and (last.text or has_more) else None
