"""Load keys and certificates, and verify a signature with them. This needs the extra `jose`.

Parsing is cached by a file's content, so a long-running program sees a renewed key.
"""

import os
import warnings
from base64 import b64decode, b64encode
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from jwcrypto.common import JWException
from jwcrypto.jwa import JWA
from jwcrypto.jwk import JWK

from curtmap.errors import UsageError
from curtmap.formats.vcon.security import chains
from curtmap.formats.vcon.security.jose import SignatureVerdict
from curtmap.options import Options, StrPath
from curtmap.wire.values import Json

_PASSPHRASE_VARIABLE = "CURTMAP_KEY_PASSPHRASE"
_ALGORITHM_OF_CURVE = {"secp256r1": "ES256", "secp384r1": "ES384", "secp521r1": "ES512"}
_KEY_OF_EDDSA = {"Ed25519": ed25519.Ed25519PublicKey, "Ed448": ed448.Ed448PublicKey}
_CERTIFICATE_ERRORS = (ValueError, UnsupportedAlgorithm, x509.InvalidVersion)

# Such a key is refused, with a message that says which kinds will do.
warnings.filterwarnings("ignore", "DSA is deprecated", module=r"curtmap\.")

PublicKey = rsa.RSAPublicKey | ec.EllipticCurvePublicKey


class PrivateKey(NamedTuple):
    jwk: JWK
    public: PublicKey
    der: bytes


class Signer(NamedTuple):
    key: PrivateKey
    algorithm: str
    x5c: list[str]
    """The certificate chain, as a JWS header has it."""


def as_jwk(key: Any) -> JWK:
    """A key of cryptography as one of jwcrypto, which raises for the types that JOSE lacks."""
    return JWK.from_pyca(key)


def _read(path: StrPath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None


def _is_locked(pem: bytes) -> bool:
    return b"BEGIN ENCRYPTED PRIVATE KEY" in pem or b"Proc-Type: 4,ENCRYPTED" in pem


def lacks_passphrase(path: StrPath) -> bool:
    """Whether a key needs a passphrase that the environment does not give."""
    return _is_locked(_read(path)) and not os.environ.get(_PASSPHRASE_VARIABLE)


def private_key(path: StrPath, options: Options) -> PrivateKey:
    pem = _read(path)
    if not _is_locked(pem):
        return _parsed_key(str(path), pem, None)
    passphrase = options.passphrase or os.environ.get(_PASSPHRASE_VARIABLE)
    if not passphrase:
        raise UsageError(f"{path}: the key needs a passphrase; set {_PASSPHRASE_VARIABLE}")
    return _parsed_key(str(path), pem, passphrase.encode(errors="surrogateescape"))


@lru_cache(maxsize=8)
def _parsed_key(path: str, pem: bytes, passphrase: bytes | None) -> PrivateKey:
    try:
        key = serialization.load_pem_private_key(pem, passphrase)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        cause = "wrong passphrase, or a damaged key" if passphrase else "not a private key in PEM"
        raise UsageError(f"{path}: {cause}") from None
    public = _usable(key.public_key(), path)
    der = key.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return PrivateKey(as_jwk(key), public, der)


def _usable(key: object, path: StrPath) -> PublicKey:
    if isinstance(key, rsa.RSAPublicKey) and key.key_size >= chains.FEWEST_RSA_BITS:
        return key
    if isinstance(key, ec.EllipticCurvePublicKey) and key.curve.name in _ALGORITHM_OF_CURVE:
        return key
    raise UsageError(
        f"{path}: expected an RSA key of {chains.FEWEST_RSA_BITS} bits or more, "
        "or an EC key on P-256, P-384 or P-521"
    )


def certificates(path: StrPath) -> tuple[x509.Certificate, ...]:
    return _parsed_certificates(str(path), _read(path))


@lru_cache(maxsize=128)
def _parsed_certificates(path: str, pem: bytes) -> tuple[x509.Certificate, ...]:
    try:
        found = tuple(x509.load_pem_x509_certificates(pem))
        found[0].public_key()  # The key is parsed only when it is asked for.
    except _CERTIFICATE_ERRORS:
        raise UsageError(f"{path}: not a certificate in PEM") from None
    return found


def trusted_certificates(options: Options) -> list[x509.Certificate]:
    return [certificate for path in options.trust for certificate in certificates(path)]


def recipients(options: Options) -> list[x509.Certificate]:
    """The first certificate of each `encrypt_to` file, without repeats."""
    found = {certificates(path)[0]: path for path in options.encrypt_to}
    for certificate, path in found.items():
        _usable(certificate.public_key(), path)
    return list(found)


def signer(options: Options) -> Signer:
    if not options.sign_key or not options.cert:
        raise UsageError("signing needs both --sign KEY and --cert CHAIN")
    key, chain = private_key(options.sign_key, options), certificates(options.cert)
    if chain[0].public_key() != key.public:
        raise UsageError(
            f"{options.cert}: its first certificate does not match the key {options.sign_key}"
        )
    x5c = [b64encode(one.public_bytes(serialization.Encoding.DER)).decode() for one in chain]
    if isinstance(key.public, rsa.RSAPublicKey):
        return Signer(key, "RS256", x5c)
    return Signer(key, _ALGORITHM_OF_CURVE[key.public.curve.name], x5c)


def verify(header: Json, signed: bytes, signature: bytes, options: Options) -> SignatureVerdict:
    """Check a signature with the header's certificate, or else with the trusted ones."""
    trusted = trusted_certificates(options)
    try:
        chain = [x509.load_der_x509_certificate(b64decode(c)) for c in header.get("x5c") or []]
        verdicts = [
            _trust_in(certificate, chain[1:], trusted)
            for certificate in chain[:1] or trusted
            if _matches(certificate, header["alg"], signed, signature)
        ]
    except (TypeError, *_CERTIFICATE_ERRORS):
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
        # RFC 9864 names the curve in the algorithm. The signature is the same.
        if isinstance(certificate.public_key(), _KEY_OF_EDDSA.get(algorithm, ())):
            algorithm = "EdDSA"
        key = as_jwk(certificate.public_key())
        JWA.signing_alg(algorithm).verify(key, signed, signature)  # type: ignore[attr-defined]
    # All but the first mean that the key is not of the algorithm's type.
    except (InvalidSignature, JWException, TypeError, ValueError, NotImplementedError):
        return False
    return True


def _trust_in(
    signer: x509.Certificate, issuers: list[x509.Certificate], trusted: list[x509.Certificate]
) -> SignatureVerdict:
    name = signer.subject.rfc4514_string()
    if chains.has_weak_key(signer):
        return SignatureVerdict("untrusted", "keyTooWeak", name)
    if not trusted:
        return SignatureVerdict("untrusted", signer=name)
    if not chains.is_current(signer):
        return SignatureVerdict("untrusted", "certificateOutOfDate", name)
    if not chains.is_trusted(signer, issuers, trusted):
        return SignatureVerdict("untrusted", "chainRefused", name)
    return SignatureVerdict("verified", signer=name)
