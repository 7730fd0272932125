"""The hook that maps a message of a list, or one of Anthropic's results, to a .curt message."""

import re
from collections.abc import Sequence

from attrs import evolve

from curtmap.context import Context, note_party
from curtmap.formats.messages.calls import add_calls, calls_in_text
from curtmap.formats.messages.shapes import SPEAKERS, has_turns, is_turn
from curtmap.importing.content import Content, image_uri, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import item_of, set_aside_content, set_aside_if_unread
from curtmap.importing.words import has_words
from curtmap.wire.fates import count_left_out
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text, dumps
from curtmap_models import messages as models
from curtmap_models.curt import Message

_OPENING_THOUGHT = re.compile(r"\s*<think>(.*?)</think>\s*", re.DOTALL)
# Data sets and loggers add members of their own. Those of these names hold what was said.
_CONTENT_NAMES = frozenset(
    {"messages", "conversations", "system", "system_prompt", "instruction", "instructions"}
    | {"chosen", "rejected", "choices", "completion", "response", "output", "answer"}
    | {"preferred_output", "non_preferred_output", "content", "value", "text", "parts"}
    | {"tool_calls", "toolCalls", "function_call", "function_calls", "refusal"}
    | {"thinking", "reasoning_content", "thinking_blocks", "reasoning_details"}
)
_MEDIA_NAMES = frozenset(
    {"image", "images", "video", "videos", "audio", "audios", "files", "attachments"}
)


def message_for(imported: Imported[models.Turn | models.ToolResult], _: type[Message]) -> Message:
    source, content = imported.source, Content(imported)
    if isinstance(source, models.ToolResult):
        citations = _add_result(source, content)
        message = content.to_message("tool", models.MessageFields(citations=citations))
        message.tool_call_id, message.is_error = source.tool_use_id, source.is_error
    else:
        message = _turn_message(source, content)
    is_empty = not (message.content or message.thinking or content.calls or content.unknown)
    count_left_out_of(source, imported.context, came_out_empty=is_empty)
    return message


def _turn_message(turn: models.Turn, content: Content) -> Message:
    speaker = (turn.role or turn.from_ or "").lower()
    if speaker not in SPEAKERS:
        set_aside_content(turn, "role", content.context)
    role = SPEAKERS.get(speaker, "system")
    # Some servers give the same reasoning under two names.
    content.thoughts += dict.fromkeys([turn.reasoning_content, turn.reasoning, turn.thinking])
    citations = _add_result(turn, content) if role == "tool" else _add_blocks(turn.content, content)
    text = turn.value or ""
    if role == "assistant" and (thought := _OPENING_THOUGHT.match(text)):
        content.thoughts.append(thought[1].strip())
        text = text[thought.end() :]
    content.texts.append(text)
    calls: list[models.Function] = [*(turn.tool_calls or ()), *filter(None, [turn.function_call])]
    if speaker == "function_call" and (text := paragraphs(content.texts)):
        calls += calls_in_text(text)
        content.texts = []
    content.texts.append(turn.refusal)
    add_calls(calls, content)
    fields = models.MessageFields(weight=turn.weight, citations=citations)
    if role == "assistant" and turn.weight is None and turn.loss_weight == 0:
        fields.weight = 0
    if turn.name and role != "tool":
        content.context.note("redactedFields", not content.imported.keep_private, "name")
        note_party(content.context, {"name": turn.name})
        fields.name = turn.name if content.imported.keep_private else None
    message = content.to_message(role, fields)
    message.model, message.usage = turn.model, turn.usage
    if role == "tool":
        message.tool_call_id, message.tool_name = turn.tool_call_id, turn.tool_name or turn.name
    return message


def _add_result(result: models.Turn | models.ToolResult, content: Content) -> list[Json]:
    """Add a result, and return its citations. Any JSON value, as Hugging Face has, becomes text."""
    blocks = result.content
    if isinstance(blocks, list) and blocks:
        if all(isinstance(block, models.UnknownBlock) and not block.type for block in blocks):
            blocks = dumps(list(map(item_of, blocks)))
    elif (value := result.extras.get("content")) is not None:
        result.extras = {name: v for name, v in result.extras.items() if name != "content"}
        blocks = dumps(value)
    return _add_blocks(blocks, content)


