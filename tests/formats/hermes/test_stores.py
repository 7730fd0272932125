"""Finding Hermes's sessions, and archiving them night after night."""

import gzip
import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import curtmap
from curtmap.formats.hermes import sources
from curtmap.inputs.files import File
from tests.formats.hermes.stores import (
    START,
    chat,
    insert,
    row,
    save_database,
    save_export,
    session,
    snapshot,
)
from tests.support import contents, curt, read, save, save_lines, save_zip, texts

TOTALS = {"input_tokens": 100, "output_tokens": 20, "cache_read_tokens": 7, "reasoning_tokens": 5}
SESSION = session(chat("A", "B"), **TOTALS)
GROWN = session(chat("A", "B", "C", "D"), **TOTALS | {"input_tokens": 300})
PRIVATE = (".env", "auth.json", "config.yaml", "skills/a/data.json", "logs/agent.log")
DUMP = "sessions/request_dump_s1_1.json"


def save_home(name):
    for path in (*PRIVATE, DUMP):
        save(f"{name}/{path}", {"messages": [{"role": "user", "content": "SECRET"}]})
    save_database(f"{name}/state.db", SESSION)
    save_database(f"{name}/profiles/work/state.db", session(chat("W"), "work"))
    save(f"{name}/profiles/work/auth.json", {})


@pytest.fixture
def opened(monkeypatch):
    names, real = set(), File.open

    def recording(file):
        names.add(file.name)
        return real(file)

    monkeypatch.setattr(File, "open", recording)
    return names


def ids(path, **options):
    return sorted(each["id"] for each in read(path, **options)[0])


@pytest.mark.parametrize("name", [".hermes", "moved"])
def test_only_the_databases_of_a_home_are_opened(here, opened, name):
    save_home(f"above/{name}")
    home = here / "above" / name
    assert ids(home) == ["s1", "work"]
    assert read(home)[1]["storeFilesUnread"] == 7
    assert (ids(home / "profiles"), ids(home / "profiles/work")) == (["work"], ["work"])
    for part in ("sessions", "logs", "skills"):
        assert read(home / part) == ([], {"storeFilesUnread": 1, "emptyStore": 1})
    save("above/a.curt", curt("Hi"))
    assert ids("above") == (["conv_1"] if name == ".hermes" else ["conv_1", "s1", "work"])
    assert ids(shutil.make_archive("all", "zip", "above")) == ["conv_1", "s1", "work"]
    assert opened == {"state.db", "all.zip", "a.curt"}


def test_documents_and_exports_in_a_home_and_files_beside_a_lone_database_are_read(here):
    save_home(".hermes")
    save(".hermes/a.curt", curt("Hi"))
    save_export(".hermes/backup.jsonl", session(chat("Old"), "old"))
    assert ids(".hermes") == ["conv_1", "old", "s1", "work"]
    save_database("mine/state.db", SESSION)
    save("mine/logs/a.json", curt("Hi"))
    assert ids("mine") == ["conv_1", "s1"]


@pytest.mark.parametrize("write", [save_database, save_export])
def test_any_name_gzip_and_stdin(cli, write):
    data = write("renamed", SESSION).read_bytes()
    assert ids("renamed") == ids(save("a.gz", gzip.compress(data))) == ["s1"]
    assert [each["id"] for each in json.loads(cli("list", "-", "--json", stdin=data).stdout)] == [
        "s1"
    ]


def test_other_databases_and_lines_are_not_taken(here):
    (here / "other").mkdir()
    with closing(sqlite3.connect("other/state.db")) as connection:
        connection.executescript("CREATE TABLE sessions (id); CREATE TABLE messages (id)")
    save_lines("other/a.jsonl", [{"started_at": 1}])
    save("other/a.curt", curt("Hi"))
    assert (ids("other"), read("other")[1]) == (["conv_1"], {"passedOver": 2})
    with pytest.raises(curtmap.InputError, match="not a Hermes database"):
        read("other/state.db", from_format="hermes")


@pytest.mark.parametrize("data", [b"junk", b"SQLite format 3\0" + b"x" * 200])
def test_a_damaged_database_is_a_failure_of_its_own(here, data):
    save_home(".hermes")
    save(".hermes/state.db", data)
    assert [item.id for item in curtmap.convert(".hermes", "curt", "out").items] == ["work", None]


def test_a_database_that_is_cut_short_missing_empty_or_too_large(here):
    with pytest.raises(curtmap.InputError, match="database cannot be read"):
        read(save("cut/state.db", save_database("whole", SESSION).read_bytes()[:5000]))
    save(".hermes/.env", "")
    (here / ".hermes/state.db").mkdir()
    with pytest.raises(curtmap.InputError, match="no regular file"):
        read(".hermes")
    assert read(save_database("empty.db")) == ([], {"emptyStore": 1})
    with pytest.raises(curtmap.InputError, match="limit"):
        read(save_database("large.db", session(chat("x" * 2000))), max_size=1000)


def test_rows_in_the_log_of_a_live_database_are_read_also_from_a_zip(here):
    path = save_database("live/state.db", SESSION)
    with closing(sqlite3.connect(path, isolation_level=None)) as hermes:
        hermes.execute("PRAGMA journal_mode = WAL")
        insert(hermes, "messages", row("user", b"C", 30, id=3, session_id="s1"))
        hermes.execute("BEGIN IMMEDIATE")
        insert(hermes, "messages", row("user", "Uncommitted", 40, id=4, session_id="s1"))
        before = {
            name: (here / "live" / name).read_bytes() for name in ("state.db", "state.db-wal")
        }
        for source in (path, save_zip("a.zip", before)):
            assert texts(read(source)[0][0]) == ["A", "B", "C"]
        assert path.read_bytes() == before["state.db"]


