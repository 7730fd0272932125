"""vCon as an input."""

from collections.abc import Callable
from functools import partial

from cattrs import BaseConverter

from curtmap.context import Context, tally_of
from curtmap.errors import InputError
from curtmap.formats.vcon.document import vcon_from_json
from curtmap.formats.vcon.mapping import to_curt
from curtmap.formats.vcon.security import forms
from curtmap.formats.vcon.serializing import vcon_bytes
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import ReadConversation, Source
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.vcon import Vcon


class VconReader(ValueReader):
    comes_in_bulk = False

    def make_converter(self) -> BaseConverter:
        return to_curt.make_converter()

    def matches(self, value: Json) -> bool:
        return forms.is_vcon(value)

    def find(self, entry: Probe | Folder, context: Context) -> None:
        # In a folder, a file that begins as a compact JWS is more likely an access token.
        if isinstance(entry, Probe) and (entry.named or entry.file.name.lower().endswith(".vcon")):
            forms.refuse_compact_form(entry.text)

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        return _source


def _source(label: str, value: Json) -> Source:
    held = [value]  # Loading empties it, so that the value does not outlive the model.
    return Source(label, partial(_load, held), validate=partial(_faults, held))


def load_given_vcon(vcon: Vcon, context: Context) -> list[ReadConversation]:
    """Read a caller's model as its file would be read, which leaves the model as it is."""
    return _load([loads(vcon_bytes(vcon))], context)


def _load(held: list[Json], context: Context) -> list[ReadConversation]:
    vcon = vcon_from_json(held.pop(), context)[0]
    notices = tally_of(context).counter.notices()
    return [ReadConversation(to_curt.map_vcon(vcon, context), (), vcon, notices)]


def _faults(held: list[Json], context: Context, any_version: bool) -> list[InputError]:
    from curtmap.formats.vcon.security.layout import layout_faults
    from curtmap.formats.vcon.versions.validation import faults  # The validator is slow to import.

    layers = forms.peel(held[0], context)[0]
    return [*layout_faults(layers), *faults(layers[-1], any_version=any_version)]


READER = VconReader()
