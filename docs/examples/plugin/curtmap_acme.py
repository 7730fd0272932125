"""A reader for the logs of Acme Chat, a made-up program."""

from typing import Any, Literal

from attrs import define, field

from curtmap import Context, Format, JsonReader
from curtmap_models.curt import Conversation, Message


@define
class Turn:
    who: Literal["me", "bot"]
    text: str
    seconds: float
    sticker: str | None = None
    extras: dict[str, Any] = field(factory=dict)  # What lands here is counted for us.


@define
class Chat:
    id: str
    acme_turns: list[Turn]
    topic: str = "Untitled"
    extras: dict[str, Any] = field(factory=dict)


def to_curt(chat: Chat, context: Context) -> Conversation:
    messages = [
        Message(
            id=f"{chat.id}-{number}",
            role="user" if turn.who == "me" else "assistant",
            content=turn.text,
            timestamp=turn.seconds * 1000,
        )
        for number, turn in enumerate(chat.acme_turns, 1)
    ]
    context.note("acmeStickersDropped", sum(bool(turn.sticker) for turn in chat.acme_turns))
    times = [message.timestamp for message in messages] or [0]
    return Conversation(
        id=chat.id,
        title=chat.topic,
        created_at=min(times),
        updated_at=max(times),
        messages=messages,
    )


READER = JsonReader(Chat, matches=lambda value: "acme_turns" in value, convert=to_curt)

FORMAT = Format(
    name="acme",
    title="Acme Chat logs",
    reader="curtmap_acme:READER",
    keys=("acme_turns",),
    notices={"acmeStickersDropped": (True, "stickers left out")},
)
