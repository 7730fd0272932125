"""A new rollout that Codex can resume."""

from collections.abc import Iterator
from pathlib import Path

from curtmap._version import __version__
from curtmap.conversation.handover import Said, Session
from curtmap.conversation.turns import Piece
from curtmap.wire.writing import dumps
from curtmap_models import codex as models
from curtmap_models.codex import Event, Item, LineBase, Part
from curtmap_models.curt import CopiedFrom

COMMAND = ("codex", "resume")


def path_of(session: Session) -> Path:
    time = session.time.astimezone()
    return Path(f"sessions/{time:%Y/%m/%d}/rollout-{time:%Y-%m-%dT%H-%M-%S}-{session.id}.jsonl")


def lines_of(session: Session) -> Iterator[LineBase]:
    # No `model_provider`: Codex refuses to resume with one that is not configured.
    header = models.Header(
        id=session.id,
        timestamp=session.timestamp,
        cwd=session.cwd,
        originator="curtmap",
        cli_version=__version__,
        source="cli",
    )
    name = Event(type="thread_name_updated", thread_name=session.title)
    name.extras["thread_id"] = session.id
    opening = [
        models.HeaderLine(type="session_meta", payload=header),
        # Codex lists a thread that its index lacks under the first such event. No model sees it.
        _event(Event(type="user_message", message=session.title)),
        _event(name),
    ]
    for line in (*opening, *(line for said in session.history for line in _lines(said))):
        line.timestamp = session.timestamp
        yield line


def _lines(said: Said) -> Iterator[LineBase]:
    is_reply = said.role == "assistant"
    if said.pieces:
        role = "developer" if said.role == "system" else said.role  # Codex drops `system`.
        parts = _parts(said.pieces, "output_text" if is_reply else "input_text")
        yield _item(Item(type="message", role=role, content=parts), said.original)
        if said.role != "system":  # Codex displays only its events.
            text = "\n\n".join(piece.value for piece in said.pieces if not piece.is_image)
            kind = "agent_message" if is_reply else "user_message"
            yield _event(Event(type=kind, message=text or "[Image]"))
    for call in said.calls:
        arguments = dumps(call.arguments)
        item = Item(type="function_call", call_id=call.id, name=call.tool, arguments=arguments)
        yield _item(item, said.original)
    for call in said.calls:
        item = Item(type="function_call_output", call_id=call.id)
        if any(piece.is_image for piece in call.pieces):
            item.output = _parts(call.pieces, "input_text")
        else:
            item.output = "\n\n".join(piece.value for piece in call.pieces)
        yield _item(item, call.original)


def _parts(pieces: list[Piece], text_type: str) -> list[Part]:
    return [
        Part(type="input_image", image_url=value) if is_image else Part(type=text_type, text=value)
        for value, is_image in pieces
    ]


def _item(item: Item, original: CopiedFrom | None) -> LineBase:
    return models.ItemLine(type="response_item", payload=item, curtmap_copied_from=original)


def _event(event: Event) -> LineBase:
    return models.EventLine(type="event_msg", payload=event)
