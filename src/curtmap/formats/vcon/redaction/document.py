"""Make the redacted copy of a whole vCon."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import evolve

from curtmap.context import Context, take_notices, tally_of
from curtmap.conversation.naming import SHARED_SUFFIX, UUID
from curtmap.errors import InputError
from curtmap.formats.vcon.document import in_version, refuse_unsupported
from curtmap.formats.vcon.mapping import extras, from_curt, to_curt
from curtmap.formats.vcon.redaction.contents import Copier, is_only_a_role
from curtmap.formats.vcon.redaction.markers import MARKER, Markers
from curtmap.formats.vcon.versions.members import WITH_CONTENT, copied, objects
from curtmap.notices import OnNotice
from curtmap.options import LATEST_VCON, Options, validate_options
from curtmap.sharing.redact.people import stated_in
from curtmap.sharing.redact.strings import NOTICE_CODES
from curtmap.sharing.shared_copy import NEVER_SHARED, WORKING_FOLDER
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.curt import Envelope
from curtmap_models.vcon import Vcon

_UNCHANGED = ("vcon", "uuid", "extensions", "critical", "redacted_from")
# The kind of a party's value, by the name of its member. Programs add members of their own.
_KINDS = {
    "email": re.compile("mail", re.IGNORECASE),
    "phone": re.compile("^tel|phone|mobile|fax|number", re.IGNORECASE),
    "name": re.compile("^(?:|first|last|full|given|family|display|user|sur)_?name$", re.IGNORECASE),
    "address": re.compile(
        "^(?:sip|did|stir|(?:uu)?id|gmlpos|nam|lmk|loc|pc|a[3-6]|rd)$|addr|street"
    ),
}


def redact_vcon(
    vcon: Vcon,
    *,
    redact_text: Sequence[str] = (),
    allow_text: Sequence[str] = (),
    on_notice: OnNotice | None = None,
) -> Vcon:
    """Return a copy in the latest syntax, without secrets, personal values and recordings.

    The copy has a new `uuid` and `redacted_from`, and no array index changes. Names are found only
    if the vCon states them, or `redact_text` has them. `allow_text` is left in texts as it is.

    Raises UnsupportedError if the vCon has a critical extension that curtmap lacks, UsageError for
    an empty text to redact, and InputError if a model holds something that is not JSON.
    """
    context = Context(Options(keep_structure=True, redact_text=redact_text, allow_text=allow_text))
    validate_options(context.options)
    refuse_unsupported(vcon)
    result = _redacted(vcon, context)[0]
    tally_of(context).counter.send(on_notice)
    return result


def shared_vcon(
    original: object, curt: Envelope, context: Context, cwd: str | None
) -> tuple[Vcon, Envelope]:
    """Return the redacted vCon of any input, and the conversation that names its file."""
    if not isinstance(original, Vcon):
        mapping = Context(evolve(context.options, vcon_version=LATEST_VCON))
        original = from_curt.map_curt(curt, mapping)
        tally_of(context).counter.extend(take_notices(mapping))
    vcon, id_ = _redacted(original, context, cwd)
    curt = to_curt.map_vcon(vcon, Context(context.options))
    curt.conversation.id = id_
    return vcon, curt


def _redacted(vcon: Vcon, context: Context, cwd: str | None = None) -> tuple[Vcon, str]:
    """Return the copy, and the conversation id from which its uuid is derived."""
    document = copied(unstructure(in_version(vcon, LATEST_VCON, context)))
    id_ = f"{document.get('uuid')}-whole{SHARED_SUFFIX}"
    pointer = {"type": "UNSPECIFIED"}
    if UUID.fullmatch(str(document.get("uuid"))):  # Any other id may be personal.
        pointer["uuid"] = document["uuid"]
    document |= {"uuid": extras.uuid_for(id_), "redacted_from": pointer}
    context.note("redactedFields", bool(document.pop("amended_from", None)), name="amended_from")
    earlier = [e for e in objects(document, "redacted_strings") if type(e.get("ref")) is int]
    document.pop("redacted_strings", None)
    refs = [*(e["ref"] for e in earlier), *map(int, MARKER.findall(dumps(document)))]
    markers = Markers(context.options, max(refs, default=0), tally_of(context).removed)
    markers.masked(cwd or "")  # Though withheld, it tells the name of the user.
    markers.known |= {e["orig"]: "secret" for e in earlier if isinstance(e.get("orig"), str)}
    markers.known |= stated_in(document) | dict(_stated(document.get("parties"), ""))
    if isinstance(parties := document.get("parties"), list):
        document["parties"] = [_anonymous(party) for party in parties]
        context.note("partiesRedacted", sum(p != _anonymous(p) for p in parties))
    for entry in objects(document, "analysis"):
        if entry.get("vendor") == extras.EXTRAS_VENDOR:
            _withhold_private(entry, markers, context)
    _copy(document, markers, Context())  # A value can recur before it is stated.
    markers.search()
    result = _copy(document, markers, context)
    entries = [{name: e[name] for name in ("ref", "type") if name in e} for e in earlier]
    if entries or markers.entries:
        result["redacted_strings"] = entries + markers.entries
    codes = {str(kind): code for kind, code in NOTICE_CODES.items()} | {"media": "contentRedacted"}
    for kind, count in markers.counts.items():
        context.note(codes[kind], count)
    return structure(result, Vcon), id_


def _copy(document: Json, markers: Markers, context: Context) -> Json:
    copier = Copier(markers, context)
    copy: Json = {}
    for name, value in document.items():
        if name in _UNCHANGED:
            copy[name] = value
        elif name in WITH_CONTENT and isinstance(value, list):
            copy[name] = []
            for index, item in enumerate(value):
                copy_of = copier.content if isinstance(item, dict) else copier.value
                copy[name].append(copy_of(item))
                markers.locate(f"{name}[{index}]")
        else:
            member = copier.value({name: value})
            copy |= member
            markers.locate(next(iter(member)))
    return copy


def _stated(value: Json, key: str) -> Iterator[tuple[str, str]]:
    """Yield the values that identify a party, each with its kind."""
    if isinstance(value, dict | list):
        for name, member in value.items() if isinstance(value, dict) else ((key, v) for v in value):
            if name not in ("agent_meta", "agent_session"):
                yield from _stated(member, name)
    elif type(value) in (str, int) and not is_only_a_role(str(value)):
        text = re.sub("^(?:tel|sips?|mailto):", "", str(value).strip())
        kind = next((kind for kind, names in _KINDS.items() if names.search(key)), None)
        if kind and text and not MARKER.fullmatch(text):
            yield text, kind


def _anonymous(party: Json) -> Json:
    """Return what says only which part a party played."""
    if not isinstance(party, dict):
        return {}
    kept = {n: party[n] for n in ("type", "role", "agent_meta", "agent_session") if n in party}
    if isinstance(name := party.get("name"), str) and is_only_a_role(name):
        kept["name"] = name
    if meta := _anonymous(party.get("meta")):
        kept["meta"] = meta
    return kept


def _withhold_private(entry: Json, markers: Markers, context: Context) -> None:
    """Take out of curtmap's extras entry what no shared copy has."""
    body = entry.get("body")
    with suppress(InputError):
        body = loads(body) if isinstance(body, str) else body
    if not isinstance(body, dict):
        entry.pop("body", None)
        context.note("contentRedacted")
        return
    markers.known |= stated_in(body)
    pending = [body]
    while pending:
        part = pending.pop()
        for name in (*NEVER_SHARED, *WORKING_FOLDER, "vconParties"):
            withheld = part.pop(name, None)
            context.note("redactedFields", withheld is not None, name=name)
            if withheld and name in WORKING_FOLDER:
                markers.masked(dumps(withheld))
        inner = (part.get(name) for name in ("base", "envelope", "conversation", "fields"))
        pending += [*objects(part, "messages", "entries"), *(p for p in inner if type(p) is dict)]
    entry["body"] = dumps(body) if isinstance(entry["body"], str) else body
