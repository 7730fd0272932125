"""Turn the citation marks in a reply into Markdown links."""

import re
from urllib.parse import quote

from curtmap.context import Context
from curtmap_models.chatgpt import Metadata, Page, Reference

# Private-use characters enclose a citation, and others the text that it supports.
_MARK = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】")
# An entity mark holds a category and a name. The name is part of the reply's text.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]+)"')
_INVISIBLE = re.compile("[\ue203\ue204\ue206]")


def with_links(text: str, metadata: Metadata, context: Context) -> str:
    by_mark = {ref.matched_text: _markdown(ref) for ref in metadata.content_references or ()}
    cited = sorted(metadata.citations or (), key=lambda citation: citation.start_ix or 0)
    by_offset = {citation.start_ix: citation.metadata for citation in cited}
    marks = [mark.start() for mark in _MARK.finditer(text)]
    if len(marks) == len(cited):  # Offsets may be in UTF-16 units, so match by order.
        by_offset = {at: citation.metadata for at, citation in zip(marks, cited, strict=True)}

    def replace(mark: re.Match[str]) -> str:
        link = by_mark.get(mark[0]) or _link(by_offset.get(mark.start()))
        if link or mark[0].startswith("【"):
            return link or mark[0]
        if entity := _ENTITY.match(mark[0]):
            return entity[1]
        context.note("hiddenEntries" if mark[0] in by_mark else "unknownContent", name="citation")
        return ""

    return _INVISIBLE.sub("", _MARK.sub(replace, text))


def _markdown(reference: Reference) -> str:
    pages = reference.items or [Page(url=url) for url in reference.safe_urls or ()]
    links = " ".join(filter(None, map(_link, pages)))
    return reference.alt or reference.name or _link(reference) or links


def _link(page: Page | Reference | None) -> str:
    if not page or not page.url:
        return f"({page.title})" if page and page.title else ""
    title = re.sub(r"[\[\]\\]", r"\\\g<0>", " ".join((page.title or page.url).split()))
    address = quote(page.url, safe="%/:?#@!$&'*+,;=~", errors="replace")
    return f"([{title}]({address}))"
