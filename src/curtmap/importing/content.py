"""Turn images into the data URIs that a message's text holds."""

from base64 import b64encode

from curtmap.errors import InputError
from curtmap.inputs.files import File

_IMAGE_SIGNATURES = (
    (0, b"\x89PNG", "png"),
    (0, b"\xff\xd8\xff", "jpeg"),
    (0, b"GIF8", "gif"),
    (8, b"WEBP", "webp"),
    (4, b"ftypavif", "avif"),
    (4, b"ftypheic", "heic"),
)


def image_uri(media_type: str | None, base64: str) -> str:
    return (
        base64
        if base64.startswith("data:")
        else f"data:{media_type or 'image/png'};base64,{base64}"
    )


def image_from(file: File | None, limit: int) -> str | None:
    """Read a file as a data URI. An input chose the path, so return None unless it is an image."""
    try:
        head = file.head(12) if file else b""
        kind = next((k for at, sign, k in _IMAGE_SIGNATURES if head.startswith(sign, at)), None)
        return (
            image_uri(f"image/{kind}", b64encode(file.read(limit)).decode())
            if file and kind
            else None
        )
    except InputError:
        return None
