"""Choose the turns of a training line.

A result without an id answers the first open call of the latest reply with calls, since the last
prompt. If it names a tool that the reply called, it answers a call of that tool.
"""

import re

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.turns import Turn, paired_turns
from curtmap_models.curt import Conversation, Message

MOST_TOOLS = 128
_FAILED_TEXT = "[assistant turn failed before producing content]"
# Commands for the agent's program, which no model was asked to answer.
_COMMAND = re.compile(
    r"/(?:(?:clear|new|reset|exit|quit|help|status|cost|usage|stats|context|login|logout|config"
    r"|doctor|stop|undo|rewind|mcp|permissions|hooks|agents|memory|theme|models)"
    r"|(?:model|compact|compress|resume|rename|effort|think|reasoning|verbose)(?: .*)?)"
)
# In a data set, such a prompt is somebody's example.
_DATA_SETS = ("messages", "wildchat")


def without_housekeeping(conversation: Conversation, context: Context) -> list[Message]:
    """Leave out failed replies, and housekeeping commands with the program's answers to them."""
    kept: list[Message] = []
    awaits_reply = follows_command = False
    has_commands = fields.source_format(conversation) not in _DATA_SETS
    for message in conversation.messages:
        is_prompt, has_calls = message.role == "user", bool(fields.tool_calls(message))
        if is_prompt:
            follows_command = has_commands and bool(_COMMAND.fullmatch(message.content.strip()))
        elif has_calls:
            follows_command = False
        # A command that is typed during a reply does not end that reply.
        is_junk = follows_command and (is_prompt or message.role == "system" or not awaits_reply)
        if is_junk or (message.role == "assistant" and not has_calls and _has_failed(message)):
            context.note("housekeepingDropped", name=message.role)
            continue
        kept.append(message)
        if message.role != "system":
            awaits_reply = message.role != "assistant" or has_calls
    return kept


def _has_failed(reply: Message) -> bool:
    is_made_up = reply.model == "<synthetic>" or reply.content.strip() == _FAILED_TEXT
    return is_made_up or reply.stop_reason == "error" or fields.is_error(reply)


def turns_of(messages: list[Message], context: Context) -> list[Turn]:
    """Return the turns of a valid line, or none if there is no reply to train on."""
    turns = paired_turns(messages, context)
    # A conversation that stops at a call is an example of making that call, so it needs no result.
    for turn in turns[:-1]:
        context.note("callsDropped", sum(not call.results for call in turn.calls))
        turn.calls = [call for call in turn.calls if call.results]
    tools = list(dict.fromkeys(call.tool for turn in turns for call in turn.calls))
    surplus = set(tools[MOST_TOOLS:])
    for turn in turns if surplus else ():
        context.note("tooManyTools", sum(call.tool in surplus for call in turn.calls))
        turn.calls = [call for call in turn.calls if call.tool not in surplus]
    return _trimmed([turn for turn in turns if turn.pieces or turn.calls], context)


def _trimmed(turns: list[Turn], context: Context) -> list[Turn]:
    """Trim what validators refuse: opening calls, replies alone, and all after the last reply."""
    start = next((at for at, turn in enumerate(turns) if not turn.calls), len(turns))
    end = max((at + 1 for at, turn in enumerate(turns) if turn.role == "assistant"), default=0)
    if all(turn.role == "assistant" for turn in turns[start:end]):
        start = end = 0
    kept, trimmed = turns[start:end], turns[:start] + turns[end:]
    for turn in trimmed:
        context.note("messagesTrimmed", turn.message_count, turn.role)
    for turn in trimmed + kept[-1:]:
        for call in turn.calls:
            context.note("messagesTrimmed", len(call.results), "tool")
            call.name, call.results = call.tool, []
    return kept
