# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import CopiedFrom as CopiedFrom
from curtmap_models.curt import Upload as Upload


@define(kw_only=True, repr=False)
class ChatMeta:
    """
    What the server records about a chat.
    """

    tags: list[str] | None = field(default=None, metadata={"wire": "tags"})
    """
    Its tags.
    """
    parent_chat_id: str | None = field(default=None, metadata={"wire": "parent_chat_id"})
    """
    The chat that started this subagent or timer.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Tag:
    """
    A tag, in older chats.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    Its name.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Params:
    """
    A chat's settings.
    """

    system: str | None = field(default=None, metadata={"wire": "system"})
    """
    The system prompt.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class History:
    """
    All messages, edits and regenerations included.
    """

    current_id: str | None = field(default=None, metadata={"wire": "currentId"})
    """
    The last message shown.
    """
    messages: dict[str, Any] | None = field(default=None, metadata={"wire": "messages"})
    """
    Each `Turn`, by its id.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TurnMeta:
    """
    What the server records about a message.
    """

    internal: bool | None = field(default=None, metadata={"wire": "internal"})
    """
    Whether a timer or a subagent sent it.
    """
    task_id: Any | None = field(default=None, metadata={"wire": "task_id", "left_out": "dropped"})
    """
    The job that wrote it.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Merged:
    """
    One reply made from several.
    """

    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether it is shown.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Extracted:
    """
    What the server extracted from an upload.
    """

    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether extraction is finished.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Origin:
    """
    A file, search or tool.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    Its name.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    Its address.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class PassageOrigin:
    """
    Where one passage is from.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The file's name.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The page's title.
    """
    source: str | None = field(default=None, metadata={"wire": "source"})
    """
    The page's address.
    """
    created_by: Any | None = field(
        default=None, metadata={"wire": "created_by", "left_out": "private"}
    )
    """
    Who uploaded the file.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class FunctionCall:
    """
    A call of a tool.
    """

    type: Literal["function_call"] = field(metadata={"wire": "type"})
    """
    The kind of item.
    """
    call_id: str | None = field(default=None, metadata={"wire": "call_id"})
    """
    The call's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    The arguments, as JSON text.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The item's id.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether it was finished.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class CodeRun:
    """
    A run of the code interpreter.
    """

    type: Literal["open_webui:code_interpreter"] = field(metadata={"wire": "type"})
    """
    The kind of item.
    """
    code: str | None = field(default=None, metadata={"wire": "code"})
    """
    The code.
    """
    lang: str | None = field(default=None, metadata={"wire": "lang"})
    """
    Its language.
    """
    output: Any | None = field(default=None, metadata={"wire": "output"})
    """
    The result.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The item's id.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether it was finished.
    """
    start_tag: Any | None = field(
        default=None, metadata={"wire": "start_tag", "left_out": "dropped"}
    )
    """
    The tag that opened it in the model's text.
    """
    end_tag: Any | None = field(default=None, metadata={"wire": "end_tag", "left_out": "dropped"})
    """
    The tag that closed it.
    """
    attributes: Any | None = field(
        default=None, metadata={"wire": "attributes", "left_out": "dropped"}
    )
    """
    That tag's attributes.
    """
    started_at: Any | None = field(
        default=None, metadata={"wire": "started_at", "left_out": "dropped"}
    )
    """
    When it began.
    """
    ended_at: Any | None = field(default=None, metadata={"wire": "ended_at", "left_out": "dropped"})
    """
    When it ended.
    """
    duration: Any | None = field(default=None, metadata={"wire": "duration", "left_out": "dropped"})
    """
    How many seconds it took.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TextPart:
    """
    Text.
    """

    type: Literal["text", "input_text", "output_text", "summary_text", "reasoning_text"] = field(
        metadata={"wire": "type"}
    )
    """
    The kind of piece.
    """
    text: str = field(metadata={"wire": "text"})
    """
    The text.
    """
    annotations: list[Any] | None = field(default=None, metadata={"wire": "annotations"})
    """
    The provider's citations.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImagePart:
    """
    An image.
    """

    type: Literal["input_image", "image_url"] = field(metadata={"wire": "type"})
    """
    The kind of piece.
    """
    image_url: str | dict[str, Any] = field(metadata={"wire": "image_url"})
    """
    A data URI or an address, alone or as the `url` of an object.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Unknown:
    """
    An item or a piece of any other kind.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    Its kind.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from Open WebUI has besides the registry's fields.
    """

    tags: list[str] | None = field(default=None, metadata={"wire": "tags"})
    """
    The chat's tags.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Citation:
    """
    A passage that the model was given.
    """

    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The name of the page, file or tool.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    The page's address.
    """
    text: Any | None = field(default=None, metadata={"wire": "text"})
    """
    The passage.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class OtherReply:
    """
    Another model's reply to the same prompt, or the merged reply.
    """

    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model. The merged reply has none.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class StoredFile:
    """
    The server's record of an upload.
    """

    filename: str | None = field(default=None, metadata={"wire": "filename"})
    """
    Its name.
    """
    data: Extracted | None = field(default=None, metadata={"wire": "data"})
    """
    What was extracted.
    """
    user_id: Any | None = field(default=None, metadata={"wire": "user_id", "left_out": "private"})
    """
    Whose it is.
    """
    path: Any | None = field(default=None, metadata={"wire": "path", "left_out": "private"})
    """
    Where the server keeps it.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    Its id.
    """
    hash: Any | None = field(default=None, metadata={"wire": "hash", "left_out": "dropped"})
    """
    Its digest.
    """
    meta: Any | None = field(default=None, metadata={"wire": "meta", "left_out": "dropped"})
    """
    Its name, type and size again.
    """
    created_at: Any | None = field(
        default=None, metadata={"wire": "created_at", "left_out": "dropped"}
    )
    """
    When it was uploaded.
    """
    updated_at: Any | None = field(
        default=None, metadata={"wire": "updated_at", "left_out": "dropped"}
    )
    """
    When it last changed.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Retrieval:
    """
    The passages from one file, search or tool.
    """

    source: Origin | None = field(default=None, metadata={"wire": "source"})
    """
    Where they are from.
    """
    document: list[Any] | None = field(default=None, metadata={"wire": "document"})
    """
    The passages.
    """
    metadata: list[PassageOrigin] | None = field(default=None, metadata={"wire": "metadata"})
    """
    Where each passage is from.
    """
    distances: Any | None = field(
        default=None, metadata={"wire": "distances", "left_out": "dropped"}
    )
    """
    How well each matched.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


