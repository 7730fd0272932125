"""List a folder of a store or an export by a table, so that nothing in it goes uncounted.

A row's pattern must fit the whole name of a file. One that ends in `/` is for folders, and one that
ends in `/?` for both. The first row whose pattern and `when` fit an entry decides.

A dead link or an unreadable folder is a failure wherever the table says that conversations may be.
Anywhere else it is counted, as all unopened entries are.
"""

import os
import re
import stat
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder, unreadable
from curtmap.outcomes import Failure

T = TypeVar("T")
Action = Literal["read", "enter", "sidecar", "pass on", "never open"]

ANY_FILE, ANY_FOLDER, HIDDEN = ".*", ".*/", r"\..*/?"
# The files that a person may keep in an agent's home. The rest of it is settings, credentials and
# caches, under names that keep changing.
KEPT_CONVERSATIONS = r"(?i).*\.(curt|vcon|vcon\.json)|conversations.*\.(json|gz|zip)"


class Row(NamedTuple):
    """What to do with the entries that have a certain name.

    `read`: the store's reader takes the file. `enter`: list the folder too. `sidecar`: another
    file's source reads it. `pass on`: the walk tells its format. `never open`: count it.
    """

    pattern: str
    action: Action
    layout: "StoreLayout | None" = None
    """The layout of a folder that is entered, if it is not the one that has this row."""
    when: Callable[[Any], object] | None = None
    """A further test of the file or folder. If it raises InputError, the entry fails."""


_CompiledRow = tuple[Callable[[str], object], Row]


class Listed(NamedTuple):
    action: Action
    entry: File | Folder | None = None
    """None for an entry that is out of reach."""


class StoreLayout:
    """The rows for one kind of folder. `deepest` limits how often it enters its own kind."""

    def __init__(self, *rows: Row, otherwise: Action = "never open", deepest: int = 6) -> None:
        self.rows = [row._replace(layout=row.layout or self) for row in rows]
        self._otherwise, self._deepest = otherwise, deepest
        self.may_hold_conversations: bool = otherwise == "pass on" or any(
            row.layout.may_hold_conversations if row.layout else row.action in ("read", "pass on")
            for row in rows
        )

    @cached_property
    def _for_files(self) -> list[_CompiledRow]:
        return [_compiled(row) for row in self.rows if not row.pattern.endswith("/")]

    @cached_property
    def _for_folders(self) -> list[_CompiledRow]:
        return [_compiled(row) for row in self.rows if row.pattern.endswith(("/", "/?"))]

    def entries(
        self, folder: Folder, context: Context, read: Callable[[File], T] | None = None
    ) -> Iterator[T | File | Folder | Failure]:
        """Yield what `read` makes of the store's own files, what is passed on, and the failures."""
        for listed in self.classify_entries(folder):
            if isinstance(listed, Failure):
                yield listed
            elif listed.action == "never open":
                context.note("storeFilesUnread")
            elif listed.action == "read" and isinstance(listed.entry, File):
                yield read(listed.entry) if read else listed.entry
            elif listed.action == "pass on" and listed.entry:
                yield listed.entry

    def classify_entries(self, folder: Folder, depth: int = 0) -> Iterator[Listed | Failure]:
        """Yield each entry with its action, and in place of an entered folder its own entries."""
        try:
            for name in folder.names():
                if not (entries := folder.entries(name)):
                    yield self._out_of_reach(folder, name)
                for entry in entries:
                    yield from self._classify(entry, depth)
        except InputError as error:
            is_failure = self.may_hold_conversations
            yield Failure(folder.label, error) if is_failure else Listed("never open", folder)

    def _classify(self, entry: File | Folder, depth: int) -> Iterator[Listed | Failure]:
        try:
            row = self._row_for(entry, depth)
        except InputError as error:
            yield Failure(entry.label, error)
            return
        if row and row.layout and row.action == "enter" and isinstance(entry, Folder):
            yield from row.layout.classify_entries(entry, depth + 1 if row.layout is self else 0)
        elif row and row.action == "read" and isinstance(entry, Folder):
            yield Failure(entry.label, _not_a_file())
        else:
            yield Listed(row.action if row else self._otherwise, entry)

    def _row_for(self, entry: File | Folder, depth: int) -> Row | None:
        for matches, row in self._for_files if isinstance(entry, File) else self._for_folders:
            is_too_deep = depth >= self._deepest and row.action == "enter"
            if matches(entry.name) and not is_too_deep and (not row.when or row.when(entry)):
                return row
        return None

    def _out_of_reach(self, folder: Folder, name: str) -> Listed | Failure:
        """Judge a name that is listed, but is neither a file nor a folder that can be opened."""
        error = _why_out_of_reach(folder, name)
        if error and self._may_name_conversations(name):
            return Failure(os.path.join(folder.label, name), error)
        return Listed("never open")

    def _may_name_conversations(self, name: str) -> bool:
        """Judge by the name alone, since a dead link may have led to a file or to a folder."""
        for rows in (self._for_files, self._for_folders):
            for matches, row in rows:
                if not matches(name) or (row.when and row.pattern in (ANY_FILE, ANY_FOLDER)):
                    continue
                if row.action in ("read", "pass on"):
                    return True
                if row.action == "enter" and row.layout and row.layout.may_hold_conversations:
                    return True
                if not row.when:
                    break
        return self._otherwise == "pass on" and bool(re.fullmatch(KEPT_CONVERSATIONS, name))


def _compiled(row: Row) -> _CompiledRow:
    return re.compile(row.pattern.removesuffix("/?").removesuffix("/"), re.DOTALL).fullmatch, row


def _why_out_of_reach(folder: Folder, name: str) -> InputError | None:
    """Return None for an entry that its program has moved since the listing.

    Raises InputError if the folder is at fault: some can be listed, but not entered.
    """
    path, is_there = os.path.join(folder.path or "", name), False
    try:
        os.lstat(path)
        is_there = True
        mode = os.stat(path).st_mode
    except OSError as error:
        if isinstance(error, PermissionError) and not is_there:
            raise unreadable(error) from None
        return unreadable(error) if is_there or not isinstance(error, FileNotFoundError) else None
    return None if stat.S_ISREG(mode) else _not_a_file()


def _not_a_file() -> InputError:
    return InputError("cannot be read: it is no regular file")
