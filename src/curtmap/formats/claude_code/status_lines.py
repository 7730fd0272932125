"""Tell the lines that hold no conversation from those that curtmap does not understand."""

import re

from curtmap.wire.values import Json
from curtmap_models.claude_code import OtherLine

_KNOWN = frozenset(
    {"agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob"}
    | {"api-request-shape", "artifact-autoreact-ledger", "artifact-comment-monitor", "atis-latch"}
    | {"attachment", "attribution-snapshot", "bridge-session", "content-replacement"}
    | {"continued-in", "cost-state", "ended-by-model", "file-history-delta"}
    | {"file-history-snapshot", "fork-context-ref", "frame-link", "history-suppression"}
    | {"isolation-latch", "last-prompt", "marble-origami-commit", "marble-origami-snapshot"}
    | {"memory-mode", "mode", "observer-ref", "permission-mode", "pr-link", "progress"}
    | {"relocated", "session-owner", "speculation-accept", "tag", "task-summary", "tools-used"}
    | {"worktree-state"}
)
_TEXT_KEY = re.compile(r"(?i)(message|content|text|prompt|body|comment|note|answer|reply)s?$")
_IDENTIFIER = re.compile(r"[!-~]{0,200}")


def is_status_line(line: OtherLine) -> bool:
    """New kinds keep coming, so any session line without words or a place in the tree is one."""
    if line.type in _KNOWN:
        return True
    is_about_the_session = line.session_id and not (line.uuid or line.parent_uuid)
    is_damaged = line.type in (None, "user", "assistant")
    return bool(is_about_the_session) and not is_damaged and not _may_hold_words(line.extras)


def _may_hold_words(members: Json) -> bool:
    waiting = [members]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if any(member and _TEXT_KEY.search(key) for key, member in value.items()):
                return True
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, str) and not _IDENTIFIER.fullmatch(value):
            return True
    return False
