"""Decode an inline body to text, and notice text in members that vCon does not define."""

import email
import email.message
from collections.abc import Mapping
from email.errors import InvalidBase64LengthDefect
from typing import NamedTuple

from curtmap.context import Context
from curtmap.formats.vcon.security.jose import decode_base64url
from curtmap.wire.fates import is_ill_typed
from curtmap.wire.reading import BOM
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models.vcon import Analysis, Attachment, Dialog

_TEXTUAL_APPLICATION_TYPES = ("json", "xml", "yaml", "ndjson")
_HTML_TYPES = ("text/html", "application/xhtml+xml")

_CONTENT_NAMES = frozenset(
    {"body", "text", "content", "message", "messages", "msg", "html", "subject", "summary"}
    | {"transcript", "transcripts", "transcription", "utterance", "utterances", "turns"}
    | {"dialogs", "dialogue", "dialogues", "analyses", "attachment", "attachments"}
)


class Body(NamedTuple):
    text: str
    html: str | None = None
    """The markup that the text was taken from."""


def read_body(content: Dialog | Analysis | Attachment, context: Context) -> Body | None:
    """The text, or None with a notice that says why there is none."""
    body, encoding = content.body, (content.encoding or "none").lower()
    if encoding == "base64url":
        body = decode_base64url(body)
    elif encoding in ("none", "json") and not is_ill_typed(content, "encoding"):
        body = as_text(body)
    else:
        body = None
    if body is None:
        context.note("undecodableBodies", name=content.encoding)
        return None
    if content.mediatype in (None, "", "text/plain") and isinstance(body, str):
        return Body(body)
    try:
        return _by_media_type(body, " ".join((content.mediatype or "text/plain").split()), context)
    except (ValueError, TypeError, LookupError, RecursionError):
        context.note("undecodableBodies")
        return None


def _by_media_type(body: str | bytes, mediatype: str, context: Context) -> Body | None:
    header = email.message.Message()
    header["Content-Type"] = mediatype
    kind = header.get_content_type()
    if kind.startswith("multipart/") or kind == "message/rfc822":
        return _mail_text(body, mediatype, context)
    if not (kind.startswith("text/") or kind.endswith(_TEXTUAL_APPLICATION_TYPES)):
        context.note("nonTextBodies", name=kind)
        return None
    if isinstance(body, bytes):
        body = body.decode(header.get_content_charset("utf-8")).removeprefix(BOM)
    return _readable(body, kind)


def _readable(text: str, kind: str) -> Body:
    if kind not in _HTML_TYPES:
        return Body(text)
    from curtmap.formats.vcon.mapping.html_text import html_text  # Few vCons need the parser.

    return Body(html_text(text), text)


def _mail_text(body: str | bytes, mediatype: str, context: Context) -> Body | None:
    """Return a mail's first text part. The media type holds the boundary, so is put in front."""
    data = body if isinstance(body, bytes) else body.encode("utf-8", "surrogatepass")
    mail = email.message_from_bytes(f"Content-Type: {mediatype}\r\n\r\n".encode() + data)
    parts = [part for part in mail.walk() if not part.is_multipart()]
    if parts == [mail]:
        raise ValueError("the boundary is missing")
    subjects = [part for part in mail.walk() if str(part.get("Subject", "")).strip()]
    context.note("unknownContent", len(subjects), "subject")
    inline = [part for part in parts if part.get_content_disposition() != "attachment"]
    plain = [part for part in inline if part.get_content_type() == "text/plain"]
    html = [part for part in inline if part.get_content_type() == "text/html"]
    # Some mailers send a blank plain part beside the HTML.
    written = [part for part in plain if str(part.get_payload()).strip()]
    chosen = next(iter(written or html or plain), None)
    groups = ([*p.walk()] for p in mail.walk() if p.get_content_type() == "multipart/alternative")
    same_again = next((group for group in groups if chosen in group), [])
    for part in parts:
        is_blank = part in plain and part not in written
        if part is not chosen and not is_blank and not (part in html and part in same_again):
            context.note("nonTextBodies", name=part.get_content_type())
    if chosen is None:
        return None
    payload = chosen.get_payload(decode=True)
    if any(isinstance(defect, InvalidBase64LengthDefect) for defect in chosen.defects):
        raise ValueError("the part is cut short")
    transfer = str(chosen.get("Content-Transfer-Encoding", "")).strip().lower()
    # In a string body, a part with no transfer encoding is text already, whatever its label says.
    is_text_already = isinstance(body, str) and transfer not in ("base64", "quoted-printable")
    charset = "utf-8" if is_text_already else chosen.get_content_charset("utf-8")
    if not isinstance(payload, bytes):
        return None
    return _readable(payload.decode(charset), chosen.get_content_type())


def count_misplaced(members: Mapping[str, Json], text: str | None, context: Context) -> None:
    """Count as lost each unknown member that holds words, unless they repeat `text`.

    `text` is what was read in their place, if anything was. Where it is empty, the words are
    probably somewhere else, so any prose counts, whatever its name, except in `meta`.
    """
    for name, value in members.items():
        context.note("unknownContent", _holds_words(name, value, text), name)


def _holds_words(name: str, value: Json, text: str | None) -> bool:
    any_prose_counts = text == "" and name not in ("meta", "metadata")
    pending = [(value, name.lower() in _CONTENT_NAMES)]
    while pending:
        value, is_content = pending.pop()
        if isinstance(value, dict):
            pending += [(v, is_content or k.lower() in _CONTENT_NAMES) for k, v in value.items()]
        elif isinstance(value, list):
            pending += [(item, is_content) for item in value]
        elif isinstance(value, str) and (words := value.strip()) and value != text:
            is_prose = " " in words or not words.isascii()
            if is_content or (is_prose and any_prose_counts):
                return True
    return False
