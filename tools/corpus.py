"""Check the product against a folder of files that other programs wrote.

The folder has `curt/`, `vcon/`, `openclaw/`, `imports/` and `more/`. It is not part of the project.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from jsonschema import Draft7Validator

import curtmap
from curtmap.formats.vcon.document import upgrade_vcon, validate_vcon
from curtmap.formats.vcon.versions.members import label_of
from curtmap.options import VCON_VERSIONS
from curtmap.wire.hooks import unstructure
from tools import drift
from tools.corpus_atif import check_atif
from tools.corpus_more import check_agents, check_more
from tools.corpus_redaction import check_redaction
from tools.corpus_training import check_training
from tools.corpus_usage import check_usage
from tools.regen import run_module
from tools.schemas import load

Faults = Iterator[str]
_DRAFTS: dict[str, Literal["0.5.0", "0.4.0"]] = {"05": "0.5.0", "03": "0.4.0"}
_ROLES = {"toolResult": "tool", "custom": "system"}
_CONTENT = ("content", "thinking", "toolCalls", "errorMessage")


def as_json(curt: Any) -> Any:
    return json.loads(curtmap.serialize_curt(curt))


def vcon_faults(corpus: Path, curt: Any, label: object) -> Faults:
    """Against the working group's schemas, and back again."""
    for draft, version in _DRAFTS.items():
        schema = load(corpus / f"vcon/official/vcon-core-{draft}.schema.json")
        text = curtmap.serialize_vcon(curtmap.curt_to_vcon(curt, vcon_version=version))
        validator = Draft7Validator(schema, format_checker=Draft7Validator.FORMAT_CHECKER)
        for error in validator.iter_errors(json.loads(text)):
            yield f"{label}: fails -{draft} at {error.json_path}"
        if as_json(curtmap.vcon_to_curt(curtmap.parse_vcon(text))) != as_json(curt):
            yield f"{label}: differs after a round trip through -{draft}"


def check_curt(corpus: Path) -> Faults:
    run_module("conformance.runner", corpus / "curt/vectors")
    for path in files(corpus, "curt/files/*.curt"):
        curt = curtmap.parse_curt(path.read_bytes())
        if as_json(curt) != json.loads(path.read_bytes()):
            yield f"{path.name}: differs when written again"
        yield from vcon_faults(corpus, curt, path.name)


def check_vcon(corpus: Path) -> Faults:
    for name, expected in load(corpus / "vcon/expected.json").items():
        errors: list[curtmap.InputError] = []
        options = curtmap.Options(keep_private=True)
        found = list(
            curtmap.read(corpus / "vcon/files" / name, options=options, on_error=errors.append)
        )
        if expected["form"] == "encrypted" or set(expected["critical"]) - {"agent_session"}:
            if not errors or not isinstance(errors[0], curtmap.UnsupportedError):
                yield f"{name}: not refused by name"
            continue
        wanted = [
            (dialog["party"], dialog["start_ms"], dialog["text40"])
            for dialog in expected["dialogs"]
            if dialog["text40"] is not None
        ]
        got = [
            (m.party, m.timestamp, m.content[:40]) for c in found for m in c.conversation.messages
        ]
        if errors or got != wanted:
            yield f"{name}: other speakers, times or text than expected"


def check_upgrade(corpus: Path) -> Faults:
    schema = load(corpus / "vcon/official/vcon-core-05.schema.json")
    official = Draft7Validator(schema, format_checker=Draft7Validator.FORMAT_CHECKER)
    paths = files(corpus, "vcon/**/*.vcon*") + sorted(corpus.glob("second/vcon/*.vcon"))
    for path in paths:
        source = load(path)
        if "payload" in source or "ciphertext" in source:
            continue
        vcon = curtmap.parse_vcon(path.read_bytes())
        notices: list[curtmap.Notice] = []
        upgraded = upgrade_vcon(vcon, on_notice=notices.append)
        result = json.loads(curtmap.serialize_vcon(upgraded))
        named = [name for n in notices if n.code == "parametersMissing" for name in n.names]
        errors = [error.json_path for error in official.iter_errors(result)]
        for place in errors + [fault.path for fault in validate_vcon(upgraded)]:
            if not any(name.startswith(label_of(place)) for name in named):
                yield f"{path.name}: invalid at {place}, and no notice says so"
        changed = {name for notice in notices for name in notice.names}
        for place in _changes(unstructure(vcon), result, "$"):
            if label_of(place) not in changed:
                yield f"{path.name}: {place} is changed or lost, and no notice says so"
        for version in VCON_VERSIONS:
            once = curtmap.serialize_vcon(upgrade_vcon(vcon, vcon_version=version))
            again = curtmap.parse_vcon(once)
            if curtmap.serialize_vcon(upgrade_vcon(again, vcon_version=version)) != once:
                yield f"{path.name}: changes when put in {version} a second time"
            if not _is_within(_turns(vcon), _turns(again)):
                yield f"{path.name}: has other speakers, times or text in {version}"


