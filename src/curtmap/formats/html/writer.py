"""HTML as an output: a page for each conversation, and an index for a folder of them."""

import hashlib
import html
import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from curtmap.context import Context
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.formats.html import prose, view
from curtmap.interfaces import Archived, Writer
from curtmap.wire.reading import loads
from curtmap.wire.times import format_minute
from curtmap.wire.writing import dumps, encode_text
from curtmap_models.curt import Envelope

_CARD = re.compile(rb'<meta name="curtmap" content="([^"]*)">')
_UNENCODABLE = re.compile("[\0\ud800-\udfff]")


class Card(NamedTuple):
    """What a page says of itself in its head, for a later run and for the index."""

    id: str
    day: str
    slug: str
    suffix: str
    title: str
    time: str
    facts: str


class IndexPage:
    name = "index.html"

    def write(self, files: Iterable[tuple[str, bytes]]) -> bytes:
        rows = []
        for name, data in files:
            with suppress(InputError):  # Somebody else's page.
                rows.append((_card_of(data), quote(name, safe="", errors="replace")))
        return _render("index.html", rows=sorted(rows, key=lambda row: row[0].time, reverse=True))

    def is_ours(self, data: bytes) -> bool:
        return b'<meta name="curtmap-index">' in data


class HtmlWriter(Writer):
    name = "html"
    extensions = (".html", ".htm")
    index = IndexPage()
    is_rendering = True

    def write(self, curt: Envelope, context: Context) -> bytes:
        conversation = curt.conversation
        facts = " · ".join(view.overall_facts(conversation))
        title, time = conversation.title or "Untitled", format_minute(conversation.created_at)
        card = Card(conversation.id, *name_parts(conversation), title, time, facts)
        return _render(
            "page.html",
            card=card,
            card_json=encode_text(dumps(list(card))).decode(),
            fields=view.overall_fields(curt),
            turns=view.turns(conversation),
        )

    def read_back(self, data: bytes) -> Archived:
        card = _card_of(data)
        return Archived(data, None, card.id, (card.day, card.slug, card.suffix), card.id)


def _card_of(data: bytes) -> Card:
    found = _CARD.search(data)
    values = loads(html.unescape(found[1].decode(errors="replace"))) if found else None
    if not isinstance(values, list) or list(map(type, values)) != [str] * len(Card._fields):
        raise InputError("not a page of curtmap's")
    return Card(*values)


def _render(template: str, **values: object) -> bytes:
    return _UNENCODABLE.sub("\ufffd", _TEMPLATES.get_template(template).render(values)).encode()


def _asset(name: str) -> tuple[Markup, str]:
    """A style sheet or script, and the hash by which the page's policy allows just that."""
    text = files("curtmap.formats.html").joinpath("templates", name).read_text("utf-8")
    return Markup(text), f"sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


_TEMPLATES = Environment(
    loader=PackageLoader("curtmap.formats.html"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["markdown"] = prose.rendered
_TEMPLATES.globals |= {"style": _asset("style.css"), "script": _asset("filter.js")}

WRITER = HtmlWriter()
