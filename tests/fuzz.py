"""Fuzz every reader, and every writer with what they accept: `nox -s fuzz -- SECONDS`.

Only our own errors may escape. An input that breaks that rule is saved under build/fuzz/.
"""

import json
import random
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["curtmap"]):
    from curtmap import Context, CurtmapError, Options, pipeline, registry
    from curtmap.inputs.files import File
    from curtmap.inputs.walk import Walk
    from curtmap.outcomes import Loaded

    WRITERS = [registry.writer(format_.name) for format_ in registry.writable()]
    READERS = [registry.reader(format_.name) for format_ in registry.readable()]

from tests.fates import own_modules, specimens
from tests.support import ROOT, as_bytes, save_zip
from tools.schemas import load_all, objects

OPTIONS = Options(keep_private=True, transcripts=True, max_size=1 << 20)
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    1e999,
    10**400,
    "",
    "\ud83d",
    "2026-01-01",
    [],
    [[]],
    {},
    [{}],
]


def convert(data):
    file = File(label="input", name="input", size=len(data), opener=lambda: BytesIO(data))
    try:
        for source in Walk(OPTIONS).file(file):
            for outcome in pipeline.read(source, OPTIONS):
                for writer in WRITERS if isinstance(outcome, Loaded) else ():
                    writer.write(outcome.curt, Context(OPTIONS))
    except CurtmapError:
        pass


def slots(value):
    """Each container within a value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def mutate(data, max_size, seed):
    """Changing bytes rarely leaves JSON, so mostly swap one value for another."""
    chance = random.Random(seed)
    try:
        lines = [json.loads(line) for line in data.split(b"\n")]
        places = list(slots(lines))
    except (ValueError, RecursionError):
        places = []
    if not places or chance.random() < 0.2:
        return atheris.Mutate(data, max_size)
    (target, key), (source, other) = chance.choice(places), chance.choice(places)
    key = chance.choice(KEYS) if isinstance(target, dict) and chance.random() < 0.4 else key
    target[key] = chance.choice([json.loads(json.dumps(source[other])), chance.choice(ODD_VALUES)])
    return "\n".join(map(json.dumps, lines)).replace("Infinity", "1e999").encode()[:max_size]


def seeds(folder):
    documents = [*specimens.CURT, *specimens.VCON, *specimens.CLAUDE_AI, *specimens.WILDCHAT]
    yield from map(as_bytes, [*documents, *specimens.CHATGPT, specimens.CHATGPT])
    for specimen in (*specimens.OPENCLAW, *specimens.CLAUDE_CODE):
        yield b"\n".join(map(as_bytes, specimen["lines"]))
    yield b"\n".join(map(as_bytes, specimens.PI))
    for module in own_modules.MODULES.values():
        yield from module.SEEDS
    yield (ROOT / "tests/released/keys-1.md").read_bytes()
    for path in (ROOT / "tests/released/extras-1.vcon", ROOT / "docs/examples/eggs.curt"):
        yield as_bytes(json.loads(path.read_bytes()))
    yield save_zip(Path(folder, "zip"), {"a.curt": specimens.CURT[0]}).read_bytes()


KEYS = sorted(
    {key for schema in load_all().values() for _, d in objects(schema) for key in d["properties"]}
)

if __name__ == "__main__":
    findings = ROOT / "build/fuzz"
    findings.mkdir(parents=True, exist_ok=True)
    corpus = tempfile.mkdtemp(dir=findings, prefix="corpus-")
    for number, seed in enumerate(seeds(corpus)):
        Path(corpus, str(number)).write_bytes(seed)
    limits = [
        f"-max_total_time={sys.argv[1] if sys.argv[1:] else 60}",
        "-max_len=16384",
        "-timeout=20",
    ]
    arguments = [sys.argv[0], corpus, f"-artifact_prefix={findings}/", *limits]
    atheris.Setup(arguments, convert, custom_mutator=mutate)
    atheris.Fuzz()
