"""Check the signed and encrypted forms against sections 6.2 and 6.3 of the draft."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from curtmap.errors import InputError
from curtmap.formats.vcon.security import forms, jose
from curtmap.formats.vcon.versions import steps
from curtmap.wire.values import Json


def layout_faults(layers: list[Json]) -> Iterator[InputError]:
    """The faults of the JWEs and JWSs around a vCon, which is the last of the layers."""
    for layer, inner in pairwise(layers):
        is_encrypted = forms.is_encrypted(layer)
        name = "recipients" if is_encrypted else "signatures"
        if not isinstance(layer.get(name), list) or not layer[name]:
            reason = "expected an array of one or more, as in the general JSON serialization"
            yield InputError(reason, path=f"$.{name}")
        if is_encrypted:
            yield from _encryption_faults(layer, inner)
        entries = layer.get(name, layer)
        for index, entry in enumerate(entries if isinstance(entries, list) else [entries]):
            path = "$" if entry is layer else f"$.{name}[{index}]"
            try:
                headers = [jose.protected_header(layer if is_encrypted else entry)]
                headers += [layer.get("unprotected", {})] if is_encrypted else []
                headers.append(entry.get("header", {}))
                jose.merged_headers(*headers)
            except (AttributeError, ValueError):
                yield InputError("the headers cannot be read, or contradict each other", path=path)
                continue
            reasons = [*_header_faults(headers, layers[-1])]
            reasons += [] if is_encrypted else _signature_faults(entry)
            yield from (InputError(reason, path=path) for reason in reasons)


def _encryption_faults(layer: Json, inner: Json) -> Iterator[InputError]:
    if not forms.is_signed(inner):
        yield InputError("a vCon must be signed before it is encrypted", path="$.ciphertext")
    shared = layer.get("unprotected")
    if not isinstance(shared, dict) or not isinstance(shared.get("cty"), str):
        yield InputError("expected an object with cty", path="$.unprotected")


def _header_faults(headers: list[Json], vcon: Json) -> Iterator[str]:
    uuid = str(vcon.get("uuid")).lower()
    if any(str(header.get("uuid", uuid)).lower() != uuid for header in headers):
        yield "the uuid in a header differs from the vCon's"
    # Earlier drafts asked for such repeats.
    is_older = steps.is_before(vcon.get("vcon"), "0.5.0")
    if not is_older and max(Counter(n for h in headers for n in h).values(), default=0) > 1:
        yield "a parameter must not be in more than one header"


def _signature_faults(entry: Json) -> Iterator[str]:
    header = entry.get("header", {})
    if not header.get("x5c") and not header.get("x5u"):
        yield "expected x5c or x5u in header"
    if "x5u" in header and not str(header["x5u"]).lower().startswith("https://"):
        yield "expected an https URL in x5u"
    if "protected" in entry and not jose.protected_header(entry):
        yield "an empty protected header must be left out"
