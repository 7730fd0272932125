"""Render the templates, and read back the facts in a page's head."""

import hashlib
import html
import re
from base64 import b64encode
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from curtmap.errors import InputError
from curtmap.formats.html import code, links, prose
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps, encode_text

_SURROGATE = re.compile("[\ud800-\udfff]")


class Card(NamedTuple):
    """The facts in a page's head, which a later run and the index read."""

    id: str
    day: str
    slug: str
    suffix: str
    title: str
    time: str
    facts: str


def card_of(data: bytes) -> Card:
    values = meta_in(data, b"curtmap")
    if not isinstance(values, list) or list(map(type, values)) != [str] * len(Card._fields):
        raise InputError("not a page of curtmap's")
    return Card(*values)


def family_in(data: bytes) -> links.Family:
    match meta_in(data, b"curtmap-family"):
        case [str(leader), list(keys)]:
            return links.Family(leader, list(map(str, keys)))
    return links.Family("", [])


def meta_in(data: bytes, name: bytes) -> Json:
    found = re.search(rb'<meta name="%s" content="([^"]*)">' % name, data)
    return loads(unescaped(found[1].decode(errors="replace"))) if found else None


def unescaped(markup: str) -> str:
    # Most references are quotes, and `html.unescape` makes a call for each.
    return html.unescape(markup.replace("&#34;", '"'))


def render(template: str, **values: object) -> bytes:
    text = _TEMPLATES.get_template(template).render(values).replace("\0", "\ufffd")
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()


def _asset(*names: str) -> tuple[Markup, str]:
    """Return style sheets or scripts as one, and the hash by which the page's policy allows it."""
    folder = files("curtmap.formats.html").joinpath("templates")
    first, *others = (folder.joinpath(name).read_text("utf-8") for name in names)
    # In a block, the names of further scripts cannot clash with those of the first.
    rest = "".join(others)
    text = first + (f"{{\n{rest}}}\n" if names[0].endswith(".js") else rest)
    return Markup(text), f"sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


_TEMPLATES = Environment(
    loader=PackageLoader("curtmap.formats.html"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
# Jinja's own look-up also tries keys, which no template needs, and takes a fifth of the time.
_TEMPLATES.getattr = getattr  # type: ignore[assignment, method-assign]
_TEMPLATES.filters |= {
    "markdown": prose.as_markdown,
    "typed": prose.as_typed,
    "json": lambda value: encode_text(dumps(value)).decode(),
    "plain": code.without_terminal_codes,
}
_TEMPLATES.globals |= {
    "style": _asset("style.css"),
    "page_script": _asset("page.js", "words.js", "arrival.js"),
    "search_script": _asset("words.js", "search.js"),
    "index_style": _asset("style.css", "index.css"),
    "address_of": links.address_of,
    "slot": links.slot,
}
