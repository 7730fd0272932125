"""Typed attrs models of the formats that curtmap knows, one module each."""

from attrs import AttrsInstance, fields


def _compact_repr(model: AttrsInstance) -> str:
    """Most members are absent. Compiling a repr for each class is a third of an import, too."""
    values = {f.name: getattr(model, f.name) for f in fields(type(model)) if f.repr}
    values["extras"] = values["extras"] or None
    shown = (f"{name}={value!r}" for name, value in values.items() if value is not None)
    return f"{type(model).__name__}({', '.join(shown)})"
