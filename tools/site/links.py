"""Check that the built site is whole, and that it loads nothing from another host."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = {""}
        self.references: list[tuple[str, str]] = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name == "id":
                self.anchors.add(value)
            elif value and name in ("href", "src"):
                self.references.append((tag, value))


def broken_links(site: Path) -> list[str]:
    site = site.resolve()
    pages = {path: _Page(path) for path in sorted(site.rglob("*.html"))}

    def is_sound(source: Path, tag: str, reference: str) -> bool:
        address = urlsplit(reference)
        if address.scheme or address.netloc:
            return tag == "a"
        base = site if address.path.startswith("/") else source.parent
        target = (base / unquote(address.path).lstrip("/")).resolve() if address.path else source
        if target in pages:
            return unquote(address.fragment) in pages[target].anchors
        return target.exists()

    return [
        f"{path.relative_to(site).as_posix()}: {reference}"
        for path, page in pages.items()
        for tag, reference in page.references
        if not is_sound(path, tag, reference)
    ]
