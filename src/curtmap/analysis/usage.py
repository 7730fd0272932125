"""Work out each message's tokens and cost, and leave out copies from forks and resumes."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from importlib.util import find_spec
from typing import Literal, NamedTuple

from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.naming import SHARED_SUFFIX, is_positional
from curtmap.conversation.tokens import Tokens, tokens_of
from curtmap.errors import InputError, UsageError
from curtmap.outcomes import Loaded
from curtmap.wire.times import date_milliseconds, format_minute, to_datetime
from curtmap_models.curt import Conversation, Message

By = Literal["month", "day", "model", "conversation", "tool"]
_DAY = 86_400_000
_unknown_models: set[str] = set()


class Usage(NamedTuple):
    """The tokens and cost of one message."""

    identity: int
    """The same for a message and its copies."""
    lineage: int
    """The same for a message and those that the source marks as its copies."""
    is_marked_copy: bool
    keys: tuple[str | None, ...]
    """The rows that it belongs to: one, or one for each tool that it calls."""
    messages: int
    is_reply: bool
    tokens: tuple[float, ...]
    """The input, read from the cache, written to it, the output, and the total."""
    cost: float | None
    estimated_cost: float | None


class ConversationUsage(NamedTuple):
    id: str
    title: str
    usages: list[Usage]


def usage_of(loaded: Loaded, by: By = "conversation", estimate: bool = False) -> ConversationUsage:
    conversation = loaded.curt.conversation
    messages = conversation.messages
    usages = [_usage(message, conversation, by, estimate) for message in messages]
    counts = additions_of(conversation).tokens
    if counts is not None and not any(usage.tokens for usage in usages):
        # Some writers count only for the conversation as a whole.
        whole = Message(
            id=f"all of {_original_id(conversation)}",
            role="system",
            content="",
            timestamp=conversation.updated_at,
            model=conversation.model,
            tokens=counts,
        )
        # Every version of the conversation has these totals, as far as they had grown by then.
        identity = _stable_hash(whole.id, date_milliseconds(conversation.created_at))
        usage = _usage(whole, conversation, by, estimate)
        usages.append(usage._replace(messages=0, identity=identity))
    return ConversationUsage(conversation.id, conversation.title, usages)


def _usage(message: Message, conversation: Conversation, by: By, estimate: bool) -> Usage:
    tokens = tokens_of(message) if message.tokens or message.usage else None
    counts: tuple[float, ...] = ()
    estimated = None
    if tokens:
        parts = tokens.input, tokens.cache_read, tokens.cache_write, tokens.output, tokens.total
        counts = tuple(part or 0 for part in parts)
    if tokens and estimate:
        estimated = estimated_cost(tokens, message.model or conversation.model, message.timestamp)
    copied = additions_of(message).copied_from if message.extras else None
    original = copied and copied.message_id
    return Usage(
        _identity(message, conversation, counts),
        _stable_hash(original or message.id),
        bool(original),
        _keys(message, conversation, by),
        1,
        message.role == "assistant",
        counts,
        fields.amount(message.cost),
        estimated,
    )


def _identity(message: Message, conversation: Conversation, counts: tuple[float, ...]) -> int:
    time = float(message.timestamp) if abs(message.timestamp) < 1e18 else 0
    if not time:  # Ids such as `m1` recur in unrelated conversations.
        return _stable_hash(_original_id(conversation), message.id, message.content[:200])
    if not is_positional(message.id, _original_id(conversation)):
        return _stable_hash(message.id, time)
    # A fork numbers its copies afresh, so what the message holds stands in for its id.
    contents = (
        (counts, message.cost) if any(counts) else (message.content[:200], message.tool_call_id)
    )
    return _stable_hash(message.role, time, message.model, *contents)


def _original_id(conversation: Conversation) -> str:
    """Return the conversation's id, or for a shared copy the id of its original."""
    return conversation.id.removesuffix(SHARED_SUFFIX)


