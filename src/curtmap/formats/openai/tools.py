"""Tools' names, arguments and definitions, as fine-tuning accepts them."""

import re
from collections.abc import Iterable

from curtmap.context import Context
from curtmap.wire.reading import decoded
from curtmap.wire.values import MAX_DEPTH, Json

MOST_TOOLS = 128
_LONGEST_NAME = 64
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_NO_PARAMETERS = {"type": "object", "properties": {}}
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_LEVELS_AROUND_ARGUMENTS = 6


def valid_names(tools: Iterable[str], context: Context) -> dict[str, str]:
    """Give each tool a valid name. Different tools stay different, and a valid name stays."""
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
    """Return the arguments as an object. Anything else, such as a patch, becomes its `input`."""
    if arguments is None or arguments == "":
        return {}
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        arguments = decoded(arguments, MAX_DEPTH - _LEVELS_AROUND_ARGUMENTS)
    if isinstance(arguments, dict):
        return arguments
    context.note("argumentsWrapped")
    return {"input": arguments}


def definitions(names: dict[str, str], given: list[Json], context: Context) -> list[Json]:
    """Return the given definitions, and a stub for each called tool that has none.

    `names` has the valid name of each tool that is called.
    """
    own: dict[str, Json] = {}
    for tool in given:
        function = _function_of(tool)
        name = function and names.get(function["name"], function["name"])
        if name and name not in own and _NAME.fullmatch(name):
            own[name] = function | {"name": name}
        else:
            context.note("extrasDropped", name="tools")
    called = set(names.values())
    for name in [name for name in own if name not in called][MOST_TOOLS - len(called) :]:
        context.note("extrasDropped", name="tools")
        del own[name]
    stubs = [
        {"name": name, "parameters": _NO_PARAMETERS} for name in names.values() if name not in own
    ]
    context.note("toolsMadeUp", len(stubs))
    return [{"type": "function", "function": function} for function in (*own.values(), *stubs)]


def _function_of(tool: Json) -> Json:
    """Return the function in an OpenAI or Anthropic definition. A built-in tool has none."""
    function = tool.get("function", tool) if isinstance(tool, dict) else None
    if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
        return None
    parameters = function.get("parameters") or function.get("input_schema") or _NO_PARAMETERS
    if not isinstance(parameters, dict) or function.get("type") not in (None, "function", "custom"):
        return None
    optional = {"description": str, "strict": bool}
    kept = {key: function[key] for key in optional if isinstance(function.get(key), optional[key])}
    return {"name": function["name"], **kept, "parameters": parameters}
