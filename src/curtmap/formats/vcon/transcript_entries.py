"""Find the transcripts among a vCon's analyses and attachments, by their label or their shape."""

from collections.abc import Set

from curtmap.context import Context
from curtmap.formats.vcon import parties
from curtmap.formats.vcon.extras import is_extras_entry
from curtmap.formats.vcon.transcripts import decoded_body, speeches_of
from curtmap_models.vcon import Analysis, Attachment, Vcon

# These may quote the speakers, but are not what was said.
_OTHER_KINDS = ("summar", "sentiment", "translat", "tts", "prompt", "quote", "highlight")


def transcripts_in(vcon: Vcon) -> list[Analysis | Attachment]:
    """The transcripts, with those that are labelled as such first."""
    entries: list[Analysis | Attachment] = [
        *(entry for entry in vcon.analysis or [] if not is_extras_entry(entry)),
        *(vcon.attachments or []),
    ]
    names = party_names(vcon)
    unlabelled = [e for e in entries if not is_labelled(e) and _has_turns(e, names)]
    return [*filter(is_labelled, entries), *unlabelled]


def party_names(vcon: Vcon) -> set[str]:
    labels = {label for party in vcon.parties or [] for label in parties.labels(party)}
    return labels.union(*map(str.split, labels))


def is_labelled(entry: Analysis | Attachment) -> bool:
    return "transcript" in _label(entry) or _label(entry) == "diarized"


def _label(entry: Analysis | Attachment) -> str:
    return ((entry.type if isinstance(entry, Analysis) else entry.purpose) or "").lower()


def _has_turns(entry: Analysis | Attachment, names: Set[str]) -> bool:
    label = _label(entry)
    if entry.body is None or any(kind in label for kind in _OTHER_KINDS):
        return False
    unreported = Context()  # If it is no transcript, it is counted as a whole.
    body = decoded_body(entry, unreported)
    pieces = [piece for piece in speeches_of(body, 0, names, unreported) or () if piece.text]
    if not pieces or not any(piece.is_from_prose for piece in pieces):
        return any(piece.has_speaker or piece.time is not None for piece in pieces)
    # Any report has lines with a colon, so these must be the names of two of the parties.
    named = {str(piece.speaker).casefold() for piece in pieces} & names
    return pieces[0].has_speaker and len(named) > 1
