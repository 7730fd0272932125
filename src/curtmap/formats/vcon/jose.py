"""What the signed and the encrypted form share. It works without the extra `jose`."""

import binascii
from base64 import b64decode, urlsafe_b64encode
from importlib import import_module

from curtmap.errors import UsageError
from curtmap.wire.reading import loads
from curtmap.wire.values import Json


def has_extra() -> bool:
    try:
        import_module("jwcrypto.jwk")
        # Other programs install cryptography too, and this class came with its version 45.
        return hasattr(import_module("cryptography.x509.verification"), "ExtensionPolicy")
    except ImportError:
        return False


def require_extra() -> None:
    if not has_extra():
        raise UsageError(
            "signing, encrypting, --key and --trust need the extra `jose`: "
            "in your clone of curtmap, run pip install '.[jose]'"
        )


def encode_base64url(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def decode_base64url(text: Json) -> bytes | None:
    """The bytes of base64url, padded or not, or None if it is something else."""
    if not isinstance(text, str) or not text.isascii():
        return None
    digits = text.replace("\r", "").replace("\n", "").rstrip("=")
    try:
        return b64decode(digits + "=" * (-len(digits) % 4), altchars=b"-_", validate=True)
    except binascii.Error:
        return None


def protected_header(holder: Json) -> Json:
    """The decoded `protected` member of a signature or a JWE. Raises ValueError if damaged."""
    data = decode_base64url(holder.get("protected", ""))
    if data is None:
        raise ValueError("the protected header is not base64url")
    return loads(data) if data else {}


def merged_headers(*headers: Json) -> dict[str, Json]:
    """The headers as one. Raises ValueError if they disagree.

    JOSE forbids any repeat, but python-vcon and the draft's own example have equal ones.
    """
    merged: dict[str, Json] = {}
    for header in headers:
        if not isinstance(header, dict):
            raise ValueError("a header is not an object")
        if any(merged.get(name, value) != value for name, value in header.items()):
            raise ValueError("the headers contradict each other")
        merged |= header
    return merged
