"""Tools' names, arguments and definitions, as fine-tuning accepts them."""

import re
from collections.abc import Iterable
from contextlib import suppress

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.wire.reading import loads
from curtmap.wire.values import MAX_DEPTH, Json

_LONGEST_NAME = 64
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_LEVELS_AROUND_ARGUMENTS = 6


def valid_names(tools: Iterable[str], context: Context) -> dict[str, str]:
    """A valid name for each tool. Different tools stay different, and a valid name stays."""
    names = {tool: _NOT_IN_A_NAME.sub("_", tool)[:_LONGEST_NAME] or "unnamed" for tool in tools}
    taken = {tool for tool, name in names.items() if tool == name}
    for tool, stem in names.items():
        if tool != stem:
            number = 1
            while names[tool] in taken:
                number += 1
                suffix = f"_{number}"
                names[tool] = stem[: _LONGEST_NAME - len(suffix)] + suffix
            taken.add(names[tool])
            context.note("toolsRenamed")
    return names


def as_object(arguments: Json, context: Context) -> dict[str, Json]:
    """The arguments as a JSON object. Anything else, such as a patch, becomes its `input`."""
    if arguments is None or arguments == "":
        return {}
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        with suppress(InputError):
            arguments = loads(arguments, max_depth=MAX_DEPTH - _LEVELS_AROUND_ARGUMENTS)
    if isinstance(arguments, dict):
        return arguments
    context.note("argumentsWrapped")
    return {"input": arguments}


def stub_definition(name: str) -> Json:
    parameters = {"type": "object", "properties": {}}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}
