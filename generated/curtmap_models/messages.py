# Generated from schemas/ by `nox -s regen`. Do not edit.

from typing import Any, Literal, TypeAlias

from attrs import define, field

from curtmap_models import _compact_repr


@define(kw_only=True, repr=False)
class Function:
    """
    A tool's name, and what it is given.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    arguments: Any | None = field(default=None, metadata={"wire": "arguments"})
    """
    JSON text or an object. Broken JSON stays a string.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    The free text that a custom tool is given.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Call(Function):
    """
    A call of a tool, as OpenAI has it. Some lists put the name and arguments here.
    """

    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id. One is made up if it is missing.
    """
    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    function or custom.
    """
    function: Function | None = field(default=None, metadata={"wire": "function"})
    """
    The call of a function.
    """
    custom: Function | None = field(default=None, metadata={"wire": "custom"})
    """
    The call of a custom tool.
    """


@define(kw_only=True, repr=False)
class TextBlock:
    """
    Text.
    """

    type: Literal["text", "input_text", "output_text"] = field(metadata={"wire": "type"})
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
    cache_control: Any | None = field(
        default=None, metadata={"wire": "cache_control", "left_out": "dropped"}
    )
    """
    Where Anthropic's prompt cache ends.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class RefusalBlock:
    """
    A refusal.
    """

    type: Literal["refusal"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    refusal: str = field(metadata={"wire": "refusal"})
    """
    Why the model would not answer.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImageUrl:
    """
    Where an image is.
    """

    url: str | None = field(default=None, metadata={"wire": "url"})
    """
    A data URI, or an address.
    """
    detail: str | None = field(default=None, metadata={"wire": "detail", "left_out": "dropped"})
    """
    How closely the model should look.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImageSource:
    """
    An image's bytes, or where they are.
    """

    type: str | None = field(default=None, metadata={"wire": "type", "left_out": "dropped"})
    """
    base64, url or file.
    """
    media_type: str | None = field(default=None, metadata={"wire": "media_type"})
    """
    Its media type.
    """
    data: str | None = field(default=None, metadata={"wire": "data"})
    """
    Its bytes, as base64.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ThinkingBlock:
    """
    The model's reasoning.
    """

    type: Literal["thinking"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    thinking: str = field(metadata={"wire": "thinking"})
    """
    The text.
    """
    signature: str | None = field(
        default=None, metadata={"wire": "signature", "left_out": "dropped"}
    )
    """
    The provider's signature.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class RedactedThinking:
    """
    Reasoning that only the provider can read.
    """

    type: Literal["redacted_thinking"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    data: str | None = field(default=None, metadata={"wire": "data", "left_out": "dropped"})
    """
    The encrypted text.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ToolUse:
    """
    A call of a tool, as Anthropic has it.
    """

    type: Literal["tool_use"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    id: str | None = field(default=None, metadata={"wire": "id"})
    """
    The call's id.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool.
    """
    input: Any | None = field(default=None, metadata={"wire": "input"})
    """
    The arguments.
    """
    cache_control: Any | None = field(
        default=None, metadata={"wire": "cache_control", "left_out": "dropped"}
    )
    """
    Where Anthropic's prompt cache ends.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class UnknownBlock:
    """
    A block of any other kind, such as a document or audio.
    """

    type: str | None = field(default=None, metadata={"wire": "type"})
    """
    The kind of block.
    """
    value: Any | None = field(default=None, metadata={"wire": "value"})
    """
    LLaMA-Factory's content, which is read if the type is text, reasoning, tool_call or image_url.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class MessageFields:
    """
    What a message from a list has besides the registry's fields.
    """

    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The speaker's name, with --keep-private.
    """
    weight: float | bool | None = field(default=None, metadata={"wire": "weight"})
    """
    0 or false leaves a reply out of training.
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


@define(kw_only=True, repr=False)
class ConversationFields:
    """
    What a conversation from a list has besides the registry's fields.
    """

    source_id: str | float | None = field(default=None, metadata={"wire": "sourceId"})
    """
    The row's own id, which need not be unique.
    """
    tools: list[Any] | None = field(default=None, metadata={"wire": "tools"})
    """
    The tools on offer, as the source defines them.
    """
    user: Any | None = field(default=None, metadata={"wire": "user"})
    """
    Who sent the request, with --keep-private.
    """
    safety_identifier: Any | None = field(default=None, metadata={"wire": "safetyIdentifier"})
    """
    Who sent the request, with --keep-private.
    """
    metadata: Any | None = field(default=None, metadata={"wire": "metadata"})
    """
    The caller's own labels, with --keep-private.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImageUrlBlock:
    """
    An image, as OpenAI has it.
    """

    type: Literal["image_url", "input_image"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    image_url: str | ImageUrl = field(metadata={"wire": "image_url"})
    """
    The image, or just its URL.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class ImageBlock:
    """
    An image, as Anthropic has it.
    """

    type: Literal["image"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    source: ImageSource | None = field(default=None, metadata={"wire": "source"})
    """
    The image.
    """
    cache_control: Any | None = field(
        default=None, metadata={"wire": "cache_control", "left_out": "dropped"}
    )
    """
    Where Anthropic's prompt cache ends.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


ResultBlock: TypeAlias = TextBlock | ImageUrlBlock | ImageBlock | UnknownBlock


@define(kw_only=True, repr=False)
class ToolResult:
    """
    What a tool gave. It becomes a message of its own.
    """

    type: Literal["tool_result"] = field(metadata={"wire": "type"})
    """
    The kind of block.
    """
    tool_use_id: str | None = field(default=None, metadata={"wire": "tool_use_id"})
    """
    The call.
    """
    content: str | list[ResultBlock] | None = field(default=None, metadata={"wire": "content"})
    """
    Text or blocks.
    """
    is_error: bool | None = field(default=None, metadata={"wire": "is_error"})
    """
    Whether the tool failed.
    """
    cache_control: Any | None = field(
        default=None, metadata={"wire": "cache_control", "left_out": "dropped"}
    )
    """
    Where Anthropic's prompt cache ends.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


Block: TypeAlias = (
    TextBlock
    | RefusalBlock
    | ImageUrlBlock
    | ImageBlock
    | ThinkingBlock
    | RedactedThinking
    | ToolUse
    | ToolResult
    | UnknownBlock
)


@define(kw_only=True, repr=False)
class Turn:
    """
    One message.
    """

    role: str | None = field(default=None, metadata={"wire": "role"})
    """
    Who speaks.
    """
    from_: str | None = field(default=None, metadata={"wire": "from"})
    """
    Who speaks, in ShareGPT.
    """
    content: str | list[Block] | None = field(default=None, metadata={"wire": "content"})
    """
    Text or blocks.
    """
    value: str | None = field(default=None, metadata={"wire": "value"})
    """
    The text, in ShareGPT. For a function_call it is the calls as JSON text.
    """
    refusal: str | None = field(default=None, metadata={"wire": "refusal"})
    """
    Why the model would not answer.
    """
    reasoning_content: str | None = field(default=None, metadata={"wire": "reasoning_content"})
    """
    The model's reasoning.
    """
    reasoning: str | None = field(default=None, metadata={"wire": "reasoning"})
    """
    The same, as OpenRouter and vLLM name it.
    """
    thinking: str | None = field(default=None, metadata={"wire": "thinking"})
    """
    The same, as Ollama names it.
    """
    tool_calls: list[Call] | None = field(default=None, metadata={"wire": "tool_calls"})
    """
    The tools that the model called.
    """
    function_call: Function | None = field(default=None, metadata={"wire": "function_call"})
    """
    The older form of one call.
    """
    tool_call_id: str | None = field(default=None, metadata={"wire": "tool_call_id"})
    """
    The call that a result answers.
    """
    name: str | None = field(default=None, metadata={"wire": "name"})
    """
    The tool that gave a result, or else the speaker's name.
    """
    tool_name: str | None = field(default=None, metadata={"wire": "tool_name"})
    """
    The tool that gave a result, as Ollama names it.
    """
    weight: float | None = field(default=None, metadata={"wire": "weight"})
    """
    0 leaves a reply out of training.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that wrote a logged reply.
    """
    usage: dict[str, Any] | None = field(default=None, metadata={"wire": "usage"})
    """
    The token counts of a logged reply.
    """
    timestamp: float | str | None = field(default=None, metadata={"wire": "timestamp"})
    """
    When it was sent, if a logger added that.
    """
    loss_weight: float | None = field(default=None, metadata={"wire": "loss_weight"})
    """
    LLaMA-Factory's weight. 0 leaves a reply out of training.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr


@define(kw_only=True, repr=False)
class Row:
    """
    One conversation as a list of messages, in the manner of OpenAI, Anthropic or ShareGPT. The whole row decides the conversation's id; the fates say what else becomes of each member.
    """

    messages: list[Turn] | None = field(default=None, metadata={"wire": "messages"})
    """
    The turns, as OpenAI and Anthropic name them. A bare list stands for this member.
    """
    conversations: list[Turn] | None = field(default=None, metadata={"wire": "conversations"})
    """
    The turns, as ShareGPT names them.
    """
    system: str | list[Block] | None = field(default=None, metadata={"wire": "system"})
    """
    The system prompt of Anthropic and ShareGPT.
    """
    id: str | float | None = field(default=None, metadata={"wire": "id"})
    """
    The row's name in its data set. It can repeat.
    """
    title: str | None = field(default=None, metadata={"wire": "title"})
    """
    The title. Few rows have one.
    """
    model: str | None = field(default=None, metadata={"wire": "model"})
    """
    The model that was asked.
    """
    tools: Any | None = field(default=None, metadata={"wire": "tools"})
    """
    The tools on offer, as a list or as JSON text.
    """
    functions: Any | None = field(default=None, metadata={"wire": "functions"})
    """
    The older name of tools.
    """
    user: Any | None = field(default=None, metadata={"wire": "user", "left_out": "unless-kept"})
    """
    Who sent the request.
    """
    safety_identifier: Any | None = field(
        default=None, metadata={"wire": "safety_identifier", "left_out": "unless-kept"}
    )
    """
    Who sent the request.
    """
    metadata: Any | None = field(
        default=None, metadata={"wire": "metadata", "left_out": "unless-kept"}
    )
    """
    The caller's own labels, such as Anthropic's user_id.
    """
    max_tokens: Any | None = field(
        default=None, metadata={"wire": "max_tokens", "left_out": "dropped"}
    )
    """
    A setting of the request.
    """
    max_completion_tokens: Any | None = field(
        default=None, metadata={"wire": "max_completion_tokens", "left_out": "dropped"}
    )
    """
    A setting of the request.
    """
    temperature: Any | None = field(
        default=None, metadata={"wire": "temperature", "left_out": "dropped"}
    )
    """
    A setting of the request.
    """
    top_p: Any | None = field(default=None, metadata={"wire": "top_p", "left_out": "dropped"})
    """
    A setting of the request.
    """
    stream: Any | None = field(default=None, metadata={"wire": "stream", "left_out": "dropped"})
    """
    A setting of the request.
    """
    stream_options: Any | None = field(
        default=None, metadata={"wire": "stream_options", "left_out": "dropped"}
    )
    """
    A setting of the request.
    """
    tool_choice: Any | None = field(
        default=None, metadata={"wire": "tool_choice", "left_out": "dropped"}
    )
    """
    A setting of the request.
    """
    parallel_tool_calls: Any | None = field(
        default=None, metadata={"wire": "parallel_tool_calls", "left_out": "dropped"}
    )
    """
    A setting of the request.
    """
    extras: dict[str, Any] = field(factory=dict)
    """Members that are unknown, null or of another type, under their wire names."""
    key_order: tuple[str, ...] = field(default=(), eq=False, repr=False)
    """The wire names in the order in which they were read."""

    __repr__ = _compact_repr
