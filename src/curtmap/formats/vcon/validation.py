"""Check a vCon against draft -05."""

import json
import re
from collections.abc import Iterator
from importlib.resources import files

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon import forms
from curtmap.limits import DEFAULT_MAX_SIZE
from curtmap.wire.times import parse_date
from curtmap.wire.values import Json
from curtmap.wire.writing import describe

_SCHEMA = json.loads(files("curtmap_models").joinpath("schemas/vcon.schema.json").read_bytes())
# A zero fraction is let through: JMAP forbids it, but the draft's own examples have it.
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_FORMATS = FormatChecker(["uuid"])


@_FORMATS.checks("date-time")
def _is_date(value: object) -> bool:
    return not isinstance(value, str) or (
        bool(_DATE.fullmatch(value)) and parse_date(value) is not None
    )


def faults(value: Json) -> list[InputError]:
    """Everything in a vCon that breaks a rule. Of a signed vCon, the payload is checked."""
    document = forms.unsigned(value, DEFAULT_MAX_SIZE, Context())
    validator = Draft202012Validator(_SCHEMA, format_checker=_FORMATS)
    return [
        *map(_schema_fault, validator.iter_errors(document)),
        *_index_faults(document, document, _SCHEMA, "$"),
        *_undeclared_critical(document),
    ]


def _schema_fault(error: ValidationError) -> InputError:
    """The validator's own messages quote whole values, which can be private or huge."""
    keyword, rule = str(error.validator), error.validator_value
    if keyword in ("required", "dependentRequired"):
        return InputError(error.message, path=error.json_path)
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


def _index_faults(document: Json, value: Json, schema: Json, path: str) -> Iterator[InputError]:
    """Follow the schema's `x-indexes`, which names the array that a number points into."""
    if "$ref" in schema:
        schema = _SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]]
    if isinstance(value, list):
        item_schema = schema if "x-indexes" in schema else schema.get("items", {})
        for index, item in enumerate(value if item_schema else []):
            yield from _index_faults(document, item, item_schema, f"{path}[{index}]")
    elif isinstance(value, dict):
        for key, member_schema in schema.get("properties", {}).items():
            if key in value:
                yield from _index_faults(document, value[key], member_schema, f"{path}.{key}")
    elif type(value) in (int, float) and (name := schema.get("x-indexes")):
        length = len(document[name]) if isinstance(document.get(name), list) else 0
        if value >= length:
            reason = f"index out of range: {name} has {length} items"
            yield InputError(reason, path=path, found=describe(value))
        elif name == "analysis" and path.startswith(f"$.analysis[{value}]"):
            yield InputError("an analysis cannot refer to itself", path=path)


def _undeclared_critical(document: Json) -> Iterator[InputError]:
    critical, declared = document.get("critical"), document.get("extensions")
    for index, name in enumerate(critical if isinstance(critical, list) else []):
        if not isinstance(declared, list) or name not in declared:
            reason = "a critical extension must also be listed in extensions"
            yield InputError(reason, path=f"$.critical[{index}]", found=describe(name))
