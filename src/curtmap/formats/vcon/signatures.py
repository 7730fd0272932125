"""Make and check the signed form, a JWS. The libraries are imported only where they are needed."""

from curtmap.formats.vcon import jose
from curtmap.formats.vcon.verdict import SignatureVerdict
from curtmap.options import Options
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

# No HMAC: its key would be the certificate, which is public.
_ALGORITHMS = (
    *("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    *("ES256", "ES384", "ES512", "ES256K", "EdDSA"),
)
_MOST_SIGNATURES = 16
# Whoever changes a payload can add a signature that matches, so that must not hide a broken one.
_PRECEDENCE = ("verified", "broken", "untrusted", "unchecked")


def sign(data: bytes, uuid: str | None, options: Options) -> Json:
    from jwcrypto.jws import JWS

    from curtmap.formats.vcon import certificates, keys

    signer = keys.signer(options)
    token = JWS(data)
    token.add_signature(signer.key.jwk, protected=f'{{"alg":"{signer.algorithm}"}}')
    flat = loads(token.serialize())
    header = {"x5c": certificates.to_x5c(signer.chain)} | ({"uuid": uuid} if uuid else {})
    signature = {"protected": flat["protected"], "header": header, "signature": flat["signature"]}
    return {"payload": flat["payload"], "signatures": [signature]}


def listed(value: Json) -> list[Json]:
    """The signatures of a JWS. In the flattened form, the one signature is the object itself."""
    found = value.get("signatures", value)
    return found if isinstance(found, list) else [found]


def check(value: Json, options: Options) -> SignatureVerdict:
    """The one verdict on all the signatures of a JWS."""
    signatures = listed(value)
    if not signatures:
        return SignatureVerdict("unchecked", "noSignature")
    if len(signatures) > _MOST_SIGNATURES:
        return SignatureVerdict("unchecked", "tooManySignatures")
    verdicts = (_check_one(value["payload"], signature, options) for signature in signatures)
    return min(verdicts, key=lambda verdict: _PRECEDENCE.index(verdict.status))


def _check_one(payload: str, entry: Json, options: Options) -> SignatureVerdict:
    signature = jose.decode_base64url(entry.get("signature")) if isinstance(entry, dict) else None
    if signature is None:
        return SignatureVerdict("broken", "malformed")
    try:
        header = jose.merged_headers(jose.protected_header(entry), entry.get("header", {}))
        signed = f"{entry.get('protected', '')}.{payload}".encode("ascii")
    except ValueError:
        return SignatureVerdict("broken", "malformed")
    if header.get("alg") not in _ALGORITHMS:
        return SignatureVerdict("broken", "algorithmRefused")
    if not header.get("x5c") and not options.trust:
        reason = "certificateAtUrl" if "x5u" in header else "noCertificate"
        return SignatureVerdict("unchecked", reason)
    if not jose.has_extra():
        return SignatureVerdict("unchecked", "extraMissing")
    from curtmap.formats.vcon.certificates import judge

    verdict = judge(header, signed, signature, options)
    if "crit" in header and verdict.status != "broken":
        return SignatureVerdict("unchecked", "criticalHeader")
    return verdict
