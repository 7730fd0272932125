# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import Upload as Upload


@define(kw_only=True, repr=False)
class Attachment:
    """
    A file that the user sent.
    """

    file_name: str | None = field(default=None, metadata={"wire": "file_name"})
    """
    The file's name.
    """
    file_type: str | None = field(default=None, metadata={"wire": "file_type"})
    """
    Its type.
    """
    file_size: float | None = field(default=None, metadata={"wire": "file_size"})
    """
    Its size.
    """
    extracted_content: str | None = field(default=None, metadata={"wire": "extracted_content"})
    """
    Its text.
    """
    file_uuid: str | None = field(
        default=None, metadata={"wire": "file_uuid", "left_out": "dropped"}
    )
    """
    Its id.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Timed:
    """
    What any block can have.
    """

    start_timestamp: str | None = field(
        default=None, metadata={"wire": "start_timestamp", "left_out": "dropped"}
    )
    """
    When it began.
    """
    stop_timestamp: str | None = field(
        default=None, metadata={"wire": "stop_timestamp", "left_out": "dropped"}
    )
    """
    When it ended.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TextBlock(Timed):
    """
    Text, written or spoken.
    """

    type: Literal["text", "voice_note"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    text: str = field(metadata={"wire": "text"})
    """
    The text.
    """
    citations: list[Any] | None = field(default=None, metadata={"wire": "citations"})
    """
    The sources of the text.
    """


@define(kw_only=True, repr=False)
class Summary:
    """
    A heading for a stretch of reasoning.
    """

    summary: str | None = field(default=None, metadata={"wire": "summary"})
    """
    The heading.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ThinkingBlock(Timed):
    """
    The model's reasoning.
    """

    type: Literal["thinking"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    thinking: str | None = field(default=None, metadata={"wire": "thinking"})
    """
    The text.
    """
    summaries: list[Summary] | None = field(default=None, metadata={"wire": "summaries"})
    """
    Headings for the text.
    """
    cut_off: bool | None = field(default=None, metadata={"wire": "cut_off", "left_out": "dropped"})
    """
    Whether it was cut short.
    """
    signature: str | None = field(
        default=None, metadata={"wire": "signature", "left_out": "dropped"}
    )
    """
    The provider's signature.
    """


@define(kw_only=True, repr=False)
class ToolUse(Timed):
    """
    A call of a tool, such as the one that makes an artifact.
    """

    type: Literal["tool_use"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id. Often null.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    The arguments.
    """
    message: str | None = field(default=None, metadata={"wire": "message", "left_out": "dropped"})
    """
    A status line.
    """


@define(kw_only=True, repr=False)
class Knowledge:
    """
    A page that a search found.
    """

    type: Literal["knowledge"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    Its title.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    Its address.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    Its text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TokenBudget(Timed):
    """
    A note for the model.
    """

    type: Literal["token_budget"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """


@define(kw_only=True, repr=False)
class UnknownBlock:
    """
    A block of any other kind.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of block.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from Claude.ai has besides the registry's fields.
    """

    attachments: list[Upload] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that came with the message, apart from inline images.
    """
    citations: list[Any] | None = field(default=None, metadata={"wire": "citations"})
    """
    The sources of the text. Their shape depends on the source format.
    """
    non_text_content: list[Any] | None = field(default=None, metadata={"wire": "nonTextContent"})
    """
    Content that is neither text nor an image, as the source has it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


ResultBlock: TypeAlias = TextBlock | Knowledge | UnknownBlock


@define(kw_only=True, repr=False)
class ToolResult(Timed):
    """
    What a tool gave.
    """

    type: Literal["tool_result"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    tool_use_id: str | None = field(default=None, metadata={"wire": "tool_use_id"})
    """
    The call. Often null.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    content: str | list[ResultBlock] | None = field(default=None, metadata={"wire": "content"})
    """
    Text or blocks.
    """
    message: str | None = field(default=None, metadata={"wire": "message"})
    """
    A status line.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "is_error"})
    """
    Whether the tool failed.
    """


Block: TypeAlias = TextBlock | ThinkingBlock | ToolUse | ToolResult | TokenBudget | UnknownBlock


@define(kw_only=True, repr=False)
class Turn:
    """
    A prompt, or a reply with its tool calls and their results.
    """

    uuid: str | None = field(default=None, metadata={"wire": "uuid"})
    """
    The message's id.
    """
    parent_message_uuid: str | None = field(default=None, metadata={"wire": "parent_message_uuid"})
    """
    The message before it. Older exports lack it.
    """
    sender: str | None = field(default=None, metadata={"wire": "sender"})
    """
    human or assistant.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    A flattened copy of the content.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    The blocks.
    """
    created_at: str | None = field(default=None, metadata={"wire": "created_at"})
    """
    When it was sent.
    """
    updated_at: str | None = field(
        default=None, metadata={"wire": "updated_at", "left_out": "dropped"}
    )
    """
    When it last changed.
    """
    attachments: list[Attachment] | None = field(default=None, metadata={"wire": "attachments"})
    """
    Files whose text was extracted.
    """
    files: list[Attachment] | None = field(default=None, metadata={"wire": "files"})
    """
    Other files. The export lacks their bytes.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Chat:
    """
    One conversation of a Claude.ai data export.
    """

    uuid: str | None = field(default=None, metadata={"wire": "uuid"})
    """
    The conversation's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The title. May be empty.
    """
    summary: str | None = field(default=None, metadata={"wire": "summary", "left_out": "dropped"})
    """
    A generated summary.
    """
    created_at: str | None = field(default=None, metadata={"wire": "created_at"})
    """
    When it began.
    """
    updated_at: str | None = field(default=None, metadata={"wire": "updated_at"})
    """
    When it last changed.
    """
    account: Any | None = field(default=None, metadata={"wire": "account", "left_out": "private"})
    """
    Whose it is.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model. Only browser exporters give it.
    """
    current_leaf_message_uuid: str | None = field(
        default=None, metadata={"wire": "current_leaf_message_uuid"}
    )
    """
    The last message that the user saw. Only browser exporters give it.
    """
    chat_messages: list[Turn] | None = field(default=None, metadata={"wire": "chat_messages"})
    """
    All messages, retries and edits included.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
