"""Find the transcripts among a vCon's analyses and attachments, and parse what was said.

An entry not typed as a transcript is known by its shape, unless its type names something else, such
as a summary. It is used if its dialog has no other text, and is otherwise reported as lost.
"""

import re
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from functools import reduce
from itertools import chain, zip_longest
from math import inf
from operator import itemgetter
from typing import NamedTuple

from curtmap.context import Context
from curtmap.converters import wire_converter
from curtmap.errors import InputError
from curtmap.formats.vcon.mapping import parties
from curtmap.formats.vcon.mapping.bodies import read_body
from curtmap.formats.vcon.mapping.extras import is_extras_entry
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.vcon import Analysis, Attachment, Vcon
from curtmap_models.vcon_transcript import DeepgramChannel, Segment, Transcript

_CLOCK = r"[\[(](\d{1,3}(?::\d\d){1,2})(?:\.\d+)?[\])]"
# A few words and a colon, perhaps with a time before or after the words.
_LABELLED_LINE = re.compile(
    rf"^[ \t]*(?:{_CLOCK} )?([^\s:.,!?][^\s:!?]*(?: [^\s:!?]+){{0,4}}?)(?: {_CLOCK})?:[ \t]+", re.M
)
# Subtitles, and JSON that does not parse.
_NOT_PROSE = re.compile(r'^[\d:.,]+ --> \d|\A\s*(?:\[\s*)?\{\s*"', re.M)
_SPEAKERS_ROLES = ("agent", "assistant", "caller", "customer", "rep", "representative", "speaker")
_WRITTEN_OFFSET = re.compile(r"([0-9]{1,6}(?::[0-9][0-9]){0,2})(?:[.,]([0-9]+))?s?")
_LONGEST_OFFSET = 10**9

# These may quote the speakers, but are not what was said.
_OTHER_KINDS = ("summar", "sentiment", "translat", "tts", "prompt", "quote", "highlight")


class Utterance(NamedTuple):
    """Something that one speaker said."""

    text: str
    speaker: int | str | None = None
    """The transcriber's label, which need not match a party."""
    party: int | None = None
    time: int | None = None
    channel: int | None = None
    """Set for a recording of several channels, whose numbers are also the speakers."""
    is_from_prose: bool = False
    label: int | str | None = None
    """What the transcriber called a speaker whom its metadata names."""

    @property
    def has_speaker(self) -> bool:
        return (self.speaker, self.party) != (None, None)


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
    body = _decoded_body(entry, unreported)
    pieces = [piece for piece in _parse_body(body, 0, names, unreported) or () if piece.text]
    if not pieces or not any(piece.is_from_prose for piece in pieces):
        return any(piece.has_speaker or piece.time is not None for piece in pieces)
    # Any report has lines with a colon, so these must be the names of two of the parties.
    named = {str(piece.speaker).casefold() for piece in pieces} & names
    return pieces[0].has_speaker and len(named) > 1


def parse_transcript(
    entry: Analysis | Attachment, start: int, names: Set[str], context: Context
) -> list[Utterance]:
    """Parse one transcript. Its offsets count from `start`. `names` are the parties' names."""
    if entry.body is None:
        context.note("externalDialogs" if entry.url else "unknownTranscripts")
        return []
    body = _decoded_body(entry, context)
    if body is None:
        return []
    found = _parse_body(body, start, names, context)
    if found is None:
        context.note("unknownTranscripts")
    pieces = [piece for piece in found or () if piece.text]
    return pieces if _clock_restarts(pieces) else _by_time(pieces)


def _decoded_body(entry: Analysis | Attachment, context: Context) -> Json:
    """The body as a JSON value or as text, or None with a notice."""
    if isinstance(entry.body, dict | list):
        return entry.body
    body = read_body(entry, context)
    if body and body.text.lstrip().startswith(("{", "[")):
        with suppress(InputError):
            return loads(body.text)
    return body and body.text


