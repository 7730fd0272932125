"""Check that a merge lost nothing. This trusts neither the pairing nor the combining."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from curtmap.archive.merge.rules import (
    ARGUMENTS,
    Age,
    Facts,
    details,
    is_count,
    is_same,
    may_discard,
)
from curtmap.conversation.additions import OTHER_VALUES
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text


def is_all_kept(side: Json, places: list[int], result: Json, age: Age, facts: Facts) -> bool:
    """Whether each value of an envelope is in the result, or may be discarded.

    `places` gives the position in the result of each of the side's messages.
    """
    conversation, merged = side["conversation"], result["conversation"]
    messages = conversation["messages"]
    if len(set(places)) != len(messages):
        return False
    # A conversation's model is that of a reply, so it is still there when another takes over.
    models = [{name: m.get(name) for name in ("model", "provider")} for m in merged["messages"]]
    return (
        has_values(details(side), [details(result)], age, facts)
        and has_values(details(conversation), [details(merged), *models], age, facts)
        and all(
            has_values(message | {"id": ""}, [merged["messages"][place] | {"id": ""}], age, facts)
            for message, place in zip(messages, places, strict=True)
        )
    )


def has_values(part: Json, keepers: list[Json], age: Age, facts: Facts) -> bool:
    """Whether each value of `part` is in one of the `keepers`, or may be discarded."""
    if any(is_same(part, keeper) for keeper in keepers[:1]):
        return True
    kept: dict[str, list[Json]] = defaultdict(list)
    for path, value in _values(keepers):
        kept[path].append(value)
    present = {_key(path, value) for path, values in kept.items() for value in values}
    return all(
        _key(path, value) in present
        or (is_count(path, value) and path in kept)
        or any(may_discard(path, value, other, age, facts) for other in (None, *kept.get(path, ())))
        for path, value in _values([part])
    )


def _values(parts: list[Json]) -> Iterator[tuple[str, Json]]:
    """Yield each string, number and flag with its path. A call's arguments are one value."""
    pending = [member for part in parts for member in part.items()]
    for path, value in pending:
        if isinstance(value, dict) and path != ARGUMENTS:
            prefix = "" if path == OTHER_VALUES else f"{path}."
            pending += [(prefix + key, member) for key, member in value.items()]
        elif isinstance(value, list) and path != ARGUMENTS:
            pending += [(path, item) for item in value]
        else:
            yield path, value


def _key(path: str, value: Json) -> Hashable:
    """Return a value's key. A text counts anywhere, and a number or flag only at its path."""
    if isinstance(value, str) or path == ARGUMENTS:
        return as_text(value)
    return path, value, isinstance(value, bool)
