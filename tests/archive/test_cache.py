"""What the cache lets a run skip."""

import base64
import json
import os
from pathlib import Path

import pytest

import curtmap
from tests.archive.nights import archived, at, cron, settle
from tests.formats.chatgpt import lines as chatgpt
from tests.formats.openclaw.lines import Database, file_store, header, user
from tests.support import (
    PNG,
    PNG_URI,
    contents,
    curt,
    read,
    run_process,
    save,
    texts,
)


def test_cron_mails_once_for_each_new_loss(cli):
    lines = [header("s"), at(1, "look", MediaPath="gone.png")]
    file_store("state", {"s.jsonl": lines})
    code, mail = cron(cli)
    assert (code, mail.startswith("lost: attached files"), "s.jsonl" in mail) == (1, True, True)
    assert cron(cli) == cron(cli, "--full") == (0, "")
    file_store("state", {"s.jsonl": [*lines, at(2, "more")]})
    assert cron(cli) == (0, "")
    file_store("state", {"s.jsonl": [*lines, at(2, "more"), "{damaged"]})
    assert cron(cli)[1].startswith("lost: damaged lines skipped: 1")
    assert cron(cli) == (0, "")


def test_a_photo_that_comes_late_is_archived_and_one_that_goes_is_no_loss(cli):
    file_store("state", {"s.jsonl": [header("s"), at(1, "look", MediaPath="a.png")]})
    cron(cli)
    photo = save("state/media/inbound/a.png", PNG)
    cron(cli)
    photo.unlink()
    file_store("state", {"s.jsonl": [header("s"), at(1, "look", MediaPath="a.png"), at(2, "b")]})
    assert cron(cli) == (0, "")
    assert texts(archived()) == [f"look\n\n{PNG_URI}", "b"]


def test_only_a_changed_session_of_a_database_is_read(cli, loads):
    database = Database("state")
    for id_ in "ab":
        database.put(id_, [user(id_)], key=id_)
    cron(cli)
    database.put("b", [user("b"), user("more")], key="b")
    loads.clear()
    cron(cli)
    assert [label[-2:] for label in loads] == ["#b"]


@pytest.mark.parametrize("event", ["full", "flag", "deleted", "edited", "damaged", "recent"])
def test_the_cache_is_not_trusted_after(cli, loads, temporary_home, event):
    sessions = file_store("state", {"s.jsonl": [header("PRIVATE"), user("PRIVATE")]})
    cron(cli)
    cron(cli, "--report", "report.json")
    (item,) = json.loads(Path("report.json").read_bytes())["items"]
    (cache,) = (path for path in temporary_home.rglob("*.json"))
    assert (len(loads), item["status"], item["id"]) == (1, "unchanged", "PRIVATE")
    assert not any(
        word in cache.read_text("utf-8").lower() for word in ("private", "state", "jsonl")
    )
    if event == "recent":
        (sessions / "s.jsonl").touch()
        cli("curt", "state", "-o", "out")
        loads.pop()
    {"deleted": os.unlink, "edited": os.utime}.get(event, str)(item["output"])
    if event == "damaged":
        cache.write_bytes(cache.read_bytes()[:-9])
    flags = {"full": ["--full"], "flag": ["--keep-private"]}.get(event, [])
    assert cli("curt", "state", "-o", "out", *flags).exit_code == 0
    assert (len(loads), len(contents("out"))) == (2, 1)


def test_an_unwritable_cache_costs_nothing(here):
    report = curtmap.convert(save("a", curt("a")), "curt", "out", cache=save("file", "") / "below")
    assert report.converted == 1


def has_photo(data):
    return base64.b64encode(data).decode() in json.dumps(read("out")[0])


SENT = {"type": "image", "url": "/api/chat/media/outgoing/key/id/full"}


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("place", ["inbound/a.png", "outgoing/originals/b.png"])
def test_a_photo_that_is_completed_later_is_archived(cli, place, jobs):
    lines = [header("s"), at(1, "look", MediaPath="/x/a.png"), at(2, [SENT], "assistant")]
    file_store("state", {"s.jsonl": lines, "t.jsonl": [header("t"), user("t")]})
    save("state/media/outgoing/records/id.json", {"original": {"path": "/x/b.png"}})
    for data in (PNG, PNG + b" and the rest"):
        save(f"state/media/{place}", data)
        cron(cli, "-j", jobs)
        assert has_photo(data)


def test_a_photo_concerns_only_the_sessions_that_name_it(cli, loads):
    lines = {f"{n}.jsonl": [header(n), at(1, "look", MediaPath=f"{n}.png")] for n in "abc"}
    file_store("state", lines)
    for name in "ab":
        save(f"state/media/inbound/{name}.png", PNG)
    cron(cli)
    for name, expected in (("other", []), ("a", ["a"]), ("c", ["c"])):
        save(f"state/media/inbound/{name}.png", PNG + b"!")
        loads.clear()
        cron(cli)
        cron(cli)
        assert [Path(label).stem for label in loads] == expected


