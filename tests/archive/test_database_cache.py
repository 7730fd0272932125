"""The rows of a database are summed only if its files have changed, and no change is missed."""

import json
import os
from contextlib import closing
from pathlib import Path

import pytest

import curtmap
from curtmap.formats.openclaw.stores import database as checksums
from tests.formats.openclaw.lines import Database, cold, user
from tests.support import read, save, texts

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def database():
    database = Database("state")
    for id_ in "ab":
        database.put(id_, [user(id_)], key=id_)
    return database


@pytest.fixture
def night(monkeypatch):
    """Archive the store. Gives how many files were written, and whether rows were summed."""
    sums, original = [], checksums._of_some_events
    monkeypatch.setattr(
        checksums, "_of_some_events", lambda *args: sums.append(1) or original(*args)
    )

    def run(source="state", *, is_recent=False):
        for path in Path("state").rglob("*.*"):
            if not is_recent and path.suffix != ".sqlite-shm" and path.stat().st_mtime > 1:
                os.utime(path, (1, 1))
        sums.clear()
        return curtmap.convert(source, "curt", "out", cache="cache").converted, bool(sums)

    return run


def test_rows_are_summed_once_after_each_change(database, night):
    assert [night(), night()] == [(2, True), (0, False)]
    database.put("b", [user("b"), user("more")], key="b")
    assert [night(), night()] == [(1, True), (0, False)]


def test_a_database_that_has_just_changed_is_not_trusted(database, night):
    assert [night(is_recent=True), night(is_recent=True)] == [(2, True), (0, True)]


@pytest.mark.parametrize("is_link", [False, True])
def test_a_row_that_is_only_in_the_log_is_noticed(database, night, is_link):
    source = Path("link.sqlite") if is_link else database.path
    if is_link:
        source.symlink_to(database.path)
    with closing(database.connect()) as gateway:
        gateway.execute("select 1 from transcript_events").fetchall()
        assert night(source) == (2, True)
        row = json.dumps(user("more"))
        gateway.execute("insert into transcript_events values ('b', 2, ?, null)", [row])
        assert night(source) == (1, True)


def test_a_changed_file_in_cold_storage_is_noticed(database, night):
    database.insert("session_transcript_cold_archives", "c", "c.zst", None)
    for lines in ([user("one")], [user("one"), user("two")]):
        save("state/agents/main/sessions/cold/c.zst", cold(lines))
        night()
    assert ["one", "two"] in map(texts, read("out")[0])
