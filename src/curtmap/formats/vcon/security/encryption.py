"""Make and open the encrypted form, a JWE. Importing this needs the extra `jose`."""

from contextlib import suppress

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.hashes import SHA256
from jwcrypto.common import JWException
from jwcrypto.jwe import JWE

from curtmap.errors import InputError, LimitError
from curtmap.formats.vcon.security import jose, keys
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps

MOST_RECIPIENTS = 100
# No RSA1_5, whose failures can reveal the key.
_ALGORITHMS = [
    *("RSA-OAEP", "RSA-OAEP-256", "ECDH-ES", "ECDH-ES+A128KW", "ECDH-ES+A192KW", "ECDH-ES+A256KW"),
    *("A128CBC-HS256", "A192CBC-HS384", "A256CBC-HS512", "A128GCM", "A192GCM", "A256GCM"),
]


def thumbprint(certificate: x509.Certificate) -> str:
    return jose.encode_base64url(certificate.fingerprint(SHA256()))


def _algorithm_for(recipient: x509.Certificate) -> str:
    return "RSA-OAEP" if isinstance(recipient.public_key(), rsa.RSAPublicKey) else "ECDH-ES+A256KW"


def encrypt(signed: bytes, uuid: str | None, recipients: list[x509.Certificate]) -> Json:
    algorithms = set(map(_algorithm_for, recipients))
    # python-vcon looks for `alg` only in the protected header, which all recipients share.
    shared = {"alg": algorithms.pop()} if len(algorithms) == 1 else {}
    token = JWE(signed, protected=dumps(shared | {"enc": "A256CBC-HS512"}), flattened=False)
    for recipient in recipients:
        header = {} if shared else {"alg": _algorithm_for(recipient)}
        header["x5t#S256"] = thumbprint(recipient)
        token.add_recipient(keys.as_jwk(recipient.public_key()), dumps(header))
    unprotected = {"cty": "application/vcon"} | ({"uuid": uuid} if uuid else {})
    return {"unprotected": unprotected} | loads(token.serialize())


def decrypt(value: Json, key: keys.PrivateKey) -> bytes:
    recipients = value.get("recipients", [value])
    if not isinstance(recipients, list) or not all(isinstance(r, dict) for r in recipients):
        raise InputError("expected an array of objects", path="$.recipients")
    if len(recipients) > MOST_RECIPIENTS:
        raise LimitError(f"more than {MOST_RECIPIENTS} recipients", path="$.recipients")
    for recipient in recipients:
        with suppress(JWException, ValueError):
            token = JWE(algs=_ALGORITHMS)
            token.deserialize(dumps(_flattened(value, recipient)), key.jwk)
            return bytes(token.payload)
    raise InputError("cannot be decrypted: it was not encrypted for this key, or it was changed")


def _flattened(value: Json, recipient: Json) -> Json:
    """The JWE for one recipient, without the repeats in its headers that jwcrypto refuses."""
    protected = jose.protected_header(value)
    header = jose.merged_headers(
        protected, value.get("unprotected", {}), recipient.get("header", {})
    )
    flat = {n: value[n] for n in ("protected", "aad", "iv", "ciphertext", "tag") if n in value}
    flat["header"] = {name: header[name] for name in header if name not in protected}
    flat["encrypted_key"] = recipient.get("encrypted_key", "")
    return flat
