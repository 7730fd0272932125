"""Run conformance vectors against curtmap, and print the levels passed."""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

import curtmap

HERE = Path(__file__).parent


def check_verdict(vector, folder):
    try:
        curtmap.parse_curt(vector["body"].encode())
    except curtmap.InputError:
        assert vector["expect"] == "reject"
    else:
        assert vector["expect"] == "accept"


def check_name(vector, folder):
    assert curtmap.curt_filename(vector["conversation"]) == vector["expect"]


def check_bulk(vector, folder):
    if "entries" in vector:
        assert _entries_written(vector["conversation"]) == vector["entries"]
        return
    errors = []
    found = curtmap.read(folder / vector["zip"], on_error=errors.append)
    assert sorted(curt.conversation.id for curt in found) == vector["imported"]
    assert sorted(error.source.rpartition(".zip/")[2] for error in errors) == vector["reported"]


def _entries_written(conversation):
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "in.curt"), Path(scratch, "out.zip")
        envelope = {"curt": "curtis-conversation", "version": 1, "conversation": conversation}
        source.write_text(json.dumps(envelope))
        curtmap.convert(source, "curt", target)
        with zipfile.ZipFile(target) as written:
            return written.namelist()


def check_extension(vector, folder):
    written = curtmap.serialize_curt(curtmap.parse_curt(vector["body"]))
    assert json.loads(written) == json.loads(vector["body"])


def check_rewrite(vector, folder):
    assert curtmap.serialize_curt(curtmap.parse_curt(vector["body"])) == vector["expect"]


def check_curt_to_vcon(vector, folder):
    notices = []
    curt = curtmap.parse_curt(json.dumps(vector["input"]))
    vcon = curtmap.curt_to_vcon(curt, **vector["options"], on_notice=notices.append)
    written = json.loads(curtmap.serialize_vcon(vcon))
    assert _with_parsed_extras(written) == _with_parsed_extras(vector["expect"])
    assert _counts(notices) == vector["notices"]


def _with_parsed_extras(vcon):
    entries = [entry | {"body": json.loads(entry["body"])} for entry in vcon.get("analysis", [])]
    return vcon | {"analysis": entries}


def check_vcon_to_curt(vector, folder):
    notices, refusal = [], ""
    try:
        vcon = curtmap.parse_vcon(json.dumps(vector["input"]), on_notice=notices.append)
        curt = curtmap.vcon_to_curt(vcon, **vector["options"], on_notice=notices.append)
    except curtmap.InputError as error:
        refusal = str(error)
    if "refused" in vector:
        assert vector["refused"] in refusal
        return
    assert not refusal
    assert _unsigned(json.loads(curtmap.serialize_curt(curt))) == _unsigned(vector["expect"])
    assert _counts(notices) == vector["notices"]


def check_openclaw(vector, folder):
    notices = []
    with tempfile.TemporaryDirectory() as scratch:
        sessions = Path(scratch, "sessions")
        sessions.mkdir()
        for name, lines in vector["files"].items():
            texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
            (sessions / name).write_text("\n".join(texts))
        options = curtmap.Options(**vector["options"])
        found = list(curtmap.read(sessions, options=options, on_notice=notices.append))
    written = [json.loads(curtmap.serialize_curt(curt))["conversation"] for curt in found]
    assert {conversation.pop("sourceFormat") for conversation in written} <= {"openclaw"}
    assert written == vector["expect"]
    assert _counts(notices) == vector["notices"]


def _unsigned(envelope):
    return envelope | {"generator": None}


def _counts(notices):
    return {n.code: sum(other.count for other in notices if other.code == n.code) for n in notices}


CHECKS = {
    "L1": check_verdict,
    "L2": check_name,
    "L3": check_bulk,
    "L4": check_extension,
    "REWRITE": check_rewrite,
    "CURT-TO-VCON": check_curt_to_vcon,
    "VCON-TO-CURT": check_vcon_to_curt,
    "OPENCLAW": check_openclaw,
}


def load(folder):
    """The vectors of each level that the folder has."""
    files = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
    levels = {}
    for file in sorted(files, key=lambda file: list(CHECKS).index(file["level"])):
        examples = [{"name": "entry names"} | file["example"]] if "example" in file else []
        levels[file["level"]] = examples + file.get("vectors", [])
    return levels


def run(folder):
    """Print a line for each level, and return whether there are some and all passed."""
    verdicts = []
    for level, vectors in load(folder).items():
        failed = [vector["name"] for vector in vectors if not _passes(level, vector, folder)]
        verdict = f"FAILED: {'; '.join(failed)}" if failed else "passed"
        print(f"{level:13} {len(vectors) - len(failed):3}/{len(vectors):<3} {verdict}")
        verdicts.append(not failed)
    return bool(verdicts) and all(verdicts)


def _passes(level, vector, folder):
    try:
        CHECKS[level](vector, folder)
    except (AssertionError, curtmap.CurtmapError):
        return False
    return True


if __name__ == "__main__":
    sys.exit(not run(Path(sys.argv[1]) if sys.argv[1:] else HERE))
