"""Read one transcript, with the files that belong to it, into its conversations."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from curtmap.context import Context
from curtmap.converters import wire_converter
from curtmap.errors import InputError
from curtmap.formats.claude_code import layout, threads
from curtmap.formats.claude_code.to_curt import Subagent, thread_to_curt
from curtmap.inputs.files import File
from curtmap.inputs.sources import ReadConversation
from curtmap.wire.hooks import structure, structurer
from curtmap.wire.reading import loads
from curtmap.wire.streams import line_objects
from curtmap_models.claude_code import AssistantLine, Line, Link, Sidecar, UserLine


def load(file: File, renamed: Mapping[str, str], context: Context) -> Iterator[ReadConversation]:
    lines, limit = _lines_of(file, context), context.options.max_size
    session_id = next((line.session_id for line in lines if line.session_id), None)
    # A resumed session copies the lines of the old one, ids and all, so the name tells best.
    id_ = layout.stem(file) or session_id or "claude-code-session"
    find_output = partial(layout.tool_output, file, context=context)
    session = layout.session_folder(file)
    by_agent, sidecar = threads.by_agent(lines), _sidecar(layout.sidecar_file(file, session), limit)
    main, subagent = by_agent.pop(None), None
    if by_agent and not any(isinstance(line, UserLine | AssistantLine) for line in main):
        agent_id = next((x.agent_id for x in lines if x.agent_id), id_.removeprefix("agent-"))
        leader_id = layout.leader_id(file, session_id, renamed)
        call_id = sidecar.tool_use_id or layout.starting_call(file, leader_id, agent_id, limit)
        subagent = Subagent(agent_id, leader_id, call_id, sidecar.agent_type)
        id_ = layout.stem(file) or f"agent-{agent_id}"
        main, by_agent = lines, {}
    records: list[Link] = []
    for record in layout.call_records(session):
        try:
            records += _lines_of(record, context)
        except InputError:
            context.note("storeFilesUnread")
    yield ReadConversation(
        thread_to_curt(id_, main, subagent, find_output, context, sidecar.custom_title, records)
    )
    for agent, thread in by_agent.items():
        call_id = (
            layout.starting_call(file, id_, agent, limit) if agent and thread[0].agent_id else None
        )
        subagent = Subagent(agent or "", id_, call_id)
        yield ReadConversation(
            thread_to_curt(f"{id_}-{agent}", thread, subagent, find_output, context)
        )


def _lines_of(file: File, context: Context) -> list[Link]:
    to_line = structurer(Line, wire_converter(context.options))
    values = line_objects(file.read(context.options.max_size).split(b"\n"), context)
    return list(threads.without_repeats(map(to_line, values), context))


def _sidecar(found: File | None, limit: int) -> Sidecar:
    with suppress(InputError):  # It only adds detail.
        if found:
            return structure(loads(found.read(limit)), Sidecar)
    return Sidecar()