def _add_blocks(blocks: str | Sequence[models.Block] | None, content: Content) -> list[Json]:
    """Add text, OpenAI's parts or Anthropic's blocks, and return their citations."""
    if blocks is None or isinstance(blocks, str):
        content.texts.append(blocks)
        return []
    context, citations = content.context, []
    for block in blocks:
        if isinstance(block, models.TextBlock):
            content.texts.append(block.text)
            citations += block.citations or []
        elif isinstance(block, models.RefusalBlock):
            content.texts.append(block.refusal)
        elif isinstance(block, models.ThinkingBlock):
            content.thoughts.append(block.thinking)
        elif isinstance(block, models.RedactedThinking):
            context.note("hiddenEntries", name=block.type)
        elif isinstance(block, models.ToolUse):
            content.add_call(block.id, block.name, block.input)
        elif isinstance(block, models.ImageBlock | models.ImageUrlBlock):
            if not (uri := _data_uri(block, context)):
                context.note("mediaMissing", about=block)
                content.unknown.append(item_of(block))
                continue
            content.texts.append(uri)
        elif not (isinstance(block, models.UnknownBlock) and _add_value(block, content)):
            value = item_of(block)
            if (text := _untyped_text(value)) is None:
                content.add_unknown(block.type, value)
            content.texts.append(text)
            continue
        count_left_out(block, context)
        set_aside_if_unread(block, context)
    return citations


def _add_value(block: models.UnknownBlock, content: Content) -> bool:
    """Add a block of LLaMA-Factory's, which has a `type` and a `value`. Return False for others."""
    kind, value = block.type, block.value
    if kind in ("tool_call", "tool_calls") and value:
        add_calls(calls_in_text(as_text(value)), content)
    elif not isinstance(value, str):
        return False
    elif kind == "text" or (kind == "image_url" and value.startswith("data:image/")):
        content.texts.append(value)
    elif kind in ("reasoning", "thinking"):
        content.thoughts.append(value)
    else:
        is_file = kind in ("image_url", "audio_url", "video_url") and not value.startswith("data:")
        content.context.note("mediaMissing", is_file, about=block)
        return False
    return True


def _untyped_text(value: Json) -> str | None:
    """Read a plain string, or an object with only `text`, which stands for a text block."""
    text = value["text"] if isinstance(value, dict) and value.keys() == {"text"} else value
    return text if isinstance(text, str) else None


def _data_uri(block: models.ImageBlock | models.ImageUrlBlock, context: Context) -> str | None:
    """Return the image, if the block holds its bytes. An address is never fetched."""
    place = block.source if isinstance(block, models.ImageBlock) else block.image_url
    if place is None or isinstance(place, str):
        uri = place
    elif isinstance(place, models.ImageUrl):
        uri = place.url
    else:
        uri = place.data and image_uri(place.media_type, place.data)
    if not (uri and uri.startswith("data:")):
        return None
    if not isinstance(place, str):
        count_left_out(place, context)
    return uri


def count_left_out_of(
    model: models.Row | models.Turn | models.ToolResult,
    context: Context,
    *,
    came_out_empty: bool = False,
) -> None:
    """Count the members of a row or a message that are left out, and set aside any with content.

    If the message came out empty, any unknown member may have been its content.
    """
    others = {}
    for name, value in model.extras.items():
        # A request's `thinking` is a setting.
        is_setting = isinstance(model, models.Row) and name == "thinking"
        if value is None or value in ("", [], {}):
            continue
        source = {name: value} if isinstance(model, models.Row) else model
        if name in _MEDIA_NAMES:
            count = len(value) if isinstance(value, list) else 1
            context.note("mediaMissing", count, name, about=value)
            context.set_aside("unknown", source, count=0)
        elif (
            (name in _CONTENT_NAMES and not is_setting)
            or (came_out_empty and name != "id")
            or is_turn(value)
            or has_turns(value)
        ):
            set_aside_content(source, name, context)
        else:
            others[name] = value
            if context.options.keep_all and has_words({name: value}):
                context.set_aside("unknown", source, count=0)
    rest = evolve(model, extras=others) if model.extras else model
    count_left_out(rest, context, keep_private=context.options.keep_private)
