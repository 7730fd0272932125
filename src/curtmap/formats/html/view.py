"""What a page shows of a conversation, apart from how it looks."""

import re
from collections import defaultdict, deque
from typing import NamedTuple

from attrs import define, field

from curtmap.conversation import document, spellings
from curtmap.formats.html.prose import Piece, pieces
from curtmap.wire.times import format_minute
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Conversation, Envelope, Message

_SPEAKERS = {"user": "User", "assistant": "Assistant", "system": "System", "tool": "Tool"}
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")
_LONGEST_GIST = 100


@define
class Turn:
    role: str
    speaker: str
    time: str
    pieces: list[Piece]
    thinking: str | None
    error: str | None
    is_error: bool
    tool_name: str | None
    facts: list[str]
    fields: str
    """All that is not shown otherwise, as JSON."""
    calls: list["Call"] = field(factory=list)


class Call(NamedTuple):
    name: str
    gist: str
    arguments: str
    results: list[Turn]


def turns(conversation: Conversation) -> list[Turn]:
    """Each result is within the turn of its call. One without a call is a turn of its own."""
    found = []
    calls_by_id: dict[str | None, deque[Call]] = defaultdict(deque)
    for message in conversation.messages:
        turn = _turn(message, conversation)
        own_calls = spellings.tool_calls(message)
        id_ = spellings.answered_call(message) if message.role == "tool" and not own_calls else None
        if id_ and (calls := calls_by_id[id_]):
            # Some providers reuse an id, and some calls have several results.
            while calls[0].results and len(calls) > 1:
                calls.popleft()
            calls[0].results.append(turn)
        else:
            found.append(turn)
        for call in own_calls:
            turn.calls.append(_call(call))
            calls_by_id[call.id].append(turn.calls[-1])
    return found


def _turn(message: Message, conversation: Conversation) -> Turn:
    members = document.optional_members(message, document.MESSAGE_CORE)
    if message.thinking:
        del members["thinking"]
    shown = pieces(message.content)
    if message.kind == "image" and _BASE64.fullmatch(message.content):
        shown = [Piece(image=f"data:image/png;base64,{message.content}")]
    images = members.get("images")
    if isinstance(images, list):
        inline = [i for i in images if isinstance(i, str) and spellings.IMAGE_URI.fullmatch(i)]
        shown += [Piece(image=image) for image in inline]
        members["images"] = [image for image in images if image not in inline]
    return Turn(
        role=message.role,
        speaker=_speaker(message, conversation),
        time=format_minute(message.timestamp),
        pieces=shown,
        thinking=message.thinking,
        error=message.error_message,
        is_error=spellings.is_error(message),
        tool_name=spellings.tool_name(message),
        facts=_facts(
            message.model, spellings.message_tokens(message), spellings.total([message.cost])
        ),
        fields=_pretty({"id": message.id, "timestamp": message.timestamp} | members),
    )


def _speaker(message: Message, conversation: Conversation) -> str:
    name, party = message.extras.get("senderName"), message.party
    parties = conversation.extras.get("vconParties")
    if party is not None and isinstance(parties, list) and 0 <= party < len(parties):
        name = parties[party].get("name") if isinstance(parties[party], dict) else None
    if name and isinstance(name, str):
        return name
    return _SPEAKERS[message.role] + ("" if party is None else f" (party {party})")


def _call(call: spellings.Call) -> Call:
    values = call.arguments.values() if isinstance(call.arguments, dict) else [call.arguments]
    first = next((value for value in values if isinstance(value, str)), "")
    gist = " ".join(first[:_LONGEST_GIST].split())
    return Call(
        call.name or "tool", gist, "" if call.arguments is None else _pretty(call.arguments), []
    )


def _facts(model: str | None, tokens: float | None, cost: float | None) -> list[str]:
    """The format fixes no currency, so none is shown."""
    amounts = [
        tokens and f"{tokens:,.0f} tokens",
        cost and f"cost {cost:.6f}".rstrip("0").rstrip("."),
    ]
    return [fact for fact in (model, *amounts) if fact and isinstance(fact, str)]


def overall_facts(conversation: Conversation) -> list[str]:
    count = len(conversation.messages)
    totals = spellings.total_tokens(conversation), spellings.total_cost(conversation)
    return [
        f"{count:,} message{'s' * (count != 1)}",
        *_facts(spellings.main_model(conversation), *totals),
    ]


def overall_fields(curt: Envelope) -> str:
    of_envelope, of_conversation = document.outer_members(curt)
    conversation = curt.conversation
    core = {
        "id": conversation.id,
        "createdAt": conversation.created_at,
        "updatedAt": conversation.updated_at,
    }
    return _pretty(of_envelope | {"conversation": core | of_conversation})


def _pretty(value: Json) -> str:
    return value if isinstance(value, str) else dumps(value, indent="  ")
