"""Tools' definitions, as fine-tuning accepts them."""

import re

from curtmap.context import Context
from curtmap.wire.values import Json

MOST_TOOLS = 128
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_NO_PARAMETERS = {"type": "object", "properties": {}}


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
