"""Turn an HTML body into the text that its reader saw."""

import re
from html import unescape
from html.parser import HTMLParser

_UNSEEN = frozenset({"script", "style", "title"})
_PARAGRAPHS = frozenset(
    {"p", "blockquote", "pre", "hr", "table", "ul", "ol", "dl", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_LINES = frozenset(
    {"div", "tr", "li", "dt", "dd", "caption", "address", "center", "figure", "figcaption"}
    | {"article", "aside", "footer", "header", "main", "nav", "section", "details", "summary"}
    | {"form", "fieldset", "legend", "option"}
)
_STRUCK = frozenset({"s", "strike", "del"})
_SPACE = re.compile(r"[ \t\r\n\f]+")
_DEEPEST_QUOTE = 20


def html_text(html: str) -> str:
    """The words, with their lines, list marks, quote marks, links and images' descriptions."""
    parser = _TextParser()
    # The parser raises on a `<![` that it does not know. A browser skips it, as it does `<!`.
    parser.feed(re.sub(r"<!\[(?!CDATA\[)", "<!", html))
    # What follows an unclosed tag stays as text. `close` would drop it or take quadratic time.
    parser.handle_data(unescape(parser.rawdata))
    return "".join(parser.pieces).rstrip()


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._breaks, self._gap, self._bullet = 0, "", ""  # Owed before the next words.
        self._is_unseen = self._is_preformatted = False
        self._quote_depth = 0
        self._next_numbers: list[int | None] = []  # One for each open list; None if unnumbered.
        self._link, self._link_start = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self._boundary(tag, opens=True)
        if tag == "br":
            self._breaks += 1
        elif tag in ("td", "th"):
            self._gap = " | "
        elif tag in ("ul", "ol"):
            start = attributes.get("start", "")
            first = int(start) if re.fullmatch(r"[0-9]{1,9}", start) else 1
            self._next_numbers.append(first if tag == "ol" else None)
        elif tag == "li":
            number = self._next_numbers[-1] if self._next_numbers else None
            self._bullet = "- " if number is None else f"{number}. "
            if number is not None:
                self._next_numbers[-1] = number + 1
        elif tag == "a":
            self._link, self._link_start = attributes.get("href", ""), len(self.pieces)
        elif tag == "img" and attributes.get("alt", "").strip():
            self.handle_data(f"[{attributes['alt']}]")

    def handle_endtag(self, tag: str) -> None:
        self._boundary(tag, opens=False)
        if tag in ("ul", "ol"):
            del self._next_numbers[-1:]
        elif tag == "a" and self._link:
            link, self._link = self._link, ""
            is_shown = link.removeprefix("mailto:") in "".join(self.pieces[self._link_start :])
            if link.lower().startswith(("http:", "https:", "mailto:")) and not is_shown:
                self.handle_data(f" ({link})")

    def _boundary(self, tag: str, *, opens: bool) -> None:
        self._breaks = max(self._breaks, 2 if tag in _PARAGRAPHS else int(tag in _LINES))
        if tag in _UNSEEN or tag == "body":
            self._is_unseen = opens and tag != "body"
        elif tag == "pre":
            self._is_preformatted = opens
        elif tag == "blockquote":
            self._quote_depth = max(self._quote_depth + (1 if opens else -1), 0)
        elif tag in _STRUCK:
            self._write("~~")

    def unknown_decl(self, data: str) -> None:
        self.handle_data(data.removeprefix("CDATA["))

    def handle_data(self, data: str) -> None:
        if self._is_unseen:
            return
        if self._is_preformatted:
            self._write(data)
            return
        spaced = _SPACE.sub(" ", data)
        if spaced.startswith(" "):
            self._gap = self._gap or " "
        if words := spaced.strip(" "):
            self._write(words)
            self._gap = " " if spaced.endswith(" ") else ""

    def _write(self, text: str) -> None:
        if self._breaks or not self.pieces:
            breaks = "\n" * min(self._breaks, 2) if self.pieces else ""
            self._gap = breaks + "> " * min(self._quote_depth, _DEEPEST_QUOTE)
        self.pieces.append(self._gap + self._bullet + text)
        self._breaks, self._gap, self._bullet = 0, "", ""
