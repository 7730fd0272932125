"""Count the parts of a vCon, other than its dialogs, that a conversation leaves out."""

from curtmap.context import Context
from curtmap.formats.vcon import extras, parties
from curtmap.formats.vcon.transcripts import is_transcript, transcripts_in
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import unstructure
from curtmap_models.vcon import Vcon

_ARRAYS = {
    "dialog": "unknownDialogs",
    "analysis": "analysesDropped",
    "attachments": "attachmentsDropped",
    "group": "unknownContent",
}


def count_losses(vcon: Vcon, context: Context) -> None:
    if not context.options.transcripts:
        context.note("transcriptsDropped", len(transcripts_in(vcon)))
    others = [a for a in vcon.analysis or [] if not (is_transcript(a) or extras.is_extras_entry(a))]
    context.note("analysesDropped", len(others))
    context.note("attachmentsDropped", sum(not is_transcript(a) for a in vcon.attachments or []))
    context.note("eventsDropped", len(vcon.events or []))
    if len(vcon.sessions or []) > 1:
        context.note("sessionsMerged", len(vcon.sessions or []))
    context.note("redactedFields", len(vcon.redacted_strings or []), "redacted_strings")
    for name, value in vcon.extras.items():
        if value:
            context.note(_ARRAYS.get(name, "unknownFields"), name=name)
    for name in ("extensions", "redacted_from", "amended_from"):
        context.note("droppedFields", bool(unstructure(getattr(vcon, name))), name)
    for party in vcon.parties or []:
        if context.options.keep_private:
            count_left_out(party, context, keep_private=True)
        else:
            context.note("partiesWithheld", not parties.is_anonymous(party))
