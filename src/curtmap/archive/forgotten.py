"""The markers that keep forgotten conversations out of an archive.

A marker is an empty file, `.forgotten-DIGEST-CAUSE`. Readers pass over hidden files, and git never
finds a conflict in empty ones. DIGEST stands for an id. CAUSE stands for what the user typed, or
for the id that took this one along, so that `--undo` can follow it. The names are permanent.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from curtmap.conversation.naming import FORGOTTEN_PREFIX, SHARED_SUFFIX
from curtmap.errors import UsageError
from curtmap.outputs.storage import Storage

_MARKER = re.compile(re.escape(FORGOTTEN_PREFIX) + r"([0-9a-f]{24})-([0-9a-f]{24})")


def _digest(id_: str) -> str:
    plain = id_.removesuffix(SHARED_SUFFIX).encode(errors="surrogatepass")
    return hashlib.sha256(plain).hexdigest()[:24]


class Forgotten:
    """The ids that an archive has forgotten."""

    def __init__(self, names: Iterable[str]) -> None:
        self._markers: dict[str, dict[str, str]] = {}
        """For each digest, the names of its markers by their cause."""
        for found in filter(None, map(_MARKER.fullmatch, names)):
            self._markers.setdefault(found[1], {})[found[2]] = found[0]
        self._unsaved: list[str] = []

    @classmethod
    def beside(cls, output: Path | None) -> "Forgotten":
        """Read the markers of the zip that is the output, or of the folder that holds it."""
        with suppress(OSError):  # Writing the output reports these errors.
            if output and output.suffix.lower() == ".zip":
                import zipfile

                with suppress(zipfile.BadZipFile), zipfile.ZipFile(output) as held:
                    return cls(held.namelist())
            elif output:
                return cls(os.listdir(output.parent))
        return cls(())

    def __bool__(self) -> bool:
        return bool(self._markers)

    def marker_of(self, *ids: str | None) -> str | None:
        """Return the name of a marker for any of the ids."""
        found = (self._markers.get(_digest(id_), {}) for id_ in ids if id_)
        return next((name for markers in found for name in markers.values()), None)

    def named_by(self, typed: str) -> list[str]:
        """Return the digests that were forgotten under this id, whole or as it was typed."""
        digest = _digest(typed)
        if digest in self._markers:
            return [digest]
        return [each for each, causes in self._markers.items() if digest in causes]

    def add(self, id_: str, cause: str) -> None:
        if not self.marker_of(id_):
            self._unsaved.append(f"{FORGOTTEN_PREFIX}{_digest(id_)}-{_digest(cause)}")
            self._markers[_digest(id_)] = {_digest(cause): self._unsaved[-1]}

    def save(self, storage: Storage) -> None:
        while self._unsaved:
            storage.write(self._unsaved.pop(0), b"")

    def markers_to_undo(self, ids: Iterable[str]) -> list[str]:
        """Return the markers of the ids and of all that went with them, a leader's last."""
        freed: list[str] = []
        for typed in ids:
            if not (digests := self.named_by(typed)):
                raise UsageError(
                    f"{typed!r} is not forgotten here: give the whole id, or what `forget` got"
                )
            freed += digests
        freed = list(dict.fromkeys(freed))
        for digest in freed:  # The list grows on the way.
            freed += [
                each
                for each, causes in self._markers.items()
                if digest in causes and each not in freed and causes.keys() <= set(freed)
            ]
        causes = {cause for digest in freed for cause in self._markers[digest]}
        if (causes & self._markers.keys()) - set(freed):
            raise UsageError("a subagent stays forgotten while its leader is: undo the leader")
        return [name for digest in reversed(freed) for name in self._markers[digest].values()]
