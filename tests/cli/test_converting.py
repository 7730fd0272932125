import json
import os
from pathlib import Path

import pytest

from tests.support import TIME, as_bytes, contents, curt, message, save, vcon_of

DAY = 86_400_000


@pytest.fixture
def three(here):
    for index, name in enumerate("abc"):
        save(f"in/{name}.curt", curt(name, id=name, updatedAt=TIME + index * DAY))


@pytest.mark.parametrize("command", ["vcon", "to-vcon"])
def test_one_conversation_goes_to_stdout_with_a_final_newline(cli, command):
    result = cli(command, save("in.curt", curt("a")))
    assert (result.exit_code, result.stderr, result.stdout[-2:]) == (0, "", "}\n")
    assert json.loads(result.stdout) == vcon_of(curt("a"))


def test_stdin_is_read(cli):
    result = cli("to-curt", "-", stdin=as_bytes(vcon_of(curt("a"))))
    assert json.loads(result.stdout) == curt("a")


def test_bad_input_gets_one_line_and_no_output(cli):
    result = cli("vcon", save("in.curt", curt("a", message(timestamp="x"))))
    line = 'in.curt: $.conversation.messages[1].timestamp: expected a number, got "x"\n'
    assert (result.exit_code, result.stdout, result.stderr) == (1, "", line)


def test_a_missing_file_is_named(cli):
    result = cli("vcon", "gone.curt")
    assert (result.exit_code, result.stderr[:26]) == (1, "gone.curt: cannot be read:")


def test_a_current_vcon_comes_out_equal_and_an_old_one_upgraded(cli):
    current = vcon_of(curt("a"))
    assert json.loads(cli("vcon", save("a.vcon", current)).stdout) == current
    save("old.vcon", cli("vcon", "a.vcon", "--vcon-version", "0.0.2").stdout)
    assert cli("validate", "old.vcon").exit_code == 1
    assert cli("validate", "old.vcon", "--any-version").exit_code == 0
    assert json.loads(cli("vcon", "old.vcon").stdout)["vcon"] == "0.5.0"


@pytest.mark.parametrize(
    "arguments",
    [
        "vcon",
        "pdf in",
        "vcon in",
        "vcon in -o one.vcon",
        "vcon in -o in/a.curt",
        "vcon in -o out --stdout",
        "vcon in -o out --report in/a.curt",
        "vcon in -o out.json --report out.json",
        "vcon in -o out --since soon",
        "vcon in -o out --max-size big",
        "curt in -o out --role agent=boss",
    ],
)
def test_wrong_usage_exits_with_2_and_writes_nothing(cli, three, arguments):
    result = cli(*arguments.split())
    assert (result.exit_code, result.stdout, os.listdir()) == (2, "", ["in"])


def test_a_batch_prints_its_paths_and_a_summary(cli, three):
    save("in/bad.curt", "{")
    save("in/notes.txt", "words")
    result = cli("vcon", "in", "-o", "out")
    assert result.stdout.splitlines() == [str(Path("out", name)) for name in contents("out")]
    assert result.stderr.splitlines()[-1] == "3 converted, 0 unchanged, 1 skipped, 1 failed"
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("flags", "chosen"),
    [
        ("", "abc"),
        ("--session c --session a", "ac"),
        ("--sample 2", "ab"),
        ("--since 2026-01-02", "bc"),
        ("--since 2026-01-02 --sample 1", "b"),
        ("--since 2027-01-01", ""),
    ],
)
def test_choosing(cli, three, flags, chosen):
    result = cli("curt", "in", "--stdout", *flags.split())
    assert "".join(name for name in "abc" if f'"id": "{name}"' in result.stdout) == chosen
    assert result.exit_code == 0


def test_an_unknown_session_is_an_error(cli, three):
    result = cli("curt", "in", "--session", "z")
    assert (result.exit_code, result.stdout) == (1, "")
    assert 'no conversation has the wanted id, got "z"' in result.stderr


def test_one_file_is_written_once(cli):
    arguments = ["vcon", save("a.curt", curt("a")), "-o", "sub/a.json"]
    assert (cli(*arguments).stdout, cli(*arguments).stdout) == (f"{Path('sub/a.json')}\n", "")
    assert Path("sub/a.json").read_bytes().endswith(b"}")


def test_the_report_has_counts_and_places_but_no_content(cli):
    save("in/a.curt", curt(message("SECRET", thinking="SECRET")))
    save("in/b.curt", curt(message(timestamp="SECRET")))
    for _ in range(2):
        cli("vcon", "in", "-o", "out", "--report", "in/report.json")
    text = Path("in/report.json").read_text("utf-8")
    report = json.loads(text)
    assert "SECRET" not in text
    assert [report[key] for key in ("converted", "unchanged", "failed")] == [0, 1, 1]
    assert report["items"][0]["counts"] == {"extrasCarried": 1}
    assert report["items"][1]["error"] == "$.conversation.messages[0].timestamp: expected a number"


def test_strict_fails_on_loss_alone_and_quiet_hides_notices(cli):
    source = save("a.curt", curt(message(thinking="x")))
    assert cli("vcon", source, "--strict").exit_code == 0
    assert cli("vcon", source, "--strict", "--text-only").exit_code == 1
    assert cli("vcon", source, "--text-only").stderr.splitlines()[0].startswith("lost: ")
    assert cli("vcon", source, "--text-only", "-q").stderr == ""


def test_flags_reach_the_mappings(cli):
    vcon = {"parties": [{"role": "Agent"}], "dialog": [{"type": "text", "parties": 0, "body": "a"}]}
    result = cli("curt", save("a", vcon), "--role", "agent=assistant", "--max-size", "1.5K")
    assert '"role": "assistant"' in result.stdout
    assert '"vcon": "0.4.0"' in cli("vcon", save("b", curt()), "--vcon-version", "0.4.0").stdout


def test_the_report_never_replaces_a_file_of_the_archive(cli):
    held = save("out/old.curt", curt("old"))
    assert cli("curt", save("a.curt", curt()), "-o", "out", "--report", held).exit_code == 2
    assert json.loads(held.read_bytes()) == curt("old")


def test_an_output_that_cannot_be_looked_at_is_one_line(cli):
    result = cli("curt", save("a.curt", curt()), "-o", "x" * 300)
    assert (result.exit_code, "cannot be written" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("csv a.curt -o table.parquet", "table.parquet is taken for a folder"),
        ("csv -o table.csv", "such as your archive"),
        ("search boiled eggs", "put them in quotes"),
        ("list a.curt --project shop", "stats --by project"),
    ],
)
def test_a_likely_mistake_gets_advice(cli, arguments, advice):
    save("a.curt", curt("eggs"))
    assert advice in cli(*arguments.split()).stderr


@pytest.mark.parametrize("output", ["table.CSV", "tables.d/", "v0.3", "table.zip"])
def test_a_fitting_output_gets_none(cli, output):
    save("a.curt", curt("eggs"))
    assert "taken for" not in cli("csv", "a.curt", "-o", output).stderr
