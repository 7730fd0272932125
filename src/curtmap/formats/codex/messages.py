"""The hook that maps a prompt, a whole reply or a tool's result to a .curt message."""

import re

from curtmap.formats.codex.items import CALLS, Turn, as_parts
from curtmap.formats.codex.markup import plain_reply
from curtmap.formats.codex.usage import tokens_in
from curtmap.importing.content import Content, decoded_container, image_uri, paragraphs
from curtmap.importing.hooks import Imported
from curtmap.wire.hooks import unstructure
from curtmap.wire.writing import dumps
from curtmap_models.codex import Item, Part
from curtmap_models.curt import Message

_TEXT_PARTS = ("input_text", "output_text", "summary_text", "reasoning_text", "text")
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)


def message_for(imported: Imported[Turn], _: type[Message]) -> Message:
    turn, content = imported.source, Content(imported)
    if turn.role == "tool":
        return _result(turn, content)
    text = _read_parts(turn.parts, content)
    content.texts.append(plain_reply(text) if turn.role == "assistant" else text)
    if content.texts != [text]:
        imported.context.set_aside("hidden", [unstructure(part) for part in turn.parts], "markup")
    for item in turn.items:
        _add_item(item, content)
    message = content.to_message(turn.role)
    message.model = turn.model
    if turn.usage:
        message.usage, message.tokens = turn.usage, tokens_in(turn.usage).to_json()
    if turn.is_error:
        message.is_error, message.error_message = True, message.content
    return message


def _read_parts(parts: list[Part], content: Content, joint: str = "\n\n") -> str:
    """Return the text of the parts and then their images. Add unknown parts to `content`."""
    texts, images = [], []
    for part in parts:
        if part.type in _TEXT_PARTS and part.text is not None:
            texts.append(part.text)
        elif part.type == "input_image" and part.image_url:
            images.append(part.image_url)
        elif part.type == "encrypted_content":
            content.context.note("droppedFields", name=part.type)
        else:
            content.add_unknown(part.type, unstructure(part))
    return paragraphs([joint.join(filter(None, texts)), *images])


def _add_item(item: Item, content: Content) -> None:
    """Add a reply's reasoning, or one of its calls."""
    if item.type == "reasoning":
        parts = as_parts(item.summary) + as_parts(item.content)
        content.thoughts.append(_read_parts(parts, content))
        return
    id_ = item.call_id or item.id or f"{content.imported.id}-call-{len(content.calls) + 1}"
    name = item.name or CALLS[item.type or ""]
    prompt = {"prompt": item.revised_prompt} if item.revised_prompt else {}
    given = next(x for x in (item.arguments, item.input, item.action, prompt) if x is not None)
    call = content.add_call(id_, name, given, is_free_form=item.arguments is None)
    if item.namespace:
        call.extras["namespace"] = item.namespace
    if item.result:
        content.images.append(image_uri(None, item.result))


def _result(turn: Turn, content: Content) -> Message:
    (item,) = turn.items
    if isinstance(item.output, dict):
        text = dumps(item.output)
    elif item.output is None and item.tools is not None:
        text = dumps(item.tools)
    else:
        text = _read_parts(as_parts(item.output), content, "\n")
    content.texts.append(text)
    message = content.to_message("tool")
    message.tool_call_id, message.tool_name = item.call_id or "", turn.tool_name
    message.is_error = turn.is_error or _has_failed(text) or None
    return message


def _has_failed(output: str) -> bool:
    """Whether a command's result states an exit code other than 0, or that its script failed."""
    if output.startswith("{") and '"exit_code"' in output:
        value = decoded_container(output)
        metadata = value.get("metadata") if isinstance(value, dict) else None
        return isinstance(metadata, dict) and bool(metadata.get("exit_code"))
    code = _EXIT_CODE.search(output[:1000].partition("Output:")[0])
    return bool(code and code[1] != "0") or output.startswith("Script failed\n")
