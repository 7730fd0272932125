"""HTML as an output: a page for each conversation, and an index of the folder.

The index holds the text of the pages, so that it can search them from disk.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from attrs import evolve

from curtmap.context import Context, tally_of
from curtmap.conversation import fields
from curtmap.conversation.files import project_of
from curtmap.conversation.naming import SHARED_SUFFIX, name_parts
from curtmap.errors import InputError
from curtmap.formats.html import links, listing, view
from curtmap.formats.html.rendering import Card, card_of, family_in, render
from curtmap.wire.times import format_minute
from curtmap.wire.writing import dumps, encode_text
from curtmap.writing import Archived, ArchiveWriter
from curtmap_models.curt import Envelope

_LEFT_OUT = re.compile(
    rb'<div class="left-out">.*?</div>\n|<meta name="curtmap-project".*?>', re.DOTALL
)
# Characters of text in the index. A browser loads and searches this many in about a second.
_MOST_TEXT = 30_000_000
_KINDS = ("prompts", "replies", "reasoning and tool use")

Read = Callable[[str], bytes]


class IndexPage:
    name = "index.html"

    def is_ours(self, data: bytes) -> bool:
        return b'<meta name="curtmap-index">' in data

    def is_shared(self, page: bytes) -> bool | None:
        with suppress(InputError):
            return card_of(page).id.endswith(SHARED_SUFFIX)
        return None

    def with_links(self, page: bytes, index_name: str | None) -> bytes:
        return links.filled(page, {"index": _link_to_index(index_name)}, {})

    def linked(
        self, names: list[str], read: Read, index_name: str | None
    ) -> Iterator[tuple[str, bytes]]:
        pages = {name: (card, family_in(data)) for name, card, data in _pages(names, read)}
        by_id = {card.id: name for name, (card, _) in pages.items()}
        followers: dict[str, list[str]] = defaultdict(list)
        for name, (_, family) in pages.items():
            if family.leader:
                followers[family.leader].append(name)
        for name, (card, family) in pages.items():
            slots = {"index": _link_to_index(index_name), "subagents": ""}
            if leader := by_id.get(family.leader):
                title = pages[leader][0].title
                slots["leader"] = links.link(leader, f"↑ {title}", links.call_anchor(name))
            by_key: dict[str, list[str]] = defaultdict(list)
            for follower in followers[card.id]:
                its_card, its_family = pages[follower]
                slots["subagents"] += links.link(follower, f"Subagent: {its_card.title}")
                for key in set(its_family.keys):
                    by_key[key].append(follower)
            if (fresh := links.filled(held := read(name), slots, by_key)) != held:
                yield name, fresh

    def write(self, names: list[str], read: Read) -> bytes:
        rows = [listing.Row(*page) for page in _pages(names, read)]
        rows.sort(key=lambda row: row.card.time, reverse=True)
        listing.discount_copies(rows)
        listing.keep_telling_openings(rows)
        # Tool output is not worth a page at the limit.
        shares = listing.shares_of(rows, (_MOST_TEXT, _MOST_TEXT, _MOST_TEXT * 2 // 3))
        texts, shortened, cut = [], Counter[str](), Counter[str]()
        for row in rows:
            page, kept = read(row.name), []
            kinds = zip(_KINDS, listing.sections_of(page), row.sizes, shares, strict=True)
            for kind, sections, size, share in kinds:
                fitted, is_complete = listing.fitted(sections, size, share)
                kept += fitted
                if size > share:
                    (shortened if is_complete else cut)[kind] += 1
            if b"<!--link index-->" not in page:  # The first release marked no text.
                cut["text"] += 1
            texts.append(encode_text(dumps([list(each[1:]) for each in sorted(kept)])))
        # As part of the template, all this text would be copied several times.
        searched = b"[%s]" % b",".join(texts).replace(b"<", b"\\u003c")
        index = render("index.html", rows=rows, shortened=shortened, cut=cut)
        return index.replace(b"<!--texts-->", searched)


class HtmlWriter(ArchiveWriter):
    name = "html"
    extensions = (".html", ".htm")
    index = IndexPage()
    is_rendering = True

    def write(self, curt: Envelope, context: Context) -> bytes:
        conversation = curt.conversation
        title, facts = conversation.title or "Untitled", view.overall_facts(conversation)
        time = format_minute(fields.start_time(conversation))
        card = Card(conversation.id, *name_parts(conversation), title, time, facts)
        project = tally_of(context).project or project_of(fields.working_folder(conversation))
        turns = view.turns(conversation)
        return render(
            "page.html",
            card=card,
            family=links.family_of(conversation),
            project=project,
            listing=listing.listing_of(conversation),
            fields=view.overall_fields(curt),
            turns=turns,
            failures=view.failures(turns),
            left_out=_left_out(context),
            removed=view.removed(conversation, context),
        )

    def read_back(self, data: bytes) -> Archived:
        card = card_of(data)
        parts = card.day, card.slug, card.suffix
        return Archived(data, None, card.id, parts, card.id, leader=family_in(data).leader)

    def is_all_in(self, part: Archived, whole: Archived) -> bool:
        """Compare two pages without their losses and projects, which an archive's page lacks."""
        return _LEFT_OUT.sub(b"", part.data) == _LEFT_OUT.sub(b"", whole.data)


def _left_out(context: Context) -> list[str]:
    """Return the notices of losses and withheld parties, without names, which may be private."""
    notices = (
        n for n in tally_of(context).counter.notices() if n.is_loss or n.code == "partiesWithheld"
    )
    return [evolve(notice, names=()).message for notice in notices]


def _pages(names: list[str], read: Read) -> Iterator[tuple[str, Card, bytes]]:
    for name in names:
        with suppress(InputError):  # Somebody else's page.
            data = read(name)
            yield name, card_of(data), data


def _link_to_index(index_name: str | None) -> str:
    return links.link(index_name, "← All conversations") if index_name else ""


WRITER = HtmlWriter()
