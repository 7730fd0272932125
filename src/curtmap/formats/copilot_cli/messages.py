"""The hook that maps the data of an event to a .curt message."""

from curtmap.conversation.fields import count_of
from curtmap.importing.content import Content, image_uri
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped
from curtmap.inputs.json_reader import string_at
from curtmap.options import Role
from curtmap.wire.writing import as_text
from curtmap_models.copilot_cli import Attachment, Command, Problem, Prompt, Reply, Result
from curtmap_models.curt import Message, MessageAdditions, Upload

Turn = Prompt | Reply | Result | Command | Problem

_CONTENT_MEMBERS = (
    *("content", "attachments", "reasoningText", "toolRequests"),
    *("result", "binaryResultsForLlm", "error", "message"),
)


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    source, content = imported.source, Content(imported)
    _count(source, content)
    match source:
        case Prompt():
            content.texts.append(source.content)
            fields = _add_files(source, content)
            return content.to_message("system" if source.source else "user", fields)
        case Reply():
            return _reply(source, content)
        case Result():
            return _result(source, content)
        case Command():
            command = string_at(source.arguments, "command") or as_text(source.arguments)
            content.texts.append(f"!{command}")
            return content.to_message("system")
    content.texts.append(source.message)
    message = content.to_message("system")
    message.is_error = True
    return message


def files_of(turn: Turn) -> list[Attachment]:
    if isinstance(turn, Result) and turn.result:
        return turn.result.binary_results_for_llm or []
    return turn.attachments or [] if isinstance(turn, Prompt) else []


def _count(model: object, content: Content) -> None:
    count_unmapped(model, content.imported)
    for member in _CONTENT_MEMBERS:
        count_if_ill_typed(model, member, content.context)


def _add_files(turn: Turn, content: Content) -> MessageAdditions:
    """Add the images to the content, and return the other files."""
    uploads = []
    for position, file in enumerate(files_of(turn)):
        count_unmapped(file, content.imported)
        uri = file.data and image_uri(file.mime_type or "application/octet-stream", file.data)
        if uri and uri.startswith("data:image/"):
            content.images.append(uri)
            continue
        content.context.note("mediaMissing", bool(file.asset_id and not uri), about=position)
        name, url = file.display_name or file.title, uri or file.url
        uploads.append(
            Upload(name=name, mime=file.mime_type, bytes=file.byte_length, url=url, text=file.text)
        )
    return MessageAdditions(attachments=uploads)


def _reply(reply: Reply, content: Content) -> Message:
    content.texts.append(reply.content)
    content.thoughts.append(reply.reasoning_text)
    for call in reply.tool_requests or ():
        count_unmapped(call, content.imported)
        is_free_form = call.type == "custom"
        content.add_call(call.tool_call_id, call.name, call.arguments, is_free_form=is_free_form)
    message = content.to_message("assistant")
    message.model = reply.model
    if (output := count_of(reply.output_tokens)) is not None:
        message.tokens = {"output": output}
    return message


def _result(result: Result, content: Content) -> Message:
    for part in filter(None, (result.result, result.error)):
        _count(part, content)
    output = result.result.content if result.result else None
    error = result.error.message if result.error else None
    content.texts += dict.fromkeys([output, error])
    role: Role = "system" if result.is_user_requested else "tool"
    message = content.to_message(role, _add_files(result, content))
    message.tool_call_id = None if result.is_user_requested else result.tool_call_id
    exit_code = (result.shell_execution or {}).get("exitCode")
    message.is_error = bool(result.success is False or result.error or exit_code) or None
    return message
