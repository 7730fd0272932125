"""What a page shows of a conversation, apart from how it looks."""

import re
from collections import defaultdict, deque

from attrs import define, field
from markupsafe import Markup

from curtmap.conversation import document, fields
from curtmap.conversation.additions import additions_of
from curtmap.formats.html import calls, links
from curtmap.formats.html.prose import Piece, pieces
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Conversation, Envelope, Message

_SPEAKERS = {"user": "User", "assistant": "Assistant", "system": "System", "tool": "Tool"}
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")
_IMAGE_TYPE = re.compile(r"\Aimage/|\.(png|jpe?g|gif|webp)\Z")
_COLOURS = 6


@define
class Turn:
    anchor: str
    role: str
    speaker: str
    colour: int | None
    """Tells the speakers of a call or a group apart."""
    timestamp: float
    time: str
    is_markdown: bool
    pieces: list[Piece]
    attachments: list[fields.File]
    thinking: str | None
    error: str | None
    is_error: bool
    tool_name: str | None
    facts: list[str]
    fields: str
    """All that is not shown otherwise, as JSON."""
    calls: list["Call"] = field(factory=list)


@define
class Call:
    anchor: str
    name: str
    gist: str
    arguments: list[tuple[str, Markup]]
    timestamp: float
    subagent_link: Markup
    results: list[Turn] = field(factory=list)

    @property
    def has_failed(self) -> bool:
        return any(result.is_error for result in self.results)

    @property
    def has_image(self) -> bool:
        return any(piece.image for result in self.results for piece in result.pieces)

    @property
    def time(self) -> str:
        """When it was made, and how long its result took."""
        clock = _time_text(self.timestamp)[11:]
        is_timed = clock and self.results and self.results[-1].time
        seconds = (self.results[-1].timestamp - self.timestamp) / 1000 if is_timed else 0
        return f"{clock} · {seconds:,.1f} s" if seconds >= 0.05 else clock


def turns(conversation: Conversation) -> list[Turn]:
    """Return the turns to show. A result is within its call's turn, or else a turn of its own."""
    found = []
    calls_by_id: dict[str | None, deque[Call]] = defaultdict(deque)
    colours: dict[object, int] = {}
    for number, message in enumerate(conversation.messages, 1):
        turn = _turn(f"m{number}", message, conversation)
        if message.party is not None or additions_of(message).sender_name:
            turn.colour = colours.setdefault((message.party, turn.speaker), len(colours) % _COLOURS)
        own_calls = fields.tool_calls(message)
        id_ = fields.answered_call(message) if message.role == "tool" and not own_calls else None
        tool = turn.tool_name
        if id_ and (waiting := calls_by_id[id_]):
            # Some providers reuse an id, and some calls have several results.
            while waiting[0].results and len(waiting) > 1:
                waiting.popleft()
            waiting[0].results.append(turn)
            tool = waiting[0].name
        else:
            found.append(turn)
        turn.is_error |= message.role == "tool" and calls.exited_badly(tool, message.content)
        for index, call in enumerate(own_calls, 1):
            turn.calls.append(_call(f"{turn.anchor}-{index}", call, message.timestamp))
            calls_by_id[call.id].append(turn.calls[-1])
    return found


def failures(shown: list[Turn]) -> list[str]:
    """Return the anchors of the calls that failed."""
    anchors = []
    for turn in shown:
        anchors += [turn.anchor] * (turn.role == "tool" and turn.is_error)
        anchors += [call.anchor for call in turn.calls if call.has_failed]
    return anchors


def _turn(anchor: str, message: Message, conversation: Conversation) -> Turn:
    members = document.optional_members(message, document.MESSAGE_CORE)
    if message.thinking:
        del members["thinking"]
    shown = pieces(message.content)
    if message.kind == "image" and _BASE64.fullmatch(message.content):
        shown = [Piece(image=f"data:image/png;base64,{message.content}")]
    if displayed := additions_of(message).displayed_text:
        shown += pieces(displayed)
    shown += [Piece(image=image) for image in fields.take_inline_images(members)]
    # A mail or a call's transcript is no Markdown, whatever role its speaker was given.
    is_markdown = message.role == "assistant" and (message.party is None or bool(message.model))
    return Turn(
        anchor=anchor,
        role=message.role,
        speaker=_speaker(message, conversation),
        colour=None,
        timestamp=message.timestamp,
        time=_time_text(message.timestamp),
        is_markdown=is_markdown,
        pieces=shown,
        attachments=_attachments(members, sum(bool(piece.image) for piece in shown)),
        thinking=message.thinking,
        error=message.error_message,
        is_error=fields.is_error(message),
        tool_name=fields.tool_name(message),
        facts=_facts(message.model, fields.message_tokens(message), fields.total([message.cost])),
        fields=_pretty({"id": message.id, "timestamp": message.timestamp} | members),
    )


def _attachments(members: Json, images_shown: int) -> list[fields.File]:
    """Return the files of a message, apart from the images that are shown."""
    found = []
    for file in fields.files_in(members):
        if images_shown and _IMAGE_TYPE.search((file.mime or file.name).lower()):
            images_shown -= 1
        else:
            found.append(file._replace(name=file.name or "A file"))
    return found


def _time_text(time: float) -> str:
    milliseconds = date_milliseconds(time)
    return "" if milliseconds is None else format_date(milliseconds)[:19].replace("T", " ")


def _call(anchor: str, call: fields.Call, timestamp: float) -> Call:
    arguments = calls.parsed(call.arguments)
    shown, link = list(calls.shown_arguments(arguments)), links.slot_for_call(call.id, arguments)
    return Call(anchor, call.name or "tool", calls.gist(arguments), shown, timestamp, link)


def _speaker(message: Message, conversation: Conversation) -> str:
    party = "" if message.party is None else f" (party {message.party})"
    return fields.speaker_name(message, conversation) or _SPEAKERS[message.role] + party


def _facts(model: str | None, tokens: float | None, cost: float | None) -> list[str]:
    """Return the model, tokens and cost as labels. The format fixes no currency, so none shows."""
    amounts = [
        tokens and f"{tokens:,.0f} tokens",
        cost and f"cost {cost:.6f}".rstrip("0").rstrip("."),
    ]
    return [fact for fact in (model, *amounts) if fact and isinstance(fact, str)]


def overall_facts(conversation: Conversation) -> list[str]:
    count = len(conversation.messages)
    totals = fields.total_tokens(conversation), fields.total_cost(conversation)
    return [
        f"{count:,} message{'s' * (count != 1)}",
        *_facts(fields.main_model(conversation), *totals),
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
