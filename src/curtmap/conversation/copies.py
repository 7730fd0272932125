"""Recognise one message in all its copies: in forks, versions and shared copies."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from curtmap.conversation.naming import SHARED_SUFFIX, is_positional
from curtmap_models.curt import Conversation, Message


def identity_of(message: Message, conversation: Conversation, counts: tuple[float, ...]) -> int:
    """Return a hash that a message shares with its copies. `counts` are its token counts."""
    if not (time := _time_of(message)):  # Ids such as `m1` recur in unrelated conversations.
        return stable_hash(original_id(conversation), message.id, message.content[:200])
    if not is_positional(message.id, original_id(conversation)):
        # Its short form is then the hash of the id, so `short_hashes` has half as many to compare.
        return text_hash(message.id) + (hash(time) << 64)
    return identity_by_contents(message, counts)  # A fork numbers its copies afresh.


def identity_by_contents(message: Message, counts: tuple[float, ...]) -> int:
    contents = (
        counts[:4] if any(counts[:4]) else (message.content[:200], message.tool_call_id, counts)
    )
    return stable_hash(message.role, _time_of(message), message.model, *contents)


def short_hashes(identities: Iterable[int]) -> set[int]:
    """Cut each to 64 bits. Conversations that share none of these share no message."""
    return {identity % 2**64 for identity in identities}


def _time_of(message: Message) -> float:
    return float(message.timestamp) if abs(message.timestamp) < 1e18 else 0


def original_id(conversation: Conversation) -> str:
    """Return the conversation's id, or for a shared copy the id of its original."""
    return conversation.id.removesuffix(SHARED_SUFFIX)


def stable_hash(*parts: object) -> int:
    """Hash the parts. Unlike `hash`, the result is the same in every process."""
    return text_hash("\0".join(map(str, parts)))


@lru_cache(maxsize=1)  # A message's id is hashed twice in a row.
def text_hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest())
