"""vCon as an output. What only signing, rewriting or a later run needs is imported late."""

from collections.abc import Collection
from itertools import count

from attrs import evolve
from cattrs import BaseConverter

from curtmap.context import Context, take_notices, tally_of
from curtmap.conversation.document import as_archived
from curtmap.formats.vcon.mapping import extras, from_curt
from curtmap.formats.vcon.serializing import vcon_bytes
from curtmap.options import VCON_VERSIONS, Options
from curtmap.wire.differences import is_within
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.writing import Archived, ArchiveWriter, Seal
from curtmap_models.curt import Envelope
from curtmap_models.vcon import Vcon

_NO_LIMIT = Options(max_size=1 << 62)


class VconWriter(ArchiveWriter):
    name = "vcon"
    extensions = (".vcon", ".json")

    def make_converter(self) -> BaseConverter:
        return from_curt.make_converter()

    def write(self, curt: Envelope, context: Context) -> bytes:
        return self.write_version(curt, "", context)

    def new_version(self, conversation_id: str, taken: Collection[str]) -> str:
        uuids = (extras.uuid_of_version(conversation_id, n) for n in count(len(taken)))
        return next(uuid for uuid in uuids if uuid not in taken)

    def write_version(self, curt: Envelope, version: str, context: Context) -> bytes:
        _restate_protection(context, is_rewritten=False)
        vcon = from_curt.map_curt(curt, context, only_to_write=True)
        vcon.uuid = version or vcon.uuid
        return vcon_bytes(vcon)

    def rewrites(self, options: Options) -> bool:
        return not (options.text_only or options.agent_events)

    def rewrite(self, original: Vcon, context: Context) -> bytes:
        from curtmap.formats.vcon.document import in_version

        if not context.options.keep_all:
            extras.remove_set_aside(original)
        _restate_protection(context, is_rewritten=True)
        if context.options.keep_structure and original.vcon == context.options.vcon_version:
            return vcon_bytes(original)  # Redacting has upgraded it.
        return vcon_bytes(in_version(original, context.options.vcon_version, context))

    def seal(self, options: Options) -> Seal | None:
        if not options.sign_key:
            return None
        from curtmap.formats.vcon.security.jose import require_extra

        require_extra()
        from curtmap.formats.vcon.security.seal import VconSeal

        return VconSeal(options)

    def identity(self, conversation_id: str) -> str:
        return extras.uuid_prefix(extras.uuid_for(conversation_id))

    def is_text_only(self, options: Options) -> bool:
        return options.text_only

    def read_back(self, data: bytes) -> Archived:
        from curtmap.formats.vcon.document import vcon_from_json
        from curtmap.formats.vcon.mapping import to_curt
        from curtmap.formats.vcon.security import forms

        context = Context(_NO_LIMIT)
        vcon, _ = vcon_from_json(forms.load(data, context), context)
        curt = to_curt.map_vcon(vcon, context)
        notices = take_notices(context)
        return as_archived(curt, data)._replace(
            identity=extras.uuid_prefix(vcon.uuid or ""),
            version=vcon.uuid or "",
            is_text_only=not any(map(extras.is_extras_entry, vcon.analysis or [])),
            is_signed=any(notice.code.startswith("signature") for notice in notices),
            is_whole=not any(n.is_loss or n.code.startswith("signature") for n in notices),
        )

    def has_all_of(self, archived: Archived, curt: Json, options: Options) -> bool:
        """Compare the two as vCons, since the options and hooks shape a vCon too."""
        curt = archived.curt if curt == archived.curt else curt
        return is_within(self._as_json(curt, archived, options), _unsigned(archived))

    def can_rewrite(self, archived: Archived, options: Options) -> bool:
        """Whether we would write all of the file again. We would not write a party's `tel`."""
        held = _unsigned(archived)
        if not archived.is_whole or held.get("vcon") not in VCON_VERSIONS:
            return False
        has_events = "ai_agent" in (held.get("extensions") or ())
        options = evolve(options, vcon_version=held["vcon"], agent_events=has_events)
        if is_within(held, self._as_json(archived.curt, archived, options)):
            return True
        # Releases before 0.2 gave all speakers of one role one party.
        envelope = structure(archived.curt, Envelope)
        vcon = from_curt.map_curt(envelope, Context(options), one_party_per_role=True)
        vcon.uuid = archived.version
        return is_within(held, loads(vcon_bytes(vcon)))

    def is_all_in(self, part: Archived, whole: Archived) -> bool:
        members = _unsigned(part)
        members.pop("updated_at", None)
        return is_within(members, _unsigned(whole))

    def _as_json(self, curt: Json, archived: Archived, options: Options) -> Json:
        envelope = structure(curt, Envelope)
        return loads(self.write_version(envelope, archived.version, Context(options)))


def _restate_protection(context: Context, *, is_rewritten: bool) -> None:
    """Say what becomes of the input's signature and encryption."""
    notices = take_notices(context)
    is_encrypted = bool(context.options.encrypt_to)
    kept = [n for n in notices if n.code != "encryptionDropped" or not is_encrypted]
    tally_of(context).counter.extend(kept)
    was_signed = any(notice.code.startswith("signature") for notice in notices)
    context.note("signatureDropped", was_signed and is_rewritten)


def _unsigned(archived: Archived) -> Json:
    from curtmap.formats.vcon.security import forms

    context = Context(_NO_LIMIT)
    return forms.unwrap(forms.load(archived.data, context), context)[0]


WRITER = VconWriter()