def test_a_photo_that_has_just_changed_is_read_again(cli, loads):
    file_store("state", {"s.jsonl": [header("s"), at(1, "look", MediaPath="a.png")]})
    settle()
    save("state/media/inbound/a.png", PNG)
    for _ in range(2):
        cli("curt", "state", "-o", "out")
    assert len(loads) == 2


def test_a_photo_of_a_session_in_a_database_is_watched_too(cli):
    Database("state").put("s", [at(1, "look", MediaPath="a.png")], key="s")
    for data in (PNG, PNG + b" and the rest"):
        save("state/media/inbound/a.png", data)
        cron(cli)
        assert has_photo(data)


def test_the_cache_has_no_word_of_a_loss_or_of_a_photos_name(cli, temporary_home):
    lines = [header("s"), at(1, "look", MediaPath="PRIVATE.png"), "{PRIVATE"]
    file_store("state", {"s.jsonl": [*lines, {"type": "PRIVATE", "text": "PRIVATE words"}]})
    save("state/media/inbound/PRIVATE.png", PNG)
    assert cron(cli)[0] == 1
    (cache,) = temporary_home.rglob("*.json")
    assert not any(
        word in cache.read_text("utf-8").lower() for word in ("private", "inbound", "png")
    )


def test_an_export_is_skipped_or_read_as_a_whole(cli, loads):
    def export(*words):
        chats = [chatgpt.chat(chatgpt.turn("user", word, create_time=9)) for word in words]
        ids = [{"id": str(n), "conversation_id": str(n)} for n in range(len(chats))]
        save("state/chats.json", [chat | id_ for chat, id_ in zip(chats, ids, strict=True)])

    export("a", "b")
    assert (cron(cli), cron(cli), len(loads)) == ((0, ""), (0, ""), 2)
    export("a", "b", "c")
    assert (cron(cli), len(loads)) == ((0, ""), 5)


def unchanged(envelope, _):
    return envelope


@pytest.mark.parametrize(
    ("options", "reads"),
    [
        ({}, 1),
        ({"sessions": ["conv_1"]}, 2),
        ({"sample": 5}, 2),
        ({"steps": [unchanged]}, 2),
        ({"converters": curtmap.get_converter}, 2),
    ],
)
def test_a_selection_or_a_callers_own_code_skips_nothing(here, loads, options, reads):
    save("state/a.curt", curt("a"))
    settle()
    for _ in range(2):
        curtmap.convert("state", "curt", "out", options=curtmap.Options(**options), cache=True)
    assert len(loads) == reads


def test_another_version_of_curtmap_reads_everything(cli, loads, monkeypatch):
    save("state/a.curt", curt("a"))
    cron(cli)
    monkeypatch.setattr(curtmap, "__version__", "99")
    cron(cli)
    assert len(loads) == 2


PLUG_IN = """
from importlib import import_module
from pathlib import Path

import curtmap
from curtmap_models.curt import Conversation

def convert(value, context):
    print("LOADED")
    words = [import_module(name).WORD for name in ("acme.inner.words", "acme_words")]
    words.append(Path(__file__).with_name("word.txt").read_text("utf-8"))
    return Conversation(id="c", title=" ".join(words), created_at=1, updated_at=1, messages=[])

READER = curtmap.JsonReader(dict, matches=lambda value: "acme" in value, convert=convert)
FORMAT = curtmap.Format(name="acme", title="", reader="acme:READER", keys=("acme",))
"""


@pytest.mark.parametrize("is_editable", [False, True])
def test_a_change_to_any_file_of_a_plug_in_is_noticed(here, monkeypatch, is_editable):
    root = Path("project" if is_editable else "site")
    files = {"acme/inner/words.py": "WORD = 'old'", "acme_words.py": "WORD = 'old'"}
    files |= {"acme/word.txt": "old"}
    for name, text in (files | {"acme/__init__.py": PLUG_IN}).items():
        save(root / name, text)
    listed = ["acme.pth"] if is_editable else ["acme/__init__.py", *files]
    save("site/acme-1.dist-info/RECORD", "".join(f"{name},,\n" for name in listed))
    save("site/acme-1.dist-info/METADATA", "Name: acme\nVersion: 1\n")
    save("site/acme-1.dist-info/entry_points.txt", "[curtmap.formats]\nacme = acme:FORMAT\n")
    paths = [here / "site", here / root, os.environ.get("PYTHONPATH")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, filter(None, paths))))
    save("state/a.json", {"acme": 1})
    settle()

    def is_read():
        return "LOADED" in run_process("curt", "state", "-o", "out").stdout

    assert [is_read(), is_read()] == [True, False]
    for name, text in files.items():
        save(root / name, text.replace("old", "newer"))
        assert is_read()
