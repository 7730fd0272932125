"""Check the readers against `more/expected.json` of a corpus. Arguments choose its inputs."""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import curtmap

_NOT_READ = ("opencode/1.1",)


def check_more(corpus: Path, prefixes: tuple[str, ...] = ("",)) -> Iterator[str]:
    for expected in json.loads((corpus / "more/expected.json").read_bytes()):
        name = expected["input"]
        if name.startswith(prefixes) and name not in _NOT_READ:
            with tempfile.TemporaryDirectory() as scratch:
                faults = _faults(_copied(corpus / "more" / name, Path(scratch)), expected)
                yield from (f"{name}: {fault}" for fault in faults)


def check_agents(corpus: Path) -> Iterator[str]:
    for listing in sorted(corpus.glob("agents/*/expected.json")):
        for expected in json.loads(listing.read_bytes()):
            path = listing.parent / expected["input"]
            with tempfile.TemporaryDirectory() as scratch:
                faults = _faults(_copied(path, Path(scratch)), expected)
                yield from (f"{path.relative_to(corpus)}: {fault}" for fault in faults)


def _copied(path: Path, folder: Path) -> Path:
    """Even a read-only open leaves files beside a database."""
    if path.is_dir():
        return shutil.copytree(path, folder / path.name, copy_function=shutil.copyfile)
    return shutil.copyfile(path, folder / path.name)


def _faults(path: Path, expected: dict[str, Any]) -> Iterator[str]:
    found = sorted((curt.conversation for curt in curtmap.read(path)), key=lambda c: c.created_at)
    if len(found) != expected["conversations"]:
        yield f"{len(found)} conversations"
    # A fork's inherited turns are listed under its parent.
    messages = [m for c in found for m in c.messages if not m.extras.get("copiedFrom")]
    tasks = [c.messages[0] for c in found if c.leader_id and c.messages]
    said = [m for m in messages if m.content and not any(m is task for task in tasks)]
    for key, role in (("prompts", "user"), ("replies", "assistant")):
        texts, wanted = [m.content for m in said if m.role == role], expected[key]
        if len(texts) != len(wanted) or not all(map(str.__contains__, texts, wanted)):
            yield f"{key}: {[text[:40] for text in texts]}"
    if (names := [call.name for m in messages for call in m.tool_calls or ()]) != expected["tools"]:
        yield f"tools: {names}"
    spoken = [m.content for c in found for m in c.messages if m.role in ("user", "assistant")]
    for text in expected["absent"]:
        if any(text in content for content in spoken):
            yield f"{text!r} is among what was said"
    for conversation in found:  # The expected counts are those of the turns alone.
        conversation.extras.pop("otherUsage", None)
    with tempfile.TemporaryDirectory() as scratch:
        curtmap.write(found, "curt", scratch)
        stats = curtmap.stats(scratch).total
    sums = {
        "input_tokens": stats.input_tokens + stats.cache_read_tokens + stats.cache_write_tokens,
        "output_tokens": stats.output_tokens,
        "cached_tokens": stats.cache_read_tokens,
    }
    for key, total in sums.items():
        if total != (expected[key] or 0):
            yield f"{key}: {total}, not {expected[key]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("prefixes", nargs="*", default=[""])
    arguments = parser.parse_args()
    faults = list(check_more(arguments.corpus, tuple(arguments.prefixes)))
    print("\n".join(faults) or "passed")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
