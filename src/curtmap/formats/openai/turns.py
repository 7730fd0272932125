"""Arrange messages as a training line needs them: each reply is followed by its results."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from attrs import define, field

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.fields import IMAGE_URI
from curtmap.formats.openai.tools import MOST_TOOLS
from curtmap.wire.values import Json
from curtmap_models.curt import Message

# An image is on a line of its own. A data URI within a line, as in a style sheet, is text.
_IMAGE_LINE = re.compile(
    rf"^(?:({IMAGE_URI.pattern})|!\[([^\[\]\n]*)\]\(({IMAGE_URI.pattern})\))[ \r]*$", re.MULTILINE
)
_ACCEPTED_IMAGES = tuple(f"data:image/{kind};" for kind in ("png", "jpeg", "webp", "gif"))


class Piece(NamedTuple):
    value: str
    is_image: bool = False


@define
class Call:
    id: str | None
    name: str | None
    arguments: Json
    results: list[Message] = field(factory=list)

    @property
    def tool(self) -> str:
        """The tool's name. Some programs record it only with the result."""
        names = filter(None, map(fields.tool_name, self.results))
        return self.name or next(names, "")


@define
class Turn:
    """One message of the line. A result is not a turn, and belongs to its call."""

    role: str
    pieces: list[Piece]
    calls: list[Call]
    weight: int | None = None
    message_count: int = 1


def turns_of(messages: list[Message], context: Context) -> list[Turn]:
    """Return the turns of a valid line, or none if there is no reply to train on."""
    turns = _paired_turns(messages, context)
    # A conversation that stops at a call is an example of making that call, so it needs no result.
    for turn in turns[:-1]:
        context.note("callsDropped", sum(not call.results for call in turn.calls))
        turn.calls = [call for call in turn.calls if call.results]
    _limit_tools(turns, context)
    return _trimmed([turn for turn in turns if turn.pieces or turn.calls], context)


def weight_of(message: Message) -> int | None:
    """Return a reply's weight, if it is 0 or 1. A reply with 0 is not trained on."""
    weight = additions_of(message).weight
    return int(weight) if message.role == "assistant" and weight in (0, 1) else None


def pieces_of(message: Message, context: Context) -> list[Piece]:
    """Split a message into text and images. Only a prompt keeps images, and blank text goes."""
    pieces = _split(message.content)
    for image in fields.listed_images(message):
        if fields.is_inline_image(image):
            pieces.append(Piece(image, is_image=True))
        else:
            context.note("imagesDropped", name=message.role)
    kept = []
    for piece in pieces:
        is_accepted = message.role == "user" and piece.value.startswith(_ACCEPTED_IMAGES)
        if piece.is_image and not is_accepted:
            context.note("imagesDropped", name=message.role)
        elif piece.value.strip() or (piece.value and message.role == "tool"):
            kept.append(piece)
    return kept


def _split(content: str) -> list[Piece]:
    if "data:image/" not in content:
        return [Piece(content)]
    pieces, position = [], 0
    for match in _IMAGE_LINE.finditer(content):
        bare, description, linked = match.groups()
        before = content[position : match.start()].strip("\r\n")
        pieces += [Piece(before), Piece(description or ""), Piece(bare or linked, is_image=True)]
        position = match.end()
    return [*pieces, Piece(content[position:].lstrip("\r\n") if pieces else content)]


def _paired_turns(messages: list[Message], context: Context) -> list[Turn]:
    turns: list[Turn] = []
    pairing = _Pairing(context)
    may_join = False
    for message in messages:
        if message.role == "tool":
            pairing.add_result(message)
            may_join = False
        elif message.role == "system" and turns and turns[-1].role != "system":
            context.note("messagesDropped", name="system")
        elif (turn := _turn_for(message, context)) is None:
            context.note("emptyDropped")
            may_join = may_join and message.role != "user"
        else:
            if may_join and _continues(turns[-1], turn):
                turns[-1].pieces += turn.pieces
                turns[-1].calls += turn.calls
                turns[-1].message_count += 1
                context.note("messagesJoined", name=turn.role)
            else:
                turns.append(turn)
            pairing.add_calls(turn.calls, turns[-1])
            may_join = True
    pairing.pair_by_order()
    return turns


def _turn_for(message: Message, context: Context) -> Turn | None:
    pieces = pieces_of(message, context)
    calls = [Call(*call) for call in fields.tool_calls(message)]
    if message.role != "assistant":
        context.note("callsDropped", len(calls), message.role)
        calls = []
    return Turn(message.role, pieces, calls, weight_of(message)) if pieces or calls else None


def _continues(earlier: Turn, later: Turn) -> bool:
    is_alike = (earlier.role, earlier.weight) == (later.role, later.weight)
    return is_alike and (later.role == "system" or bool(later.calls))


class _Pairing:
    """Gives each result to its call: by id, or else by order among the latest reply's calls."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_id: dict[str, tuple[Turn, deque[Call]]] = {}
        self._latest_turn: Turn | None = None
        # The calls of each reply, with the results after it that no id has placed.
        self._unplaced: list[tuple[list[Call], list[Message]]] = [([], [])]

    def add_calls(self, calls: list[Call], turn: Turn) -> None:
        if (calls or turn.role == "user") and self._unplaced[-1][0] is not turn.calls:
            self._unplaced.append((turn.calls, []))
        self._latest_turn = turn
        for call in calls:
            if call.id:
                # Some programs number the calls of every reply from 0, so the latest use counts.
                if call.id not in self._by_id or self._by_id[call.id][0] is not turn:
                    self._by_id[call.id] = turn, deque()
                self._by_id[call.id][1].append(call)

    def add_result(self, result: Message) -> None:
        known = self._by_id.get(fields.answered_call(result) or "")
        if known is None:
            self._unplaced[-1][1].append(result)
            return
        turn, calls = known
        call = calls.popleft() if len(calls) > 1 else calls[0]
        self._context.note("messagesJoined", bool(call.results), "tool")
        self._context.note("resultsMoved", turn is not self._latest_turn)
        call.results.append(result)

    def pair_by_order(self) -> None:
        """Pair the remaining results. Call this last, as a later result may name a call by id."""
        for calls, results in self._unplaced:
            if results:
                self._context.note("resultsDropped", _pair_by_order(calls, results))


def _pair_by_order(calls: list[Call], results: list[Message]) -> int:
    """Give each result the next call, of its own tool if possible. Return how many got none."""
    waiting, without_id = deque(calls), deque(call for call in calls if not call.id)
    by_name: dict[str | None, deque[Call]] = defaultdict(deque)
    for call in calls:
        by_name[call.name].append(call)
    strays = 0
    for result in results:
        name = fields.tool_name(result)
        if fields.answered_call(result):  # Its id is unknown, so a call that has one is not its.
            candidates = without_id
        else:
            candidates = by_name[name] if name and name in by_name else waiting
        while candidates and candidates[0].results:
            candidates.popleft()
        if candidates:
            candidates[0].results.append(result)
        else:
            strays += 1
    return strays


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
