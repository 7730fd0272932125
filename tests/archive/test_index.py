"""An index saves time, and changes no result."""

import json
import os
import random
import shutil
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import zstandard

import curtmap
from curtmap import pipeline
from curtmap.archive import index
from tests.support import TIME, curt, message, run_process, save, save_lines, save_zip

WORDS = [
    "parse_HttpHeader",
    "Crème",
    "Straße",
    "東京で会議をします",
    "がっこう",
    "한국어",
    "egg",
    "a-b",
]
SEARCHES = ["httph", "CREME", "strasse", "会議", "か\u3099っこう", "국", "egg creme", "a-b", "none"]
COMMANDS = [
    ["list", "--json"],
    ["list", "--project", "shop", "--min-messages", "3"],
    ["list", "--match", "crème", "--during", "2026-01"],
    ["list", "--redact", "--model", "gpt"],
    ["stats", "--json", "--estimate", "--by", "day", "--by", "model"],
    ["stats", "--json", "--by", "tool", "--since", "2026-01-02"],
    ["stats", "--json", "--by", "project"],
    ["show", "chat-1"],
    ["show", "chat-2", "--redact"],
    ["markdown", "--stdout", "--session", "chat-3"],
    ["search", "--regex", "cr.me"],
    ["search", "me@example.com", "--redact"],
    ["search", "--words", "egg header", "--limit", "2", "--json"],
    ["search", "--words", '"egg crème" 会議', "--limit", "1"],
    ["search", "egg", "--limit", "2"],
    *(["search", text] for text in SEARCHES),
]


def random_message(rng):
    text = " ".join(rng.choices([*WORDS, "me@example.com"], k=rng.randint(1, 3)))
    role, time = rng.choice(["user", "assistant", "tool"]), TIME + rng.randrange(3 * 10**8)
    usage = {"tokens": {"input": rng.randrange(900), "output": 7}, "model": "gpt-4o", "cost": 0.1}
    more = usage if role == "assistant" else {}
    return message(text, role, id=f"id{rng.random()}", timestamp=time, **more)


def add(rng, folder):
    messages = [random_message(rng) for _ in range(rng.randint(1, 5))]
    cwd, id_ = rng.choice(["/src/shop", "/src/kiln"]), f"chat-{rng.randrange(6)}"
    value = curt(*messages, id=id_, cwd=cwd, updatedAt=TIME + rng.randrange(3))
    save(folder / f"{rng.random()}.curt", value)


def change(rng, folder):
    path = rng.choice(sorted(folder.glob("*.curt")))
    value, status = json.loads(path.read_bytes()), path.stat()
    way = rng.choice(["add", "grow", "fork", "edit", "rename", "delete"])
    if way == "add":
        add(rng, folder)
    elif way in ("grow", "fork"):
        value["conversation"]["messages"].append(random_message(rng))
        save(path if way == "grow" else folder / f"{rng.random()}.curt", value)
    elif way == "edit":  # Neither its size nor its time tells.
        path.write_bytes(path.read_bytes().replace(b"egg", b"ham"))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    elif way == "rename":
        path.rename(folder / f"{rng.random()}.curt")
    else:
        path.unlink()


@pytest.fixture
def chats(here, cli):
    rng = random.Random(0)
    for _ in range(12):
        add(rng, here / "chats")
    line = {"type": "user", "sessionId": "s1", "uuid": "u1", "parentUuid": None, "cwd": "/x/shop"}
    line |= {"timestamp": "2026-01-01T00:00:00Z", "message": {"role": "user", "content": "egg"}}
    save_lines(here / "chats/agent/s1.jsonl", [line, b"{damaged", line | {"uuid": "u2"}])
    save(here / "chats/notes.txt", "egg")
    assert cli("index", "chats").exit_code == 0
    return here / "chats"


