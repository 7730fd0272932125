"""Write every conversation of a corpus as ATIF, validate it with PyPI `atif`, and read it back."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from atif import Trajectory

import curtmap
from curtmap.conversation.additions import SET_ASIDE
from curtmap.wire.hooks import unstructure
from curtmap.wire.writing import digest
from curtmap_models.curt import Envelope


def check_atif(corpus: Path) -> Iterator[str]:
    seen = set()
    with tempfile.TemporaryDirectory() as scratch:
        # Even a read-only open leaves files beside a database.
        copy = shutil.copytree(corpus, Path(scratch, "corpus"), copy_function=shutil.copyfile)
        for path in sorted(copy.rglob("*")):
            for curt in _conversations(path):
                curt.conversation.extras.pop(SET_ASIDE, None)
                if (key := digest(unstructure(curt))) not in seen:
                    seen.add(key)
                    faults = _faults(curt, Path(scratch, key))
                    yield from (f"{path.relative_to(copy)}: {fault}" for fault in faults)
    if not seen:
        yield "no trajectory was written"


def _conversations(path: Path) -> Iterator[Envelope]:
    options = curtmap.Options(archived=True, transcripts=True, keep_private=True)
    with suppress(curtmap.InputError):
        yield from curtmap.read(path, options=options, on_error=lambda *_: None)


def _faults(curt: Envelope, folder: Path) -> Iterator[str]:
    folder.mkdir()
    source = folder / "source.curt"
    source.write_text(curtmap.serialize_curt(curt), "utf-8")
    curtmap.convert(source, "atif", folder)
    (file,) = folder.glob("*.json")
    try:
        Trajectory.model_validate(json.loads(file.read_bytes()))
    except ValueError as error:
        yield " ".join(str(error).split())[:200]
    if [unstructure(each) for each in curtmap.read(file)] != [unstructure(curt)]:
        yield "does not read back equal"
