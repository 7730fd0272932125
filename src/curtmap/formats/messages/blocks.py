"""Sort the content of a message, be it text, OpenAI's parts or Anthropic's blocks."""

from collections.abc import Sequence

from attrs import define, field

from curtmap.context import Context
from curtmap.importing.building import item_of, keep_unknown, set_aside_if_unread
from curtmap.importing.content import image_uri
from curtmap.wire.fates import count_left_out
from curtmap.wire.values import Json
from curtmap_models.curt import ToolCall
from curtmap_models.messages import (
    Block,
    ImageBlock,
    ImageUrl,
    ImageUrlBlock,
    RedactedThinking,
    RefusalBlock,
    TextBlock,
    ThinkingBlock,
    ToolUse,
)


@define
class Content:
    texts: list[str | None] = field(factory=list)
    thoughts: list[str | None] = field(factory=list)
    calls: list[ToolCall] = field(factory=list)
    citations: list[Json] = field(factory=list)
    unknown: list[Json] = field(factory=list)


def content_of(blocks: str | Sequence[Block] | None, context: Context) -> Content:
    if blocks is None or isinstance(blocks, str):
        return Content([blocks])
    content = Content()
    for block in blocks:
        if isinstance(block, TextBlock):
            content.texts.append(block.text)
            content.citations += block.citations or []
        elif isinstance(block, RefusalBlock):
            content.texts.append(block.refusal)
        elif isinstance(block, ThinkingBlock):
            content.thoughts.append(block.thinking)
        elif isinstance(block, RedactedThinking):
            context.note("hiddenEntries", name=block.type)
        elif isinstance(block, ToolUse):
            content.calls.append(ToolCall(id=block.id, name=block.name, arguments=block.input))
        elif isinstance(block, ImageBlock | ImageUrlBlock):
            if not (uri := _data_uri(block, context)):
                context.note("mediaMissing", about=block)
                content.unknown.append(item_of(block))
                continue
            content.texts.append(uri)
        else:
            value = item_of(block)
            if (text := _untyped_text(value)) is None:
                keep_unknown(block.type, value, content.unknown, context)
            content.texts.append(text)
            continue
        count_left_out(block, context)
        set_aside_if_unread(block, context)
    return content


def _untyped_text(value: Json) -> str | None:
    """Some lists have a plain string, or an object with only `text`, in place of a text block."""
    text = value["text"] if isinstance(value, dict) and value.keys() == {"text"} else value
    return text if isinstance(text, str) else None


def _data_uri(block: ImageBlock | ImageUrlBlock, context: Context) -> str | None:
    """The image, if the block holds its bytes. An address is never fetched."""
    place = block.source if isinstance(block, ImageBlock) else block.image_url
    if place is None or isinstance(place, str):
        uri = place
    elif isinstance(place, ImageUrl):
        uri = place.url
    else:
        uri = place.data and image_uri(place.media_type, place.data)
    if not (uri and uri.startswith("data:")):
        return None
    if not isinstance(place, str):
        count_left_out(place, context)
    return uri
