"""What the cache lets a run skip, and which losses a later run reports."""

import json
import os
from pathlib import Path

import pytest

import curtmap
from tests.formats.openclaw.lines import Database, file_store, header, said, user
from tests.support import (
    PNG,
    PNG_URI,
    TIME,
    contents,
    curt,
    read,
    save,
    texts,
)


def at(second, text, role="user", **members):
    return said(role, text, f"e{second}", {"timestamp": TIME + second * 1000}, **members)


def archived():
    (conversation,) = read("out")[0]
    return conversation


def cron(cli, *flags):
    for path in Path("state").rglob("*"):
        os.utime(path, (9, 9)) if path.stat().st_mtime > 9 else None
    result = cli("curt", "state", "-o", "out", "-q", "--strict", *flags)
    return result.exit_code, result.stderr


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


@pytest.fixture
def loads(monkeypatch):
    """The labels of the sources that have been loaded."""
    from curtmap import pipeline

    labels, original = [], pipeline._conversations
    monkeypatch.setattr(
        pipeline, "_conversations", lambda s, c: labels.append(s.label) or original(s, c)
    )
    return labels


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
    assert not any(word in cache.read_text().lower() for word in ("private", "state", "jsonl"))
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
