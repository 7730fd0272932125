"""Score --redact: `python -m tests.benchmarks.redaction [SEED...]`.

A secret counts as gone when neither it nor, for a long one, its last 16 characters remain.
"""

import json
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

import curtmap
from curtmap_models.curt import Conversation, Message

HERE = Path(__file__).parent
FORMATS = ("curt", "vcon", "markdown", "html", "chatgpt", "jsonl")


def output_of(inputs, to, folder, **options):
    """All that a run leaves behind: its files, their names and its report."""
    report = curtmap.convert(inputs, to, folder, options=curtmap.Options(**options))
    files = (f"{path.name}\n{path.read_text('utf-8')}" for path in sorted(folder.iterdir()))
    return "\n".join([*files, json.dumps(report.to_json())])


def score(maker, seed, to, scratch):
    """For each list: how many values the plain output has, and the kinds of those gone wrong."""
    made = scratch / f"{maker}-{seed}"
    if not made.exists():
        command = [sys.executable, HERE / f"{maker}.py", made, "--seed", str(seed)]
        subprocess.run(command, check=True, capture_output=True)
    answers, inputs = json.loads((made / "answers.json").read_bytes()), sorted(made.glob("*.curt"))
    plain = output_of(inputs, to, made / f"plain-{to}")
    shared = output_of(inputs, to, made / f"shared-{to}", redact=True)

    def is_wrong(group, value):
        if group == "harmless":
            return shared.count(value) < plain.count(value)
        return value in shared or (len(value) >= 32 and value[-16:] in shared)

    return {
        group: (
            sum(entry["value"] in plain for entry in entries),
            [entry["kind"] for entry in entries if is_wrong(group, entry["value"])],
        )
        for group, entries in answers.items()
    }


def false_alarms():
    """Redact the top level of the standard library, which holds no secret, as tool output."""
    size, found = 0, Counter()
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        text = path.read_text("utf-8")
        message = Message(id="1", role="tool", content=text, timestamp=0)
        given = Conversation(id="a", title="", created_at=0, updated_at=0, messages=[message])
        with tempfile.TemporaryFile() as stream:
            curtmap.write(given, "curt", stream, options=curtmap.Options(redact=True))
            stream.seek(0)
            found.update(re.findall(r"\[REDACTED:([a-z-]+)", stream.read().decode()))
        size += len(text) / 1e6
    return size, found


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for maker in ("make_secrets", "make_other_secrets"):
            totals, wrong = Counter(), {}
            for seed in sys.argv[1:] or ["101"]:
                for to in FORMATS:
                    for group, (total, kinds) in score(maker, seed, to, Path(scratch)).items():
                        totals[to, group] += total
                        wrong.setdefault((to, group), []).extend(kinds)
            for to in FORMATS:
                parts = (f"{g} {len(wrong[t, g])}/{n}" for (t, g), n in totals.items() if t == to)
                print(f"{maker}, {to}, wrong:", ", ".join(parts))
            print({g: dict(Counter(kinds)) for (t, g), kinds in wrong.items() if t == "curt"})
    size, found = false_alarms()
    print(f"Markers in {size:.1f} MB of the standard library: {dict(found)}")


if __name__ == "__main__":
    main()
