"""What checking a vCon's signature found, as a value, as a notice and in words."""

from collections.abc import Iterable
from typing import Literal

from attrs import frozen

from curtmap.notices import Notice

Status = Literal["verified", "untrusted", "broken", "unchecked", "unsigned"]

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
