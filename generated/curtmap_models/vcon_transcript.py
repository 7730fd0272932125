# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class Sentence:
    """
    One sentence.
    """

    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The words.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Segment:
    """
    One piece of speech.
    """

    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The words.
    """
    message: str | None = field(default=None, metadata={"wire": "message"})
    """
    The words, in the shape that has no times.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The words, under another name.
    """
    sentences: list[Sentence] | None = field(default=None, metadata={"wire": "sentences"})
    """
    The words, in Deepgram's paragraphs.
    """
    speaker: int | str | None = field(default=None, metadata={"wire": "speaker"})
    """
    The transcriber's number or name for the speaker. A number is not a party's index.
    """
    parties: int | list[int] | None = field(default=None, metadata={"wire": "parties"})
    """
    The speaker's index among the parties.
    """
    party: int | None = field(default=None, metadata={"wire": "party"})
    """
    The speaker's index, under another name.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    The start, under another name.
    """
    start: float | str | None = field(default=None, metadata={"wire": "start"})
    """
    Seconds into the dialog, also as a string such as 01:02.5, or a date.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class DeepgramParagraphs:
    """
    The text by speaker.
    """

    paragraphs: list[Segment] | None = field(default=None, metadata={"wire": "paragraphs"})
    """
    The paragraphs, in order.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class DeepgramAlternative:
    """
    One reading of a channel.
    """

    transcript: str | None = field(default=None, metadata={"wire": "transcript"})
    """
    The whole text.
    """
    paragraphs: DeepgramParagraphs | None = field(default=None, metadata={"wire": "paragraphs"})
    """
    The text by speaker.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class DeepgramChannel:
    """
    One audio channel.
    """

    alternatives: list[DeepgramAlternative] | None = field(
        default=None, metadata={"wire": "alternatives"}
    )
    """
    Readings of the channel, best first.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class DeepgramResults:
    """
    Deepgram's results.
    """

    channels: list[DeepgramChannel] | None = field(default=None, metadata={"wire": "channels"})
    """
    One item for each audio channel.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Transcript:
    """
    The JSON bodies of transcripts that are found in vCons. A body is this object, or a bare array of segments.
    """

    segments: list[Segment] | None = field(default=None, metadata={"wire": "segments"})
    """
    Timed pieces of speech, as Whisper and the WTF extension write them.
    """
    turns: list[Segment] | None = field(default=None, metadata={"wire": "turns"})
    """
    The segments, under another name.
    """
    messages: list[Segment] | None = field(default=None, metadata={"wire": "messages"})
    """
    The segments, under another name.
    """
    speakers: Any | None = field(default=None, metadata={"wire": "speakers"})
    """
    Who the segments' speakers are: an object by speaker, or an array of objects with an id. Each has a label or a name.
    """
    metadata: dict[str, Any] | None = field(default=None, metadata={"wire": "metadata"})
    """
    Facts about the transcript. Its `speakers` can be the table of speakers.
    """
    results: DeepgramResults | None = field(default=None, metadata={"wire": "results"})
    """
    Deepgram's results.
    """
    transcript: Any | None = field(default=None, metadata={"wire": "transcript"})
    """
    The whole text, or in the WTF extension an object like this one.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    The whole text, as Whisper writes it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
