"""Parse, upgrade, validate, sign and verify a whole vCon."""

from collections.abc import Sequence

from curtmap.context import Context, tally_of
from curtmap.converters import wire_converter
from curtmap.errors import InputError, UnsupportedError, UsageError
from curtmap.formats.vcon.api import check_keys
from curtmap.formats.vcon.security import forms
from curtmap.formats.vcon.security.jose import SignatureVerdict
from curtmap.formats.vcon.serializing import vcon_bytes
from curtmap.formats.vcon.versions import steps
from curtmap.formats.vcon.versions.members import copied
from curtmap.notices import OnNotice
from curtmap.options import LATEST_VCON, Options, StrPath, VconVersion, validate_options
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import describe
from curtmap_models.vcon import Vcon

_SUPPORTED_EXTENSIONS = ["agent_session", "ai_agent"]


def parse_vcon(data: str | bytes, *, on_notice: OnNotice | None = None) -> Vcon:
    """Read a vCon of any syntax version: plain, gzipped or signed.

    The verdict on a signature is only a notice; `verify_vcon` can require one, and decrypts.
    Parameters with older names get their current ones. Nothing else is required of the file.

    Raises UnsupportedError for a vCon that is encrypted, wrapped, or has a critical extension
    that curtmap lacks; LimitError past a limit; and InputError for anything that is no vCon.
    """
    return verify_vcon(data, on_notice=on_notice)[0]


def vcon_from_json(value: Json, context: Context) -> tuple[Vcon, SignatureVerdict]:
    """Unwrap a vCon in any form, and build its model with the caller's wire hooks."""
    document, verdict = forms.unwrap(value, context)
    vcon = steps.upgraded_model(document, wire_converter(context.options))
    refuse_unsupported(vcon)
    return vcon, verdict


def require_model(given: object) -> None:
    if not isinstance(given, Vcon):
        raise InputError("expected a Vcon, which parse_vcon gives", found=type(given).__name__)


def refuse_unsupported(vcon: Vcon) -> None:
    require_model(vcon)
    # A list of the wrong type, or under the old name, still names critical extensions.
    for names in (vcon.critical, vcon.extras.get("critical"), vcon.extras.get("must_support")):
        for name in names if isinstance(names, list) else filter(None, [names]):
            if name not in _SUPPORTED_EXTENSIONS:
                reason = f"the vCon needs the critical extension {describe(name)}, which we lack"
                raise UnsupportedError(reason, path="$.critical")


def sign_vcon(
    vcon: Vcon,
    *,
    key: StrPath,
    cert: StrPath,
    encrypt_to: Sequence[StrPath] = (),
    passphrase: str | None = None,
) -> str:
    """The text of a vCon, signed, and encrypted for the holders of any `encrypt_to` certificates.

    The payload's `updated_at` is the time of signing. curtmap reads the earlier one back.
    All paths are of PEM files. `cert` has the signer's certificate, and then those of its issuers.
    The default `passphrase` is the environment's `CURTMAP_KEY_PASSPHRASE`.

    Raises UsageError if the extra `jose` is missing, or a key or certificate cannot be used; and
    InputError if the model holds something that is not JSON.
    """
    options = Options(sign_key=key, cert=cert, encrypt_to=encrypt_to, passphrase=passphrase)
    if not key:  # An empty path must not give an unsigned result.
        raise UsageError("signing needs a key")
    check_keys(options)
    from curtmap.formats.vcon.security.seal import VconSeal

    return VconSeal(options).sealed(vcon_bytes(vcon), vcon.uuid).decode()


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
    check_keys(options)
    context = Context(options)
    vcon, verdict = vcon_from_json(forms.load(data, context), context)
    tally_of(context).counter.send(on_notice)
    return vcon, verdict


def upgrade_vcon(
    vcon: Vcon, *, vcon_version: VconVersion = LATEST_VCON, on_notice: OnNotice | None = None
) -> Vcon:
    """Return a copy of a vCon in the latest syntax, or in `vcon_version`. Nothing is left out.

    What the draft requires and the vCon implies is filled in. What cannot be known is named in
    the notice `parametersMissing`. A valid vCon of the latest syntax comes back equal.

    Raises UsageError for another `vcon_version`, UnsupportedError if the vCon has a critical
    extension that curtmap lacks, and InputError if a model holds something that is not JSON.
    """
    context = Context(Options(vcon_version=vcon_version))
    validate_options(context.options)
    refuse_unsupported(vcon)
    result = in_version(vcon, vcon_version, context)
    tally_of(context).counter.send(on_notice)
    return result


def validate_vcon(vcon: Vcon, *, any_version: bool = False) -> list[InputError]:
    """Return the faults of a vCon, as `serialize_vcon` would write it. A valid one has none.

    With `any_version`, a vCon of an older syntax is judged as it would be once upgraded.

    Raises InputError only if it is no `Vcon`, or holds something that is not JSON.
    """
    from curtmap.formats.vcon.versions.validation import faults  # The validator is slow to import.

    if not isinstance(vcon, dict):  # Its JSON value will do.
        require_model(vcon)
    document = copied(unstructure(vcon))
    steps.respell_for_its_version(document)
    return faults(document, any_version=any_version)


def in_version(vcon: Vcon, version: VconVersion, context: Context) -> Vcon:
    """Do the work of `upgrade_vcon`."""
    from curtmap.formats.vcon.versions import mending, validation  # These are slow to import.

    document = copied(unstructure(vcon))
    stated = document.get("vcon")
    if stated not in (None, steps.latest()) or validation.faults(document):
        mending.bring_to_latest(document, context)
        # Older syntaxes need no list of extensions, so there it is only made for the check.
        is_latest = version == steps.latest()
        checked = document if is_latest else dict(document)
        mending.declare_extensions(checked, context if is_latest else Context())
        for fault in validation.faults(checked):
            context.note("parametersMissing", name=validation.parameter_of(fault))
    result = steps.downgraded_model(document, version, context)
    if document.get("vcon") != stated:
        context.note("parametersFilled" if stated is None else "parametersUpgraded", name="vcon")
    return result