@pytest.fixture
def compare(cli, monkeypatch, tmp_path):
    def answers():
        results = (cli(*command, "chats", "-v") for command in COMMANDS)
        return [(result.exit_code, result.stdout, result.stderr) for result in results]

    def run():
        with monkeypatch.context() as patch:
            patch.setattr(index, "default_folder", lambda: tmp_path / "nowhere")
            expected = answers()
        for command, got, wanted in zip(COMMANDS, answers(), expected, strict=True):
            assert got == wanted, command
        assert 2 not in [code for code, _, _ in expected]

    return run


@pytest.fixture
def opened(monkeypatch):
    """The sources that are read from now on."""
    labels, identify = [], pipeline.identify
    monkeypatch.setattr(pipeline, "identify", lambda w, o: labels.append(w.label) or identify(w, o))
    return labels


@pytest.mark.parametrize("seed", range(4))
def test_results_are_the_same_while_files_change(chats, cli, compare, seed):
    rng = random.Random(seed)
    for _ in range(4):
        for _ in range(3):
            change(rng, chats)
        if rng.random() < 0.6:
            assert cli("index", "chats").exit_code == 0
        compare()


def test_only_what_is_needed_is_read(chats, cli, opened):
    save(chats / "new.curt", curt("a zebrafinch", id="bird"))
    cli("index", "chats")
    assert [Path(label).name for label in opened] == ["new.curt"]
    for command, count in [
        (["list", "--project", "shop"], 0),
        (["stats", "--estimate"], 0),
        (["search", "BRAFIN"], 1),
        (["search", "--words", "egg", "--limit", "2"], 2),
        (["show", "bird", "--redact"], 1),
        (["html", "-o", "pages", "--match", "zebra"], 1),
    ]:
        opened.clear()
        assert cli(*command, "chats").stdout
        assert len(opened) == count, command


@pytest.mark.parametrize("letter", ["a", "語"])
@pytest.mark.parametrize("place", [7995, 40_000])
def test_text_is_found_anywhere_in_a_word_of_any_length(here, cli, letter, place):
    word = letter * place + "needle" * 30 + letter * 40_000
    save("chats/long.curt", curt(word, "before\0hidden", id="long"))
    cli("index", "chats")
    for text in ("needle", letter + "needle" * 30 + letter, "hidden"):
        assert "long" in cli("search", text, "chats").stdout


def test_a_copy_in_another_indexed_folder_counts_once(here, cli):
    reply = message("ok", "assistant", tokens={"input": 5, "output": 7})
    for folder in ("one", "two"):
        save(f"{folder}/chat.curt", curt(reply, id=folder))
        cli("index", folder)
    assert curtmap.stats(["one", "two"]).total.tokens == 12


def test_a_conversation_that_two_inputs_reach_counts_once(here, cli):
    reply = message("ok", "assistant", tokens={"input": 5, "output": 7})
    (here / "chats").mkdir()
    save_zip("chats/more.zip", {"chat.curt": curt(reply)})
    cli("index", "chats")
    total = curtmap.stats(["chats", "chats/more.zip"]).total
    assert (total.conversations, total.tokens) == (1, 12)


def test_a_night_that_adds_nothing_takes_in_a_file_that_was_copied_in(here, cli, opened):
    save("chat.curt", curt("eggs", id="eggs"))
    cli("archive", "chat.curt", "-o", "kept")
    time.sleep(0.05)  # The file system's clock must tick.
    save("kept/copied.curt", curt("ham", id="ham"))
    assert "1 unchanged" in cli("archive", "chat.curt", "-o", "kept").stderr
    opened.clear()
    assert ("ham" in cli("list", "kept").stdout, opened) == (True, [])


