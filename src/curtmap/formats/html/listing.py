"""The rows of the index, and the text of the pages that it searches."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.naming import is_positional
from curtmap.formats.html.rendering import Card, meta_in, unescaped
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation, Message

# The kinds of text, in the order in which they get room in the index.
PROMPTS, REPLIES, ASIDES = range(3)
_SHORTEST_UNIQUE_ID = 16
_SPEAKER = re.compile(rb'<p class="speaker"><bdi>(?!(?:User|Assistant|System|Tool)\b)([^<]+)')
_ID = re.compile(rb' id="([\w-]+)"')
_INLINE_TAG = re.compile(r"</?(?:span|a|em|strong|code|s|m\w+)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_AMOUNT = re.compile(r"([\d,]+) (message|token)s?|cost ([\d.]+)")


class Section(NamedTuple):
    position: int
    anchor: str
    markup: bytes

    @property
    def words(self) -> list[str]:
        text = self.markup.decode(errors="replace")
        return unescaped(_TAG.sub(" ", _INLINE_TAG.sub("", text))).split()

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Row:
    """What the index shows of a page. That of an earlier release has no agent or project."""

    def __init__(self, name: str, card: Card, page: bytes) -> None:
        self.name, self.card, self.month = name, card, card.time[:7]
        project = meta_in(page, b"curtmap-project")
        self.agent, self.project = "", project if isinstance(project, str) else ""
        self.age: tuple[bool, str, float] = False, card.time, 0
        self.requests: list[tuple[str, float, float]] = []
        match meta_in(page, b"curtmap-listing"):
            case [str(agent), bool(is_fork), int(end) | float(end), list(requests)]:
                self.agent, self.age = agent, (is_fork, card.time, end)
                self.requests = list(_well_formed(requests))
        self.amounts: dict[str, float] = {"message": 0, "token": 0, "cost": 0}
        self.models = []
        for fact in card.facts.split(" · "):
            if found := _AMOUNT.fullmatch(fact):
                number = fields.count_of((found[1] or found[3]).replace(",", ""))
                self.amounts[found[2] or "cost"] = number or 0
            else:
                self.models.append(fact)
        self.has_copies = False
        sections = sections_of(page)
        self.sizes = [sum(len(each.text) for each in kind) for kind in sections[:ASIDES]]
        self.sizes.append(sum(len(each.markup) for each in sections[ASIDES]))  # A cheap bound.
        texts = (each.text for kind in sections for each in kind if each.position % 2)
        self.opening = next(filter(None, texts), "")[:160]


def _well_formed(requests: list[Json]) -> Iterator[tuple[str, float, float]]:
    for request in requests:
        match request:
            case [str(key), tokens, cost]:
                yield key, fields.amount(tokens) or 0, fields.amount(cost) or 0


def listing_of(conversation: Conversation) -> list[Json]:
    """Return what a page tells the index beyond its card."""
    requests, is_fork = [], False
    for message in (*conversation.messages, *fields.other_requests(conversation)):
        tokens, cost = fields.message_tokens(message) or 0, fields.amount(message.cost) or 0
        if tokens or cost:
            copied = additions_of(message).copied_from if message.extras else None
            is_fork |= bool(copied)
            id_ = (copied and copied.message_id) or message.id
            requests.append([_key(id_, tokens, message, conversation), tokens, cost])
    return [fields.source_format(conversation) or "", is_fork, conversation.updated_at, requests]


def _key(id_: str, tokens: float, message: Message, conversation: Conversation) -> str:
    """Return a digest that a request shares with its copies, even if a fork numbers them afresh."""
    is_unique = len(id_) >= _SHORTEST_UNIQUE_ID and not is_positional(id_, conversation.id)
    known_by = id_ if is_unique else (message.timestamp or conversation.id, message.model)
    return hashlib.blake2b(ascii((known_by, tokens)).encode(), digest_size=6).hexdigest()


def discount_copies(rows: list[Row]) -> None:
    """Leave each request's tokens and cost only in the row that had it first."""
    seen: set[str] = set()
    for row in sorted(rows, key=lambda row: row.age):
        for key, tokens, cost in row.requests:
            if key in seen:
                row.amounts["token"] -= tokens
                row.amounts["cost"] -= cost
                row.has_copies = True
        seen.update(key for key, _, _ in row.requests)


def keep_telling_openings(rows: list[Row]) -> None:
    """Keep the opening words only of the rows whose titles do not tell them apart."""
    titles = Counter(row.card.title for row in rows)
    for row in rows:
        is_vague = titles[row.card.title] > 1 or row.card.title == "Untitled"
        row.opening = f"{row.card.suffix} · {row.opening}".rstrip(" ·") if is_vague else ""


def sections_of(page: bytes) -> list[list[Section]]:
    """Return a page's sections of each kind. Speakers' names, at even positions, are prompts."""
    kinds: list[list[Section]] = [[], [], []]
    speakers, position = set(), 1
    for article in page.split(b'<article class="')[1:]:
        head, *parts = article.split(b"<!--text ")
        if (name := _SPEAKER.search(head)) and name[1] not in speakers and (at := _ID.search(head)):
            speakers.add(name[1])
            kinds[PROMPTS].append(Section(position - 1, at[1].decode(), name[1]))
        spoken = PROMPTS if head.startswith(b"user") else REPLIES
        for part in parts:
            label, _, markup = part[: part.find(b"<!--/text-->")].partition(b"-->")
            anchor, _, aside = label.decode(errors="replace").partition(" ")
            if aside or markup != b"\n":  # Most replies are only a call.
                kinds[ASIDES if aside else spoken].append(Section(position, anchor, markup))
            position += 2
    # Reasoning and calls, whose anchors have a hyphen, get room before tool output.
    kinds[ASIDES].sort(key=lambda section: "-" not in section.anchor)
    return kinds


def shares_of(rows: list[Row], rooms: Iterable[int]) -> list[int]:
    """Return the most text of each kind for one row. `rooms` limit a kind with those before it."""
    shares, used = [], 0
    for kind, room in enumerate(rooms):
        sizes = [row.sizes[kind] for row in rows]
        shares.append(_fair_share(sizes, max(room - used, 0)))
        used += sum(min(size, shares[-1]) for size in sizes)
    return shares


def _fair_share(sizes: list[int], room: int) -> int:
    """Return the most text for one conversation. Long ones get what short ones leave."""
    left = room
    for done, size in enumerate(sorted(sizes)):
        if size > (share := left // (len(sizes) - done)):
            return share
        left -= size
    return room


def fitted(
    sections: list[Section], size: int, share: int
) -> tuple[list[tuple[int, str, str]], bool]:
    """Return the positions, anchors and texts that fit the share, and whether they have every word.

    If not all fit, a quarter of the share goes to whole texts. Of the rest, only new words stay.
    """
    seen: set[str] = set()
    kept, used = [], 0
    for section in sections:
        words = section.words
        text = " ".join(words)
        if size > share:
            if used + len(text) > share // 4:
                text = "…".join(filterfalse(seen.__contains__, dict.fromkeys(words)))
            seen.update(words)
        if part := text[: share - used]:
            kept.append((section.position, section.anchor, part))
        if (used := used + len(text)) > share:
            return kept, False
    return kept, True
