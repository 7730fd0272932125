"""Files that appear whole or not at all, even if the process is killed.

A draft, `.curtmap-*.tmp`, is renamed into place, and is synced first if it replaces a file.
The next run removes leftover drafts.
"""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from curtmap.errors import OutputError
from curtmap.inputs.disk import patiently

_PREFIX, _SUFFIX = ".curtmap-", ".tmp"
_LONGEST_WAIT = 600  # seconds


@contextmanager
def writing_errors(place: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Nobody is left to tell.
    except OSError as error:
        raise OutputError(f"{place}: cannot be written: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path, *, only_new: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the path's place if the block succeeds."""
    draft = path.with_name(f"{_PREFIX}{os.urandom(8).hex()}{_SUFFIX}")
    with writing_errors(path):
        try:
            with open(
                draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)
            ) as stream:
                _try_lock(stream.fileno())
                yield stream
                with suppress(FileNotFoundError):
                    mode = stat.S_IMODE(path.stat().st_mode)
                    # The old file may be the only copy, so the new one must survive a power cut.
                    stream.flush()
                    os.fsync(stream.fileno())
                    draft.chmod(mode)
            patiently(_move_unless_taken if only_new else os.replace, draft, path)
        except BaseException:
            with suppress(OSError):
                remove_file(draft)
            raise


def remove_file(path: Path) -> None:
    with suppress(FileNotFoundError):
        patiently(path.unlink)


def _move_unless_taken(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:
        if os.path.lexists(path):
            raise
        draft.rename(path)  # The file system has no hard links.
    else:
        with suppress(OSError):  # The file is in its place, so the write must not count as failed.
            remove_file(draft)


def prepare_folder(folder: Path) -> None:
    """Make the folder, and remove the drafts that killed runs left in it."""
    with writing_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for draft in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            with draft.open("rb") as stream:
                is_abandoned = _try_lock(stream.fileno())
            if is_abandoned:
                draft.unlink()


def exit_if_worker_is_starting() -> None:
    """End a new worker that is running its parent's script again, for lack of a `__main__` guard.

    It must neither start workers nor wait for its parent's lock. The parent reports the cause.
    """
    module = sys.modules.get("multiprocessing")
    if module and getattr(module.current_process(), "_inheriting", False):
        sys.exit(1)


@contextmanager
def sole_writer_by_lock_file(folder: Path) -> Iterator[None]:
    """Wait for other runs, on a system that cannot lock the folder itself."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".curtmap.lock", timeout=_LONGEST_WAIT)
    with writing_errors(folder):
        with suppress(Timeout):
            lock.acquire(timeout=0)
        try:
            if not lock.is_locked:
                exit_if_worker_is_starting()
                lock.acquire()
        except Timeout:
            raise _locked_too_long(folder) from None
    try:
        yield
    finally:
        lock.release()


def _locked_too_long(folder: Path) -> OutputError:
    return OutputError(f"{folder}: another process has held it locked too long")


if sys.platform == "win32":

    def _try_lock(descriptor: int) -> bool:
        return True  # Windows will not remove a draft that is still open.

    sole_writer = sole_writer_by_lock_file

else:
    import fcntl

    _folder_descriptors: set[int] = set()

    def _leave_locks_to_parent() -> None:
        """Close inherited locks. A forked process would otherwise hold them if its parent died."""
        while _folder_descriptors:
            os.close(_folder_descriptors.pop())

    os.register_at_fork(after_in_child=_leave_locks_to_parent)

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # Any other error means a file system without locks.
            return not isinstance(error, BlockingIOError)
        return True

    @contextmanager
    def sole_writer(folder: Path) -> Iterator[None]:
        """Wait for other runs, as two that overlapped could give one name to two conversations."""
        with writing_errors(folder):
            descriptor = os.open(folder, os.O_RDONLY)
        _folder_descriptors.add(descriptor)
        try:
            deadline = time.monotonic() + _LONGEST_WAIT
            while not _try_lock(descriptor):
                exit_if_worker_is_starting()
                if time.monotonic() > deadline:
                    raise _locked_too_long(folder)
                time.sleep(0.05)
            yield
        finally:
            if descriptor in _folder_descriptors:
                _folder_descriptors.remove(descriptor)
                os.close(descriptor)
