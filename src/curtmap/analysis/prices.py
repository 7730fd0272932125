"""Estimate what a reply cost, offline, from the list prices that come with genai-prices."""

from importlib.util import find_spec

from curtmap.conversation.tokens import Tokens
from curtmap.errors import InputError, UsageError
from curtmap.wire.times import to_datetime

_unknown_models: set[str] = set()


def check_installed() -> None:
    if not find_spec("genai_prices"):
        raise UsageError(
            "--estimate needs the extra `prices`: pip install '.[prices]' in curtmap's clone, "
            "or just pip install genai-prices"
        )


def estimated_cost(tokens: Tokens, model: str | None, time: float) -> float | None:
    """In US dollars, or None if the model or the parts of the count are unknown."""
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
