"""A trajectory's images: inline while curtmap holds it, and files beside it in a folder."""

import hashlib
import io
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress

from curtmap.errors import InputError
from curtmap.formats.atif.kept import KEY
from curtmap.importing.content import image_from, image_uri
from curtmap.inputs.files import File
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dump_indented

URI = re.compile(r"data:image/(png|jpeg|gif|webp);base64,([A-Za-z0-9+/]+=*)")


def media_in(trajectory: Json) -> Iterator[dict[str, Json]]:
    """Yield the `source` of each image part that has a path, in a JSON value of any shape."""
    for step in objects_at(trajectory, "steps"):
        contents = (objects_at(result, "content") for result in results_of(step))
        for parts in (objects_at(step, "message"), *contents):
            sources = (part.get("source") for part in parts if part.get("type") == "image")
            yield from (s for s in sources if isinstance(s, dict) and type(s.get("path")) is str)


def results_of(step: dict[str, Json]) -> list[dict[str, Json]]:
    return objects_at(step.get("observation"), "results")


def objects_at(owner: Json, key: str) -> list[dict[str, Json]]:
    listed = owner.get(key) if isinstance(owner, dict) else None
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def as_bytes(trajectory: Json) -> bytes:
    return dump_indented(trajectory, "  ") + b"\n"


class ImageFiles:
    """Moves images between a written trajectory and files that are named by their digest."""

    names = re.compile(r"atif-[0-9a-f]{32}\.(png|jpeg|gif|webp)")

    def detached(self, data: bytes) -> tuple[bytes, dict[str, bytes]]:
        files: dict[str, bytes] = {}
        value = loads(data) if b'"path": "data:image/' in data else None
        for media in media_in(value):
            if (uri := URI.fullmatch(media["path"])) and (image := _exact_image(uri[2])):
                media["path"] = f"atif-{hashlib.sha256(image).hexdigest()[:32]}.{uri[1]}"
                files[media["path"]] = image
        return (as_bytes(value) if files else data), files

    def attached(self, data: bytes, read: Callable[[str], bytes | None]) -> bytes:
        if b'"atif-' not in data or KEY.encode() not in data:
            return data
        with suppress(InputError):
            value = loads(data)
            for media in media_in(value):
                if (name := self.names.fullmatch(media["path"])) and (image := read(name[0])):
                    media["path"] = image_uri(f"image/{name[1]}", b64encode(image).decode())
            return as_bytes(value)
        return data


def _exact_image(base64: str) -> bytes | None:
    """Decode an image, unless reading its file would refuse it or spell it in another way."""
    try:
        image = b64decode(base64)
    except ValueError:
        return None
    file = File(label="", name="", size=len(image), opener=lambda: io.BytesIO(image))
    return image if (image_from(file, len(image)) or "").endswith(f",{base64}") else None
