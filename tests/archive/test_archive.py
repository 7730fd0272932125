"""What a folder or a zip holds after run upon run."""

import base64
import json
import os
import stat
import zipfile
from pathlib import Path

import pytest

import curtmap
from curtmap.conversation import document
from tests.markers import needs_file_modes
from tests.support import contents, curt, message, read, save, save_zip, texts, vcon_of

STEM = "2026-01-01 eggs 1"


@pytest.fixture(
    params=[(f, out) for f in ("curt", "vcon", "markdown") for out in ("out", "out.zip")]
)
def archive(request, here):
    return Archive(*request.param)


class Archive:
    def __init__(self, format_, output):
        self.format, self.output = format_, output

    def add(self, *values):
        paths = [save(f"in/{index}.curt", value) for index, value in enumerate(values)]
        report = curtmap.convert(paths, self.format, self.output)
        return [item.status for item in report.items]

    def held(self):
        """The texts of each file, by its stem."""
        found = curtmap.convert(self.output, "curt", f"copy-{os.urandom(4).hex()}").items
        return {Path(item.source).stem: texts(read(item.output)[0][0]) for item in found}


def test_a_second_run_writes_nothing(archive):
    archive.add(curt("a"), curt("b"), curt("c", id="2"))
    before = {path: path.stat().st_ino for path in Path().glob("out*/**/*")}
    zipped = Path("out.zip").exists() and Path("out.zip").stat().st_ino
    assert archive.add(curt("a"), curt("b"), curt("c", id="2")) == ["unchanged"] * 3
    assert {path: path.stat().st_ino for path in before} == before
    assert not zipped or Path("out.zip").stat().st_ino == zipped


def test_another_generator_is_no_change(archive):
    archive.add(curt("a") | {"generator": "curtmap@0.1"})
    assert archive.add(curt("a") | {"generator": "curtmap@9"}) == ["unchanged"]


def test_growth_replaces_the_file_also_under_a_new_title(archive):
    archive.add(curt("a"))
    archive.add(curt("a", "b"))
    assert archive.held() == {STEM: ["a", "b"]}
    archive.add(curt("a", "b", "c", title="Ham"))
    assert archive.held() == {"2026-01-01 ham 1": ["a", "b", "c"]}


def test_a_rewound_version_gets_a_number_once_and_grows_there(archive):
    for version in (["a", "b"], ["a"], ["a"], ["a", "c"], ["a", "c", "d"]):
        archive.add(curt(*version))
    assert archive.held() == {STEM: ["a", "b"], f"{STEM}-2": ["a", "c", "d"]}


def test_another_id_never_replaces_a_file(archive):
    archive.add(curt("a", id="x_1"))
    archive.add(curt("a", "b", id="y_1"))
    assert archive.held() == {STEM: ["a"], f"{STEM}-2": ["a", "b"]}


def test_names_that_differ_only_in_case_are_kept_apart(archive):
    archive.add(curt("a", id="_a"), curt("b", id="_A"))
    assert set(archive.held()) == {"2026-01-01 eggs a", "2026-01-01 eggs A-2"}


def test_an_upgrade_of_curtmap_rewrites_nothing(here, monkeypatch):
    save("a.vcon", vcon_of(curt("a"), text_only=True))
    curtmap.convert("a.vcon", "curt", "out")
    monkeypatch.setattr(document, "GENERATOR", "curtmap@99")
    assert curtmap.convert("a.vcon", "curt", "out").unchanged == 1


def test_a_file_renamed_by_hand_keeps_its_name_and_grows(here):
    save("out/my notes.curt", curt("a"))
    curtmap.convert(save("a.curt", curt("a", "b")), "curt", "out")
    assert list(contents("out")) == ["my notes.curt"]
    assert texts(read("out")[0][0]) == ["a", "b"]


def test_a_file_that_cannot_be_read_is_never_replaced(here):
    save(f"out/{STEM}.curt", "damaged")
    report = curtmap.convert(save("a.curt", curt()), "curt", "out")
    assert (contents("out")[f"{STEM}.curt"], report.counts) == (b"damaged", {"nameTaken": 1})


def test_a_zip_keeps_all_that_it_held(here):
    save_zip("out.zip", {"notes.txt": "words", "d/old.curt": curt(id="old")})
    curtmap.convert(save("a.curt", curt()), "curt", "out.zip")
    with zipfile.ZipFile("out.zip") as archive:
        assert archive.namelist() == ["notes.txt", "d/old.curt", f"{STEM}.curt"]
        assert json.loads(archive.read("d/old.curt")) == curt(id="old")


def test_a_damaged_zip_is_left_as_it_is(here):
    save("out.zip", "PK damaged")
    with pytest.raises(curtmap.OutputError, match="left as it is"):
        curtmap.convert(save("a.curt", curt()), "curt", "out.zip")
    assert Path("out.zip").read_text("utf-8") == "PK damaged"


