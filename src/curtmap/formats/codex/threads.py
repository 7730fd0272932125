"""Group rollout files into threads by their names and first lines, and find their titles."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from curtmap.context import Context, take_notices
from curtmap.errors import DEFAULT_MAX_SIZE, MIB, InputError
from curtmap.formats.codex import rollouts
from curtmap.inputs.files import File, Folder, gunzipped, unzstd_for_peeking
from curtmap.inputs.stamps import once_per_folder
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.streams import line_objects
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.codex import Header, HistoryBase, IndexEntry

_LONGEST_HEADER = 16 * MIB
# Compressed blank lines can expand without end, and only loading applies the size limit.
_MOST_BLANK_BYTES = 64 * 1024


class Rollout(NamedTuple):
    """A file, and how it is related to others."""

    file: File
    name: rollouts.Name | None
    thread_id: str | None
    created: float
    base: HistoryBase | None
    """Where its earlier lines are, if they are in another file."""
    copy_of: str | None
    """The thread whose lines it begins with a copy of, if nothing marks where they end."""
    spawned_by: str | None

    @property
    def file_id(self) -> str:
        """A name for the file that stays the same when Codex compresses or archives it."""
        return self.name.file_id if self.name else self.file.name


class Thread(NamedTuple):
    """All that loading one conversation reads."""

    chain: list[Rollout]
    """The files of its history, oldest first."""
    abandoned: list[File]
    """Its files that a later rewind cancelled whole."""
    original: File | None
    """The file that its first one began as a copy of."""
    leaders: Sequence[File] = ()
    """The files of the thread that spawned it. What they say of that never changes."""

    @property
    def id(self) -> str | None:
        return self.chain[-1].thread_id

    @property
    def files(self) -> list[File]:
        """All its files, the newest first."""
        own = [rollout.file for rollout in reversed(self.chain)]
        return [*own, *self.abandoned, *filter(None, [self.original])]


def threads_of(files: list[File], folder: Folder | None, context: Context) -> Iterator[Thread]:
    """Yield the threads that the files belong to. Earlier files are sought around `folder`."""
    given = [_peek(file) for file in _without_twins(files, context)]
    by_file_id = {rollout.name.file_id: rollout for rollout in given if rollout.name}

    @cache
    def find(file_id: str) -> Rollout | None:
        if file_id in by_file_id:
            return by_file_id[file_id]
        file = rollouts.find_rollout(folder, file_id) if folder else None
        return _peek(file) if file else None

    by_thread: dict[str | None, list[Rollout]] = defaultdict(list)
    for rollout in given:
        by_thread[rollout.thread_id].append(rollout)
    for group in by_thread.values():
        if rewinds := [r for r in group if r.name and r.name.rewind_id]:
            threads = [_thread(_newest(rewinds), group, find)]
        else:  # Nothing says that one of these replaces another.
            threads = [_thread(rollout, [], find) for rollout in group]
        for thread in threads:
            if leader := thread.chain[0].spawned_by:
                found = by_thread.get(leader) or filter(None, [find(leader)])
                thread = thread._replace(leaders=[rollout.file for rollout in found])
            yield thread


def spawn_detail(header: Header, name: str) -> str | None:
    """Return a member of what the header says about the call that spawned the thread."""
    value: Json = header.source
    for key in ("subagent", "thread_spawn", name):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def _without_twins(files: list[File], context: Context) -> list[File]:
    """Of files with one name, apart from compression, keep the plain one, or else the largest."""
    twins: dict[str, list[File]] = defaultdict(list)
    for file in files:
        name = rollouts.parse_name(file.name)
        twins[name.stem if name else file.label].append(file)
    context.note("copiesSkipped", len(files) - len(twins))
    return [
        max(group, key=lambda file: (file.size > 0, file.name.endswith(".jsonl"), file.size))
        for group in twins.values()
    ]


def _newest(rewinds: list[Rollout]) -> Rollout:
    """Return the newest file. One that another continues is never it, as clocks can go back."""
    continued = {rollout.base.thread_id for rollout in rewinds if rollout.base}
    return max(rewinds, key=lambda r: (r.file_id not in continued, r.created, r.file_id))


def _thread(last: Rollout, group: list[Rollout], find: Callable[[str], Rollout | None]) -> Thread:
    chain, used = [last], {last.name}
    while (base := chain[-1].base) and (earlier := find(base.thread_id or "")):
        if earlier.name in used:
            break
        chain.append(earlier)
        used.add(earlier.name)
    chain.reverse()
    original = find(chain[0].copy_of) if chain[0].copy_of else None
    abandoned = [rollout.file for rollout in group if rollout.name not in used]
    return Thread(chain, abandoned, original.file if original else None)


def _peek(file: File) -> Rollout:
    name = rollouts.parse_name(file.name)
    file = gunzipped(file) if name and file.name.endswith(".gz") else file
    header, *copied = _opening_headers(file) or [Header()]
    thread_id = header.id or (name.thread_id if name else None)
    copy_of = header.forked_from_id or (copied[0].id if copied else None)
    is_marked = header.history_base or header.subagent_history_start_ordinal is not None
    if is_marked or copy_of == thread_id:
        copy_of = None
    created = parse_date(header.timestamp) or 0
    spawned_by = spawn_detail(header, "parent_thread_id")
    return Rollout(file, name, thread_id, created, header.history_base, copy_of, spawned_by)


def _opening_headers(file: File) -> list[Header]:
    """Read the file's own header, and its parent's if a copy of that follows."""
    headers: list[Header] = []
    blank_bytes = 0
    # Loading the file reports what is wrong with it.
    with suppress(InputError), unzstd_for_peeking(file).open() as stream:
        while len(headers) < 2 and (text := stream.readline(_LONGEST_HEADER)):
            if text.isspace():
                if (blank_bytes := blank_bytes + len(text)) > _MOST_BLANK_BYTES:
                    break
                continue
            if headers and b'"session_meta"' not in text:
                break
            line = rollouts.wrapped(value) if isinstance(value := loads(text), dict) else {}
            if line.get("type") != "session_meta":
                break
            headers.append(structure(line.get("payload"), Header))
    return headers


@once_per_folder
def titles_in(folder: Folder) -> tuple[dict[str, str | None], int]:
    """Return each thread's title in the store's index, and the number of damaged lines there."""
    if not (index := rollouts.home_of(folder).file(rollouts.INDEX_NAME)):
        return {}, 0
    context = Context()
    try:
        values = line_objects(index.read(DEFAULT_MAX_SIZE).split(b"\n"), context)
        entries = [structure(value, IndexEntry) for value in values]
    except InputError:
        return {}, 1
    titles = {entry.id: entry.thread_name for entry in entries if entry.id}
    return titles, sum(notice.count for notice in take_notices(context))