def _clock_restarts(pieces: list[Utterance]) -> bool:
    """Whether a speaker's time goes back in prose, whose clock may be the time of day."""
    latest: dict[object, int] = {}
    for piece in pieces:
        if piece.is_from_prose and piece.time is not None:
            if piece.time < latest.get(piece.speaker, piece.time):
                return True
            latest[piece.speaker] = piece.time
    return False


def _by_time(pieces: list[Utterance]) -> list[Utterance]:
    """Sort by time. A piece without one follows the piece before it."""
    timed, time = [], -inf
    for piece in pieces:
        time = time if piece.time is None else piece.time
        timed.append((time, piece))
    return [piece for _, piece in sorted(timed, key=itemgetter(0))]


def _parse_body(
    body: Json, start: int, names: Set[str], context: Context
) -> list[Utterance] | None:
    """Parse a decoded body. Return None if its shape is unknown."""
    if isinstance(body, str):
        return None if _NOT_PROSE.search(body) else _of_prose(body, start, names)
    if not isinstance(body, dict | list):
        return None
    value = {"segments": body} if isinstance(body, list) else body
    transcript = structure(value, Transcript, wire_converter(context.options))
    pieces = _of_transcript(transcript, start, names, context) if body != [] else []
    if not pieces or not transcript.metadata:
        return pieces
    named = _with_names(pieces, transcript.metadata.get("speakers"), names)
    pieces = [
        old if new == old else new._replace(label=old.speaker)
        for old, new in zip(pieces, named, strict=True)
    ]
    context.note("speakersMatched", len({piece.label for piece in pieces} - {None}))
    return pieces


def _of_transcript(
    transcript: Transcript, start: int, names: Set[str], context: Context
) -> list[Utterance] | None:
    inner = _first_filled(transcript.transcript, transcript.text)
    segments = transcript.segments or (None if inner else transcript.turns or transcript.messages)
    if segments:
        pieces = [_of_segment(segment, start) for segment in segments]
        unknown = pieces.count(None)
        if unknown == len(pieces):
            return None
        said = {piece.text for piece in pieces if piece}
        for other in (transcript.turns, transcript.messages):
            if other and other is not segments:
                unused = (_of_segment(segment, start) for segment in other)
                unknown += sum(piece.text not in said for piece in unused if piece and piece.text)
        context.note("unknownContent", unknown)
        return _with_names([piece for piece in pieces if piece], transcript.speakers, names)
    if transcript.results and transcript.results.channels:
        return _of_deepgram(transcript.results.channels, start, context)
    return _parse_body(inner, start, names, context)


def _first_filled(*values: Json) -> Json:
    """The first value that is not empty, or else the first that is there at all."""
    present = [value for value in values if value is not None]
    return max(present, key=bool, default=None)


def _with_names(pieces: list[Utterance], speakers: Json, names: Set[str]) -> list[Utterance]:
    """Name the speakers that the transcript's own table of speakers gives a party's name."""
    table = speakers if isinstance(speakers, dict) else {}
    if isinstance(speakers, list):
        table = {str(row.get("id")): row for row in speakers if isinstance(row, dict)}
    labels = {
        key: row.get("label") or row.get("name") if isinstance(row, dict) else row
        for key, row in table.items()
    }
    uses = Counter(label.casefold() for label in labels.values() if isinstance(label, str))
    known = {
        key: label
        for key, label in labels.items()
        if isinstance(label, str) and label.casefold() in names and uses[label.casefold()] == 1
    }
    return [p._replace(speaker=known.get(str(p.speaker), p.speaker)) for p in pieces]


def _of_segment(segment: Segment, start: int) -> Utterance | None:
    sentences = " ".join(sentence.text or "" for sentence in segment.sentences or []) or None
    text = _first_filled(segment.text, segment.message, sentences, segment.content)
    if text is None:
        return None
    party = segment.party if segment.parties is None else segment.parties
    if isinstance(party, list):
        # Beside a speaker, a list of several parties does not say which of them spoke.
        party = party[0] if party and (len(party) == 1 or segment.speaker is None) else None
    written = segment.timestamp if segment.start is None else segment.start
    return Utterance(text.strip(), segment.speaker, party, _time(written, start))


