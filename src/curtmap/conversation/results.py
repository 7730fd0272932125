"""Pair tool calls with their results, and tell which of them failed."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curtmap.conversation import fields
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.curt import Message

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_SHELL = re.compile(r"bash|shell|exec|terminal|command|process|\Ash\Z|write_stdin", re.IGNORECASE)
# An exit code counts only in the place where an agent writes it: a command can print anything.
_FAILED_HEADER = re.compile(
    r"Exit code -?[1-9]\d*(?:\n|\Z)"  # Claude Code
    r"|(?:(?:Chunk ID|Wall time).*\n)*(?:Exit code:|Process exited with code) -?[1-9]\d*\n"
    r"(?:(?:Wall time|Original token|Total output).*\n)*Output:"  # Codex
)
_FAILED_TRAILER = re.compile(
    r"(?:\n\nCommand exited with code -?[1-9]\d*"  # Pi
    r"|\nExit Code: -?[1-9]\d*(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)+"  # Gemini
    r"(?:\n</\w+>)?)\s*\Z"
)
# OpenClaw's flag says only whether the command could be run.
_FAILED_DESPITE_FLAG = re.compile(
    r"^(?:\(Command exited with code -?[1-9]\d*\)|Process exited with code -?[1-9]\d*\.)\s*\Z", re.M
)


class Step(NamedTuple):
    message: Message
    calls: list[fields.Call]
    answers: tuple[int, int] | None
    """For a result, the index of its call's message, and of the call within that message."""
    has_failed: bool


def steps(messages: Sequence[Message]) -> Iterator[Step]:
    """Yield each message with the calls that it makes, or the call that it answers."""
    waiting: dict[str, deque[tuple[tuple[int, int], str | None]]] = defaultdict(deque)
    for index, message in enumerate(messages):
        calls, answers, tool = fields.tool_calls(message), None, fields.tool_name(message)
        is_result = message.role == "tool"
        id_ = fields.answered_call(message) or ""
        if is_result and not calls and (same := waiting[id_]):
            # Some providers reuse an id, and some calls have several results.
            answers, tool = same[0] if id_ and len(same) == 1 else same.popleft()
        for call in calls:
            waiting.pop(call.id or "", None)
        for position, call in enumerate(calls):
            waiting[call.id or ""].append(((index, position), call.name))
        has_failed = fields.is_error(message) or (is_result and _exited_badly(message, tool))
        yield Step(message, calls, answers, has_failed)


def unwrapped(result: str) -> tuple[str, dict[str, Json]]:
    """Return a command's output, and the other members of the JSON that older Codex put it in."""
    value = decoded(result) if result.startswith('{"output":') else None
    if (
        isinstance(value, dict)
        and value.keys() <= {"output", "metadata"}
        and isinstance(value["output"], str)
    ):
        return value.pop("output"), value
    return result, {}


def _exited_badly(result: Message, tool: str | None) -> bool:
    if not _SHELL.search(tool or ""):
        return False
    head, tail = (_COLOUR.sub("", end) for end in (result.content[:400], result.content[-400:]))
    if _FAILED_DESPITE_FLAG.search(tail):
        return True
    if result.is_error is False:
        return False
    value = decoded(result.content) if head.startswith("{") else None
    if isinstance(value, dict) and value.keys() & {"output", "stdout"}:
        facts = value["metadata"] if isinstance(value.get("metadata"), dict) else value
        return bool(fields.count_of(facts.get("exit_code", facts.get("exitCode"))))
    return bool(_FAILED_HEADER.match(head) or _FAILED_TRAILER.search(tail))
