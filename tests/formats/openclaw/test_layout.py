"""Finding stores wherever they are, leaving other programs' alone, and accounting for each file."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

import curtmap
from curtmap.formats.openclaw.reader import READER
from curtmap.inputs.files import DiskFolder
from curtmap.inputs.probe import Probe
from curtmap.inputs.sqlite import uri_of
from tests.formats.openclaw.lines import Database, cold, file_store, header, packed, user
from tests.support import read, save, save_lines

ASIDE = "state/agents/main/session-sqlite-import-archive"


def database_at(path, id_):
    database = Database("scratch")
    database.put(id_, [user(id_)], key=f"agent:{id_}:main")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    database.path.rename(path)


def foreign_database(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("pragma journal_mode = wal; create table sessions (id)")


def ids(path, **options):
    return sorted(found["id"] for found in read(path, **options)[0])


@pytest.mark.parametrize("given", ["state", "backup.zip", "folder"])
@pytest.mark.parametrize("place", ["sessions", "", "stores/chat", "agents/main/sessions"])
@pytest.mark.parametrize("stem", ["openclaw-agent", "chats"])
def test_a_moved_store_is_found_with_all_its_agents(here, given, place, stem):
    save("state/openclaw.json", {})
    save("state/agents/main/agent/auth-profiles.json", {})
    database_at(Path("state", place, f"{stem}.sqlite"), "a")
    database_at(Path("state", place, f"{stem}.second.sqlite"), "b")
    shutil.make_archive("backup", "zip", ".", "state")
    assert ids(Path("state", place) if given == "folder" else given) == ["a", "b"]


@pytest.mark.parametrize("index", ["sessions.json", "chats.json"])
@pytest.mark.parametrize("place", ["sessions", "", "stores/chat"])
def test_a_moved_store_of_files_is_found(here, place, index):
    file_store("state", {"a.jsonl": [user("a")]})
    save(Path("state", place, index), {"agent:main:main": {"sessionId": "b"}})
    save_lines(Path("state", place, "b.jsonl"), [header("b"), user("b")])
    assert ids("state") == ["a", "b"]


def test_a_copy_of_a_database_beside_it_doubles_nothing(here):
    database_at("sessions/openclaw-agent.sqlite", "a")
    database_at("sessions/copy.sqlite", "a")
    assert (ids("sessions"), read("sessions")[1]["copiesSkipped"]) == (["a"], 1)


@pytest.mark.parametrize("name", ["openclaw.jsonl", "clawdbot.jsonl", "a.trajectory-plan.jsonl"])
def test_a_transcript_may_be_named_like_a_private_file(here, name):
    save_lines(f"loose/{name}", [header("a"), user("a")])
    file_store("state", {name: [header("a"), user("a")]})
    assert ids("loose") == ids("state") == ["a"]


def test_the_import_archive_gives_the_sessions_that_only_it_has(here):
    file_store("state", {"live.jsonl": [header("live"), user("a")]})
    for name, lines in {
        "agent_PRIVATE.live.jsonl": [header("live"), user("a")],
        "agent_PRIVATE.gone.jsonl": [user("deleted since")],
        "archive-tier.only.jsonl": [header("only"), user("b")],
        "archive-tier.live.jsonl": [header("live"), user("a")],
        "archive-tier.deleted.jsonl.deleted.2026": [user("c")],
        "archive-tier.only.checkpoint.1.jsonl": [header("only"), user("b")],
        "archive-tier.only.trajectory.jsonl": [user("trace")],
    }.items():
        save_lines(f"{ASIDE}/{name}.imported-17", lines)
    counts = read("state")[1]
    assert ids("state") == ["live", "only"]
    assert ids("state", archived=True) == ["deleted", "gone", "live", "only"]
    codes = ("copiesSkipped", "archivedSessions", "storeFilesUnread")
    assert [counts[code] for code in codes] == [3, 2, 1]
    shutil.rmtree("state/agents/main/sessions")
    assert "only" in ids("state")
    assert "only" in ids(ASIDE)


@pytest.mark.parametrize(
    ("closed", "left"), [("", []), ("agent", ["file"]), ("sessions", ["rows"])]
)
def test_a_folder_that_cannot_be_entered_fails_by_name_and_alone(here, monkeypatch, closed, left):
    Database("state").put("rows", [user("a")], key="k")
    file_store("state", {"file.jsonl": [user("a")]})
    file_store("state", {"other.jsonl": [user("a")]}, agent="other")
    folder = Path("state/agents/main", closed)
    inside = os.path.join(folder.absolute(), "")

    def refusing(function, suffix):
        def refuse(path, *arguments, **keywords):
            if f"{os.path.abspath(path)}{suffix}".startswith(inside):
                raise PermissionError(13, "Permission denied")
            return function(path, *arguments, **keywords)

        return refuse

    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", refusing(os.listdir, os.sep))
        patch.setattr(os, "lstat", refusing(os.lstat, ""))
        report = curtmap.convert("state", "curt", "out")
    assert [item.source for item in report.items if item.error] == [str(folder)]
    assert ids("out") == sorted([*left, "other"])


def test_a_dead_link_to_an_agent_is_a_failure(here):
    file_store("state", {"a.jsonl": [user("a")]})
    Path("state/agents/moved").symlink_to(here / "unmounted")
    report = curtmap.convert("state", "curt", "out")
    assert (report.converted, report.failed) == (1, 1)


@pytest.mark.parametrize(
    "path",
    [
        "notes.txt",
        "state/openclaw.sqlite",
        "workspace/a/b.jsonl",
        "cron/runs/a.jsonl",
        "other.db",
        "agents/notes.txt",
        "agents/main/notes.txt",
        "agents/main/agent/auth-profiles.json",
        "agents/main/agent/codex-home/sessions/a.jsonl",
        "agents/main/sessions/.hidden",
        "agents/main/sessions/old/a.jsonl",
        "agents/main/sessions/cold/unlisted.jsonl.zst",
    ],
)
def test_what_is_not_read_is_counted(here, path):
    Database("state").put("a", [user("a")], key="k")
    save(Path("state", path), "{}")
    assert read("state")[1]["storeFilesUnread"] == 1


def test_other_programs_files_and_folders_are_not_claimed(here):
    rollout = [{"type": "session_meta", "payload": {"id": "a"}}, {"type": "response_item"}]
    save("app/sessions/rollout.jsonl.zst", packed(rollout))
    save("app/sessions/sessions.json", {"last": {"sessionId": "a"}})
    foreign_database("app/sessions/state.sqlite")
    sessions = DiskFolder(Path("app/sessions"))
    before = sessions.names()
    probes = [Probe(sessions.file(name), named=named) for name in before for named in (False, True)]
    for entry in (sessions, sessions.parent, *probes):
        assert READER.find(entry, curtmap.Context()) is None
    assert sessions.names() == before
    shutil.copy("app/sessions/rollout.jsonl.zst", file_store("state", {"a.jsonl": [user("a")]}))
    assert ids("state") == ["a"]
    assert "unknownLines" not in read("state")[1]


@pytest.mark.parametrize("pack", [packed, cold])
def test_a_compressed_transcript_is_told_by_its_lines(here, pack):
    save("loose/x.jsonl.zst", pack([header("a"), user("a")]))
    assert ids("loose") == ["a"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\wsl.localhost\Ubuntu\a.db"), "file:////wsl.localhost/Ubuntu/a.db"),
        (PureWindowsPath(r"C:\a b\c.db"), "file:///C:/a%20b/c.db"),
        (PurePosixPath("/a?#%.db"), "file:///a%3F%23%25.db"),
    ],
)
def test_a_databases_uri_has_no_host(path, uri):
    assert uri_of(path) == uri


@pytest.mark.skipif(os.name == "nt", reason="the path would name a server")
def test_sqlite_opens_a_path_that_begins_like_a_share(here):
    database_at("a ?#%/chats.sqlite", "a")
    assert ids(f"/{here}/a ?#%/chats.sqlite") == ["a"]
