"""A stamp stays the same while its unit does, and changes with each thing that loading reads."""

import gzip
import io
import json
import os
import pickle
import zipfile
from pathlib import Path

import pytest

import curtmap
from curtmap import pipeline, registry
from curtmap.inputs import files
from curtmap.inputs.walk import Walk
from curtmap.outcomes import Failure, Loaded
from tests.formats.chatgpt import lines as chatgpt
from tests.formats.claude_code import lines as claude_code
from tests.formats.openclaw.lines import Database, cold, file_store, header, packed, user
from tests.inputs.changes import append, changed_by, stamps
from tests.support import PNG, as_bytes, curt, save, save_lines, save_zip, vcon_of

pytestmark = pytest.mark.usefixtures("here")

SESSION = claude_code.SESSION
OTHER = SESSION[:-1] + "2"


def outcomes(sources):
    return [each for source in sources for each in pipeline.read(source, curtmap.Options())]


@pytest.fixture
def bytes_read(monkeypatch):
    """How far each file was read, by name."""
    furthest = {}

    class Watched(io.BytesIO):
        def __init__(self, path):
            super().__init__(path.read_bytes())
            self.name = path.name

        def __exit__(self, *_):
            furthest[self.name] = max(furthest.get(self.name, 0), self.tell())

    monkeypatch.setattr(files, "open_binary", Watched)
    return furthest


CHAT = chatgpt.chat(chatgpt.turn("user", "Q", create_time=9))
CLAUDE_AI = {"uuid": "u", "chat_messages": [{"uuid": "m", "sender": "human", "text": "Q"}]}
WILDCHAT = {"conversation_hash": "h", "conversation": [{"role": "user", "content": "Q"}]}
FILES = {
    "a.curt": curt("a"),
    "a.vcon": vcon_of(curt("a")),
    "a.json": curt("a"),
    "a.md": "---\ncurtis: conversation\nid: c\n---\n",
    "chat.json": CHAT,
    "chats.json": [CHAT, CHAT],
    "wrapped.json": {"conversations": [CHAT]},
    "claude.json": [CLAUDE_AI],
    "wildchat.jsonl": 2 * (as_bytes(WILDCHAT) + b"\n"),
    "session.jsonl": as_bytes(header()) + b"\n" + as_bytes(user("a")),
    "code.jsonl": claude_code.user("a"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_one_unit_that_changes_with_its_bytes_and_with_being_named(name):
    path = save(f"in/{name}", FILES[name])
    save("in/other.curt", curt("b"))
    assert changed_by(lambda: append(path), "in") == {name}
    met, (named,) = stamps("in")[str(path)], stamps(path).values()
    assert (named.key, named.changed_at) == (str(path.absolute()), path.stat().st_mtime)
    assert (met.key == named.key, met.state == named.state) == (True, False)


@pytest.mark.parametrize("name", FILES)
def test_a_miss_gives_what_a_walk_without_a_cache_gives_and_units_do_not_nest(name):
    path, labels = save(name, FILES[name]), []

    def miss(label, _, sources):
        labels.append(label)
        for source in sources:
            assert source.label.startswith(label)
            yield source

    def seen(callback):
        found = outcomes(Walk(curtmap.Options(), None, callback).sources([path]))
        return [(each.source, each.format) for each in found if isinstance(each, Loaded)]

    assert seen(miss) == seen(None) != []
    assert labels == [name]


def test_a_parquet_file_is_one_unit():
    pyarrow, parquet = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))

    def write(count):
        parquet.write_table(pyarrow.Table.from_pylist([WILDCHAT] * count), "a.parquet")

    write(2)
    assert changed_by(lambda: write(3), "a.parquet") == {"a.parquet"}


def test_a_plug_in_needs_to_do_nothing(monkeypatch):
    reader = curtmap.JsonReader(dict, matches=lambda value: "acme" in value, convert=None)
    monkeypatch.setitem(globals(), "READER", reader)
    format_ = curtmap.Format(name="acme", title="", reader=f"{__name__}:READER", keys=("acme",))
    monkeypatch.setattr(registry, "plug_ins", lambda: [format_])
    path = save_lines("a.jsonl", [{"acme": 1}, {"acme": 2}])
    assert {source.format for source in Walk(curtmap.Options()).sources([path])} == {"acme"}
    assert changed_by(lambda: append(path), path) == {"a.jsonl"}


def test_a_file_replaced_by_one_of_the_same_size_and_time_is_noticed():
    for name in "ab":
        os.utime(save(f"{name}.curt", curt(name)), (1, 1))
    assert changed_by(lambda: os.replace("b.curt", "a.curt"), "a.curt") == {"a.curt"}


