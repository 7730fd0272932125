"""What batches and the command line need of vCon. Its import loads no model and no cryptography."""

from typing import TYPE_CHECKING

from curtmap.errors import UsageError
from curtmap.formats.vcon.security.jose import SignatureVerdict, require_extra, verdict_in
from curtmap.options import Options, StrPath, validate_options

if TYPE_CHECKING:
    from curtmap.context import Context
    from curtmap.inputs.sources import ReadConversation
    from curtmap_models.vcon import Vcon

__all__ = ["SignatureVerdict", "check_keys", "lacks_passphrase", "load_given_vcon", "verdict_in"]


def check_keys(options: Options) -> None:
    """Raise UsageError if the extra is missing, or a key or certificate cannot be used."""
    writes = options.sign_key or options.cert or options.encrypt_to
    if not (writes or options.decrypt_key or options.trust):
        return
    validate_options(options)
    require_extra()
    from curtmap.formats.vcon.security import encryption, keys

    if writes:
        keys.signer(options)
    if len(keys.recipients(options)) > encryption.MOST_RECIPIENTS:
        raise UsageError(f"cannot encrypt for more than {encryption.MOST_RECIPIENTS} recipients")
    if options.decrypt_key:
        keys.private_key(options.decrypt_key, options)
    keys.trusted_certificates(options)


def load_given_vcon(vcon: "Vcon", context: "Context") -> "list[ReadConversation]":
    """Read a caller's model as its file would be read."""
    from curtmap.formats.vcon.reader import load_model

    return load_model(vcon, context)


def lacks_passphrase(path: StrPath) -> bool:
    """Whether a key needs a passphrase that the environment does not give."""
    require_extra()
    from curtmap.formats.vcon.security import keys

    return keys.lacks_passphrase(path)
