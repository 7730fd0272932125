"""A message's text as safe HTML."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from curtmap.formats.curt.spellings import IMAGE_URI

_IMAGE_LINE = re.compile(rf"^({IMAGE_URI.pattern})[ \t\r]*$", re.MULTILINE)
_SAFE_ADDRESS = re.compile(r"https?://|mailto:|data:image/", re.IGNORECASE)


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
    return Markup(_MARKDOWN.render(text))


def _image(self: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A remote image becomes a link, since loading it would tell its host who is reading."""
    address = str(tokens[at].attrGet("src"))
    label = self.renderInlineAsText(tokens[at].children or [], options, env)
    if IMAGE_URI.fullmatch(address):
        return f'<img src="{escape(address)}" alt="{escape(label)}">'
    if address.lower().startswith("data:"):
        return f"Image: {escape(label)}"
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
        return bool(_SAFE_ADDRESS.match(url))


# A link definition renders as nothing, which would hide lines such as footnotes.
_MARKDOWN = _Markdown("js-default", {"html": False, "breaks": True}).disable("reference")
_RULES = {"image": _image, "link_open": _link, "th_open": _cell, "td_open": _cell}
for _name, _rule in _RULES.items():
    _MARKDOWN.add_render_rule(_name, _rule)
