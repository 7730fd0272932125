import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import curtmap
from curtmap.formats.openclaw.stores import sqlite_store
from tests.formats.openclaw.lines import Database, cold, file_store, header, packed, user
from tests.support import EXAMPLES, as_bytes, curt, read, save, save_lines, texts

WHEN = "2026-01-01T00-00-00.000Z"


def held(path, **options):
    found, counts = read(path, **options)
    return [(conversation["id"], *texts(conversation)) for conversation in found], counts


def failures(path, **options):
    report = curtmap.convert(path, "curt", "out", options=curtmap.Options(**options))
    return report.converted, [item.error for item in report.items if item.error]


@pytest.fixture
def database(here):
    database = Database("state")
    database.put("db", [user("a"), user("b")], key="agent:PRIVATE", record={"model": "m"})
    return database


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("s1.jsonl", None),
        ("s1-topic-7.jsonl", None),
        (f"s1.jsonl.reset.{WHEN}", None),
        (f"s1.jsonl.deleted.{WHEN}", "archivedSessions"),
        (f"s1.jsonl.bak.{WHEN}", "trimmedBackups"),
        ("s1.checkpoint.1.jsonl", "copiesSkipped"),
        ("s1.jsonl.corrupt-1-a.jsonl", "copiesSkipped"),
        ("s1.jsonl.bak-1-2", "copiesSkipped"),
        ("s1.jsonl.pre-doctor-x-repair-1.bak", "copiesSkipped"),
        ("s1.jsonl.migrated.2", "copiesSkipped"),
        ("s1.jsonl.lock", "storeFilesUnread"),
    ],
)
def test_each_name_has_its_fate_and_any_converts_when_named(here, name, code):
    sessions = file_store("state", {name: [header(), user("a")], "z.jsonl": [user("z")]})
    found, counts = held("state")
    assert found == [("s1", "a")] * (not code) + [("z", "z")]
    assert not code or counts[code] == 1
    assert held(sessions / name)[0] == [("s1", "a")]


def test_archived_converts_deleted_sessions_and_superseded_resets(here):
    old = {f"x.jsonl.reset.{WHEN}": [header(), user("old")], "s1.jsonl": [header(), user("new")]}
    sessions = file_store("state", old)
    save(sessions / f"d.jsonl.deleted.{WHEN}.00.zst", packed([header("d"), user("gone")]))
    assert held("state")[0] == [("s1", "new")]
    assert held("state", archived=True)[0] == [("d", "gone"), ("s1", "new"), ("s1", "old")]


@pytest.mark.parametrize(
    "part", ["", "agents", "agents/main", "agents/main/sessions", "agents/main/agent"]
)
def test_any_level_of_a_store_is_an_input(database, part):
    file_store("state", {"f.jsonl": [user("f")]})
    files = [] if part.endswith("/agent") else [("f", "f")]
    assert held(Path("state", part))[0] == [("db", "a", "b"), *files]


def test_a_state_folder_means_all_its_agents_also_when_zipped(database):
    file_store("state", {"o.jsonl": [user("o")]}, agent="other")
    save("state/workspace/notes.curt", curt())
    os.rename("state", ".openclaw")
    shutil.make_archive("backup", "zip", ".", ".openclaw")
    assert held("backup.zip")[0] == held(".openclaw")[0] == [("db", "a", "b"), ("o", "o")]


@pytest.mark.parametrize("index", ["{", "[]", '{"key": 7}', None])
def test_a_missing_or_broken_index_is_a_notice(here, index):
    path = file_store("state", {"s1.jsonl": [header(), user("a")]}, index) / "sessions.json"
    if index is None:
        path.unlink()
    found, counts = held("state")
    assert (found, counts["indexUnreadable"]) == ([("s1", "a")], 1)


def test_a_transcript_that_is_not_json_lines_fails_by_name_and_alone(here):
    sessions = file_store("state", {"a.jsonl": [user("a")]})
    save(sessions / "b.jsonl", json.dumps(user("b")).encode("utf-16"))
    save(sessions / f"c.jsonl.reset.{WHEN}.zst", packed([user("c")])[:-3])
    converted, (encoding, cut) = failures("state")
    assert (converted, "not UTF-8" in encoding, "cut short" in cut) == (1, True, True)


