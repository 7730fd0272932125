"""vCon as an output."""

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation.snapshots import snapshot_of
from curtmap.errors import UnsupportedError
from curtmap.formats.vcon import from_curt
from curtmap.formats.vcon.document import parse_vcon, vcon_bytes
from curtmap.formats.vcon.identity import EXTRAS_VENDOR
from curtmap.interfaces import Snapshot, Writer
from curtmap.notices import Notice
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Envelope
from curtmap_models.vcon import Vcon


class VconWriter(Writer):
    name = "vcon"
    extensions = (".vcon", ".json")

    def make_converter(self) -> BaseConverter:
        return from_curt.make_converter()

    def write(self, curt: Envelope, context: Context) -> bytes:
        return vcon_bytes(from_curt.map_curt(curt, context))

    def rewrite(self, original: Vcon, context: Context) -> bytes:
        raise UnsupportedError(
            "already a vCon, and rewriting it would lose its recordings and parties; to keep "
            "only the text, go through .curt: curtmap curt FILE | curtmap vcon --text-only -"
        )

    def snapshot_of(self, data: bytes) -> Snapshot:
        from curtmap.formats.vcon.to_curt import vcon_to_curt  # Only a re-run needs it.

        notices: list[Notice] = []
        vcon = parse_vcon(data, on_notice=notices.append)
        curt = vcon_to_curt(vcon, on_notice=notices.append)
        vcon.analysis = [entry for entry in vcon.analysis or [] if entry.vendor != EXTRAS_VENDOR]
        # With both ids, a conversation matches neither the vCon that it was read from, nor a
        # file of its own that has the extras entry when this one has not.
        return snapshot_of(curt, also=unstructure(vcon))._replace(
            id=f"{vcon.uuid} {curt.conversation.id}",
            is_replaceable=not any(n.is_loss or n.code == "signatureUnchecked" for n in notices),
        )


WRITER = VconWriter()
