"""The token counts in a reply's usage, which is mostly the provider's own object."""

from curtmap.conversation import fields
from curtmap.conversation.fields import first_number
from curtmap.wire.values import Json

# The first name sums a tool loop. OpenAI's, Ollama's and llama.cpp's cover only its last call.
_INPUT = ("input_tokens", "prompt_tokens", "prompt_eval_count", "prompt_n")
_OUTPUT = ("output_tokens", "completion_tokens", "eval_count", "predicted_n")
_DETAILS = ("prompt_tokens_details", "input_tokens_details")
_CACHE = {
    "cacheRead": ("cached_tokens", "cache_read_input_tokens", "prompt_cache_hit_tokens", "cache_n"),
    "cacheWrite": ("cache_write_tokens", "cache_creation_input_tokens"),
}


def tokens_in(usage: dict[str, Json]) -> dict[str, float]:
    """The counts as .curt has them, where `input` leaves out the cached tokens."""
    places = [*(usage[name] for name in _DETAILS if isinstance(usage.get(name), dict)), usage]
    cache = {
        name: count
        for name, spellings in _CACHE.items()
        if (count := next(filter(None, (amount(place, spellings) for place in places)), None))
    }
    prompt, cached = amount(usage, _INPUT), sum(cache.values())
    if prompt is not None and prompt >= cached and _input_includes_cache(usage):
        prompt -= cached
    counts = {"input": prompt, "output": amount(usage, _OUTPUT)}
    return {name: count for name, count in counts.items() if count is not None} | cache


def amount(members: dict[str, Json], names: tuple[str, ...]) -> float | None:
    return fields.amount(first_number(members, names))


def _input_includes_cache(usage: dict[str, Json]) -> bool:
    """Anthropic and llama.cpp count the cache apart, unless their counts were converted."""
    if "prompt_tokens" in usage:
        return True
    is_anthropic = "cache_read_input_tokens" in usage or "cache_creation_input_tokens" in usage
    return "input_tokens" in usage and not is_anthropic
