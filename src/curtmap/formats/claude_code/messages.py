"""Map a prompt, a whole reply or a tool's result to a message, and any other request to usage."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from curtmap.conversation.fields import amount, total
from curtmap.conversation.tokens import Tokens, count_of
from curtmap.formats.claude_code.prompts import as_blocks, displayed, sender_of
from curtmap.importing.content import Content, image_uri
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_unmapped
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import parse_date
from curtmap_models import claude_code as models
from curtmap_models.claude_code import AssistantLine, Link, ToolResult, Usage, UserLine
from curtmap_models.curt import Message, OtherUsage

Source = UserLine | AssistantLine | ToolResult

# The steps of a reply whose tokens its own counts leave out.
_COUNTED_APART = ("advisor_message", "compaction")
_COUNTS = attrgetter(
    "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"
)


def message_for(imported: Imported[Source], _: type[Message]) -> Message:
    source, content = imported.source, Content(imported)
    blocks = as_blocks(source.content if isinstance(source, ToolResult) else source.message.content)
    texts = _add_blocks(content, blocks)
    if isinstance(source, ToolResult):
        content.texts.append("\n".join(texts))
        message = content.to_message("tool")
        message.tool_call_id, message.is_error = source.tool_use_id or "", source.is_error
        return message
    text = "\n\n".join(texts)
    if isinstance(source, AssistantLine):
        content.texts.append(text)
        return _reply(source, content)
    shown = displayed(text, sender_of(source))
    imported.context.note("redactedFields", shown.withheld, "wrapper")
    imported.context.note("mediaMissing", shown.missing_files, "channel", about=imported.id)
    content.texts.append(shown.text)
    return content.to_message(shown.role)


def _add_blocks(content: Content, blocks: list[models.Block]) -> list[str]:
    """Add all blocks but the texts, and return those."""
    texts = []
    for block in blocks:
        if isinstance(block, models.TextBlock):
            texts.append(block.text)
        elif isinstance(block, models.ImageBlock):
            content.images.append(image_uri(block.source.media_type, block.source.data))
        elif isinstance(block, models.ThinkingBlock):
            content.thoughts.append(block.thinking)
        elif isinstance(block, models.ToolUse):
            content.add_call(block.id, block.name, block.input)
        else:
            content.add_unknown(block.type, unstructure(block))
            continue
        count_unmapped(block, content.imported)
    return texts


def _reply(line: AssistantLine, content: Content) -> Message:
    reply, message = line.message, content.to_message("assistant")
    if line.is_api_error_message:
        message.role, message.is_error = "system", True
        return message
    message.stop_reason, message.cost = reply.stop_reason, line.cost_usd
    message.model = None if reply.model == "<synthetic>" else reply.model
    if usage := reply.usage:
        message.usage, message.tokens = unstructure(usage), _tokens_in(usage).to_json()
    return message


def _tokens_in(usage: Usage) -> Tokens:
    counts = [amount(count_of(count)) for count in _COUNTS(usage)]
    for step in usage.iterations or ():
        if step.type in _COUNTED_APART:
            counts = list(map(total, zip(counts, map(count_of, _COUNTS(step)), strict=True)))
    return Tokens.from_counts(*counts, input_includes_cache=False)


def usage_of_rewound(reply: AssistantLine) -> OtherUsage:
    return OtherUsage(
        id=(reply.forked_from and reply.forked_from.message_uuid) or reply.uuid,
        timestamp=parse_date(reply.timestamp),
        model=reply.message.model,
        tokens=_other_counts(reply.message.usage),
        cost=reply.cost_usd,
        reason="branch",
    )


def usage_of_model_calls(records: Sequence[Link], lines: Sequence[Link]) -> Iterator[OtherUsage]:
    """Yield the recorded requests, except those whose reply is among the thread's lines."""
    counted = {line.request_id for line in lines if isinstance(line, AssistantLine)}
    model_by_line: dict[str | None, str | None] = {}
    for line in records:
        call = line.attachment if isinstance(line, models.AttachmentLine) else None
        # Only the request names the model, and the lines of parallel calls are mixed.
        model = call.sent.model if call and call.sent else model_by_line.get(line.parent_uuid)
        model_by_line[line.uuid] = model
        if call and call.came and not (call.came.request_id and call.came.request_id in counted):
            counted.add(call.came.request_id)
            yield OtherUsage(
                id=line.uuid,
                timestamp=parse_date(line.timestamp),
                model=call.came.model or model,
                tokens=_other_counts(call.came.usage),
                reason="compaction" if "compact" in (call.source or "") else "side",
            )


def _other_counts(usage: Usage | None) -> dict[str, float] | None:
    if not usage:
        return None
    written, tools = usage.cache_creation, usage.server_tool_use
    priced_apart = {
        "cacheWrite1h": count_of(written and written.ephemeral_1h_input_tokens),
        "webSearches": count_of(tools and tools.web_search_requests),
    }
    return (_tokens_in(usage).to_json() or {}) | {k: n for k, n in priced_apart.items() if n}
