"""Turn content into text that Markdown can hold, and restore the exact content from it.

Line ends, NULs and lone surrogates are shown as LF or U+FFFD. Patches record what each stands for.
A text that would need many patches gets runs, which stay small.
"""

import re
import zlib
from io import StringIO
from itertools import chain, groupby, islice, repeat
from operator import itemgetter

from curtmap.conversation.naming import JS_SPACE
from curtmap_models.markdown import MessageExtras, Patch

HEADINGS = {"user": "## You", "assistant": "## AI", "tool": "## Tool", "system": "## System"}
# What either language takes for white space, since the Curtis app reads these files too.
SPACE = JS_SPACE + "\x1c\x1d\x1e\x1f\x85"
MARKER_START = rf"<!--[{SPACE}]*curtis:msg"

_ESCAPED_MARKER = "<!--\u200bcurtis:msg"
_UNWRITABLE = re.compile(rf"\r\n?|[\0\ud800-\udfff]|{MARKER_START}")
# Beyond this many, runs take the place of patches, and the file needs version 2 of our keys.
_MOST_PATCHES = 1000
_RUN_NAMES = {"\r\n": "CRLF", "\r": "CR", "\n": "LF"}
_LINE_ENDS = {name: characters for characters, name in _RUN_NAMES.items()}
_ORIGINAL = re.compile(r"\r\n?|[\n\0\ud800-\udfff\ufffd]")
_STAND_IN = re.compile(r"[\n\ufffd]")
_RUN = re.compile(r"([0-9]{1,12}) (?:(CRLF|CR|LF)|U\+([0-9A-F]{4}))")
_REPLACEMENTS = dict.fromkeys([0, *range(0xD800, 0xE000)], "\ufffd")


def shown_text(content: str) -> tuple[str, MessageExtras]:
    """Return the text to write, and the patches or runs that restore the content from it."""
    if not any(islice(_UNWRITABLE.finditer(content), _MOST_PATCHES, None)):
        return _with_patches(content)
    with_stand_ins = content.replace("\r\n", "\n").replace("\r", "\n").translate(_REPLACEMENTS)
    text, extras = _with_patches(with_stand_ins)
    extras.crc, extras.runs = _crc(text), _runs_of(content)
    return text, extras


def _with_patches(content: str) -> tuple[str, MessageExtras]:
    inner = content.strip(SPACE)
    before = content[: len(content) - len(content.lstrip(SPACE))]
    patches = [Patch(at=0, cut=0, put=before)] if before else []
    shift = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal shift
        written = {"\r": "\n", "<": _ESCAPED_MARKER}.get(match[0][0], "\ufffd")
        patches.append(Patch(at=match.start() + shift, cut=len(written), put=match[0]))
        shift += len(written) - len(match[0])
        return written

    text = _UNWRITABLE.sub(replace, inner)
    if after := content[len(before) + len(inner) :]:
        patches.append(Patch(at=len(text), cut=0, put=after))
    if _with_markers_restored(text) == content:
        return text, MessageExtras()
    return text, MessageExtras(crc=_crc(text), patches=patches)


def exact_content(text: str, extras: MessageExtras) -> str:
    """Restore a message's content from its text. The patches of an edited text are ignored."""
    if extras.crc is None or extras.crc != _crc(text):
        return _with_markers_restored(text)
    if extras.patches is None:
        content = _with_markers_restored(text)
    else:
        pieces, copied = [], 0
        for patch in extras.patches:
            pieces += [text[copied : max(patch.at, copied)], patch.put]
            copied = max(patch.at + patch.cut, copied)
        content = "".join([*pieces, text[copied:]])
    return _with_runs_restored(content, extras.runs) if extras.runs else content


def shown_title(title: str) -> str:
    return shown_text(re.sub("[\r\n\u2028\u2029\x85\v\f]+", " ", title))[0] or "Untitled"


def _with_markers_restored(text: str) -> str:
    return text.replace(_ESCAPED_MARKER, "<!-- curtis:msg")


def _crc(text: str) -> int:
    return zlib.crc32(text.encode())


def _runs_of(content: str) -> str:
    """Return what each LF and U+FFFD stands for, such as `1200 CRLF,1 LF,3 U+0000`."""
    runs = StringIO()
    for original, run in groupby(map(itemgetter(0), _ORIGINAL.finditer(content))):
        name = _RUN_NAMES.get(original) or f"U+{ord(original):04X}"
        runs.write(f"{sum(1 for _ in run)} {name},")
    return runs.getvalue().removesuffix(",")


def _with_runs_restored(text: str, runs: str) -> str:
    originals = chain.from_iterable(
        repeat(_LINE_ENDS.get(run[2]) or chr(int(run[3], 16)), int(run[1]))
        for run in _RUN.finditer(runs)
    )
    # `re.sub` would hold a string for each line at once.
    content, copied = StringIO(), 0
    for stand_in, original in zip(_STAND_IN.finditer(text), originals, strict=False):
        content.write(text[copied : stand_in.start()] + original)
        copied = stand_in.end()
    return content.getvalue() + text[copied:]
