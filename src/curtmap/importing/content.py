"""Gather the text, images, reasoning, calls and unknown blocks of one message."""

import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from curtmap.errors import InputError
from curtmap.importing.hooks import Imported
from curtmap.inputs.files import File
from curtmap.options import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import MAX_INNER_DEPTH, Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Conversation, Message, MessageAdditions, ToolCall

_IMAGE_SIGNATURES = (
    (0, b"\x89PNG", "png"),
    (0, b"\xff\xd8\xff", "jpeg"),
    (0, b"GIF8", "gif"),
    (8, b"WEBP", "webp"),
    (4, b"ftypavif", "avif"),
    (4, b"ftypheic", "heic"),
)


class Content:
    """The pieces of one message. A `Message` hook adds to the lists, then calls `to_message`."""

    def __init__(self, imported: Imported[Any]) -> None:
        self.imported, self.context = imported, imported.context
        self.texts: list[str | None] = []
        self.images: list[str] = []
        """Data URIs, which go after the texts."""
        self.thoughts: list[str | None] = []
        self.calls: list[ToolCall] = []
        self.unknown: list[Json] = []

    def add_call(
        self, id_: str | None, name: str | None, arguments: Json, *, is_free_form: bool = False
    ) -> ToolCall:
        """Add a tool call. Arguments that are the JSON text of an object or array are decoded.

        The input of a free-form tool, such as a patch, stays text whatever it looks like.
        """
        if not isinstance(arguments, str):
            arguments = _as_text_if_too_deep(arguments)
        elif not is_free_form:
            arguments = decoded_container(arguments)
        call = ToolCall(id=id_, name=name, arguments=arguments)
        self.calls.append(call)
        return call

    def add_unknown(self, kind: object, value: Json) -> None:
        """Keep content of an unknown kind in `nonTextContent`, and count it."""
        self.context.note("unknownKept", name=kind)
        self.unknown.append(_as_text_if_too_deep(value))

    def to_message(self, role: Role, fields: object = None) -> Message:
        """Build the message. `fields` are the format's own, as `add_fields` takes them."""
        message = Message(
            id=self.imported.id,
            role=role,
            content=paragraphs(self.texts + self.images),
            timestamp=self.imported.timestamp,
            thinking=(paragraphs(self.thoughts) or None) if self.thoughts else None,
            tool_calls=self.calls or None,
        )
        if fields:
            add_fields(message, fields)
        if self.unknown:
            add_fields(message, MessageAdditions(non_text_content=self.unknown))
        return message


def add_fields(part: Message | Conversation, fields: object) -> None:
    """Add the members of a generated model to the extras of `part`, except the empty ones."""
    members: dict[str, Json] = unstructure(fields)
    part.extras |= {name: value for name, value in members.items() if value not in ({}, [])}


def decoded_container(value: Json) -> Json:
    """Decode the JSON text of an object or array. Return any other value as it is."""
    is_container = isinstance(value, str) and value.lstrip().startswith(("{", "["))
    return decoded(value, MAX_INNER_DEPTH) if is_container else value


def _as_text_if_too_deep(value: Json) -> Json:
    """Return JSON text for a value whose nesting would make its conversation unreadable."""
    level = [value]
    for _ in range(MAX_INNER_DEPTH + 1):
        inner: list[Json] = []
        for each in level:
            if type(each) is dict:
                inner += each.values()
            elif type(each) is list:
                inner += each
        if not inner:
            return value
        level = inner
    return dumps(value)


def paragraphs(pieces: Iterable[str | None]) -> str:
    """Join the pieces that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, pieces))


def code_block(code: str, language: str) -> str:
    """Write a Markdown code block, with a fence that is longer than any within the code."""
    fence = "`" * max(3, max(map(len, re.findall("`+", code)), default=0) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def image_uri(media_type: str | None, base64: str) -> str:
    """Make a data URI. Some sources already give one in place of the bare data."""
    if base64.startswith("data:"):
        return base64
    return f"data:{media_type or 'image/png'};base64,{base64}"


def image_from(file: File | None, limit: int) -> str | None:
    """Read a file as a data URI. An input chose the path, so return None unless it is an image."""
    if not file:
        return None
    with suppress(InputError):
        head = file.head(12)
        for offset, signature, kind in _IMAGE_SIGNATURES:
            if head.startswith(signature, offset):
                return image_uri(f"image/{kind}", b64encode(file.read(limit)).decode())
    return None
