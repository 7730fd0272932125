"""Replace the marks in a reply: citations by links and words, and draft cards by their text."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import quote

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.importing.set_aside import set_aside_content
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.chatgpt import Metadata, Page, Reference

# Private-use characters enclose a citation, and others the text that it supports.
_MARK = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】")
# Within a mark, this follows its kind and separates its arguments.
_SEPARATOR = "\ue202"
# An argument that points to a search result or a file, and is not shown.
_POINTER = re.compile(r"turn\d+[a-z_]+\d+")
# The name in an entity that is not valid JSON, as when its quotes are not escaped.
_ENTITY_NAME = re.compile(r'\["[^"]*", ?"(.+?)"\s*[,\]]')
_SHOWN_MEMBERS = ("content", "text", "title", "label", "name", "description")
_INVISIBLE = re.compile("[\ue203\ue204\ue206]")

# ChatGPT shows a drafted mail or post, between `:::writing` and `:::`, as a card.
_OPENING = re.compile(
    r'\s*:{3,}(?:writing|contextList)(?:\s*\{(?P<attributes>(?:[^"}]|"(?:\\.|[^"\\])*"){0,2000})\}'
    r"[ \t]*(?P<rest>.*)|\s*)"
)
_OTHER_OPENING = re.compile(r"\s*:{3,} ?\w")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:["“'](.*?)(?<!\\)["”'](?=,?\s+[\w-]+=|\s*$),?|(\S*))""")
_NOT_SHOWN = ("variant", "id")


def with_links(text: str, metadata: Metadata, context: Context) -> str:
    by_mark = {ref.matched_text: ref for ref in metadata.content_references or ()}
    cited = sorted(metadata.citations or (), key=lambda citation: citation.start_ix or 0)
    by_offset = {citation.start_ix: citation.metadata for citation in cited}
    marks = [mark.start() for mark in _MARK.finditer(text)]
    if len(marks) == len(cited):  # Offsets may be in UTF-16 units, so match by order.
        by_offset = {at: citation.metadata for at, citation in zip(marks, cited, strict=True)}

    def replace(mark: re.Match[str]) -> str:
        reference = by_mark.get(mark[0])
        if reference and reference.alt:
            return reference.alt
        link = (reference and _markdown(reference)) or _link(by_offset.get(mark.start()))
        if mark[0].startswith("【"):
            return link or mark[0]
        kind, *arguments = mark[0][1:-1].split(_SEPARATOR)
        if kind.endswith("cite") or not arguments:
            if reference and not link:
                context.set_aside("hidden", reference, "citation")
            elif not link:
                set_aside_content(mark[0], "citation", context)
            return link
        if kind == "url" and (labelled := _labelled_link(arguments, reference)):
            return labelled
        words = " ".join(filter(None, (_words(kind, each, context) for each in arguments)))
        if kind.endswith("entity") and words:
            return words
        is_counted = any(argument.startswith(("{", "[")) for argument in arguments)
        if not (words or link or is_counted):
            set_aside_content(mark[0], kind, context)
        return link if words in link else f"{words} {link}".rstrip()

    return _INVISIBLE.sub("", _MARK.sub(replace, text))


def _labelled_link(arguments: list[str], reference: Reference | None) -> str:
    """Make a link from a `url` mark: a label, and an address or a pointer to a reference."""
    label, *targets = arguments
    addresses: list[str | None] = [t for t in targets if not _POINTER.fullmatch(t)]
    if reference:
        addresses += [reference.url, *(page.url for page in reference.items or ())]
        addresses += reference.safe_urls or []
    address = next(filter(None, addresses), None)
    return _markdown_link(label, address) if address and not _POINTER.fullmatch(label) else ""


def _words(kind: str, argument: str, context: Context) -> str:
    """Return the words that the page showed for one argument of a mark."""
    if not argument.startswith(("{", "[")):
        return "" if re.fullmatch(rf"({_POINTER.pattern}[, ]*)+", argument) else argument
    try:
        value = loads(argument, max_depth=50)
    except InputError:
        entity = _ENTITY_NAME.match(argument)
        return entity[1] if entity else argument
    match value:
        case [_, str(name), *_] if kind.endswith("entity") or kind == "product":
            return name
        case {"selections": list(products)}:
            names = [p[1] for p in products if isinstance(p, list) and p[1:]]
            tags = value["tags"] if isinstance(value.get("tags"), list) else []
            if len(names) < len(products):
                set_aside_content(value, kind, context, len(products) - len(names))
            tagged = zip_longest(names, tags[: len(names)])
            return ", ".join(f"{name} ({tag})" if tag else str(name) for name, tag in tagged)
    texts = list(_shown_texts(value))
    if kind == "genui" and texts and all("math" in str(widget) for widget in value):
        return " ".join(f"$${formula}$$" for formula in texts)
    set_aside_content(value, kind, context)  # A chart or a map is more than its words.
    return " ".join(texts)


def _shown_texts(value: Json) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _shown_texts(item)
    elif isinstance(value, dict):
        for key, member in value.items():
            is_shown = key in _SHOWN_MEMBERS and isinstance(member, str)
            yield from [member] if is_shown else _shown_texts(member)


def _markdown(reference: Reference) -> str:
    pages = reference.items or [Page(url=url) for url in reference.safe_urls or ()]
    links = " ".join(filter(None, map(_link, pages)))
    return reference.name or _link(reference) or links


def _link(page: Page | Reference | None) -> str:
    if not page or not page.url:
        return f"({page.title})" if page and page.title else ""
    return f"({_markdown_link(page.title, page.url)})"


def _markdown_link(title: str | None, url: str) -> str:
    label = re.sub(r"[\[\]\\]", r"\\\g<0>", " ".join((title or url).split()))
    address = quote(url, safe="%/:?#@!$&'*+,;=~", errors="replace")
    return f"[{label}]({address})"


def without_draft_wrappers(text: str) -> str:
    """Remove the `:::` lines around drafts. Those in code, or of other kinds, stay as they are."""
    if ":::" not in text:
        return text
    kept: list[str] = []
    is_wrapper: list[bool] = []  # For each `:::` block that is open.
    fence = ""
    for line in text.split("\n"):
        lines = [line]
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip("`~ \t\r") else fence
        elif opening_fence := _FENCE.match(line):
            fence = opening_fence[1]
        elif opening := _OPENING.fullmatch(line):
            is_wrapper.append(True)
            rest = [opening["rest"]] if (opening["rest"] or "").strip() else []
            lines = _headings(opening["attributes"] or "") + rest
        elif _OTHER_OPENING.match(line):
            is_wrapper.append(False)
        last = lines[-1].rstrip() if lines and not fence else ""
        if is_wrapper and last.endswith(":::") and is_wrapper.pop():
            before = last.removesuffix(":::").rstrip() if last.strip(": \t") else ""
            lines[-1:] = [before] if before else []
        kept += lines
    return "\n".join(kept)


def _headings(attributes: str) -> list[str]:
    """Return the lines that a card shows above its draft, such as the subject and recipient."""
    headings = []
    for name, quoted, bare in _ATTRIBUTE.findall(attributes):
        if name not in _NOT_SHOWN and (value := (quoted or bare).replace('\\"', '"')):
            headings += [f"{name.capitalize()}: {value}", ""]
    if unnamed := _ATTRIBUTE.sub("", attributes).strip():
        headings += [unnamed, ""]
    return headings
