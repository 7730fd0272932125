"""Choose among a vCon's transcripts, and put their turns among the text messages, by time."""

from collections import defaultdict
from itertools import groupby
from math import inf
from operator import itemgetter
from typing import NamedTuple

from curtmap.context import Context
from curtmap.formats.vcon.dialogs import DialogMapper
from curtmap.formats.vcon.speakers import Speakers, with_linked_parties
from curtmap.formats.vcon.transcript_entries import is_labelled, party_names, transcripts_in
from curtmap.formats.vcon.transcripts import Speech, interleaved, speeches
from curtmap.wire.times import parse_date
from curtmap_models.curt import Message
from curtmap_models.vcon import Analysis, Attachment, Dialog

# What messages are sorted by: a time, and then the index of their dialog.
Place = tuple[float, int]


class _Transcript(NamedTuple):
    dialog: int
    """The dialog's index, or the number of dialogs if it has none."""
    pieces: list[Speech]


class _Piece(NamedTuple):
    place: Place
    transcript: int
    speech: Speech


def transcript_messages(
    mapper: DialogMapper, texts: dict[int, Message], times: list[float]
) -> list[tuple[Place, Message]]:
    """Map the best transcript of each dialog that is not in `texts`. `times` sort the dialogs."""
    transcripts = [
        _Transcript(index, pieces)
        for index, candidates in _by_dialog(mapper, texts).items()
        for pieces in _without_repeats(candidates, index < len(mapper.dialogs), mapper.context)
    ]
    pieces = [
        piece
        for number, transcript in enumerate(transcripts)
        for piece in _placed(transcript, number, mapper, times)
    ]
    turns = _joined(pieces, [(times[index], index) for index in texts])
    speakers, placed = Speakers(mapper), []
    starts = [_start(mapper, transcript.dialog) for transcript in transcripts]
    for count, (place, number, turn) in enumerate(sorted(turns, key=lambda t: t.transcript), 1):
        index = transcripts[number].dialog
        sender = turn.party if turn.speaker is None else speakers.index(turn.speaker, number)
        time = starts[number] if turn.time is None else turn.time
        id_ = f"dialog-{index}-turn-{count}"
        placed.append((place, mapper.message(_dialog(mapper, index), id_, turn.text, time, sender)))
    return placed


def _placed(
    transcript: _Transcript, number: int, mapper: DialogMapper, times: list[float]
) -> list[_Piece]:
    """Give each piece its place. A transcript of no dialog comes last."""
    index = transcript.dialog
    time = times[index] if index < len(times) else inf
    has_own_start = parse_date(_dialog(mapper, index).start) == time
    placed: list[_Piece] = []
    for piece in transcript.pieces:
        if has_own_start and piece.time is not None:
            time = piece.time if not placed else max(time, piece.time)
        placed.append(_Piece((time, index), number, piece))
    return placed


def _joined(pieces: list[_Piece], text_places: list[Place]) -> list[_Piece]:
    """Join the pieces that one known speaker said with nothing else in between."""

    def speaker(item: tuple[Place, _Piece | None]) -> object:
        piece = item[1]
        return piece and (piece.transcript, piece.speech.speaker, piece.speech.party)

    timeline: list[tuple[Place, _Piece | None]] = [(piece.place, piece) for piece in pieces]
    timeline += [(place, None) for place in text_places]
    turns = []
    for _, group in groupby(sorted(timeline, key=itemgetter(0)), speaker):
        run = [piece for _, piece in group if piece]
        if run and run[0].speech.has_speaker:
            text = " ".join(piece.speech.text for piece in run)
            run = [run[0]._replace(speech=run[0].speech._replace(text=text))]
        turns += run
    return turns


def _by_dialog(mapper: DialogMapper, texts: dict[int, Message]) -> dict[int, list[list[Speech]]]:
    labelled: dict[int, list[list[Speech]]] = defaultdict(list)
    unlabelled: dict[int, list[tuple[Analysis | Attachment, list[Speech]]]] = defaultdict(list)
    names, context = party_names(mapper.vcon), mapper.context
    party_count = len(mapper.vcon.parties or [])
    for entry in transcripts_in(mapper.vcon):
        index = _dialog_index(entry, len(mapper.dialogs), texts)
        if index in texts:
            context.note("repeatedTranscripts" if is_labelled(entry) else _dropped(entry))
        elif pieces := speeches(entry, _start(mapper, index), names, context):
            pieces = with_linked_parties(pieces, _dialog(mapper, index), party_count)
            if is_labelled(entry):
                labelled[index].append(pieces)
            else:
                unlabelled[index].append((entry, pieces))
    # An entry that is known only by its shape may be more than a repeat, so unused it is a loss.
    said = {message.content.strip() for message in texts.values()}
    said |= {piece.text for each in labelled.values() for pieces in each for piece in pieces}
    for index, found in unlabelled.items():
        candidates = [pieces for _, pieces in found]
        best = interleaved(candidates) or max(candidates, key=len)
        is_used = index not in labelled and not all(piece.text in said for piece in best)
        if is_used:
            labelled[index] = [best]
        is_merged = not any(best is pieces for pieces in candidates)
        for entry, pieces in found:
            context.note(_dropped(entry), not (is_used and (is_merged or pieces is best)))
    return labelled


def _dropped(entry: Analysis | Attachment) -> str:
    return "analysesDropped" if isinstance(entry, Analysis) else "attachmentsDropped"


def _dialog_index(entry: Analysis | Attachment, count: int, texts: dict[int, Message]) -> int:
    named = entry.dialog if isinstance(entry.dialog, list) else [entry.dialog]
    index = min(named, key=lambda index: index in texts, default=None)
    if isinstance(index, int) and 0 <= index < count:
        return index
    return 0 if count == 1 and not texts else count


def _without_repeats(
    candidates: list[list[Speech]], has_dialog: bool, context: Context
) -> list[list[Speech]]:
    if not has_dialog:  # They may be of different recordings, so only equal ones are repeats.
        kept = [list(turns) for turns in dict.fromkeys(map(tuple, candidates))]
    elif merged := interleaved(candidates):
        return [merged]
    else:
        kept = [max(candidates, key=lambda turns: turns[-1].has_speaker)]
    context.note("repeatedTranscripts", len(candidates) - len(kept))
    return kept


def _dialog(mapper: DialogMapper, index: int) -> Dialog:
    return mapper.dialogs[index] if index < len(mapper.dialogs) else Dialog()


def _start(mapper: DialogMapper, index: int) -> int:
    start = parse_date(_dialog(mapper, index).start)
    return mapper.created if start is None else start
