"""What the name of a file in a store says about it."""

import re
from enum import Enum, auto
from functools import lru_cache

from curtmap.context import Context

INDEX_NAME = "sessions.json"
_PUT_ASIDE = re.compile(r"[^.]+\.(.+\.jsonl.*)\.imported-\d.*")
# This takes the key's place for a transcript that was put aside without being imported.
_NOT_IMPORTED = "archive-tier."


class Kind(Enum):
    LIVE = auto()
    RESET = auto()
    DELETED = auto()
    BEFORE_TRIM = auto()
    COPY = auto()
    NO_SESSION = auto()


SESSION_KINDS = (Kind.LIVE, Kind.RESET, Kind.DELETED)
# The first pattern that is found in a file's name gives its kind.
_KINDS = [
    (r"\.trajectory(\.jsonl|-path\.json)|\.(lock|tmp)$|^\.", Kind.NO_SESSION),
    (r"\.jsonl\.bak\.\d", Kind.BEFORE_TRIM),
    (
        r"\.checkpoint\..*jsonl|\.jsonl\.(.*\.)?(corrupt|bak|pre-doctor|migrated|imported)",
        Kind.COPY,
    ),
    (r"\.jsonl\.reset\.", Kind.RESET),
    (r"\.jsonl\.deleted\.", Kind.DELETED),
    (r"\.jsonl(\.zst)?$", Kind.LIVE),
]
_LEFT_OUT = {
    Kind.BEFORE_TRIM: "trimmedBackups",
    Kind.COPY: "copiesSkipped",
    Kind.NO_SESSION: "storeFilesUnread",
}


@lru_cache(maxsize=65_536)  # Each name is asked about several times.
def kind_of(name: str) -> Kind:
    name = name_before_import(name) if name.startswith(_NOT_IMPORTED) else name
    return next((kind for pattern, kind in _KINDS if re.search(pattern, name)), Kind.NO_SESSION)


def is_left_out(name: str, context: Context) -> bool:
    """Whether a file is no session of its own, in which case it is counted."""
    code = _LEFT_OUT.get(kind_of(name))
    if code:
        context.note(code)
    return code is not None


def name_before_import(name: str) -> str:
    """The move to SQLite puts a transcript aside as KEY.NAME.imported-TIME. The key is private."""
    found = _PUT_ASIDE.fullmatch(name)
    return found[1] if found else name
