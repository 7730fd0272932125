"""Tool calls in their several spellings, and the links between calls and results."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count

from curtmap.importing.content import Content, decoded_container
from curtmap.importing.set_aside import item_of, set_aside_content
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import structure
from curtmap_models.curt import Message, ToolCall
from curtmap_models.messages import Call, Function


def add_calls(calls: list[Function], content: Content) -> None:
    context = content.context
    for call in calls:
        id_, function = None, call
        if isinstance(call, Call):
            id_, function = call.id, call.function or call.custom or call
        if function is not call:
            count_left_out(call, context)
        is_free_form = function.arguments is None
        arguments = function.input if is_free_form else function.arguments
        if arguments is None and function.extras:
            set_aside_content(item_of(call), "tool_calls", context)
        count_left_out(function, context)
        if id_ or function.name or arguments is not None:
            content.add_call(id_, function.name, arguments, is_free_form=is_free_form)


def calls_in_text(text: str) -> list[Function]:
    """Read the calls in ShareGPT's `function_call` text. Other text stands as the arguments."""
    value = decoded_container(text)
    listed = value if isinstance(value, list) else [value]
    if all(isinstance(call, dict) and ("name" in call or "function" in call) for call in listed):
        return [structure(call, Call) for call in listed]
    return [Function(arguments=text)]


def link_calls(messages: list[Message]) -> None:
    """Give each call an id, and each result the id and name of its call."""
    taken = {m.tool_call_id for m in messages} | {
        c.id for m in messages for c in m.tool_calls or ()
    }
    new_ids = (id_ for number in count(1) if (id_ := f"call_{number}") not in taken)
    calls: list[ToolCall] = []
    results: list[Message] = []
    for message in messages:
        if message.role == "tool":
            results.append(message)
            continue
        # A call that was left without a result must not take that of a later call.
        if results or message.role == "user":
            _pair(calls, results, new_ids)
            calls, results = [], []
        calls += message.tool_calls or ()
    _pair(calls, results, new_ids)


def _pair(calls: list[ToolCall], results: list[Message], new_ids: Iterator[str]) -> None:
    """Pair by id. Where one side has no id, pair by the tool's name if it is given, and order."""
    by_id = {call.id: call for call in calls if call.id}
    answered = {result.tool_call_id for result in results if result.tool_call_id}
    # Each call waits under its name, and under None for a result that names no tool.
    waiting: dict[str | None, deque[ToolCall]] = defaultdict(deque)
    for call in calls:
        for name in {call.name, None}:
            waiting[name].append(call)
    for result in results:
        found = by_id.get(result.tool_call_id or "")
        queue = waiting.get(result.tool_name, waiting[None])
        while queue and queue[0].id in answered:
            queue.popleft()
        if not found and queue and not (result.tool_call_id and queue[0].id):
            found = queue.popleft()
            found.id = result.tool_call_id = found.id or result.tool_call_id or next(new_ids)
            answered.add(found.id)
        if found:
            result.tool_name = result.tool_name or found.name
    for call in calls:
        call.id = call.id or next(new_ids)
