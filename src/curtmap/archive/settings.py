"""All that decides a result besides its source: the options, the keys and the installed code."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import asdict, evolve

import curtmap
from curtmap import registry
from curtmap.inputs.disk import state_of
from curtmap.options import Options


def is_repeatable(options: Options) -> bool:
    """A caller's functions may change, a selection must read all, and trust can expire."""
    return not (
        options.converters or options.steps or options.sessions or options.sample or options.trust
    )


def settings_of(options: Options) -> object:
    """Return a value whose `repr` changes if the same source could give another result."""
    keys = [options.sign_key, options.cert, options.decrypt_key, *options.encrypt_to]
    # A reinstall can keep the version number.
    files = [curtmap.__file__, *filter(None, keys), *sorted(_plug_in_files())]
    return asdict(evolve(options, passphrase=None)), curtmap.__version__, list(map(_state, files))


def _state(file: str | os.PathLike[str]) -> object:
    with suppress(OSError, ValueError):
        return os.fspath(file), state_of(file, os.stat(file))
    return None


def _plug_in_files() -> set[Path]:
    """Return the files of each plug-in's distribution and packages."""
    if not (formats := registry.plug_ins()):
        return set()
    from importlib.metadata import entry_points

    places = [place for f in formats for place in (f.reader, f.writer) if place]
    installed: set[Path] = set()
    for point in entry_points(group=registry.ENTRY_POINT):
        places.append(point.value)
        listed = point.dist and point.dist.files
        installed.update(Path(file.locate()) for file in listed or () if file.suffix != ".pyc")
    roots: set[Path] = set()
    for name in {place.partition(":")[0].partition(".")[0] for place in places}:
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None)
        own = {Path(path) for path in getattr(module, "__path__", [file] if file else [])}
        roots |= own
        if file and Path(file) not in installed:  # An editable install lists none of its code.
            roots.update(code for path in own for code in _code_in(path.parent))
    return installed.union(*map(_files_in, roots))


def _code_in(folder: Path) -> list[Path]:
    """Return the modules and packages that can be imported from a folder."""
    return [*folder.glob("*.py"), *(file.parent for file in folder.glob("*/__init__.py"))]


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, inner, names in os.walk(path):
        inner[:] = [name for name in inner if name != "__pycache__" and name[0] != "."]
        yield from (Path(folder, name) for name in names if name[0] != ".")
