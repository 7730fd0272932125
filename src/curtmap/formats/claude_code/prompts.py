"""Tell what a person typed from the rest that Claude Code writes in a user's name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from curtmap.options import Role
from curtmap_models.claude_code import Block, TextBlock, ToolResult, UserLine

Content = str | list[Block] | None

# A reminder can be anywhere. The editor's notes come before the prompt.
_FOR_THE_MODEL = re.compile(
    r"<(system-reminder|ide_opened_file|ide_selection|local-command-caveat)>.*?(</\1>|\Z)",
    re.DOTALL,
)
_TAGGED = re.compile(r"<((?:local-)?command-\w+|bash-\w+)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_FROM_THE_PROGRAM = (
    "[Request interrupted by user",
    "<task-notification>",
    "<user-prompt-submit-hook>",
)


class Said(NamedTuple):
    role: Role
    text: str
    is_typed: bool = False
    """Whether it is a person's prompt, as opposed to a command."""
    hidden: int = 0
    """How many notes for the model were cut out of it."""


def as_blocks(content: str | Sequence[str | Block] | None) -> list[Block]:
    pieces = [content] if isinstance(content, str) else content or ()
    return [TextBlock(type="text", text=p) if isinstance(p, str) else p for p in pieces]


def plain_text(content: Content) -> str:
    return "\n\n".join(block.text for block in as_blocks(content) if isinstance(block, TextBlock))


def said(text: str) -> Said:
    """What the terminal showed for the text of a user line."""
    hidden = 0

    def cut(note: re.Match[str]) -> str:
        nonlocal hidden
        hidden += bool(note[2])
        return "" if note[2] else note[0]  # A tag that is never closed is the person's own text.

    shown = _FOR_THE_MODEL.sub(cut, text)
    shown = shown.strip() if hidden else shown
    if not _TAGGED.match(shown.lstrip()):
        is_typed = not shown.startswith(_FROM_THE_PROGRAM)
        return Said("user" if is_typed else "system", shown, is_typed, hidden)
    tags = {name: _COLOUR.sub("", inner).strip() for name, inner in _TAGGED.findall(shown)}
    if "command-name" in tags:
        command = f"{tags['command-name']} {tags.get('command-args', '')}".strip()
        return Said("user", command, hidden=hidden)
    if "bash-input" in tags:
        return Said("user", f"! {tags['bash-input']}", hidden=hidden)
    return Said("system", "\n".join(filter(None, tags.values())), hidden=hidden)


def typed_text(line: UserLine) -> str | None:
    """The prompt, or None if the line is anything else. That of a lone image is empty."""
    content = line.message.content
    blocks = as_blocks(content)
    if line.is_meta or line.is_compact_summary or any(isinstance(b, ToolResult) for b in blocks):
        return None
    found = said(plain_text(content))
    has_more = any(not isinstance(block, TextBlock) for block in blocks)
    return found.text if found.is_typed and (found.text or has_more) else None
