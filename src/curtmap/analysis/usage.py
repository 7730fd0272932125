"""Work out each message's tokens and cost, and leave out copies from forks and resumes."""

import json
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple

import zstandard

from curtmap.analysis.prices import Request, estimated_cost
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.copies import (
    identity_by_contents,
    identity_of,
    original_id,
    short_hashes,
    stable_hash,
    text_hash,
)
from curtmap.conversation.tokens import tokens_of
from curtmap.outcomes import Loaded
from curtmap.wire.times import date_milliseconds
from curtmap_models.curt import Conversation, Message

# A message, one that is marked as a copy, a conversation's own totals, or a request with no turn.
Kind = Literal["turn", "copy", "total", "other"]
_SHORTEST_UNIQUE_ID = 16
_MOST_KEYS_HELD = 100_000
QUARTER_HOUR = 900_000  # No time zone has a finer offset.


class Usage(NamedTuple):
    """The tokens and cost of one message, or of one request that gave none."""

    kind: Kind
    identity: int
    """The same for a message and its copies."""
    lineage: int
    """The same for a message and those that the source marks as its copies."""
    time: float
    model: str | None
    tools: tuple[str | None, ...]
    """The name of the tool of each call."""
    is_reply: bool
    tokens: tuple[float, ...]
    """The input, read from the cache, written to it, the output, and the total."""
    cost: float | None
    estimated_cost: float | None
    unpriced_model: str | None
    """Its model, if an estimate was asked for and the model has no price."""
    times: int = 1
    """How many it is the sum of."""


class ConversationUsage(NamedTuple):
    """One conversation's usages. Its sums spare most runs the unpacking of each."""

    id: str
    title: str
    agent: str | None
    project: str | None
    span: tuple[float, float]
    """The first and the last time."""
    tokens: float
    cost: float | None
    """The totals of `sums`."""
    sums: bytes
    """What counts if no other conversation has a copy, summed without regard to tools, as JSON."""
    keys: bytes
    """A sorted array of the short hash of every identity and lineage."""
    packed: bytes
    """Every usage, as compressed JSON."""
    index_file: object = None
    """The index that it was taken from, or None."""
    is_alone: bool = False
    """Whether it is known to share no message with another conversation of that index."""

    def to_bytes(self) -> bytes:
        plain = self.id, self.title, self.agent, self.project, self.span, self.tokens, self.cost
        head = json.dumps([*plain, len(self.keys)]).encode()
        return b"%b\n%b\n%b%b" % (head, self.sums, self.keys, self.packed)

    @classmethod
    def from_bytes(
        cls, data: bytes, index_file: object = None, is_alone: bool = False
    ) -> "ConversationUsage":
        head, sums, rest = data.split(b"\n", 2)
        *plain, size = json.loads(head.decode())
        keys, packed = rest[:size], rest[size:]
        return cls._make((*plain, sums, keys, packed, index_file, is_alone))


def to_usages(data: bytes) -> list[Usage]:
    return list(map(Usage._make, json.loads(data.decode())))


def usage_of(loaded: Loaded, estimate: bool = False) -> ConversationUsage:
    conversation = loaded.curt.conversation
    usage = partial(_usage, conversation, estimate)
    usages = [usage(message, "turn") for message in conversation.messages]
    if not any(each.tokens for each in usages):  # Some writers count only for the conversation.
        for model, counts in fields.totals_by_model(conversation).items():
            id_ = f"all of {original_id(conversation)}"
            time = conversation.updated_at
            whole = Message(id=id_, role="system", content="", timestamp=time, tokens=counts)
            whole.model = model or conversation.model
            # Every version of the conversation has these totals, as far as they had grown by then.
            identity = stable_hash(id_, model, date_milliseconds(conversation.created_at))
            usages.append(usage(whole, "total")._replace(identity=identity))
    for request in fields.other_requests(conversation):
        other = usage(request, "other")
        # As a turn it would be known by its id, or where ids are positions by its time and counts.
        is_unique = len(request.id) >= _SHORTEST_UNIQUE_ID
        by_contents = identity_by_contents(request, other.tokens)
        lineage = other.lineage if is_unique else other.identity
        usages.append(other._replace(identity=by_contents, lineage=lineage))
    times = [each.time for each in usages] or [0]
    keys = [each.identity for each in usages] + [each.lineage for each in usages]
    all_count = {each.kind for each in usages} <= {"turn", "total"}
    sums = _sums(usages if all_count else _counted([usages])[0])
    return ConversationUsage(
        conversation.id,
        conversation.title,
        loaded.source_format,
        loaded.project,
        (min(times), max(times)),
        *_tokens_and_cost(sums),
        json.dumps(sums).encode(),
        array("Q", sorted(short_hashes(keys))).tobytes(),
        zstandard.compress(json.dumps(usages, check_circular=False).encode(), 1),
    )


def _tokens_and_cost(usages: list[Usage]) -> tuple[float, float | None]:
    return sum(u.tokens[-1] for u in usages if u.tokens), _sum_of_known(u.cost for u in usages)


def _sum_of_known(amounts: Iterable[float | None]) -> float | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if known else None


def _sums(usages: list[Usage]) -> list[Usage]:
    """Add up the usages that belong to the same rows, however those are chosen."""
    groups: dict[object, list[Usage]] = {}
    for u in usages:
        key = u.kind, u.time // QUARTER_HOUR, u.model, u.is_reply, u.cost is None, not u.tokens
        groups.setdefault(key, []).append(u)
    return [_sum(group) for group in groups.values()]


