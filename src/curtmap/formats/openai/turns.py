"""Choose the turns of a training line."""

from collections.abc import Iterable

from curtmap.context import Context
from curtmap.conversation.turns import Call, Turn, paired_turns
from curtmap.formats.openai.tools import MOST_TOOLS
from curtmap_models.curt import Message


def turns_of(messages: list[Message], context: Context) -> list[Turn]:
    """Return the turns of a valid line, or none if there is no reply to train on."""
    turns = paired_turns(messages, context)
    # A conversation that stops at a call is an example of making that call, so it needs no result.
    for turn in turns[:-1]:
        context.note("callsDropped", sum(not call.results for call in turn.calls))
        turn.calls = [call for call in turn.calls if call.results]
    _limit_tools(turns, context)
    return _trimmed([turn for turn in turns if turn.pieces or turn.calls], context)


def _limit_tools(turns: list[Turn], context: Context) -> None:
    tools = list(dict.fromkeys(call.tool for turn in turns for call in turn.calls))
    if surplus := set(tools[MOST_TOOLS:]):
        for turn in turns:
            context.note("tooManyTools", sum(call.tool in surplus for call in turn.calls))
            turn.calls = [call for call in turn.calls if call.tool not in surplus]


def _trimmed(turns: list[Turn], context: Context) -> list[Turn]:
    """Trim what validators refuse: opening calls, replies alone, and all after the last reply."""
    start = next((at for at, turn in enumerate(turns) if not turn.calls), len(turns))
    end = max((at + 1 for at, turn in enumerate(turns) if turn.role == "assistant"), default=0)
    if all(turn.role == "assistant" for turn in turns[start:end]):
        start = end = 0
    kept, trimmed = turns[start:end], turns[:start] + turns[end:]
    for turn in trimmed:
        context.note("messagesTrimmed", turn.message_count, turn.role)
    _trim_results((call for turn in trimmed + kept[-1:] for call in turn.calls), context)
    return kept


def _trim_results(calls: Iterable[Call], context: Context) -> None:
    for call in calls:
        context.note("messagesTrimmed", len(call.results), "tool")
        call.name, call.results = call.tool, []