def test_transcripts_outside_a_store_keep_their_fates(here):
    for name in ("a.jsonl", f"b.jsonl.deleted.{WHEN}", "c.checkpoint.1.jsonl"):
        save_lines(f"loose/{name}", [user(name)])
    assert held("loose")[0] == [("a", "a.jsonl")]


def test_another_programs_sessions_folder_is_no_store(here):
    save("app/sessions/sessions.json", {"a": 1})
    save("app/sessions/a.curt", curt("a"))
    assert held("app")[0] == [("conv_1", "a")]


def test_cold_and_deleted_sessions_are_read_wherever_their_bytes_are(database):
    twin = f"d.jsonl.deleted.{WHEN}.zst"
    save("state/agents/main/sessions/cold/x.zst", cold([user("1"), user("2")]))
    save(f"state/agents/main/sessions/{twin}", packed([user("5")]))
    database.insert("session_transcript_cold_archives", "c1", "../elsewhere/x.zst", None)
    database.insert("session_transcript_cold_archives", "c2", "y", cold([user("3"), user("4")]))
    database.insert("session_transcript_archives", "d", "deleted", twin, packed([user("5")]))
    expected = [("c1", "1", "2"), ("c2", "3", "4"), ("db", "a", "b")]
    assert held(database.path)[0] == expected
    assert held("state", archived=True)[0] == [*expected, ("d", "5")]


def test_a_lost_cold_file_and_a_damaged_row_cost_only_themselves(database):
    database.insert("session_transcript_cold_archives", "c", "gone.zst", None)
    database.insert("transcript_events", "db", 1.5, None, b"damaged")
    database.run("update session_nodes set entry_json = '{'")
    assert failures("state") == (1, ["the session is in cold storage, but not in sessions/cold"])
    assert texts(read("out")[0][0]) == ["a", "b"]


def test_a_copy_is_skipped_only_if_its_successor_has_all_of_it(database):
    database.put("rewound", [user("a")])
    database.put("reset", [user("only here")])
    database.insert("session_windows", "db", "rewound")
    database.insert("session_windows", "db", "reset")
    copies = {"x.jsonl": [header("db"), user("a")], "y.jsonl": [header("db"), user("more")]}
    file_store("state", copies)
    found, counts = held("state")
    assert found == [("db", "a", "b"), ("reset", "only here"), ("db", "more")]
    assert (counts["archivedSessions"], counts["copiesSkipped"]) == (1, 1)
    assert ("rewound", "a") in held("state", archived=True)[0]


def test_an_older_database_lacks_tables_and_columns(database):
    database.run("alter table transcript_events drop column event_zstd")
    database.run("drop table session_transcript_cold_archives")
    assert held("state")[0] == [("db", "b")]
    database.run("drop table transcript_events")
    assert "has no table transcript_events" in failures("state")[1][0]
    database.run("drop table session_nodes")
    assert "without OpenClaw sessions" in failures(database.path)[1][0]


def test_a_damaged_database_leaves_the_files_to_convert(database):
    save(database.path, database.path.read_bytes()[:200])
    file_store("state", {"f.jsonl": [user("f")]})
    converted, (error,) = failures("state")
    assert (converted, error.startswith("the database cannot be read")) == (1, True)


def test_rows_in_the_log_are_read_beside_a_writer(database):
    with closing(database.connect()) as gateway:
        insert = "insert into transcript_events values ('db', ?, ?, null)"
        gateway.execute(insert, (3, json.dumps(user("logged"))))
        gateway.execute("begin immediate")
        gateway.execute(insert, (4, json.dumps(user("not committed"))))
        before = database.path.read_bytes()
        assert held("state")[0] == [("db", "a", "b", "logged")]
        assert database.path.read_bytes() == before


