"""Keys and certificates, made at run time."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

PEM = serialization.Encoding.PEM


class Holder(NamedTuple):
    key: Path
    cert: Path
    """Its certificate, followed by its issuers'."""
    private: Any
    certificate: x509.Certificate


def rsa_key(bits=2048):
    return rsa.generate_private_key(65537, bits)


def issue(
    folder,
    name,
    issuer=None,
    *,
    key=None,
    is_ca=False,
    days_left=30,
    passphrase=None,
    depth=None,
    critical=(),
):
    """Write NAME.key and NAME.pem. The default is a self-signed P-256 key."""
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    now = datetime.now(UTC)
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.certificate.subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=10))
        .not_valid_after(now + timedelta(days=days_left))
    )
    for extension in (x509.BasicConstraints(is_ca, depth), *critical):
        builder = builder.add_extension(extension, critical=True)
    signing = issuer.private if issuer else key
    has_digest = isinstance(signing, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey)
    certificate = builder.sign(signing, hashes.SHA256() if has_digest else None)
    lock = serialization.NoEncryption()
    if passphrase:
        lock = serialization.BestAvailableEncryption(passphrase.encode())
    holder = Holder(folder / f"{name}.key", folder / f"{name}.pem", key, certificate)
    holder.key.write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock))
    issuers = issuer.cert.read_bytes() if issuer else b""
    holder.cert.write_bytes(certificate.public_bytes(PEM) + issuers)
    return holder
