"""The reasoning and the artifacts that replies from 2024 have as tags within their text."""

import re

from curtmap.context import Context
from curtmap.importing.building import paragraphs

# Code is matched too, so that a tag which a reply only quotes is passed over.
_CODE_OR_TAG = re.compile(
    r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`"
    r'|<(?P<tag>antThinking|antArtifact)(?P<attributes>\s(?:[^"<>]|"[^"\n]*")*+)?>'
    r"(?P<body>.*?)(?:(?P<end></(?P=tag)>)|\Z)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_ATTRIBUTE = re.compile(r'\b(\w+)="([^"]*)"')
_LANGUAGES = {
    "text/html": "html",
    "image/svg+xml": "svg",
    "application/vnd.ant.mermaid": "mermaid",
    "application/vnd.ant.react": "jsx",
}


def split_tags(text: str, context: Context) -> tuple[str, list[str]]:
    """A reply's text with its artifacts as Markdown, and the pieces of its reasoning."""
    pieces, thoughts, copied = [], [], 0
    for found in _CODE_OR_TAG.finditer(text) if "<ant" in text else ():
        start = found.start()
        # A reply can break off within a tag, but an open tag in mid-sentence is only a mention.
        if not found["tag"] or not (found["end"] or start == 0 or text[start - 1] == "\n"):
            continue
        pieces.append(text[copied:start])
        copied = found.end()
        if found["tag"].lower() == "antthinking":
            thoughts.append(found["body"].strip())
        else:
            attributes = dict(_ATTRIBUTE.findall(found["attributes"] or ""))
            context.note("droppedFields", "identifier" in attributes, "identifier")
            pieces.append(_artifact(attributes, found["body"].strip("\r\n")))
    if not copied:
        return text, []
    pieces.append(text[copied:])
    return paragraphs(piece.lstrip("\r\n").rstrip() for piece in pieces), thoughts


def _artifact(attributes: dict[str, str], body: str) -> str:
    title, type_ = attributes.get("title"), attributes.get("type", "")
    if type_ != "text/markdown":
        fence = "`" * max(3, max(map(len, re.findall("`+", body)), default=0) + 1)
        language = attributes.get("language") or _LANGUAGES.get(type_, "")
        body = f"{fence}{language.replace('`', '')}\n{body}\n{fence}"
    return paragraphs([title and f"**{title}**", body])
