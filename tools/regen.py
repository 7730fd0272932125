"""Generate the package curtmap_models from schemas/, or check that it is up to date."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.schemas import (
    CURT_ID,
    ROOT,
    SCHEMAS,
    SUFFIX,
    Schema,
    load_all,
    module_name,
    objects,
    with_curt_members,
)

PACKAGE = ROOT / "generated" / "curtmap_models"
HEADER = "# Generated from schemas/ by `nox -s regen`. Do not edit."
CURT_MODULE = "curtmap_models.curt"

# The keywords that shape a type. The rest constrain values, which is a validator's business.
TYPE_KEYWORDS = {"type", "const", "enum", "$ref", "title", "description", "required"}
TEMPLATE_NAMES = {"field", "extras", "key_order"}

GENERATOR_FLAGS = """
    --input-file-type jsonschema --output-model-type dataclasses.dataclass
    --additional-imports attrs.define,attrs.field,typing.Any,curtmap_models._compact_repr
    --target-python-version 3.11 --keyword-only --snake-case-field
    --remove-special-field-name-prefix
    --enum-field-as-literal all --use-schema-description --disable-future-imports
    --field-extra-keys description left_out renamed_to --strict-refs --no-allow-remote-refs
    --encoding utf-8 --ignore-pyproject --formatters builtin
""".split()  # noqa: SIM905


def typed_part(schema: Schema, *, lenient: bool) -> Schema:
    """The schema as the generator should see it. A lenient one requires nothing."""
    kept = {key: value for key, value in schema.items() if key in TYPE_KEYWORDS}
    if kept.get("$ref", "").startswith(CURT_ID):
        name = kept.pop("$ref").rpartition("/")[2]
        kept |= {"type": "string", "customTypePath": f"{CURT_MODULE}.{name}"}
    if lenient:
        kept.pop("required", None)
    if "items" in schema:
        kept["items"] = typed_part(schema["items"], lenient=lenient)
    for key in {"anyOf", "oneOf"} & schema.keys():
        kept[key] = [typed_part(member, lenient=lenient) for member in schema[key]]
    for key in {"properties", "$defs"} & schema.keys():
        kept[key] = {name: typed_part(sub, lenient=lenient) for name, sub in schema[key].items()}
    if bases := [member for member in schema.get("allOf", []) if "$ref" in member]:
        kept["allOf"] = bases
    return kept | template_hints(schema)


def template_hints(schema: Schema) -> Schema:
    """What the template needs to know of a property's `x-` keywords."""
    if "x-renamed-to" in schema:
        return {"renamed_to": schema["x-renamed-to"]}
    match schema.get("x-fate"):
        case {"is": "private", "to": _}:
            return {"left_out": "unless-kept"}
        case {"is": "private" | "dropped" as fate}:
            return {"left_out": fate}
    return {}


def aliases(schema: Schema) -> dict[str, str]:
    """Attribute names for the properties that would collide with the template's own."""
    return {name: f"{name}_" for name in TEMPLATE_NAMES if f'"{name}"' in json.dumps(schema)}


def run_module(*arguments: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(
        [sys.executable, "-B", "-Wignore::FutureWarning", "-m", *arguments], check=True, cwd=cwd
    )


def generate(schemas: Path, package: Path) -> None:
    (package / "schemas").mkdir(parents=True)
    (package / "py.typed").touch()
    shared = (schemas / "templates" / "package.py").read_text("utf-8")
    (package / "__init__.py").write_text(f"{HEADER}\n{shared}", "utf-8")
    for name, schema in load_all(schemas).items():
        shutil.copyfile(schemas / f"{name}{SUFFIX}", package / "schemas" / f"{name}{SUFFIX}")
        module = package / f"{module_name(name)}.py"
        generate_module(with_curt_members(schema, schemas), schemas / "templates", module)
    ruff = ["--isolated", "--no-cache", "--quiet", "--line-length=100", "--target-version=py311"]
    run_module("ruff", "check", *ruff, "--select=F,I", "--fix", ".", cwd=package)
    run_module("ruff", "format", *ruff, "--config", "format.line-ending='lf'", ".", cwd=package)
    # A broken template can write invalid Python and still exit with 0.
    for module in sorted(package.glob("[!_]*.py")):
        run_module(f"{package.name}.{module.stem}", cwd=package.parent)


def generate_module(schema: Schema, templates: Path, module: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, renames = Path(scratch, "schema.json"), Path(scratch, "aliases.json")
        source.write_text(json.dumps(typed_part(schema, lenient=schema.get("x-lenient", False))))
        renames.write_text(json.dumps(aliases(schema)))
        run_module(
            "datamodel_code_generator",
            *GENERATOR_FLAGS,
            *("--input", source, "--output", module, "--aliases", renames),
            *("--custom-template-dir", templates, "--custom-file-header", HEADER),
        )
    code = with_reexports(module.read_text("utf-8"))
    if tokens := token_types(schema):
        code = code.replace("from typing import ", "from typing import Literal, ", 1) + tokens
    module.write_text(code, "utf-8")


def token_types(schema: Schema) -> str:
    """A `Literal` of the known values of each string that a lenient model leaves open."""
    return "".join(
        f"\n{owner}{name.title().replace('_', '')} = Literal{rule['examples']}"
        for owner, definition in (objects(schema) if schema.get("x-lenient") else ())
        for name, rule in definition["properties"].items()
        if "examples" in rule
    )


def with_reexports(code: str) -> str:
    """Export the classes that a module imports from .curt's, since releases defined them there."""
    names = re.compile(rf"(?<=^from {CURT_MODULE} import ).*", re.MULTILINE)
    return names.sub(lambda found: re.sub(r"\w+", r"\g<0> as \g<0>", found[0]), code)


def contents(package: Path) -> dict[Path, bytes]:
    files = (p for p in package.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return {file.relative_to(package): file.read_bytes() for file in files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail on drift")
    check = parser.parse_args().check
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch, PACKAGE.name)
        generate(SCHEMAS, fresh)
        stale = sorted(
            {str(name) for name, _ in contents(fresh).items() ^ contents(PACKAGE).items()}
        )
        if check and stale:
            sys.exit(f"Out of date: {', '.join(stale)}. Run `nox -s regen`.")
        if stale:
            shutil.rmtree(PACKAGE, ignore_errors=True)
            shutil.copytree(fresh, PACKAGE)
    print(f"Regenerated {', '.join(stale)}." if stale else "The models are up to date.")


if __name__ == "__main__":
    main()
