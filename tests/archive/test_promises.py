"""What the manual says of an archive's sources, of a person's additions and of interruptions."""

import json
import os
import zipfile
from pathlib import Path

import pytest

import curtmap
from curtmap.batch.storing import Storer
from curtmap.outputs import atomic
from curtmap_models.curt import Message
from tests.archive.nights import at
from tests.cli.homes import all_agents, listed
from tests.formats.openclaw.lines import file_store, header
from tests.markers import needs_folder_locks
from tests.support import contents, curt, message, read, save, texts

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("usual", "moved", "variable"),
    [
        (".openclaw", ".openclaw-work", None),
        (".openclaw", ".clawdbot", None),
        (".openclaw", ".moltbot", None),
        (".claude", ".config/claude", None),
        (".openclaw", "moved", "OPENCLAW_STATE_DIR"),
        (".claude", "moved", "CLAUDE_CONFIG_DIR"),
        (".codex", "moved", "CODEX_HOME"),
        (".gemini", "moved/.gemini", "GEMINI_CLI_HOME"),
        (".hermes", "moved", "HERMES_HOME"),
    ],
)
def test_local_finds_each_agent_in_each_place(
    cli, temporary_home, monkeypatch, usual, moved, variable
):
    ids = all_agents(temporary_home)
    os.renames(temporary_home / usual, temporary_home / moved)
    if variable:
        assert listed(cli("list", "--json", "--local")) != ids
        monkeypatch.setenv(variable, str(temporary_home / "moved"))
    assert listed(cli("list", "--json", "--local")) == ids


def archive_history(to, *words):
    file_store("state", {"s.jsonl": [header("s"), *(at(n, w) for n, w in enumerate(words))]})
    (item,) = curtmap.convert("state", to, "out").items
    return item.output


def in_json(change):
    def edit(text):
        value = json.loads(text)
        change(value)
        return json.dumps(value)

    return edit


@pytest.mark.parametrize(
    ("to", "edit"),
    [
        ("curt", in_json(lambda value: value["conversation"].update(note="MINE"))),
        ("curt", in_json(lambda value: value["conversation"]["messages"][0].update(note="MINE"))),
        ("curt", in_json(lambda value: value["conversation"].update(title="MINE"))),
        ("markdown", lambda text: text.replace("\nsecond\n", "\nsecond\n\nMINE\n")),
    ],
)
def test_a_file_grows_with_what_a_person_added(to, edit):
    path = archive_history(to, "first", "second")
    save(path, edit(path.read_text("utf-8")))
    archive_history(to, "first", "second", "third")
    (held,) = contents("out").values()
    assert (b"MINE" in held, b"third" in held) == (True, True)


def test_a_note_below_a_turn_of_a_document_makes_a_second_version():
    (item,) = curtmap.convert(save("a", curt("first")), "markdown", "out").items
    save(item.output, item.output.read_text("utf-8").replace("\nfirst\n", "\nfirst\n\nMINE\n"))
    curtmap.convert(save("a", curt("first", "second")), "markdown", "out")
    assert sorted(map(texts, read("out")[0])) == [["first", "second"], ["first\n\nMINE"]]


@pytest.mark.parametrize(
    ("to", "edit"),
    [
        ("markdown", lambda text: text.replace("---\n", "---\ntags: [MINE]\n", 1)),
        ("markdown", lambda text: text.replace("---\n", "---\n# MINE\n", 1)),
        ("markdown", lambda text: text.replace("\n---\n", "\n---\n\nMINE\n", 1)),
        ("vcon", in_json(lambda value: value["parties"][0].update(tel="MINE"))),
        ("vcon", in_json(lambda value: value["dialog"].append({"type": "recording", "x": "MINE"}))),
        ("vcon", in_json(lambda value: value["analysis"].append({"type": "MINE", "vendor": "v"}))),
    ],
)
def test_a_file_with_an_addition_that_cannot_be_written_again_is_left_alone(to, edit):
    path = archive_history(to, "first")
    edited = save(path, edit(path.read_text("utf-8"))).read_bytes()
    numbered = archive_history(to, "first", "second")
    assert (b"MINE" in edited, path.read_bytes()) == (True, edited)
    assert (numbered.stem, texts(read(numbered)[0][0])) == (f"{path.stem}-2", ["first", "second"])


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("members", [{}, {"thinking": "thought"}])
def test_text_only_vcons_and_whole_ones_get_separate_files(first, members):
    for words in (["a"], ["a", "b"]):
        source = save("a", curt(message("start", **members), *words))
        for text_only in (first, not first):
            curtmap.convert(source, "vcon", "out", options=curtmap.Options(text_only=text_only))
    held = list(map(json.loads, contents("out").values()))
    assert [bool(vcon.get("analysis")) for vcon in held] == [first, not first]
    assert [len(vcon["dialog"]) for vcon in held] == [3, 3]


