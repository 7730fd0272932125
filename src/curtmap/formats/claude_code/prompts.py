"""Separate what a person typed from the text that Claude Code adds to user lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from curtmap.roles import Role
from curtmap_models.claude_code import Block, TextBlock, ToolResult, UserLine

Content = str | list[Block] | None

# A reminder can be anywhere. The editor's notes come before the prompt.
_NOTE = "system-reminder|ide_opened_file|ide_selection|local-command-caveat"
_FOR_THE_MODEL = re.compile(rf"<({_NOTE})>.*?(</\1>|\Z)", re.DOTALL)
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
_FROM_THE_PROGRAM = (
    "[Request interrupted by user",
    "<task-notification>",
    "<user-prompt-submit-hook>",
)


class Displayed(NamedTuple):
    role: Role
    text: str
    is_typed: bool = False
    """Whether it is a person's prompt, as opposed to a command."""
    hidden: int = 0
    """How many notes for the model were cut out of it."""


def as_blocks(content: str | Sequence[str | Block] | None) -> list[Block]:
    pieces = [content] if isinstance(content, str) else content or ()
    return [TextBlock(type="text", text=p) if isinstance(p, str) else p for p in pieces]


def has_results(line: UserLine) -> bool:
    content = line.message.content
    return isinstance(content, list) and ToolResult in map(type, content)


def plain_text(content: Content) -> str:
    return "\n\n".join(block.text for block in as_blocks(content) if isinstance(block, TextBlock))


def displayed(text: str) -> Displayed:
    """Return what the terminal showed for the text of a user line."""
    hidden = 0

    def cut(note: re.Match[str]) -> str:
        nonlocal hidden
        hidden += bool(note[2])
        return "" if note[2] else note[0]  # A tag that is never closed is the person's own text.

    shown = _FOR_THE_MODEL.sub(cut, text)
    shown = shown.strip() if hidden else shown
    if not _TAGGED.match(shown.lstrip()) or _TAGGED.sub("", shown).strip():
        is_typed = not shown.startswith(_FROM_THE_PROGRAM)
        return Displayed("user" if is_typed else "system", shown, is_typed, hidden)
    tags = {name: _COLOUR.sub("", inner).strip() for name, inner in _TAGGED.findall(shown)}
    if "command-name" in tags:
        command = f"{tags['command-name']} {tags.get('command-args', '')}".strip()
        return Displayed("user", command, hidden=hidden)
    if "bash-input" in tags:
        return Displayed("user", f"! {tags['bash-input']}", hidden=hidden)
    if (code := tags.pop("bash-exit-code", "0")) != "0":
        tags["bash-exit-code"] = f"Exit code {code}"
    return Displayed("system", "\n".join(filter(None, tags.values())), hidden=hidden)


def split_prompt(text: str) -> list[str]:
    """Split a user line's text into its commands, their output, markers and the prompt."""
    found: list[str] = []
    at, last_kind = 0, None
    while piece := _PROGRAM_PIECE.match(text, at):
        tag = piece["tag"] or "marker"
        kind = "command" if re.fullmatch(_COMMAND_TAG, tag) else tag
        kind = "output" if tag.endswith(("-stdout", "-stderr", "-exit-code")) else kind
        if kind == last_kind != "marker" and f"<{tag}>" not in found[-1]:
            found[-1] += piece[0]
        else:
            found.append(piece[0].lstrip())
        at, last_kind = piece.end(), kind
    rest = text[at:].lstrip()
    return [*found, *filter(None, [rest])] if found else [text]


def has_user_input(line: UserLine) -> bool:
    """Whether the line has a prompt or a command."""
    texts = split_prompt(plain_text(line.message.content))
    return not has_results(line) and any(displayed(text).role == "user" for text in texts)


def typed_text(line: UserLine) -> str | None:
    """Return the typed prompt, or None if the line has none. An image alone gives empty text."""
    content = line.message.content
    blocks = as_blocks(content)
    if line.is_meta or line.is_compact_summary or has_results(line):
        return None
    found = displayed(split_prompt(plain_text(content))[-1])
    has_more = any(not isinstance(block, TextBlock) for block in blocks)
    return found.text if found.is_typed and (found.text or has_more) else None
