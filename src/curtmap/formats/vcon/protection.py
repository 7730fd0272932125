"""Sign and encrypt an output as the options say, and recognise a stored file that already is."""

import hmac

from attrs import evolve

from curtmap.errors import UsageError
from curtmap.formats.vcon import forms, jose, signatures
from curtmap.options import Options
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import digest, dump_indented

# An encrypted file differs on each run, and its writer may not be able to decrypt it. So it gets
# two HMACs in its header, keyed by the signing key: they mean nothing to anyone else.
_SIGNER_MAC = "curtmap_signer_mac"
_CONTENT_MAC = "curtmap_content_mac"


def check_options(options: Options) -> None:
    """Raise UsageError if the extra is missing, or a key or certificate cannot be used."""
    writes = options.sign_key or options.cert or options.encrypt_to
    if not (writes or options.decrypt_key or options.trust):
        return
    options._check()
    jose.require_extra()
    from curtmap.formats.vcon import encryption, keys

    if writes:
        keys.signer(options)
    if len(keys.recipients(options)) > encryption.MOST_RECIPIENTS:
        raise UsageError(f"cannot encrypt for more than {encryption.MOST_RECIPIENTS} recipients")
    if options.decrypt_key:
        keys.private_key(options.decrypt_key, options)
    keys.trusted(options)


def protected(data: bytes, uuid: str | None, options: Options) -> bytes:
    """The bytes of an unsigned vCon, signed and then encrypted as far as the options ask."""
    if not options.sign_key:
        return data
    signed = dump_indented(signatures.sign(data, uuid, options), "  ")
    if not options.encrypt_to:
        return signed
    from curtmap.formats.vcon import encryption, keys

    value = encryption.encrypt(signed, uuid, keys.recipients(options))
    value["unprotected"][_SIGNER_MAC] = _signer_mac(value, options)
    value["unprotected"][_CONTENT_MAC] = _mac(_CONTENT_MAC, value, data, options)
    return dump_indented(value, "  ")


def is_protected_as_asked(value: Json, options: Options) -> bool:
    """Whether a stored file has the very signer and recipients of the options, and is intact."""
    if not isinstance(value, dict):
        return False
    if forms.is_encrypted(value):
        return bool(options.encrypt_to) and _is_encrypted_as_asked(value, options)
    if forms.is_signed(value):
        return bool(options.sign_key) and not options.encrypt_to and _is_ours(value, options)
    return not options.sign_key


def has_content(value: Json, data: bytes, options: Options) -> bool:
    """Whether a stored file holds this unsigned vCon. It needs no decryption key.

    For an encrypted file, it is true only if curtmap wrote it with the same signing key.
    """
    if not isinstance(value, dict):
        return False
    if forms.is_encrypted(value):
        stored = _stored_mac(value, _CONTENT_MAC)
        return bool(options.sign_key) and stored == _mac(_CONTENT_MAC, value, data, options)
    if forms.is_signed(value):
        return jose.decode_base64url(value["payload"]) == data
    return bool(value == loads(data))


def _is_ours(value: Json, options: Options) -> bool:
    """Whether a JWS has an unbroken signature with the options' certificate chain."""
    from curtmap.formats.vcon import certificates, keys

    chain = certificates.to_x5c(keys.signer(options).chain)
    ours = [entry for entry in signatures.listed(value) if _header(entry).get("x5c") == chain]
    only_ours = {"payload": value["payload"], "signatures": ours}
    # With nobody trusted, a signature that matches is called untrusted.
    return signatures.check(only_ours, evolve(options, trust=())).status == "untrusted"


def _is_encrypted_as_asked(value: Json, options: Options) -> bool:
    from curtmap.formats.vcon import encryption, keys

    if _stored_mac(value, _SIGNER_MAC) != _signer_mac(value, options):
        return False
    stored = {_header(recipient).get("x5t#S256") for recipient in value["recipients"]}
    return stored == set(map(encryption.thumbprint, keys.recipients(options)))


def _header(holder: Json, name: str = "header") -> dict[str, Json]:
    header = holder.get(name) if isinstance(holder, dict) else None
    return header if isinstance(header, dict) else {}


def _stored_mac(value: Json, name: str) -> Json:
    return _header(value, "unprotected").get(name)


def _signer_mac(value: Json, options: Options) -> str:
    from curtmap.formats.vcon import certificates, keys

    chain = certificates.to_x5c(keys.signer(options).chain)
    return _mac(_SIGNER_MAC, value, ",".join(chain).encode(), options)


def _mac(purpose: str, value: Json, data: bytes, options: Options) -> str:
    """It covers the JWE too, so damage shows, and equal contents do not get equal MACs."""
    from curtmap.formats.vcon import keys

    uuid = _header(value, "unprotected").get("uuid")
    prefix = f"{purpose}:{digest(value | {'unprotected': uuid})}:".encode()
    mac = hmac.new(keys.signer(options).key.der, prefix, "sha256")
    mac.update(data)
    return jose.encode_base64url(mac.digest())
