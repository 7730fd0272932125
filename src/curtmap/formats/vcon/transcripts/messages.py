"""Choose among a vCon's transcripts, match speakers to parties, and place the turns by time.

Of one dialog's transcripts, take one that tells the speakers apart, or merge those of one speaker
each. Speaker 0 need not be party 0: a link needs a name or role, a segment's `parties`, a table in
`speakers` or `metadata.speakers`, a channel, or a lone party and speaker. Other speakers are
numbered after the last party.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import itemgetter
from typing import NamedTuple

from curtmap.context import Context
from curtmap.formats.vcon.mapping import parties
from curtmap.formats.vcon.mapping.dialogs import DialogMapper
from curtmap.formats.vcon.transcripts import parsing
from curtmap.formats.vcon.transcripts.parsing import Utterance, interleaved, is_labelled
from curtmap.wire.times import parse_date
from curtmap_models.curt import Message
from curtmap_models.vcon import Analysis, Attachment, Dialog, Party

# What messages are sorted by: a time, and then the index of their dialog.
# A transcript of no dialog has the index after the last.
Place = tuple[float, int]

# What transcribers call the voices, in the order in which they hear them: 0, A, SPEAKER_01.
_NUMBERED = re.compile(r"(?:(?:speaker|spk|s)[ _-]?)?(?:\d+|[a-z])")


class _Piece(NamedTuple):
    place: Place
    transcript: int
    utterance: Utterance


def transcript_messages(
    mapper: DialogMapper, texts: dict[int, Message]
) -> list[tuple[Place, Message]]:
    """Map the best transcript of each dialog that is not in `texts`."""
    transcripts = [
        (index, utterances)
        for index, candidates in _by_dialog(mapper, texts).items()
        for utterances in _without_repeats(candidates, index < len(mapper.dialogs), mapper.context)
    ]
    pieces = [
        _Piece(place, number, utterance)
        for number, (index, utterances) in enumerate(transcripts)
        for place, utterance in _placed(utterances, index, mapper)
    ]
    turns = _joined(pieces, [(mapper.sorting_times[index], index) for index in texts])
    speakers, placed = _SpeakerIndex(mapper), []
    starts = {index: _start(mapper, index) for index, _ in transcripts}
    for count, (place, number, turn) in enumerate(sorted(turns, key=lambda t: t.transcript), 1):
        index = place[1]
        sender = turn.party if turn.speaker is None else speakers.index(turn.speaker, number)
        time = starts[index] if turn.time is None else turn.time
        id_ = f"dialog-{index}-turn-{count}"
        # `--role` can still give the speaker by number.
        role = parties.chosen_role(Party(name=_name(turn.label)), mapper.context.options.roles)
        message = mapper.message(_dialog(mapper, index), id_, turn.text, time, sender, role)
        if mapper.context.options.keep_private and sender in speakers.added_names:
            message.extras.setdefault("senderName", speakers.added_names[sender])
        placed.append((place, message))
    return placed


def _placed(
    utterances: list[Utterance], index: int, mapper: DialogMapper
) -> Iterator[tuple[Place, Utterance]]:
    """Give each utterance of a dialog its place. A transcript of no dialog comes last."""
    time = mapper.sorting_times[index] if index < len(mapper.dialogs) else inf
    has_own_start = parse_date(_dialog(mapper, index).start) == time
    for number, utterance in enumerate(utterances):
        if has_own_start and utterance.time is not None:
            time = max(time, utterance.time) if number else utterance.time
        yield (time, index), utterance


def _joined(pieces: list[_Piece], text_places: list[Place]) -> list[_Piece]:
    """Join the pieces that one known speaker said with nothing else in between."""

    def speaker(item: tuple[Place, _Piece | None]) -> object:
        piece = item[1]
        return piece and (piece.transcript, piece.utterance.speaker, piece.utterance.party)

    timeline: list[tuple[Place, _Piece | None]] = [(piece.place, piece) for piece in pieces]
    timeline += [(place, None) for place in text_places]
    turns = []
    for _, group in groupby(sorted(timeline, key=itemgetter(0)), speaker):
        run = [piece for _, piece in group if piece]
        if run and run[0].utterance.has_speaker:
            text = " ".join(piece.utterance.text for piece in run)
            run = [run[0]._replace(utterance=run[0].utterance._replace(text=text))]
        turns += run
    return turns


def _by_dialog(mapper: DialogMapper, texts: dict[int, Message]) -> dict[int, list[list[Utterance]]]:
    labelled: dict[int, list[list[Utterance]]] = defaultdict(list)
    unlabelled: dict[int, list[tuple[Analysis | Attachment, list[Utterance]]]] = defaultdict(list)
    names, context = parsing.party_names(mapper.vcon), mapper.context
    party_count = len(mapper.vcon.parties or [])
    for entry in parsing.transcripts_in(mapper.vcon):
        index = _dialog_index(entry, len(mapper.dialogs), texts)
        if index in texts:
            context.note("repeatedTranscripts" if is_labelled(entry) else _dropped(entry))
        elif pieces := parsing.parse_transcript(entry, _start(mapper, index), names, context):
            pieces = _with_linked_parties(pieces, _dialog(mapper, index), party_count)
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
    candidates: list[list[Utterance]], has_dialog: bool, context: Context
) -> list[list[Utterance]]:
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


def _with_linked_parties(
    pieces: list[Utterance], dialog: Dialog, party_count: int
) -> list[Utterance]:
    """Replace each speaker with a party, where the transcript or the dialog links the two."""
    pairs = {(p.speaker, p.party) for p in pieces if p.speaker is not None and p.party is not None}
    pairs |= _parties_of_channels(pieces, dialog)
    voices = {piece.speaker for piece in pieces}
    if party_count == len(voices) == 1 and not pairs:
        pairs = {(voice, 0) for voice in voices if isinstance(voice, int)}
    speakers, linked = Counter(s for s, _ in pairs), Counter(party for _, party in pairs)
    # Two voices on one party's line stay two speakers.
    party_of = {s: party for s, party in pairs if speakers[s] == linked[party] == 1}

    def resolved(piece: Utterance) -> Utterance:
        if piece.speaker in party_of:
            return piece._replace(speaker=None, party=party_of[piece.speaker])
        is_alone_on_line = piece.party is not None and linked[piece.party] == 1
        return piece._replace(speaker=None) if is_alone_on_line else piece

    return list(map(resolved, pieces))


def _parties_of_channels(pieces: list[Utterance], dialog: Dialog) -> set[tuple[int, int]]:
    """A recording of several channels lists its parties by channel."""
    listed = dialog.parties if isinstance(dialog.parties, list) else []
    channels = {piece.channel for piece in pieces}
    on_channel = (p[0] if isinstance(p, list) and len(p) == 1 else p for p in listed)
    return {(n, p) for n, p in enumerate(on_channel) if n in channels and isinstance(p, int)}


def _name(speaker: int | str | None) -> str:
    return f"speaker {speaker}" if isinstance(speaker, int) else speaker or ""


class _SpeakerIndex:
    """Finds the party that a label names, or adds a sender, so that speakers stay apart."""

    def __init__(self, mapper: DialogMapper) -> None:
        self._mapper = mapper
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._added: dict[tuple[int | None, str], int] = {}
        self.added_names: dict[int | None, str] = {}
        for index, party in enumerate(mapper.vcon.parties or []):
            for name in parties.labels(party):
                self._by_name[name].add(index)
                for word in name.split():
                    self._by_word[word].add(index)

    def index(self, speaker: int | str, transcript: int) -> int:
        name = _name(speaker)
        label = name.casefold()
        is_numbered = bool(_NUMBERED.fullmatch(label))
        tables = [self._by_name] if is_numbered else [self._by_name, self._by_word]
        for table in tables if isinstance(speaker, str) else []:
            if len(matches := table.get(label, ())) == 1:
                return min(matches)
        # Each transcript numbers its speakers afresh.
        key = (transcript if is_numbered else None, label)
        if key not in self._added:
            self._added[key] = self._mapper.add_sender(Party(name=name))
            self.added_names[self._added[key]] = name
        return self._added[key]
