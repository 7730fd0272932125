"""Find the images of a conversation in the state folder's `media`."""

import re

from curtmap.conversation.images import image_from
from curtmap.errors import InputError
from curtmap.formats.openclaw.stores.folders import below
from curtmap.inputs.files import File, Folder
from curtmap.inputs.stamps import once_per_folder
from curtmap.wire.reading import loads
from curtmap.wire.writing import digest

_INBOUND, _RECORDS, _ORIGINALS = ("inbound",), ("outgoing", "records"), ("outgoing", "originals")
_SENT = re.compile(r"/api/chat/media/outgoing/[^/]+/([^/]+)/full")


def find_image(media: Folder | None, limit: int, address: str) -> str | None:
    """The data URI of the image at a path or address that a message gives, if the store has it."""
    if address.startswith("data:image/"):
        return address
    sent = _SENT.search(address)
    file = _sent_file(media, sent[1], limit) if sent else _file(media, _INBOUND, address)
    return image_from(file, limit)


def _sent_file(media: Folder | None, id_: str, limit: int) -> File | None:
    """Newer versions keep these records beside the credentials, where we do not look."""
    record = _file(media, _RECORDS, f"{id_}.json")
    try:
        value = loads(record.read(limit)) if record else None
    except InputError:
        return None
    original = value.get("original") if isinstance(value, dict) else None
    path = original.get("path") if isinstance(original, dict) else None
    return _file(media, _ORIGINALS, path) if isinstance(path, str) else None


def _file(media: Folder | None, place: tuple[str, ...], path: str) -> File | None:
    folder = below(media, *place)
    return folder.file_named_by_input(path) if folder else None


@once_per_folder
def listing(media: Folder) -> str:
    """A digest that changes when an image that was missing may have arrived."""
    return digest([_names(below(media, *place)) for place in (_INBOUND, _RECORDS, _ORIGINALS)])


def _names(folder: Folder | None) -> list[str]:
    try:
        return folder.names() if folder else []
    except InputError:
        return []
