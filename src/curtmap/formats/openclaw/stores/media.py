"""Find the images of a conversation in the state folder's `media`."""

import re

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.openclaw.stores.folders import below
from curtmap.importing.content import image_from
from curtmap.inputs.files import File, Folder
from curtmap.inputs.stamps import once_per_folder, shared_file, shared_listing
from curtmap.wire.reading import loads

_INBOUND, _RECORDS, _ORIGINALS = ("inbound",), ("outgoing", "records"), ("outgoing", "originals")
_SENT = re.compile(r"/api/chat/media/outgoing/[^/]+/([^/]+)/full")


def find_image(media: Folder | None, context: Context, address: str) -> str | None:
    """The data URI of the image at a path or address that a message gives, if the store has it."""
    if address.startswith("data:image/"):
        return address
    sent = _SENT.search(address)
    if sent:
        file = _sent_file(media, sent[1], context)
    else:
        file = shared_file(below(media, *_INBOUND), address, context)
    return image_from(file, context.options.max_size)


def _sent_file(media: Folder | None, id_: str, context: Context) -> File | None:
    """Newer versions keep these records beside the credentials, where we do not look."""
    record = shared_file(below(media, *_RECORDS), f"{id_}.json", context)
    try:
        value = loads(record.read(context.options.max_size)) if record else None
    except InputError:
        return None
    original = value.get("original") if isinstance(value, dict) else None
    path = original.get("path") if isinstance(original, dict) else None
    return shared_file(below(media, *_ORIGINALS), path, context) if isinstance(path, str) else None


@once_per_folder
def listing(media: Folder) -> str:
    """The state of each file that `find_image` may read."""
    return shared_listing(below(media, *place) for place in (_INBOUND, _RECORDS, _ORIGINALS))
