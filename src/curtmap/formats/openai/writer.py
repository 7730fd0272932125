"""One training example a line, in OpenAI's chat format."""

import json
import re
from itertools import accumulate, count
from tempfile import TemporaryFile
from typing import IO

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.losses import count_dropped, count_dropped_ids, without_surrogates
from curtmap.conversation.turns import (
    Call,
    Piece,
    Turn,
    as_object,
    pieces_of,
    valid_names,
    weight_of,
)
from curtmap.formats.openai.turns import MOST_TOOLS, turns_of, without_housekeeping
from curtmap.wire.fates import is_ill_typed
from curtmap.wire.values import Json
from curtmap.wire.writing import as_line, dumps
from curtmap.writing import Bundle, Writer
from curtmap_models.curt import Envelope, Message

_OUR_LINE = re.compile(rb'\{"messages":\[\{"role":"\w+","content":["\[]')
_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_NO_PARAMETERS = {"type": "object", "properties": {}}
_MEMBERS_USED = (
    *("toolCalls", "tool_calls", "toolCallId", "tool_call_id", "toolName", "tool_name"),
    *("kind", "images", "weight"),
)


class _EachOnce:
    """Holds the lines back, since a later input may have more of the same conversation.

    Two lines are one conversation if they have one id, and one begins with the other's messages.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._spool = stream, TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._spans: list[tuple[int, int]] = []
        self._line_ending_at: dict[int, int] = {}
        self._beginnings: set[int] = set()

    def write(self, data: bytes, conversation_id: str) -> bool:
        texts = (json.dumps(message) for message in json.loads(data)["messages"])
        _, *beginnings = accumulate(texts, lambda *both: hash(both), initial=hash(conversation_id))
        if beginnings[-1] in self._beginnings:
            return False
        self._beginnings.update(beginnings)
        shorter = [self._line_ending_at.pop(b) for b in beginnings if b in self._line_ending_at]
        line = shorter[0] if shorter else len(self._spans)
        self._spans[line : line + 1] = [(self._spool.tell(), self._spool.write(data))]
        self._line_ending_at[beginnings[-1]] = line
        return not shorter

    def close(self) -> None:
        with self._spool:
            for start, size in self._spans:
                self._spool.seek(start)
                self._stream.write(self._spool.read(size))


class OpenAIWriter(Writer):
    name = "openai"
    extensions = (".jsonl",)
    bundle = Bundle(
        "openai.jsonl", is_ours=lambda start: bool(_OUR_LINE.match(start)), packer=_EachOnce
    )

    def write(self, curt: Envelope, context: Context) -> bytes:
        messages = curt.conversation.messages
        count_dropped(curt, messages, _MEMBERS_USED, context, conversation_fields=("tools",))
        for message in messages:
            context.note("extrasDropped", _has_unusable_weight(message), "weight")
            for name in fields.unread_call_members(message):
                context.note("extrasDropped", name=name)
        if not (turns := turns_of(without_housekeeping(curt.conversation, context), context)):
            return b""
        count_dropped_ids(messages, context)
        own_tools = fields.offered_tools(curt.conversation)
        named = {"id": curt.conversation.id} if context.options.with_ids else {}
        return as_line(without_surrogates(dumps(_line(turns, own_tools, context) | named), context))


def _line(turns: list[Turn], own_tools: list[Json], context: Context) -> Json:
    names = valid_names((call.tool for turn in turns for call in turn.calls), context)
    # Nine letters or digits are the only ids that every consumer accepts.
    ids = (f"c{number:08}" for number in count(1))
    messages = []
    for turn in turns:
        message = {"role": turn.role, "content": _content(turn.pieces)}
        calls = [(next(ids), call) for call in turn.calls]
        if calls:
            message["tool_calls"] = [_call(id_, names[c.tool], c, context) for id_, c in calls]
        if turn.weight is not None:
            message["weight"] = turn.weight
        messages += [message, *(_result(id_, call, context) for id_, call in calls if call.results)]
    tools = _definitions(names, own_tools, context)
    return {"messages": messages} | ({"tools": tools} if tools else {})


def _content(pieces: list[Piece]) -> Json:
    """Return a string, or a list of parts if there is an image."""
    if not any(piece.is_image for piece in pieces):
        return "\n\n".join(piece.value for piece in pieces)
    return [
        {"type": "image_url", "image_url": {"url": value}}
        if is_image
        else {"type": "text", "text": value}
        for value, is_image in pieces
    ]


def _call(id_: str, name: str, call: Call, context: Context) -> Json:
    arguments = as_object(call.arguments, context)
    spelled = arguments if context.options.arguments == "object" else dumps(arguments)
    context.note("droppedFields", bool(call.id), "toolCallId")
    return {"id": id_, "type": "function", "function": {"name": name, "arguments": spelled}}


def _result(id_: str, call: Call, context: Context) -> Json:
    pieces = [piece for result in call.results for piece in pieces_of(result, context)]
    return {"role": "tool", "tool_call_id": id_, "content": _content(pieces)}


def _definitions(names: dict[str, str], given: list[Json], context: Context) -> list[Json]:
    """Return the given definitions, and a stub for each called tool that has none.

    `names` has the valid name of each tool that is called.
    """
    own: dict[str, Json] = {}
    for tool in given:
        function = _function_of(tool)
        name = function and names.get(function["name"], function["name"])
        if name and name not in own and _TOOL_NAME.fullmatch(name):
            own[name] = function | {"name": name}
        else:
            context.note("extrasDropped", name="tools")
    called = set(names.values())
    for name in [name for name in own if name not in called][MOST_TOOLS - len(called) :]:
        context.note("extrasDropped", name="tools")
        del own[name]
    stubs = [
        {"name": name, "parameters": _NO_PARAMETERS} for name in names.values() if name not in own
    ]
    context.note("toolsMadeUp", len(stubs))
    return [{"type": "function", "function": function} for function in (*own.values(), *stubs)]


def _function_of(tool: Json) -> Json:
    """Return the function in an OpenAI or Anthropic definition. A built-in tool has none."""
    function = tool.get("function", tool) if isinstance(tool, dict) else None
    if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
        return None
    parameters = function.get("parameters") or function.get("input_schema") or _NO_PARAMETERS
    if not isinstance(parameters, dict) or function.get("type") not in (None, "function", "custom"):
        return None
    optional = {"description": str, "strict": bool}
    kept = {key: function[key] for key in optional if isinstance(function.get(key), optional[key])}
    return {"name": function["name"], **kept, "parameters": parameters}


def _has_unusable_weight(message: Message) -> bool:
    added = additions_of(message)
    has_weight = added.weight is not None or is_ill_typed(added, "weight")
    return has_weight and weight_of(message) is None


WRITER = OpenAIWriter()
