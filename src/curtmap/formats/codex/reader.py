"""Codex CLI as an input: its home, any folder of rollout files, or one such file.

Other programs' stores show the same signs, so the models are imported only for a true match.
"""

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.formats.codex import folders, rollouts
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.interfaces import Found


class CodexReader:
    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            return _in_store(entry, context) if folders.is_store(entry) else None
        if entry.is_forced or rollouts.is_rollout(entry):
            return _threads([entry.file], entry.file.folder, context)
        return None

    def make_converter(self) -> BaseConverter:
        from curtmap.formats.codex.messages import CodexImporter

        return CodexImporter().make_converter()


def _in_store(folder: Folder, context: Context) -> Found:
    files = []
    for entry in folders.contents(folder, context):
        if isinstance(entry, File) and rollouts.parse_name(entry.name):
            files.append(entry)
        else:
            yield entry
    yield from _threads(files, folder, context)


def _threads(files: list[File], folder: Folder | None, context: Context) -> Found:
    from curtmap.formats.codex.sources import sources

    return sources(files, folder, context)


READER = CodexReader()
