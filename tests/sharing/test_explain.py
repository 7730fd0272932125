"""What a run tells of the values that it redacted, or did not find."""

import json
from pathlib import Path

import pytest

from tests.sharing.samples import KEY, WORD
from tests.support import curt, save

BOTH_WAYS = pytest.mark.parametrize("flag", ["--redact", "--keep-structure"])


@BOTH_WAYS
def test_each_marker_is_explained_on_stderr_only_also_when_unchanged(cli, flag):
    inputs = save("a", curt("hello", f"{KEY} password={WORD}")), save("b", curt("pin=4711", id="b"))
    for _ in range(2):
        result = cli(
            "vcon", *inputs, flag, "--explain", "-o", "out", "--report", "r", "--jobs", "2"
        )
        place = "message 2" if flag == "--redact" else "dialog[1]"
        assert f"api-key, ghp… (40 characters), in {place}" in result.stderr
        assert "password, O… (10 characters)" in result.stderr
        assert ", … (4 characters)" in result.stderr
        files = [path.read_bytes() for path in Path().rglob("*") if path.is_file()]
        assert not any(b"characters)" in data for data in [*files, result.stdout.encode()])
    assert "characters)" not in cli("vcon", "a", flag).stderr


def test_explaining_needs_redacting(cli):
    assert cli("html", save("a", curt("a")), "--explain").exit_code == 2


@BOTH_WAYS
def test_a_text_that_no_conversation_has_is_noted_by_its_position(cli, flag):
    inputs = save("a", curt("Acme")), save("b", curt("b", id="b"))
    command = ("vcon", *inputs, flag, "-o", "out", "--redact-text", "acme")
    assert "ownTextUnmatched" not in cli(*command).stderr + cli(*command).stderr
    stderr = cli(*command, "--redact-text", "zebra").stderr
    assert "1 (no.2) [ownTextUnmatched]" in stderr
    assert "zebra" not in stderr


@BOTH_WAYS
def test_a_user_name_that_only_the_withheld_folder_tells_goes(cli, flag):
    line = {"type": "user", "uuid": "u", "parentUuid": None, "sessionId": "s"}
    line |= {"cwd": "/home/marta/shop", "timestamp": "2026-01-01T00:00:00Z"}
    line |= {"message": {"role": "user", "content": "-rw-r--r-- 1 marta staff 12 a.txt"}}
    Path("s.jsonl").write_text(json.dumps(line) + "\n")
    text = cli("vcon", "s.jsonl", flag).stdout
    assert "staff" in text
    assert "marta" not in text


def test_a_vcon_with_a_did_stays_valid(cli):
    vcon = json.loads(cli("vcon", save("a", curt("I am did:example:12ab34"))).stdout)
    vcon["parties"][0]["did"] = "did:example:12ab34"
    text = cli("vcon", save("b", vcon), "--keep-structure").stdout
    assert "12ab34" not in text
    assert cli("validate", save("c", json.loads(text))).exit_code == 0