def test_rows_whose_session_is_gone_are_kept(here):
    with closing(sqlite3.connect(save_database("state.db", SESSION))) as connection, connection:
        connection.execute("DELETE FROM sessions")
    assert texts(read("state.db")[0][0]) == ["A", "B"]


@pytest.mark.parametrize("format_", ["curt", "vcon", "markdown"])
def test_totals_show_in_list_and_stats_and_grow_in_the_same_archived_file(cli, format_):
    (found,), _ = read(save_database("state.db", SESSION))
    assert found["tokens"] == {"input": 100, "output": 20, "cacheRead": 7}
    assert found["usage"] == TOTALS
    older = save_export("older.jsonl", SESSION)
    cli(format_, "state.db", "-o", "out/")
    names = contents("out").keys()
    for source in (save_database("state.db", GROWN), older):
        assert cli(format_, source, "-o", "out/").exit_code == 0
        assert contents("out").keys() == names
        assert texts(read("out")[0][0]) == ["A", "B", "C", "D"]
        assert json.loads(cli("list", "out", "--json").stdout)[0]["tokens"] == 327
        assert json.loads(cli("stats", "out", "--json").stdout)["total"]["tokens"] == 327


def test_the_totals_of_two_versions_of_a_session_count_once(cli):
    cli("curt", save_database("state.db", SESSION), "-o", "out/")
    first, reply = chat("A", "B")
    rows = [first, reply | {"active": 0}, row("assistant", "Retried", 50)]
    cli("curt", save_database("state.db", GROWN | {"messages": rows}), "-o", "out/")
    assert len(contents("out")) == 2
    for inputs in (["out"], ["state.db", "out"]):
        assert json.loads(cli("stats", *inputs, "--json").stdout)["total"]["tokens"] == 327


def test_only_the_sessions_that_changed_are_converted_again(cli, monkeypatch):
    converted, real = [], sources.session_to_curt

    def recording(value, *rest):
        converted.append(value["id"])
        return real(value, *rest)

    def archive(age):
        converted.clear()
        if age:
            os.utime("state.db", (age, age))
        assert cli("curt", "state.db", "-o", "out/").exit_code == 0
        return converted

    monkeypatch.setattr(sources, "session_to_curt", recording)
    other = session(chat("Other"), "s0")
    save_database("state.db", other, SESSION)
    assert archive(1e9) == ["s0", "s1"]
    assert archive(None) == []
    save_database("state.db", other, SESSION | {"output_tokens": 21})
    assert archive(1.1e9) == ["s1"]
    assert curtmap.stats("out").total.output_tokens == 21


@pytest.mark.parametrize("target", ["curt", "vcon", "markdown"])
def test_rows_written_anew_with_other_ids_and_times_are_archived_once(here, target):
    save_database("state.db", session(chat("Go on", "B", "Go on", "B")))
    curtmap.convert("state.db", target, "out")
    rows = chat("Go on", "B", "Go on", "B", "Go on", "C")
    anew = [each | {"id": 50 + n, "timestamp": START + 900} for n, each in enumerate(rows)]
    save_database("state.db", session(anew))
    curtmap.convert("state.db", target, "out")
    assert [texts(each) for each in read("out")[0]] == [[each["content"] for each in rows]]


def test_a_copy_of_the_database_in_a_project_with_an_env_file_hides_nothing(here, opened):
    save_database("project/state.db", SESSION)
    save("project/.env", "KEY=1")
    save("project/data/a.json", curt("Hi"))
    assert ids("project") == ["conv_1", "s1"]
    assert ".env" not in opened


@pytest.mark.parametrize("home", [".hermes", "moved"])
def test_a_json_session_is_read_unless_the_database_has_its_turns(here, home):
    save_database(f"{home}/state.db", SESSION, session([], "bare"))
    for id_ in ("s1", "bare", "old"):
        save(f"{home}/sessions/session_{id_}.json", snapshot(id_, "From JSON"))
    found = sorted((each["id"], texts(each)) for each in read(home)[0])
    assert found == [("bare", ["From JSON"]), ("old", ["From JSON"]), ("s1", ["A", "B"])]
    assert "sessionsInDatabase" in read(f"{home}/sessions")[1]
    (named,), notices = read(f"{home}/sessions/session_s1.json")
    assert (named["id"], named["platform"], "unknownFields" in notices) == ("s1", "cli", False)
    assert "SECRET" not in json.dumps(named)


def test_side_tasks_are_other_usage_and_fallback_models_are_shares(here):
    path = save_database("state.db", session(chat("A", "B"), input_tokens="100", output_tokens=9.0))
    rows = [("m", "", 60), ("small", "", 30), ("small", "", 10), ("small", "compression", 7)]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "CREATE TABLE session_model_usage (session_id, model, task, input_tokens)"
        )
        connection.executemany("INSERT INTO session_model_usage VALUES ('s1', ?, ?, ?)", rows)
    (conversation,), _ = read(path)
    assert conversation["tokens"] == {"input": 100, "output": 9}
    assert conversation["usage"]["models"] == {"m": {"input": 60}, "small": {"input": 40}}
    (other,) = conversation["otherUsage"]
    assert (other["model"], other["reason"], other["tokens"]) == (
        "small",
        "compaction",
        {"input": 7},
    )


def test_the_side_files_that_reading_leaves_belong_to_the_database(cli):
    with closing(sqlite3.connect(save_database("in/state.db", SESSION))) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    save("in/notes-wal", "text")
    for _ in range(2):
        assert "passed over: 1 " in cli("curt", "in", "-o", "out", "-v").stderr