def _changes(old: Any, new: Any, path: str) -> Faults:
    """The places in `old` whose value is not in `new`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from _changes(value, new.get(name), f"{path}.{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) <= len(new):
        for index, value in enumerate(old):
            yield from _changes(value, new[index], f"{path}[{index}]")
    elif old != new:
        yield path


def _turns(vcon: Any) -> list[Any]:
    messages = curtmap.vcon_to_curt(vcon, transcripts=True).conversation.messages
    return [(m.role, m.party, m.timestamp, m.content) for m in messages]


def _is_within(turns: list[Any], others: list[Any]) -> bool:
    """Mending an encoding can make a message readable, so there may be more."""
    return [turn for turn in others if turn in turns] == turns


def check_drift(corpus: Path) -> Faults:
    yield from drift.undecided(corpus / "vcon/official/vcon-core-05.schema.json")
    older = drift.undecided(corpus / "vcon/official/vcon-core-03.schema.json")
    for path in ("syntax version", "sessions", "redacted", "dialog[].originator", "dialog[].type"):
        if not any(line.startswith(f"{path}:") for line in older):
            yield f"no drift from -03 is reported for {path}"


def check_openclaw_reference(corpus: Path) -> Faults:
    def unsigned(folder: Path) -> dict[str, Any]:
        found = {path.name: load(path) | {"generator": None} for path in files(folder, "*.curt")}
        for value in found.values():  # The reference writer does not set it.
            conversation: Any = value["conversation"]
            conversation.setdefault("sourceFormat", "openclaw")
        return found

    with tempfile.TemporaryDirectory() as scratch:
        curtmap.convert(corpus / "openclaw/reference/sessions", "curt", scratch)
        if unsigned(Path(scratch)) != unsigned(corpus / "openclaw/reference/expected"):
            yield "the reference store gives other files than expected"


def check_openclaw_stores(corpus: Path) -> Faults:
    for path in files(corpus, "openclaw/*/expected.json"):
        with tempfile.TemporaryDirectory() as scratch:
            # Even a read-only open leaves files beside a database.
            store = shutil.copytree(
                path.parent, Path(scratch, "store"), copy_function=shutil.copyfile
            )
            options = curtmap.Options(archived=True)
            report = curtmap.convert(store, "curt", Path(scratch, "out"), options=options)
            found = {c.conversation.id: c for c in curtmap.read(Path(scratch, "out"))}
        expected, label = load(path), path.parent.name
        for id_, session in expected["sessions"].items():
            parts = sorted(key for key in found if key.startswith(id_))
            if not _is_live_branch([found[key] for key in parts], session["live"]):
                yield f"{label}: {id_} has another branch than expected"
        shown = [report.to_json(), [notice.message for notice in report.notices]]
        for curt in found.values():
            yield from vcon_faults(corpus, curt, label)
            shown.append(value := as_json(curt))
            for message in value["conversation"]["messages"]:
                message |= dict.fromkeys(_CONTENT)
        for secret in expected["private_strings"]:
            if secret in json.dumps(shown, ensure_ascii=False):
                yield f"{label}: a private string is in a name, the metadata or the report"


def _is_live_branch(parts: list[Any], live: list[Any]) -> bool:
    """Images and empty turns aside, which the expected values do not tell apart."""
    got = [
        (m.role, m.content.partition("data:image/")[0].strip(), part is not parts[-1])
        for part in parts
        for m in part.conversation.messages
    ]
    wanted = [
        (_ROLES.get(m["role"], m["role"]), m["text"].strip(), bool(m.get("before_reset")))
        for m in live
    ]
    return bool(got) and [turn for turn in got if turn[1]] == [turn for turn in wanted if turn[1]]


def check_imports(corpus: Path) -> Faults:
    for path in files(corpus, "imports/[a-z]*/**/*.*"):
        found = list(curtmap.read(path))
        if not any(message.content for curt in found for message in curt.conversation.messages):
            yield f"{path.name}: gives no text"
        for curt in found:
            yield from vcon_faults(corpus, curt, path.name)


def files(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern)) or sys.exit(f"{folder} has no {pattern}")


CHECKS: list[Callable[[Path], Faults]] = [
    check_curt,
    check_vcon,
    check_upgrade,
    check_redaction,
    check_drift,
    check_openclaw_reference,
    check_openclaw_stores,
    check_imports,
    check_more,
    check_agents,
    check_usage,
    check_training,
    check_atif,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus, failed = parser.parse_args().corpus, False
    for check in CHECKS:
        faults = list(check(corpus))
        verdict = "".join(f"\n  {fault}" for fault in faults) or "passed"
        print(f"{check.__name__.removeprefix('check_')}: {verdict}", flush=True)
        failed = failed or bool(faults)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
