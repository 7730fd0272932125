"""HTML as an output: a page for each conversation, and an index of the folder.

The index holds the text of the pages, so that it can search them from disk.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from attrs import evolve
from markupsafe import Markup

from curtmap.context import Context, tally_of
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.formats.html import links, view
from curtmap.formats.html.rendering import Card, card_of, family_in, render
from curtmap.wire.times import format_minute
from curtmap.wire.writing import dumps, encode_text
from curtmap.writing import Archived, ArchiveWriter
from curtmap_models.curt import Envelope

_LEFT_OUT = re.compile(rb'<div class="left-out">.*?</div>\n', re.DOTALL)
# Characters of text in the index. A browser loads and searches this many in about a second.
_MOST_TEXT = 30_000_000
_SECTION = re.compile(r"<!--text ([\w-]+)( aside)?-->(.*?)<!--/text-->", re.DOTALL)
_INLINE_TAG = re.compile(r"</?(?:span|a|em|strong|code|s|m\w+)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")

Read = Callable[[str], bytes]


class IndexPage:
    name = "index.html"

    def is_ours(self, data: bytes) -> bool:
        return b'<meta name="curtmap-index">' in data

    def with_links(self, page: bytes, index_name: str | None) -> bytes:
        return links.filled(page, partial(_link_to_index, index_name))

    def linked(
        self, names: list[str], read: Read, index_name: str | None
    ) -> Iterator[tuple[str, bytes]]:
        cards, families = {}, {}
        for name, card, data in _pages(names, read):
            cards[name], families[name] = card, family_in(data)
        by_id = {card.id: name for name, card in cards.items()}
        followers: dict[str, list[str]] = defaultdict(list)
        for name, family in families.items():
            followers[family.leader] += [name] * bool(family.leader)
        for name, card in cards.items():
            by_key = {key: each for each in followers[card.id] for key in families[each].keys}
            related: dict[str, Sequence[str | None]] = {
                "subagents": followers[card.id],
                "leader": [by_id.get(families[name].leader)],
            }
            content = partial(_links_in_slot, index_name, cards, related, by_key)
            yield name, links.filled(read(name), content)

    def write(self, names: list[str], read: Read) -> bytes:
        sizes = {
            name: (card, sum(len(t) for _, _, t in _sections(data)))
            for name, card, data in _pages(names, read)
        }
        share = _fair_share([size for _, size in sizes.values()])
        rows, texts, shortened, incomplete = [], [], 0, 0
        for name, (card, size) in sorted(
            sizes.items(), key=lambda row: row[1][0].time, reverse=True
        ):
            data = read(name)
            sections, is_complete = _fit_to_share(list(_sections(data)), share)
            shortened += size > share
            incomplete += not is_complete or b"<!--link index-->" not in data  # Or an older page.
            rows.append((card, links.address_of(name)))
            texts.append(dumps(sections).replace("<", "\\u003c"))
        return render(
            "index.html",
            rows=rows,
            texts=Markup(f"[{','.join(texts)}]"),
            shortened=shortened,
            incomplete=incomplete,
        )


class HtmlWriter(ArchiveWriter):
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
        parts = card.day, card.slug, card.suffix
        return Archived(data, None, card.id, parts, card.id, leader=family_in(data).leader)

    def is_all_in(self, part: Archived, whole: Archived) -> bool:
        """Compare two pages without their lists of losses, which an archive's page lacks."""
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


def _link_to_index(index_name: str | None, slot: list[str]) -> str:
    return links.link(index_name, "← All conversations") if index_name and slot == ["index"] else ""


def _links_in_slot(
    index_name: str | None,
    cards: Mapping[str, Card],
    related: Mapping[str, Sequence[str | None]],
    by_key: Mapping[str, str],
    slot: list[str],
) -> str:
    if slot[0] == "call":
        follower = next((by_key[key] for key in slot[1:] if key in by_key), None)
        return links.link(follower, "Open the subagent") if follower else ""
    prefix = "↑ " if slot[0] == "leader" else "Subagent: "
    found = (
        links.link(name, prefix + cards[name].title) for name in related.get(slot[0], ()) if name
    )
    return "".join(found) or _link_to_index(index_name, slot)


def _sections(page: bytes) -> Iterator[tuple[str, bool, str]]:
    """Yield each anchor of a page, whether it holds reasoning or tool output, and its text."""
    for anchor, aside, markup in _SECTION.findall(page.decode(errors="replace")):
        if text := " ".join(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", markup))).split()):
            yield anchor, bool(aside), text


def _fair_share(sizes: list[int]) -> int:
    """Return the most text for one conversation. Long ones get what short ones leave."""
    left = _MOST_TEXT
    for done, size in enumerate(sorted(sizes)):
        if size > (share := left // (len(sizes) - done)):
            return share
        left -= size
    return _MOST_TEXT


def _fit_to_share(
    sections: list[tuple[str, bool, str]], share: int
) -> tuple[list[list[str]], bool]:
    """Return the anchors and texts that fit the share, and whether they have every word.

    Half the share goes to whole texts, prompts and replies first. Of the rest, only new words stay.
    """
    if sum(len(text) for _, _, text in sections) <= share:
        return [[anchor, text] for anchor, _, text in sections], True
    seen: set[str] = set()
    kept, used, is_complete = {}, 0, True
    for position, (anchor, _, text) in sorted(enumerate(sections), key=lambda each: each[1][1]):
        words = dict.fromkeys(text.split())
        if used + len(text) > share // 2:
            text = " … ".join(word for word in words if word not in seen)
        is_complete &= used + len(text) <= share
        if text := text[: share - used]:
            kept[position], used = [anchor, text], used + len(text)
            seen.update(words)
    return [kept[position] for position in sorted(kept)], is_complete


WRITER = HtmlWriter()
