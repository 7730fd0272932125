"""The API reference, from the source of the public names."""

import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import griffe

import curtmap
from tools.site.markup import page, prose, table

_INTRODUCTION = """\
Import all of these from `curtmap`. They are permanent, as are the models in `curtmap_models`,
whose attributes the schema pages list. Every submodule of `curtmap` is private.

The library prints nothing, changes no process-wide state and starts no process unless `jobs` asks
for one. The [recipes](recipes.md) show it in use."""
_LONGEST_SIGNATURE = 80


def api_page() -> str:
    values = {name: getattr(curtmap, name) for name in curtmap.__all__}
    classes = {name: value for name, value in values.items() if inspect.isclass(value)}
    errors = [name for name, value in classes.items() if issubclass(value, Exception)]
    sections = {
        "Functions": [name for name, value in values.items() if inspect.isfunction(value)],
        "Classes": [name for name in classes if name not in errors],
        "Errors": errors,
    }
    blocks = ["# API reference", _INTRODUCTION]
    for heading, names in sections.items():
        blocks.append(f"## {heading}")
        for name in names:
            blocks += [f"### `{name}`", *_entry(values[name], name)]
    roles = ", ".join(f'`"{role}"`' for role in get_args(curtmap.Role))
    return page([*blocks, "## Others", f"`Role` is one of {roles}. `__version__` is a string."])


def _entry(value: Any, name: str) -> Iterator[str]:
    path = Path(inspect.getfile(value))
    item = griffe.visit(value.__module__, path, path.read_text("utf-8"))[value.__name__]
    if item.is_function:
        yield f"```python\n{_signature(item)}\n```"
    elif item.bases:
        yield f"```python\nclass {name}({', '.join(map(str, item.bases))})\n```"
    yield from map(prose, _docstring(item).split("\n\n"))
    members = [m for m in item.members.values() if not m.name.startswith("_")]
    if item.is_class and members:
        yield table(("Member", "Type", "Default", "Meaning"), map(_row, members))


def _signature(function: griffe.Function) -> str:
    parameters = []
    for parameter in function.parameters:
        if parameter.kind is griffe.ParameterKind.keyword_only and "*" not in parameters:
            parameters.append("*")
        default = f" = {_source(parameter.default, function)}" if parameter.default else ""
        parameters.append(f"{parameter.name}: {_source(parameter.annotation, function)}{default}")
    start, end = f"def {function.name}(", f") -> {_source(function.returns, function)}"
    line = start + ", ".join(parameters) + end
    lines = [start, *(f"    {parameter}," for parameter in parameters), end]
    return line if len(line) <= _LONGEST_SIGNATURE else "\n".join(lines)


def _row(member: Any) -> tuple[str, ...]:
    if member.is_function:
        cells = [f"{member.name}()", _source(member.returns, member), ""]
    else:
        default = member.value if member.annotation else None
        cells = [member.name, _source(member.annotation, member), _source(default, member)]
    name, annotation, default = (f"`{cell}`" if cell else "" for cell in cells)
    is_call = isinstance(getattr(member, "value", None), griffe.ExprCall)
    return name, annotation, "empty" if default and is_call else default, prose(_docstring(member))


def _docstring(item: griffe.Object) -> str:
    return item.docstring.value if item.docstring else ""


def _source(expression: griffe.Expr | str | None, owner: griffe.Object) -> str:
    """An annotation or a default, with the private aliases and constants in it spelled out."""
    if not isinstance(expression, griffe.Expr):
        return expression or ""
    namespace, text = vars(sys.modules[owner.module.path]), ""
    for piece in expression.iterate(flat=True):
        name = str(piece)
        # `Line` is public too, as a part of `curtmap_models`.
        is_private = name in namespace and name not in (*curtmap.__all__, "Line")
        if is_private and getattr(namespace[name], "__name__", None) != name:
            name = re.sub(r"\b[a-z_][\w.]*\.", "", inspect.formatannotation(namespace[name]))
        text += name
    return text
