"""Build a valid vCon, with stricter types than the models can have."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, TypeVar
from uuid import UUID

from attrs import evolve

from curtmap.errors import InputError
from curtmap.formats.vcon.document import validate_vcon
from curtmap.formats.vcon.security.jose import encode_base64url
from curtmap.options import LATEST_VCON
from curtmap.wire.reading import loads
from curtmap.wire.times import format_date, from_datetime
from curtmap.wire.writing import dumps
from curtmap_models import vcon as models
from curtmap_models.vcon import Analysis, Attachment, Dialog, Party, Session, Vcon

Part = TypeVar("Part")
Body = str | bytes | Mapping[str, object] | Sequence[object]


class VconHandle(Generic[Part]):
    """Stands for a `Party`, `Dialog`, `Analysis` or `Attachment` that a `VconBuilder` has added."""


class VconBuilder:
    """Builds a valid vCon of one session: `VconBuilder(subject=, uuid=, created_at=)`.

    Each argument is optional. The default `uuid` is a new one, and `created_at` is now.

    Each method that adds a part returns a `VconHandle`, by which later parts refer to it. Times
    are datetimes with a zone. The type of a body decides its `encoding`: text is kept as it is,
    bytes become base64url, and a dict or list is JSON. With a `url`, the body must be the bytes
    that are found there, and only their hash is stored.

    A method raises InputError, and adds nothing, for a time without a zone, a handle of another
    builder or kind, or a body that is not JSON or lacks its media type.
    """

    def __init__(
        self,
        *,
        subject: str | None = None,
        uuid: UUID | str | None = None,
        created_at: datetime | None = None,
    ) -> None:
        created = _date(created_at or datetime.now(UTC), "created_at")
        self._head = Vcon(
            vcon=LATEST_VCON, uuid=str(uuid or _new_uuid()), created_at=created, subject=subject
        )
        self._parts: dict[type, list[Any]] = {Party: [], Dialog: [], Analysis: [], Attachment: []}
        self._places: dict[VconHandle[Any], tuple[type, int]] = {}

    def party(
        self,
        name: str | None = None,
        *,
        type: models.PartyType | None = None,
        tel: str | None = None,
        sip: str | None = None,
        mailto: str | None = None,
        org: str | None = None,
        validation: str = "none",
    ) -> VconHandle[Party]:
        """Add a party, the caller first: `name`, `type`, `tel`, `sip`, `mailto` and `org`.

        `validation` says how the name was checked.
        """
        party = Party(name=name, type=type, tel=tel, sip=sip, mailto=mailto, org=org)
        return self._add(evolve(party, validation=validation if name else None))

    def text(
        self,
        sender: VconHandle[Party],
        body: str | bytes,
        *,
        start: datetime,
        mediatype: str | None = None,
        message_id: str | None = None,
    ) -> VconHandle[Dialog]:
        """Add a message: `sender`, `body` and `start`, and perhaps `mediatype` and `message_id`."""
        content = _content(body, mediatype)
        return self._dialog("text", [sender], start, message_id=message_id, **content)

    def recording(
        self,
        parties: Sequence[VconHandle[Party] | Sequence[VconHandle[Party]] | None],
        body: bytes,
        *,
        start: datetime,
        mediatype: str,
        duration: timedelta | None = None,
        url: str | None = None,
        filename: str | None = None,
    ) -> VconHandle[Dialog]:
        """Add audio or video: `parties`, `body`, `start` and `mediatype`.

        `parties` has an item for each channel: a party, a list of them, or None. `duration`, `url`
        and `filename` are optional.
        """
        if not isinstance(body, bytes | bytearray):  # Such as the name of its file.
            raise _wrong_type("the recording's bytes", body, "body")
        if not isinstance(duration, timedelta | None):
            raise _wrong_type("a timedelta", duration, "duration")
        seconds = None if duration is None else duration.total_seconds()
        content = _content(body, mediatype, url, filename)
        return self._dialog("recording", parties, start, duration=seconds, **content)

    def incomplete(
        self,
        parties: Sequence[VconHandle[Party]],
        disposition: models.DialogDisposition,
        *,
        start: datetime,
    ) -> VconHandle[Dialog]:
        """Add a call that did not connect: `parties`, `disposition` and `start`."""
        return self._dialog("incomplete", parties, start, disposition=disposition)

    def analysis(
        self,
        type: models.AnalysisType,
        body: Body,
        *,
        vendor: str,
        of: Sequence[VconHandle[Dialog] | VconHandle[Attachment] | VconHandle[Analysis]] = (),
        product: str | None = None,
        schema: str | None = None,
        mediatype: str | None = None,
        url: str | None = None,
    ) -> VconHandle[Analysis]:
        """Add an analysis: `type`, `body` and `vendor`.

        `of` lists the dialogs, attachments and analyses that it is about; the default is the
        session. `product`, `schema`, `mediatype` and `url` are optional.
        """
        places = [self._place(handle, Dialog, Attachment, Analysis) for handle in _listed(of, "of")]
        members = _content(body, mediatype, url)
        members["sessions"] = None if places else [0]
        for kind, index in places:
            members.setdefault(kind.__name__.lower(), []).append(index)
        analysis = Analysis(type=type, vendor=vendor, product=product, schema=schema, **members)
        return self._add(analysis)

    def attachment(
        self,
        party: VconHandle[Party],
        body: Body,
        *,
        start: datetime,
        dialog: VconHandle[Dialog] | None = None,
        purpose: str | None = None,
        mediatype: str | None = None,
        url: str | None = None,
        filename: str | None = None,
    ) -> VconHandle[Attachment]:
        """Add a file: the `party` that supplied it, `body` and `start`.

        It belongs to the session, unless a `dialog` is given. `purpose`, `mediatype`, `url` and
        `filename` are optional.
        """
        attachment = Attachment(
            purpose=purpose,
            start=_date(start, "start"),
            party=self._place(party, Party)[1],
            dialog=None if dialog is None else self._place(dialog, Dialog)[1],
            session=0 if dialog is None else None,
            **_content(body, mediatype, url, filename),
        )
        return self._add(attachment)

    def build(self) -> Vcon:
        """Return a new `Vcon` of all that has been added.

        Raises InputError, naming each fault, if it would not be valid.
        """
        parts = deepcopy(self._parts)
        if not any(parts.values()):
            raise InputError("the vCon is empty: add a party, dialog, analysis or attachment")
        dialogs = parts[Dialog]
        first: Any = min(dialogs, key=lambda d: datetime.fromisoformat(d.start), default=Dialog())
        session = Session(
            start=first.start or self._head.created_at,
            parties=[*range(len(parts[Party]))] or None,
            originator=(first.parties[0] or None) if first.type == "text" else None,
            dialog=[*range(len(dialogs))] or None,
        )
        vcon = evolve(
            deepcopy(self._head),
            sessions=[session],
            parties=parts[Party],
            dialog=dialogs,
            analysis=parts[Analysis],
            attachments=parts[Attachment],
        )
        if faults := validate_vcon(vcon):
            raise InputError(f"the vCon is not valid: {'; '.join(map(str, faults))}")
        return vcon

    def _dialog(
        self, type: models.DialogType, parties: Sequence[Any], start: datetime, **members: Any
    ) -> VconHandle[Dialog]:
        def indices(channel: object) -> int | list[int] | None:
            if type == "recording" and isinstance(channel, Sequence | None):
                return [self._place(party, Party)[1] for party in channel or ()] or None
            return self._place(channel, Party)[1]

        channels = list(map(indices, _listed(parties, "parties")))
        if all(channel is None for channel in channels):
            raise InputError("a dialog needs at least one party", path="parties")
        dialog = Dialog(type=type, start=_date(start, "start"), parties=channels, **members)
        return self._add(dialog)

    def _add(self, part: Part) -> VconHandle[Part]:
        handle, parts = VconHandle[Part](), self._parts[type(part)]
        self._places[handle] = type(part), len(parts)
        parts.append(part)
        return handle

    def _place(self, handle: object, *kinds: type) -> tuple[type, int]:
        """Return the kind and the index of a handle's part."""
        expected = f"expected the handle of a {' or '.join(k.__name__.lower() for k in kinds)}"
        if not isinstance(handle, VconHandle):
            raise InputError(expected, found=type(handle).__name__)
        if handle not in self._places:
            raise InputError(f"{expected} of this builder", found="one of another builder")
        kind, index = self._places[handle]
        if kind not in kinds:
            raise InputError(expected, found=f"that of the {kind.__name__.lower()} {index}")
        return kind, index


