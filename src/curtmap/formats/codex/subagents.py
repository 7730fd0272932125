"""Tell what kind of subagent a thread is, and which call of its leader started it."""

from collections.abc import Iterator
from contextlib import suppress

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.codex import rollouts
from curtmap.formats.codex.history import History
from curtmap.formats.codex.threads import Thread, spawn_detail
from curtmap.importing.content import decoded_container
from curtmap.wire.hooks import structure
from curtmap.wire.reading import decoded
from curtmap.wire.writing import dumps
from curtmap_models.codex import Header, Item, ItemLine

_SPAWN = "spawn_agent"


def is_subagent(header: Header) -> bool:
    has_source = isinstance(header.source, dict) and "subagent" in header.source
    return has_source or bool(header.parent_thread_id)


def own_task(header: Header) -> str | None:
    """Return the task of a thread whose prompts Codex writes, such as `review` or `guardian`."""
    source = header.source if isinstance(header.source, dict) else {}
    task = source.get("subagent") or source.get("internal")
    task = task.get("other") if isinstance(task, dict) else task
    return task if isinstance(task, str) else None


def spawning_call(thread: Thread, history: History, context: Context) -> str | None:
    """Return the id of the call whose result or event names the thread, or else its task."""
    lines, thread_id = list(_leaders_lines(thread, context)), (thread.id or _SPAWN).encode()
    values = (decoded(line.decode(errors="replace")) for line in lines if _SPAWN.encode() in line)
    payloads = (value.get("payload") for value in values if isinstance(value, dict))
    items = [structure(payload, Item) for payload in payloads if isinstance(payload, dict)]
    items += (
        entry.line.payload
        for entry in history.entries
        if entry.inherited_from and isinstance(entry.line, ItemLine)
    )
    calls = {item.call_id: item for item in items if item.name == _SPAWN and item.call_id}
    for line in (line for line in lines if thread_id in line):
        if found := next((id_ for id_ in calls if dumps(id_).encode() in line), None):
            return found
    path = spawn_detail(history.header, "agent_path") or ""
    named = [
        id_
        for id_, call in calls.items()
        if isinstance(arguments := decoded_container(call.arguments), dict)
        and arguments.get("task_name") == path.rpartition("/")[2]
    ]
    return named[0] if len(named) == 1 else None


def _leaders_lines(thread: Thread, context: Context) -> Iterator[bytes]:
    for file in thread.leaders:
        with suppress(InputError):  # Reading the leader reports it.
            yield from rollouts.read_lines(file, context.options.max_size)
