"""Workers that die, are stopped or cannot start. Each case is a script in a process of its own."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from curtmap.batch import pool
from tests.markers import needs_linux
from tests.support import contents, curt, save

PATIENCE = 30  # Seconds after which a run counts as hung.

# Runs the command. A worker that is sending a result with the word TROUBLE stops halfway.
HALF_SENT = """
import multiprocessing, os, signal, time
from multiprocessing.connection import Connection
from curtmap.cli import main

def send(self, data, whole=Connection._send):
    if multiprocessing.parent_process() and b"TROUBLE" in bytes(data):
        whole(self, data[:100])
        {then}
    whole(self, data)

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
Connection._send = send
multiprocessing.set_start_method("fork")
main()
"""
COMMAND = ["curt", "in", "-o", "out", "-j", "2"]


@pytest.fixture(autouse=True)
def inputs(here):
    for index in range(100):
        save(f"in/{index:03}.curt", curt("TROUBLE" if index == 70 else "Hi", id=str(index)))


@contextmanager
def running(script, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, save("script.py", script), *arguments]
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(OSError):
                process.kill() if os.name == "nt" else os.killpg(process.pid, signal.SIGKILL)


@needs_linux
def test_a_worker_killed_while_it_sends_fails_its_own_input_only():
    with running(HALF_SENT.format(then="os.kill(os.getpid(), 9)"), *COMMAND) as process:
        stderr = process.communicate(timeout=PATIENCE)[1]
    assert (process.returncode, len(contents("out"))) == (1, 99)
    assert "070.curt: its worker died" in stderr


@needs_linux
@pytest.mark.parametrize("send", ["kill", "killpg"])
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGINT", 130)])
def test_a_signal_ends_the_run_and_its_busy_workers(send, name, code):
    script = HALF_SENT.format(then="os.write(2, b'sending\\n'); time.sleep(600)")
    with running(script, *COMMAND) as process:
        assert process.stderr.readline() == "sending\n"
        getattr(os, send)(process.pid, getattr(signal, name))
        stderr = process.communicate(timeout=PATIENCE)[1]  # Waits for the workers' pipes too.
    assert process.returncode == code
    assert "Traceback" not in stderr


@needs_linux
def test_a_worker_that_outlives_its_parent_does_not_keep_the_lock():
    import fcntl

    script = """
import multiprocessing, os, pathlib, signal
from curtmap.batch.pool import ProcessPool
from curtmap.outputs.atomic import sole_writer

multiprocessing.set_start_method("fork")
with sole_writer(pathlib.Path("in")):
    worker = ProcessPool(1).submit(os.getpid).result()
    os.kill(worker, signal.SIGSTOP)
    os.kill(os.getpid(), signal.SIGKILL)
"""
    with running(script) as process:
        assert process.wait(PATIENCE) == -signal.SIGKILL
        descriptor = os.open("in", os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Raises if it is still held.
        os.close(descriptor)


FRESH_STARTS = [method for method in multiprocessing.get_all_start_methods() if method != "fork"]
CONVERTING = """
import multiprocessing, pathlib, curtmap
from curtmap.outputs.atomic import sole_writer

multiprocessing.set_start_method("{method}", force=True)
{block}:
    try:
        print(curtmap.convert("in", "curt", "out", jobs=2).converted)
    except curtmap.UsageError as error:
        print(error)
"""


@pytest.mark.parametrize("method", FRESH_STARTS)
@pytest.mark.parametrize("block", ["if True", "with sole_writer(pathlib.Path('in'))"])
def test_a_script_without_a_main_guard_is_told_so_once(method, block):
    with running(CONVERTING.format(method=method, block=block)) as process:
        stdout, stderr = process.communicate(timeout=PATIENCE)
    (line,) = stdout.splitlines()
    assert line.startswith("worker processes cannot start")
    assert 'if __name__ == "__main__":' in line
    assert stderr == ""


@pytest.mark.parametrize("method", FRESH_STARTS)
def test_a_script_with_a_main_guard_works_however_workers_start(method):
    with running(CONVERTING.format(method=method, block="if __name__ == '__main__'")) as process:
        assert process.communicate(timeout=PATIENCE) == ("100\n", "")


@pytest.mark.parametrize(("platform", "most"), [("win32", 61), ("linux", 64)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, platform, most):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        allowed = pool.most_workers(64)
    assert allowed == most
