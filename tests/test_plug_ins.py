"""Formats that other packages add, starting from the example in the manual."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import EXAMPLES, curt, run_process, save, save_lines

SAMPLE = EXAMPLES / "plugin/sample.json"
CHAT = json.loads(SAMPLE.read_bytes())


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plug-in")
    source = shutil.copytree(SAMPLE.parent, folder / "source")
    flags = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    command = [sys.executable, "-m", "pip", "install", *flags, "--target", folder / "site", source]
    subprocess.run(command, check=True, env=os.environ | {"HOME": str(folder)})
    return folder / "site"


@pytest.fixture
def run(installed, here, monkeypatch):
    paths = [installed, here / "site", os.environ.get("PYTHONPATH")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, filter(None, paths))))
    return run_process


def test_the_example_converts_its_sample_with_its_own_notice(run):
    result = run("vcon", SAMPLE)
    assert [dialog["body"] for dialog in json.loads(result.stdout)["dialog"]] == [
        turn["text"] for turn in CHAT["acme_turns"]
    ]
    assert "lost: stickers left out: 1 [acmeStickersDropped]" in result.stderr
    assert run("vcon", SAMPLE, "--from", "acme", "--strict").returncode == 1


def test_a_plug_in_gets_folders_lines_workers_and_strict_errors(run):
    chats = [CHAT | {"id": str(number), "new": 1} for number in range(3)]
    save_lines("in/chats.jsonl", [*chats, CHAT | {"id": 7}])
    result = run("curt", "in", "-o", "out", "-j2", "--report", "report.json")
    with open("report.json") as stream:
        report = json.load(stream)
    assert (report["converted"], report["counts"]["unknownFields"]) == (3, 3)
    assert "chats.jsonl:4: $.id: expected a string" in result.stderr


@pytest.mark.parametrize("code", ["raise OSError('no')", "FORMAT = 1", "import sys; sys.exit()"])
def test_a_plug_in_that_fails_to_load_costs_one_line(run, code):
    save("site/broken.py", code)
    save("site/broken-1.dist-info/METADATA", "Name: broken\nVersion: 1\n")
    save("site/broken-1.dist-info/entry_points.txt", "[curtmap.formats]\nbroken = broken:FORMAT\n")
    save("in/a.curt", curt("a"))
    save("in/b.json", CHAT)
    result = run("curt", "in", "-o", "out", "-q", "-j2")
    (line,) = result.stderr.splitlines()
    assert line.startswith("curtmap: the plug-in broken was not loaded: ")
    assert (result.returncode, len(os.listdir("out"))) == (0, 2)


def test_a_folder_with_one_curt_imports_no_other_reader(here):
    save("in/a.curt", curt("a"))
    code = "import sys, curtmap; list(curtmap.read('in')); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in modules if name.startswith("curtmap.formats.")] == [
        "curtmap.formats.curt"
    ]


def test_a_plug_in_is_found_in_a_zip(installed, here, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", shutil.make_archive(str(here / "site"), "zip", installed))
    assert run_process("vcon", SAMPLE, "--from", "acme").returncode == 0


def test_finding_no_plug_in_does_not_import_the_slow_finder():
    code = "import sys, curtmap.registry as r; print(r.plug_ins(), 'email' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[] False"
