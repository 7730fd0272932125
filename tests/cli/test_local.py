import json
import os
from pathlib import Path

import pytest

from tests.formats.openclaw.lines import header, user
from tests.formats.test_claude_code import user as prompt
from tests.support import curt, save, save_lines

SESSION = "11111111-1111-1111-1111-111111111111"


def openclaw(folder, id_="claw"):
    save_lines(folder / f"agents/main/sessions/{id_}.jsonl", [header(id=id_), user("a")])


def claude_code(folder):
    save_lines(folder / f"projects/-p/{SESSION}.jsonl", [prompt("a")])


def listed(result):
    assert result.exit_code == 0, result.output
    return sorted(row["id"] for row in json.loads(result.stdout))


def test_each_agent_that_is_there_is_read_and_named(cli, temporary_home):
    openclaw(temporary_home / ".openclaw")
    openclaw(temporary_home / ".openclaw-work", "work")
    claude_code(temporary_home / ".claude")
    save(temporary_home / ".codex/auth.json", "{")  # Installed, but never used.
    result = cli("list", "--json", save("a.curt", curt("a", id="mine")), "--local")
    assert listed(result) == [SESSION, "claw", "mine", "work"]
    found = [line.split(":")[0] for line in result.stderr.splitlines() if line.startswith("found")]
    assert found == ["found OpenClaw", "found OpenClaw", "found Claude Code"]


def test_a_variable_takes_the_place_of_the_default(cli, temporary_home, monkeypatch):
    openclaw(temporary_home / ".openclaw")
    openclaw(Path("moved"), "moved")
    monkeypatch.setenv("OPENCLAW_STATE_DIR", "moved")
    monkeypatch.setenv("CODEX_HOME", "gone")
    result = cli("list", "--json", "--local", "-q")
    assert listed(result) == ["moved"]
    assert result.stderr == "curtmap: CODEX_HOME names gone, which is not a folder\n"


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_the_nightly_job_reads_a_linked_store_once(cli, temporary_home):
    openclaw(temporary_home / ".openclaw")
    (temporary_home / ".clawdbot").symlink_to(temporary_home / ".openclaw")
    assert "1 converted, 0 unchanged" in cli("curt", "--local", "-o", "archive").stderr
    assert "0 converted, 1 unchanged" in cli("curt", "--local", "-o", "archive").stderr


@pytest.mark.parametrize("command", ["curt", "list", "stats", "search x", "validate", "verify"])
def test_finding_nothing_is_a_failure_and_no_input_is_wrong_usage(cli, command):
    result = cli(*command.split(), "--local")
    assert (result.exit_code, "found no history" in result.stderr) == (1, True)
    result = cli(*command.split())
    assert (result.exit_code, "Missing argument" in result.stderr) == (2, True)
