"""Read and write vCon documents."""

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import UnsupportedError
from curtmap.formats.vcon import forms, upgrade
from curtmap.limits import DEFAULT_MAX_SIZE
from curtmap.notices import OnNotice
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import LateArray, describe, dump_indented
from curtmap_models.vcon import Vcon

_SUPPORTED_EXTENSIONS = ["agent_session", "ai_agent"]


def parse_vcon(data: str | bytes, *, on_notice: OnNotice | None = None) -> Vcon:
    """Read a vCon of any syntax version: plain, gzipped or signed.

    The verdict on a signature is only a notice; `verify_vcon` can require one, and decrypts.
    Parameters with older names get their current ones. Nothing else is required of the file.

    Raises UnsupportedError for a vCon that is encrypted, wrapped, or has a critical extension
    that curtmap lacks; LimitError past a limit; and InputError for anything that is no vCon.
    """
    context = Context()
    vcon = vcon_from_json(forms.load(data, DEFAULT_MAX_SIZE), DEFAULT_MAX_SIZE, context)
    context._counter.send(on_notice)
    return vcon


def vcon_from_json(value: Json, limit: int, context: Context) -> Vcon:
    return model_of_unsigned(forms.unsigned(value, limit, context))


def model_of_unsigned(document: Json) -> Vcon:
    vcon = upgrade.upgraded_model(document)
    refuse_unsupported(vcon)
    return vcon


def refuse_unsupported(vcon: Vcon) -> None:
    # A list of the wrong type, or under the old name, still names critical extensions.
    for names in (vcon.critical, vcon.extras.get("critical"), vcon.extras.get("must_support")):
        for name in names if isinstance(names, list) else filter(None, [names]):
            if name not in _SUPPORTED_EXTENSIONS:
                reason = f"the vCon needs the critical extension {describe(name)}, which we lack"
                raise UnsupportedError(reason, path="$.critical")


def serialize_vcon(vcon: Vcon) -> str:
    """Write an unsigned vCon, with the names and shapes of the syntax version that it states.

    Raises InputError if a model holds something that is not JSON, such as NaN.
    """
    return vcon_bytes(vcon).decode()


def vcon_bytes(vcon: Vcon) -> bytes:
    if type(vcon.dialog) is list and vcon.vcon == upgrade.latest():
        document = unstructure(evolve(vcon, dialog=[]))
        document["dialog"] = LateArray(vcon.dialog, unstructure)
    else:
        document = unstructure(vcon)
        upgrade.respell_for_its_version(document)
    return dump_indented(document, "  ")
