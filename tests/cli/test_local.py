import errno
import os
from pathlib import Path

import pytest

from curtmap.inputs import files
from tests.cli.homes import PRIVATE, SESSION, all_agents, claude_code, listed, openclaw
from tests.formats.codex import lines as codex_lines
from tests.formats.gemini_cli import lines as gemini
from tests.formats.hermes import stores as hermes
from tests.support import contents, curt, save, save_lines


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


def test_the_nightly_job_reads_a_linked_store_once(cli, temporary_home):
    openclaw(temporary_home / ".openclaw")
    (temporary_home / ".clawdbot").symlink_to(temporary_home / ".openclaw")
    assert "1 converted, 0 unchanged" in cli("curt", "--local", "-o", "archive").stderr
    assert "0 converted, 1 unchanged" in cli("curt", "--local", "-o", "archive").stderr


@pytest.mark.parametrize("command", ["curt", "list", "stats", "search x", "validate", "verify"])
def test_finding_nothing_is_a_failure_and_some_commands_need_an_input(cli, command):
    result = cli(*command.split(), "--local")
    assert (result.exit_code, "found no history" in result.stderr) == (1, True)
    result = cli(*command.split())
    if command in ("curt", "validate", "verify"):
        assert (result.exit_code, "Missing argument" in result.stderr) == (2, True)
    else:
        assert (result.exit_code, "found no history" in result.stderr) == (1, True)


@pytest.mark.parametrize("target", ["curt", "vcon", "markdown"])
def test_one_job_archives_all_five_agents_once(cli, temporary_home, monkeypatch, target):
    ids = all_agents(temporary_home)
    opened, open_binary = set(), files.open_binary
    monkeypatch.setattr(files, "open_binary", lambda path: opened.add(path) or open_binary(path))
    assert cli(target, "--local", "-o", "archive", "--strict").exit_code == 0
    assert temporary_home / gemini.LOG in opened
    assert opened.isdisjoint(temporary_home / name for name in PRIVATE)
    assert listed(cli("list", "--json", "archive")) == ids
    before = contents("archive")
    (temporary_home / gemini.LOG).unlink()
    assert cli(target, "--local", "-o", "archive", "--strict").exit_code == 0
    assert contents("archive") == before


def test_from_chooses_one_agent(cli, temporary_home):
    all_agents(temporary_home)
    assert listed(cli("list", "--json", "--local", "--from", "codex")) == [codex_lines.A]
    assert listed(cli("list", "--json", "--local", "--from", "hermes")) == ["hermes", "work"]
    assert cli("list", "--local", "--from", "chatgpt").exit_code == 1


def test_a_folder_that_is_named_too_is_read_once(cli, temporary_home):
    ids = all_agents(temporary_home)
    folders = [temporary_home / name for name in (".claude", ".codex", ".gemini", ".hermes")]
    assert listed(cli("list", "--json", "--local", *folders)) == ids


def test_profiles_that_cannot_be_listed_are_not_passed_over(cli, temporary_home, monkeypatch):
    all_agents(temporary_home)

    def refusing(real):
        def listing(path="."):
            if str(path).endswith("profiles"):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path)

        return listing

    for name in ("listdir", "scandir"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    result = cli("list", "--local", "-q")
    assert (result.exit_code, "profiles" in result.stderr) == (1, True)


def test_a_link_to_a_missing_disk_is_a_failure(cli, temporary_home):
    claude_code(temporary_home / ".claude")
    (temporary_home / ".gemini").symlink_to(temporary_home / "unmounted")
    result = cli("curt", "--local", "-q", "-o", "archive")
    assert (result.exit_code, ".gemini" in result.stderr, len(contents("archive"))) == (1, True, 1)


def test_the_less_usual_folders_are_found(cli, temporary_home, monkeypatch):
    save_lines(temporary_home / ".cache" / gemini.LOG, [gemini.HEADER, *gemini.TALK])
    hermes.save_database("data/hermes/state.db", hermes.session(hermes.chat("A"), "both"))
    for id_ in ("both", "json"):
        save(f"data/hermes/sessions/session_{id_}.json", hermes.snapshot(id_, "A"))
    openclaw(temporary_home / ".openclaw")
    openclaw(Path("other/.openclaw"), "moved")
    monkeypatch.setenv("LOCALAPPDATA", "data")
    monkeypatch.setenv("OPENCLAW_HOME", "other")
    assert listed(cli("list", "--json", "--local")) == [gemini.ID, "both", "json", "moved"]
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(temporary_home / ".openclaw"))
    assert listed(cli("list", "--json", "--local", "--from", "openclaw")) == ["claw"]
