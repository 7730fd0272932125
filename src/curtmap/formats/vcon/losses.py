"""Count the parts of a vCon, other than its dialogs, that a conversation leaves out."""

from curtmap.context import Context
from curtmap.formats.vcon import extras, parties
from curtmap.formats.vcon.misplaced import count_misplaced
from curtmap.formats.vcon.transcript_entries import transcripts_in
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Message
from curtmap_models.vcon import Vcon

_ARRAYS = {
    "dialog": "unknownDialogs",
    "analysis": "analysesDropped",
    "attachments": "attachmentsDropped",
    "group": "unknownContent",
}


def count_losses(vcon: Vcon, messages: list[Message], context: Context) -> None:
    transcripts = set(map(id, transcripts_in(vcon)))
    if not context.options.transcripts:
        context.note("transcriptsDropped", len(transcripts))
    others = [a for a in vcon.analysis or [] if not extras.is_extras_entry(a)]
    context.note("analysesDropped", sum(id(a) not in transcripts for a in others))
    attachments = vcon.attachments or []
    context.note("attachmentsDropped", sum(id(a) not in transcripts for a in attachments))
    context.note("eventsDropped", len(vcon.events or []))
    if len(vcon.sessions or []) > 1:
        context.note("sessionsMerged", len(vcon.sessions or []))
    context.note("redactedFields", len(vcon.redacted_strings or []), "redacted_strings")
    for name, value in vcon.extras.items():
        if value:
            context.note(_ARRAYS.get(name, "unknownFields"), name=name)
    text = None if any(message.content for message in messages) else ""
    count_misplaced({k: v for k, v in vcon.extras.items() if k not in _ARRAYS}, text, context)
    for session in vcon.sessions or []:
        count_misplaced(session.extras, text, context)
    for name in ("extensions", "redacted_from", "amended_from"):
        context.note("droppedFields", bool(unstructure(getattr(vcon, name))), name)
    for party in vcon.parties or []:
        count_misplaced(party.extras, None, context)
        if context.options.keep_private:
            count_left_out(party, context, keep_private=True)
        else:
            context.note("partiesWithheld", not parties.is_anonymous(party))
