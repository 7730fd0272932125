"""Turn a conversation into a history that an agent can send to a hosted model as it is."""

from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from attrs import define, field

from curtmap.context import Context
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.losses import count_dropped
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.conversation.turns import Piece, as_object, paired_turns, pieces_of, valid_names
from curtmap.wire.hooks import count_members
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import CopiedFrom, Envelope, Message

_USED = (
    *("toolCalls", "tool_calls", "toolCallId", "tool_call_id", "toolName", "tool_name"),
    *("kind", "images", "isError", "copiedFrom"),
)
_BOOKKEEPING = ("model", "provider", "usage", "tokens", "cost", "stopReason")
_LARGEST_IMAGE = 5 * 1024 * 1024  # Anthropic's limit, in base64.
_IMAGE_CHARS = 6000  # About as many tokens as a large image takes.
_SHORT_RESULT = 300
_CUT = "\n[Shortened to fit.]\n"
_NOTE = "[curtmap shortened this conversation to fit: {}.]"
_ROOM_FOR_NOTE = 200


@define
class Result:
    """A call, with its one result."""

    id: str
    tool: str
    arguments: dict[str, Json]
    pieces: list[Piece]
    is_error: bool
    original: CopiedFrom


@define
class Said:
    """A prompt, a system turn, or a reply with its calls."""

    role: str
    pieces: list[Piece]
    original: CopiedFrom | None = None
    calls: list[Result] = field(factory=list)


class Session(NamedTuple):
    id: str
    title: str
    cwd: str
    time: datetime
    history: list[Said]

    @property
    def timestamp(self) -> str:
        return self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def history_of(curt: Envelope, max_chars: int, context: Context) -> list[Said]:
    """Return the turns to send, or none if there is neither a prompt nor a reply."""
    messages = curt.conversation.messages
    _count_unused(curt, context)

    def original(message: Message | None) -> CopiedFrom:
        assert message
        earlier = additions_of(message).copied_from
        if earlier and earlier.message_id:  # Only the first of a line of copies counts.
            return CopiedFrom(
                conversation_id=earlier.conversation_id, message_id=earlier.message_id
            )
        id_ = curt.conversation.id.removesuffix(SHARED_SUFFIX)
        return CopiedFrom(conversation_id=id_, message_id=message.id)

    turns = paired_turns(messages, context, keeps_system=True)
    names = valid_names((call.tool for turn in turns for call in turn.calls), context)
    history = []
    for turn in turns:
        said = Said(turn.role, _sendable(turn.pieces, context), original(turn.source))
        for call in turn.calls:
            pieces = [piece for r in call.results for piece in pieces_of(r, context, "tool")]
            context.note("resultsMadeUp", not call.results)
            stand_in = "[No output.]" if call.results else "[No result was recorded.]"
            result = Result(
                f"call_{uuid4().hex[:24]}",
                names[call.tool],
                as_object(call.arguments, context),
                _sendable(pieces, context) or [Piece(stand_in)],
                not call.results or any(map(fields.is_error, call.results)),
                original(call.results[0] if call.results else turn.source),
            )
            said.calls.append(result)
        history.append(said)
    if all(said.role == "system" for said in history):
        return []
    if history[0].role == "assistant":  # Anthropic refuses that.
        history.insert(0, Said("system", [Piece("[The conversation begins with a reply.]")]))
    return _fitted(history, max_chars, context)


def _count_unused(curt: Envelope, context: Context) -> None:
    messages = curt.conversation.messages
    about = (*_BOOKKEEPING, "cwd", "gitBranch", "claudeCodeVersion", "codexVersion", "otherUsage")
    count_dropped(curt, messages, _USED + _BOOKKEEPING, context, conversation_fields=about)
    for name, count in (count_members(messages) + count_members([curt.conversation])).items():
        context.note("droppedFields", count * (name in about), name)
    for message in messages:
        for name in fields.unread_call_members(message):
            context.note("extrasDropped", name=name)


def _sendable(pieces: list[Piece], context: Context) -> list[Piece]:
    kept = []
    for piece in pieces:
        if piece.is_image and len(piece.value) > _LARGEST_IMAGE:
            context.note("imagesDropped")
            kept.append(Piece("[An image was too large to send.]"))
        elif piece.value.strip():
            kept.append(piece)
    return kept


def _length(pieces: list[Piece]) -> int:
    return sum(_IMAGE_CHARS if piece.is_image else len(piece.value) for piece in pieces)


def _size(said: Said) -> int:
    calls = (len(c.tool) + len(dumps(c.arguments)) + _length(c.pieces) for c in said.calls)
    return _length(said.pieces) + sum(calls)


def _shortened(pieces: list[Piece], length: int) -> list[Piece]:
    """Keep the beginning and the end of the text."""
    text = "\n\n".join("[Image]" if piece.is_image else piece.value for piece in pieces)
    half = max(length - len(_CUT), 0) // 2
    if len(text) <= length:
        return [Piece(text + _CUT.rstrip())]
    return [Piece(text[:half] + _CUT + text[len(text) - half :])]


def _fitted(history: list[Said], max_chars: int, context: Context) -> list[Said]:
    """Shorten old results, then leave out old turns, and at last cut the two that remain."""
    if (excess := sum(map(_size, history)) - max_chars) <= 0:
        return history
    excess += _ROOM_FOR_NOTE
    shortened = set()
    for call in (call for said in history for call in said.calls):
        if excess > 0 and (before := _length(call.pieces)) > _SHORT_RESULT:
            call.pieces = _shortened(call.pieces, max(before - excess, _SHORT_RESULT))
            excess -= before - _length(call.pieces)
            shortened.add(call.id)
    first = next((said for said in history if said.role == "user"), history[0])
    kept, left_out = [], 0
    for said in history:
        if excess > 0 and said is not first and said is not history[-1]:
            excess -= _size(said)
            left_out += 1 + len(said.calls)
        else:
            kept.append(said)
    cuts = _cut(kept, excess) if excess > 0 else 0
    results = sum(call.id in shortened for said in kept for call in said.calls)
    done: list[tuple[str, int, str]] = [
        ("resultsShortened", results, "tool results shortened"),
        ("turnsLeftOut", left_out, "older messages left out"),
        ("textsShortened", cuts, "texts shortened"),
    ]
    for code, count, _ in done:
        context.note(code, count)
    note = _NOTE.format(", ".join(f"{count} {what}" for _, count, what in done if count))
    kept.insert(int(kept[0] is first), Said("system", [Piece(note)]))
    return kept


def _cut(history: list[Said], excess: int) -> int:
    """Cut arguments and then texts, the longest first. Return how many were cut."""
    count = 0
    calls = [(len(dumps(call.arguments)), call) for said in history for call in said.calls]
    for before, call in sorted(calls, key=lambda pair: -pair[0]):
        if excess > 0 and before > _SHORT_RESULT:
            call.arguments = {"input": _CUT.strip()}
            excess -= before - len(dumps(call.arguments))
            count += 1
    # Each text gets an equal share of the room, and what a short one leaves goes to the next.
    room = sum(_length(said.pieces) for said in history) - excess
    for at, said in enumerate(sorted(history, key=lambda said: _length(said.pieces))):
        share = max(room // (len(history) - at), _SHORT_RESULT)
        if _length(said.pieces) > share:
            said.pieces = _shortened(said.pieces, share)
            count += 1
        room -= _length(said.pieces)
    return count
