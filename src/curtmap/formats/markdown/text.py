"""Content as Markdown can hold it, and the patches that make it exact again."""

import re
import zlib
from itertools import islice

from curtmap.conversation.naming import JS_SPACE
from curtmap.formats.markdown import runs
from curtmap_models.markdown import MessageExtras, Patch

HEADINGS = {"user": "## You", "assistant": "## AI", "tool": "## Tool", "system": "## System"}
# What either language takes for white space, since the Curtis app reads these files too.
SPACE = JS_SPACE + "\x1c\x1d\x1e\x1f\x85"
MARKER_START = rf"<!--[{SPACE}]*curtis:msg"

_DISARMED = "<!--\u200bcurtis:msg"
_UNWRITABLE = re.compile(rf"\r\n?|[\0\ud800-\udfff]|{MARKER_START}")
# Beyond this many, runs take the place of patches, and the file needs version 2 of our keys.
_MOST_PATCHES = 1000


def shown_text(content: str) -> tuple[str, MessageExtras]:
    """The text to write, and what it takes to get the content back from it."""
    if not any(islice(_UNWRITABLE.finditer(content), _MOST_PATCHES, None)):
        return _with_patches(content)
    text, extras = _with_patches(runs.with_stand_ins(content))
    extras.crc, extras.runs = _crc(text), runs.runs_of(content)
    return text, extras


def _with_patches(content: str) -> tuple[str, MessageExtras]:
    inner = content.strip(SPACE)
    before = content[: len(content) - len(content.lstrip(SPACE))]
    patches = [Patch(at=0, cut=0, put=before)] if before else []
    shift = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal shift
        written = {"\r": "\n", "<": _DISARMED}.get(match[0][0], "\ufffd")
        patches.append(Patch(at=match.start() + shift, cut=len(written), put=match[0]))
        shift += len(written) - len(match[0])
        return written

    text = _UNWRITABLE.sub(replace, inner)
    if after := content[len(before) + len(inner) :]:
        patches.append(Patch(at=len(text), cut=0, put=after))
    if _rearmed(text) == content:
        return text, MessageExtras()
    return text, MessageExtras(crc=_crc(text), patches=patches)


def exact_content(text: str, extras: MessageExtras) -> str:
    """Text that was edited is taken as it stands."""
    if extras.crc is None or extras.crc != _crc(text):
        return _rearmed(text)
    pieces, copied = [], 0
    for patch in extras.patches or ():
        pieces += [text[copied : max(patch.at, copied)], patch.put]
        copied = max(patch.at + patch.cut, copied)
    patched = "".join([*pieces, text[copied:]]) if extras.patches is not None else _rearmed(text)
    return runs.restored(patched, extras.runs) if extras.runs else patched


def shown_title(title: str) -> str:
    return shown_text(re.sub("[\r\n\u2028\u2029\x85\v\f]+", " ", title))[0] or "Untitled"


def _rearmed(text: str) -> str:
    return text.replace(_DISARMED, "<!-- curtis:msg")


def _crc(text: str) -> int:
    return zlib.crc32(text.encode())
