"""The public functions that sign, encrypt, decrypt and verify a vCon."""

from collections.abc import Sequence

from curtmap.context import Context
from curtmap.errors import UsageError
from curtmap.formats.vcon import forms, protection
from curtmap.formats.vcon.document import model_of_unsigned, vcon_bytes
from curtmap.formats.vcon.verdict import SignatureVerdict
from curtmap.notices import OnNotice
from curtmap.options import Options, StrPath
from curtmap_models.vcon import Vcon


def sign_vcon(
    vcon: Vcon,
    *,
    key: StrPath,
    cert: StrPath,
    encrypt_to: Sequence[StrPath] = (),
    passphrase: str | None = None,
) -> str:
    """The text of a vCon, signed, and encrypted for the holders of any `encrypt_to` certificates.

    All paths are of PEM files. `cert` has the signer's certificate, and then those of its issuers.
    The default `passphrase` is the environment's `CURTMAP_KEY_PASSPHRASE`.

    Raises UsageError if the extra `jose` is missing, or a key or certificate cannot be used; and
    InputError if the model holds something that is not JSON.
    """
    options = Options(sign_key=key, cert=cert, encrypt_to=encrypt_to, passphrase=passphrase)
    if not key:  # An empty path must not give an unsigned result.
        raise UsageError("signing needs a key")
    protection.check_options(options)
    return protection.protected(vcon_bytes(vcon), vcon.uuid, options).decode()


def verify_vcon(
    data: str | bytes,
    *,
    trust: Sequence[StrPath] = (),
    decrypt_key: StrPath | None = None,
    passphrase: str | None = None,
    on_notice: OnNotice | None = None,
) -> tuple[Vcon, SignatureVerdict]:
    """Read a vCon, decrypting it if need be, and give it with the verdict on its signature.

    With `trust`, the PEM files of roots or signers, only a verified vCon is returned. Without it,
    even one with a broken signature is, so look at the verdict.

    Raises InputError if `trust` is not met or the key does not decrypt it; UsageError if those
    lack the extra `jose`, or a key or certificate cannot be used; and what `parse_vcon` raises.
    """
    options = Options(trust=trust, decrypt_key=decrypt_key, passphrase=passphrase)
    protection.check_options(options)
    context, limit = Context(options), options.max_size
    document, verdict = forms.unwrap(forms.load(data, limit), limit, context)
    vcon = model_of_unsigned(document)
    context._counter.send(on_notice)
    return vcon, verdict
