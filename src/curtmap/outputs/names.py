"""File names that are safe on Linux, macOS and Windows, whatever the data holds.

Separators, `..`, control characters and those that Windows forbids become `_`. A name stays under
255 bytes, and names that differ only in case count as the same.
"""

import os
import re
import sys
import unicodedata

_FORBIDDEN = frozenset('<>:"/\\|?*')
# A name may have 255 bytes. The rest is room for a number and an extension.
_STEM_BYTES = 238
_SUFFIX_BYTES = 120
_OUR_NAME = re.compile(r"[-+\d]{10} [^ ]+ (.*?)(?:-\d+)*\.\w+", re.DOTALL)


def safe_stem(parts: tuple[str, str, str]) -> str:
    """Join a name's parts safely. It begins with a date, so is never hidden or a device's name."""
    date, slug, suffix = parts
    suffix = "".join(c if c.isprintable() and c not in _FORBIDDEN else "_" for c in suffix)
    suffix = _cut(re.sub(r"\.{2,}", "_", suffix), _SUFFIX_BYTES)
    room = _STEM_BYTES - len(f"{date}  {suffix}".encode())
    return f"{date} {_cut(slug, room)} {suffix}"


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def to_disk(name: str) -> str:
    """Encode a name for Python's file functions, so that it is stored as UTF-8 in any locale."""
    return os.fsdecode(name.encode("utf-8", sys.getfilesystemencodeerrors()))


def from_disk(name: str | os.PathLike[str]) -> str:
    """The reverse of `to_disk`."""
    return os.fsencode(name).decode("utf-8", sys.getfilesystemencodeerrors())


def folded(name: str) -> str:
    """Return a key that is equal for names that a file system may take for the same."""
    return unicodedata.normalize("NFD", name).upper().casefold()


def family(name: str) -> str | None:
    """Return the part of a file's name that stays when its date, title or number changes.

    None for a name that seems not to be of our making.
    """
    match = _OUR_NAME.fullmatch(name)
    return folded(match[1]) if match else None


def has_stem(name: str, stem: str) -> bool:
    """Whether the name is the stem, numbered or not."""
    return bool(re.fullmatch(rf"{re.escape(folded(stem))}(-\d+)?\.\w+", folded(name)))
