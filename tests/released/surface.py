"""The public surface as lines of words. `python -m tests.released.surface` prints it."""

import inspect
import pkgutil
from importlib import import_module

import attrs
import click

import curtmap
import curtmap_models
from curtmap.cli.commands import curtmap as command_line


def parameters(function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{position}:"
        yield f"{place}{parameter.name}{'' if parameter.default is parameter.empty else '?'}"


def members(value):
    if inspect.isfunction(value):
        return list(parameters(value))
    if not inspect.isclass(value):
        return []
    names = [
        name for name in dir(value) if not name.startswith("_") and not hasattr(Exception, name)
    ]
    return names if attrs.has(value) else [*names, *(base.__name__ for base in value.__bases__)]


def surface():
    found = {f"curtmap.{name}": members(getattr(curtmap, name)) for name in curtmap.__all__}
    found["curtmap.JsonReader"] = list(parameters(curtmap.JsonReader))  # Its methods are ours.
    context = click.Context(command_line)
    for name in command_line.list_commands(context):
        command = command_line.get_command(context, name)
        found[f"command {name}"] = [flag for p in command.params for flag in p.opts]
    for module in pkgutil.iter_modules(curtmap_models.__path__):
        classes = inspect.getmembers(import_module(f"curtmap_models.{module.name}"), attrs.has)
        found |= {
            f"{module.name}.{name}": members(model)
            for name, model in classes
            if inspect.isclass(model)
        }
    return found


if __name__ == "__main__":
    for name, words in surface().items():
        print(f"{name}: {' '.join(words)}")
