"""A message's text as safe HTML: a reply as Markdown, and a prompt as it was typed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from curtmap.conversation.fields import IMAGE_URI
from curtmap.formats.html import code, maths

_IMAGE_LINE = re.compile(rf"^({IMAGE_URI.pattern})[ \t\r]*$", re.MULTILINE)
_MARKDOWN_IMAGE_LINE = re.compile(rf"^!\[([^\[\]\n]*)\]\(({IMAGE_URI.pattern})\)$", re.MULTILINE)
_SAFE_ADDRESS = re.compile(r"https?://|mailto:|sandbox:", re.IGNORECASE)
# Chinese and Japanese put no space around an address, so their punctuation ends it.
_ENDS_ADDRESS = r'\s<>()"`\u201c\u201d\u3001\u3002\u3008-\u3011\uff01-\uff0c\uff1a\uff1b\uff1f'
_BARE_ADDRESS = re.compile(
    rf"""(?<![A-Za-z0-9_])(https?://(?:[^{_ENDS_ADDRESS}]|\([^\s<>()]{{0,200}}\)){{1,2000}}"""
    r"(?<![.,;:!?'\]*]))"
)
_FENCE = re.compile(r"[ ]{0,3}(`{3,}+|~{3,}+)([^`]*)")
_LINE_BREAK_TAG = re.compile(r"&lt;br ?/?&gt;", re.IGNORECASE)
_DELIMITER_ROW = re.compile(r"[> \t]*+(?=[^|]*\|)[|:\- \t]*+")
_BAR = re.compile(r"(?<!\\)\|")
_CODE_OR_MATHS = re.compile(
    r"(`++)[^`]{1,1000}+\1|\\\(.{1,300}?\\\)|\$(?![\s\d])[^$]{1,300}(?<!\s)\$"
)
# Lines that begin with a letter and hold no sign of Markdown, which is slow to parse.
_PLAIN = re.compile(r"(?:[^\W\d_][^\n\0\\`*_\[<>&|$~]*+(?<!\s)(?:\n++|\Z))++")
Tokens = Sequence[Token]


class Piece(NamedTuple):
    """A part of a message's content: either text or an image."""

    text: str = ""
    image: str = ""


def pieces(content: str) -> list[Piece]:
    """Split content into text and images, which are data URIs on lines of their own."""
    content = code.without_terminal_codes(content)
    if "data:image/" not in content:
        return [Piece(content.strip("\r\n"))] if content.strip() else []
    parts = _IMAGE_LINE.split(_MARKDOWN_IMAGE_LINE.sub(r"\1\n\2", content))
    found = [Piece(image=p) if i % 2 else Piece(p.strip("\r\n")) for i, p in enumerate(parts)]
    return [piece for piece in found if piece.image or piece.text.strip()]


def as_typed(text: str) -> Markup:
    """Render a prompt. Only fenced code and bare addresses are marked up."""
    lines = text.replace("\r\n", "\n").split("\n")
    blocks, start, opened_at, opening = [], 0, 0, None
    for number, fence in enumerate(map(_FENCE.fullmatch, lines)):
        if fence and not opening:
            opened_at, opening = number, fence
        elif fence and opening and fence[1].startswith(opening[1]) and not fence[2].strip():
            fenced = "\n".join(lines[opened_at + 1 : number])
            blocks += [_typed(lines[start:opened_at]), code.block(fenced, opening[2])]
            start, opening = number + 1, None
    return Markup("".join([*blocks, _typed(lines[start:])]))


def _typed(lines: list[str]) -> str:
    text = "\n".join(lines).strip("\n")
    return text and f'<p class="typed">{_with_links(text)}</p>'


def _with_links(text: str) -> str:
    parts = map(escape, _BARE_ADDRESS.split(text) if "://" in text else [text])
    return "".join(
        f'<a href="{part}" rel="noreferrer">{part}</a>' if i % 2 else part
        for i, part in enumerate(parts)
    )


def as_markdown(text: str) -> Markup:
    text = code.without_terminal_codes(text).replace("\r\n", "\n").replace("\r", "\n")
    if _PLAIN.fullmatch(text) and "://" not in text:
        paragraphs = re.split("\n\n+", text.rstrip().replace('"', "&quot;"))
        return Markup("".join("<p>" + p.replace("\n", "<br>\n") + "</p>\n" for p in paragraphs))
    mended = _with_tables_mended(text) if "|" in text else text
    tokens = _MARKDOWN.parse(mended) if mended else _WITHOUT_TABLES.parse(text)
    if any(token.level >= _MARKDOWN.options.maxNesting - 1 for token in tokens):
        return as_typed(text)  # The parser drops what is nested more deeply.
    for before, token in pairwise(tokens):
        for child in token.children or () if before.type in ("th_open", "td_open") else ():
            child.meta["is_in_cell"] = True
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _with_tables_mended(text: str) -> str | None:
    """Escape each bar that ends no cell, as the parser would drop text. None for a sparse table.

    A short row is filled up with empty cells, so a small text can ask for millions of them.
    """
    lines, cells = text.split("\n"), 0
    if not any(map(_is_delimiter, lines)):
        return text
    for token in _WITHOUT_TABLES.parse(text):
        columns = 0
        for number in range(*token.map) if token.type == "inline" and token.map else ():
            if not columns and number and _is_delimiter(lines[number]):
                columns = len(re.findall("-+", lines[number]))
                lines[number - 1] = _row(lines[number - 1], columns, is_header=True)
            elif columns:
                lines[number] = _row(lines[number], columns, is_header=False)
                cells += columns
    return "\n".join(lines) if cells <= len(text) else None


