"""What Windows does differently. Other systems act the part where they can."""

import errno
import io
import os
import subprocess
import sys
import time
from pathlib import Path

import click
import pytest

from curtmap import cli as entry
from curtmap.cli import commands, showing
from curtmap.inputs import disk
from tests.support import COMMAND, curt, run_process, save

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    monkeypatch.setattr(disk, "ON_WINDOWS", True)
    if os.name != "nt":
        monkeypatch.setattr(disk, "_LONG", 10_000)


def test_a_secret_is_taken_as_typed(monkeypatch, capsys):
    secret = "Ca$$erole9"
    save("a.curt", curt(f"It is {secret} now"))
    monkeypatch.setattr(sys, "argv", ["curtmap", "curt", "a.curt", "--redact-text", secret])
    monkeypatch.setattr(click.core, "os", type("Os", (), vars(os) | {"name": "nt"}))
    monkeypatch.setattr(click.core, "_expand_args", lambda _: pytest.fail("click expands"))
    monkeypatch.setattr(commands.warnings, "showwarning", None)
    with pytest.raises(SystemExit):
        commands.run()
    written = capsys.readouterr().out
    assert "It is" in written
    assert "erole9" not in written


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("chat[1].curt", ["chat[1].curt"]),
        ("chat[2].curt", []),
        ("chat?.curt", ["chat1.curt", "chat2.curt"]),
        ("chat[1]*", ["chat[1].curt"]),
        ("%N%.curt", ["%N%.curt"]),
        ("chat%N%.curt", ["chat2.curt"]),
    ],
)
def test_an_input_is_expanded_unless_it_exists(cli, monkeypatch, typed, read):
    monkeypatch.setenv("N", "2")
    names = ["%N%.curt", "chat1.curt", "chat2.curt", "chat[1].curt"]
    for name in names:
        save(name, curt(f"from {name}", id=name))
    written = cli("curt", typed, "--stdout").stdout
    assert [name for name in names if f"from {name}" in written] == read


def test_a_tilde_is_the_home_folder_in_each_path(cli, temporary_home):
    save(temporary_home / "a.curt", curt("a"))
    assert cli("curt", "~/a.curt", "-o", "~/out$$", "--report", "~/r.json").exit_code == 0
    assert cli("index", "~/out$$").exit_code == 0
    assert cli("forget", "conv_1", "-o", "~/out$$", "--yes").exit_code == 0
    assert {"out$$", "r.json"} <= set(os.listdir(temporary_home))
    assert os.listdir() == []


def test_a_change_that_keeps_size_and_time_is_seen():
    path = save("a", b"one")
    before = path.stat()
    state = disk.state_of(path, before)
    assert disk.state_of(path, path.stat()) == state
    time.sleep(0.05)  # A tick of the file system's clock.
    path.write_bytes(b"two")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert disk.state_of(path, path.stat()) != state


def test_a_closed_pipe_is_no_error_to_report():
    save("a.curt", curt("a" * 1_000_000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "curt", "a.curt"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_invalid_argument_on_a_pipe_means_that_it_is_closed():
    class Closed(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with type("Pipe", (entry._Pipe, Closed), {})("a", "w") as pipe, pytest.raises(BrokenPipeError):
        pipe.write(b"a")


def test_redirected_stderr_is_utf8(monkeypatch):
    with open("log", "w", encoding="cp1252") as log, monkeypatch.context() as patch:
        for name in ("stdin", "stdout", "stderr"):
            patch.setattr(sys, name, log)
        entry._use_utf8_and_plain_pipes()
        print("卵é", file=sys.stderr)
    assert Path("log").read_bytes() == "卵é\n".encode()
    assert "卵é".encode() in run_process("curt", "卵é.curt", text=False).stderr


def test_the_null_device_is_no_terminal():
    save("in/a.curt", curt("a"))
    assert run_process("forget", "conv_1", "-o", "in", stdin=subprocess.DEVNULL).returncode == 2
    assert run_process("parquet", "in", stdout=subprocess.DEVNULL).returncode == 0


@pytest.mark.parametrize(("is_let_go", "code"), [(True, 0), (False, 1)])
def test_a_file_that_is_held_open_is_waited_for(cli, monkeypatch, is_let_go, code):
    save("a.curt", curt("new"))
    replace = os.replace
    with save("out.curt", b"old").open("rb") as held:

        def as_windows_does(*paths):
            if not held.closed:
                raise PermissionError(errno.EACCES, "in use")
            replace(*paths)

        if os.name != "nt":
            monkeypatch.setattr(os, "replace", as_windows_does)
        monkeypatch.setattr(time, "sleep", lambda _: is_let_go and held.close())
        assert cli("curt", "a.curt", "-o", "out.curt").exit_code == code
    assert (b"new" in Path("out.curt").read_bytes()) == is_let_go


@pytest.mark.parametrize(
    ("start", "spelled"), [("C:\\a", "\\\\?\\C:\\a"), ("\\\\host\\a", "\\\\?\\UNC\\host\\a")]
)
def test_only_a_long_path_is_extended(monkeypatch, start, spelled):
    monkeypatch.setattr(disk, "_LONG", 200)
    end = "\\" + "b" * 250
    assert disk.extended(start) == start
    assert disk.extended(start + end) == disk.extended(spelled + end) == spelled + end
    assert disk.plain(spelled + end) == start + end


def test_an_archive_has_the_same_names_at_any_depth(cli):
    save("a.curt", curt("a", title="𠀀" * 100, id="i" * 120))
    deep = os.path.join("d" * 120, "e" * 120)
    for output in ("near", deep, deep):
        assert cli("curt", "a.curt", "-o", output).exit_code == 0
    assert cli("curt", deep, "-o", "back").exit_code == 0
    (name,) = (n for n in os.listdir("near") if n.endswith(".curt"))
    assert os.listdir(disk.reachable(deep)).count(name) == os.listdir("back").count(name) == 1
    assert len([n for n in os.listdir(disk.reachable(deep)) if n.endswith(".curt")]) == 1


@pytest.mark.parametrize("pager", ["", "less"])
def test_only_a_chosen_pager_is_used(monkeypatch, capsys, pager):
    monkeypatch.setenv("PAGER", pager)
    monkeypatch.setattr(click, "echo_via_pager", lambda _: print("paged"))
    showing._page("line\n" * 1000)
    assert ("paged" in capsys.readouterr().out) == bool(pager)
