"""A message's text as safe HTML."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from curtmap.conversation.spellings import IMAGE_URI

_IMAGE_LINE = re.compile(rf"^({IMAGE_URI.pattern})[ \t\r]*$", re.MULTILINE)
_LINE_END = re.compile(r"\r\n?|\n")
_CELL_END = re.compile(r"(?<!\\)\|")
_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


class Piece(NamedTuple):
    """Text, or else an image."""

    text: str = ""
    image: str = ""


def pieces(content: str) -> list[Piece]:
    """Cut out the images, which are data URIs on lines of their own."""
    parts = _IMAGE_LINE.split(content)
    found = [Piece(image=p) if i % 2 else Piece(p.strip("\r\n")) for i, p in enumerate(parts)]
    return [piece for piece in found if piece.image or piece.text.strip()]


def rendered(text: str) -> Markup:
    """Markdown's own rules drop some text, so such a message is rendered more plainly."""
    tokens = _MARKDOWN.parse(text)
    if "|" in text and _has_surplus_cells(tokens, text):
        tokens = _WITHOUT_TABLES.parse(text)
    if any(token.level >= _MARKDOWN.options.maxNesting - 1 for token in tokens):
        return Markup("<pre>\n{}</pre>").format(text)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _has_surplus_cells(tokens: list[Token], text: str) -> bool:
    """A bar within code also ends a cell, and cells beyond the heading's would be dropped."""
    lines, columns = _LINE_END.split(text), 0
    for token in tokens:
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and columns and token.map:
            row = lines[token.map[0]].lstrip("> \t").removeprefix("|")
            if "".join(_CELL_END.split(row)[columns:]).strip():
                return True
    return False


def _fence(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """What follows the language, such as a file's name, would not be shown."""
    words = tokens[at].info.split()
    caption = f'<p class="label">{escape(" ".join(words))}</p>' if words[1:] else ""
    return caption + self.fence(tokens, at, options, env)


def _image(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A remote image becomes a link, since loading it would tell its host who is reading."""
    address = str(tokens[at].attrGet("src"))
    label = self.renderInlineAsText(tokens[at].children or [], options, env)
    if IMAGE_URI.fullmatch(address):
        return f'<img src="{escape(address)}" alt="{escape(label)}">'
    return f'<a href="{escape(address)}" rel="noreferrer">Image: {escape(label or address)}</a>'


def _link(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    tokens[at].attrSet("rel", "noreferrer")
    if str(tokens[at].attrGet("href")).lower().startswith("data:"):
        del tokens[at].attrs["href"]  # Opened as a page, an SVG would run its scripts.
    return self.renderToken(tokens, at, options, env)


def _cell(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """The page's policy forbids style attributes, so alignment becomes a class."""
    if style := tokens[at].attrs.pop("style", None):
        tokens[at].attrSet("class", str(style).removeprefix("text-align:"))
    return self.renderToken(tokens, at, options, env)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_ADDRESS.match(url) or IMAGE_URI.fullmatch(url))


_SETTINGS = {"html": False, "breaks": True}
# A link definition renders as nothing, which would hide lines such as footnotes.
_MARKDOWN = _Markdown("js-default", _SETTINGS).disable("reference")
_WITHOUT_TABLES = _Markdown("js-default", _SETTINGS).disable(["reference", "table"])
_RULES = {"fence": _fence, "image": _image, "link_open": _link, "th_open": _cell, "td_open": _cell}
for _name, _rule in _RULES.items():
    _MARKDOWN.add_render_rule(_name, _rule)