@pytest.mark.parametrize("damage", ["empty", "cut", "word", "unseen"])
def test_a_damaged_index_costs_only_time(chats, cli, compare, opened, damage):
    path = index.path_for(chats)
    data, status = path.read_bytes(), path.stat()
    frame = zstandard.FRAME_HEADER
    path.write_bytes(
        {
            "empty": b"",
            "cut": data[: len(data) // 2],
            "word": data.replace(b"creme", b"crxme"),
            "unseen": data.replace(frame, frame[::-1]),
        }[damage]
    )
    if damage == "unseen":
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    compare()
    if damage == "unseen":  # It shows only when the index is written anew.
        add(random.Random(4), chats)
        assert cli("index", "chats").exit_code == 1
    cli("index", "chats")
    opened.clear()
    assert cli("list", "chats").stdout
    assert not opened


def test_another_curtmap_does_not_use_the_index(chats, cli, opened, monkeypatch):
    monkeypatch.setattr(curtmap, "__version__", "99")
    cli("list", "chats")
    assert len(opened) == 13


def test_a_read_only_cache_folder_is_used_and_left_alone(chats, compare):
    folder = index.path_for(chats).parent
    change(random.Random(1), chats)
    before = folder.stat().st_mtime_ns
    folder.chmod(0o500)
    compare()
    folder.chmod(0o700)
    assert folder.stat().st_mtime_ns == before


def test_only_the_index_command_fails_if_no_index_can_be_written(chats, cli, compare):
    folder = index.path_for(chats).parent
    shutil.rmtree(folder)
    folder.touch()
    assert cli("archive", "chats", "-o", "kept").exit_code == 0
    result = cli("index", "chats")
    assert result.exit_code == 1
    assert "cannot be written" in result.stderr
    compare()


def test_commands_can_run_at_once(chats, cli, compare):
    change(random.Random(2), chats)
    expected = cli("search", "egg", "chats").stdout
    commands = [["index", "chats"], ["search", "egg", "chats"]] * 2
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda command: run_process(*command), commands))
    assert [result.returncode for result in results] == [0] * 4
    assert [result.stdout for result in results[1::2]] == [expected] * 2
    assert list(index.path_for(chats).parent.iterdir()) == [index.path_for(chats)]
    compare()


def test_an_update_gives_way_to_one_that_came_first(chats, cli):
    add(random.Random(3), chats)
    with index.updating(chats, lambda _: ()) as update:
        cli("index", "chats")
        first = index.path_for(chats).read_bytes()
        update.add("stamp", [], {}, "late")
    assert index.path_for(chats).read_bytes() == first


def test_forget_leaves_no_word_in_any_index(here, cli):
    save(here / "in/a.curt", curt("zebrafinch", id="bird", title="Other"))
    for number in range(5):
        save(here / f"in/{number}.curt", curt("walrus", id=f"seal{number}"))
    cli("archive", "in", "-o", "all/kept")
    cli("index", "all")
    path = index.path_for("all/kept")
    shutil.copy(path, f"{path}-draft")

    def having(word):
        return sum(word in file.read_bytes() for file in path.parent.iterdir())

    assert having(b"zebrafinch") == 3
    assert cli("forget", "bird", "-o", "all/kept", "--yes").exit_code == 0
    assert (having(b"zebrafinch"), having(b"bird"), having(b"walrus")) == (0, 0, 2)
    assert os.name != "posix" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_steps_see_every_file(chats):
    options = curtmap.Options(steps=[lambda curt, context: None])
    assert not curtmap.stats(chats, options=options).rows
    assert curtmap.stats(chats).rows


def test_words_come_in_any_order_and_the_best_first(here, cli):
    save(here / "c/1.curt", curt(message("red fox " * 9, "tool"), id="tool", updatedAt=TIME + 9))
    save(here / "c/2.curt", curt("a fox", "so red", id="said"))
    save(here / "c/3.curt", curt("only red", id="half"))

    def ids(text, **more):
        return list(dict.fromkeys(hit.id for hit in curtmap.search(text, "c", words=True, **more)))

    assert ids("FOX red") == ["said", "tool"]
    assert ids("fox red", limit=1) == ["said"]
    assert ids('"red fox"') == ["tool"]
    assert "--words" in cli("search", "fox so", "c").stderr
    assert "--words" not in cli("search", "fox hen", "c").stderr


@pytest.mark.parametrize(
    "arguments", [['""', "--words"], ["a", "--words", "--regex"], ["a", "--limit", "0"]]
)
def test_a_wrong_query_is_refused(cli, arguments):
    assert cli("search", *arguments, ".").exit_code == 2