@pytest.mark.parametrize(
    "id_", ["_/../../x", "_..\\x", '_a:b?*"<>|', "_\0\n\x1b", "_\ud83d", "_" + "🥚" * 300, "_CON."]
)
def test_any_id_gives_a_safe_name(here, id_):
    curtmap.convert(save("a.curt", curt(id=id_, title="𐐀" * 99)), "curt", "out")
    (name,) = contents("out")
    assert name.isprintable()
    assert len(name.encode()) <= 255
    assert set(name).isdisjoint('<>:"/\\|?*')
    assert read("out")[0][0]["id"] == id_


@needs_file_modes
@pytest.mark.parametrize("output", ["out", "out.zip", "out.vcon"])
def test_new_files_are_for_their_owner_only(here, output):
    curtmap.convert(save("in/a.curt", curt()), "vcon", output)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [Path(output), *here.glob("out/*")]}
    assert modes <= {0o600, 0o700}


def test_an_input_is_never_overwritten(here):
    old = save(f"out/{STEM}.curt", curt("a"))
    before = old.read_bytes()
    curtmap.convert([save("new.curt", curt("a", "b")), old], "curt", "out")
    assert old.read_bytes() == before
    with pytest.raises(curtmap.UsageError, match="never overwritten"):
        curtmap.convert(old, "curt", old)


def test_an_input_within_a_folder_is_not_overwritten_either(here):
    save("in/a.curt", curt("a"))
    target = save("in/b.curt", curt("b"))
    with pytest.raises(curtmap.OutputError, match="among the inputs"):
        curtmap.convert("in", "curt", target)


@pytest.mark.parametrize("output", ["in", "in/out", "in/out.zip"])
def test_the_runs_own_output_is_not_read_back(here, output):
    save("in/a.curt", curt("a"))
    curtmap.convert("in", "vcon", output)
    assert [item.status for item in curtmap.convert("in", "vcon", output).items] == ["unchanged"]


def test_a_vcon_that_holds_more_than_we_would_write_is_never_replaced(here):
    source = save("a.curt", curt("a"))
    (item,) = curtmap.convert(source, "vcon", "out").items
    enriched = json.loads(item.output.read_bytes())
    enriched["dialog"].append({"type": "recording"})
    save(item.output, enriched)
    assert curtmap.convert(source, "vcon", "out").unchanged == 1
    save(source, curt("a", "b"))
    assert [curtmap.convert(source, "vcon", "out").converted for _ in range(2)] == [1, 0]
    assert json.loads(item.output.read_bytes()) == enriched


def test_a_conversation_does_not_replace_the_vcon_that_it_was_read_from(here):
    call = save("calls/call.vcon", {"uuid": "u", "parties": [{"name": "Ann"}], "dialog": []})
    before = call.read_bytes()
    curtmap.convert("calls", "curt", "curts")
    curtmap.convert("curts", "vcon", "calls")
    assert call.read_bytes() == before


def test_of_two_twins_the_one_that_grew_is_replaced(archive):
    archive.add(curt("a", model="first"), curt("a", model="second"))
    archive.add(curt("a", "b", model="second"))
    assert archive.held() == {STEM: ["a"], f"{STEM}-2": ["a", "b"]}


def test_fields_that_the_source_has_lost_are_kept_and_counted(here):
    curtmap.convert(
        save("a.curt", curt(message("a", id="m0", thinking="t"), model="m")), "curt", "out"
    )
    report = curtmap.convert(save("a.curt", curt("a", "b")), "curt", "out")
    assert report.notices == (curtmap.Notice("keptFromArchive", 2, ("model", "thinking")),)
    assert read("out")[0][0]["messages"][0]["thinking"] == "t"


def test_a_zip_is_written_through_a_link(here):
    os.symlink(save_zip("real.zip", {}), "link.zip")
    curtmap.convert(save("a.curt", curt()), "curt", "link.zip")
    assert len(read("real.zip")[0]) == 1


def test_a_signed_vcon_is_never_replaced(here):
    (item,) = curtmap.convert(save("a.curt", curt("a")), "vcon", "out").items
    payload = base64.urlsafe_b64encode(item.output.read_bytes()).decode()
    signed = save(item.output, {"payload": payload, "signatures": [{}]}).read_bytes()
    curtmap.convert(save("a.curt", curt("a", "b")), "vcon", "out")
    assert (item.output.read_bytes(), len(contents("out"))) == (signed, 2)


@needs_file_modes
def test_a_replaced_file_keeps_its_permissions(here):
    (item,) = curtmap.convert(save("a.curt", curt("a")), "curt", "out").items
    item.output.chmod(0o640)
    curtmap.convert(save("a.curt", curt("a", "b")), "curt", "out")
    assert texts(read(item.output)[0][0]) == ["a", "b"]
    assert stat.S_IMODE(item.output.stat().st_mode) == 0o640
