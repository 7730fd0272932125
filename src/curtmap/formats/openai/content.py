"""A message's text and images. Only a prompt may show an image."""

import re
from typing import NamedTuple

from curtmap.context import Context
from curtmap.conversation.fields import IMAGE_URI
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


def pieces_of(message: Message, context: Context) -> list[Piece]:
    """What a line can hold of a message's content. Blank text is no piece."""
    pieces = _split(message.content)
    listed = message.extras.get("images") or []
    for image in listed if isinstance(listed, list) else [listed]:
        if isinstance(image, str) and IMAGE_URI.fullmatch(image):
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


def content_of(pieces: list[Piece]) -> Json:
    """A string, or a list of parts if there is an image."""
    if not any(piece.is_image for piece in pieces):
        return "\n\n".join(piece.value for piece in pieces)
    return [
        {"type": "image_url", "image_url": {"url": value}}
        if is_image
        else {"type": "text", "text": value}
        for value, is_image in pieces
    ]
