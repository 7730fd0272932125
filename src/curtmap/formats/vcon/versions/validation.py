"""Check a vCon against draft -05: by the schema, and by the rules that a schema cannot state."""

import json
import re
from collections.abc import Iterator

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon.versions import members, mending, steps
from curtmap.formats.vcon.versions.members import copied, numbered
from curtmap.wire.values import Json
from curtmap.wire.writing import describe

# A file that was valid when curtmap wrote it stays valid, however many versions follow.
_OLDEST_VALID_VERSION = "0.5.0"
# The parameters whose values are a closed list, unless an extension adds to it.
_CLOSED_LISTS = (
    *("events.type", "sessions.sessions.type", "dialog.type", "dialog.disposition"),
    *("dialog.encoding", "attachments.encoding", "analysis.encoding"),
)
_MEDIATYPE = re.compile(r"[\w!#$&^.+-]+/[\w!#$&^.+-]+\s*(;.*)?", re.ASCII | re.DOTALL)
_HTTPS_URL = re.compile(r"https://[^\s/?#]+\S*", re.IGNORECASE)
_VERSION = re.compile(r"\d{1,4}(\.\d{1,4}){1,2}", re.ASCII)
_DID = re.compile(r"did:[a-z0-9]+:[\w.%:-]*[\w.-]([/?#]\S*)?|.*__REDACTED_REF_\d.*", re.ASCII)
_REQUIRED = re.compile(r"'(\w+)' is a (required property|dependency of)")
_FORMATS = FormatChecker(["uuid"])


@_FORMATS.checks("date-time")
def _is_date(value: object) -> bool:
    return not isinstance(value, str) or members.is_date(value)


def faults(document: Json, *, any_version: bool = False) -> list[InputError]:
    """Everything in an unsigned vCon's JSON that breaks a rule.

    With `any_version`, a vCon of an older syntax is judged as it would be once upgraded.
    """
    stated = document.get("vcon")
    is_older = steps.is_before(stated, _OLDEST_VALID_VERSION) and _VERSION.fullmatch(stated)
    if is_older and not any_version:
        reason = f"this is syntax {stated}, not {steps.latest()}; "
        return [InputError(reason + "--any-version judges it as once upgraded", path="$.vcon")]
    document = _in_latest_syntax(document, any_version)
    validator = Draft202012Validator(members.vcon_schema(), format_checker=_FORMATS)
    found = [*map(_schema_fault, validator.iter_errors(document))]
    extensions = document.get("extensions")
    extensions = extensions if isinstance(extensions, list) else []
    for member in members.walk(document):
        if "x-indexes" in member.rule:
            found += _index_faults(document, member.value, member.rule["x-indexes"], member.path)
        if member.is_core:
            found += _value_faults(member, extensions)
        elif not extensions:
            reason = "expected only core parameters, since extensions lists nothing"
            found.append(InputError(reason, path=member.owner_path, found=describe(member.name)))
    for index, dialog in numbered(document, "dialog"):
        if not _has_shape_of(dialog.get("session_id"), dialog.get("parties")):
            reason = "expected one object, or an array with an item for each of parties"
            found.append(InputError(reason, path=f"$.dialog[{index}].session_id"))
    return [*found, *_channel_faults(document), *_undeclared_critical(document)]


def parameter_of(fault: InputError) -> str:
    """The name of the parameter that a fault is about, such as `dialog.content_hash`."""
    required = _REQUIRED.match(fault.reason)
    return members.label_of(f"{fault.path}.{required[1]}" if required else fault.path)


def _in_latest_syntax(document: Json, any_version: bool) -> Json:
    """Return a copy in the latest syntax, or the document itself if it is judged as it is."""
    stated = document.get("vcon")
    if stated == steps.latest():
        return document
    is_known = any(stated == step.version for step in steps.STEPS)
    if is_known and not steps.is_before(stated, _OLDEST_VALID_VERSION):
        document = copied(document) | {"vcon": steps.latest()}
        for step in steps.steps_after(stated):
            steps.respell(document, step)
            if step.restructure:
                step.restructure(document, True, Context())
    elif any_version:
        document = copied(document)
        mending.bring_to_latest(document, Context())
        mending.declare_extensions(document, Context())
    return document


