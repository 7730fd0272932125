"""The lines of a transcript as models."""

from collections.abc import Iterable, Iterator

from curtmap.context import Context, take_notices
from curtmap.notices import NoticeCounter, OnNotice
from curtmap.wire.hooks import structurer
from curtmap.wire.streams import line_objects
from curtmap_models.openclaw import Line


def parse_openclaw(data: str | bytes, *, on_notice: OnNotice | None = None) -> list[Line]:
    """Read all lines of an OpenClaw transcript in stored order, private fields included.

    A line of an unknown kind is an `UnknownEntry`. One that is not JSON is counted in a notice.

    Raises InputError if there are lines, and none is a JSON object.
    """
    context = Context()
    lines = list(
        to_lines(data.split("\n") if isinstance(data, str) else data.split(b"\n"), context)
    )
    NoticeCounter(take_notices(context)).send(on_notice)
    return lines


def to_lines(texts: Iterable[str | bytes], context: Context) -> Iterator[Line]:
    return map(structurer(Line), line_objects(texts, context))
