"""What signing and encrypting share: encodings, headers and the verdict on a signature.

This module works without the extra `jose`.
"""

import binascii
from base64 import b64decode, urlsafe_b64encode
from collections.abc import Iterable
from importlib import import_module
from typing import Literal

from attrs import frozen

from curtmap.errors import UsageError
from curtmap.notices import Notice
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

Status = Literal["verified", "untrusted", "broken", "unchecked", "unsigned"]

BEFORE_SIGNING = "curtmap_before_signing"
"""The protected header parameter that keeps the `updated_at` which signing replaced, if any."""
NOTICE_CODES: dict[Status, str] = {
    "verified": "signatureVerified",
    "untrusted": "signatureUntrusted",
    "broken": "signatureBroken",
    "unchecked": "signatureUnchecked",
}
_STATUS_WORDS: dict[Status, str] = {
    "verified": "signature verified",
    "untrusted": "signature matches, signer not trusted",
    "broken": "signature broken",
    "unchecked": "signature not checked",
    "unsigned": "not signed",
}
_REASON_WORDS = {
    "": "name whom to trust with --trust",
    "chainRefused": "its certificate has no valid chain to a trusted one",
    "certificateOutOfDate": "its certificate has expired or is not valid yet",
    "keyTooWeak": "its key is too short to be safe; RSA needs 2048 bits",
    "mismatch": "the payload or the signature was changed",
    "algorithmRefused": "its algorithm is none, or is not a known public-key algorithm",
    "malformed": "its headers, certificates or value cannot be read, or contradict each other",
    "extraMissing": "the extra `jose` is not installed",
    "noSignature": "the list of signatures is empty",
    "tooManySignatures": "there are too many signatures",
    "criticalHeader": "it has a critical header that curtmap does not know",
    "noCertificate": "the file has no certificate; name the signer's with --trust",
    "certificateAtUrl": "its certificate is at a URL, which is never fetched; name it with --trust",
    "noMatchingCertificate": "the file has no certificate, and no trusted one matches",
}


@frozen
class SignatureVerdict:
    """What checking the signature of a vCon found. `str(verdict)` says it in words."""

    status: Status
    """Only `verified` says who signed. `untrusted` matches a certificate that anyone could make."""
    reason: str = ""
    """A code for the cause, such as `mismatch` or `noCertificate`, or an empty string."""
    signer: str = ""
    """The subject of the certificate that the signature matches, or an empty string."""
    signed_at: str = ""
    """The payload's `updated_at`, which is when the signer says it signed, or an empty string."""

    def __str__(self) -> str:
        words = _STATUS_WORDS[self.status]
        if self.status in ("verified", "unsigned"):
            return words
        return f"{words} ({_REASON_WORDS.get(self.reason, self.reason)})"


def verdict_in(notices: Iterable[Notice]) -> SignatureVerdict | None:
    """The verdict that one file's notices report, without its signer. None if it is unsigned."""
    for notice in notices:
        for status, code in NOTICE_CODES.items():
            if notice.code == code:
                return SignatureVerdict(status, *notice.names[:1])
    return None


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


def signatures_of(value: Json) -> list[Json]:
    """The signatures of a JWS. In the flattened form, the one signature is the object itself."""
    found = value.get("signatures", value)
    return found if isinstance(found, list) else [found]
