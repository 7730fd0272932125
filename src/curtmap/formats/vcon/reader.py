"""vCon as an input."""

from collections.abc import Iterator

from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.spoke import Attached, Reader, Unit
from curtmap.formats.vcon import forms, to_curt
from curtmap.formats.vcon.document import vcon_from_json
from curtmap.inputs.probe import Probe
from curtmap.options import Options
from curtmap.wire.codec import Json
from curtmap_models.curt import Envelope


class VconReader(Reader):
    name = "vcon"
    suffixes = (".vcon", ".vcon.json")
    signs = ('"vcon"', '"parties"')

    def make_converter(self) -> BaseConverter:
        return to_curt.make_converter()

    def claims_value(self, value: Json) -> bool:
        return forms.is_vcon(value)

    def read_value(
        self, value: Json, attached: Attached, options: Options, context: Context
    ) -> Envelope:
        return to_curt.vcon_to_curt(
            vcon_from_json(value, options.max_size, context),
            roles=options.roles,
            transcripts=options.transcripts,
            keep_private=options.keep_private,
            converter=self.converter(options),
            on_notice=lambda notice: context._counter.extend([notice]),
        )

    def faults(self, value: Json) -> list[InputError]:
        from curtmap.formats.vcon.validation import faults  # The validator is slow to import.

        return faults(value)

    def claims_file(self, probe: Probe) -> bool:
        # In a folder, a file that begins so is far more likely to be somebody's access token.
        is_ours = probe.named or probe.file.name.lower().endswith(".vcon")
        return is_ours and forms.is_compact_form(probe.text)

    def file_units(self, probe: Probe, options: Options) -> Iterator[Unit] | None:
        forms.refuse_compact_form(probe.text)
        return None


READER = VconReader()
