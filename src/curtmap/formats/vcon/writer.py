"""vCon as an output."""

from collections.abc import Collection
from itertools import count

from attrs import evolve
from cattrs import BaseConverter

from curtmap.context import Context, take_notices
from curtmap.conversation.document import as_archived
from curtmap.errors import UnsupportedError
from curtmap.formats.vcon import forms, from_curt, identity
from curtmap.formats.vcon.document import vcon_bytes, vcon_from_json
from curtmap.interfaces import Archived, Writer
from curtmap.options import VCON_VERSIONS, Options
from curtmap.wire.differences import is_within
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope
from curtmap_models.vcon import Vcon

_NO_LIMIT = 1 << 62


class VconWriter(Writer):
    name = "vcon"
    extensions = (".vcon", ".json")

    def make_converter(self) -> BaseConverter:
        return from_curt.make_converter()

    def write(self, curt: Envelope, context: Context) -> bytes:
        return self.write_version(curt, "", context)

    def new_version(self, conversation_id: str, taken: Collection[str]) -> str:
        uuids = (identity.uuid_of_version(conversation_id, n) for n in count(len(taken)))
        return next(uuid for uuid in uuids if uuid not in taken)

    def write_version(self, curt: Envelope, version: str, context: Context) -> bytes:
        vcon = from_curt.map_curt(curt, context)
        vcon.uuid = version or vcon.uuid
        return vcon_bytes(vcon)

    def rewrite(self, original: Vcon, context: Context) -> bytes:
        raise UnsupportedError(
            "already a vCon, and rewriting it would lose its recordings and parties; to keep "
            "only the text, go through .curt: curtmap curt FILE | curtmap vcon --text-only -"
        )

    def identity(self, conversation_id: str) -> str:
        return identity.shared_by_versions(identity.uuid_for(conversation_id))

    def is_text_only(self, options: Options) -> bool:
        return options.text_only

    def read_back(self, data: bytes) -> Archived:
        from curtmap.formats.vcon import extras, to_curt  # Only a later run needs these.

        context = Context()
        vcon = vcon_from_json(forms.load(data, _NO_LIMIT), _NO_LIMIT, context)
        curt = to_curt.map_vcon(vcon, context)
        notices = take_notices(context)
        return as_archived(curt, data)._replace(
            identity=identity.shared_by_versions(vcon.uuid or ""),
            version=vcon.uuid or "",
            is_text_only=not any(map(extras.is_extras_entry, vcon.analysis or [])),
            is_whole=not any(n.is_loss or n.code == "signatureUnchecked" for n in notices),
        )

    def has_all_of(self, archived: Archived, curt: Json, options: Options) -> bool:
        """The options and hooks shape a vCon too, so it is the vCons that are compared."""
        curt = archived.curt if curt == archived.curt else curt
        return is_within(self._as_json(curt, archived, options), _unsigned(archived))

    def can_rewrite(self, archived: Archived, options: Options) -> bool:
        """Not if it has what we would not write again, such as a party's `tel`."""
        held = _unsigned(archived)
        if not archived.is_whole or held.get("vcon") not in VCON_VERSIONS:
            return False
        options = evolve(options, vcon_version=held["vcon"])
        return is_within(held, self._as_json(archived.curt, archived, options))

    def _as_json(self, curt: Json, archived: Archived, options: Options) -> Json:
        envelope = structure(curt, Envelope)
        return loads(self.write_version(envelope, archived.version, Context(options)))


def _unsigned(archived: Archived) -> Json:
    return forms.unsigned(forms.load(archived.data, _NO_LIMIT), _NO_LIMIT, Context())


WRITER = VconWriter()
