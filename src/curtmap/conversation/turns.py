"""Arrange messages as a model's provider needs them: each reply is followed by its results."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from attrs import define, field

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.fields import IMAGE_URI
from curtmap.wire.reading import decoded_object
from curtmap.wire.values import MAX_DEPTH, Json
from curtmap_models.curt import Message

# An image is on a line of its own. A data URI within a line, as in a style sheet, is text.
_IMAGE_LINE = re.compile(
    rf"^(?:({IMAGE_URI.pattern})|!\[([^\[\]\n]*)\]\(({IMAGE_URI.pattern})\))[ \r]*$", re.MULTILINE
)
_ACCEPTED_IMAGES = tuple(f"data:image/{kind};" for kind in ("png", "jpeg", "webp", "gif"))
_LONGEST_NAME = 64
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_LEVELS_AROUND_ARGUMENTS = 6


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
    """One message for a model. A result is not a turn, and belongs to its call."""

    role: str
    pieces: list[Piece]
    calls: list[Call]
    source: Message | None = None
    """The first message that it was made from."""
    weight: int | None = None
    message_count: int = 1


def weight_of(message: Message) -> int | None:
    """Return a reply's weight, if it is 0 or 1. A reply with 0 is not trained on."""
    weight = additions_of(message).weight
    return int(weight) if message.role == "assistant" and weight in (0, 1) else None


def pieces_of(message: Message, context: Context, with_images: str = "user") -> list[Piece]:
    """Split a message into text and images. Only one role keeps images, and blank text goes."""
    pieces = _split(message.content)
    for image in fields.listed_images(message):
        if fields.is_inline_image(image):
            pieces.append(Piece(image, is_image=True))
        else:
            context.note("imagesDropped", name=message.role)
    kept = []
    for piece in pieces:
        is_accepted = message.role == with_images and piece.value.startswith(_ACCEPTED_IMAGES)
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


def paired_turns(
    messages: list[Message], context: Context, *, keeps_system: bool = False
) -> list[Turn]:
    """Give each call its results. A system message stays only at the start, or if asked."""
    turns: list[Turn] = []
    pairing = _Pairing(context)
    may_join = False
    for message in messages:
        if message.role == "tool":
            pairing.add_result(message)
            may_join = False
        elif message.role == "system" and not keeps_system and turns and turns[-1].role != "system":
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
    return (
        Turn(message.role, pieces, calls, message, weight_of(message)) if pieces or calls else None
    )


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


def valid_names(tools: Iterable[str], context: Context) -> dict[str, str]:
    """Give each tool a valid name. Different tools stay different, and a valid name stays."""
    names = {tool: _NOT_IN_A_NAME.sub("_", tool)[:_LONGEST_NAME] or "unnamed" for tool in tools}
    taken = {tool for tool, name in names.items() if tool == name}
    for tool, stem in names.items():
        if tool != stem:
            number = 1
            while names[tool] in taken:
                number += 1
                suffix = f"_{number}"
                names[tool] = stem[: _LONGEST_NAME - len(suffix)] + suffix
            taken.add(names[tool])
            context.note("toolsRenamed")
    return names


def as_object(arguments: Json, context: Context) -> dict[str, Json]:
    """Return the arguments as an object. Anything else, such as a patch, becomes its `input`."""
    if arguments is None or arguments == "":
        return {}
    arguments = decoded_object(arguments, MAX_DEPTH - _LEVELS_AROUND_ARGUMENTS)
    if isinstance(arguments, dict):
        return arguments
    context.note("argumentsWrapped")
    return {"input": arguments}
