"""Unwrap the messages that reach a session from a channel, an agent, a task or a timer."""

import re
from typing import NamedTuple

from curtmap.importing.content import paragraphs
from curtmap.options import Role

_AGENT_TAG = "teammate-message|agent-message|cross-session-message"
_EVENT_TAG = (
    "tick|ci-monitor-event|github-webhook-activity|mcp-(?:resource|polling)-update"
    "|(?:user-prompt-submit|session-start|post-tool-use)-hook"
)
_INTRODUCTION = (
    r"(?:(?:Another Claude session|A peer session|The coordinator) sent a message"
    r"|A message arrived from \S+)(?: while you were working)?:"
)
_OPENING = re.compile(
    rf"\s*+(?P<introduction>{_INTRODUCTION}\s*+)?"
    rf"<(?P<tag>{_AGENT_TAG}|{_EVENT_TAG}|scheduled-task|task-notification"
    r"|channel(?=\s[^<>]*\bsource=))"
    r"""(?P<attributes>(?:\s++[\w:.-]++=(?:"[^"]*+"|'[^']*+'))*+)\s*+>"""
)
_ATTRIBUTE = re.compile(r"""([\w:.-]+)=(["'])(.*?)\2""", re.DOTALL)
_END_OF_LINE = re.compile(r"[ \t]*(?:[\r\n<]|\Z)")
# How the sentences begin that Claude Code adds after a message, to tell the model what to do.
_ADVICE = re.compile(
    r"\s*(?:Read the output file to retrieve|Full transcript available at"
    r"|This came from another Claude session|IMPORTANT: This is NOT from your user)"
)
_END = re.compile(r"\Z")
_ELEMENT = re.compile(r"<([a-z][\w-]*)>(.*?)(</\1>|\Z)", re.DOTALL)
_TASK_IDENTIFIERS = ("task-id", "tool-use-id", "output-file")
_TASK_PROSE = ("summary", "result", "event")
_TASK_GROUPS = ("usage", "worktree")
_FILE_ATTRIBUTES = ("image_path", "file_path", "attachment_file_id", "attachment_name")


class Relayed(NamedTuple):
    role: Role
    text: str
    end: int
    """Where the last closing tag ends."""
    owns_the_rest: bool
    """Whether the text after `end` is Claude Code's too, as opposed to a person's."""
    withheld: int
    """How many of the messages had identifiers, such as a chat's id or a file's path."""
    missing_files: int
    """How many came with a file, which the transcript only names."""
    task: str
    """The name of the scheduled task, if it is one."""


def unwrap(text: str, start: int = 0) -> Relayed | None:
    """Read the wrapped messages of one role that begin at `start`. Return None if none does."""
    role: Role | None = None
    texts: list[str | None] = []
    withheld, missing_files, is_introduced, task = 0, 0, False, ""
    while opening := _OPENING.match(text, start):
        tag = opening["tag"]
        its_role: Role = "user" if tag == "channel" else "system"
        closing = _closing_tag(text, tag, opening.end()) if role in (None, its_role) else None
        if (
            not (closing or role)
            and tag == "scheduled-task"
            and text.startswith("\n", opening.end())
        ):
            closing = _END.search(text)  # A script that starts a run writes only the first tag.
        # Prose on the same line shows that a person is quoting the tag.
        if not closing or not _END_OF_LINE.match(text, closing.end()):
            break
        body = text[opening.end() : closing.start()].strip("\r\n")
        attributes = {name: value for name, _, value in _ATTRIBUTE.findall(opening["attributes"])}
        if tag == "channel":
            texts.append(body)
            withheld += 1
            missing_files += any(name in attributes for name in _FILE_ATTRIBUTES)
        elif tag == "task-notification":
            texts.append(_task_report(body))
            withheld += any(f"<{name}>" in body for name in _TASK_IDENTIFIERS)
        elif tag == "scheduled-task":
            # The first paragraph says that nobody is present.
            task = task or attributes.get("name") or body.split("\n\n", 1)[-1]
            texts += [attributes.get("name") and f"Scheduled task: {attributes['name']}", body]
            withheld += "file" in attributes
        else:
            texts += [_heading(attributes), body]
        role, start = its_role, closing.end()
        is_introduced = is_introduced or bool(opening["introduction"])
    if not role:
        return None
    owns_the_rest = is_introduced or bool(_ADVICE.match(text, start))
    return Relayed(role, paragraphs(texts), start, owns_the_rest, withheld, missing_files, task)


def is_a_request(text: str) -> bool:
    """Whether the text comes from another agent or a schedule."""
    opening = _OPENING.match(text)
    return bool(opening and re.fullmatch(f"{_AGENT_TAG}|scheduled-task|tick", opening["tag"]))


def _closing_tag(text: str, name: str, start: int) -> re.Match[str] | None:
    """Find the closing tag, past any quoted ones. If those do not pair up, the last one closes."""
    depth, last = 1, None
    for tag in re.compile(rf"<{name}[\s>]|(</{name}>)").finditer(text, start):
        depth += -1 if tag[1] else 1
        last = tag if tag[1] else last
        if depth <= 0 and _END_OF_LINE.match(text, tag.end()):
            break
    return last


def _heading(attributes: dict[str, str]) -> str:
    """Return the sender and subject that the terminal shows above an agent's message."""
    names = (attributes.get(key, "") for key in ("teammate_id", "from-name", "name", "from"))
    # `from` can be a socket's address, which is no name.
    sender = next((name for name in names if name and not re.search(r"[:/\\]", name)), None)
    return ": ".join(filter(None, [sender and f"From {sender}", attributes.get("summary")]))


def _task_report(body: str, *, is_nested: bool = False) -> str:
    def as_text(element: re.Match[str]) -> str:
        name, inner, closing = element.groups()
        if not closing:
            return element[0]
        if name in _TASK_IDENTIFIERS:
            return ""
        if name in _TASK_GROUPS and not is_nested:
            return _task_report(inner, is_nested=True)
        return inner if name in _TASK_PROSE else f"{name}: {inner}"

    lines, at = [], 0
    for element in _ELEMENT.finditer(body):
        lines += [body[at : element.start()].strip(), as_text(element)]
        at = element.end()
    return "\n".join(filter(None, [*lines, body[at:].strip()]))
