"""Check `redact_vcon` on every unsigned vCon of a corpus that upgrades to a valid one."""

import base64
import html
import json
import quopri
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import curtmap
from curtmap.formats.vcon.redaction.contents import is_only_a_role

_ARRAYS = ("parties", "dialog", "analysis", "attachments", "sessions", "events")


def check_redaction(corpus: Path) -> Iterator[str]:
    for path, vcon in _valid_vcons(corpus):
        redacted = curtmap.redact_vcon(vcon)
        before, after = (json.loads(curtmap.serialize_vcon(each)) for each in (vcon, redacted))
        yield from (f"{path.name}: {fault}" for fault in curtmap.validate_vcon(redacted))
        for name in _ARRAYS:
            if len(before.get(name, ())) != len(after.get(name, ())):
                yield f"{path.name}: the number of {name} has changed"
        text = "\n".join(_readings(after))
        for party in before.get("parties", ()):
            for name in ("name", "tel", "mailto", "sip"):
                value = re.sub(r"^(tel:|mailto:|sip:)?\+?", "", party.get(name, "")).strip()
                found = re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text, re.IGNORECASE)
                if found and not is_only_a_role(value):
                    around = text[max(found.start() - 30, 0) : found.end() + 30]
                    yield f"{path.name}: {value!r} is left in {around!r}"


def _valid_vcons(corpus: Path) -> Iterator[tuple[Path, Any]]:
    for path in sorted(corpus.rglob("*")):
        if path.is_file() and "vcon" in str(path.relative_to(corpus)):
            with suppress(curtmap.InputError):
                vcon, verdict = curtmap.verify_vcon(path.read_bytes())
                vcon = curtmap.upgrade_vcon(vcon)
                if verdict.status == "unsigned" and not curtmap.validate_vcon(vcon):
                    yield path, vcon


def _readings(value: Any) -> Iterator[str]:
    """Yield each string and number, also as it reads once decoded."""
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _readings(item)
        return
    yield (text := str(value))
    yield html.unescape(unquote(quopri.decodestring(text.encode()).decode(errors="replace")))
    if text.startswith(("{", "[")):
        with suppress(ValueError):
            yield from _readings(json.loads(text))
    for run in re.findall(r"[\w+/-]{16,}(?:\r?\n[\w+/-]+)*", text, re.ASCII):
        with suppress(ValueError):
            yield from _readings(base64.urlsafe_b64decode(run + "==").decode())


if __name__ == "__main__":
    faults = list(check_redaction(Path(sys.argv[1])))
    print("\n".join(faults) or "passed")
    sys.exit(1 if faults else 0)
