"""Estimate what a request cost, offline, from the list prices that come with genai-prices.

The library finds a model's prices. Its own sum takes far longer than reading a reply does, so the
few products are made here.
"""

import re
from functools import cache
from importlib.util import find_spec
from math import inf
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


class _Rates(NamedTuple):
    """The prices for the members of a `Request`, and for the request itself."""

    longer_than: float
    """They hold for a prompt with more tokens than this."""
    input: float
    cache_read: float
    cache_write: float
    cache_write_1h: float
    output: float
    web_searches: float
    request: float


# By the `id` of a price list, which cannot be hashed. The list is held, so that its `id` lasts.
_RATES: dict[int, tuple[object, list[_Rates]]] = {}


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
        prices = known.get_prices(to_datetime(time))
    except InputError:
        return None
    if id(prices) not in _RATES:
        _RATES[id(prices)] = prices, _tiers_of(vars(prices))
    given, read, written, output, for_an_hour, searches = request
    prompt, for_an_hour = 0 if is_sum else given + read + written, min(for_an_hour, written)
    for rates in _RATES[id(prices)][1]:
        if prompt > rates.longer_than:
            break
    by_tokens = (
        given * rates.input
        + read * rates.cache_read
        + (written - for_an_hour) * rates.cache_write
        + for_an_hour * rates.cache_write_1h
        + output * rates.output
    )
    return by_tokens / _MILLION + (searches * rates.web_searches + rates.request) / 1000


def _tiers_of(prices: dict[str, Any]) -> list[_Rates]:
    """Return the rates for each length of prompt, the longest first."""
    starts = {tier.start for price in prices.values() for tier in getattr(price, "tiers", ())}
    return [_rates_past(start, prices) for start in sorted({-inf, *starts}, reverse=True)]


def _rates_past(start: float, prices: dict[str, Any]) -> _Rates:
    def rate(name: str, otherwise: float = 0) -> float:
        if (price := prices.get(name)) is None:
            return otherwise
        passed = [tier.price for tier in getattr(price, "tiers", ()) if start >= tier.start]
        return float(passed[-1] if passed else getattr(price, "base", price))

    plain = rate("input_mtok")
    written = rate("cache_write_mtok", plain)
    return _Rates(
        longer_than=start,
        input=plain,
        cache_read=rate("cache_read_mtok", plain),
        cache_write=written,
        cache_write_1h=rate("cache_write_1h_mtok", written),
        output=rate("output_mtok"),
        web_searches=rate("web_searches_kcount"),
        request=rate("requests_kcount"),
    )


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
