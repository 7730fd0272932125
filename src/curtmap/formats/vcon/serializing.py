"""Write an unsigned vCon. A plain conversion needs this, and none of `document`."""

from attrs import evolve

from curtmap.options import LATEST_VCON
from curtmap.wire.hooks import unstructure
from curtmap.wire.writing import LateArray, dump_indented
from curtmap_models.vcon import Vcon


def serialize_vcon(vcon: Vcon) -> str:
    """Write an unsigned vCon, with the names and shapes of the syntax version that it states.

    Raises InputError if a model holds something that is not JSON, such as NaN.
    """
    return vcon_bytes(vcon).decode()


def vcon_bytes(vcon: Vcon) -> bytes:
    dialogs = LateArray(vcon.dialog, unstructure) if type(vcon.dialog) is list else vcon.dialog
    if isinstance(dialogs, LateArray) and vcon.vcon == LATEST_VCON:
        document = unstructure(evolve(vcon, dialog=[])) | {"dialog": dialogs}
    else:
        from curtmap.formats.vcon.versions.steps import respell_for_its_version

        document = unstructure(vcon)
        respell_for_its_version(document)
    return dump_indented(document, "  ")
