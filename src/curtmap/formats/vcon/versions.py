"""Put a whole vCon in another syntax version, and validate one."""

import re

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon import upgrade
from curtmap.formats.vcon.document import refuse_unsupported
from curtmap.formats.vcon.members import copied
from curtmap.notices import OnNotice
from curtmap.options import LATEST_VCON, Options, VconVersion
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap_models.vcon import Vcon

_REQUIRED = re.compile(r"'(\w+)' is a (required property|dependency of)")


def upgrade_vcon(
    vcon: Vcon, *, vcon_version: VconVersion = LATEST_VCON, on_notice: OnNotice | None = None
) -> Vcon:
    """Return a copy of a vCon in the latest syntax, or in `vcon_version`. Nothing is left out.

    What the draft requires and the vCon implies is filled in. What cannot be known is named in
    the notice `parametersMissing`. A valid vCon of the latest syntax comes back equal.

    Raises UsageError for another `vcon_version`, UnsupportedError if the vCon has a critical
    extension that curtmap lacks, and InputError if a model holds something that is not JSON.
    """
    context = Context(Options(vcon_version=vcon_version))
    context.options._check()
    refuse_unsupported(vcon)
    result = in_version(vcon, vcon_version, context)
    context._counter.send(on_notice)
    return result


def validate_vcon(vcon: Vcon, *, any_version: bool = False) -> list[InputError]:
    """Return the faults of a vCon, as `serialize_vcon` would write it. A valid one has none.

    With `any_version`, a vCon of an older syntax is judged as it would be once upgraded.

    Raises InputError only if a model holds something that is not JSON. Faults are not raised.
    """
    from curtmap.formats.vcon.validation import faults  # The validator is slow to import.

    document = copied(unstructure(vcon))
    upgrade.respell_for_its_version(document)
    return faults(document, any_version=any_version)


def in_version(vcon: Vcon, version: VconVersion, context: Context) -> Vcon:
    """Do the work of `upgrade_vcon`."""
    from curtmap.formats.vcon import mending, validation  # The validator is slow to import.

    document = copied(unstructure(vcon))
    stated = document.get("vcon")
    if stated not in (None, upgrade.latest()) or validation.faults(document):
        mending.bring_to_latest(document, context)
        # Older syntaxes need no list of extensions, so there it is only made for the check.
        is_latest = version == upgrade.latest()
        checked = document if is_latest else dict(document)
        mending.declare_extensions(checked, context if is_latest else Context())
        for fault in validation.faults(checked):
            context.note("parametersMissing", name=_parameter(fault))
    _step_down(document, version, context)
    if document.get("vcon") != stated:
        context.note("parametersFilled" if stated is None else "parametersUpgraded", name="vcon")
    return _model(document)


def in_older_version(vcon: Vcon, version: VconVersion, context: Context) -> Vcon:
    """As `in_version`, for a vCon that curtmap made in the latest syntax. It skips the checks."""
    document = copied(unstructure(vcon))
    _step_down(document, version, context)
    return _model(document)


def _step_down(document: Json, version: str, context: Context) -> None:
    """The models have the latest names in every version; writing them gives the older ones."""
    for step in reversed(upgrade.steps_after(version)):
        if step.undo_restructure:
            step.undo_restructure(document, context)
        document["vcon"] = version


def _model(document: Json) -> Vcon:
    first = {name: document[name] for name in ("vcon", "uuid") if name in document}
    return structure(first | document, Vcon)


def _parameter(fault: InputError) -> str:
    """The name of the parameter that a fault is about, such as `dialog.content_hash`."""
    from curtmap.formats.vcon.rules import label_of

    required = _REQUIRED.match(fault.reason)
    return label_of(f"{fault.path}.{required[1]}" if required else fault.path)
