"""Turn the transcripts in a vCon's analyses and attachments into speaker turns."""

import re
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from functools import reduce
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon.bodies import body_text
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap_models.vcon import Analysis, Attachment, Vcon
from curtmap_models.vcon_transcript import Segment, Transcript

_CLOCK = r"[\[(](\d{1,3}(?::\d\d){1,2})(?:\.\d+)?[\])]"
# A few words and a colon, perhaps with a time before or after the words.
_LABELLED_LINE = re.compile(
    rf"^[ \t]*(?:{_CLOCK} )?([^\s:.,!?][^\s:!?]*(?: [^\s:!?]+){{0,4}}?)(?: {_CLOCK})?:[ \t]+", re.M
)
# Subtitles, and JSON that does not parse.
_NOT_PROSE = re.compile(r'^[\d:.,]+ --> \d|\A\s*(?:\[\s*)?\{\s*"', re.M)
_SPEAKERS_ROLES = ("agent", "assistant", "caller", "customer", "rep", "representative", "speaker")
_LONGEST_OFFSET = 10**9


class Speech(NamedTuple):
    """Something that one speaker said."""

    text: str
    speaker: int | str | None = None
    """The transcriber's label, which need not match a party."""
    party: int | None = None
    time: int | None = None

    @property
    def has_speaker(self) -> bool:
        return (self.speaker, self.party) != (None, None)


def is_transcript(entry: Analysis | Attachment) -> bool:
    label = (entry.type if isinstance(entry, Analysis) else entry.purpose) or ""
    return "transcript" in label.lower() or label.lower() == "diarized"


def transcripts_in(vcon: Vcon) -> list[Analysis | Attachment]:
    entries: list[Analysis | Attachment] = [*(vcon.analysis or []), *(vcon.attachments or [])]
    return [entry for entry in entries if is_transcript(entry)]


def speeches(
    entry: Analysis | Attachment, start: int, names: Set[str], context: Context
) -> list[Speech]:
    """Parse one transcript. Its offsets count from `start`. `names` are the parties' names."""
    if entry.body is None:
        context.note("externalDialogs" if entry.url else "unknownTranscripts")
        return []
    body = entry.body if isinstance(entry.body, dict | list) else body_text(entry, context)
    if body is None:
        return []
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        with suppress(InputError):
            body = loads(body)
    found = _of_body(body, start, names, context)
    if found is None:
        context.note("unknownTranscripts")
    return [piece for piece in found or () if piece.text]


def _of_body(body: Json, start: int, names: Set[str], context: Context) -> list[Speech] | None:
    if isinstance(body, str):
        return None if _NOT_PROSE.search(body) else _of_prose(body, start, names)
    if not isinstance(body, dict | list):
        return None
    transcript = structure({"segments": body} if isinstance(body, list) else body, Transcript)
    if transcript.segments:
        pieces = [_of_segment(segment, start) for segment in transcript.segments]
        unknown = pieces.count(None)
        if unknown == len(pieces):
            return None
        context.note("unknownContent", unknown)
        return [piece for piece in pieces if piece]
    if transcript.results and transcript.results.channels:
        return _of_deepgram(transcript, start)
    inner = transcript.text if transcript.transcript is None else transcript.transcript
    return [] if body == [] else _of_body(inner, start, names, context)


def _of_segment(segment: Segment, start: int) -> Speech | None:
    sentences = " ".join(sentence.text or "" for sentence in segment.sentences or []) or None
    text = next((t for t in (segment.text, segment.message, sentences) if t is not None), None)
    if text is None:
        return None
    party = segment.parties
    if isinstance(party, list):
        party = party[0] if party else None
    time = parse_date(segment.start) if isinstance(segment.start, str) else None
    if isinstance(segment.start, int | float) and abs(segment.start) < _LONGEST_OFFSET:
        time = start + round(segment.start * 1000)
    return Speech(text.strip(), segment.speaker, party, time)


def _of_deepgram(transcript: Transcript, start: int) -> list[Speech] | None:
    channels = transcript.results.channels or [] if transcript.results else []
    pieces: list[Speech] = []
    for number, channel in enumerate(channels):
        for best in (channel.alternatives or [])[:1]:
            paragraphs = best.paragraphs.paragraphs or [] if best.paragraphs else []
            found = [piece for p in paragraphs if (piece := _of_segment(p, start))]
            found = found or _of_prose(best.transcript or "", start, set())
            # Speakers are numbered within a channel, so with several the channel tells them apart.
            pieces += [piece._replace(speaker=number) for piece in found] if channels[1:] else found
    return sorted(pieces, key=lambda piece: piece.time or start) or None


def _of_prose(text: str, start: int, names: Set[str]) -> list[Speech]:
    """Parse `Name: words` lines, or else paragraphs without speakers."""
    labels = _speaker_labels(text, names)
    if not labels:
        return [Speech(part.strip()) for part in re.split(r"\n\s*\n", text) if part.strip()]
    found = [Speech(text[: labels[0].start()].strip())]
    for label, following in zip_longest(labels, labels[1:]):
        words, clock = text[label.end() : following and following.start()], label[1] or label[3]
        time = start + _milliseconds(clock) if clock else None
        found.append(Speech(words.strip(), label[2], time=time))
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


def interleaved(transcripts: list[list[Speech]]) -> list[Speech] | None:
    """Merge transcripts by time if each is of a different party. Otherwise return None."""
    parties = [{turn.party for turn in turns} for turns in transcripts]
    if not 1 < len(transcripts) == len(set().union(*parties) - {None}) == sum(map(len, parties)):
        return None
    return sorted(chain(*transcripts), key=lambda turn: turn.time or 0)


def joined(pieces: list[Speech]) -> list[Speech]:
    """Join the pieces that one known speaker said in a row."""
    turns: list[Speech] = []
    for _, group in groupby(pieces, lambda p: (p.speaker, p.party)):
        run = list(group)
        whole = run[0]._replace(text=" ".join(piece.text for piece in run))
        turns += [whole] if whole.has_speaker else run
    return turns
