"""Give each tool call its one result. The log has it in the call, in a `user` message, or both."""

from collections import defaultdict, deque
from collections.abc import Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.gemini_cli.messages import as_parts, with_nested
from curtmap.importing.set_aside import count_if_ill_typed
from curtmap.wire.fates import count_left_out
from curtmap.wire.writing import as_text
from curtmap_models.gemini_cli import Call, FunctionResponse, Part, Record

# The id of a `tool` message, and a call that holds only its own result.
Answer = tuple[str, Call]


def calls_of(reply: Record, reply_id: str) -> list[Call]:
    """Return a reply's calls, each with an id. A rewritten reply has them only among its parts."""
    calls = list(reply.tool_calls or ())
    ids, names = {call.id for call in calls}, {call.name for call in calls}
    for call in filter(None, (part.function_call for part in as_parts(reply.content))):
        if call.id not in ids if call.id else call.name not in names:
            calls.append(Call(id=call.id, name=call.name, args=call.args))
    return [
        call if call.id else evolve(call, id=f"{reply_id}-call-{number}")
        for number, call in enumerate(calls, 1)
    ]


class Results:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_id: dict[str | None, Answer] = {}
        self._by_name: dict[str | None, deque[Answer]] = defaultdict(deque)

    def of_reply(self, calls: list[Call], reply_id: str) -> Iterator[Answer]:
        ids = {call.id for call in calls}
        self._by_name.clear()
        for number, call in enumerate(calls, 1):
            count_left_out(call, self._context)
            count_if_ill_typed(call, "result", self._context)
            # The calls of one reply may each hold the results of all.
            own = [
                part
                for response, parts in _by_response(as_parts(call.result))
                if not response or response.id == call.id or response.id not in ids
                for part in parts
            ]
            result = evolve(call, result=own or _displayed(call))
            if own:
                self._context.note("droppedFields", bool(call.result_display), "resultDisplay")
            answer = self._by_id[call.id] = f"{reply_id}-tool-{number}", result
            self._by_name[call.name].append(answer)
            if result.result:
                yield answer

    def of_user_message(self, record: Record, record_id: str) -> tuple[list[Answer], list[Part]]:
        """Return the results that no call has yet, and the parts that belong to no result."""
        answers, rest = [], []
        for number, (response, parts) in enumerate(_by_response(as_parts(record.content)), 1):
            if not response:
                rest += parts
                continue
            unknown = Call(id=response.id or response.name or "", name=response.name)
            message_id, call = self._answer_to(response) or (f"{record_id}-tool-{number}", unknown)
            if held := as_parts(call.result):
                self._context.note("echoesDropped", name="functionResponse")
                seen = set(map(_identity, held))
                rest += [part for part in parts[1:] if _identity(part) not in seen]
            else:
                own = [parts[0], *(part for part in parts[1:] if part.text is None)]
                rest += [part for part in parts[1:] if part.text is not None]
                call = evolve(call, result=own, timestamp=record.timestamp)
                self._by_id[call.id] = message_id, call
                answers.append((message_id, call))
        return answers, rest

    def has_file(self, file: Part) -> bool:
        """Whether a call's result holds this file. The latest calls are searched first."""
        results = (as_parts(call.result) for _, call in reversed(self._by_id.values()))
        return any(p.inline_data == file.inline_data for r in results for p in with_nested(r))

    def _answer_to(self, response: FunctionResponse) -> Answer | None:
        """Find the call of a response: by its id, or else the next call of its name."""
        if response.id:
            return self._by_id.get(response.id)
        waiting = self._by_name.get(response.name)
        return waiting.popleft() if waiting else None


def _displayed(call: Call) -> list[Part]:
    """Return what the terminal showed, for a call that ended without a result for the model."""
    shown = call.result_display
    if not shown or call.status not in ("success", "error", "cancelled"):
        return []
    return [Part(text=as_text(shown))]


def _identity(part: Part) -> str:
    return part.text or (part.inline_data and part.inline_data.data) or repr(part.extras)


def _by_response(parts: list[Part]) -> list[tuple[FunctionResponse | None, list[Part]]]:
    """Cut before each response, since the files that a tool read come after its response."""
    groups: list[tuple[FunctionResponse | None, list[Part]]] = []
    for part in parts:
        if part.function_response or not groups:
            groups.append((part.function_response, []))
        groups[-1][1].append(part)
    return groups
