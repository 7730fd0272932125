"""Count the parts of a vCon, other than its dialogs, that a conversation leaves out."""

from collections.abc import Set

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
    "events": "eventsDropped",
    "group": "unknownContent",
}


def count_losses(
    vcon: Vcon, messages: list[Message], read: Set[int], known_names: Set[str], context: Context
) -> None:
    """`read` has the `id()` of each event, analysis and list of extensions that was used.

    `known_names` are the parties' names that the conversation has anyway.
    """
    transcripts = set(map(id, transcripts_in(vcon))) - read
    if not context.options.transcripts:
        context.note("transcriptsDropped", len(transcripts))
    others = [a for a in vcon.analysis or [] if not extras.is_extras_entry(a) and id(a) not in read]
    context.note("analysesDropped", sum(id(a) not in transcripts for a in others))
    attachments = vcon.attachments or []
    context.note("attachmentsDropped", sum(id(a) not in transcripts for a in attachments))
    context.note("eventsDropped", sum(id(event) not in read for event in vcon.events or []))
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
        context.note("redactedFields", bool(session.environment), "environment")
    for name in ("vcs", "file_attribution"):
        context.note("redactedFields", bool(getattr(vcon, name)), name)
    for name in ("extensions", "redacted_from", "amended_from", "recording_agent"):
        value = getattr(vcon, name)
        context.note("droppedFields", id(value) not in read and bool(unstructure(value)), name)
    for party in vcon.parties or []:
        count_misplaced(party.extras, None, context)
        if context.options.keep_private:
            count_left_out(party, context, keep_private=True)
        else:
            context.note("partiesWithheld", not parties.is_anonymous(party, known_names))
