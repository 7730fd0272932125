"""One row of `curtmap list`."""

from typing import NamedTuple

from curtmap.conversation import fields
from curtmap.conversation.naming import fingerprint
from curtmap.outcomes import Loaded
from curtmap.wire.times import format_minute
from curtmap.wire.writing import digest


class Summary(NamedTuple):
    id: str
    date: str
    title: str
    messages: int
    model: str | None
    tokens: float | None
    cost: float | None
    fingerprint: str
    source: str
    source_format: str | None
    project: str | None


def summarise(loaded: Loaded) -> Summary:
    conversation = loaded.curt.conversation
    return Summary(
        conversation.id,
        format_minute(conversation.created_at)[:10],
        conversation.title,
        len(conversation.messages),
        fields.main_model(conversation),
        fields.total_tokens(conversation),
        fields.total_cost(conversation),
        digest(fingerprint(conversation)),
        loaded.source,
        loaded.source_format,
        loaded.project,
    )