def _sum(group: list[Usage]) -> Usage:
    return group[0]._replace(
        tools=(),
        tokens=tuple(map(sum, zip(*(u.tokens for u in group), strict=True))),
        cost=_sum_of_known(u.cost for u in group),
        estimated_cost=_sum_of_known(u.estimated_cost for u in group),
        unpriced_model=next(filter(None, (u.unpriced_model for u in group)), None),
        times=len(group),
    )


def _usage(conversation: Conversation, estimate: bool, message: Message, kind: Kind) -> Usage:
    tokens = tokens_of(message) if message.tokens or message.usage else None
    counts: tuple[float, ...] = ()
    estimated = unpriced = None
    if tokens:
        counts = (
            tokens.input or 0,
            tokens.cache_read or 0,
            tokens.cache_write or 0,
            tokens.output or 0,
            tokens.total or 0,
        )
        model, provider = message.model or conversation.model, message.provider
        if estimate and model and (tokens.input is not None or tokens.output is not None):
            request = Request._make(counts[:4] + fields.priced_extras(message))
            estimated = estimated_cost(
                request,
                model,
                provider or conversation.provider,
                message.timestamp,
                is_sum=kind == "total",
            )
            unpriced = model if estimated is None and any(counts) else None
    has_calls = message.tool_calls or message.extras
    copied = additions_of(message).copied_from if message.extras else None
    original = copied and copied.message_id
    return Usage(
        "copy" if original else kind,
        identity_of(message, conversation, counts),
        text_hash(original or message.id),
        message.timestamp,
        message.model,
        tuple([call.name for call in fields.tool_calls(message)]) if has_calls else (),
        kind == "turn" and message.role == "assistant",
        counts,
        fields.amount(message.cost),
        estimated,
        unpriced,
    )


def without_copies(
    conversations: Iterable[ConversationUsage], needs_each: Callable[[ConversationUsage], bool]
) -> Iterator[tuple[ConversationUsage, list[Usage] | None, bool]]:
    """Yield each conversation, the usages that count in it, and whether it was met before.

    The usages are None if its `sums` can stand for them: if it shares no message with another,
    and `needs_each` does not ask for them.
    """
    listed = list(conversations)
    # An index has compared only its own rows, and two inputs can reach the same row.
    is_one_index = len({conversation.index_file for conversation in listed}) == 1
    uses = Counter(conversation.id for conversation in listed)
    shared = sharing(
        [
            b"" if is_one_index and each.is_alone and uses[each.id] == 1 else each.keys
            for each in listed
        ]
    )
    unpacked = {
        number: to_usages(zstandard.decompress(each.packed))
        for number, each in enumerate(listed)
        if number in shared or needs_each(each)
    }
    counted = dict(zip(unpacked, _counted(list(unpacked.values())), strict=True))
    met: dict[str, set[int]] = {}
    for number, conversation in enumerate(listed):
        identities = {usage.identity for usage in unpacked.get(number, ()) if usage.kind != "copy"}
        earlier = met.setdefault(conversation.id, set())
        yield conversation, counted.get(number), bool(earlier & identities)
        earlier |= identities


def total_of(conversations: Iterable[ConversationUsage]) -> tuple[float, float | None]:
    """Add up the tokens and costs alone, which is much less work than making rows."""
    totals = [
        (conversation.tokens, conversation.cost) if usages is None else _tokens_and_cost(usages)
        for conversation, usages, _ in without_copies(conversations, lambda _: False)
    ]
    cost = _sum_of_known(cost for _, cost in totals)
    return sum(tokens for tokens, _ in totals), cost and round(cost, 10)


def sharing(listed: list[bytes]) -> set[int]:
    """Given each conversation's `keys`, return the positions of those that may share a message."""
    arrays = [(number, memoryview(keys).cast("Q")) for number, keys in enumerate(listed) if keys]
    # A range of the hashes at a time, since a set of them all would be most of a run's memory.
    step = 2**64 // (sum(len(keys) for _, keys in arrays) // _MOST_KEYS_HELD + 1) + 1
    found: set[int] = set()
    for low in range(0, 2**64, step):
        parts = [(n, k[bisect_left(k, low) : bisect_left(k, low + step)]) for n, k in arrays]
        seen, shared = set[int](), set[int]()
        for _, keys in parts:
            seen_before = len(seen)
            seen.update(keys)
            if len(seen) < seen_before + len(keys):  # An earlier conversation has some of them.
                shared.update(keys)
        found.update(number for number, keys in parts if shared and not shared.isdisjoint(keys))
    return found


def _counted(listed: list[list[Usage]]) -> list[list[Usage]]:
    """Return each conversation's usages without those that do not count in it.

    Of several copies the original counts, or else the one with the most tokens. A request counts
    as other usage only if no conversation has it as a turn.
    """
    every = [usage for usages in listed for usage in usages]
    originals = {usage.lineage for usage in every if usage.kind == "turn"}
    turns = {key for u in every if u.kind in ("turn", "copy") for key in (u.identity, u.lineage)}
    best: dict[tuple[int, int], Usage] = {}
    for usages in listed:
        # Within one conversation, equal ids and times are no sign of a copy.
        repeats: Counter[int] = Counter()
        for usage in usages:
            if usage.kind == "copy" and usage.lineage in originals:
                continue
            if usage.kind == "other" and not turns.isdisjoint((usage.identity, usage.lineage)):
                continue
            group = usage.lineage if usage.kind in ("copy", "other") else usage.identity
            key = group, repeats[group]
            repeats[group] += 1
            if key not in best or usage.tokens[-1:] > best[key].tokens[-1:]:
                best[key] = usage
    counted = set(map(id, best.values()))
    return [[usage for usage in usages if id(usage) in counted] for usages in listed]
