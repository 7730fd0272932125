"""Find what a message holds: in `content`, in a tool's block, or only on display.

A `toolResult` block of the Codex runtime gives its output once, as the `tool` message's text.
"""

import re
from collections.abc import Sequence

from curtmap_models.openclaw import (
    AssistantMessage,
    Block,
    CustomMessage,
    CustomMessageEntry,
    ImageBlock,
    TextBlock,
    ThinkingBlock,
    ToolCallBlock,
    ToolResultBlock,
    ToolResultMessage,
    UserMessage,
)

WithContent = (
    UserMessage | AssistantMessage | ToolResultMessage | CustomMessage | CustomMessageEntry
)

_NOT_DELIVERED = re.compile(r"\[\[[^\[\]\n]*\]\]|</?final>")


def blocks_of(source: WithContent) -> list[Block]:
    """Return a message's blocks, and those other than text that a reply has only on display."""
    blocks = _flattened(source.content)
    if isinstance(source, AssistantMessage) and source.openclaw_display_content:
        stored = set(map(_identity, blocks))
        displayed = _flattened(source.openclaw_display_content)
        blocks += [
            b for b in displayed if not isinstance(b, TextBlock) and _identity(b) not in stored
        ]
    return blocks


def _flattened(content: str | Sequence[Block] | None) -> list[Block]:
    blocks: list[Block] = []
    for block in content if isinstance(content, list) else ():
        blocks.append(block)
        if isinstance(block, ToolResultBlock):
            blocks += _flattened(block.content)
    return blocks


def _identity(block: Block) -> tuple[str | None, str | None]:
    """Return what a block shares with its copy on display."""
    if isinstance(block, ToolCallBlock):
        return block.type, block.id
    if isinstance(block, ThinkingBlock):
        return block.type, block.thinking
    if isinstance(block, ImageBlock):
        return block.type, block.data or block.url
    return block.type, repr(block)


def text_of(source: WithContent) -> str:
    return _text(source.content)


def _text(content: str | Sequence[Block] | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    texts = [block.text for block in content if isinstance(block, TextBlock)]
    if len(texts) == len(content):
        return "\n\n".join(texts)
    plain, texts = set(texts), []
    for block in content:
        if isinstance(block, TextBlock):
            texts.append(block.text)
        elif isinstance(block, ToolResultBlock):
            texts += [text for text in _output(block) if text and text not in plain]
    return "\n\n".join(texts)


def _output(block: ToolResultBlock) -> list[str]:
    """Return the texts of `text` and `content`, leaving out one that only repeats the other."""
    texts = [block.text or "", _text(block.content)]
    first, second = (" ".join(text.split()) for text in texts)
    if second in first:
        return texts[:1]
    return texts[1:] if first in second else texts


def delivered(text: str) -> str:
    """Return a reply's text without the gateway's directives and its layout, for comparing."""
    return " ".join(_NOT_DELIVERED.sub("", text).split())


def displayed_text(reply: AssistantMessage) -> str | None:
    """Return the text that was displayed, unless the reply's own text has every line of it."""
    if not reply.openclaw_display_content:
        return None
    displayed, stored = _text(reply.openclaw_display_content), delivered(text_of(reply))
    is_new = any(delivered(line) not in stored for line in displayed.splitlines())
    return displayed if is_new else None


def attached_paths(source: WithContent) -> list[str]:
    """Return the paths and addresses of the attached files that are not inline already."""
    images = [block for block in blocks_of(source) if isinstance(block, ImageBlock)]
    if not (images or isinstance(source, UserMessage)):
        return []
    linked = [image.url for image in images if image.url and not image.data]
    if isinstance(source, UserMessage):
        media = source.openclaw.media if source.openclaw else None
        paths = [item.path or item.url or "" for item in media or ()] or source.media_paths
        paths = paths or ([source.media_path] if source.media_path else [])
        return linked + paths[sum(bool(image.data or image.url) for image in images) :]
    return linked


def files_sent_without_a_block(reply: AssistantMessage) -> int:
    """Count the files that went to a chat channel and have no block in the reply."""
    delivery = reply.openclaw_delivery
    sent = delivery.get("mediaUrls") if isinstance(delivery, dict) else None
    if not isinstance(sent, list):
        return 0
    no_files = TextBlock | ThinkingBlock | ToolCallBlock
    return max(len(sent) - sum(not isinstance(block, no_files) for block in blocks_of(reply)), 0)
