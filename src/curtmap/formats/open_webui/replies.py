"""Split a reply, which holds a whole tool loop, into the pieces that become messages.

A newer reply lists its steps in `output`, and an older one has them as HTML within `content`.
`output` wins, unless the reply was edited or only `content` has text. A `content` that differs
otherwise is kept in `nonTextContent`.
"""

import html
import re
from collections.abc import Iterable, Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.importing.content import paragraphs
from curtmap.importing.set_aside import count_if_ill_typed
from curtmap.wire.fates import count_left_out
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models import open_webui as models

# Code is matched too, so that a tag which a reply only quotes is passed over. For the same reason,
# a body does not end within its quoted lines or its code.
_CODE_OR_DETAILS = re.compile(
    r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^[ \t]*(?P=fence)|\Z)"
    r'|^<details (?P<attributes>type="(?:reasoning|tool_calls|code_interpreter)"'
    r'(?:[^">\n]|"[^"\n]*")*+)>\s*+(?:<summary>[^<]*+</summary>)?'
    r"(?P<body>(?:\n(?:>|&gt;)[^\n]*|\n```.*?\n```|[^<\n]+|(?!</details>).)*+)(?P<end></details>)?",
    re.DOTALL | re.MULTILINE,
)
_OPENING_THOUGHT = re.compile(r"\s*<(think|thinking)>(.*?)</\1>\s*", re.DOTALL)
_ATTRIBUTE = re.compile(r'\b(\w+)="([^"]*)"')
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_FENCED = re.compile(r"```([^\n]*)\n(.*)\n```", re.DOTALL)


def split_reply(
    turn: models.Turn, turn_id: str, context: Context
) -> list[models.Turn | models.FunctionOutput]:
    """Cut a reply at each tool result. Each `Turn` returned has its content in `output` alone."""
    items: list[models.Item] = []
    # The first piece has the usage and the files, since it stays the first as the reply grows.
    current = evolve(turn, content=None, output=items, error=None)
    pieces: list[models.Turn | models.FunctionOutput] = [current]
    blank = models.Turn(role=turn.role, model=turn.model, selected_model_id=turn.selected_model_id)
    for item in _as_calls(_items_of(turn, context), turn_id, context):
        if isinstance(item, models.FunctionOutput):
            pieces.append(item)
            continue
        if pieces[-1] is not current:
            items = []
            pieces.append(current := evolve(blank, output=items))
        items.append(item)
    if turn.error and pieces[-1] is not current:
        pieces.append(current := blank)
    current.error = turn.error
    return pieces


def reply_text(turn: models.Turn) -> str:
    return _text_of(_items_of(turn, Context()))


def _items_of(turn: models.Turn, context: Context) -> list[models.Item]:
    """Return a reply's `output`, unless its `content` says something else."""
    output = turn.output or []
    if isinstance(turn.content, list):
        inline: list[models.Item] = [models.TextItem(type="message", content=turn.content)]
    else:
        inline = list(_items_in(turn.content or ""))
    if not (output and inline):
        return output or inline
    said, logged = _squeezed(_text_of(inline)), _squeezed(_text_of(output))
    is_edited = turn.original_content is not None
    if not said or said == logged or (said in logged and not is_edited):
        if not {type(item) for item in inline} <= {type(item) for item in output}:
            context.set_aside("hidden", turn, count=0)
        return output
    if logged and not is_edited:
        # Nothing tells which of the two the user saw, so both are kept.
        return [*output, models.Unknown(type="content", extras={"text": _text_of(inline)})]
    # An edit or a filter changed `content`, and left `output` as it was.
    context.set_aside("branch", turn, count=bool(logged))
    if any(isinstance(item, models.FunctionCall | models.CodeRun) for item in inline):
        return inline
    steps = [item for item in output if not isinstance(item, models.TextItem)]
    kinds = {type(step) for step in steps}
    return [*steps, *(item for item in inline if type(item) not in kinds)]


def _text_of(items: Iterable[models.Item]) -> str:
    return paragraphs(_plain(item.content) for item in items if isinstance(item, models.TextItem))


def _plain(content: str | list[models.Part] | None) -> str | None:
    if isinstance(content, list):
        return paragraphs(part.text for part in content if isinstance(part, models.TextPart))
    return content