def test_a_read_only_folder_is_read_unless_a_log_would_be_missed(database, monkeypatch):
    """Permissions do not bind root, so SQLite's answer to such a folder is staged."""
    connect = sqlite3.connect

    def refuse_side_files(address, **keywords):
        if address.endswith("mode=ro"):
            raise sqlite3.OperationalError("attempt to write a readonly database")
        return connect(address, **keywords)

    monkeypatch.setattr(sqlite3, "connect", refuse_side_files)
    assert held("state")[0] == [("db", "a", "b")]
    save(f"{database.path}-wal", "rows")
    assert "copy it, with its -wal file" in failures("state")[1][0]


def test_the_credential_tables_cannot_be_read(database):
    refusal = pytest.raises(curtmap.InputError, match="prohibited")
    with refusal, sqlite_store.transaction(database.path) as connection:
        connection.execute("select store_json from auth_profile_store")


def test_only_allow_listed_files_are_opened(database, here):
    sessions = file_store("state", {"s1.jsonl": [user("a")], "s1.trajectory.jsonl": [user("t")]})
    save(
        sessions / "sessions.json",
        {"k": {"sessionId": "s1", "sessionFile": "../../../openclaw.json"}},
    )
    for name in ("openclaw.json", "state/openclaw.sqlite", "agents/main/agent/auth-profiles.json"):
        save(Path("state", name), curt())
    opened = []

    def watch(event, arguments):
        if (
            event in ("open", "sqlite3.connect")
            and opened is not None
            and here.name in str(arguments[0])
        ):
            opened.append(Path(str(arguments[0]).partition("?")[0]).name)

    sys.addaudithook(watch)
    held(here, archived=True, keep_private=True)
    names, opened = set(opened), None
    assert names == {"sessions.json", "s1.jsonl", "openclaw-agent.sqlite"}


def test_a_trace_is_refused_by_name(here):
    assert "runtime trace" in failures(save_lines("a.trajectory.jsonl", [user("a")]))[1][0]


@pytest.mark.parametrize("rows", [[as_bytes(user(" " * 9999))], [packed([user(" " * 9999)])]])
def test_the_size_limit_holds_for_rows(database, rows):
    column = (rows[0], None) if rows[0].startswith(b"{") else (None, rows[0])
    database.insert("transcript_events", "db", 9, *column)
    assert "size limit" in failures("state", max_size=5000)[1][0]


def test_the_example_store_gives_valid_vcons_in_workers(cli):
    result = cli("vcon", EXAMPLES / "openclaw", "-o", "out", "-j", "2")
    assert (
        result.stderr.splitlines()[-1]
        == "2 converted, 0 unchanged, 1 skipped (see --archived), 0 failed"
    )
    assert cli("validate", "out").stdout.endswith("2/2 valid.\n")


def test_an_indexed_session_without_a_transcript_is_counted(database):
    file_store("state", {}, {"k": {"sessionId": "gone"}})
    database.insert("session_nodes", "other", "no rows", "{}", None, None)
    assert held("state")[1]["transcriptsMissing"] == 2


def test_a_file_that_goes_further_than_its_rows_takes_their_place(database):
    file_store("state", {"db.jsonl": [header("db"), user("a"), user("b"), user("c")]})
    (found,), _ = read("state")
    assert (texts(found), found["model"]) == (["a", "b", "c"], "m")


def test_a_stray_database_does_not_hide_its_neighbours(database):
    save("downloads/old/a.curt", curt())
    shutil.copy(database.path, "downloads")
    assert failures("downloads") == (2, [])


def test_the_databases_own_folder_finds_cold_storage(database):
    database.insert("session_transcript_cold_archives", "cold", "c.zst", None)
    save("state/agents/main/sessions/cold/c.zst", cold([user("a")]))
    assert failures(database.path.parent) == (2, [])


def test_a_header_that_is_being_written_is_no_failure(here):
    save(file_store("state", {"a.jsonl": [user("a")]}) / "b.jsonl", '{"type":"session","ver')
    assert failures("state") == (1, [])


def test_an_archive_row_without_its_bytes_fails_since_its_file_passes_for_a_copy(database):
    twin = f"r.jsonl.reset.{WHEN}.zst"
    save(f"state/agents/main/sessions/{twin}", packed([user("only here")]))
    database.insert("session_transcript_archives", "r", "reset", twin, None)
    converted, [error] = failures("state")
    assert (converted, "has no data" in error) == (1, True)
