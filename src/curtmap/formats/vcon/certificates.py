"""Judge a signature against certificates. Importing this needs the extra `jose`."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from datetime import UTC, datetime

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509 import verification
from jwcrypto.common import JWException
from jwcrypto.jwa import JWA

from curtmap.formats.vcon import keys
from curtmap.formats.vcon.verdict import SignatureVerdict
from curtmap.options import Options
from curtmap.wire.values import Json


def to_x5c(chain: Iterable[x509.Certificate]) -> list[str]:
    return [b64encode(certificate.public_bytes(Encoding.DER)).decode() for certificate in chain]


def judge(header: Json, signed: bytes, signature: bytes, options: Options) -> SignatureVerdict:
    """Check a signature with the header's certificate, or else with the trusted ones."""
    trusted = keys.trusted(options)
    try:
        chain = [x509.load_der_x509_certificate(b64decode(c)) for c in header.get("x5c") or []]
        verdicts = [
            _trust_in(certificate, chain[1:], trusted)
            for certificate in chain[:1] or trusted
            if _matches(certificate, header["alg"], signed, signature)
        ]
    except (TypeError, *keys.CERTIFICATE_ERRORS):
        return SignatureVerdict("broken", "malformed")
    if verdicts:
        # A renewed certificate and its expired predecessor can hold the same key.
        return max(verdicts, key=lambda verdict: verdict.status == "verified")
    if chain:
        return SignatureVerdict("broken", "mismatch")
    return SignatureVerdict("unchecked", "noMatchingCertificate")


def _matches(
    certificate: x509.Certificate, algorithm: str, signed: bytes, signature: bytes
) -> bool:
    try:
        key = keys.as_jwk(certificate.public_key())
        JWA.signing_alg(algorithm).verify(key, signed, signature)  # type: ignore[attr-defined]
    # All but the first mean that the key is not of the algorithm's type.
    except (InvalidSignature, JWException, TypeError, ValueError, NotImplementedError):
        return False
    return True


def _trust_in(
    signer: x509.Certificate, issuers: list[x509.Certificate], trusted: list[x509.Certificate]
) -> SignatureVerdict:
    name = signer.subject.rfc4514_string()
    if not trusted:
        return SignatureVerdict("untrusted", signer=name)
    if not signer.not_valid_before_utc <= datetime.now(UTC) <= signer.not_valid_after_utc:
        return SignatureVerdict("untrusted", "certificateOutOfDate", name)
    # The default policies are for TLS, and would ask the signer for a host name.
    anything = verification.ExtensionPolicy.permit_all()
    authority = anything.require_present(
        x509.BasicConstraints, verification.Criticality.AGNOSTIC, None
    )
    policy = verification.PolicyBuilder().store(verification.Store(trusted))
    policy = policy.extension_policies(ca_policy=authority, ee_policy=anything)
    try:
        policy.build_client_verifier().verify(signer, issuers)
    except verification.VerificationError:
        return SignatureVerdict("untrusted", "chainRefused", name)
    return SignatureVerdict("verified", signer=name)
