"""Tell how a session relates to its parent. Branches, continuations and subagents all have one.

These functions take JSON values, since they decide what to read before any model is built.
"""

from curtmap.wire.reading import decoded
from curtmap.wire.times import parse_seconds
from curtmap.wire.values import NUMBER_TYPES, Json

# Hermes closes the parent and opens its successor at about the same time, in either order.
_HANDOVER_MILLISECONDS = 1000


def is_subagent(session: Json, parent: Json) -> bool:
    """Whether a session is marked as a subagent or, unmarked, began while its parent ran."""
    marks = _marks(session)
    if "_delegate_from" in marks or session.get("source") == "subagent":
        return True
    if marks or not parent:
        return False
    started, ended = _time(session.get("started_at")), _time(parent.get("ended_at"))
    if ended is None:
        return not _was_handed_over(parent)
    slack = _HANDOVER_MILLISECONDS if _was_handed_over(parent) else 0
    return started is not None and started < ended - slack


def inherits_turns(session: Json, parent: Json) -> bool:
    """Whether the session opens with copies of its parent's rows."""
    if is_subagent(session, parent):
        return False
    return "_branched_from" in _marks(session) or _was_handed_over(parent)


def _was_handed_over(parent: Json) -> bool:
    return parent.get("end_reason") in ("branched", "compression")


def _marks(session: Json) -> set[str]:
    config = decoded(session.get("model_config"))
    names = ("_delegate_from", "_branched_from", "_reset_from")
    return {name for name in names if config.get(name)} if isinstance(config, dict) else set()


def _time(value: Json) -> int | None:
    return parse_seconds(value) if type(value) in (str, *NUMBER_TYPES) else None
