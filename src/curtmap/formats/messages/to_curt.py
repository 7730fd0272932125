"""The mapping from a message list to .curt."""

from collections.abc import Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.messages.calls import link_calls
from curtmap.formats.messages.messages import count_left_out_of
from curtmap.importing.builder import ConversationBuilder
from curtmap.importing.content import decoded_container
from curtmap.importing.set_aside import item_of, set_aside_content
from curtmap.wire.compiled import NON_OBJECT_ITEM
from curtmap.wire.times import parse_seconds
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.messages import ConversationFields, Row, ToolResult, Turn

# As seconds this is in the year 5138, and as milliseconds in 1973.
_LEAST_MILLISECONDS = 10**11


def row_to_curt(row: Row, id_: str, context: Context) -> Envelope:
    """Map a row. Empty turns are kept, so that the lines of `curtmap jsonl` read back whole."""
    turns = _turns(row, context)
    times = list(map(_time, turns))
    start = next((time for time in times if time is not None), None)
    context.note("timesMissing", start is None)
    builder = ConversationBuilder("messages", context, start=start or 0, drop_if=None)
    for turn, own_time in zip(turns, times, strict=True):
        time = builder.time_or_previous(own_time, turn, "timestamp")
        for source in _split(turn, context):
            builder.add(source, f"{id_}-{len(builder.messages) + 1}", time)
    link_calls(builder.messages)
    fields = ConversationFields(source_id=row.id, tools=_tools(row))
    if context.options.keep_private:
        fields.user, fields.metadata = row.user, row.metadata
        fields.safety_identifier = row.safety_identifier
    envelope = builder.finish(row, id_, row.title, model=row.model, fields=fields)
    count_left_out_of(row, context)
    return envelope


def _turns(row: Row, context: Context) -> list[Turn]:
    """Return the system prompt and the turns, which some data sets list in both spellings."""
    listed = row.messages or row.conversations or []
    if row.messages and row.conversations:
        texts = [[t.content or t.value for t in each] for each in (listed, row.conversations)]
        for item in map(item_of, row.conversations):
            if texts[0] == texts[1]:
                context.set_aside("hidden", item, code="echoesDropped")
            else:
                set_aside_content(item, None, context)
    turns = []
    for turn in listed:
        if NON_OBJECT_ITEM in turn.extras:
            set_aside_content(item_of(turn), "messages", context)
        else:
            turns.append(turn)
    return [Turn(role="system", content=row.system), *turns] if row.system else turns


def _split(turn: Turn, context: Context) -> Iterator[Turn | ToolResult]:
    """Split off the tool results that Anthropic puts in a message. They go before a prompt."""
    blocks = turn.content if isinstance(turn.content, list) else []
    results = [block for block in blocks if isinstance(block, ToolResult)]
    if not results:
        yield turn
        return
    rest = evolve(turn, content=[block for block in blocks if not isinstance(block, ToolResult)])
    if (turn.role or "").lower() == "assistant":  # It has the calls too, which come first.
        yield rest
        yield from results
    elif rest.content:
        yield from results
        yield rest
    else:
        yield from results
        count_left_out_of(rest, context)


def _time(turn: Turn) -> int | None:
    time = turn.timestamp
    if isinstance(time, int | float) and _LEAST_MILLISECONDS <= time < _LEAST_MILLISECONDS * 1000:
        time /= 1000
    return parse_seconds(time)


def _tools(row: Row) -> list[Json]:
    given = filter(None, map(decoded_container, (row.tools, row.functions)))
    return [tool for each in given for tool in (each if isinstance(each, list) else [each])]
