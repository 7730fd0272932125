"""The hook that maps a prompt, a reply, a command or a tool's result to a .curt message."""

from curtmap.conversation.tokens import Tokens, count_of
from curtmap.importing.content import Content, add_fields, image_uri
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped, item_of
from curtmap.inputs.files import base_name
from curtmap.inputs.json_reader import string_at
from curtmap.wire.hooks import structure
from curtmap.wire.values import Json
from curtmap_models.curt import Message, Upload
from curtmap_models.opencode import MessageFields, Part, Record, State

_BOOKKEEPING = ("step-start", "step-finish", "patch", "snapshot", "compaction", "agent", "retry")


def kind_of(record: Record) -> str | None:
    return record.type or record.role


def parts_of(record: Record) -> list[Part]:
    return [*(record.content or ()), *(record.parts or ()), *(record.files or ())]


def model_name(record: Record) -> str | None:
    return record.model_id or string_at(record.model, "id", "modelID")


def message_for(imported: Imported[Record | Part], _: type[Message]) -> Message:
    """Map a record, or the result that a tool's `Part` holds."""
    source, content = imported.source, Content(imported)
    if isinstance(source, Part):
        return _result(source, content)
    count_unmapped(source, imported)
    for wire in ("text", "files", "content", "parts", "command"):
        count_if_ill_typed(source, wire, imported.context)
    content.texts.append(source.text)
    files, kind = _add_parts(parts_of(source), content), kind_of(source)
    if kind == "shell":
        output = _text_of(source.output, "output")
        content.texts += [source.command and f"$ {source.command}", output]
        message = content.to_message("tool")
        message.tool_name, message.is_error = "shell", bool(source.exit) or None
    elif kind == "assistant":
        message = _reply(source, content)
    else:
        message = content.to_message("user" if kind == "user" else "system")
    add_fields(message, files)
    return message


def _add_parts(parts: list[Part], content: Content) -> MessageFields:
    """Add the parts to the content, and return the files that are not images."""
    context, files = content.context, []
    for part in parts:
        if part.type in _BOOKKEEPING:
            context.note("bookkeepingLines", name=part.type)
            continue
        if part.synthetic and part.type == "text":
            context.set_aside("hidden", part, "synthetic")
            continue
        if part.type in ("text", "subtask"):
            content.texts += [part.text, part.prompt]
        elif part.type == "reasoning":
            content.thoughts.append(part.text)
        elif part.type == "tool":
            state = part.state or State()
            content.add_call(part.call_id or part.id, part.tool or part.name, state.input)
            count_unmapped(state, content.imported)
        elif part.type == "file" or (part.mime and not part.type):
            files += _add_file(part, content)
        else:
            content.add_unknown(part.type, item_of(part))
            continue
        count_unmapped(part, content.imported)
        for wire in ("text", "state"):
            count_if_ill_typed(part, wire, context)
    return MessageFields(attachments=files)


def _add_file(part: Part, content: Content) -> list[Upload]:
    """Add an image to the content. Return the attachment for any other file."""
    inline = (uri for uri in (part.url, part.uri) if uri and uri.startswith("data:"))
    uri = next(inline, part.data and image_uri(part.mime, part.data))
    if uri and uri.startswith("data:image/"):
        content.images.append(uri)
        return []
    if uri and uri.startswith("data:text/"):  # Redaction would not see into its base64.
        content.context.set_aside("hidden", part, "fileContent")
        uri = None
    elif not uri and (part.mime or "").startswith("image/"):
        content.context.note("mediaMissing", about=part)
    name = base_name((part.filename or part.name or "").rstrip("/\\"))
    return [Upload(name=name or None, mime=part.mime, url=uri or None)]


def _reply(reply: Record, content: Content) -> Message:
    message = content.to_message("assistant")
    message.model, message.stop_reason = model_name(reply), reply.finish
    message.provider = reply.provider_id or string_at(reply.model, "providerID")
    message.usage, message.tokens, message.cost = reply.tokens, tokens_of(reply), reply.cost
    if reply.error:
        message.is_error, message.error_message = True, _error_text(reply.error)
        message.stop_reason = reply.finish or "error"
    return message


def tokens_of(record: Record) -> dict[str, float] | None:
    """Convert the counts, so that the output includes the reasoning."""
    counts = record.tokens or {}
    cache = counts["cache"] if isinstance(counts.get("cache"), dict) else {}
    names = ("input", "output", "reasoning", "total")
    prompt, output, reasoning, total = (count_of(counts.get(name)) for name in names)
    read, written = count_of(cache.get("read")), count_of(cache.get("write"))
    tokens = Tokens.from_counts(prompt, output, read, written, input_includes_cache=False)
    # Early releases of version 1 count it within the output. They state no total, or a lower one.
    if reasoning and (record.type or (total or 0) > (tokens.total or 0)):
        output = (output or 0) + reasoning
        tokens = Tokens.from_counts(prompt, output, read, written, input_includes_cache=False)
    return tokens.to_json() if tokens.total else None


def _result(call: Part, content: Content) -> Message:
    state = call.state or State()
    for wire in ("output", "content", "attachments"):
        count_if_ill_typed(state, wire, content.context)
    # Only the details have what a command printed before it was interrupted.
    so_far = string_at(state.metadata, "output") if state.error else None
    content.texts.append(state.output or so_far)
    parts = [*(state.content or ()), *(state.attachments or ())]
    files = _add_parts(structure({"parts": parts}, Record).parts or [], content)
    content.texts.append(_error_text(state.error))
    message = content.to_message("tool", files)
    message.tool_call_id, message.tool_name = call.call_id or call.id, call.tool or call.name
    message.is_error = state.status == "error" or bool((state.metadata or {}).get("exit")) or None
    return message


def _error_text(error: Json) -> str | None:
    inner = string_at(error.get("data"), "message") if isinstance(error, dict) else None
    return inner or _text_of(error, "message", "name", "type")


def _text_of(value: Json, *keys: str) -> str | None:
    return value if isinstance(value, str) else string_at(value, *keys)
