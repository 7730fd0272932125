"""Turn the transcripts in a vCon's analyses and attachments into speaker turns."""

import re
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from curtmap.errors import InputError
from curtmap.formats.vcon.bodies import body_text
from curtmap.notices import Tally
from curtmap.wire.codec import Json, loads
from curtmap.wire.hooks import structure
from curtmap.wire.times import parse_date
from curtmap_models.vcon import Analysis, Attachment
from curtmap_models.vcon_transcript import Segment, Transcript

# A name and a colon. A name is a few words, so that prose with a colon is not taken for one.
_LABELLED_LINE = re.compile(r"^[ \t]*([^\s:.,!?][^\s:,!?]*(?: [^\s:,!?]+){0,3}):[ \t]+", re.M)
_LONGEST_OFFSET = 10**9


class Speech(NamedTuple):
    """What one speaker said before another spoke."""

    text: str
    speaker: int | str | None = None
    """The transcriber's label, which need not match a party."""
    party: int | None = None
    time: int | None = None


def is_transcript(entry: Analysis | Attachment) -> bool:
    label = (entry.type if isinstance(entry, Analysis) else entry.purpose) or ""
    return "transcript" in label.lower() or label.lower() == "diarized"


def speeches(entry: Analysis | Attachment, start: int, tally: Tally) -> list[Speech]:
    """The turns of one transcript. Times in seconds count from `start`."""
    if entry.body is None:
        tally.add("externalDialogs" if entry.url else "unknownTranscripts")
        return []
    body = entry.body if isinstance(entry.body, dict | list) else body_text(entry, tally)
    if body is None:
        return []
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        with suppress(InputError):
            body = loads(body)
    found = _of_body(body, start, tally)
    if found is None:
        tally.add("unknownTranscripts")
    return found or []


def _of_body(body: Json, start: int, tally: Tally) -> list[Speech] | None:
    if isinstance(body, str):
        return _of_prose(body)
    if not isinstance(body, dict | list):
        return None
    transcript = structure({"segments": body} if isinstance(body, list) else body, Transcript)
    if transcript.segments:
        pieces = [_of_segment(segment, start) for segment in transcript.segments]
        unknown = pieces.count(None)
        if unknown == len(pieces):
            return None
        tally.add("unknownContent", unknown)
        return _joined([piece for piece in pieces if piece])
    if transcript.results and transcript.results.channels:
        return _of_deepgram(transcript, start)
    inner = transcript.text if transcript.transcript is None else transcript.transcript
    return [] if body == [] else _of_body(inner, start, tally)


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
            found = found or _of_prose(best.transcript or "")
            # Speakers are numbered within a channel, so with several the channel tells them apart.
            pieces += [piece._replace(speaker=number) for piece in found] if channels[1:] else found
    return _joined(sorted(pieces, key=lambda piece: piece.time or start)) or None


def _of_prose(text: str) -> list[Speech]:
    """`Name: words` lines, or else paragraphs by speakers unknown."""
    before, *rest = _LABELLED_LINE.split(text)
    labels = rest[::2]
    if labels and (not before.strip() or len(labels) > len(set(labels))):
        found = [Speech(words.strip(), n) for n, words in zip(labels, rest[1::2], strict=True)]
        return _joined([Speech(before.strip()), *found])
    return [Speech(part.strip()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def _joined(pieces: list[Speech]) -> list[Speech]:
    """Join the pieces that one known speaker said in a row."""
    turns: list[Speech] = []
    for who, group in groupby((p for p in pieces if p.text), lambda p: (p.speaker, p.party)):
        run = list(group)
        joined = run[0]._replace(text=" ".join(piece.text for piece in run))
        turns += run if who == (None, None) else [joined]
    return turns
