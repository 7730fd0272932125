"""Find a valid path from a signer's certificate to a trusted one, by section 6 of RFC 5280.

cryptography's own verifier follows the web's rules, which refuse Ed25519 and much else.

Chains are judged as by `openssl verify -partial_chain -auth_level 2`. Also refused are a root
without `basicConstraints`, a required explicit policy, and critical policy mappings.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509 import Certificate

FEWEST_RSA_BITS = 2048
_FEWEST_CURVE_BITS = 224
_MOST_ISSUERS_TRIED = 100  # Certificates that issue each other give endless paths.
# Any policy and any purpose will do, so the extensions that name them ask nothing of us.
_UNDERSTOOD = (
    *(x509.BasicConstraints, x509.KeyUsage, x509.NameConstraints, x509.SubjectAlternativeName),
    *(x509.CertificatePolicies, x509.InhibitAnyPolicy, x509.PolicyConstraints),
    *(x509.ExtendedKeyUsage, x509.CRLDistributionPoints),
)
_REFUSALS = (
    *(InvalidSignature, UnsupportedAlgorithm, TypeError, ValueError),
    *(x509.DuplicateExtension, x509.UnsupportedGeneralNameType),
)


def is_current(certificate: Certificate) -> bool:
    return certificate.not_valid_before_utc <= datetime.now(UTC) <= certificate.not_valid_after_utc


def has_weak_key(certificate: Certificate) -> bool:
    key = certificate.public_key()
    is_on_curve = isinstance(key, ec.EllipticCurvePublicKey)
    fewest = _FEWEST_CURVE_BITS if is_on_curve else FEWEST_RSA_BITS
    return getattr(key, "key_size", fewest) < fewest  # An Edwards key has no size to choose.


def is_trusted(signer: Certificate, issuers: list[Certificate], trusted: list[Certificate]) -> bool:
    tries = count()

    def reaches_trust(path: list[Certificate]) -> bool:
        return path[-1] in trusted or any(
            next(tries) < _MOST_ISSUERS_TRIED
            and _may_follow(path, issuer)
            and reaches_trust([*path, issuer])
            for issuer in (*trusted, *issuers)
            if issuer.subject == path[-1].issuer and issuer not in path
        )

    try:
        return _is_usable(signer) and reaches_trust([signer])
    except _REFUSALS:
        return False


def _extension(certificate: Certificate, kind: type) -> Any:
    return next((e.value for e in certificate.extensions if isinstance(e.value, kind)), None)


def _is_usable(certificate: Certificate) -> bool:
    policies = _extension(certificate, x509.PolicyConstraints)
    return (
        is_current(certificate)
        and not has_weak_key(certificate)
        and all(isinstance(e.value, _UNDERSTOOD) for e in certificate.extensions if e.critical)
        and (policies is None or policies.require_explicit_policy is None)
    )


def _may_follow(path: list[Certificate], issuer: Certificate) -> bool:
    """Whether a certificate issued the last one of a path, and had the right to."""
    try:
        path[-1].verify_directly_issued_by(issuer)
        digest = path[-1].signature_hash_algorithm
        basic, usage = _extension(issuer, x509.BasicConstraints), _extension(issuer, x509.KeyUsage)
        limits = _extension(issuer, x509.NameConstraints)
        # An authority's certificate for its own new key is no further step.
        below = [path[0], *(one for one in path[1:] if one.subject != one.issuer)]
        return (
            _is_usable(issuer)
            and (digest is None or digest.name not in ("md5", "sha1"))
            and (basic is not None and basic.ca)
            and (basic.path_length is None or len(below) - 1 <= basic.path_length)
            and (usage is None or usage.key_cert_sign)
            and (limits is None or all(_is_allowed(name, limits) for name in _names(below)))
        )
    except _REFUSALS:
        return False


def _names(path: list[Certificate]) -> Iterator[x509.GeneralName]:
    for certificate in path:
        yield from _extension(certificate, x509.SubjectAlternativeName) or ()
        if certificate.subject:
            yield x509.DirectoryName(certificate.subject)
        for address in certificate.subject.get_attributes_for_oid(x509.NameOID.EMAIL_ADDRESS):
            yield x509.RFC822Name(str(address.value))
    # A signer with no other host name is known by a common name that looks like one.
    others = _extension(path[0], x509.SubjectAlternativeName) or ()
    if not any(isinstance(name, x509.DNSName) for name in others):
        for common in path[0].subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME):
            text = str(common.value)
            if "." in text and text.isascii() and not {" ", "@"} & set(text):
                yield x509.DNSName(text)


def _is_allowed(name: x509.GeneralName, limits: x509.NameConstraints) -> bool:
    permitted, excluded = (
        [_is_under(name, base.value) for base in bases or () if type(base) is type(name)]
        for bases in (limits.permitted_subtrees, limits.excluded_subtrees)
    )
    return (not permitted or any(permitted)) and not any(excluded)


def _is_under(name: x509.GeneralName, base: Any) -> bool:
    """Whether a name is in a subtree. Raises TypeError for a kind of name that has none."""
    if isinstance(name, x509.IPAddress):
        return name.value in base
    if isinstance(name, x509.DirectoryName):
        return _folded(name.value)[: len(base.rdns)] == _folded(base)
    if not isinstance(base, str):
        raise TypeError("a constraint on an unknown kind of name")
    host, base = name.value.lower(), base.lower()
    if isinstance(name, x509.DNSName):
        return not base or host == base or host.endswith("." + base.removeprefix("."))
    if isinstance(name, x509.UniformResourceIdentifier):
        host = urlsplit(host).hostname or ""
    elif "@" not in base:
        host = host.rpartition("@")[2]
    return bool(host.endswith(base) if base.startswith(".") else host == base)


def _folded(name: x509.Name) -> list[set[tuple[object, ...]]]:
    return [{(a.oid, *str(a.value).casefold().split()) for a in part} for part in name.rdns]