Part: TypeAlias = TextPart | ImagePart | Unknown


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from Open WebUI has besides the registry's fields.
    """

    attachments: list[Upload] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that came with the message, apart from inline images.
    """
    citations: list[Any] | None = field(default=None, metadata={"wire": "citations"})
    """
    The sources of the text. Their shape depends on the source format.
    """
    feedback: dict[str, Any] | None = field(default=None, metadata={"wire": "feedback"})
    """
    The user's rating and comment.
    """
    other_replies: list[OtherReply] | None = field(default=None, metadata={"wire": "otherReplies"})
    """
    The replies that were shown beside it.
    """
    copied_from: CopiedFrom | None = field(default=None, metadata={"wire": "copiedFrom"})
    """
    The original, if the source marks this message as a copy, as in a fork.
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


@define(kw_only=True, repr=False)
class Attachment:
    """
    A file, page, note or collection that came with a message.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    Its name.
    """
    content_type: str | None = field(default=None, metadata={"wire": "content_type"})
    """
    Its media type.
    """
    size: float | None = field(default=None, metadata={"wire": "size"})
    """
    Its size.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    Its text.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    A data URI, a web address, or its id on the server.
    """
    file: StoredFile | None = field(default=None, metadata={"wire": "file"})
    """
    The server's record of it.
    """
    type: Any | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    Its kind.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    Its id.
    """
    item_id: Any | None = field(default=None, metadata={"wire": "itemId", "left_out": "dropped"})
    """
    Its id in the browser.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether it was uploaded.
    """
    error: Any | None = field(default=None, metadata={"wire": "error", "left_out": "dropped"})
    """
    Why the upload failed.
    """
    collection_name: Any | None = field(
        default=None, metadata={"wire": "collection_name", "left_out": "dropped"}
    )
    """
    Its search index.
    """
    user_id: Any | None = field(default=None, metadata={"wire": "user_id", "left_out": "private"})
    """
    Whose it is.
    """
    user: Any | None = field(default=None, metadata={"wire": "user", "left_out": "private"})
    """
    Its owner.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class TextItem:
    """
    Text of the reply.
    """

    type: Literal["message"] = field(metadata={"wire": "type"})
    """
    The kind of item.
    """
    content: str | list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The item's id.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether it was finished.
    """
    role: Any | None = field(default=None, metadata={"wire": "role", "left_out": "dropped"})
    """
    Always assistant.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Reasoning:
    """
    The model's reasoning.
    """

    type: Literal["reasoning"] = field(metadata={"wire": "type"})
    """
    The kind of item.
    """
    content: str | list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    The text.
    """
    summary: str | list[Part] | None = field(default=None, metadata={"wire": "summary"})
    """
    The provider's summary of it.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The item's id.
    """
    status: Any | None = field(default=None, metadata={"wire": "status", "left_out": "dropped"})
    """
    Whether it was finished.
    """
    encrypted_content: Any | None = field(
        default=None, metadata={"wire": "encrypted_content", "left_out": "dropped"}
    )
    """
    The provider's sealed copy.
    """
    start_tag: Any | None = field(
        default=None, metadata={"wire": "start_tag", "left_out": "dropped"}
    )
    """
    The tag that opened it in the model's text.
    """
    end_tag: Any | None = field(default=None, metadata={"wire": "end_tag", "left_out": "dropped"})
    """
    The tag that closed it.
    """
    attributes: Any | None = field(
        default=None, metadata={"wire": "attributes", "left_out": "dropped"}
    )
    """
    That tag's attributes.
    """
    started_at: Any | None = field(
        default=None, metadata={"wire": "started_at", "left_out": "dropped"}
    )
    """
    When it began.
    """
    ended_at: Any | None = field(default=None, metadata={"wire": "ended_at", "left_out": "dropped"})
    """
    When it ended.
    """
    duration: Any | None = field(default=None, metadata={"wire": "duration", "left_out": "dropped"})
    """
    How many seconds it took.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class FunctionOutput:
    """
    What a tool gave.
    """

    type: Literal["function_call_output"] = field(metadata={"wire": "type"})
    """
    The kind of item.
    """
    call_id: str | None = field(default=None, metadata={"wire": "call_id"})
    """
    The call.
    """
    output: str | list[Part] | None = field(default=None, metadata={"wire": "output"})
    """
    The result.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    Whether the tool failed.
    """
    files: list[Attachment] | None = field(default=None, metadata={"wire": "files"})
    """
    Files that it made.
    """
    embeds: list[Any] | None = field(default=None, metadata={"wire": "embeds"})
    """
    Pages that it showed.
    """
    id: Any | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The item's id.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


Item: TypeAlias = TextItem | Reasoning | FunctionCall | FunctionOutput | CodeRun | Unknown


@define(kw_only=True, repr=False)
class Turn:
    """
    A prompt, or a reply with its whole tool loop.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id.
    """
    parent_id: str | None = field(default=None, metadata={"wire": "parentId"})
    """
    The message before it.
    """
    children_ids: list[str] | None = field(default=None, metadata={"wire": "childrenIds"})
    """
    The messages after it.
    """
    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    Who speaks.
    """
    content: str | list[Part] | None = field(default=None, metadata={"wire": "content"})
    """
    The text. In older replies it also holds reasoning and calls, as HTML.
    """
    output: list[Item] | None = field(default=None, metadata={"wire": "output"})
    """
    The steps of a newer reply.
    """
    original_content: str | None = field(default=None, metadata={"wire": "originalContent"})
    """
    The text before an edit.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, in epoch seconds.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that replied.
    """
    selected_model_id: str | None = field(default=None, metadata={"wire": "selectedModelId"})
    """
    The model that an arena picked.
    """
    model_idx: float | None = field(default=None, metadata={"wire": "modelIdx"})
    """
    Its column, when several models reply side by side.
    """
    merged: Merged | None = field(default=None, metadata={"wire": "merged"})
    """
    One reply made from those side by side.
    """
    usage: dict[str, Any] | None = field(default=None, metadata={"wire": "usage"})
    """
    The token counts.
    """
    info: dict[str, Any] | None = field(default=None, metadata={"wire": "info"})
    """
    The token counts, in older chats.
    """
    error: Any | None = field(default=None, metadata={"wire": "error"})
    """
    Why it failed: an object with `content`, a text, or true.
    """
    files: list[Attachment] | None = field(default=None, metadata={"wire": "files"})
    """
    Uploads and generated files.
    """
    sources: list[Retrieval] | None = field(default=None, metadata={"wire": "sources"})
    """
    What a search or a tool found for the reply.
    """
    citations: list[Retrieval] | None = field(default=None, metadata={"wire": "citations"})
    """
    The older name of `sources`.
    """
    annotation: dict[str, Any] | None = field(default=None, metadata={"wire": "annotation"})
    """
    The user's rating and comment.
    """
    embeds: list[Any] | None = field(default=None, metadata={"wire": "embeds"})
    """
    Pages shown within the reply.
    """
    code_executions: list[Any] | None = field(default=None, metadata={"wire": "code_executions"})
    """
    Code that a plug-in ran, with its results.
    """
    meta: TurnMeta | None = field(default=None, metadata={"wire": "meta"})
    """
    What the server records about it.
    """
    user: Any | None = field(default=None, metadata={"wire": "user", "left_out": "private"})
    """
    Who sent it.
    """
    user_id: Any | None = field(default=None, metadata={"wire": "user_id", "left_out": "private"})
    """
    The sender's id.
    """
    user_context: Any | None = field(
        default=None, metadata={"wire": "userContext", "left_out": "private"}
    )
    """
    Memories about the user that the model was given.
    """
    models: Any | None = field(default=None, metadata={"wire": "models", "left_out": "dropped"})
    """
    The models asked.
    """
    model_name: Any | None = field(
        default=None, metadata={"wire": "modelName", "left_out": "dropped"}
    )
    """
    The model's display name.
    """
    done: Any | None = field(default=None, metadata={"wire": "done", "left_out": "dropped"})
    """
    Whether the reply is finished.
    """
    status_history: Any | None = field(
        default=None, metadata={"wire": "statusHistory", "left_out": "dropped"}
    )
    """
    Progress lines.
    """
    follow_ups: Any | None = field(
        default=None, metadata={"wire": "followUps", "left_out": "dropped"}
    )
    """
    Suggested next prompts.
    """
    last_sentence: Any | None = field(
        default=None, metadata={"wire": "lastSentence", "left_out": "dropped"}
    )
    """
    The last sentence that was read aloud.
    """
    context: Any | None = field(default=None, metadata={"wire": "context", "left_out": "dropped"})
    """
    Ollama's token ids.
    """
    context_summary: Any | None = field(
        default=None, metadata={"wire": "contextSummary", "left_out": "dropped"}
    )
    """
    A summary of earlier messages, made for the model.
    """
    feedback_id: Any | None = field(
        default=None, metadata={"wire": "feedbackId", "left_out": "dropped"}
    )
    """
    The id of the rating.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Chat:
    """
    A chat as the browser holds it. The oldest exports have no record around it.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The chat's id. Often empty.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title.
    """
    models: list[str] | None = field(default=None, metadata={"wire": "models"})
    """
    The models chosen.
    """
    history: History | None = field(default=None, metadata={"wire": "history"})
    """
    The tree of all messages.
    """
    messages: list[Turn] | None = field(default=None, metadata={"wire": "messages"})
    """
    A flat list, which may hold only the first prompt.
    """
    params: Params | None = field(default=None, metadata={"wire": "params"})
    """
    The chat's settings.
    """
    system: str | None = field(default=None, metadata={"wire": "system"})
    """
    The system prompt, in older chats.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it began, in epoch milliseconds.
    """
    tags: list[str | Tag] | None = field(default=None, metadata={"wire": "tags"})
    """
    Its tags, in older chats.
    """
    original_chat_id: str | None = field(default=None, metadata={"wire": "originalChatId"})
    """
    The chat that this one was cloned or forked from.
    """
    branch_point_message_id: str | None = field(
        default=None, metadata={"wire": "branchPointMessageId"}
    )
    """
    The last message that was copied.
    """
    files: Any | None = field(default=None, metadata={"wire": "files", "left_out": "dropped"})
    """
    The files of all its messages, listed again.
    """
    options: Any | None = field(default=None, metadata={"wire": "options", "left_out": "dropped"})
    """
    Sampling settings, in older chats.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Record:
    """
    One chat of an Open WebUI export.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The chat's id.
    """
    user_id: Any | None = field(default=None, metadata={"wire": "user_id", "left_out": "private"})
    """
    Whose it is.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title.
    """
    chat: Chat | None = field(default=None, metadata={"wire": "chat"})
    """
    The chat itself.
    """
    created_at: float | str | None = field(default=None, metadata={"wire": "created_at"})
    """
    When it began, in epoch seconds.
    """
    updated_at: float | str | None = field(default=None, metadata={"wire": "updated_at"})
    """
    When it last changed, in epoch seconds.
    """
    current_message_id: str | None = field(default=None, metadata={"wire": "current_message_id"})
    """
    The last message shown.
    """
    meta: ChatMeta | None = field(default=None, metadata={"wire": "meta"})
    """
    Its tags and its parent.
    """
    share_id: Any | None = field(default=None, metadata={"wire": "share_id", "left_out": "private"})
    """
    The id in its public link.
    """
    folder_id: Any | None = field(
        default=None, metadata={"wire": "folder_id", "left_out": "private"}
    )
    """
    Its folder.
    """
    variables: Any | None = field(
        default=None, metadata={"wire": "variables", "left_out": "private"}
    )
    """
    Values that the user filled in for the system prompt.
    """
    archived: Any | None = field(default=None, metadata={"wire": "archived", "left_out": "dropped"})
    """
    Whether it is archived.
    """
    pinned: Any | None = field(default=None, metadata={"wire": "pinned", "left_out": "dropped"})
    """
    Whether it is pinned.
    """
    tasks: Any | None = field(default=None, metadata={"wire": "tasks", "left_out": "dropped"})
    """
    The model's to-do list, which its tool calls repeat.
    """
    summary: Any | None = field(default=None, metadata={"wire": "summary", "left_out": "dropped"})
    """
    A generated summary.
    """
    context_usage: Any | None = field(
        default=None, metadata={"wire": "context_usage", "left_out": "dropped"}
    )
    """
    How full the model's context is.
    """
    last_read_at: Any | None = field(
        default=None, metadata={"wire": "last_read_at", "left_out": "dropped"}
    )
    """
    When it was last opened.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
