"""The formats whose specimens have a module to themselves, in `formats/`.

Each has `CASE`, for test_markers.py, and `SEEDS`, the bytes of whole files for fuzzing.
"""

from importlib import import_module
from pathlib import Path

MODULES = {
    path.stem.replace("_", "-"): import_module(f"tests.fates.formats.{path.stem}")
    for path in sorted(Path(__file__).with_name("formats").glob("*.py"))
}
