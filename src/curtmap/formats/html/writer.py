"""HTML as an output: a page for each conversation."""

import re

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.naming import name_parts
from curtmap.formats.html import links, view
from curtmap.formats.html.index import IndexPage
from curtmap.formats.html.rendering import Card, card_of, render
from curtmap.interfaces import Archived, Writer
from curtmap.wire.times import format_minute
from curtmap.wire.writing import dumps, encode_text
from curtmap_models.curt import Envelope

_LEFT_OUT = re.compile(rb'<div class="left-out">.*?</div>\n', re.DOTALL)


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
        turns = view.turns(conversation)
        return render(
            "page.html",
            card=card,
            card_json=encode_text(dumps(list(card))).decode(),
            family_json=encode_text(dumps(list(links.family_of(conversation)))).decode(),
            fields=view.overall_fields(curt),
            turns=turns,
            failures=view.failures(turns),
            left_out=_left_out(context),
        )

    def read_back(self, data: bytes) -> Archived:
        card = card_of(data)
        return Archived(data, None, card.id, (card.day, card.slug, card.suffix), card.id)

    def is_all_in(self, part: Archived, whole: Archived) -> bool:
        """A store and its archive give the same page, apart from what reading the store lost."""
        return _LEFT_OUT.sub(b"", part.data) == _LEFT_OUT.sub(b"", whole.data)


def _left_out(context: Context) -> list[str]:
    """What reading the source lost, and who spoke if that is withheld. A name may be private."""
    notices = (n for n in context._counter.notices() if n.is_loss or n.code == "partiesWithheld")
    return [evolve(notice, names=()).message for notice in notices]


WRITER = HtmlWriter()