def _time(written: float | str | None, start: int) -> int | None:
    """Read a date, or an offset from `start` such as 61.5 or "01:01.5"."""
    if isinstance(written, str):
        if offset := _WRITTEN_OFFSET.fullmatch(written):
            return start + _milliseconds(offset[1]) + round(float(f"0.{offset[2] or 0}") * 1000)
        return parse_date(written)
    if written is None or abs(written) >= _LONGEST_OFFSET:
        return None
    return start + round(written * 1000)


def _of_deepgram(
    channels: list[DeepgramChannel], start: int, context: Context
) -> list[Utterance] | None:
    pieces: list[Utterance] = []
    for number, channel in enumerate(channels):
        for best in (channel.alternatives or [])[:1]:
            paragraphs = best.paragraphs.paragraphs or [] if best.paragraphs else []
            found = [piece for p in paragraphs if (piece := _of_segment(p, start))]
            context.note("unknownContent", len(paragraphs) - len(found) if found else 0)
            found = found or _of_prose(best.transcript or "", start, set())
            # Speakers are numbered within a channel, so with several the channel tells them apart.
            if channels[1:]:
                found = [piece._replace(speaker=number, channel=number) for piece in found]
            pieces += [piece._replace(is_from_prose=False) for piece in found]
    return sorted(pieces, key=lambda piece: piece.time or start) or None


def _of_prose(text: str, start: int, names: Set[str]) -> list[Utterance]:
    """Parse `Name: words` lines, or else paragraphs without speakers."""
    labels = _speaker_labels(text, names)
    if not labels:
        parts = filter(None, map(str.strip, re.split(r"\n\s*\n", text)))
        return [Utterance(part, is_from_prose=True) for part in parts]
    found = [Utterance(text[: labels[0].start()].strip(), is_from_prose=True)]
    for label, following in zip_longest(labels, labels[1:]):
        words, clock = text[label.end() : following and following.start()], label[1] or label[3]
        time = start + _milliseconds(clock) if clock else None
        found.append(Utterance(words.strip(), label[2], time=time, is_from_prose=True))
    return found


def _speaker_labels(text: str, names: Set[str]) -> list[re.Match[str]]:
    """Find the speaker labels. They are removed from the text, so doubtful ones do not count."""
    labels = list(_LABELLED_LINE.finditer(text))
    uses = Counter(label[2] for label in labels)
    sure = {name for name, count in uses.items() if count > 1 or name.casefold() in names}
    likely = {name for name in uses if _is_like_a_name(name)}
    opens_text = labels and not text[: labels[0].start()].strip()
    is_dialogue = len(labels) > 1 and (sure or opens_text)
    return [label for label in labels if label[2] in sure or (is_dialogue and label[2] in likely)]


def _is_like_a_name(label: str) -> bool:
    words = label.split()
    is_capitalised = "," not in label and not any(word[0].islower() for word in words[1:])
    return is_capitalised or words[-1].lower() in _SPEAKERS_ROLES


def _milliseconds(clock: str) -> int:
    return 1000 * reduce(lambda total, part: 60 * total + int(part), clock.split(":"), 0)


def interleaved(transcripts: list[list[Utterance]]) -> list[Utterance] | None:
    """Merge transcripts by time if each is of a different speaker. Otherwise return None."""
    speakers = [{(turn.speaker, turn.party) for turn in turns} for turns in transcripts]
    distinct = set().union(*speakers) - {(None, None)}
    # One speaker may be a number in one transcript, and a name or a party in another.
    kinds = {(type(speaker), type(party)) for speaker, party in distinct}
    if len(kinds) != 1 or not 1 < len(transcripts) == len(distinct) == sum(map(len, speakers)):
        return None
    return _by_time(list(chain(*transcripts)))
