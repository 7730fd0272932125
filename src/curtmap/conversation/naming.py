"""The .curt rules for file names, titles and recognising duplicate conversations."""

import re
from collections.abc import Mapping

from curtmap.wire.times import format_date
from curtmap.wire.values import NUMBER_TYPES, Json
from curtmap_models.curt import Conversation, Envelope

# How the id of a shared copy ends.
SHARED_SUFFIX = "-redacted"
# How the name of the marker of a forgotten conversation begins.
FORGOTTEN_PREFIX = ".forgotten-"
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

_POSITIONAL_ID = re.compile(r"(queued|dialog|node)?-\d+(-\D.*)?|")
_DAY = 86_400_000
_LAST_JAVASCRIPT_TIME = 100_000_000 * _DAY
_GREGORIAN_CYCLE = 146_097 * _DAY  # The calendar repeats every 400 years.
_WORD = re.compile(r"[^\W_]+")
# What JavaScript takes for white space. Unlike Python's, it has U+FEFF and lacks U+001C to U+001F.
JS_SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)


def curt_filename(conversation: Conversation | Envelope | Mapping[str, Json]) -> str:
    """The format's name for a conversation: `<date> <slug> <suffix>.curt`.

    It also takes a conversation's JSON object, valid or not, and raises nothing. The suffix comes
    from the id as it is, so the name is not safe to use as a path; `convert` makes it safe.
    """
    return " ".join(name_parts(conversation)) + ".curt"


def name_parts(conversation: Conversation | Envelope | Mapping[str, Json]) -> tuple[str, str, str]:
    if isinstance(conversation, Envelope):
        conversation = conversation.conversation
    if isinstance(conversation, Conversation):
        time, title, id_ = conversation.created_at, conversation.title, conversation.id
    else:
        time = conversation.get("createdAt", 0)
        title, id_ = (str(conversation.get(key) or "") for key in ("title", "id"))
    return _date(time), _slug(title), name_suffix(id_)


def _date(time: Json) -> str:
    if type(time) not in NUMBER_TYPES or not abs(time) <= _LAST_JAVASCRIPT_TIME:
        time = 0
    cycles, within = divmod(int(time), _GREGORIAN_CYCLE)
    date = format_date(within)
    year = int(date[:4]) + 400 * cycles
    return ((f"{year:04}" if 0 <= year <= 9999 else f"{year:+07}") + date[4:])[:10]


def _slug(title: str) -> str:
    return "-".join(_WORD.findall(title.lower()))[:50].rstrip("-") or "untitled"


def name_suffix(id_: str) -> str:
    """Return the part of an id with which its file's name ends."""
    _, underscore, tail = id_.rpartition("_")
    if underscore and tail:
        return tail
    return id_[-8:] if id_.isascii() else _utf16_slice(id_, slice(-16, None))


def _utf16_slice(text: str, in_bytes: slice) -> str:
    return text.encode("utf-16-le", "surrogatepass")[in_bytes].decode("utf-16-le", "surrogatepass")


def is_positional(id_: str, conversation_id: str) -> bool:
    """Whether a reader made a message's id from its position, so that a trim can reassign it."""
    return bool(_POSITIONAL_ID.fullmatch(id_.removeprefix(conversation_id)))


def fingerprint(conversation: Conversation) -> str:
    """Join the title, message count and first prompt. Equal results suggest a duplicate."""
    opening = next((m.content for m in conversation.messages if m.role == "user"), "")
    title = conversation.title.strip(JS_SPACE).lower()
    return f"{title}|{len(conversation.messages)}|{_utf16_slice(opening[:200], slice(400))}"


def title_from(text: str) -> str:
    """Make a title from a prompt: one line of at most 60 UTF-16 units, never half an emoji."""
    line = re.sub(f"[{JS_SPACE}]+", " ", text.lstrip(JS_SPACE)[:4096]).strip(" ")[:61]
    if _utf16_slice(line, slice(120)) == line:
        return line
    cut = _utf16_slice(line, slice(118))
    return (cut if line.startswith(cut) else cut[:-1]) + "…"
