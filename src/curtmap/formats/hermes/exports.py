"""The sessions of an export, each with its parent if the file has that too."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.hermes.lineage import inherits_turns
from curtmap.formats.hermes.to_curt import session_to_curt
from curtmap.inputs.files import File
from curtmap.inputs.json_reader import Items, string_at
from curtmap.interfaces import Source
from curtmap.outcomes import Failure
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope


def sources(read_items: Callable[[], Items], file: File) -> Iterator[Source | Failure]:
    parents = _parents(read_items)
    for place, item, size in read_items():
        if isinstance(item, InputError):
            yield Failure(file.label + place, item)
        else:
            parent = parents.get(string_at(item, "parent_session_id"))
            if parent and not inherits_turns(item, parent):
                parent = parent | {"messages": []}
            yield source_of(file.label + place, item, parent)._replace(size=size, holds_data=True)


def source_of(label: str, value: Json, parent: Json = None) -> Source:
    """An export of a whole lineage has, as `segments`, a session for each compaction."""
    segments = value.get("segments") if isinstance(value, dict) else None
    if segments and isinstance(segments, list):
        return Source(label, partial(_load, segments, None))
    return Source(label, partial(_load, [value], parent), id=string_at(value, "id"))


def _load(sessions: list[Json], parent: Json, context: Context) -> Iterator[Envelope]:
    for session in sessions:
        yield session_to_curt(session, parent, context)
        parent = session


def _parents(read_items: Callable[[], Items]) -> dict[str | None, Json]:
    """The sessions that have children. Hermes exports the newest first, so we must look ahead."""
    children: dict[str | None, list[Json]] = {}
    for session in _sessions(read_items):
        if parent_id := string_at(session, "parent_session_id"):
            children.setdefault(parent_id, []).append(session | {"messages": []})
    parents = {}
    for session in _sessions(read_items) if children else ():
        if (id_ := string_at(session, "id")) in children:
            is_needed = any(inherits_turns(child, session) for child in children[id_])
            parents[id_] = session if is_needed else session | {"messages": []}
    return parents


def _sessions(read_items: Callable[[], Items]) -> Iterator[Json]:
    with suppress(InputError):  # The pass that converts reports any damage.
        yield from (item for _, item, _ in read_items() if isinstance(item, dict))
