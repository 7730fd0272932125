"""The files of a message, and the passages that a reply was given."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from curtmap.importing.building import Imported, count_if_ill_typed, count_unmapped
from curtmap_models.open_webui import (
    Attachment,
    Citation,
    Extracted,
    Origin,
    PassageOrigin,
    Retrieval,
    StoredFile,
    Upload,
)

_WEB = ("http://", "https://")


def image_or_upload(file: Attachment, imported: Imported[Any]) -> str | Upload:
    """The data URI of an inline image, or else what the export says about the file."""
    stored = file.file or StoredFile()
    extracted = stored.data or Extracted()
    for model in (file, stored, extracted):
        count_unmapped(model, imported)
    url = file.url or ""
    if url.startswith("data:image/"):
        return url
    upload = Upload(
        name=file.name or stored.filename,
        mime=file.content_type,
        bytes=file.size,
        url=url if url.startswith((*_WEB, "data:")) else None,
        text=file.content or extracted.content or None,
    )
    imported.context.note("mediaMissing", not (upload.text or url.startswith("data:")))
    return upload


def citations_in(retrieval: Retrieval, imported: Imported[Any]) -> Iterator[Citation]:
    """One citation a passage. The source's own objects are not kept, as they name their owner."""
    origin = retrieval.source or Origin()
    count_if_ill_typed(retrieval, "document", imported.context)
    for model in (retrieval, origin, *(retrieval.metadata or ())):
        count_unmapped(model, imported)
    for text, listed in zip_longest(retrieval.document or [None], retrieval.metadata or ()):
        passage = listed or PassageOrigin()
        addresses = (url for url in (passage.source, origin.url) if url and url.startswith(_WEB))
        title = passage.title or passage.name or origin.name
        yield Citation(title=title, url=next(addresses, None), text=text)
