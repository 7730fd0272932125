"""The paths at which two JSON values differ."""

from collections.abc import Iterator

from curtmap.wire.values import Json


def differences(before: Json, after: Json, path: str) -> Iterator[str]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            if key in before and key in after:
                yield from differences(before[key], after[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: {'lost' if key in before else 'added'}"
    elif isinstance(before, list) and isinstance(after, list):
        yield from _item_differences(before, after, path)
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield f"{path}: changed"


def _item_differences(before: list[Json], after: list[Json], path: str) -> Iterator[str]:
    """Match items by id, so that one lost message does not make all later ones differ."""
    kept = 0
    for index, item in enumerate(before):
        some_are_lost = len(before) - index > len(after) - kept
        if kept == len(after) or (some_are_lost and _id_of(item) != _id_of(after[kept])):
            yield f"{path}[{index}]: lost"
        else:
            yield from differences(item, after[kept], f"{path}[{index}]")
            kept += 1
    yield from (f"{path}[{index}]: added" for index in range(kept, len(after)))


def _id_of(item: Json) -> Json:
    return item.get("id") if isinstance(item, dict) else None


def is_within(part: Json, whole: Json) -> bool:
    """Whether `whole` has all of `part`, and at most more members and more items at the end."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and is_within(part[key], whole[key]) for key in part)
    if isinstance(part, list) and isinstance(whole, list):
        return part == whole or (len(part) <= len(whole) and all(map(is_within, part, whole)))
    return bool(part == whole)
