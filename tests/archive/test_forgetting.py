import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import curtmap
from curtmap.outputs.storage import FolderStorage
from tests.markers import needs_folder_locks, needs_terminal
from tests.support import COMMAND, contents, curt, save

GONE, KEPT = "aaaa1111-secret-00000001", "aaaa2222-public-00000002"


def source(id_, leader=None, text="Sourdough", name=None):
    members = {"leaderId": leader} if leader else {}
    path = save(f"in/{name or id_}.curt", curt("Hi", text, id=id_, title=text, **members))
    os.utime(path, (1e9, 1e9))
    return path


def ids(archive="out"):
    return sorted(each.conversation.id for each in curtmap.read(archive))


def all_bytes(archive):
    if not zipfile.is_zipfile(archive):
        return b"".join(p.name.encode() + p.read_bytes() for p in Path(archive).iterdir())
    with zipfile.ZipFile(archive) as held:
        return Path(archive).read_bytes() + b"".join(map(held.read, held.infolist()))


@pytest.fixture
def archived(cli):
    source(GONE), source("child", GONE), source("a-grandchild", "child"), source(KEPT, text="Eggs")
    assert cli("archive", "in", "-o", "out").exit_code == 0


@pytest.mark.parametrize("archive", ["out", "out.zip"])
@pytest.mark.parametrize("target", ["curt", "vcon", "markdown", "html"])
def test_no_trace_is_left_and_no_run_brings_it_back(cli, archived, target, archive):
    shutil.move("out", "old")
    source(GONE, text="Sourdough again", name="version")
    cli(target, "in", "-o", archive)
    cli(target, "in", "--redact", "-o", archive)
    sources = contents(Path("in"))
    result = cli("forget", GONE[:8], "-o", archive, "--yes")
    assert (result.exit_code, "still have the text" in result.stderr) == (0, True)
    assert "could not be read" not in result.stderr
    assert contents(Path("in")) == sources
    for again in ([], ["in"], ["in"], ["in", "--full"], ["old"], ["in", "--redact"]):
        if again:
            assert "forgotten" in cli(target, *again, "-o", archive).stderr
        held = all_bytes(archive).lower()
        assert (b"sourdough" in held, b"secret" in held, b"eggs" in held) == (False, False, True)


@pytest.mark.parametrize("typed", [GONE, None])
def test_a_text_only_vcon_is_forgotten_by_its_id_or_its_uuid(cli, typed):
    source(GONE)
    cli("vcon", "in", "--text-only", "-o", "out")
    shutil.copytree("out", "old")
    assert len(curtmap.forget(typed or ids()[0], "out")) == 1
    cli("vcon", "in", "old", "--text-only", "-o", "out")
    assert not list(Path("out").glob("*.vcon"))


@pytest.mark.parametrize("output", ["out", "out/all.jsonl"])
def test_a_file_of_many_in_the_archive_leaves_it_out(cli, archived, output):
    curtmap.forget(GONE, "out")
    cli("jsonl", f"in/{GONE}.curt", "in/child.curt", f"in/{KEPT}.curt", "-o", output)
    assert (b"Sourdough" in all_bytes("out"), len(list(Path("out").glob("*.jsonl")))) == (False, 1)


def test_later_subagents_are_kept_out_in_any_order(cli, archived):
    curtmap.forget(GONE, "out")
    source("z-late", GONE), source("b-later", "z-late"), source("a-latest", "b-later")
    assert cli("archive", "in", "-o", "out", "-q", "--strict").exit_code == 0
    assert ids() == [KEPT]
    curtmap.forget(GONE, "out", undo=True)
    cli("archive", "in", "-o", "out")
    assert len(ids()) == 7


