"""Move conversations between formats, and learn exactly what each move cost.

The names in `__all__` and the models in `curtmap_models` are public and permanent. Every
submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from curtmap._version import __version__

# Each name is imported on first use, so that a run pays only for the formats that it meets.
_HOMES = {
    "api": ("convert", "read"),
    "batch.report": ("Item", "Report"),
    "errors": (
        "CurtmapError",
        "InputError",
        "LimitError",
        "OutputError",
        "UnsupportedError",
        "UsageError",
    ),
    "formats": ("get_converter",),
    "conversation.building": ("Imported",),
    "conversation.document": ("parse_curt", "serialize_curt"),
    "conversation.naming": ("curt_filename",),
    "formats.openclaw.document": ("parse_openclaw",),
    "formats.vcon.document": ("parse_vcon", "serialize_vcon"),
    "formats.vcon.from_curt": ("Speaker", "Turn", "curt_to_vcon"),
    "formats.vcon.parties": ("Sender",),
    "formats.vcon.to_curt": ("DialogText", "vcon_to_curt"),
    "notices": ("Notice",),
    "options": ("Options",),
    "roles": ("Role",),
}

__all__ = [
    "CurtmapError",
    "DialogText",
    "Imported",
    "InputError",
    "Item",
    "LimitError",
    "Notice",
    "Options",
    "OutputError",
    "Report",
    "Role",
    "Sender",
    "Speaker",
    "Turn",
    "UnsupportedError",
    "UsageError",
    "__version__",
    "convert",
    "curt_filename",
    "curt_to_vcon",
    "get_converter",
    "parse_curt",
    "parse_openclaw",
    "parse_vcon",
    "read",
    "serialize_curt",
    "serialize_vcon",
    "vcon_to_curt",
]

if TYPE_CHECKING:
    from curtmap.api import convert, read
    from curtmap.batch.report import Item, Report
    from curtmap.conversation.building import Imported
    from curtmap.conversation.document import parse_curt, serialize_curt
    from curtmap.conversation.naming import curt_filename
    from curtmap.errors import (
        CurtmapError,
        InputError,
        LimitError,
        OutputError,
        UnsupportedError,
        UsageError,
    )
    from curtmap.formats import get_converter
    from curtmap.formats.openclaw.document import parse_openclaw
    from curtmap.formats.vcon.document import parse_vcon, serialize_vcon
    from curtmap.formats.vcon.from_curt import Speaker, Turn, curt_to_vcon
    from curtmap.formats.vcon.parties import Sender
    from curtmap.formats.vcon.to_curt import DialogText, vcon_to_curt
    from curtmap.notices import Notice
    from curtmap.options import Options
    from curtmap.roles import Role
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
