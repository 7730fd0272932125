from pathlib import Path

import pytest

import curtmap
from tests.cli.homes import SESSION, all_agents, claude_code, listed
from tests.support import contents, curt, save


def test_archive_is_short_for_curt_with_local_and_keep_all(cli, temporary_home):
    all_agents(temporary_home)
    assert cli("archive").exit_code == 0
    cli("curt", "--local", "--keep-all", "-o", "long")
    assert curtmap.update_archive(archive="python").failed == 0
    assert contents(temporary_home / "curtmap-archive") == contents(Path("long"))
    assert contents(Path("python")) == contents(Path("long"))


def test_inputs_replace_the_agents_and_the_flag_beats_the_variable(
    cli, temporary_home, monkeypatch
):
    claude_code(temporary_home / ".claude")
    monkeypatch.setenv("CURTMAP_ARCHIVE", "set.zip")
    cli("archive", save("a.curt", curt("a", id="a")), save("c.curt", curt("c", id="c")))
    cli("archive", save("b.curt", curt("b", id="b")), "-o", "named")
    cli("forget", "c", "--yes")
    assert listed(cli("list", "--json")) == ["a"]
    assert curtmap.default_inputs() == [curtmap.default_archive()] == [Path("set.zip")]
    assert listed(cli("list", "--json", "--local")) == [SESSION]
    cli("archive", "named")
    assert listed(cli("list", "--json")) == ["a", "b"]


@pytest.mark.parametrize("command", ["list", "stats", "search a", "view"])
def test_a_command_without_input_says_what_it_reads(
    cli, temporary_home, monkeypatch, here, command
):
    monkeypatch.setattr("webbrowser.open", lambda _: None)
    monkeypatch.setattr("tempfile.tempdir", str(here))
    claude_code(temporary_home / ".claude")
    (temporary_home / "curtmap-archive/.git").mkdir(parents=True)
    for words in ("reading --local", "reading the archive"):
        result = cli(*command.split())
        assert (result.exit_code, words in result.stderr) == (0, True)
        assert cli(*command.split(), "-q").stderr == ""
        cli("archive")


@pytest.mark.parametrize("output", ["-", "b.curt"])
def test_an_archive_is_never_one_file(cli, output):
    save("b.curt", curt("b"))
    result = cli("archive", save("a.curt", curt("a")), "-o", output)
    assert (result.exit_code, "a folder or a zip" in result.stderr) == (2, True)
