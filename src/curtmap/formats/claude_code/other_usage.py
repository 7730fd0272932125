"""Find the requests that were paid for and gave no turn."""

from collections.abc import Iterator, Sequence

from curtmap.conversation.tokens import count_of
from curtmap.formats.claude_code.messages import tokens_in
from curtmap.wire.times import parse_date
from curtmap_models.claude_code import AssistantLine, AttachmentLine, Link, Usage
from curtmap_models.curt import OtherUsage


def of_rewound(reply: AssistantLine) -> OtherUsage:
    return OtherUsage(
        id=(reply.forked_from and reply.forked_from.message_uuid) or reply.uuid,
        timestamp=parse_date(reply.timestamp),
        model=reply.message.model,
        tokens=_counts(reply.message.usage),
        cost=reply.cost_usd,
        reason="branch",
    )


def of_model_calls(records: Sequence[Link], lines: Sequence[Link]) -> Iterator[OtherUsage]:
    """Yield the recorded requests, except those whose reply is among the thread's lines."""
    counted = {line.request_id for line in lines if isinstance(line, AssistantLine)}
    models: dict[str | None, str | None] = {}
    for line in records:
        call = line.attachment if isinstance(line, AttachmentLine) else None
        # Only the request names the model, and the lines of parallel calls are mixed.
        model = call.sent.model if call and call.sent else models.get(line.parent_uuid)
        models[line.uuid] = model
        if call and call.came and not (call.came.request_id and call.came.request_id in counted):
            counted.add(call.came.request_id)
            yield OtherUsage(
                id=line.uuid,
                timestamp=parse_date(line.timestamp),
                model=call.came.model or model,
                tokens=_counts(call.came.usage),
                reason="compaction" if "compact" in (call.source or "") else "side",
            )


def _counts(usage: Usage | None) -> dict[str, float] | None:
    if not usage:
        return None
    written, tools = usage.cache_creation, usage.server_tool_use
    priced_apart = {
        "cacheWrite1h": count_of(written and written.ephemeral_1h_input_tokens),
        "webSearches": count_of(tools and tools.web_search_requests),
    }
    return (tokens_in(usage).to_json() or {}) | {k: n for k, n in priced_apart.items() if n}
