"""The hook that maps a prompt, a reply or a tool's result to a .curt message."""

from typing import Any

from curtmap.formats.gemini_cli.prompts import typed_texts
from curtmap.importing import building
from curtmap.importing.building import Imported, count_unmapped, paragraphs
from curtmap.importing.content import image_uri
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models.curt import Message, ToolCall
from curtmap_models.gemini_cli import Call, MessageFields, Part, Record, Thought, Tokens


def as_parts(content: str | list[Part] | None) -> list[Part]:
    return [Part(text=content)] if isinstance(content, str) else content or []


def message_for(imported: Imported[Record | Call], _: type[Message]) -> Message:
    """A `Call` stands for its result."""
    source = imported.source
    message = Message(id=imported.id, role="system", content="", timestamp=imported.timestamp)
    parts = _with_nested(as_parts(source.result if isinstance(source, Call) else source.content))
    images = _take_media(message, parts, imported)
    texts = [part.text for part in parts if part.text and not part.thought]
    if isinstance(source, Call):
        text = _fill_result(message, source, parts)
    elif source.type == "user":
        message.role, text = "user", _typed(source, texts, imported)
    else:
        text = "".join(texts)
        message.is_error = source.type == "error" or None
        if source.type == "gemini":
            _fill_reply(message, source, imported)
    thoughts = (part.text for part in parts if part.thought)
    message.thinking = message.thinking or paragraphs(thoughts) or None
    message.content = paragraphs([text, *images])
    return message


def _with_nested(parts: list[Part]) -> list[Part]:
    """Newer models take a tool's files inside its response, and older ones beside it."""
    responses = filter(None, (part.function_response for part in parts))
    return [*parts, *(structure(inner, Part) for r in responses for inner in r.parts or ())]


def _take_media(message: Message, parts: list[Part], imported: Imported[Any]) -> list[str]:
    """Keep the parts of other kinds in `nonTextContent`, and return the images' URIs."""
    images = []
    unknown: list[Json] = []
    for part in parts:
        file = part.inline_data
        is_known = part.text is not None or part.function_call or part.function_response
        if file and file.data and (file.mime_type or "").startswith("image/"):
            images.append(image_uri(file.mime_type, file.data))
        elif not is_known and (file or part.extras):
            kind = "inlineData" if file else next(iter(part.extras))
            building.keep_unknown(kind, unstructure(part), unknown, imported.context)
            continue
        for model in filter(None, (part, file, part.function_call, part.function_response)):
            count_unmapped(model, imported)
    if unknown:
        building.with_fields(message, MessageFields(non_text_content=unknown))
    return images


def _typed(prompt: Record, texts: list[str], imported: Imported[Any]) -> str:
    if shown := paragraphs(part.text for part in as_parts(prompt.display_content)):
        if shown != paragraphs(texts):
            imported.context.set_aside("hidden", prompt, "expandedPrompt")
        return shown
    return paragraphs(typed_texts(texts, prompt, imported.context))


def _fill_reply(message: Message, reply: Record, imported: Imported[Any]) -> None:
    message.role, message.model = "assistant", reply.model
    for thought in reply.thoughts or ():
        count_unmapped(thought, imported)
    message.thinking = paragraphs(map(_thought_text, reply.thoughts or ()))
    message.tool_calls = [
        ToolCall(id=call.id or "", name=call.name or "", arguments=call.args)
        for call in reply.tool_calls or ()
    ] or None
    if reply.tokens:
        message.usage, message.tokens = unstructure(reply.tokens), _tokens(reply.tokens) or None


def _thought_text(thought: Thought) -> str:
    return paragraphs([thought.subject and f"**{thought.subject}**", thought.description])


def _tokens(counts: Tokens) -> dict[str, float]:
    """Gemini counts cached tokens within the input, and reasoning apart from the output."""
    tokens = {}
    if counts.input is not None:
        tokens["input"] = max(counts.input - (counts.cached or 0), 0) + (counts.tool or 0)
    if counts.output is not None or counts.thoughts is not None:
        tokens["output"] = (counts.output or 0) + (counts.thoughts or 0)
    if counts.cached is not None:
        tokens["cacheRead"] = counts.cached
    return tokens


def _fill_result(message: Message, call: Call, parts: list[Part]) -> str:
    message.role, message.tool_call_id = "tool", call.id
    responses = [part.function_response.response for part in parts if part.function_response]
    has_error = any(isinstance(response, dict) and response.get("error") for response in responses)
    message.is_error = call.status in ("error", "cancelled") or has_error or None
    return paragraphs([*map(_response_text, responses), *(part.text for part in parts)])


def _response_text(response: Json) -> str:
    if isinstance(response, dict) and response.keys() <= {"output", "error"}:
        return paragraphs(map(_as_text, response.values()))
    return _as_text(response)


def _as_text(value: Json) -> str:
    return "" if value is None else as_text(value)
