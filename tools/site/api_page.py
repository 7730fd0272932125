"""The API reference, from the source of the public names."""

import ast
import inspect
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from typing import get_args

import curtmap
from curtmap.batch.report import Status
from curtmap.limits import DEFAULT_MAX_SIZE
from curtmap.options import LATEST_VCON, VconVersion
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
            blocks += [f"### `{name}`", *_entry(values[name].__module__, name)]
    roles = ", ".join(f'`"{role}"`' for role in get_args(curtmap.Role))
    return page([*blocks, "## Others", f"`Role` is one of {roles}. `__version__` is a string."])


def _entry(module: str, name: str) -> Iterator[str]:
    statements = ast.parse(inspect.getsource(import_module(module))).body
    definitions = (s for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef))
    node = next(definition for definition in definitions if definition.name == name)
    if isinstance(node, ast.FunctionDef):
        yield f"```python\n{_signature(node)}\n```"
    elif node.bases:
        yield f"```python\nclass {name}({', '.join(map(ast.unparse, node.bases))})\n```"
    yield from map(prose, (ast.get_docstring(node) or "").split("\n\n"))
    if isinstance(node, ast.ClassDef) and (rows := list(_members(node.body))):
        yield table(("Member", "Type", "Default", "Meaning"), rows)


def _signature(function: ast.FunctionDef) -> str:
    arguments, returns = ast.unparse(function.args), _source(function.returns)
    line = f"def {function.name}({arguments}) -> {returns}"
    if len(line) <= _LONGEST_SIGNATURE:
        return _spelled_out(line)
    pieces, depth = [""], 0
    for piece in arguments.split(", "):
        pieces[-1] += piece
        depth += piece.count("[") - piece.count("]")
        if depth:
            pieces[-1] += ", "
        else:
            pieces.append("")
    listed = "".join(f"    {piece.replace('=', ' = ')},\n" for piece in filter(None, pieces))
    return _spelled_out(f"def {function.name}(\n{listed}) -> {returns}")


def _spelled_out(text: str) -> str:
    """The source has private aliases, and quotes what it imports late."""
    aliases = {
        "OnNotice": "Callable[[Notice], object]",
        "Status": str(Status).removeprefix("typing."),
        "Json": "Any",
        "StrPath": "str | PathLike",
        "VconVersion": str(VconVersion).removeprefix("typing."),
        "LATEST_VCON": repr(LATEST_VCON),
        "DEFAULT_MAX_SIZE": str(DEFAULT_MAX_SIZE),
        "'Executor | None'": "Executor | None",
    }
    for alias, meaning in aliases.items():
        text = text.replace(alias, meaning)
    return text


def _members(body: list[ast.stmt]) -> Iterator[tuple[str, str, str, str]]:
    for statement, following in pairwise([*body, ast.Pass()]):
        # By convention, the string after an attribute describes it.
        meaning = prose(ast.get_docstring(ast.Module([following], [])) or "")
        match statement:
            case ast.FunctionDef(name="__init__"):
                yield from _members(statement.body)
            case ast.FunctionDef(name=name) if not name.startswith("_"):
                call = "" if statement.decorator_list else "()"
                meaning = prose(ast.get_docstring(statement) or "")
                yield f"`{name}{call}`", _code(statement.returns), "", meaning
            case ast.AnnAssign(target=ast.Name(id=name)) if not name.startswith("_"):
                default = "empty" if isinstance(statement.value, ast.Call) else None
                yield (
                    f"`{name}`",
                    _code(statement.annotation),
                    default or _code(statement.value),
                    meaning,
                )
            case ast.Assign(targets=[ast.Attribute(attr=name)]):
                yield f"`{name}`", "", "", meaning


def _source(node: ast.expr | None) -> str:
    return ast.unparse(node) if node else ""


def _code(node: ast.expr | None) -> str:
    return f"`{_spelled_out(_source(node))}`" if node else ""
