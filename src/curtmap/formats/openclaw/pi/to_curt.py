"""The mapping from a Pi session to a conversation, where it differs from OpenClaw's."""

from collections.abc import Iterator, Sequence

from curtmap.context import Context
from curtmap.conversation.tokens import count_of
from curtmap.formats.openclaw import details, messages
from curtmap.formats.openclaw.blocks import FindImage
from curtmap.formats.openclaw.entries import live_branch, message_of, time_of
from curtmap.formats.openclaw.to_curt import add_turns, count_entries, new_builder, shown_in
from curtmap.formats.openclaw.usage import other_usage, request_of
from curtmap.importing.builder import mark_as_copy
from curtmap.importing.hooks import Imported
from curtmap.inputs.files import base_name
from curtmap.wire.times import parse_time
from curtmap.wire.values import Json
from curtmap_models.curt import CopiedFrom, Envelope, Message, OtherUsage
from curtmap_models.openclaw import (
    BashExecution,
    ConversationFields,
    Link,
    SessionInfo,
    ToolResultMessage,
    UnknownEntry,
    UnknownMessage,
)


def message_for(imported: Imported[messages.Shown], target: type[Message]) -> Message:
    message = messages.message_for(imported, target)
    if isinstance(imported.source, BashExecution):  # The person ran it, so it answers no call.
        message.role, message.tool_name = "system", None
    if message.tokens and (reasoning := count_of((message.usage or {}).get("reasoning"))):
        message.tokens["reasoningTokens"] = reasoning
    return message


def session_to_curt(
    id_: str,
    entries: Sequence[Link],
    facts: details.Facts,
    find_image: FindImage,
    context: Context,
) -> Envelope:
    header, branch = facts.header, live_branch(entries, any_kind_leads=True)
    naming = next((entry for entry in reversed(entries) if isinstance(entry, SessionInfo)), None)
    for entry in entries:
        if kind := _hidden_kind(entry):
            context.set_aside("hidden", entry, kind)
        elif _subagent_runs(entry):
            context.set_aside("hidden", entry, count=0)
    count_entries([e for e in entries if e is not naming and not _hidden_kind(e)], branch, context)

    builder, start = new_builder("pi", context), parse_time(header.timestamp)
    shown = shown_in([entry for entry in branch if not _hidden_kind(entry)], context)
    turns = add_turns(builder, id_, shown, header, find_image, context)
    parent, is_fork = _id_in(header.parent_session or ""), False
    for number, (entry, message) in enumerate(turns, 1):
        # A fork copies its parent's lines with their times.
        if parent and start and (parse_time(entry.timestamp) or message.timestamp) <= start:
            original = CopiedFrom(conversation_id=parent, message_id=f"{parent}-{number}")
            mark_as_copy(message, original)
            is_fork = True
    began, ended = builder.time_span(start if is_fork or not turns else None)
    for usage in (*other_usage(entries, branch, began), *_subagent_usage(entries, began)):
        builder.add_usage(usage)
    provider, model = details.provider_and_model(builder.messages, branch, facts.record)
    envelope = builder.finish(
        entries,
        id_,
        (naming.name or "").strip() if naming else None,
        provider=provider,
        model=model,
        created=began,
        updated=max(began, ended),
        cwd=header.cwd,
        fields=ConversationFields(pi_compactions=details.compactions(branch, facts.record)),
        extensions=["usage-metadata"],
    )
    details.count_withheld(facts, began, context)
    return envelope


def _hidden_kind(entry: Link) -> str | None:
    """Name the kind of a line that OpenClaw lacks, and that is no turn."""
    if isinstance(message := message_of(entry), UnknownMessage):
        return "system" if message.role == "system" else None
    kind = entry.type if isinstance(entry, UnknownEntry) else None
    return kind if kind in ("usage", "context_edit") else None


def _id_in(path: str) -> str:
    """Return ID from a path that ends in TIME_ID.jsonl."""
    return base_name(path).removesuffix(".jsonl").split("Z_", 1)[-1]


def _subagent_runs(entry: Link) -> list[Json]:
    result = message_of(entry)
    return _runs_in(result.details) if isinstance(result, ToolResultMessage) else []


def _runs_in(result_details: Json) -> list[Json]:
    return [run for run in _objects(result_details, "results") if run.keys() & {"usage", "agent"}]


def _objects(value: Json, name: str) -> list[Json]:
    listed = value.get(name) if isinstance(value, dict) else None
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _subagent_usage(entries: Sequence[Link], start: float) -> Iterator[OtherUsage]:
    """Yield the requests of subagents, unless the tool's result states their usage itself."""
    # A line can be in the file twice.
    for entry in {(e.id or id(e), e.timestamp): e for e in entries}.values():
        result = message_of(entry)
        if isinstance(result, ToolResultMessage) and not result.usage:
            for number, each in enumerate(_requests(_runs_in(result.details)), 1):
                written = each.get("timestamp")
                own_time = parse_time(written) if type(written) in (str, int, float) else None
                time = own_time or time_of(entry) or start
                id_ = entry.id and f"{entry.id}-{number}"
                yield request_of(each["usage"], id_, time, each.get("model"), "side")


def _requests(runs: list[Json]) -> Iterator[Json]:
    """Yield each message of the runs that has usage, or a run's sum if it lacks some of them."""
    for run in runs:
        if run.get("sessionFile"):  # That file is a conversation of its own.
            continue
        said = _objects(run, "messages")
        paid = [message for message in said if isinstance(message.get("usage"), dict)]
        total = run.get("usage")
        if isinstance(total, dict) and len(paid) < (count_of(total.get("turns")) or 1):
            cost = total.get("cost")
            yield run | {
                "usage": total if isinstance(cost, dict) else total | {"cost": {"total": cost}}
            }
        else:
            yield from paid
        for message in said:
            if not message.get("usage"):
                yield from _requests(_runs_in(message.get("details")))
