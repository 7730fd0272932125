"""Sign and encrypt an output, and recognise a file that already is. This needs the extra `jose`.

Signing sets `updated_at`, and saves the old value as the protected header `curtmap_before_signing`.
"""

import hmac
import time
from contextlib import suppress
from functools import cached_property

from attrs import evolve
from jwcrypto.jws import JWS

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon.security import encryption, forms, jose, keys
from curtmap.options import Options
from curtmap.wire.reading import loads
from curtmap.wire.times import format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import digest, dump_indented, dumps

# An encrypted file differs on each run, and its writer may not be able to decrypt it. So it gets
# two HMACs in `unprotected`, keyed by the signing key, by which a later run finds it unchanged.
_SIGNER_MAC = "curtmap_signer_mac"
_CONTENT_MAC = "curtmap_content_mac"


class VconSeal:
    """The `Seal` for options that name a signing key, and perhaps recipients."""

    def __init__(self, options: Options) -> None:
        self._options = options

    @cached_property
    def _signer(self) -> keys.Signer:
        return keys.signer(self._options)  # Not before the run has checked its options.

    def applied(self, data: bytes) -> bytes:
        return self.sealed(data, loads(data).get("uuid"))

    def sealed(self, data: bytes, uuid: str | None) -> bytes:
        """Sign the bytes, and encrypt them if there are recipients. `uuid` goes in the headers."""
        signed = dump_indented(self._jws(data, uuid), "  ")
        if not self._options.encrypt_to:
            return signed
        value = encryption.encrypt(signed, uuid, keys.recipients(self._options))
        value["unprotected"][_SIGNER_MAC] = self._signer_mac(value)
        value["unprotected"][_CONTENT_MAC] = self._mac(_CONTENT_MAC, value, data)
        return dump_indented(value, "  ")

    def is_as_asked(self, held: bytes) -> bool:
        value = _parsed_object(held)
        return self._is_our_jwe(value) if self._options.encrypt_to else self._is_our_jws(value)

    def holds(self, held: bytes, data: bytes) -> bool:
        if not self._options.encrypt_to:
            return self.is_as_asked(held) and self.opened(held) == data
        value = _parsed_object(held)
        stored = _header(value, "unprotected").get(_CONTENT_MAC)
        return self._is_our_jwe(value) and stored == self._mac(_CONTENT_MAC, value, data)

    def opened(self, held: bytes) -> bytes | None:
        value = _parsed_object(held)
        with suppress(InputError):  # It is no vCon, or is encrypted and --key is not given.
            content = forms.unwrap(value, Context(evolve(self._options, trust=())))[0]
            if content is value:
                return held
            if self._is_our_jws(value) or self._is_our_jwe(value):
                return dump_indented(content, "  ")
        return None

    def _jws(self, data: bytes, uuid: str | None) -> Json:
        protected: Json = {"alg": self._signer.algorithm}
        vcon = loads(data)
        if not forms.is_signed(vcon):
            # Reading puts the earlier time back, so that a later run finds the same content.
            protected[jose.BEFORE_SIGNING] = {n: vcon[n] for n in vcon if n == "updated_at"}
            data = dump_indented(vcon | {"updated_at": format_date(int(time.time()) * 1000)}, "  ")
        token = JWS(data)
        token.add_signature(self._signer.key.jwk, protected=dumps(protected))
        flat = loads(token.serialize())
        header = {"x5c": self._signer.x5c} | ({"uuid": uuid} if uuid else {})
        entry = {"protected": flat["protected"], "header": header, "signature": flat["signature"]}
        return {"payload": flat["payload"], "signatures": [entry]}

    def _is_our_jws(self, value: Json) -> bool:
        """Whether a value has an unbroken signature with our certificate chain."""
        if forms.is_encrypted(value) or not forms.is_signed(value):
            return False
        ours = [s for s in jose.signatures_of(value) if _header(s).get("x5c") == self._signer.x5c]
        only_ours = {"payload": value["payload"], "signatures": ours}
        # With nobody trusted, a signature that matches is called untrusted.
        return forms.check_signatures(only_ours, Options())[0].status == "untrusted"

    def _is_our_jwe(self, value: Json) -> bool:
        """Whether we signed a value and encrypted it for the same recipients, and it is intact."""
        stored = _header(value, "unprotected").get(_SIGNER_MAC)
        if not forms.is_encrypted(value) or stored != self._signer_mac(value):
            return False
        thumbprints = {_header(recipient).get("x5t#S256") for recipient in value["recipients"]}
        return thumbprints == set(map(encryption.thumbprint, keys.recipients(self._options)))

    def _signer_mac(self, value: Json) -> str:
        return self._mac(_SIGNER_MAC, value, ",".join(self._signer.x5c).encode())

    def _mac(self, purpose: str, value: Json, data: bytes) -> str:
        """Make an HMAC of the data and the JWE, so that damage shows and equal contents differ."""
        uuid = _header(value, "unprotected").get("uuid")
        prefix = f"{purpose}:{digest(value | {'unprotected': uuid})}:".encode()
        mac = hmac.new(self._signer.key.der, prefix, "sha256")
        mac.update(data)
        return jose.encode_base64url(mac.digest())


def _header(holder: Json, name: str = "header") -> dict[str, Json]:
    header = holder.get(name) if isinstance(holder, dict) else None
    return header if isinstance(header, dict) else {}


def _parsed_object(held: bytes) -> Json:
    """Parse a stored file. One that is no JSON object counts as an empty one."""
    with suppress(InputError):
        if isinstance(value := loads(held), dict):
            return value
    return {}
