"""The reasoning, tool calls and code runs that older replies have as HTML within their text."""

import html
import re
from collections.abc import Iterator

from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models.open_webui import (
    Attachment,
    CodeRun,
    FunctionCall,
    FunctionOutput,
    Item,
    Reasoning,
    TextItem,
)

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


def items_in(text: str) -> Iterator[Item]:
    """Turn an older reply's text into the items that a newer reply would have."""
    if thought := _OPENING_THOUGHT.match(text):
        yield Reasoning(type="reasoning", content=thought[2].strip())
        text = text[thought.end() :]
    copied = 0
    for found in _CODE_OR_DETAILS.finditer(text) if "<details" in text else ():
        if found["end"] and (items := _items_of_details(found["attributes"], found["body"])):
            yield from _text_item(text[copied : found.start()].strip("\r\n"))
            yield from items
            copied = found.end()
    yield from _text_item(text[copied:].strip("\r\n") if copied else text)


def _text_item(text: str) -> list[TextItem]:
    return [TextItem(type="message", content=text)] if text.strip() else []


def _items_of_details(attribute_text: str, body: str) -> list[Item]:
    """Convert one element. Return no items for an unknown shape, which then stays in the text."""
    attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(attribute_text)}
    body = body.strip()
    if attributes["type"] == "reasoning":
        # Only some versions escape the lines, and those escape the quote marks too.
        lines = html.unescape(body) if body.startswith("&gt;") else body
        return [Reasoning(type="reasoning", content=_QUOTE_MARK.sub("", lines))]
    if attributes["type"] == "tool_calls":
        return _call_and_result(attributes, body) if "name" in attributes else []
    if not (code := _FENCED.fullmatch(body)):
        return []
    output = decoded(attributes["output"]) if "output" in attributes else None
    return [CodeRun(type="open_webui:code_interpreter", lang=code[1], code=code[2], output=output)]


def _call_and_result(attributes: dict[str, str], body: str) -> list[Item]:
    call_id, arguments = attributes.get("id"), decoded(attributes.get("arguments", "{}"))
    call = FunctionCall(
        type="function_call", call_id=call_id, name=attributes["name"], arguments=arguments
    )
    # Later versions moved the result from an attribute into the body.
    texts = [as_text(decoded(t)) for t in (attributes.get("result"), html.unescape(body)) if t]
    if not texts and attributes.get("done") != "true":
        return [call]
    result = FunctionOutput(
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


def _attachment(file: Json) -> Attachment:
    """Read a tool's file: a data URI, or an object that has one as its `url` or `content`."""
    members = file if isinstance(file, dict) else {"url": file}
    name, url = members.get("name"), members.get("url") or members.get("content")
    return Attachment(name=as_text(name) if name else None, url=as_text(url) if url else None)
