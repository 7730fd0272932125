"""Claude Code as an input: its home, a project's folder, or one transcript."""

from collections.abc import Iterator, Mapping
from functools import partial

from curtmap.context import Context
from curtmap.converters import wire_converter
from curtmap.formats.claude_code import folders, layout, threads
from curtmap.formats.claude_code.messages import message_for
from curtmap.formats.claude_code.to_curt import Subagent, thread_to_curt
from curtmap.importing.builder import Importer
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import Unit
from curtmap.interfaces import Found, Source
from curtmap.wire.hooks import structurer
from curtmap.wire.streams import line_objects
from curtmap_models.claude_code import AssistantLine, Line, Sidecar, UserLine
from curtmap_models.curt import Envelope


class ClaudeCodeReader(Importer):
    message_hook = message_for

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            if (contents := folders.contents(entry, context)) is None:
                return None
            return (_unit(x.file) if isinstance(x, folders.Transcript) else x for x in contents)
        return [_unit(entry.file)] if entry.is_forced or layout.is_transcript(entry) else None


def _unit(file: File) -> Unit:
    load = partial(_load, file, layout.renamed_leaders(file))
    source = Source(file.label, load, file.size, file.portable, id=layout.stem(file) or None)
    return Unit(file.label, partial(layout.stamp, file), source)


def _load(file: File, renamed: Mapping[str, str], context: Context) -> Iterator[Envelope]:
    limit, to_line = context.options.max_size, structurer(Line, wire_converter(context.options))
    values = line_objects(file.read(limit).split(b"\n"), context)
    lines = list(threads.without_repeats(map(to_line, values), context))
    session_id = next((line.session_id for line in lines if line.session_id), None)
    # A resumed session copies the lines of the old one, ids and all, so the name tells best.
    id_ = layout.stem(file) or session_id or "claude-code-session"
    find_output = partial(layout.tool_output, file, limit=limit)
    by_agent = threads.by_agent(lines)
    main, subagent = by_agent.pop(None), None
    if by_agent and not any(isinstance(line, UserLine | AssistantLine) for line in main):
        agent_id = next((x.agent_id for x in lines if x.agent_id), id_.removeprefix("agent-"))
        leader_id = layout.leader_id(file, session_id, renamed)
        subagent = Subagent(agent_id, leader_id, layout.sidecar(file, limit))
        id_ = layout.stem(file) or f"agent-{agent_id}"
        main, by_agent = lines, {}
    yield thread_to_curt(id_, main, subagent, find_output, context)
    for agent, thread in by_agent.items():
        subagent = Subagent(agent or "", id_, Sidecar())
        yield thread_to_curt(f"{id_}-{agent}", thread, subagent, find_output, context)


READER = ClaudeCodeReader()
