"""What only a real process shows: signals, limits, pipes and terminals."""

import json
import os
import random
import shlex
import signal
import subprocess

import pytest

from tests.markers import needs_linux
from tests.support import COMMAND, EXAMPLES, contents, curt, run_process, save

COUNT = 300


@pytest.fixture
def inputs(here):
    for index in range(COUNT):
        save(f"in/{index:03}.curt", curt(f"{index} " * 2000, id=f"{index}_{index % 7}"))
    return "in"


def interrupt(arguments, after_files, signal_number):
    """Signal the process and its workers once it has written that many files."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *arguments], start_new_session=True, **pipes) as process:
        for _ in range(after_files):
            process.stdout.readline()
        os.killpg(process.pid, signal_number)
        return process.communicate()[1]


@needs_linux
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_run_killed_at_random_points_ends_as_an_undisturbed_one(inputs, jobs):
    run_process("vcon", inputs, "-o", "calm")
    arguments, chance = ["vcon", inputs, "-o", "out", "-j", jobs], random.Random(jobs)
    calm = contents("calm")
    for _ in range(5):
        interrupt(arguments, chance.randint(1, 30), signal.SIGKILL)
        assert all(calm[name] == data for name, data in contents("out").items() if name[0] != ".")
    assert run_process(*arguments).returncode == 0
    assert contents("out") == calm


@needs_linux
def test_ctrl_c_leaves_no_draft_and_no_traceback(inputs):
    stderr = interrupt(["vcon", inputs, "-o", "out", "-j", "2"], 1, signal.SIGINT)
    assert "Traceback" not in stderr
    assert all(json.loads(data)["uuid"] for data in contents("out").values())


def test_two_runs_at_once_end_as_one(inputs):
    command = [*COMMAND, "curt", inputs, "-o", "out", "-q"]
    both = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert ([process.wait() for process in both], len(contents("out"))) == ([0, 0], COUNT)


@needs_linux
def test_a_file_that_does_not_fit_leaves_nothing_and_the_next_run_finishes(here):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    save("in/a.curt", curt("a" * 99_999, id="a"))
    save("in/b.curt", curt("b", id="b"))
    result = run_process("curt", "in", "-o", "out", preexec_fn=limit)
    assert (result.returncode, list(contents("out"))) == (1, ["2026-01-01 eggs b.curt"])
    assert "cannot be written" in result.stderr
    assert "1 converted, 1 unchanged" in run_process("curt", "in", "-o", "out").stderr


@needs_linux
def test_a_full_stdout_is_one_line():
    with open("/dev/full", "w") as full:
        result = run_process("curt", EXAMPLES / "eggs.curt", stdout=full)
    assert result.stderr == "stdout: cannot be written: No space left on device\n"
    assert result.returncode == 1


@pytest.mark.parametrize(("flags", "code"), [(["--stdout"], 1), (["-o", "out"], 0)])
def test_a_closed_pipe_is_silent_and_stops_no_archive(inputs, flags, code):
    reading, writing = os.pipe()
    os.close(reading)
    result = run_process("curt", inputs, "-q", *flags, stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (code, "")


def test_output_does_not_depend_on_the_zone_or_the_locale():
    odd = os.environ | {"TZ": "Asia/Kathmandu", "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    calm, other = (run_process("vcon", EXAMPLES / "eggs.curt", env=env) for env in (None, odd))
    assert "95 °C" in calm.stdout
    assert calm.stdout == other.stdout


@needs_linux
def test_a_terminal_gets_a_progress_bar(inputs):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    run_process("curt", inputs, "-o", "out", stderr=theirs)
    assert f"/{COUNT}".encode() in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


@needs_linux
@pytest.mark.parametrize("redirection", [">&-", "2>&-", ">/dev/full", "2>/dev/full"])
def test_a_stream_that_cannot_be_written_does_not_stop_a_batch(here, redirection):
    for name, content in {"a": "{", "b": curt(id="b"), "c": curt(id="c")}.items():
        save(f"in/{name}.curt", content)
    command = f"{shlex.join(COMMAND)} curt in -o out {redirection}"
    result = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert (result.returncode, len(contents("out"))) == (1, 2)
    assert "Traceback" not in result.stderr


@needs_linux
def test_a_full_disk_ends_a_zip_in_one_line(inputs):
    command = f"ulimit -f 20; {shlex.join(COMMAND)} curt in -o out.zip -j1"
    result = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (1, "out.zip: cannot be written: File too large\n")


ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_file_has_the_same_name_in_any_locale(here):
    def archive(settings):
        return run_process("curt", "a.curt", "-o", "out", env=os.environ | settings)

    name = "2026-01-01 œufs-卵 1.curt"
    save("a.curt", curt("Hi", title="Œufs 卵"))
    assert archive(ASCII_LOCALE).stdout == os.path.join("out", f"{name}\n")
    assert os.listdir(b"out") == [name.encode()]
    for settings in (ASCII_LOCALE, {"PYTHONUTF8": "1"}):
        assert "0 converted, 1 unchanged" in archive(settings).stderr
