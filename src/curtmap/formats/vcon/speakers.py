"""Tell which party, if any, a transcript's speaker is."""

import re
from collections import Counter, defaultdict

from curtmap.formats.vcon import parties
from curtmap.formats.vcon.dialogs import DialogMapper
from curtmap.formats.vcon.transcripts import Speech
from curtmap_models.vcon import Dialog, Party

# What transcribers call the voices, in the order in which they hear them: 0, A, SPEAKER_01.
_NUMBERED = re.compile(r"(?:(?:speaker|spk|s)[ _-]?)?(?:\d+|[a-z])")


def with_linked_parties(pieces: list[Speech], dialog: Dialog, party_count: int) -> list[Speech]:
    """Replace each speaker with a party, where the transcript or the dialog links the two."""
    pairs = {(p.speaker, p.party) for p in pieces if p.speaker is not None and p.party is not None}
    pairs |= _parties_of_channels(pieces, dialog)
    voices = {piece.speaker for piece in pieces}
    if party_count == len(voices) == 1 and not pairs:
        pairs = {(voice, 0) for voice in voices if isinstance(voice, int)}
    speakers, linked = Counter(s for s, _ in pairs), Counter(party for _, party in pairs)
    # Two voices on one party's line stay two speakers.
    party_of = {s: party for s, party in pairs if speakers[s] == linked[party] == 1}

    def resolved(piece: Speech) -> Speech:
        if piece.speaker in party_of:
            return piece._replace(speaker=None, party=party_of[piece.speaker])
        is_alone_on_line = piece.party is not None and linked[piece.party] == 1
        return piece._replace(speaker=None) if is_alone_on_line else piece

    return list(map(resolved, pieces))


def _parties_of_channels(pieces: list[Speech], dialog: Dialog) -> set[tuple[int, int]]:
    """A recording of several channels lists its parties by channel."""
    listed = dialog.parties if isinstance(dialog.parties, list) else []
    channels = {piece.channel for piece in pieces}
    on_channel = (p[0] if isinstance(p, list) and len(p) == 1 else p for p in listed)
    return {(n, p) for n, p in enumerate(on_channel) if n in channels and isinstance(p, int)}


class Speakers:
    """Finds the party that a label names, or adds a sender, so that speakers stay apart."""

    def __init__(self, mapper: DialogMapper) -> None:
        self._mapper = mapper
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._added: dict[tuple[int | None, str], int] = {}
        for index, party in enumerate(mapper.vcon.parties or []):
            for name in parties.labels(party):
                self._by_name[name].add(index)
                for word in name.split():
                    self._by_word[word].add(index)

    def index(self, speaker: int | str, transcript: int) -> int:
        name = f"speaker {speaker}" if isinstance(speaker, int) else speaker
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
        return self._added[key]
