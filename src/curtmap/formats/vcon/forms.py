"""Recognise plain, gzipped, signed and encrypted vCons, and extract the unsigned object."""

import binascii
import io
import re
from base64 import b64decode

from curtmap.context import Context
from curtmap.errors import InputError, UnsupportedError
from curtmap.inputs.files import read_limited, reading_errors
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

_CONTENT_ARRAYS = ("parties", "dialog", "analysis", "attachments", "sessions", "events")
_COMPACT_JOSE = re.compile(r'\s*"?eyJ[\w-]*(\.|$)', re.ASCII)
_MOST_SIGNATURES = 8


def is_vcon(value: Json) -> bool:
    """Whether a value is a vCon in any form, even one that we refuse."""
    if isinstance(value, str):
        return value.lstrip().startswith("{") and ('"vcon"' in value or '"parties"' in value)
    return isinstance(value, dict) and (
        _is_signed(value) or _is_encrypted(value) or _is_unsigned(value)
    )


def _is_signed(value: Json) -> bool:
    return isinstance(value.get("payload"), str) and ("signatures" in value or "signature" in value)


def _is_encrypted(value: Json) -> bool:
    return "ciphertext" in value and ("recipients" in value or "iv" in value)


def _is_unsigned(value: Json) -> bool:
    if isinstance(value.get("vcon"), str):
        return True
    for items in (value[name] for name in ("dialog", "parties") if name in value):
        holds_objects = isinstance(items, list) and (not items or dict in map(type, items))
        if holds_objects or "uuid" in value or "vcon" in value:
            return True
    # The other names are common words, and a Claude.ai export has a uuid and a created_at too.
    rest = value.keys() - {"uuid", "created_at", "updated_at", "subject", *_CONTENT_ARRAYS}
    return isinstance(value.get("uuid"), str) and not rest


def is_compact_form(text: str) -> bool:
    return bool(_COMPACT_JOSE.match(text))


def refuse_compact_form(text: str) -> None:
    if is_compact_form(text):
        raise UnsupportedError(
            "a compact JWS or JWE, which is not a form of vCon; "
            "supply its payload, or the general JSON serialization"
        )


def load(data: bytes | str, limit: int) -> Json:
    """The JSON value of a vCon's text or bytes, which may be gzipped."""
    if isinstance(data, bytes) and data.startswith(b"\x1f\x8b"):
        import gzip

        with reading_errors(), gzip.open(io.BytesIO(data)) as stream:
            data = read_limited(stream, limit)  # type: ignore[arg-type]
    refuse_compact_form(data[:64] if isinstance(data, str) else data[:64].decode("latin-1"))
    return loads(data)


def unsigned(value: Json, limit: int, context: Context) -> Json:
    """The unsigned vCon within a value, or a refusal that names what the value is."""
    for _ in range(_MOST_SIGNATURES):
        if not is_vcon(value):
            raise InputError("not a vCon: expected an object with a uuid, parties or dialog")
        if isinstance(value, str):
            raise UnsupportedError("a vCon wrapped in a JSON string; decode that string first")
        if _is_encrypted(value):
            raise UnsupportedError("an encrypted vCon; decrypt it with its key first")
        if not _is_signed(value):
            return value
        context.note("signatureUnchecked")
        payload = decode_base64url(value["payload"])
        if payload is None:
            raise InputError("the payload of the signed vCon is not base64url", path="$.payload")
        value = load(payload, limit)
    raise InputError(f"a vCon signed more than {_MOST_SIGNATURES} times over")


def decode_base64url(text: Json) -> bytes | None:
    """The bytes of base64url, padded or not, or None if it is something else."""
    if not isinstance(text, str) or not text.isascii():
        return None
    digits = text.replace("\r", "").replace("\n", "").rstrip("=")
    try:
        return b64decode(digits + "=" * (-len(digits) % 4), altchars=b"-_", validate=True)
    except binascii.Error:
        return None