def _wrong_type(expected: str, value: object, name: str) -> InputError:
    return InputError(f"expected {expected}", path=name, found=type(value).__name__)


def _listed(handles: Sequence[Part], name: str) -> Sequence[Part]:
    if not isinstance(handles, Sequence):
        raise _wrong_type("a list of handles", handles, name)
    return handles


def _date(moment: datetime, name: str) -> str:
    if not isinstance(moment, datetime):
        raise _wrong_type("a datetime", moment, name)
    if moment.utcoffset() is None:
        raise InputError("expected a datetime with a zone, such as tzinfo=UTC", path=name)
    return format_date(from_datetime(moment))


def _content(
    body: Body, mediatype: str | None, url: str | None = None, filename: str | None = None
) -> dict[str, Any]:
    """Return the members that hold a body, or that point to it."""
    members = {"mediatype": mediatype, "filename": filename}
    encoding: models.DialogEncoding
    if isinstance(body, bytes | bytearray):
        if url is not None:
            digest = encode_base64url(hashlib.sha512(body).digest())
            return members | {"url": url, "content_hash": f"sha512-{digest}"}
        if not mediatype:
            raise InputError("a body of bytes needs a mediatype, such as audio/x-wav")
        body, encoding = encode_base64url(bytes(body)), "base64url"
    elif url is not None:
        raise InputError("with a url, the body must be the bytes found there, for their hash")
    elif isinstance(body, str):
        mediatype, encoding = mediatype or "text/plain", "none"
    elif isinstance(body, Mapping | Sequence):
        body = loads(dumps(dict(body) if isinstance(body, Mapping) else list(body)))
        mediatype, encoding = mediatype or "application/json", "json"
    else:
        raise _wrong_type("str, bytes, dict or list", body, "body")
    return members | {"mediatype": mediatype, "body": body, "encoding": encoding}


def _new_uuid() -> UUID:
    """Make the draft's version 8, with random bits where it would reveal the host's name."""
    time = from_datetime(datetime.now(UTC))
    random = secrets.randbits(12) << 64 | secrets.randbits(62)
    return UUID(int=time << 80 | 8 << 76 | 2 << 62 | random)
