"""One training example a line, in OpenAI's chat format."""

import re
from collections.abc import Iterator
from itertools import count

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.losses import count_dropped, without_surrogates
from curtmap.formats.openai.content import content_of, pieces_of
from curtmap.formats.openai.tools import as_object, definitions, valid_names
from curtmap.formats.openai.turns import Call, Turn, turns_of, weight_of
from curtmap.interfaces import Bundle, Writer
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import as_line, dumps
from curtmap_models.curt import Envelope, Message

_OUR_LINE = re.compile(rb'\{"messages":\[\{"role":"\w+","content":["\[]')
_CALL_LISTS = ("toolCalls", "tool_calls")
_MEMBERS_USED = (
    *(*_CALL_LISTS, "toolCallId", "tool_call_id", "toolName", "tool_name"),
    *("kind", "images", "weight"),
)


class OpenAIWriter(Writer):
    name = "openai"
    extensions = (".jsonl",)
    bundle = Bundle("openai.jsonl", is_ours=lambda start: bool(_OUR_LINE.match(start)))

    def write(self, curt: Envelope, context: Context) -> bytes:
        messages = curt.conversation.messages
        others = dict(curt.conversation.extras)
        own_tools = others.pop("tools", None)
        rest = evolve(curt, conversation=evolve(curt.conversation, extras=others))
        count_dropped(rest, messages, _MEMBERS_USED, context)
        for message in messages:
            for name in _unused_members(message):
                context.note("extrasDropped", name=name)
        if not (turns := turns_of(messages, context)):
            return b""
        for name in ("title", "id", "timestamp"):
            context.note("droppedFields", 1 if name == "title" else len(messages) + 1, name)
        return as_line(without_surrogates(dumps(_line(turns, own_tools, context)), context))


def _line(turns: list[Turn], own_tools: Json, context: Context) -> Json:
    names = valid_names((call.tool for turn in turns for call in turn.calls), context)
    # Nine letters or digits are the only ids that every consumer accepts.
    ids = (f"c{number:08}" for number in count(1))
    messages = []
    for turn in turns:
        message = {"role": turn.role, "content": content_of(turn.pieces)}
        calls = [(next(ids), call) for call in turn.calls]
        if calls:
            message["tool_calls"] = [_call(id_, names[c.tool], c, context) for id_, c in calls]
        if turn.weight is not None:
            message["weight"] = turn.weight
        messages += [message, *(_result(id_, call, context) for id_, call in calls if call.results)]
    tools = definitions(names, own_tools, context)
    return {"messages": messages} | ({"tools": tools} if tools else {})


def _call(id_: str, name: str, call: Call, context: Context) -> Json:
    arguments = as_object(call.arguments, context)
    spelled = arguments if context.options.arguments == "object" else dumps(arguments)
    context.note("droppedFields", bool(call.id), "toolCallId")
    return {"id": id_, "type": "function", "function": {"name": name, "arguments": spelled}}


def _result(id_: str, call: Call, context: Context) -> Json:
    pieces = [piece for result in call.results for piece in pieces_of(result, context)]
    return {"role": "tool", "tool_call_id": id_, "content": content_of(pieces)}


def _unused_members(message: Message) -> Iterator[str]:
    """What is left out of the members that are used: odd values, and the rest of each call."""
    extras = message.extras
    if extras.get("weight") is not None and weight_of(message) is None:
        yield "weight"
    if extras.get("toolCalls"):  # It is among the extras only if it is ill-typed.
        yield "toolCalls"
    calls = unstructure(message.tool_calls) or extras.get("tool_calls") or []
    if not isinstance(calls, list) or (extras.get("tool_calls") or calls) != calls:
        yield "tool_calls"
    for call in calls if isinstance(calls, list) else ():
        yield from _unused_call_members(call) if isinstance(call, dict) else ["tool_calls"]


def _unused_call_members(call: dict[str, Json]) -> Iterator[str]:
    function = call
    if isinstance(call.get("function"), dict):
        function = call["function"]
        yield from (name for name in call if name not in ("id", "type", "function"))
    used = ("id", "type", "name", "arguments" if "arguments" in function else "args")
    yield from (name for name in function if name not in used)


WRITER = OpenAIWriter()
