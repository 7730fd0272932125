"""Work out each message's tokens and cost, and leave out copies from forks and resumes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import blake2b
from typing import Literal, NamedTuple

from curtmap.analysis.prices import Request, estimated_cost
from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.naming import SHARED_SUFFIX, is_positional
from curtmap.conversation.tokens import tokens_of
from curtmap.outcomes import Loaded
from curtmap.wire.times import date_milliseconds
from curtmap_models.curt import Conversation, Message

# A message, one that is marked as a copy, a conversation's own totals, or a request with no turn.
Kind = Literal["turn", "copy", "total", "other"]
_SHORTEST_UNIQUE_ID = 16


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


class ConversationUsage(NamedTuple):
    id: str
    title: str
    usages: list[Usage]
    agent: str | None = None
    project: str | None = None
    is_met_again: bool = False
    """Whether an earlier input holds the same conversation."""


def usage_of(loaded: Loaded, estimate: bool = False) -> ConversationUsage:
    conversation = loaded.curt.conversation
    usage = partial(_usage, conversation=conversation, estimate=estimate)
    usages = [usage(message, "turn") for message in conversation.messages]
    if not any(each.tokens for each in usages):  # Some writers count only for the conversation.
        for model, counts in fields.totals_by_model(conversation).items():
            id_ = f"all of {_original_id(conversation)}"
            time = conversation.updated_at
            whole = Message(id=id_, role="system", content="", timestamp=time, tokens=counts)
            whole.model = model or conversation.model
            # Every version of the conversation has these totals, as far as they had grown by then.
            identity = _stable_hash(id_, model, date_milliseconds(conversation.created_at))
            usages.append(usage(whole, "total")._replace(identity=identity))
    for request in fields.other_requests(conversation):
        other = usage(request, "other")
        # As a turn it would be known by its id, or where ids are positions by its time and counts.
        is_unique = len(request.id) >= _SHORTEST_UNIQUE_ID
        by_contents = _by_contents(request, other.tokens)
        lineage = other.lineage if is_unique else other.identity
        usages.append(other._replace(identity=by_contents, lineage=lineage))
    return ConversationUsage(
        conversation.id, conversation.title, usages, loaded.source_format, loaded.project
    )


def _usage(message: Message, kind: Kind, conversation: Conversation, estimate: bool) -> Usage:
    tokens = tokens_of(message) if message.tokens or message.usage else None
    counts: tuple[float, ...] = ()
    estimated = unpriced = None
    if tokens:
        parts = tokens.input, tokens.cache_read, tokens.cache_write, tokens.output, tokens.total
        counts = tuple(part or 0 for part in parts)
        model, provider = message.model or conversation.model, message.provider
        if estimate and model and (tokens.input is not None or tokens.output is not None):
            request = Request(*counts[:4], *fields.priced_extras(message))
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
        _identity(message, conversation, counts),
        _stable_hash(original or message.id),
        message.timestamp,
        message.model,
        tuple(call.name for call in fields.tool_calls(message)) if has_calls else (),
        kind == "turn" and message.role == "assistant",
        counts,
        fields.amount(message.cost),
        estimated,
        unpriced,
    )


def _identity(message: Message, conversation: Conversation, counts: tuple[float, ...]) -> int:
    if not (time := _time_of(message)):  # Ids such as `m1` recur in unrelated conversations.
        return _stable_hash(_original_id(conversation), message.id, message.content[:200])
    if not is_positional(message.id, _original_id(conversation)):
        return _stable_hash(message.id, time)
    return _by_contents(message, counts)  # A fork numbers its copies afresh.


def _by_contents(message: Message, counts: tuple[float, ...]) -> int:
    contents = (
        counts[:4] if any(counts[:4]) else (message.content[:200], message.tool_call_id, counts)
    )
    return _stable_hash(message.role, _time_of(message), message.model, *contents)


def _time_of(message: Message) -> float:
    return float(message.timestamp) if abs(message.timestamp) < 1e18 else 0


def _original_id(conversation: Conversation) -> str:
    """Return the conversation's id, or for a shared copy the id of its original."""
    return conversation.id.removesuffix(SHARED_SUFFIX)


def _stable_hash(*parts: object) -> int:
    """Hash the parts. Unlike `hash`, the result is the same in every process."""
    data = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest())


def without_copies(conversations: Iterable[ConversationUsage]) -> Iterator[ConversationUsage]:
    """Yield each conversation with only the usages that count in it.

    Of several copies the original counts, or else the one with the most tokens. A request counts
    as other usage only if no conversation has it as a turn.
    """
    listed = list(conversations)
    every = [usage for conversation in listed for usage in conversation.usages]
    originals = {usage.lineage for usage in every if usage.kind == "turn"}
    turns = {key for u in every if u.kind in ("turn", "copy") for key in (u.identity, u.lineage)}
    best: dict[tuple[int, int], Usage] = {}
    for conversation in listed:
        # Within one conversation, equal ids and times are no sign of a copy.
        repeats: Counter[int] = Counter()
        for usage in conversation.usages:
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
    met: dict[str, set[int]] = {}
    for conversation in listed:
        identities = {usage.identity for usage in conversation.usages if usage.kind != "copy"}
        earlier = met.setdefault(conversation.id, set())
        yield conversation._replace(
            usages=[usage for usage in conversation.usages if id(usage) in counted],
            is_met_again=not earlier.isdisjoint(identities),
        )
        earlier |= identities
