import gzip
import os
import pickle
import subprocess
import sys
import zipfile

import pytest

import curtmap
from curtmap.inputs.files import DiskFolder
from tests.markers import needs_named_pipes
from tests.support import as_bytes, curt, read, save, save_zip, vcon_of


def ids(path, **options):
    return [conversation["id"] for conversation in read(path, **options)[0]]


def errors(path, **options):
    found = []
    list(curtmap.read(path, options=curtmap.Options(**options), on_error=found.append))
    return [str(error) for error in found]


def test_formats_are_told_by_content_at_any_depth_and_in_any_wrapping(here):
    save("in/a.txt", curt(id="a"))
    save("in/b/c.curt", vcon_of(curt(id="b")))
    save("in/d", gzip.compress(as_bytes(curt(id="c"))))
    inner = save_zip("inner", {"x": curt(id="d")}).read_bytes()
    save_zip("in/e", {"inner.zip": inner, "z.gz": gzip.compress(as_bytes(curt(id="e")))})
    assert ids("in") == ["a", "b", "c", "d", "e"]


def test_other_files_are_counted_and_hidden_ones_ignored(here):
    for name in ("a.curt", ".hidden.curt", ".git/b.curt", "__MACOSX/c.curt"):
        save(f"in/{name}", curt())
    for name, content in {"a.png": b"\x89PNG", "b.json": {"a": 1}, "c.json": "{", "d": ""}.items():
        save(f"in/{name}", content)
    found, counts = read("in")
    assert (len(found), counts) == (1, {"passedOver": 4})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.curt", "junk"),
        ("a.CURT", {}),
        ("a.vcon", ""),
        ("a.json", as_bytes(curt())[:60]),
        ("a.json", curt() | {"version": 2}),
        ("a.zip", b"PK\x03\x04 cut"),
    ],
    ids=range(6),
)
def test_a_file_that_claims_a_format_and_fails_it_is_a_failure(here, name, content):
    (error,) = errors(save(f"in/{name}", content).parent)
    assert error.startswith(os.path.join("in", name))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"a": 1}, "JSON, but not"),
        ([curt()], "each needs a file of its own"),
        ("", "empty"),
        ("eyJhbGciOiJSUzI1NiJ9.e30.c2ln", "compact JWS"),
    ],
)
def test_a_named_file_of_no_format_is_refused_with_the_cause(here, content, cause):
    with pytest.raises(curtmap.InputError, match=cause):
        read(save("a", content))


def test_nothing_recognised_is_a_failure(here):
    save("in/notes.txt", "words")
    assert errors("in") == ["in: nothing here is in a format that curtmap reads"]


def test_from_overrides_detection_and_filters_a_folder(here):
    save("in/a", curt(id="a"))
    save("in/b", vcon_of(curt(id="b")))
    assert ids("in", from_format="vcon") == ["b"]
    assert "$.curt: missing" in errors("in/b", from_format="curt")[0]


@needs_named_pipes
def test_a_circle_of_links_and_a_pipe_do_not_hang_the_walk(here):
    save("in/a.curt", curt())
    os.symlink(here / "in", "in/loop")
    os.mkfifo("in/pipe")
    assert ids("in") == ["conv_1"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, "gzip", "plain"])
def test_the_size_limit_counts_after_decompression(here, method):
    data = as_bytes(curt(" " * 3_000_000))
    if isinstance(method, str):
        save("bomb", gzip.compress(data) if method == "gzip" else data)
    else:
        with zipfile.ZipFile("bomb", "w", method) as archive:
            archive.writestr("a.curt", data)
    with pytest.raises(curtmap.LimitError, match="size limit of 1 MiB; --max-size"):
        read("bomb", max_size=1 << 20)
    assert ids("bomb") == ["conv_1"]


def test_endless_wrapping_is_refused(here):
    data = as_bytes(curt())
    for _ in range(5):
        data = gzip.compress(data)
    with pytest.raises(curtmap.LimitError, match="nested"):
        read(save("a", data))


def test_an_encrypted_zip_entry_is_refused_by_name(here):
    data = bytearray(save_zip("a.zip", {"a.curt": curt()}).read_bytes())
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "encrypted" in errors(save("a.zip", bytes(data)))[0]


def test_a_dead_link_is_a_failure_if_its_name_is_ours(here):
    save("in/robot.trajectory.curt", curt())
    for name in ("in/a.curt", "in/b.txt"):
        os.symlink("gone", name)
    report = curtmap.convert("in", "curt", "out")
    assert (report.converted, report.failed, report.skipped) == (1, 1, 1)


def test_an_unknown_session_fails_also_with_a_sample(here):
    (error,) = errors(save("a.curt", curt()), sessions=["conv_1", "nope"], sample=1)
    assert "nope" in error


@pytest.mark.parametrize(
    "wrong", [{"since": "2026"}, {"roles": {"a": "Boss"}}, {"vcon_version": "1"}]
)
def test_options_that_make_no_sense_are_refused(here, wrong):
    with pytest.raises(curtmap.UsageError):
        read(save("a.curt", curt()), **wrong)


def test_from_finds_its_files_within_the_store_of_another_format(here):
    project = ".claude/projects/-home"
    save(f"{project}/agent-a1.jsonl", "{damaged")
    save(f"{project}/a.curt", curt(id="a"))
    save(f"{project}/saved/b.curt", curt(id="b"))
    save(".claude/settings.json", curt(id="never opened"))
    assert ids(".claude", from_format="curt") == ["a", "b"]
    assert errors(".claude", from_format="curt") == []


@pytest.mark.parametrize("archive", ["archive", "archive.zip"])
def test_an_archive_that_forget_has_emptied_says_so(here, archive):
    curtmap.update_archive([save("a.curt", curt(id="a"))], archive)
    curtmap.forget("a", archive)
    assert errors(archive) == [f"{archive}: this archive is empty, after `curtmap forget`"]
    assert errors([archive, "a.curt"]) == []


def test_an_archive_as_its_own_input_says_so_and_an_empty_one_can_be_indexed(cli):
    cli("archive", str(save("a.curt", curt(id="a"))), "-o", "archive")
    result = cli("archive", "archive", "-o", "archive")
    assert (result.exit_code, "this run's own output" in result.stderr) == (1, True)
    cli("forget", "a", "-o", "archive", "--yes")
    assert cli("index", "archive").exit_code == 0


def test_a_worker_in_another_working_folder_finds_what_lies_around_a_folder(here, monkeypatch):
    save("in/sessions/inner/a.txt", "a")
    save("in/media/b.txt", "b")
    sent = pickle.dumps(DiskFolder("in/sessions"))
    monkeypatch.chdir(here / "in/media")
    folder = pickle.loads(sent)
    assert folder.folder("inner").file("a.txt").read(1) == b"a"
    assert folder.parent.folder("media").file("b.txt").label == os.path.join("in", "media", "b.txt")


def test_converting_one_file_imports_nothing_of_stores_or_the_cache(here):
    save("a.curt", curt())
    command = [sys.executable, "-X", "importtime", "-m", "curtmap", "vcon", "a.curt"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    unused = ("exports", "local", "sqlite", "stamps", "store_layout", "zips")
    assert {f"curtmap.inputs.{name}" for name in unused}.isdisjoint(imported)
