"""Estimate what a request cost, offline, from the list prices that come with genai-prices.

The library finds a model's prices. Its own sum takes far longer than reading a reply does, so the
few products are made here.
"""

import re
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from curtmap.errors import InputError, UsageError
from curtmap.wire.times import to_datetime

# Ollama names a model with its size or another tag, as in `qwen3:8b`.
_LOCAL_TAG = re.compile(r":(latest|[\w.-]*\d[bm]\b[\w.-]*|q\d\w*)$", re.IGNORECASE)
_LOCAL_PROVIDERS = ("ollama", "lmstudio", "llamacpp", "vllm")
_MILLION = 1_000_000


class Request(NamedTuple):
    """What a provider charges for. `cache_write` includes the tokens that are kept for an hour."""

    input: float
    cache_read: float
    cache_write: float
    output: float
    cache_write_1h: float = 0
    web_searches: float = 0


def check_installed() -> None:
    if not find_spec("genai_prices"):
        raise UsageError(
            "--estimate needs the extra `prices`: pip install '.[prices]' in curtmap's clone, "
            "or just pip install genai-prices"
        )


def estimated_cost(
    request: Request, model: str, provider: str | None, time: float, *, is_sum: bool = False
) -> float | None:
    """Return the list price in US dollars, or None if the model has none.

    A long prompt can cost more for each token. If `is_sum` says that the counts are those of many
    requests, their lengths are unknown, and the base price is taken.
    """
    if model.endswith(":free"):
        return 0.0
    if not (known := _model_named(model, provider)):
        return None
    try:
        prices = vars(known.get_prices(to_datetime(time)))
    except InputError:
        return None
    prompt = 0 if is_sum else request.input + request.cache_read + request.cache_write

    def rate(name: str, otherwise: float = 0) -> float:
        if (price := prices.get(name)) is None:
            return otherwise
        passed = [tier.price for tier in getattr(price, "tiers", ()) if prompt > tier.start]
        return float(passed[-1] if passed else getattr(price, "base", price))

    plain = rate("input_mtok")
    written = rate("cache_write_mtok", plain)
    for_an_hour = min(request.cache_write_1h, request.cache_write)
    by_tokens = (
        request.input * plain
        + request.cache_read * rate("cache_read_mtok", plain)
        + (request.cache_write - for_an_hour) * written
        + for_an_hour * rate("cache_write_1h_mtok", written)
        + request.output * rate("output_mtok")
    )
    by_count = request.web_searches * rate("web_searches_kcount") + rate("requests_kcount")
    return by_tokens / _MILLION + by_count / 1000


@cache
def _model_named(model: str, provider: str | None) -> Any:
    from genai_prices import Usage, calc_price

    served_by = re.sub(r"[\W_]", "", provider or "").lower(), model.partition("/")[0]
    if _LOCAL_TAG.search(model) or not set(served_by).isdisjoint(_LOCAL_PROVIDERS):
        return None
    name = model.removeprefix("openrouter/")
    ways = [(name.rpartition("/")[2], None), (name, "aws")]
    if "/" in name:  # OpenRouter's list lacks Anthropic's prices for an hour's cache and searches.
        ways.insert(name.startswith("anthropic/"), (name, "openrouter"))
    for reference, seller in ways:
        try:
            return calc_price(Usage(), reference, provider_id=seller).model
        except LookupError:
            continue
    return None
