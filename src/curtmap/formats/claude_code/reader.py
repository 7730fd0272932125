"""Claude Code as an input: its home, a project's folder, or one transcript."""

from collections.abc import Iterator
from functools import partial

from curtmap.context import Context
from curtmap.formats.claude_code import layout, threads
from curtmap.formats.claude_code.messages import message_for
from curtmap.formats.claude_code.to_curt import Subagent, thread_to_curt
from curtmap.formats.curt.importer import Importer
from curtmap.formats.spoke import Outcome, Unit, Walk
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.options import Options
from curtmap.wire.hooks import structurer
from curtmap.wire.streams import line_objects
from curtmap_models.claude_code import AssistantLine, Line, Sidecar, UserLine


class ClaudeCodeReader(Importer):
    name = "claude-code"
    message_hook = message_for

    def claims_folder(self, folder: Folder) -> bool:
        return layout.transcripts_root(folder) is not None

    def folder_units(self, folder: Folder, options: Options, walk: Walk) -> Iterator[Unit]:
        for file in layout.transcripts(layout.transcripts_root(folder) or folder):
            yield self._unit(file, options)

    def claims_file(self, probe: Probe) -> bool:
        return layout.is_transcript(probe)

    def file_units(self, probe: Probe, options: Options) -> Iterator[Unit]:
        yield self._unit(probe.file, options)

    def _unit(self, file: File, options: Options) -> Unit:
        return Unit(file.label, partial(self._read, file, options), file.size, file.portable)

    def _read(self, file: File, options: Options) -> Iterator[Outcome]:
        context, limit = Context(options), options.max_size
        values = line_objects(file.read(limit).split(b"\n"), context)
        lines = list(threads.without_repeats(map(structurer(Line), values), context))
        session_id = next((line.session_id for line in lines if line.session_id), None)
        # A resumed session copies the lines of the old one, ids and all, so the name tells best.
        id_ = layout.stem(file) or session_id or "claude-code-session"
        find_output = partial(layout.tool_output, file, limit=limit)
        by_agent = threads.by_agent(lines)
        main, subagent = by_agent.pop(None), None
        if by_agent and not any(isinstance(line, UserLine | AssistantLine) for line in main):
            agent_id = next((x.agent_id for x in lines if x.agent_id), id_.removeprefix("agent-"))
            leader_id = layout.leader_id(file, session_id)
            subagent = Subagent(agent_id, leader_id, layout.sidecar(file, limit))
            id_ = layout.stem(file) or f"agent-{agent_id}"
            main, by_agent = lines, {}
        yield self.outcome(
            file.label, thread_to_curt(id_, main, subagent, find_output, context), context
        )
        for agent, thread in by_agent.items():
            context, subagent = Context(options), Subagent(agent or "", id_, Sidecar())
            curt = thread_to_curt(f"{id_}-{agent}", thread, subagent, find_output, context)
            yield self.outcome(file.label, curt, context)


READER = ClaudeCodeReader()