def _schema_fault(error: ValidationError) -> InputError:
    """Reword the validator's message, which quotes whole values that can be private or huge."""
    keyword, rule = str(error.validator), error.validator_value
    if keyword in ("required", "dependentRequired"):
        return InputError(error.message, path=error.json_path)
    if list(error.absolute_path) == ["vcon"] and keyword == "const":
        reason = f"expected {json.dumps(rule)} (--any-version judges a file as once upgraded)"
        return InputError(reason, path=error.json_path, found=describe(error.instance))
    reason = {
        "type": f"expected type {rule}",
        "const": f"expected {json.dumps(rule)}",
        "format": f"expected a valid {rule}",
        "minimum": f"expected at least {rule}",
        "maximum": f"expected at most {rule}",
        "minItems": f"expected at least {rule} item",
        "not": "not allowed here",
    }.get(keyword, "has none of the allowed types")
    is_secret = "redacted_strings" in error.absolute_path
    found = "" if keyword == "not" or is_secret else describe(error.instance)
    return InputError(reason, path=error.json_path, found=found)


def _index_faults(document: Json, value: Json, array: str, path: str) -> Iterator[InputError]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _index_faults(document, item, array, f"{path}[{index}]")
    elif type(value) in (int, float):
        length = len(document[array]) if isinstance(document.get(array), list) else 0
        if value >= length:
            reason = f"index out of range: {array} has {length} items"
            yield InputError(reason, path=path, found=describe(value))
        elif array == "analysis" and path.startswith(f"$.analysis[{value}]"):
            yield InputError("an analysis cannot refer to itself", path=path)


def _value_faults(member: members.Member, extensions: list[Json]) -> Iterator[InputError]:
    """Check one value. A URL or a body is not quoted, since it may hold a token or private text."""
    name, value = member.name, member.value
    if name == "content_hash":
        hashes = value if isinstance(value, list) else [value]
        if not hashes or any(isinstance(one, str) and not members.is_hash(one) for one in hashes):
            reason = "expected a lower-case algorithm, a hyphen and its whole digest in base64url"
            yield InputError(reason, path=member.path)
    elif not isinstance(value, str):
        return
    elif name == "url" and not _HTTPS_URL.fullmatch(value):
        yield InputError("expected an https URL", path=member.path)
    elif name == "did" and not _DID.fullmatch(value):
        yield InputError("expected a DID, as in did:method:identifier", path=member.path)
    elif name == "body" and member.owner.get("encoding") == "base64url":
        if not members.is_base64url(value):
            yield InputError("expected base64url with no padding", path=member.path)
    elif name == "mediatype" and not _MEDIATYPE.fullmatch(value):
        yield InputError("expected type/subtype", path=member.path, found=describe(value))
    elif _is_unknown_token(member, extensions):
        reason = f"expected {', '.join(member.rule['examples'])}, or an extension's value"
        yield InputError(reason, path=member.path, found=describe(value))


def _is_unknown_token(member: members.Member, extensions: list[Json]) -> bool:
    if "examples" not in member.rule or member.value in member.rule["examples"]:
        return False
    adding_nothing = [members.LEGACY_EXTENSION, "agent_session"]
    adding_nothing += [] if member.label == "events.type" else ["ai_agent"]
    return member.label in _CLOSED_LISTS and all(name in adding_nothing for name in extensions)


def _has_shape_of(ids: Json, parties: Json) -> bool:
    """Whether session ids line up with parties. One object serves all the parties in its place."""
    if not isinstance(ids, list):
        return True
    if not isinstance(parties, list):
        parties = [] if parties is None else [parties]
    return len(ids) == len(parties) and all(map(_has_shape_of, ids, parties))


def _channel_faults(document: Json) -> Iterator[InputError]:
    dialogs = dict(numbered(document, "dialog"))
    for index, event in numbered(document, "events"):
        if event.get("type") != "channel-contributors" or type(event.get("dialog")) is not int:
            continue
        dialog, channel = dialogs.get(event["dialog"], {}), event.get("channel")
        parties = dialog.get("parties")
        channels = max(len(parties), 1) if isinstance(parties, list) else 1
        if dialog.get("type", "recording") != "recording":
            yield InputError("expected the index of a recording", path=f"$.events[{index}].dialog")
        elif parties is not None and type(channel) is int and channel >= channels:
            reason = f"expected less than {channels}, as the recording's parties show"
            yield InputError(reason, path=f"$.events[{index}].channel", found=describe(channel))


def _undeclared_critical(document: Json) -> Iterator[InputError]:
    critical, declared = document.get("critical"), document.get("extensions")
    for index, name in enumerate(critical if isinstance(critical, list) else []):
        if not isinstance(declared, list) or name not in declared:
            reason = "a critical extension must also be listed in extensions"
            yield InputError(reason, path=f"$.critical[{index}]", found=describe(name))
