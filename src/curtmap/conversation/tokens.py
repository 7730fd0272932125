"""The token counts of a message, whichever way its writer spelled them."""

from typing import Self

from attrs import frozen

from curtmap.conversation.fields import (
    TOKEN_PARTS,
    amount,
    are_own_counts,
    count_of,
    first_number,
    token_total,
    total,
)
from curtmap.wire.values import Json
from curtmap_models.curt import Message

__all__ = ["Tokens", "count_of", "tokens_of"]

# The writers that use these names count the cached tokens within the input as well.
_CACHE_READ_WITHIN_INPUT = (
    "cachedTokens",
    "cachedInputTokens",
    "cached_tokens",
    "cached_input_tokens",
)
_CACHE_WRITE_WITHIN_INPUT = (
    "cacheWriteInputTokens",
    "cache_write_input_tokens",
    "cache_write_tokens",
)
_REASONING = (
    "reasoningTokens",
    "reasoningOutputTokens",
    "reasoning_tokens",
    "reasoning_output_tokens",
)
# OpenAI puts the cached and reasoning counts in these objects.
_DETAILS = (
    "prompt_tokens_details",
    "input_tokens_details",
    "completion_tokens_details",
    "output_tokens_details",
)


@frozen(kw_only=True)
class Tokens:
    """The token counts of one message. A count that the file does not give is None."""

    input: float | None = None
    """The prompt's tokens, without those read from or written to the cache."""
    output: float | None = None
    """The reply's tokens, as the file gives them."""
    cache_read: float | None = None
    """The prompt's tokens that were read from the cache."""
    cache_write: float | None = None
    """The prompt's tokens that were written to the cache."""
    reasoning: float | None = None
    """The tokens spent on reasoning. Most writers count them within `output` too."""
    total: float | None = None
    """The total that the file states, or else the sum of the input, output and cache counts."""

    @classmethod
    def from_counts(
        cls,
        input: float | None,
        output: float | None,
        cache_read: float | None = None,
        cache_write: float | None = None,
        *,
        input_includes_cache: bool,
    ) -> Self:
        """Take a provider's counts. If its input includes the cached tokens, they are subtracted.

        Raises nothing.
        """
        if input is not None and input_includes_cache:
            input = max(input - ((cache_read or 0) + (cache_write or 0)), 0)
        return cls(
            input=input,
            output=output,
            cache_read=cache_read,
            cache_write=cache_write,
            total=total((input, output, cache_read, cache_write)),
        )

    def to_json(self) -> dict[str, float] | None:
        """Return the input, output and cache counts as a message's `tokens`. None if it has none.

        Raises nothing.
        """
        counts = {
            "input": self.input,
            "output": self.output,
            "cacheRead": self.cache_read,
            "cacheWrite": self.cache_write,
        }
        return {name: count for name, count in counts.items() if count is not None} or None


def tokens_of(message: Message) -> Tokens | None:
    """Return the counts in a message's `tokens`, or else in its `usage`. None if it has none.

    Raises nothing.
    """
    without_total = None
    for counts in (message.tokens, message.usage):
        if counts and (tokens := _read(counts)).total is not None:
            return tokens
        if counts and not without_total and tokens != Tokens():
            without_total = tokens
    return without_total


def _read(counts: Json) -> Tokens:
    if are_own_counts(counts):
        return Tokens(
            input=counts.get("input"),
            output=counts.get("output"),
            cache_read=counts.get("cacheRead"),
            cache_write=counts.get("cacheWrite"),
            total=sum(counts.values()),
        )
    places = [counts, *(counts[name] for name in _DETAILS if isinstance(counts.get(name), dict))]
    prompt, output, cache_read, cache_write = [
        amount(first_number(counts, names)) for names in TOKEN_PARTS
    ]
    within_input: float = 0
    if cache_read is None:
        cache_read = _first_count(places, _CACHE_READ_WITHIN_INPUT)
        within_input += cache_read or 0
    if cache_write is None:
        cache_write = _first_count(places, _CACHE_WRITE_WITHIN_INPUT)
        within_input += cache_write or 0
    # An input that is smaller than the cached tokens cannot include them.
    if prompt is not None and prompt >= within_input:
        prompt -= within_input
    return Tokens(
        input=prompt,
        output=output,
        cache_read=cache_read,
        cache_write=cache_write,
        reasoning=_first_count(places, _REASONING),
        total=token_total(counts),
    )


def _first_count(places: list[Json], names: tuple[str, ...]) -> float | None:
    for place in places:
        if (count := amount(first_number(place, names))) is not None:
            return count
    return None