def _squeezed(text: str) -> str:
    """Remove white space and backticks, which Open WebUI changes as it joins the texts."""
    return "".join(text.replace("`", "").split())


def _as_calls(items: list[models.Item], turn_id: str, context: Context) -> Iterator[models.Item]:
    """Turn each code run into a call and its result, and fill in missing call ids."""
    call_id = None
    for number, item in enumerate(items, 1):
        derived_id = f"{turn_id}-call-{number}"
        if isinstance(item, models.CodeRun):
            count_if_ill_typed(item, "code", context)
            count_left_out(item, context)
            arguments = {"language": item.lang or "python", "code": item.code or ""}
            yield models.FunctionCall(
                type="function_call",
                call_id=derived_id,
                name="code_interpreter",
                arguments=arguments,
            )
            if item.output is not None:
                output = as_text(item.output)
                yield models.FunctionOutput(
                    type="function_call_output", call_id=derived_id, output=output
                )
        elif isinstance(item, models.FunctionCall):
            call_id = item.call_id or derived_id
            yield evolve(item, call_id=call_id)
        elif isinstance(item, models.FunctionOutput):
            yield evolve(item, call_id=item.call_id or call_id)
        else:
            yield item


def _items_in(text: str) -> Iterator[models.Item]:
    """Turn an older reply's text into the items that a newer reply would have."""
    if thought := _OPENING_THOUGHT.match(text):
        yield models.Reasoning(type="reasoning", content=thought[2].strip())
        text = text[thought.end() :]
    copied = 0
    for found in _CODE_OR_DETAILS.finditer(text) if "<details" in text else ():
        if found["end"] and (items := _items_of_details(found["attributes"], found["body"])):
            yield from _text_item(text[copied : found.start()].strip("\r\n"))
            yield from items
            copied = found.end()
    yield from _text_item(text[copied:].strip("\r\n") if copied else text)


def _text_item(text: str) -> list[models.TextItem]:
    return [models.TextItem(type="message", content=text)] if text.strip() else []


def _items_of_details(attribute_text: str, body: str) -> list[models.Item]:
    """Convert one element. Return no items for an unknown shape, which then stays in the text."""
    attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(attribute_text)}
    body = body.strip()
    if attributes["type"] == "reasoning":
        # Only some versions escape the lines, and those escape the quote marks too.
        lines = html.unescape(body) if body.startswith("&gt;") else body
        return [models.Reasoning(type="reasoning", content=_QUOTE_MARK.sub("", lines))]
    if attributes["type"] == "tool_calls":
        return _call_and_result(attributes, body) if "name" in attributes else []
    if not (code := _FENCED.fullmatch(body)):
        return []
    output = decoded(attributes["output"]) if "output" in attributes else None
    return [
        models.CodeRun(
            type="open_webui:code_interpreter", lang=code[1], code=code[2], output=output
        )
    ]


def _call_and_result(attributes: dict[str, str], body: str) -> list[models.Item]:
    call_id, arguments = attributes.get("id"), decoded(attributes.get("arguments", "{}"))
    call = models.FunctionCall(
        type="function_call", call_id=call_id, name=attributes["name"], arguments=arguments
    )
    # Later versions moved the result from an attribute into the body.
    texts = [as_text(decoded(t)) for t in (attributes.get("result"), html.unescape(body)) if t]
    if not texts and attributes.get("done") != "true":
        return [call]
    result = models.FunctionOutput(
        type="function_call_output",
        call_id=call_id,
        output="\n\n".join(texts),
        files=[_attachment(file) for file in _listed(attributes.get("files", ""))],
        embeds=_listed(attributes.get("embeds", "")),
    )
    return [call, result]


def _listed(text: str) -> list[Json]:
    value = decoded(text)
    return value if isinstance(value, list) else [value] if value else []


def _attachment(file: Json) -> models.Attachment:
    """Read a tool's file: a data URI, or an object that has one as its `url` or `content`."""
    members = file if isinstance(file, dict) else {"url": file}
    name, url = members.get("name"), members.get("url") or members.get("content")
    return models.Attachment(
        name=as_text(name) if name else None, url=as_text(url) if url else None
    )
