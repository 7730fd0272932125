"""The `validate` and `verify` commands."""

import os
from collections.abc import Sequence
from typing import Any

from curtmap import registry
from curtmap.batch import inspection
from curtmap.batch.inspection import Finding
from curtmap.batch.run import Inputs
from curtmap.cli.console import say, say_json
from curtmap.errors import UsageError
from curtmap.inputs.walk import STDIN
from curtmap.options import Options
from curtmap.wire.times import format_minute
from curtmap.wire.values import Json

_MOST_DIFFERENCES_SHOWN = 50


def validate(inputs: Inputs, quiet: bool, any_version: bool, as_json: bool, **settings: Any) -> int:
    findings = inspection.validate(inputs, Options(**settings), any_version)
    if as_json:
        results = [{"file": one.source, "result": _validity_json(one)} for one in findings]
        say_json(results)
        return 0 if all(entry["result"]["ok"] for entry in results) else 1
    valid = checked = 0
    for finding in findings:
        checked += 1
        valid += finding.is_valid
        for line in _signature_lines(finding):
            say(f"{finding.source}: {line}")
        for fault in finding.faults:
            say(f"{finding.source}: {fault}")
        if finding.is_valid and not quiet:
            say(f"{finding.source}: valid")
    if checked > 1 and not quiet:
        say(f"{valid}/{checked} valid.")
    return 0 if valid == checked else 1


def _validity_json(finding: Finding) -> Json:
    faults = [{"path": f.path, "reason": f.reason, "found": f.found} for f in finding.faults]
    return {"ok": finding.is_valid, "faults": faults} | _signature_json(finding)


def _signature_json(finding: Finding) -> Json:
    if verdict := finding.signature:
        return {"signature": {"status": verdict.status, "reason": verdict.reason or None}}
    return {}


def verify(inputs: Sequence[str], via: str | None, as_json: bool, **settings: Any) -> int:
    for given in inputs:
        if given != STDIN and not os.path.exists(given):
            raise UsageError(f"{given}: no such file or folder")
    passed = checked = 0
    results = []
    for finding in inspection.verify(inputs, via, Options(**settings)):
        checked += 1
        passed += _passes(finding)
        if as_json:
            results.append({"file": finding.source, "result": _result_json(finding)})
        else:
            _print_verdict(finding, via)
    if as_json:
        say_json(results)
    else:
        say(f"{passed}/{checked} files round-trip.")
    return 0 if passed == checked else 1


def _passes(finding: Finding) -> bool:
    return finding.is_valid and not finding.differences


def _signature_lines(finding: Finding) -> list[str]:
    if not finding.signature:
        return []
    ignored = [n.message for n in finding.notices if n.code == "unsignedKeysIgnored"]
    return [str(finding.signature), *ignored]


def _format_of(finding: Finding) -> str:
    return finding.loaded.format if finding.loaded else finding.claimed_format or "unknown"


def _issues(finding: Finding) -> list[str]:
    return [*map(str, finding.faults), *finding.differences]


def _print_verdict(finding: Finding, via: str | None) -> None:
    if not finding.is_valid:
        mark, verdict = "!", "INVALID"
    elif finding.differences:
        mark, verdict = "!", f"DIFFERS after a round trip through {via}"
    elif via:
        mark, verdict = "=", f"OK, equal after a round trip through {via}"
    elif finding.canonical:
        mark, verdict = "=", "OK, round-trips byte-for-byte"
    elif not registry.named(_format_of(finding)).writer:
        mark, verdict = "~", "readable; curtmap cannot write this format, so try --via"
    else:
        mark, verdict = "~", "valid, not byte-canonical"
    say(f"{mark} {finding.source} — {_format_of(finding)}: {verdict}")
    for line in _signature_lines(finding):
        say(f"    {line}")
    issues = _issues(finding)
    for issue in issues[:_MOST_DIFFERENCES_SHOWN]:
        say(f"    {issue}")
    if len(issues) > _MOST_DIFFERENCES_SHOWN:
        say(f"    and {len(issues) - _MOST_DIFFERENCES_SHOWN} more; --json lists them all")
    if finding.loaded:
        conversation = finding.loaded.curt.conversation
        date = format_minute(conversation.created_at)[:10]
        say(f"    {conversation.title} · {len(conversation.messages)} messages · {date}")


def _result_json(finding: Finding) -> Json:
    summary = None
    if finding.loaded:
        conversation = finding.loaded.curt.conversation
        messages = conversation.messages
        summary = {
            "id": conversation.id,
            "title": conversation.title,
            "messages": len(messages),
            "first": messages[0].timestamp if messages else None,
            "last": messages[-1].timestamp if messages else None,
        }
    result: Json = {
        "format": _format_of(finding),
        "ok": _passes(finding),
        "canonical": finding.canonical,
        "issues": _issues(finding),
        "summary": summary,
    }
    if finding.signature and finding.signature.status == "broken":
        result["issues"] = [str(finding.signature), *_issues(finding)]
    return result | _signature_json(finding)
