"""Reach files in the same way on every system, where Windows would differ."""

import ntpath
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ON_WINDOWS = sys.platform == "win32"
# Windows stops at 260 characters. The rest is room for a draft's or an image's name in a folder.
_LONG = 200
_PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5, 1)  # seconds


def extended(path: str) -> str:
    """Spell a long path in the form that frees it from Windows's limit."""
    if not ON_WINDOWS or len(whole := ntpath.abspath(path)) < _LONG:
        return path
    if whole.startswith(("\\\\?\\", "\\\\.\\")):
        return whole
    return f"\\\\?\\UNC{whole[1:]}" if whole.startswith("\\\\") else f"\\\\?\\{whole}"


def reachable(path: str | os.PathLike[str]) -> Path:
    return Path(extended(os.fspath(path)))


def plain(path: str) -> str:
    """The reverse of `extended`."""
    return re.sub(r"^\\\\\?\\(?:UNC(\\)|(?=\w:))", r"\1\1", path) if ON_WINDOWS else path


def real_path(path: str | os.PathLike[str]) -> str:
    try:
        return plain(os.path.realpath(extended(os.fspath(path))))
    except OSError:  # Not every Windows volume can tell.
        return plain(os.path.abspath(path))


def patiently(action: Callable[..., T], *arguments: object) -> T:
    """Retry for a moment on Windows, which denies a file that a scanner or a reader holds open."""
    for pause in _PAUSES if ON_WINDOWS else ():
        try:
            return action(*arguments)
        except PermissionError:
            time.sleep(pause)
    return action(*arguments)


def state_of(path: str | os.PathLike[str], status: os.stat_result) -> str:
    """Return a fingerprint that any write alters, even one that keeps the size and the time."""
    return f"{status.st_size} {status.st_mtime_ns} {_change_time(path, status)} {status.st_ino}"


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = ctypes.c_ssize_t
    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _BASIC_INFO = 0x80, 7, 3, 0

    def _change_time(path: str | os.PathLike[str], status: os.stat_result) -> object:
        """Ask for the time of the last change, since `st_ctime` is that of creation here."""
        name = extended(os.fspath(path))
        handle = _kernel.CreateFileW(
            name, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, 0, None
        )
        info = (ctypes.c_int64 * 5)()  # Created, read, written, changed, and the attributes.
        is_known = handle != -1 and _kernel.GetFileInformationByHandleEx(
            HANDLE(handle), _BASIC_INFO, info, ctypes.sizeof(info)
        )
        if handle != -1:
            _kernel.CloseHandle(HANDLE(handle))
        return info[3] if is_known else os.urandom(8).hex()

else:

    def _change_time(path: str | os.PathLike[str], status: os.stat_result) -> object:
        return status.st_ctime_ns