def test_a_stamp_is_the_same_from_any_working_folder(monkeypatch):
    save("in/a.curt", curt("a"))
    save("in/file-abc.png", PNG)
    save_zip("in/b.zip", {"b.curt": curt("b")})
    Database("in/state").put("db", [user("a")])
    before = list(stamps("in").values())
    monkeypatch.chdir("in/state")
    assert (list(stamps("..").values()), len(before)) == (before, 3)


def test_a_zip_entry_is_stamped_by_its_content_and_a_gzip_file_by_the_outer_file():
    def write(text):
        save_zip("in.zip", {"a.curt": curt(text), "b.curt": curt("b")})

    write("a")
    assert changed_by(lambda: write("x"), "in.zip") == {"a.curt"}
    assert {stamp.changed_at for stamp in stamps("in.zip").values()} == {0}
    path = save("a.curt.gz", gzip.compress(as_bytes(curt("a"))))
    assert changed_by(lambda: append(path, gzip.compress(b" ")), path) == {"a.curt.gz"}


def test_zip_entries_of_one_name_have_different_keys():
    save_zip("in.zip", {"a.curt": curt("a")})
    with zipfile.ZipFile("in.zip", "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("a.curt", as_bytes(curt("a")))
    keys = Walk(curtmap.Options(), None, lambda _, stamp, __: [stamp.key]).sources(["in.zip"])
    assert len(set(keys)) == 2


def test_a_stream_has_no_stamp_whatever_is_in_it():
    zipped = save_zip("in.zip", {"a.curt": curt("a")})
    database = Database("state")
    database.put("db", [user("a")])
    for data in (as_bytes(curt("a")), zipped.read_bytes(), database.path.read_bytes()):
        assert stamps(io.BytesIO(data)) == {}


def test_an_array_that_breaks_off_fails_within_its_unit():
    path, inside = save("a.json", as_bytes([CHAT, CHAT])[:-9]), []

    def miss(_, __, sources):
        inside.extend(map(type, outcomes(sources)))
        return iter(())

    assert list(Walk(curtmap.Options(), None, miss).sources([path])) == []
    assert inside == [Loaded, Failure]


def test_a_skipped_curt_file_is_not_read(bytes_read):
    save("in/line.curt", curt("a" * 50_000))
    save("in/indented.curt", json.dumps(curt("a" * 50_000), indent=2))
    assert len(stamps("in")) == 2
    assert bytes_read == {}


@pytest.mark.parametrize("name", ["chat.json", "chats.json", "wrapped.json"])
@pytest.mark.parametrize("asset", ["file-abc.png", "dalle-generations/file-abc.png"])
def test_chatgpt_covers_the_images_beside_it(name, asset):
    path = save(name, FILES[name])
    assert changed_by(lambda: save(asset, PNG), path) == {name}
    assert changed_by(lambda: append(asset), path) == {name}
    assert changed_by(lambda: save("notes.txt", "a"), path) == set()


def test_a_manifest_covers_whether_its_downloads_are_there():
    save("in/manifest-1.json", {"conversations": "https://example.com/conversations-000.zip"})
    assert changed_by(lambda: save_zip("in/conversations-000.zip", {}), "in") == {"manifest-1.json"}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (f"{SESSION}.jsonl", {f"{SESSION}.jsonl"}),
        (f"{SESSION}/subagents/agent-a.meta.json", {"agent-a.jsonl"}),
        (f"{SESSION}/tool-results/old.txt", {f"{SESSION}.jsonl", "agent-a.jsonl"}),
        (f"{SESSION}/tool-results/new.txt", {f"{SESSION}.jsonl", "agent-a.jsonl"}),
        ("renamed.jsonl", {"renamed.jsonl", "agent-b.jsonl", "side.jsonl"}),
        (f"{SESSION[:-1]}3.jsonl", {"agent-b.jsonl", "side.jsonl"}),
    ],
)
def test_claude_code_covers_sidecars_tool_results_and_possible_leaders(path, expected):
    project = Path(claude_code.PROJECT)
    for name in (SESSION, OTHER, "renamed", "copy"):
        save_lines(project / f"{name}.jsonl", [claude_code.user("a")])
    for name in (f"{SESSION}/subagents/agent-a", "agent-b", "side"):
        save_lines(project / f"{name}.jsonl", [claude_code.user("a", isSidechain=True)])
    os.utime(save(project / SESSION / "tool-results/old.txt", "a"), (0, 0))
    assert changed_by(lambda: append(project / path), project) == expected


INDEX = {
    "A": {"sessionId": "a"},
    "B": {"sessionId": "b"},
    "C": {"sessionId": "c", "spawnedBy": "B"},
}


@pytest.fixture
def sessions():
    return file_store("state", {f"{id_}.jsonl": [header(id_), user(id_)] for id_ in "abc"}, INDEX)


