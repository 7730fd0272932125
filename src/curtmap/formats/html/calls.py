"""What a page shows of a tool call's arguments."""

from collections.abc import Iterator

from markupsafe import Markup, escape

from curtmap.formats.html import code
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text

_LONGEST_GIST = 100
_EDIT_NAMES = [
    ("old_string", "new_string"),
    ("oldText", "newText"),
    ("old_str", "new_str"),
    ("old_text", "new_text"),
]


def gist(arguments: Json) -> str:
    values = arguments.values() if isinstance(arguments, dict) else [arguments]
    texts = (
        " ".join(map(str, v)) if isinstance(v, list) and str in map(type, v) else v for v in values
    )
    first = next((text for text in texts if isinstance(text, str)), "")
    return " ".join(code.without_terminal_codes(first)[:_LONGEST_GIST].split())


def shown_arguments(arguments: Json, name: str = "") -> Iterator[tuple[str, Markup]]:
    """Yield each argument's name and HTML. A text with line breaks is not shown as JSON."""
    if isinstance(arguments, dict) and (not name or _has_lines(arguments)):
        edit = _edit_names(arguments)
        for key, value in arguments.items():
            if key not in edit:
                yield from shown_arguments(value, f"{name}.{key}" if name else key or '""')
        if edit:
            yield f"{name} edit".lstrip(), code.diff(*(arguments[key] for key in edit))
    elif isinstance(arguments, list) and _has_lines(arguments):
        for index, value in enumerate(arguments):
            yield from shown_arguments(value, f"{name}[{index}]")
    elif isinstance(arguments, str) and ("\n" in arguments or not name):
        is_patch = arguments.startswith(("*** Begin Patch", "--- ", "diff --git"))
        yield name, code.block(code.without_terminal_codes(arguments), "diff" * is_patch)
    elif name or arguments is not None:
        text = as_text(arguments)
        yield name, Markup(f"<code>{escape(code.without_terminal_codes(text))}</code>")


def _edit_names(arguments: dict[str, Json]) -> tuple[str, ...]:
    """Return the names of the old and the new text, if the arguments are those of an edit."""
    for old, new in _EDIT_NAMES:
        if isinstance(arguments.get(old), str) and isinstance(arguments.get(new), str):
            return old, new
    return ()


def _has_lines(value: Json) -> bool:
    """Whether a value holds a text of several lines, or an edit."""
    if isinstance(value, dict):
        return any(old in value for old, _ in _EDIT_NAMES) or any(map(_has_lines, value.values()))
    if isinstance(value, list):
        return any(map(_has_lines, value))
    return isinstance(value, str) and "\n" in value
