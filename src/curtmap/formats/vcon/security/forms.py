"""Recognise plain, gzipped, signed and encrypted vCons, and extract the unsigned object.

The libraries of the extra `jose` are imported only for a signature or a key that needs them.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import InputError, UnsupportedError
from curtmap.formats.vcon.security import jose
from curtmap.formats.vcon.security.jose import SignatureVerdict
from curtmap.inputs.files import read_limited, reading_errors
from curtmap.options import Options
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

_CONTENT_ARRAYS = ("parties", "dialog", "analysis", "attachments", "sessions", "events")
_COMPACT_JOSE = re.compile(r'\s*"?eyJ[\w-]*(\.|$)', re.ASCII)
_JWS_KEYS = ("payload", "signatures", "protected", "header", "signature")
_MOST_LAYERS = 8
_NOT_SIGNED = SignatureVerdict("unsigned")
# No HMAC: its key would be the certificate, which is public.
_ALGORITHMS = (
    *("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    *("ES256", "ES384", "ES512", "ES256K", "EdDSA", "Ed25519", "Ed448"),
)
_MOST_SIGNATURES = 16
# Whoever changes a payload can add a signature that matches, so that must not hide a broken one.
_PRECEDENCE = ("verified", "broken", "untrusted", "unchecked")


def is_vcon(value: Json) -> bool:
    """Whether a value is a vCon in any form, even one that we refuse."""
    if isinstance(value, str):
        return value.lstrip().startswith("{") and ('"vcon"' in value or '"parties"' in value)
    return isinstance(value, dict) and (
        is_signed(value) or is_encrypted(value) or _is_unsigned(value)
    )


def is_signed(value: Json) -> bool:
    return isinstance(value.get("payload"), str) and ("signatures" in value or "signature" in value)


def is_encrypted(value: Json) -> bool:
    return "ciphertext" in value and ("recipients" in value or "iv" in value)


def _is_unsigned(value: Json) -> bool:
    if isinstance(value.get("vcon"), str):
        return True
    for items in (value[name] for name in ("dialog", "parties") if name in value):
        holds_objects = isinstance(items, list) and (not items or dict in map(type, items))
        if holds_objects or "uuid" in value or "vcon" in value:
            return True
    # The other names are common words, and a Claude.ai export has a uuid and a created_at too.
    rest = value.keys() - {"uuid", "created_at", "updated_at", "subject", *_CONTENT_ARRAYS}
    return isinstance(value.get("uuid"), str) and not rest


def refuse_compact_form(text: str) -> None:
    if _COMPACT_JOSE.match(text):
        raise UnsupportedError(
            "a compact JWS or JWE, which is not a form of vCon; "
            "supply its payload, or the general JSON serialization"
        )


def load(data: bytes | str, context: Context) -> Json:
    """The JSON value of a vCon's text or bytes, which may be gzipped."""
    if isinstance(data, bytes) and data.startswith(b"\x1f\x8b"):
        import gzip

        with reading_errors(), gzip.open(io.BytesIO(data)) as stream:
            data = read_limited(stream, context.options.max_size)  # type: ignore[arg-type]
    refuse_compact_form(data[:64] if isinstance(data, str) else data[:64].decode("latin-1"))
    return loads(data)


def unwrap(value: Json, context: Context) -> tuple[Json, SignatureVerdict]:
    """The vCon within a value as it was before signing, and the outermost signature's verdict."""
    layers, verdict, signature = peel(value, context)
    document = layers[-1]
    if signature and isinstance(document.get("updated_at"), str):
        verdict = evolve(verdict, signed_at=document["updated_at"])
    with suppress(AttributeError, ValueError):  # There is no signature, or it is damaged.
        before = jose.protected_header(signature).get(jose.BEFORE_SIGNING)
        if before == {}:
            document.pop("updated_at", None)
        elif isinstance(before, dict) and "updated_at" in before:
            document["updated_at"] = before["updated_at"]
    return document, verdict


def peel(value: Json, context: Context) -> tuple[list[Json], SignatureVerdict, Json]:
    """Each form from a value down to the unsigned vCon, the verdict, and the vCon's signature."""
    layers, verdict, signature = [], _NOT_SIGNED, None
    for _ in range(_MOST_LAYERS):
        layers.append(value)
        if not is_vcon(value):
            raise InputError("not a vCon: expected an object with a uuid, parties or dialog")
        if isinstance(value, str):
            raise UnsupportedError("a vCon wrapped in a JSON string; decode that string first")
        if is_encrypted(value):
            value = load(_decrypted(value, context), context)
        elif is_signed(value):
            if verdict is _NOT_SIGNED:
                # Anyone can add a signature, so only the one with the verdict is believed.
                verdict, signature = check_signatures(value, context.options)
                context.note(jose.NOTICE_CODES[verdict.status], name=verdict.reason)
                _require_trust(verdict, context)
            else:
                signature = next(iter(jose.signatures_of(value)), None)
            value = _payload(value, context)
        else:
            _require_trust(verdict, context)
            return layers, verdict, signature
    raise InputError(f"a vCon signed or encrypted {_MOST_LAYERS} or more times over")


def _require_trust(verdict: SignatureVerdict, context: Context) -> None:
    if context.options.trust and verdict.status != "verified":
        raise InputError(f"refused by --trust: {verdict}")


def _decrypted(value: Json, context: Context) -> bytes:
    if not context.options.decrypt_key:
        raise UnsupportedError("an encrypted vCon; name its private key with --key")
    jose.require_extra()
    from curtmap.formats.vcon.security import encryption, keys

    data = encryption.decrypt(value, keys.private_key(context.options.decrypt_key, context.options))
    context.note("encryptionDropped")
    return data


def _payload(signed: Json, context: Context) -> Json:
    data = jose.decode_base64url(signed["payload"])
    if data is None:
        raise InputError("the payload of the signed vCon is not base64url", path="$.payload")
    payload = load(data, context)
    if isinstance(payload, dict):
        for name in _contradicting_keys(signed, payload):
            context.note("unsignedKeysIgnored", name=name)
    return payload


def _contradicting_keys(signed: Json, payload: Json) -> Iterator[str]:
    """The unsigned keys that differ from the payload. PyPI's `vcon` leaves a whole copy there."""
    for name, value in signed.items():
        if name not in _JWS_KEYS and value != payload.get(name):
            yield name
    for entry in jose.signatures_of(signed) if "uuid" in payload else []:
        header = entry.get("header") if isinstance(entry, dict) else None
        if isinstance(header, dict) and header.get("uuid", payload["uuid"]) != payload["uuid"]:
            yield "header.uuid"


def check_signatures(value: Json, options: Options) -> tuple[SignatureVerdict, Json]:
    """The one verdict on all the signatures of a JWS, and the signature that decides it."""
    signatures = jose.signatures_of(value)
    if not signatures:
        return SignatureVerdict("unchecked", "noSignature"), None
    if len(signatures) > _MOST_SIGNATURES:
        return SignatureVerdict("unchecked", "tooManySignatures"), None
    checked = ((_check_signature(value["payload"], one, options), one) for one in signatures)
    return min(checked, key=lambda pair: _PRECEDENCE.index(pair[0].status))


def _check_signature(payload: str, entry: Json, options: Options) -> SignatureVerdict:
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
    from curtmap.formats.vcon.security.keys import verify

    verdict = verify(header, signed, signature, options)
    if "crit" in header and verdict.status != "broken":
        return SignatureVerdict("unchecked", "criticalHeader")
    return verdict
