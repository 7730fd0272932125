# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any

from attrs import define, field

from curtmap_models import _compact_repr
from curtmap_models.curt import Upload as Upload


@define(kw_only=True, repr=False)
class Chat:
    """
    One conversation of a ChatGPT data export. curtmap also writes this shape.
    """

    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title.
    """
    create_time: float | str | None = field(default=None, metadata={"wire": "create_time"})
    """
    When it began, in epoch seconds.
    """
    update_time: float | str | None = field(default=None, metadata={"wire": "update_time"})
    """
    When it last changed, in epoch seconds.
    """
    conversation_id: str | None = field(default=None, metadata={"wire": "conversation_id"})
    """
    The conversation's id.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    Usually the same id.
    """
    current_node: str | None = field(default=None, metadata={"wire": "current_node"})
    """
    The last node of the branch that the user saw.
    """
    mapping: dict[str, Any] | None = field(default=None, metadata={"wire": "mapping"})
    """
    Each Node by its id: a tree of all edits and regenerations.
    """
    default_model_slug: str | None = field(default=None, metadata={"wire": "default_model_slug"})
    """
    The model of replies that name none.
    """
    gizmo_id: str | None = field(default=None, metadata={"wire": "gizmo_id", "left_out": "dropped"})
    """
    The custom GPT or project.
    """
    is_archived: bool | None = field(
        default=None, metadata={"wire": "is_archived", "left_out": "dropped"}
    )
    """
    Whether the user archived it.
    """
    safe_urls: Any | None = field(
        default=None, metadata={"wire": "safe_urls", "left_out": "dropped"}
    )
    """
    Links that the page may open.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Author:
    """
    The writer of a message.
    """

    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    system, user, assistant or tool.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    For a tool, which one.
    """
    metadata: Any | None = field(default=None, metadata={"wire": "metadata", "left_out": "dropped"})
    """
    Bookkeeping.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Thought:
    """
    A step of reasoning.
    """

    summary: str | None = field(default=None, metadata={"wire": "summary"})
    """
    Its heading.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    Its text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Part:
    """
    An object among the parts.
    """

    content_type: str | None = field(default=None, metadata={"wire": "content_type"})
    """
    Such as image_asset_pointer or audio_transcription.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    What was said aloud.
    """
    asset_pointer: str | None = field(default=None, metadata={"wire": "asset_pointer"})
    """
    Names a file of the export.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Attachment:
    """
    A file that the user sent.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    Names a file of the export.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The file's name.
    """
    mime_type: str | None = field(default=None, metadata={"wire": "mime_type"})
    """
    Its media type.
    """
    size: float | None = field(default=None, metadata={"wire": "size"})
    """
    Its size.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Page:
    """
    A page that is cited.
    """

    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    Its title.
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
class Widget:
    """
    What a deep research report is wrapped in: an object, or its JSON in a string.
    """

    report_message: Any | None = field(default=None, metadata={"wire": "report_message"})
    """
    The report, a Turn.
    """
    widget_state: Any | None = field(default=None, metadata={"wire": "widget_state"})
    """
    A Widget with the current state.
    """
    tool_response_metadata: Any | None = field(
        default=None, metadata={"wire": "tool_response_metadata"}
    )
    """
    A Widget with what the tool answered.
    """
    venus_widget_state: Any | None = field(default=None, metadata={"wire": "venus_widget_state"})
    """
    A Widget with an earlier state.
    """
    activity_messages: Any | None = field(default=None, metadata={"wire": "activity_messages"})
    """
    The steps of the research. They are counted as lost.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class LibraryFile:
    """
    An item of library_files.json, which ties a file of the export to a conversation.
    """

    file_id: str | None = field(default=None, metadata={"wire": "file_id"})
    """
    What the file's name in the export begins with.
    """
    file_name: str | None = field(default=None, metadata={"wire": "file_name"})
    """
    The name that the user saw.
    """
    mime_type: str | None = field(default=None, metadata={"wire": "mime_type"})
    """
    Its media type.
    """
    library_artifact_type: str | None = field(
        default=None, metadata={"wire": "library_artifact_type"}
    )
    """
    Such as image or deep_research_report.
    """
    image_gen_generation_id: str | None = field(
        default=None, metadata={"wire": "image_gen_generation_id"}
    )
    """
    Set if ChatGPT drew it.
    """
    origination_thread_id: str | None = field(
        default=None, metadata={"wire": "origination_thread_id"}
    )
    """
    The conversation that it came from.
    """
    initiating_conversation_id: str | None = field(
        default=None, metadata={"wire": "initiating_conversation_id"}
    )
    """
    The same, if there is no origination_thread_id.
    """
    origination_message_id: str | None = field(
        default=None, metadata={"wire": "origination_message_id"}
    )
    """
    The message that it came from, which the export may lack.
    """
    created_at: Any | None = field(default=None, metadata={"wire": "created_at"})
    """
    When it was made.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from ChatGPT has besides the registry's fields.
    """

    custom_instructions: list[str] | None = field(
        default=None, metadata={"wire": "customInstructions"}
    )
    """
    Custom instructions and memories, with --keep-private.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from ChatGPT has besides the registry's fields.
    """

    attachments: list[Upload] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that came with the message, apart from inline images.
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
class Content:
    """
    The payload. Each content_type uses a few of the members.
    """

    content_type: str | None = field(default=None, metadata={"wire": "content_type"})
    """
    Such as text, code or thoughts.
    """
    parts: list[Any] | None = field(default=None, metadata={"wire": "parts"})
    """
    Strings, and objects that are each a Part.
    """
    text: str | None = field(default=None, metadata={"wire": "text"})
    """
    Code, its output, a quotation or an error.
    """
    language: str | None = field(default=None, metadata={"wire": "language"})
    """
    The language of code.
    """
    thoughts: list[Thought] | None = field(default=None, metadata={"wire": "thoughts"})
    """
    The model's reasoning.
    """
    content: str | None = field(default=None, metadata={"wire": "content"})
    """
    A recap of the reasoning.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title of a quoted page.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    Its address.
    """
    domain: str | None = field(default=None, metadata={"wire": "domain", "left_out": "dropped"})
    """
    Its host.
    """
    result: str | None = field(default=None, metadata={"wire": "result"})
    """
    What browsing showed.
    """
    summary: str | None = field(default=None, metadata={"wire": "summary"})
    """
    A summary of that.
    """
    user_profile: str | None = field(
        default=None, metadata={"wire": "user_profile", "left_out": "unless-kept"}
    )
    """
    What the user told ChatGPT about themselves.
    """
    user_instructions: str | None = field(
        default=None, metadata={"wire": "user_instructions", "left_out": "unless-kept"}
    )
    """
    How the user wants to be answered.
    """
    model_set_context: str | None = field(
        default=None, metadata={"wire": "model_set_context", "left_out": "unless-kept"}
    )
    """
    What ChatGPT remembers of the user.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Reference:
    """
    What a citation mark stands for.
    """

    matched_text: str | None = field(default=None, metadata={"wire": "matched_text"})
    """
    The mark.
    """
    alt: str | None = field(default=None, metadata={"wire": "alt"})
    """
    Markdown to show in its place.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The name of the thing or file that the mark stands for.
    """
    safe_urls: list[str] | None = field(default=None, metadata={"wire": "safe_urls"})
    """
    The addresses cited, without their titles.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title of the page cited.
    """
    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    Its address.
    """
    items: list[Page] | None = field(default=None, metadata={"wire": "items"})
    """
    The pages, if there are several.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Citation:
    """
    An older citation.
    """

    start_ix: int | None = field(default=None, metadata={"wire": "start_ix"})
    """
    Where its mark begins in the text.
    """
    metadata: Page | None = field(default=None, metadata={"wire": "metadata"})
    """
    The page cited.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Metadata:
    """
    What else is known of a message.
    """

    model_slug: str | None = field(default=None, metadata={"wire": "model_slug"})
    """
    The model that wrote it.
    """
    is_visually_hidden_from_conversation: bool | None = field(
        default=None, metadata={"wire": "is_visually_hidden_from_conversation"}
    )
    """
    Whether the page hides it.
    """
    is_user_system_message: bool | None = field(
        default=None, metadata={"wire": "is_user_system_message"}
    )
    """
    Whether it holds custom instructions.
    """
    user_context_message_data: dict[str, Any] | None = field(
        default=None,
        metadata={"wire": "user_context_message_data", "left_out": "unless-kept"},
    )
    """
    The custom instructions.
    """
    initial_text: str | None = field(default=None, metadata={"wire": "initial_text"})
    """
    What the page showed while a tool ran, or while an o1 model reasoned.
    """
    finished_text: str | None = field(default=None, metadata={"wire": "finished_text"})
    """
    Code that the content lacks, or how long an o1 model reasoned.
    """
    chatgpt_sdk: Any | None = field(default=None, metadata={"wire": "chatgpt_sdk"})
    """
    A Widget: the state of an app that the page showed.
    """
    venus_widget_state: Any | None = field(default=None, metadata={"wire": "venus_widget_state"})
    """
    Another place for a Widget.
    """
    attachments: list[Attachment] | None = field(default=None, metadata={"wire": "attachments"})
    """
    The files that the user sent.
    """
    content_references: list[Reference] | None = field(
        default=None, metadata={"wire": "content_references"}
    )
    """
    What the citation marks in the text stand for.
    """
    citations: list[Citation] | None = field(default=None, metadata={"wire": "citations"})
    """
    The same, in older conversations.
    """
    finish_details: Any | None = field(
        default=None, metadata={"wire": "finish_details", "left_out": "dropped"}
    )
    """
    Why the model stopped.
    """
    request_id: str | None = field(
        default=None, metadata={"wire": "request_id", "left_out": "private"}
    )
    """
    The request's id.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Turn:
    """
    The message of a node.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The message's id.
    """
    author: Author | None = field(default=None, metadata={"wire": "author"})
    """
    Who wrote it.
    """
    create_time: float | str | None = field(default=None, metadata={"wire": "create_time"})
    """
    When, in epoch seconds.
    """
    update_time: Any | None = field(
        default=None, metadata={"wire": "update_time", "left_out": "dropped"}
    )
    """
    When it last changed.
    """
    content: Content | None = field(default=None, metadata={"wire": "content"})
    """
    What it says.
    """
    metadata: Metadata | None = field(default=None, metadata={"wire": "metadata"})
    """
    What else is known of it.
    """
    recipient: str | None = field(default=None, metadata={"wire": "recipient"})
    """
    all, or the tool that the message calls.
    """
    status: str | None = field(default=None, metadata={"wire": "status"})
    """
    Such as finished_successfully.
    """
    end_turn: bool | None = field(
        default=None, metadata={"wire": "end_turn", "left_out": "dropped"}
    )
    """
    Whether it ends a reply.
    """
    weight: float | None = field(default=None, metadata={"wire": "weight", "left_out": "dropped"})
    """
    Whether the model sees it.
    """
    channel: str | None = field(default=None, metadata={"wire": "channel", "left_out": "dropped"})
    """
    Such as final or commentary.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Node:
    """
    A value of mapping.
    """

    id: str | None = field(default=None, metadata={"wire": "id", "left_out": "dropped"})
    """
    The same as its key.
    """
    message: Turn | None = field(default=None, metadata={"wire": "message"})
    """
    Null for the root.
    """
    parent: str | None = field(default=None, metadata={"wire": "parent"})
    """
    The node above.
    """
    children: list[str] | None = field(default=None, metadata={"wire": "children"})
    """
    The nodes below. Recent exports leave it out.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
