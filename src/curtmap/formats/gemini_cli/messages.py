"""The hook that maps a prompt, a reply or a tool's result to a .curt message."""

from curtmap.context import Context
from curtmap.conversation.tokens import Tokens, count_of
from curtmap.formats.gemini_cli.prompts import typed_texts
from curtmap.importing.content import Content, image_uri, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_unmapped
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models.curt import Message
from curtmap_models.gemini_cli import Call, Part, Record
from curtmap_models.gemini_cli import Tokens as Counts


def as_parts(content: str | list[Part] | None) -> list[Part]:
    return [Part(text=content)] if isinstance(content, str) else content or []


def message_for(imported: Imported[Record | Call], _: type[Message]) -> Message:
    """Map a record, or the result that a `Call` holds."""
    source, content = imported.source, Content(imported)
    parts = with_nested(as_parts(source.result if isinstance(source, Call) else source.content))
    _add_all_but_text(parts, content)
    if isinstance(source, Call):
        return _result(source, parts, content)
    texts = [part.text for part in parts if part.text and not part.thought]
    if source.type == "user":
        content.texts += _typed(source, texts, imported.context)
        return content.to_message("user")
    content.texts.append("".join(texts))
    if source.type == "gemini":
        return _reply(source, content)
    message = content.to_message("system")
    message.is_error = source.type == "error" or None
    return message


def with_nested(parts: list[Part]) -> list[Part]:
    """Add the files within a tool's response. Older models have those beside the response."""
    responses = filter(None, (part.function_response for part in parts))
    return [*parts, *(structure(inner, Part) for r in responses for inner in r.parts or ())]


def _add_all_but_text(parts: list[Part], content: Content) -> None:
    for part in parts:
        if part.thought:
            content.thoughts.append(part.text)
        file = part.inline_data
        is_known = part.text is not None or part.function_call or part.function_response
        if file and file.data and (file.mime_type or "").startswith("image/"):
            content.images.append(image_uri(file.mime_type, file.data))
        elif not is_known and (file or part.extras):
            kind = "inlineData" if file else next(iter(part.extras))
            content.add_unknown(kind, unstructure(part))
            continue
        for model in filter(None, (part, file, part.function_call, part.function_response)):
            count_unmapped(model, content.imported)


def _typed(prompt: Record, texts: list[str], context: Context) -> list[str]:
    if shown := paragraphs(part.text for part in as_parts(prompt.display_content)):
        if shown != paragraphs(texts):
            context.set_aside("hidden", prompt, "expandedPrompt")
        return [shown]
    return typed_texts(texts, prompt, context)


def _reply(reply: Record, content: Content) -> Message:
    thoughts: list[str | None] = []
    for thought in reply.thoughts or ():
        count_unmapped(thought, content.imported)
        thoughts += [thought.subject and f"**{thought.subject}**", thought.description]
    if thinking := paragraphs(thoughts):
        content.thoughts = [thinking]  # Any parts that are thoughts only repeat these.
    for call in reply.tool_calls or ():
        content.add_call(call.id or "", call.name or "", call.args)
    message = content.to_message("assistant")
    message.model = reply.model
    if reply.tokens:
        message.usage = unstructure(reply.tokens)
        message.tokens = tokens_from(reply.tokens).to_json()
    return message


def tokens_from(counts: Counts) -> Tokens:
    """Convert Gemini's counts, which list tool prompts and reasoning on their own."""
    written = (counts.input, counts.output, counts.cached, counts.thoughts, counts.tool)
    prompt, output, cached, thoughts, tool = map(count_of, written)
    if prompt is not None:
        prompt = max(prompt, cached or 0) + (tool or 0)
    if thoughts is not None:
        output = (output or 0) + thoughts
    return Tokens.from_counts(prompt, output, cached, input_includes_cache=True)


def _result(call: Call, parts: list[Part], content: Content) -> Message:
    responses = [part.function_response.response for part in parts if part.function_response]
    content.texts += [*map(_response_text, responses), *(part.text for part in parts)]
    has_error = any(isinstance(response, dict) and response.get("error") for response in responses)
    message = content.to_message("tool")
    message.tool_call_id = call.id
    message.is_error = call.status in ("error", "cancelled") or has_error or None
    return message


def _response_text(response: Json) -> str:
    is_plain = isinstance(response, dict) and response.keys() <= {"output", "error"}
    values = response.values() if is_plain else [response]
    return paragraphs(as_text(value) for value in values if value is not None)
