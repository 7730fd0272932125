"""Look into a vCon's JSON, in which any member may be missing or of the wrong type."""

from collections.abc import Iterable, Iterator

from curtmap.wire.times import parse_date
from curtmap.wire.values import Json

WITH_CONTENT = ("dialog", "attachments", "analysis")


def numbered(owner: Json, name: str) -> list[tuple[int, Json]]:
    """The objects in an array, each with its index."""
    items = owner.get(name)
    if not isinstance(items, list):
        return []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def objects(owner: Json, *names: str) -> list[Json]:
    """The objects in some arrays."""
    return [item for name in names for _, item in numbered(owner, name)]


def indices(value: Json) -> list[int]:
    """The distinct indices in a value that is one index, or arrays of them."""
    return list(dict.fromkeys(_flattened(value)))


def _flattened(value: Json) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item)


def time_of(date: Json) -> int | None:
    return parse_date(date) if isinstance(date, str) else None


def earliest(dates: Iterable[Json]) -> str | None:
    """The earliest of the values that are dates, as it is written."""
    timed = [(time, date) for date in dates if (time := time_of(date)) is not None]
    return min(timed)[1] if timed else None


def copied(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: copied(member) for name, member in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value
