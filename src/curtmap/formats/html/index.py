"""The index of a folder of pages, which holds their text so that it can search them from disk."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from markupsafe import Markup

from curtmap.errors import InputError
from curtmap.formats.html import links
from curtmap.formats.html.rendering import Card, card_of, family_in, render
from curtmap.wire.writing import dumps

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
            sections, is_complete = _within(list(_sections(data)), share)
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
    """Each anchor of a page, whether it is reasoning or a tool's, and the text there."""
    for anchor, aside, markup in _SECTION.findall(page.decode(errors="replace")):
        if text := " ".join(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", markup))).split()):
            yield anchor, bool(aside), text


def _fair_share(sizes: list[int]) -> int:
    """How much text a conversation may have. What the short ones do not need goes to the long."""
    left = _MOST_TEXT
    for done, size in enumerate(sorted(sizes)):
        if size > (share := left // (len(sizes) - done)):
            return share
        left -= size
    return _MOST_TEXT


def _within(sections: list[tuple[str, bool, str]], share: int) -> tuple[list[list[str]], bool]:
    """The anchors and texts that fit the share, and whether every word is among them.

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
