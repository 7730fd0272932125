"""What batches and the command line need of vCon. Its import loads no model and no cryptography."""

from curtmap.errors import UsageError
from curtmap.formats.vcon.security.jose import SignatureVerdict, require_extra, verdict_in
from curtmap.options import Options, StrPath, validate_options

__all__ = ["SignatureVerdict", "check_keys", "lacks_passphrase", "verdict_in"]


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


def lacks_passphrase(path: StrPath) -> bool:
    """Whether a key needs a passphrase that the environment does not give."""
    require_extra()
    from curtmap.formats.vcon.security import keys

    return keys.lacks_passphrase(path)
