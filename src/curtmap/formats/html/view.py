"""What a page shows of a conversation, apart from how it looks."""

import re

from attrs import define, evolve, field
from markupsafe import Markup

from curtmap.context import Context, tally_of
from curtmap.conversation import document, fields, results
from curtmap.conversation.additions import additions_of
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.formats.html import calls, links
from curtmap.formats.html.prose import Piece, pieces
from curtmap.wire import fast
from curtmap.wire.reading import decoded_object
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Conversation, Envelope, Message

_SPEAKERS = {"user": "User", "assistant": "Assistant", "system": "System", "tool": "Tool"}
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")
_IMAGE_TYPE = re.compile(r"\Aimage/|\.(png|jpe?g|gif|webp)\Z")
_COLOURS = 6
_OMITTED = {"tools": "tool calls and their results", "reasoning": "reasoning", "images": "images"}


@define
class Turn:
    anchor: str
    role: str
    speaker: str
    timestamp: float
    time: str
    is_markdown: bool
    pieces: list[Piece]
    attachments: list[fields.File]
    thinking: str | None
    error: str | None
    is_error: bool
    tool_name: str | None
    facts: str
    fields: str
    """All that is not shown otherwise, as JSON."""
    calls: list["Call"] = field(factory=list)
    colour: int | None = None
    """Tells the speakers of a call or a group apart."""
    goes_on: bool = False
    """Whether it is a reply that follows calls, and so needs no heading."""

    @property
    def has_image(self) -> bool:
        return any(piece.image for piece in self.pieces)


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
        return any(result.has_image for result in self.results)

    @property
    def time(self) -> str:
        """When it was made, and how long its result took."""
        clock = _time_text(self.timestamp)[11:]
        is_timed = clock and self.results and self.results[-1].time
        seconds = (self.results[-1].timestamp - self.timestamp) / 1000 if is_timed else 0
        return f"{clock} · {seconds:,.1f} s" if seconds >= 0.05 else clock


def turns(conversation: Conversation) -> list[Turn]:
    """Return the turns to show. A result is within its call's turn, or else a turn of its own."""
    found: dict[int, Turn] = {}
    colours: dict[object, int] = {}
    follows_calls = False
    times = fields.own_times(conversation.messages)
    for index, step in enumerate(results.steps(conversation.messages)):
        message = step.message
        turn = _turn(f"m{index + 1}", step, times[index], conversation)
        if message.party is not None or fields.speaker_name(message, conversation):
            turn.colour = colours.setdefault((message.party, turn.speaker), len(colours) % _COLOURS)
        if step.answers:
            found[step.answers[0]].calls[step.answers[1]].results.append(turn)
        else:
            found[index] = turn
            turn.goes_on = follows_calls and turn.role == "assistant"
            follows_calls = bool(step.calls)
        for number, call in enumerate(step.calls, 1):
            turn.calls.append(_call(f"{turn.anchor}-{number}", call, message.timestamp))
    return list(found.values())


def removed(conversation: Conversation, context: Context) -> list[str] | None:
    """Return what was taken out to make a shared copy, or None if the conversation is not one."""
    if not conversation.id.endswith(SHARED_SUFFIX):
        return None
    lines = [f"{_OMITTED[what]} left out" for what in dict.fromkeys(context.options.omit)]
    return lines + [
        evolve(notice, names=()).message
        for notice in tally_of(context).counter.notices()
        if notice.code.endswith("Redacted") or notice.code in ("redactedFields", "structureDropped")
    ]


def failures(shown: list[Turn]) -> list[str]:
    """Return the anchors of the calls that failed."""
    anchors = []
    for turn in shown:
        anchors += [turn.anchor] * (turn.role == "tool" and turn.is_error)
        anchors += [call.anchor for call in turn.calls if call.has_failed]
    return anchors


def _turn(anchor: str, step: results.Step, time: float | None, conversation: Conversation) -> Turn:
    message = step.message
    members = document.optional_members(message, document.MESSAGE_CORE)
    if message.thinking and not step.answers:  # A result within its call has no fold for it.
        del members["thinking"]
    text = message.content
    if message.role == "tool":
        text, around = results.unwrapped(text)
        members |= {"content": around} if around else {}
    shown = pieces(text)
    if message.kind == "image" and _BASE64.fullmatch(message.content):
        shown = [Piece(image=f"data:image/png;base64,{message.content}")]
    if displayed := message.extras and additions_of(message).displayed_text:
        shown += pieces(displayed)
    for image in fields.take_inline_images(members):
        shown.append(Piece(image=image))
    # A mail or a call's transcript is no Markdown, whatever role its speaker was given.
    is_markdown = message.role == "assistant" and (message.party is None or bool(message.model))
    tokens = fields.message_tokens(message)
    return Turn(
        anchor=anchor,
        role=message.role,
        speaker=_speaker(message, conversation),
        timestamp=message.timestamp,
        time="" if time is None else _time_text(time),
        is_markdown=is_markdown,
        pieces=shown,
        attachments=_attachments(members, shown),
        thinking=message.thinking,
        error=message.error_message,
        is_error=step.has_failed,
        tool_name=fields.tool_name(message),
        facts=" · ".join(_facts(message.model, tokens, fields.amount(message.cost))),
        fields=_pretty({"id": message.id, "timestamp": message.timestamp} | members),
    )


def _attachments(members: Json, shown: list[Piece]) -> list[fields.File]:
    """Return the files of a message, apart from the images that are shown."""
    found, images_shown = [], sum(bool(piece.image) for piece in shown)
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
    arguments = decoded_object(call.arguments)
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


def overall_facts(conversation: Conversation) -> str:
    count = len(conversation.messages)
    totals = fields.total_tokens(conversation), fields.total_cost(conversation)
    messages = f"{count:,} message{'s' * (count != 1)}"
    return " · ".join([messages, *_facts(fields.main_model(conversation), *totals)])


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
    return data.decode() if (data := fast.dump(value, "  ")) else dumps(value, indent="  ")
