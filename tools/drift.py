"""Compare our vCon schema with one that the working group publishes.

Objects are paired by where they are in a vCon, so the names of definitions do not matter.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.schemas import SCHEMAS, Schema, alternatives, load, objects_below

# Differences that we keep, and why. Properties that are marked `deprecated` or `x-extension` in
# our schema are deliberate too, as long as the official one lacks them.
DELIBERATE = {
    "attachments[].session: required in some cases in theirs, not in ours": (
        "We state the same rule, that one of the two is needed, on `dialog`."
    ),
}


def differences(ours: Schema, theirs: Schema) -> list[str]:
    found = []
    ours_version, theirs_version = (sorted(_values(s, "vcon")) for s in (ours, theirs))
    if ours_version != theirs_version:
        found.append(f"syntax version: {theirs_version} in theirs, {ours_version} in ours")
    pairs, seen = [("", ours, theirs)], set()
    for prefix, our_object, their_object in pairs:
        if (key := (id(our_object), id(their_object))) in seen:
            continue
        seen.add(key)
        our_members, their_members = our_object["properties"], their_object["properties"]
        for name in their_members | our_members:
            path = prefix + name
            if name not in our_members or name not in their_members or _is_aside(our_members[name]):
                found += _presence(path, our_members.get(name), their_members.get(name))
                continue
            our_facts, their_facts = (
                _facts(ours, our_object, name),
                _facts(theirs, their_object, name),
            )
            found += _compared(path, our_facts, their_facts)
            if path != "vcon":
                found += _token_changes(path, our_object, their_object, name)
            ours_below = list(objects_below(ours, our_members[name], path))[:1]
            for where, _, their_inner in objects_below(theirs, their_members[name], path):
                pairs += [(f"{where}.", our_inner, their_inner) for *_, our_inner in ours_below]
    return found


def _is_aside(member: Schema) -> bool:
    return bool(member.get("deprecated") or member.get("x-extension"))


def _presence(path: str, ours: Schema | None, theirs: Schema | None) -> list[str]:
    if theirs is not None:
        return [f"{path}: added in theirs" + (" (outside the core in ours)" if ours else "")]
    return [] if ours and _is_aside(ours) else [f"{path}: removed in theirs"]


def _facts(schema: Schema, owner: Schema, name: str) -> dict[str, Any]:
    is_required = name in owner.get("required", ())
    return {
        "type": _shape(schema, [owner["properties"][name]]),
        "required": is_required,
        "required in some cases": is_required or name in _required_by_rules(owner),
        "a closed list": "enum" in owner["properties"][name],
    }


def _compared(path: str, ours: dict[str, Any], theirs: dict[str, Any]) -> Iterator[str]:
    if ours["type"] != theirs["type"]:
        yield f"{path}: retyped: {theirs['type']} in theirs, {ours['type']} in ours"
    changed = [fact for fact in ours if fact != "type" and ours[fact] != theirs[fact]]
    for fact in changed:
        if not (fact == "required in some cases" and "required" in changed):
            has, lacks = ("theirs", "ours") if theirs[fact] else ("ours", "theirs")
            yield f"{path}: {fact} in {has}, not in {lacks}"


def _shape(schema: Schema, nodes: list[Schema]) -> str:
    """One spelling of a type, however its unions are arranged."""
    kinds, items = set(), []
    for _, choice in (found for node in nodes for found in alternatives(schema, node)):
        types = choice.get("type", "any")
        for kind in types if isinstance(types, list) else [types]:
            items += [choice.get("items", {})] if kind == "array" else []
            kinds.add(f"{kind}:{choice['format']}" if "format" in choice else kind)
    kinds -= {"array", "integer"} if "number" in kinds else {"array"}
    return " | ".join(sorted(kinds) + ([f"[{_shape(schema, items)}]"] if items else []))


def _rules(node: Schema, keywords: tuple[str, ...]) -> Iterator[Schema]:
    """An object's definition, and the rules about the same object that these keywords reach."""
    yield node
    for keyword in keywords:
        inner = node.get(keyword, [])
        for rule in inner if isinstance(inner, list) else [inner]:
            yield from _rules(rule, keywords)


def _required_by_rules(owner: Schema) -> set[str]:
    rules = list(_rules(owner, ("allOf", "anyOf", "oneOf", "then", "else")))
    lists = [rule.get("required", []) for rule in rules]
    for rule in rules:
        lists += (rule.get("dependencies", {}) | rule.get("dependentRequired", {})).values()
    return {name for names in lists if isinstance(names, list) for name in names}


def _values(owner: Schema, name: str) -> set[str]:
    """The tokens that the schema allows for a property, or that its rules mention."""
    rules = _rules(owner, ("allOf", "anyOf", "oneOf", "if", "then", "else"))
    members = [rule.get("properties", {}).get(name, {}) for rule in rules]
    return {token for m in members for token in m.get("enum", [m.get("const")]) if token}


def _token_changes(path: str, ours: Schema, theirs: Schema, name: str) -> Iterator[str]:
    """An open list is in the draft's prose, and so in our `examples`, but not in their schema."""
    our_tokens, their_tokens = _values(ours, name), _values(theirs, name)
    known = our_tokens | set(ours["properties"][name].get("examples", ()))
    is_closed = "enum" in theirs["properties"][name]
    if added := their_tokens - known:
        yield f"{path}: tokens added in theirs: {', '.join(sorted(added))}"
    if removed := (known if is_closed else our_tokens) - their_tokens:
        yield f"{path}: tokens removed in theirs: {', '.join(sorted(removed))}"


def undecided(official: Path) -> list[str]:
    found = differences(load(SCHEMAS / "vcon.schema.json"), load(official))
    return [line for line in found if line not in DELIBERATE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("official", type=Path)
    path = parser.parse_args().official
    try:
        found = undecided(path)
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"{path} cannot be read as a JSON Schema of a vCon: {error!r}")
    print("\n".join(found) or "No drift.")
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main()