@pytest.mark.parametrize("typed", [GONE, GONE[:8]])
def test_undoing_overrules_the_cache(cli, archived, monkeypatch, typed):
    monkeypatch.setattr("curtmap.archive.cache.is_old_enough", lambda _: True)
    before = contents(Path("out"))
    curtmap.forget(GONE[:8], "out")
    assert curtmap.update_archive("in", "out").counts["forgotten"] == 3
    with monkeypatch.context() as patch:
        patch.setattr("curtmap.pipeline._read", None)
        assert curtmap.update_archive("in", "out").counts["forgotten"] == 3
    assert "undo the leader" in cli("forget", "child", "-o", "out", "--undo").stderr
    assert cli("forget", typed, "-o", "out", "--undo").exit_code == 0
    curtmap.update_archive("in", "out")
    assert contents(Path("out")) == before


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ([KEPT, "aaaa", "--yes"], 2, f"{GONE}, {KEPT}"),
        ([KEPT, "nothing", "--yes"], 1, "no conversation"),
        (["", "--yes"], 1, "no conversation"),
        ([GONE], 2, "--yes"),
        ([GONE, "--undo"], 2, "not forgotten"),
        ([GONE, "--yes", "-o", "absent"], 1, "no archive"),
    ],
)
def test_a_refusal_changes_nothing(cli, archived, arguments, code, words):
    before = contents(Path("out"))
    result = cli("forget", "-o", "out", *arguments)
    assert (result.exit_code, words in result.stderr) == (code, True)
    assert (contents(Path("out")), Path("absent").exists()) == (before, False)


@needs_terminal
@pytest.mark.parametrize(("answer", "left"), [(b"y\n", 1), (b"\n", 4)])
def test_a_terminal_is_asked(archived, answer, left):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    done = subprocess.run(
        [*COMMAND, "forget", GONE, "-o", "out"], stdin=theirs, capture_output=True, check=False
    )
    os.close(ours), os.close(theirs)
    assert (b"[y/N]" in done.stderr, len(ids())) == (True, left)


def test_a_second_run_finishes_an_interrupted_one(cli, archived, monkeypatch):
    def remove_one(storage, name):
        storage.path_of(name).unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(FolderStorage, "remove", remove_one)
        assert cli("forget", GONE[:8], "-o", "out", "--yes").exit_code == 130
    source(GONE[:8] + "-another")
    cli("archive", "in", "-o", "out")
    assert cli("forget", GONE[:8], "-o", "out", "--yes").exit_code == 0
    assert ids() == [GONE[:8] + "-another", KEPT]


@needs_folder_locks
def test_it_waits_for_the_lock(archived, monkeypatch):
    from curtmap.outputs import atomic

    monkeypatch.setattr(atomic, "_LONGEST_WAIT", 0)
    with atomic.sole_writer(Path("out")), pytest.raises(curtmap.OutputError, match="locked"):
        curtmap.forget(GONE, "out")


def test_a_damaged_file_goes_and_an_unknown_one_is_named(cli, archived):
    (path,) = Path("out").glob("*00000001.curt")
    path.write_bytes(path.read_bytes()[:-20])
    save("out/notes.txt", "mine")
    assert "conversation: notes.txt\n" in cli("forget", GONE, "-o", "out", "--yes").stderr
    assert ids() == [KEPT]


def test_each_archive_forgets_for_itself(cli, archived):
    shutil.copytree("out", "other")
    curtmap.forget(GONE, "out")
    cli("archive", "out", "-o", "other", "--report", "report.json")
    assert json.loads(Path("report.json").read_text("utf-8"))["skipped"] == 0
    assert (len(ids("other")), list(Path("other").glob(".f*"))) == (4, [])


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_merges_what_two_machines_forgot(cli, archived):
    def git(*words):
        who = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
        subprocess.run(["git", "-C", "out", *who, *words], check=True, capture_output=True)

    git("init", "-b", "one"), git("add", "-A"), git("commit", "-m", "a"), git("branch", "two")
    for branch, id_ in (("two", "child"), ("one", GONE)):
        git("checkout", branch)
        curtmap.forget(id_, "out")
        git("add", "-A"), git("commit", "-m", "b")
    git("merge", "two", "-m", "c")
    cli("archive", "in", "-o", "out")
    assert ids() == [KEPT]
