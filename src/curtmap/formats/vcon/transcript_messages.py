"""Choose among a vCon's transcripts, and map their turns to messages."""

from curtmap.context import Context
from curtmap.formats.vcon import parties
from curtmap.formats.vcon.dialogs import DialogMapper
from curtmap.formats.vcon.transcripts import Speech, interleaved, joined, speeches, transcripts_in
from curtmap.wire.times import parse_date
from curtmap_models.curt import Message
from curtmap_models.vcon import Dialog


def transcript_messages(mapper: DialogMapper, with_text: set[int]) -> list[tuple[int, Message]]:
    """Map the best transcript of each dialog that is not in `with_text`.

    Each message comes with its dialog's index, or the number of dialogs if it has no dialog.
    """
    placed: list[tuple[int, Message]] = []
    for index, candidates in _by_dialog(mapper, with_text).items():
        has_dialog, start = index < len(mapper.dialogs), _start(mapper, index)
        dialog = mapper.dialogs[index] if has_dialog else Dialog()
        for turns in _without_repeats(candidates, has_dialog, mapper.context):
            for turn in joined(turns):
                id_ = f"dialog-{index}-turn-{len(placed) + 1}"
                sender = turn.party if turn.speaker is None else mapper.speaker_index(turn.speaker)
                time = start if turn.time is None else turn.time
                placed.append((index, mapper.message(dialog, id_, turn.text, time, sender)))
    return placed


def _by_dialog(mapper: DialogMapper, with_text: set[int]) -> dict[int, list[list[Speech]]]:
    by_dialog: dict[int, list[list[Speech]]] = {}
    labels = {label for party in mapper.vcon.parties or [] for label in parties.labels(party)}
    names, count = labels.union(*map(str.split, labels)), len(mapper.dialogs)
    for entry in transcripts_in(mapper.vcon):
        named = entry.dialog if isinstance(entry.dialog, list) else [entry.dialog]
        index = min(named, key=lambda index: index in with_text, default=None)
        if not isinstance(index, int) or not 0 <= index < count:
            index = 0 if count == 1 and not with_text else count
        if index in with_text:
            mapper.context.note("repeatedTranscripts")
        elif turns := speeches(entry, _start(mapper, index), names, mapper.context):
            by_dialog.setdefault(index, []).append(turns)
    return by_dialog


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


def _start(mapper: DialogMapper, index: int) -> int:
    start = parse_date(mapper.dialogs[index].start) if index < len(mapper.dialogs) else None
    return mapper.created if start is None else start
