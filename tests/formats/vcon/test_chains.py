"""Whom `--trust` believes, beside what `openssl verify` says of the same certificates."""

import base64
import shutil
import subprocess
from ipaddress import ip_address, ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ed448, ed25519
from cryptography.hazmat.primitives.serialization import Encoding
from jwcrypto.jwa import JWA
from jwcrypto.jwk import JWK

import curtmap
from curtmap.formats.vcon.security.jose import encode_base64url
from tests.formats.vcon.pki import issue, rsa_key
from tests.support import as_bytes, curt, vcon_of

OID = x509.ObjectIdentifier("1.2.3.4")
POLICY = x509.CertificatePolicies([x509.PolicyInformation(OID, None)])
UNKNOWN = x509.UnrecognizedExtension(OID, b"\x05\x00")
ED25519, ED448 = ed25519.Ed25519PrivateKey.generate(), ed448.Ed448PrivateKey.generate()
WEAK = rsa_key(1024)
DNS, MAIL, IP, URI = x509.DNSName, x509.RFC822Name, x509.IPAddress, x509.UniformResourceIdentifier


def usage(signs_certificates):
    return {"critical": [x509.KeyUsage(True, *[False] * 4, signs_certificates, *[False] * 3)]}


def limited(base, name, is_good, *, excludes=False):
    limits = x509.NameConstraints(*((None, [base]) if excludes else ([base], None)))
    names = [x509.SubjectAlternativeName([name])] if name else []
    return {"root": {"critical": [limits]}, "signer": {"critical": names}}, is_good


CHAINS = [
    ({}, True),
    ({"trust": "issuer"}, True),
    ({"trust": "signer"}, True),
    ({"trust": "stranger"}, False),
    ({"trust": "signer", "signer": {"days_left": -1}}, False),
    ({"root": {"key": ED25519}, "issuer": {"key": ED448}}, True),
    ({"signer": {"key": ED25519}, "alg": "Ed25519"}, True),
    ({"signer": {"key": ED25519}, "alg": "EdDSA"}, True),
    ({"signer": {"key": ED448}, "alg": "Ed448"}, True),
    ({"signer": {"key": WEAK}, "alg": "RS256"}, False),
    ({"signer": {"key": WEAK}, "alg": "RS256", "trust": "signer"}, False),
    ({"root": {"depth": 0}}, False),
    ({"root": {"depth": 1}, "issuer": {"depth": 0}}, True),
    *(
        ({place: change}, is_good)
        for place in ("root", "issuer", "signer")
        for change, is_good in [
            ({"critical": [POLICY]}, True),
            ({"critical": [UNKNOWN]}, False),
            ({"days_left": -1}, False),
            ({"is_ca": False}, place == "signer"),
            (usage(False), place == "signer"),
            (usage(True), True),
        ]
    ),
    *(({place: {"key": WEAK}}, False) for place in ("root", "issuer")),
    limited(DNS("a.example"), DNS("www.A.example"), True),
    limited(DNS("a.example"), DNS("nota.example"), False),
    limited(DNS("a.example"), DNS("a.example"), False, excludes=True),
    limited(MAIL("a.example"), MAIL("me@a.example"), True),
    limited(MAIL("a.example"), MAIL("me@b.a.example"), False),
    limited(URI(".a.example"), URI("https://b.a.example/c"), True),
    limited(IP(ip_network("192.0.2.0/24")), IP(ip_address("192.0.2.1")), True),
    limited(IP(ip_network("192.0.2.0/24")), IP(ip_address("198.51.100.1")), False),
    limited(x509.DirectoryName(x509.Name.from_rfc4514_string("O=Other")), None, False),
]


def chain(folder, case):
    """The signer, and the file of the certificate to trust."""
    holder, made = None, {"stranger": issue(folder, "stranger", is_ca=True)}
    for name in ("root", "issuer", "signer"):
        settings = {"is_ca": name != "signer"} | case.get(name, {})
        holder = made[name] = issue(folder, name, holder, **settings)
    trusted = folder / "trusted.pem"
    trusted.write_bytes(made[case.get("trust", "root")].certificate.public_bytes(Encoding.PEM))
    return holder, trusted


def is_verified(signer, trusted, name):
    parts = [encode_base64url(as_bytes(part)) for part in ({"alg": name}, vcon_of(curt("a")))]
    algorithm = JWA.signing_alg("EdDSA" if name.startswith("Ed") else name)
    signature = algorithm.sign(JWK.from_pyca(signer.private), ".".join(parts).encode())
    certificates = x509.load_pem_x509_certificates(signer.cert.read_bytes())
    x5c = [base64.b64encode(one.public_bytes(Encoding.DER)).decode() for one in certificates]
    entry = {
        "protected": parts[0],
        "header": {"x5c": x5c},
        "signature": encode_base64url(signature),
    }
    try:
        curtmap.verify_vcon(as_bytes({"payload": parts[1], "signatures": [entry]}), trust=[trusted])
    except curtmap.InputError:
        return False
    return True


@pytest.mark.parametrize(("case", "is_good"), CHAINS)
def test_trust(tmp_path, case, is_good):
    assert is_verified(*chain(tmp_path, case), case.get("alg", "ES256")) == is_good


def has_openssl():
    """macOS has LibreSSL under that name, which lacks `-auth_level`."""
    path = shutil.which("openssl")
    return path and b"Libre" not in subprocess.check_output([path, "version"])


@pytest.mark.skipif(not has_openssl(), reason="needs OpenSSL")
@pytest.mark.parametrize(("case", "is_good"), CHAINS)
def test_openssl_agrees(tmp_path, case, is_good):
    signer, trusted = chain(tmp_path, case)
    command = ["openssl", "verify", "-auth_level", "2", "-partial_chain", "-trusted", trusted]
    result = subprocess.run([*command, "-untrusted", signer.cert, signer.cert], capture_output=True)
    assert (result.returncode == 0) == is_good, result.stderr


def test_an_algorithm_that_names_a_curve_needs_a_key_on_it(tmp_path):
    assert not is_verified(*chain(tmp_path, {"signer": {"key": ED448}}), "Ed25519")