def test_an_openclaw_file_covers_its_own_index_row_and_its_spawner(sessions):
    def index(value):
        return lambda: save(sessions / "sessions.json", value)

    labelled = {"sessionId": "a", "label": "new"}
    assert changed_by(index(INDEX | {"A": labelled}), "state") == {"a.jsonl"}
    assert changed_by(index({"Z": labelled, "B": INDEX["B"], "C": INDEX["C"]}), "state") == {
        "a.jsonl"
    }
    assert changed_by(lambda: append(sessions / "a.jsonl"), "state") == {"a.jsonl"}
    assert changed_by(lambda: append(sessions / "b.jsonl"), "state") == {"b.jsonl", "c.jsonl"}
    assert changed_by(lambda: save("state/media/inbound/a.png", PNG), "state") == set()


def test_skipped_openclaw_transcripts_stay_unread(sessions, bytes_read):
    first = json.dumps(header("d"), separators=(",", ":"))
    save_lines(sessions / "d.jsonl.reset.1", [first, user("d" * 50_000)])
    Database("state").put("b", [user("b")])
    assert len(stamps("state")) == 5
    assert bytes_read.keys() == {"sessions.json", "d.jsonl.reset.1"}
    assert bytes_read["d.jsonl.reset.1"] == 8192


@pytest.fixture
def database():
    database = Database("state")
    database.put("a", [user("one"), user("two")], key="A")
    database.put("b", [user("one")], key="B")
    return database


SET_TEXT = "update transcript_events set event_json ="
ROW_OF_A = "where session_id = 'a' and seq"


@pytest.mark.parametrize(
    "statement",
    [
        ["insert into transcript_events values ('a', 3, '{}', null)"],
        [f"delete from transcript_events {ROW_OF_A} = 1"],
        [f"{SET_TEXT} replace(event_json, 'two', '') {ROW_OF_A} = 2"],
        [f"{SET_TEXT} replace(event_json, 'two', 'six') {ROW_OF_A} = 2"],
        [f"update transcript_events set event_zstd = ? {ROW_OF_A} = 1", packed([user("six")])],
        [f"update transcript_events set seq = 9 {ROW_OF_A} = 1"],
        ["update session_nodes set entry_json = ? where session_key = 'A'", '{"model": "m"}'],
        ["update session_nodes set label = 'new' where session_key = 'A'"],
        ["update session_nodes set display_name = 'new' where session_key = 'A'"],
        ["delete from session_nodes where session_key = 'A'"],
    ],
)
def test_any_change_to_a_sessions_rows_changes_its_stamp_alone(database, statement):
    assert changed_by(lambda: database.run(*statement), "state") == {"a"}
    assert {stamp.changed_at for stamp in stamps("state").values()} == {0}


def test_cold_and_deleted_archives_are_covered(database):
    colds, deleted = "session_transcript_cold_archives", "session_transcript_archives"
    database.insert(colds, "blob", "blob.zst", cold([user("one")]))
    database.insert(colds, "file", "file.zst", None)
    database.insert(deleted, "gone", "deleted", "gone.zst", packed([user("one")]))

    def replacing(table, blob):
        statement = f"update {table} set archive_blob = ? where archive_blob not null"
        return lambda: database.run(statement, blob)

    path = "state/agents/main/sessions/cold/file.zst"
    assert changed_by(lambda: save(path, cold([user("one")])), "state") == {"file"}
    assert changed_by(replacing(colds, cold([user("six")])), "state") == {"blob"}
    change = replacing(deleted, packed([user("six")]))
    assert changed_by(change, "state", archived=True) == {"gone"}


def test_a_session_covers_its_successor_and_its_twin_file(database):
    database.put("old", [user("one")])
    database.insert("session_windows", "b", "old")
    assert changed_by(lambda: database.put("b", [user("six")]), "state") == {"b", "old"}
    sessions = file_store("state", {"a.jsonl": [header("a"), user("one")]})
    assert changed_by(lambda: append(sessions / "a.jsonl"), "state") == {"a", "a.jsonl"}
    assert changed_by(lambda: database.put("a", [user("six")]), "state") == {"a", "a.jsonl"}


def test_a_stamped_session_still_loads_in_a_worker(database):
    database.put("c", [user("one")], key="C", record={"spawnedBy": "A"})
    walk = Walk(curtmap.Options(), None, lambda _, __, sources: iter(sources))
    sent = pickle.loads(pickle.dumps(list(walk.sources(["state"]))))
    loaded = [each for each in outcomes(sent) if isinstance(each, Loaded)]
    assert [each.curt.conversation.id for each in loaded] == ["a", "b", "c"]
    assert b'"spawnedBy":"a"' in as_bytes(curtmap.serialize_curt(loaded[2].curt)).replace(b" ", b"")