BUNDLES = [("chatgpt", "conversations.json"), ("jsonl", "conversations.jsonl")]


def chat(word):
    return save("a", curt(word, message("reply", "assistant"), id=word))


@pytest.mark.parametrize(("to", "name"), BUNDLES)
def test_a_bundle_holds_what_the_last_run_read_if_it_read_anything(to, name):
    for word in ("FIRST", "SECOND"):
        curtmap.convert(chat(word), to, "out")
    assert curtmap.convert(save("a.curt", "{"), to, "out").failed == 1
    ((held_name, data),) = contents("out").items()
    assert (held_name, b"FIRST" in data, b"SECOND" in data) == (name, False, True)


@pytest.mark.parametrize(("to", "name"), BUNDLES)
def test_a_bundle_is_numbered_in_a_zip_and_beside_another_programs_file(to, name):
    names = {name, name.replace(".", "-2.")}
    save(f"out/{name}", "[]")
    for word in ("FIRST", "SECOND"):
        curtmap.convert(chat(word), to, "out.zip")
    curtmap.convert("a", to, "out")
    assert (contents("out").keys(), contents("out")[name]) == (names, b"[]")
    with zipfile.ZipFile("out.zip") as archive:
        assert set(archive.namelist()) == names


def test_a_name_is_not_relied_on_when_reading():
    path = save("in/2020-02-02 ham 7.curt", curt("a"))
    assert read(path)[0] == [curt("a")["conversation"]]


@pytest.fixture
def disk(monkeypatch):
    """Each sync and each rename, with the file's identity and its size at that moment."""
    events = []

    def watch(name):
        def watched(file, *others, original=getattr(os, name)):  # noqa: B008
            status = os.stat(file)
            events.append((name, status.st_ino, status.st_size, file))
            return original(file, *others)

        monkeypatch.setattr(os, name, watched)

    watch("fsync")
    watch("replace")
    return events


@pytest.mark.parametrize("output", ["out", "out.zip", "out.curt"])
def test_a_file_is_drafted_and_synced_whole_before_it_replaces_another(disk, output):
    curtmap.convert(save("a", curt("a")), "curt", output)
    assert [Path(event[3]).match(".curtmap-*.tmp") for event in disk] == [True]
    disk.clear()
    curtmap.convert(save("a", curt("a", "b")), "curt", output)
    (status,) = (path.stat() for path in [Path(output), *Path().glob("out/*")] if path.is_file())
    facts = (status.st_ino, status.st_size)
    assert [event[:3] for event in disk] == [("fsync", *facts), ("replace", *facts)]


@pytest.mark.parametrize("output", ["out", "out/a.zip"])
def test_the_next_run_removes_a_draft(output):
    draft = save("out/.curtmap-0123.tmp", "half")
    curtmap.convert(save("a", curt("a")), "curt", output)
    assert (draft.exists(), len(contents("out"))) == (False, 1)


def test_an_interrupted_run_leaves_a_zip_as_it_was(monkeypatch):
    def take(self, result, original=Storer.take):
        original(self, result)
        raise KeyboardInterrupt

    curtmap.convert(save("a", curt("a")), "curt", "out/a.zip")
    before = contents("out")
    monkeypatch.setattr(Storer, "take", take)
    with pytest.raises(KeyboardInterrupt):
        curtmap.convert(save("a", curt("a", "b")), "curt", "out/a.zip")
    assert contents("out") == before


def test_a_curt_that_would_not_parse_is_not_written():
    def without_a_role(*_):
        return Message(id="m", role="nobody", content="a", timestamp=1)

    converter = curtmap.get_converter("openclaw-to-curt")
    converter.register_structure_hook(Message, without_a_role)
    file_store("state", {"s.jsonl": [header("s"), at(1, "a")]})
    options = curtmap.Options(
        converters=lambda name: (
            converter if name == "openclaw-to-curt" else curtmap.get_converter(name)
        )
    )
    (item,) = curtmap.convert("state", "curt", "out", options=options).items
    assert (item.status, "role" in item.error, Path("out").exists()) == ("failed", True, False)


@needs_folder_locks
def test_a_run_waits_its_turn_for_ten_minutes(monkeypatch):
    class Clock:
        now = 0

        def monotonic(self):
            return self.now

        def sleep(self, _):
            self.now += 1

    os.mkdir("out")
    monkeypatch.setattr(atomic, "time", clock := Clock())
    with atomic.sole_writer(Path("out")), pytest.raises(curtmap.OutputError, match="locked"):
        curtmap.convert(save("a", curt("a")), "curt", "out")
    assert (round(clock.now / 60), contents("out")) == (10, {})
    assert curtmap.convert("a", "curt", "out").converted == 1