def _stable_hash(*parts: object) -> int:
    """Hash the parts. Unlike `hash`, the result is the same in every process."""
    data = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest())


def _keys(message: Message, conversation: Conversation, by: By) -> tuple[str | None, ...]:
    if by == "tool":
        return tuple(call.name for call in fields.tool_calls(message))
    if by in ("month", "day"):
        time = date_milliseconds(message.timestamp)
        return (None,) if time is None else _keys_of_day(time // _DAY, by)
    return (message.model if by == "model" else conversation.id,)


@lru_cache(maxsize=64)
def _keys_of_day(day: int, by: By) -> tuple[str]:
    return (format_minute(day * _DAY)[: 7 if by == "month" else 10],)


def without_copies(
    conversations: Iterable[ConversationUsage],
) -> Iterator[tuple[bool, ConversationUsage]]:
    """Yield whether each conversation is new, and its messages that were not met before.

    A marked copy counts only if its original is nowhere, so those come last.
    """
    identities: set[int] = set()
    lineages: set[int] = set()
    totals: dict[int, Usage] = {}
    ids: set[str] = set()
    marked = []
    for conversation in conversations:
        originals = [usage for usage in conversation.usages if not usage.is_marked_copy]
        # Within one conversation, equal ids and times are no sign of a copy.
        new = [
            usage if usage.messages else _growth(usage, totals)
            for usage in originals
            if usage.identity not in identities or not usage.messages
        ]
        is_met_again = conversation.id in ids and len(new) < len(originals)
        yield not is_met_again, conversation._replace(usages=new)
        ids.add(conversation.id)
        identities.update(usage.identity for usage in originals)
        lineages.update(usage.lineage for usage in originals)
        if copies := [usage for usage in conversation.usages if usage.is_marked_copy]:
            marked.append(conversation._replace(usages=copies))
    for conversation in marked:
        new = [usage for usage in conversation.usages if usage.lineage not in lineages]
        yield False, conversation._replace(usages=new)
        lineages.update(usage.lineage for usage in conversation.usages)


def _growth(totals: Usage, largest: dict[int, Usage]) -> Usage:
    """Return what a conversation's own totals add to those of its versions met before."""
    earlier = largest.get(totals.identity)
    if not (earlier and earlier.tokens and totals.tokens):
        largest[totals.identity] = totals if totals.tokens else earlier or totals
        return totals
    counts = tuple(map(max, totals.tokens, earlier.tokens))
    cost = max(totals.estimated_cost or 0, earlier.estimated_cost or 0)
    largest[totals.identity] = totals._replace(tokens=counts, estimated_cost=cost)
    return totals._replace(
        tokens=tuple(now - then for now, then in zip(counts, earlier.tokens, strict=True)),
        estimated_cost=totals.estimated_cost and cost - (earlier.estimated_cost or 0),
    )


def check_installed() -> None:
    if not find_spec("genai_prices"):
        raise UsageError(
            "--estimate needs the extra `prices`: pip install '.[prices]' in curtmap's clone, "
            "or just pip install genai-prices"
        )


def estimated_cost(tokens: Tokens, model: str | None, time: float) -> float | None:
    """Return a reply's list price in US dollars, or None if its model or counts are unknown."""
    from genai_prices import Usage, calc_price

    if not model or model in _unknown_models or (tokens.input is None and tokens.output is None):
        return None
    read, written = int(tokens.cache_read or 0), int(tokens.cache_write or 0)
    try:
        usage = Usage(
            input_tokens=int(tokens.input or 0) + read + written,  # The library counts them within.
            cache_read_tokens=read,
            cache_write_tokens=written,
            output_tokens=int(tokens.output or 0),
        )
        price = calc_price(
            usage, model.rpartition("/")[2], genai_request_timestamp=to_datetime(time)
        )
    except LookupError:
        _unknown_models.add(model)
        return None
    except (ValueError, InputError):
        return None
    return float(price.total_price)