def _is_delimiter(line: str) -> bool:
    return "-" in line and bool(_DELIMITER_ROW.fullmatch(line))


def _row(line: str, columns: int, *, is_header: bool) -> str:
    if len(_inner_bars(line)) < columns:
        return line
    line = _CODE_OR_MATHS.sub(lambda span: _BAR.sub(r"\\|", span[0]), line)
    # Cells beyond the header's would be dropped, so they join the last one.
    surplus = set() if is_header else set(_inner_bars(line)[columns - 1 :])
    return _BAR.sub(lambda bar: "\\|" if bar.start() in surplus else "|", line)


def _inner_bars(line: str) -> list[int]:
    edges = len(line) - len(line.lstrip("> \t")), len(line.rstrip()) - 1
    return [bar.start() for bar in _BAR.finditer(line) if bar.start() not in edges]


def _bare_address_rule(state: Any, silent: bool) -> bool:
    """Parse a bare address from its colon, so that an `_` in it is not taken for emphasis."""
    scheme = re.search(r"https?\Z", state.pending[-6:]) if state.src[state.pos] == ":" else None
    start = state.pos - len(scheme[0]) if scheme and not (silent or state.linkLevel) else -1
    found = _BARE_ADDRESS.match(state.src, start, state.posMax) if start >= 0 else None
    if not found or not scheme:
        return False
    state.pending = state.pending[: -len(scheme[0])]
    state.push("address", "", 0).content, state.pos = found[0], found.end()
    return True


def _fence(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    return str(code.block(tokens[at].content.removesuffix("\n"), tokens[at].info))


def _maths(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    return maths.rendered(tokens[at].content, tokens[at].markup, tokens[at].info)


def _address(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    return _with_links(tokens[at].content)


def _text(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    """Render text. A cell may have `<br>`, which is its only way to break a line."""
    text = self.text(tokens, at, options, env)
    return _LINE_BREAK_TAG.sub("<br>", text) if tokens[at].meta.get("is_in_cell") else text


def _image(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    """Render an image. A remote one becomes a link, since its host would see who is reading."""
    address, label = str(tokens[at].attrGet("src")), tokens[at].content
    if IMAGE_URI.fullmatch(address):
        return f'<img src="{escape(address)}" alt="{escape(label)}">'
    if address.lower().startswith("sandbox:"):
        return f'<span class="missing">Image: {escape(label)} {escape(address[8:])}</span>'
    return f'<a href="{escape(address)}" rel="noreferrer">Image: {escape(label or address)}</a>'


def _link(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    address = str(tokens[at].attrGet("href"))
    tokens[at].attrSet("rel", "noreferrer")
    if address.lower().startswith("data:"):
        del tokens[at].attrs["href"]  # Opened as a page, an SVG would run its scripts.
    elif address.lower().startswith("sandbox:"):  # The file stayed on the chat program's server.
        tokens[at].attrs = {"class": "sandbox", "title": address[8:]}
    return self.renderToken(tokens, at, options, env)


def _cell(self: RendererHTML, tokens: Tokens, at: int, options: Any, env: Any) -> str:
    """Render a cell with its alignment as a class, since the page's policy forbids styles."""
    if style := tokens[at].attrs.pop("style", None):
        tokens[at].attrSet("class", str(style).removeprefix("text-align:"))
    return self.renderToken(tokens, at, options, env)


class _Markdown(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("js-default", {"html": False, "breaks": True})
        # A link definition renders as nothing, which would hide lines such as footnotes.
        self.disable("reference")
        self.inline.ruler.before("escape", "maths", maths.inline_rule)
        self.inline.ruler.before("escape", "address", _bare_address_rule)
        interrupts = ["paragraph", "blockquote", "list"]
        self.block.ruler.before("fence", "maths", maths.block_rule, {"alt": interrupts})

    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_ADDRESS.match(url) or IMAGE_URI.fullmatch(url))


_MARKDOWN, _WITHOUT_TABLES = _Markdown(), _Markdown().disable("table")
_RULES = {"fence": _fence, "maths": _maths, "address": _address, "text": _text, "image": _image}
for _name, _rule in (_RULES | {"link_open": _link, "th_open": _cell, "td_open": _cell}).items():
    _MARKDOWN.add_render_rule(_name, _rule)
