"""The mapping from a message list to .curt."""

from collections.abc import Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.messages.calls import link_calls, parsed
from curtmap.formats.messages.unknown import count_left_out_of
from curtmap.importing import building
from curtmap.importing.builder import ConversationBuilder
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
    builder = ConversationBuilder("messages-to-curt", context, start=start or 0, drop_if=None)
    for turn, own_time in zip(turns, times, strict=True):
        time = builder.time_or_previous(own_time, turn, "timestamp")
        for source in _split(turn, context):
            builder.add(source, f"{id_}-{len(builder.messages) + 1}", time)
    messages = builder.messages
    link_calls(messages)
    title = row.title or building.first_prompt(messages)
    conversation = building.conversation_of(id_, title, messages, context)
    conversation.model = row.model
    fields = ConversationFields(source_id=row.id, tools=_tools(row))
    if context.options.keep_private:
        fields.user, fields.metadata = row.user, row.metadata
        fields.safety_identifier = row.safety_identifier
    building.with_fields(conversation, fields)
    count_left_out_of(row, context)
    return builder.finish(row, conversation)


def _turns(row: Row, context: Context) -> list[Turn]:
    """The system prompt and the listed turns. Some data sets give those in both spellings."""
    listed = row.messages or row.conversations or []
    if row.messages and row.conversations:
        texts = [[t.content or t.value for t in each] for each in (listed, row.conversations)]
        for item in map(building.item_of, row.conversations):
            if texts[0] == texts[1]:
                context.set_aside("hidden", item, code="echoesDropped")
            else:
                building.set_aside_content(item, None, context)
    turns = []
    for turn in listed:
        if NON_OBJECT_ITEM in turn.extras:
            building.set_aside_content(building.item_of(turn), "messages", context)
        else:
            turns.append(turn)
    return [Turn(role="system", content=row.system), *turns] if row.system else turns


def _split(turn: Turn, context: Context) -> Iterator[Turn | ToolResult]:
    """Anthropic puts tool results in a user's message. Each is a message, before what was typed."""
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
    given = filter(None, map(parsed, (row.tools, row.functions)))
    return [tool for each in given for tool in (each if isinstance(each, list) else [each])]
