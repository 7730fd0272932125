"""Find what a message holds: in `content`, in a tool's block, or only on display.

A `toolResult` block of the Codex runtime gives its output once, as the `tool` message's text.
"""

import re
from collections.abc import Callable, Sequence

from curtmap.importing.content import image_uri
from curtmap_models import openclaw

WithContent = (
    openclaw.UserMessage
    | openclaw.AssistantMessage
    | openclaw.ToolResultMessage
    | openclaw.CustomMessage
    | openclaw.CustomMessageEntry
)
FindImage = Callable[[str], str | None]
"""Returns the data URI of the image at a path or address."""

_OTHER_FILE = re.compile(r"(?i)\.(?!(png|jpe?g|gif|webp|avif|hei[cf]|bmp|tiff?)\Z)\w+\Z")
_NOT_DELIVERED = re.compile(r"\[\[[^\[\]\n]*\]\]|</?final>")


def blocks_of(source: WithContent) -> list[openclaw.Block]:
    """Return a message's blocks, and those other than text that a reply has only on display."""
    blocks = _flattened(source.content)
    if isinstance(source, openclaw.AssistantMessage) and source.openclaw_display_content:
        stored = set(map(_identity, blocks))
        displayed = _flattened(source.openclaw_display_content)
        others = (block for block in displayed if not isinstance(block, openclaw.TextBlock))
        return blocks + [block for block in others if _identity(block) not in stored]
    return blocks


def _flattened(content: str | Sequence[openclaw.Block] | None) -> list[openclaw.Block]:
    if not isinstance(content, list):
        return []
    if openclaw.ToolResultBlock not in map(type, content):
        return content
    blocks: list[openclaw.Block] = []
    for block in content:
        blocks.append(block)
        if isinstance(block, openclaw.ToolResultBlock):
            blocks += _flattened(block.content)
    return blocks


def _identity(block: openclaw.Block) -> tuple[str | None, str | None]:
    """Return what a block shares with its copy on display."""
    if isinstance(block, openclaw.ToolCallBlock):
        return block.type, block.id
    if isinstance(block, openclaw.ThinkingBlock):
        return block.type, block.thinking
    if isinstance(block, openclaw.ImageBlock):
        return block.type, block.data or block.url
    return block.type, repr(block)


def text_of(source: WithContent) -> str:
    return _text(source.content)


def _text(content: str | Sequence[openclaw.Block] | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    texts = [block.text for block in content if isinstance(block, openclaw.TextBlock)]
    if len(texts) == len(content) or openclaw.ToolResultBlock not in map(type, content):
        return "\n\n".join(texts)
    plain, texts = set(texts), []
    for block in content:
        if isinstance(block, openclaw.TextBlock):
            texts.append(block.text)
        elif isinstance(block, openclaw.ToolResultBlock):
            texts += [text for text in _output(block) if text and text not in plain]
    return "\n\n".join(texts)


def _output(block: openclaw.ToolResultBlock) -> list[str]:
    """Return the texts of `text` and `content`, leaving out one that only repeats the other."""
    texts = [block.text or "", _text(block.content)]
    first, second = (" ".join(text.split()) for text in texts)
    if second in first:
        return texts[:1]
    return texts[1:] if first in second else texts


def delivered(text: str) -> str:
    """Return a reply's text without the gateway's directives and its layout, for comparing."""
    return " ".join(_NOT_DELIVERED.sub("", text).split())


def displayed_text(reply: openclaw.AssistantMessage) -> str | None:
    """Return the text that was displayed, unless the reply's own text has every line of it."""
    if not reply.openclaw_display_content:
        return None
    displayed, stored = _text(reply.openclaw_display_content), delivered(text_of(reply))
    is_new = any(delivered(line) not in stored for line in displayed.splitlines())
    return displayed if is_new else None


def attached_images(source: WithContent, find_image: FindImage) -> list[str | None]:
    """Return a data URI for each attached file that is not inline, or None if it gives no image."""
    blocks = blocks_of(source)
    paths = _media_paths(source) if isinstance(source, openclaw.UserMessage) else []
    if not paths and openclaw.ImageBlock not in map(type, blocks):
        return []
    images = [block for block in blocks if isinstance(block, openclaw.ImageBlock)]
    linked = [image.url for image in images if image.url and not image.data]
    if with_blocks := sum(bool(image.data or image.url) for image in images):
        # The paths list the blocks' images again, in order, but among files of other kinds.
        paths = sorted(paths, key=lambda path: bool(_OTHER_FILE.search(path)))[with_blocks:]
    inline = {image_uri(image.mime_type, image.data) for image in images if image.data}
    return [uri for uri in map(find_image, linked + paths) if uri not in inline]


def _media_paths(prompt: openclaw.UserMessage) -> list[str]:
    if prompt.openclaw and prompt.openclaw.media:
        return [item.path or item.url or "" for item in prompt.openclaw.media]
    return prompt.media_paths or ([prompt.media_path] if prompt.media_path else [])


def files_sent_without_a_block(reply: openclaw.AssistantMessage) -> int:
    """Count the files that went to a chat channel and have no block in the reply."""
    delivery = reply.openclaw_delivery
    sent = delivery.get("mediaUrls") if isinstance(delivery, dict) else None
    if not isinstance(sent, list):
        return 0
    no_files = openclaw.TextBlock | openclaw.ThinkingBlock | openclaw.ToolCallBlock
    return max(len(sent) - sum(not isinstance(block, no_files) for block in blocks_of(reply)), 0)
